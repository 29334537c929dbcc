cmake_minimum_required(VERSION 3.25)

# pip has only Python's packages to give, so the compilers and libraries come from an environment made for its build.
if(SKBUILD AND NOT URCHIN_ENV)
  execute_process(COMMAND "${CMAKE_SOURCE_DIR}/dev" wheel-environment "${CMAKE_BINARY_DIR}/environment" COMMAND_ERROR_IS_FATAL ANY)
  set(URCHIN_ENV "${CMAKE_BINARY_DIR}/environment" CACHE PATH "The conda environment to build in")
  set(CMAKE_TOOLCHAIN_FILE "${CMAKE_SOURCE_DIR}/cmake/conda-toolchain.cmake" CACHE FILEPATH "")
endif()

# VTK's package files need C.
project(Urchin VERSION 0.1.0 LANGUAGES C CXX)
include(cmake/cuda.cmake)

# Shared, so that a program which uses them needs none of their dependencies' headers, and no CUDA toolkit.
set(BUILD_SHARED_LIBS ON)

include(CTest)
include(cmake/compile-options.cmake)
include(cmake/portable-sources.cmake)

option(URCHIN_PYTHON "Build the Python module" ON)
find_package(Threads REQUIRED)

add_subdirectory(core)
add_subdirectory(gpu)
foreach(layer base core kernels gpu)
  target_link_libraries(urchin_${layer} PRIVATE Threads::Threads) # a library of its own before glibc 2.34
  # A program's own CUDA runtime, Thrust or Eigen must not take the place of ours, which round alike everywhere.
  target_link_options(urchin_${layer} PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)
  if(NOT URCHIN_SANITIZE) # a call into a layer above is then an error
    target_link_options(urchin_${layer} PRIVATE LINKER:--no-undefined)
  endif()
endforeach()
if(URCHIN_PYTHON)
  add_subdirectory(app/python)
endif()
if(SKBUILD) # a wheel has the module alone
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Widgets OpenGL)
find_package(VTK REQUIRED COMPONENTS IOXML RenderingOpenGL2)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/install.cmake)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

include(cmake/generated.cmake)
