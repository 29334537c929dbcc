cmake_minimum_required(VERSION 3.25)

# VTK's package files need C.
project(Urchin VERSION 0.1.0 LANGUAGES C CXX)
include(cmake/cuda.cmake)

# Shared, so that a program which uses them needs none of their dependencies' headers, and no CUDA toolkit.
set(BUILD_SHARED_LIBS ON)

include(CTest)
include(cmake/compile-options.cmake)
include(cmake/portable-sources.cmake)

find_package(CLI11 REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Widgets OpenGL)
find_package(Threads REQUIRED)
find_package(VTK REQUIRED COMPONENTS IOXML RenderingOpenGL2)

add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/install.cmake)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

include(cmake/generated.cmake)
