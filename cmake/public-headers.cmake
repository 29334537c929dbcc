# The headers that are installed, and that docs/library.md lists. They include no others.
set(public_headers
  core/error.hpp
  core/geometry.hpp
  core/memory.hpp
  core/notes.hpp
  core/parameter.hpp
  core/placement.hpp
  core/progress.hpp
  core/raw_vector.hpp
  core/table.hpp
  core/cloud/formats.hpp
  core/cloud/guides.hpp
  core/cloud/local_positions.hpp
  core/cloud/normals_options.hpp
  core/cloud/point_cloud.hpp
  core/cloud/target_limits.hpp
  core/cloud/units.hpp
  core/hash/index.hpp
  core/hash/matches.hpp
  core/hash/options.hpp
  core/hash/planes.hpp
  core/hash/vector_set.hpp
  core/io/descriptor.hpp
  core/io/input_file.hpp
  core/io/output_file.hpp
  core/io/table_writer.hpp
  core/lts/aut_reader.hpp
  core/lts/equivalence.hpp
  core/lts/system.hpp
  core/lts/writers.hpp
  core/nearest/matches.hpp
  core/nearest/point_set.hpp
  gpu/buffer.hpp
  gpu/crew.hpp
  gpu/device.hpp
  gpu/cloud/choices.hpp
  gpu/cloud/normals.hpp
  gpu/cloud/types.hpp
  gpu/hash/hasher.hpp
  gpu/hash/search.hpp
  gpu/lts/reduction.hpp
  gpu/nearest/nearest.hpp)

# The copies include each other as <urchin/...>, so that a program's own core/error.hpp cannot stand in for ours.
foreach(header IN LISTS public_headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REGEX REPLACE "#include \"([^\"]+)\"" "#include <urchin/\\1>" text "${text}")
  file(CONFIGURE OUTPUT include/urchin/${header} CONTENT "@text@" @ONLY)
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES "${PROJECT_BINARY_DIR}/include/urchin/${header}" DESTINATION include/urchin/${folder})
endforeach()
