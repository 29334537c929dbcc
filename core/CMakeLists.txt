add_library(urchin_core STATIC
  memory.cpp
  parameter.cpp
  progress.cpp
  table.cpp
  text.cpp
  io/input_file.cpp
  io/numbers.cpp
  io/output_file.cpp
  io/table_writer.cpp
  io/text_lines.cpp
  cloud/formats.cpp
  cloud/local_positions.cpp
  cloud/normals_options.cpp
  cloud/ply_header.cpp
  cloud/ply_reader.cpp
  cloud/ply_writer.cpp
  cloud/point_cloud.cpp
  cloud/samples.cpp
  cloud/xyz_columns.cpp
  cloud/xyz_reader.cpp
  cloud/xyz_writer.cpp)
add_library(urchin::core ALIAS urchin_core)
target_include_directories(urchin_core PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(urchin_core PRIVATE FastFloat::fast_float TBB::tbb)
