# Built alone by `./dev fuzz`. In the main build the fuzzer is only compiled, so that it stays correct, and the
# hostile_files suite links the exercises.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET urchin_core)
  project(UrchinFuzz LANGUAGES C CXX)
  include(../../cmake/compile-options.cmake)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  add_compile_options(-O1 -g1 -w -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_subdirectory(../../core core)

  # Reading a recipe needs the operations' options, and runs none of them. So their kernels, which would take
  # minutes to compile, are left unresolved, which only a program at a fixed address can bear.
  file(GLOB sources CONFIGURE_DEPENDS ../../gpu/project/*.cpp)
  add_library(urchin_gpu STATIC ${sources})
  add_subdirectory(../../gpu/operations operations)
  target_link_libraries(urchin_gpu PUBLIC urchin::core nlohmann_json::nlohmann_json PRIVATE TBB::tbb)
  target_link_options(urchin_gpu INTERFACE -no-pie -Wl,--unresolved-symbols=ignore-in-object-files)

  add_executable(urchin-fuzz mutations.cpp parsers.cpp)
  target_link_options(urchin-fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
else()
  add_library(urchin-fuzz OBJECT mutations.cpp parsers.cpp)
endif()
add_library(urchin_exercises STATIC hashing.cpp print.cpp projects.cpp subjects.cpp systems.cpp)
target_compile_options(urchin_exercises PRIVATE -O1)
target_link_libraries(urchin_exercises PUBLIC urchin_gpu PRIVATE "${XXHASH_LIBRARY}")
target_link_libraries(urchin-fuzz PRIVATE urchin_exercises)
