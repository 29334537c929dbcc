# For pip, which has only Python's packages to give: the compilers and libraries come from a conda environment
# that is made for this one build.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES URCHIN_ENV)
if(NOT URCHIN_ENV)
  set(URCHIN_ENV "${CMAKE_BINARY_DIR}/environment" CACHE PATH "The conda environment to build in")
  execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../dev" wheel-environment "${URCHIN_ENV}" COMMAND_ERROR_IS_FATAL ANY)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/conda-toolchain.cmake")
