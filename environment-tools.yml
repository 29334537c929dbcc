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
  - mypy>=1.18
  - shellcheck=0.11
  # The manual's PDAL example
  - python-pdal=3.5
  # Benchmarks
  - cgal-cpp=6
