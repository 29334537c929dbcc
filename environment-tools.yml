# Added to environment.yml to lint, fuzz, benchmark or package.
name: urchin
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build=0.63
  # Lint
  - clang-tools=22.1
  - clang-22=22.1  # the compiler headers that clang-tidy needs, and the fuzzer's compiler
  - compiler-rt22=22.1
  - ruff=0.16
  - shellcheck=0.11
  # Benchmarks
  - python=3.12
  - numpy=2.5
  - cgal-cpp=6
