# The package `urchin`, put together in the build folder's python/.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.9 CONFIG REQUIRED)

set(package "${PROJECT_BINARY_DIR}/python/urchin")
nanobind_add_module(urchin_python NB_SUPPRESS_WARNINGS
  native/arrays.cpp
  native/cloud.cpp
  native/emission.cpp
  native/hashing.cpp
  native/job.cpp
  native/module.cpp
  native/neighbours.cpp
  native/project.cpp
  native/surveys.cpp
  native/systems.cpp)
set_target_properties(urchin_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
target_compile_definitions(urchin_python PRIVATE URCHIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(urchin_python PRIVATE urchin::gpu nlohmann_json::nlohmann_json Threads::Threads)
target_compile_options(nanobind-static PRIVATE -w) # not ours to mend
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

nanobind_add_stub(urchin_python_stub MODULE _native OUTPUT "${package}/_native.pyi" PYTHON_PATH "${package}" DEPENDS urchin_python)
add_custom_command(OUTPUT "${package}/_operations.py"
  COMMAND Python::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/write_operations.py" "${package}"
  DEPENDS urchin_python write_operations.py)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/urchin" urchin/*.py urchin/py.typed)
set(files "${package}/_operations.py")
foreach(source IN LISTS sources)
  add_custom_command(OUTPUT "${package}/${source}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/urchin/${source}" "${package}" DEPENDS urchin/${source})
  list(APPEND files "${package}/${source}")
endforeach()
add_custom_target(python ALL DEPENDS ${files})
add_dependencies(python urchin_python_stub)

if(SKBUILD)
  set(destination urchin)
  include(wheel.cmake)
else()
  set(destination lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/urchin)
  set_property(TARGET urchin_python PROPERTY INSTALL_RPATH "$ORIGIN/../../.." ${CMAKE_INSTALL_RPATH})
  install(TARGETS urchin_python DESTINATION ${destination})
endif()
install(FILES ${files} "${package}/_native.pyi" DESTINATION ${destination})
