# Adds each source to the target twice: as C++ on Thrust's TBB system, and as CUDA.
function(urchin_portable_sources target)
  foreach(source IN LISTS ARGN)
    set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/cuda/${source}.cu")
    file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
    target_sources(${target} PRIVATE "${source}" "${wrapper}")
    set_property(SOURCE "${source}" APPEND PROPERTY
                 COMPILE_DEFINITIONS THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
  endforeach()
endfunction()
