foreach(package Eigen3 FastFloat Fontconfig Freetype libdeflate nlohmann_json PROJ pugixml TBB TIFF ZLIB)
  find_package(${package} REQUIRED GLOBAL)
endforeach()
find_package(ICU REQUIRED GLOBAL COMPONENTS uc i18n)
find_library(LASZIP_LIBRARY laszip REQUIRED)
find_library(LAZPERF_LIBRARY lazperf REQUIRED)
find_library(LZF_LIBRARY lzf REQUIRED)
find_library(LEPTONICA_LIBRARY leptonica REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# PDAL's E57 plugin exports the libE57Format inside it. The static copy beside it is bytecode that
# only the GCC that made it can link.
find_library(E57_LIBRARY pdal_plugin_reader_e57 REQUIRED)
find_path(E57_INCLUDE_DIR E57Format.h PATH_SUFFIXES E57Format REQUIRED)
add_library(e57 INTERFACE IMPORTED GLOBAL)
target_include_directories(e57 INTERFACE "${E57_INCLUDE_DIR}")
target_link_libraries(e57 INTERFACE "${E57_LIBRARY}")

# All that the kernels need. It links no library of file formats or images.
add_library(urchin_base
  abrupt_end.cpp
  memory.cpp
  parameter.cpp
  placement.cpp
  progress.cpp
  table.cpp
  text.cpp
  io/binary_rows.cpp
  io/cells.cpp
  io/input_file.cpp
  io/npy.cpp
  io/numbers.cpp
  io/output_file.cpp
  io/table_writer.cpp
  io/text_encoding.cpp
  io/text_lines.cpp
  io/text_rows.cpp
  cloud/guides.cpp
  cloud/local_positions.cpp
  cloud/measuring.cpp
  cloud/normals_options.cpp
  cloud/point_cloud.cpp
  cloud/units.cpp
  hash/weighted_hamming.cpp
  hash/index.cpp
  hash/index_file.cpp
  hash/matches.cpp
  hash/options.cpp
  hash/planes.cpp
  hash/principal_axes.cpp
  hash/principal_view.cpp
  hash/ranking.cpp
  hash/sample_vectors.cpp
  hash/ground_truth.cpp
  hash/vector_set.cpp
  lts/aut_reader.cpp
  lts/branching_splitting.cpp
  lts/distinguishing_formula.cpp
  lts/distinguishing_trace.cpp
  lts/equivalence.cpp
  lts/formula.cpp
  lts/internal_steps.cpp
  lts/layout.cpp
  lts/multi_actions.cpp
  lts/splitting.cpp
  lts/system.cpp
  lts/traces.cpp
  lts/writers.cpp
  nearest/matches.cpp
  nearest/point_set.cpp
  nearest/search_frame.cpp)
target_include_directories(urchin_base PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/..>")
target_link_libraries(urchin_base PRIVATE
  Eigen3::Eigen FastFloat::fast_float ICU::i18n ICU::uc TBB::tbb "${UTF8PROC_LIBRARY}" "${XXHASH_LIBRARY}")

add_library(urchin_core
  cloud/bumps.cpp
  cloud/colours.cpp
  cloud/coordinate_system.cpp
  cloud/faces.cpp
  cloud/graph_writer.cpp
  cloud/merging.cpp
  cloud/piece_reader.cpp
  cloud/piece_writer.cpp
  cloud/portable.cpp
  cloud/read_options.cpp
  cloud/reading.cpp
  cloud/samples.cpp
  cloud/subset.cpp
  cloud/target_limits.cpp
  cloud/viewpoints_reader.cpp
  cloud/writing.cpp
  cloud/formats/array_readers.cpp
  cloud/formats/copc_octree.cpp
  cloud/formats/e57_ranges.cpp
  cloud/formats/e57_reader.cpp
  cloud/formats/esri_grid.cpp
  cloud/formats/glb_writer.cpp
  cloud/formats/las_header.cpp
  cloud/formats/las_plan.cpp
  cloud/formats/las_points.cpp
  cloud/formats/las_reader.cpp
  cloud/formats/las_records.cpp
  cloud/formats/las_writer.cpp
  cloud/formats/laz_chunks.cpp
  cloud/formats/mesh_writers.cpp
  cloud/formats/obj_reader.cpp
  cloud/formats/off_reader.cpp
  cloud/formats/pcd_reader.cpp
  cloud/formats/pcd_writer.cpp
  cloud/formats/ply_header.cpp
  cloud/formats/ply_reader.cpp
  cloud/formats/ply_writer.cpp
  cloud/formats/ptx_reader.cpp
  cloud/formats/scan_joiner.cpp
  cloud/formats/stl_reader.cpp
  cloud/formats/text_columns.cpp
  cloud/formats/text_layout.cpp
  cloud/formats/text_marks.cpp
  cloud/formats/text_reader.cpp
  cloud/formats/text_titles.cpp
  cloud/formats/text_writer.cpp
  cloud/simulation/places.cpp
  cloud/simulation/props.cpp
  cloud/simulation/scanner.cpp
  cloud/simulation/surveys.cpp
  cloud/simulation/world.cpp
  io/gzip.cpp
  io/zip_writer.cpp
  nearest/point_set_reader.cpp
  project/arrays.cpp
  project/column.cpp
  project/contents.cpp
  project/distances.cpp
  project/export.cpp
  project/exportable.cpp
  project/history.cpp
  project/item.cpp
  project/json_text.cpp
  project/manifest_reader.cpp
  project/manifest_writer.cpp
  project/positions.cpp
  project/project.cpp
  project/project_file.cpp
  project/recovery_folder.cpp
  project/row_set.cpp
  project/transform.cpp
  print/characters.cpp
  print/decoding/decoder.cpp
  print/decoding/emissions.cpp
  print/decoding/ngram.cpp
  print/decoding/reading.cpp
  print/font/font.cpp
  print/font/font_file.cpp
  print/font/font_sources.cpp
  print/font/forms.cpp
  print/font/glyph_fit.cpp
  print/font/glyph_images.cpp
  print/font/glyph_model.cpp
  print/font/typeface.cpp
  print/font/unseen_glyphs.cpp
  print/image/image.cpp
  print/image/ink.cpp
  print/image/orientation.cpp
  print/image/tiff.cpp
  print/image/tiff_file.cpp
  print/lines/false_lines.cpp
  print/lines/letter_rows.cpp
  print/lines/line_finder.cpp
  print/lines/line_fit.cpp
  print/lines/text_line.cpp
  print/book/alto_writer.cpp
  print/book/book.cpp
  print/book/book_file.cpp
  print/book/transcription.cpp
  print/decoding/words.cpp
  print/page/alto_reader.cpp
  print/page/companions.cpp
  print/page/heat_export.cpp
  print/page/transcribed_lines.cpp
  print/page/page.cpp
  print/page/sample_page.cpp)
add_library(urchin::core ALIAS urchin_core)
target_link_libraries(urchin_core PUBLIC urchin_base PRIVATE
  e57 Eigen3::Eigen "${LZF_LIBRARY}" nlohmann_json::nlohmann_json TBB::tbb
  Fontconfig::Fontconfig Freetype::Freetype "${LEPTONICA_LIBRARY}" pugixml::pugixml TIFF::TIFF "${UTF8PROC_LIBRARY}"
  "${LASZIP_LIBRARY}" "${LAZPERF_LIBRARY}" "${XXHASH_LIBRARY}" libdeflate::libdeflate_shared "${ZIP_LIBRARY}"
  PROJ::proj ZLIB::ZLIB)
get_filename_component(typefaces ../resources/typefaces ABSOLUTE)
target_compile_definitions(urchin_core PRIVATE URCHIN_TYPEFACES="${typefaces}")

# Four units of about equal weight.
get_target_property(all urchin_core SOURCES)
set_property(SOURCE ${all} PROPERTY UNITY_GROUP clouds)
foreach(group "libraries;/(e57|las|ptx|mesh)_|/faces|/simulation/" "print;^print/" "project;^project/|/glb_")
  list(POP_FRONT group name pattern)
  set(sources ${all})
  list(FILTER sources INCLUDE REGEX "${pattern}")
  set_property(SOURCE ${sources} PROPERTY UNITY_GROUP ${name})
endforeach()
# LASzip's header has `using namespace std`.
set_property(SOURCE cloud/formats/las_points.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
set_property(TARGET urchin_core PROPERTY UNITY_BUILD_MODE GROUP)
