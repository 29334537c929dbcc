# Whether to build the CUDA back end, and for which cards. Both back ends are written with Thrust.
set(wants_cuda OFF)
if(DEFINED ENV{URCHIN_CUDA})
  set(wants_cuda "$ENV{URCHIN_CUDA}")
elseif(EXISTS /dev/nvidiactl OR EXISTS /usr/lib/wsl/lib/libcuda.so.1 OR DEFINED ENV{CUDAARCHS} OR DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(wants_cuda ON)
endif()
option(URCHIN_CUDA "Build the CUDA back end; by default, where there is an NVIDIA driver" ${wants_cuda})

find_path(THRUST_INCLUDE_DIR thrust/version.h PATH_SUFFIXES targets/x86_64-linux/include/cccl cccl REQUIRED)

if(NOT URCHIN_CUDA)
  message(STATUS "Building without CUDA, so jobs will run on the CPU. URCHIN_CUDA=ON builds it.")
  return()
endif()

# Build for the card that is here; with none, for Hopper and, through PTX, its successors.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${capabilities}")
  list(TRANSFORM capabilities REPLACE "\\." "")
  list(FILTER capabilities INCLUDE REGEX "^(75|[89].|1..)$") # CUDA 13 starts at Turing
  list(REMOVE_DUPLICATES capabilities)
  if(NOT capabilities)
    set(capabilities 90)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${capabilities}" CACHE STRING "CUDA architectures to build for")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 13.0 REQUIRED)
