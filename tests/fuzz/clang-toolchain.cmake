include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/conda-toolchain.cmake")
set(CMAKE_CXX_COMPILER "${URCHIN_ENV}/bin/clang-22")
set(CMAKE_CXX_FLAGS_INIT "--driver-mode=g++ --target=x86_64-conda-linux-gnu --gcc-toolchain=${URCHIN_ENV} --sysroot=${URCHIN_ENV}/x86_64-conda-linux-gnu/sysroot")
