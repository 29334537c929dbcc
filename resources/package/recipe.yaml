# `./dev package` builds this. It takes the version from CMakeLists.txt, and the pins from the environment files.
package:
  name: urchin
  version: ${{ urchin_version }}

source:
  path: ../..

build:
  script:
    - >-
      cmake -S . -B build-package -G Ninja --compile-no-warning-as-error $CMAKE_ARGS
      -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF -DURCHIN_CUDA=ON -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
      -DPython_EXECUTABLE="$PYTHON" -DCMAKE_CUDA_ARCHITECTURES="${{ urchin_architectures }}"
    - cmake --build build-package --parallel "$CPU_COUNT" --target install

requirements:
  build:
    - gxx_linux-64
    - sysroot_linux-64 2.28.*
    - cuda-nvcc
    - cuda-version
    - cmake
    - ninja
    - ccache
  host:
    - qt6-main
    - vtk
    - libgl-devel
    - libopengl-devel
    - libegl-devel
    - python
    - nanobind
    - cuda-version
    - cuda-cudart-dev
    - cuda-cudart-static
    - cuda-cccl
    - eigen
    - tbb-devel
    - fast_float
    - nlohmann_json
    - cli11
    - libpdal-core
    - libpdal-e57
    - laszip
    - laz-perf
    - liblzf
    - xxhash
    - libzip
    - libdeflate
    - zlib
    - proj
    - icu
    - leptonica
    - libtiff
    - freetype
    - fontconfig
    - pugixml
    - libutf8proc
    - sqlite >=3.40  # as in environment.yml; the build imports the module to write its stubs
  run:
    - python
    - numpy >=1.24
    - distributed >=2024.1  # for --scheduler
    - sqlite >=3.40
    - ${{ pin_compatible("laszip", upper_bound="x.x") }}  # it does not add itself
    - ${{ pin_compatible("laz-perf", upper_bound="x.x") }}
  ignore_run_exports:
    # The runtime is linked in. Without these, it installs beside any driver, or none.
    by_name: [cuda-version, cuda-cudart]

tests:
  - script:
      - tests/install/check.sh "$PREFIX"
    files:
      source: [tests/install/]
    requirements:
      run: [gxx_linux-64, cmake, ninja]

about:
  summary: Oriented normals, meshes, alignment and distances for point clouds, on the GPU or the CPU
  license: MIT AND OFL-1.1 AND Bitstream-Vera
  license_file: [LICENSE, resources/typefaces/LICENCES.txt]
