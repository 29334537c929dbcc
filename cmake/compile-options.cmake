set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # the programs start on a machine with no driver
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Most compile time goes to library headers, so a target's sources are compiled together.
option(CMAKE_UNITY_BUILD "Compile each target's sources as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF) # moc, and so the linter, need not wait for libraries

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
  set(CMAKE_CUDA_COMPILER_LAUNCHER "${CCACHE}")
endif()

# Without fused multiply-add, both back ends round alike and give the same bytes.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--extended-lambda;--expt-relaxed-constexpr>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-ffp-contract=off>")

set(URCHIN_SANITIZE "" CACHE STRING "Sanitizers for host code, as -fsanitize= takes them")
if(URCHIN_SANITIZE)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF) # instrumented code makes GCC warn of faults that are not there
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${URCHIN_SANITIZE};-fno-sanitize-recover=all;-O1;-g1>")
  add_link_options("-fsanitize=${URCHIN_SANITIZE}")
endif()
