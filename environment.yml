# All that it takes to build, run and test on the CPU.
name: urchin
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Window
  - qt6-main=6.12
  - vtk=9.7
  - libgl-devel=1.7
  - libopengl-devel=1.7
  - libegl-devel=1.7
  # Python module
  - python=3.12
  - numpy=2.5
  - nanobind=2.12
  - pytest=9
  - distributed=2026.8
  # Thrust, for both back ends
  - cuda-version=13.0
  - cuda-cccl=13.0
  # Libraries
  - eigen=5.0
  - tbb-devel=2023.1
  - fast_float=8.1
  - nlohmann_json=3.12
  - cli11=2.7
  - libpdal-core=2.10
  - libpdal-e57=2.10
  - sqlite>=3.40  # PROJ takes any, and an old one overwrites libsqlite's library with one that GDAL cannot use
  - laszip=3.4
  - laz-perf=3.4
  - liblzf=3.6
  - xxhash=0.8
  - libzip=1.12
  - libdeflate=1.25
  - zlib=1.3
  - proj=9.8
  - icu=78
  - leptonica=1.87
  - libtiff=4.7
  - freetype=2.14
  - fontconfig=2.18
  - pugixml=1.15
  - libutf8proc=2.11
  # Build
  - gxx_linux-64=14
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
