# The algorithms, on the base alone, so that they link without PDAL or Leptonica.
add_library(urchin_kernels
  crew.cpp
  device.cpp
  runtime/cpu_device.cpp
  runtime/device_choice.cpp
  align/alignment.cpp
  align/pair.cpp
  align/pose.cpp
  align/refinement.cpp
  cloud/choices.cpp
  cloud/draft.cpp
  cloud/drawing.cpp
  cloud/graphs.cpp
  cloud/inspection.cpp
  cloud/raster.cpp
  cloud/shape_similarity.cpp
  cloud/model.cpp
  cloud/neighbourhood.cpp
  cloud/normals.cpp
  cloud/normals_output.cpp
  cloud/orientation/automatic.cpp
  cloud/visibility/adjacency.cpp
  cloud/visibility/decision.cpp
  cloud/visibility/fitted_weights.cpp
  cloud/visibility/hypotheses.cpp
  cloud/visibility/scanner_fit.cpp
  cloud/visibility/sightings.cpp
  cloud/visibility/sketch.cpp
  cloud/visibility/views.cpp
  hash/cpu_codes.cpp
  hash/cpu_minima.cpp
  hash/hasher.cpp
  hash/scatter.cpp
  hash/search.cpp
  lts/comparison.cpp
  lts/reduction.cpp
  mesh/cube_cases.cpp
  mesh/mesh.cpp
  mesh/preview.cpp
  nearest/nearest.cpp
  print/bank.cpp
  print/cpu_scores.cpp
  tiles/cutting.cpp
  tiles/layout.cpp
  tiles/normals_in_memory.cpp
  tiles/scratch.cpp
  tiles/seams.cpp
  tiles/tiled_distances.cpp
  tiles/tiled_normals.cpp
  tiles/tiled_selection.cpp
  tiles/workers.cpp)
urchin_portable_sources(urchin_kernels cloud_stages
  PORTABLE
  cloud/search/curve_order.cpp
  cloud/stages/local_planes.cpp
  cloud/search/neighbours.cpp
  cloud/stages/outward.cpp
  cloud/stages/spanning_forest.cpp
  cloud/search/spatial_tree.cpp
  cloud/search/duplicates.cpp
  cloud/stages/views.cpp
  nearest/kd_tree.cpp
  CUDA_ONLY
  cloud/search/packet_search.cu)
# A stage comes after those that it calls.
urchin_portable_sources(urchin_kernels cloud_orientation
  PORTABLE
  cloud/surface/ball_fit.cpp
  cloud/surface/noise_scale.cpp
  cloud/surface/thin_walls.cpp
  cloud/surface/surface_fits.cpp
  cloud/surface/scan_lines.cpp
  cloud/surface/surface.cpp
  cloud/orientation/votes.cpp
  cloud/orientation/merging.cpp
  cloud/winding/field_sums.cpp
  cloud/winding/dipole_field.cpp
  cloud/winding/winding_iteration.cpp
  cloud/orientation/winding.cpp
  cloud/orientation/pieces.cpp
  cloud/orientation/solids.cpp
  cloud/orientation/guidance.cpp
  cloud/orientation/oriented_sample.cpp
  cloud/orientation/oriented_normals.cpp
  cloud/surface/sharpening.cpp
  cloud/visibility/discs.cpp
  cloud/visibility/depth_maps.cpp
  cloud/visibility/relief.cpp)
urchin_portable_sources(urchin_kernels cloud_editing
  PORTABLE
  cloud/editing/marks.cpp
  cloud/editing/patches.cpp
  cloud/editing/raster.cpp
  cloud/editing/rooted_forest.cpp
  cloud/editing/sighting.cpp
  cloud/editing/selection.cpp
  cloud/editing/splats.cpp
  cloud/editing/strokes.cpp
  cloud/editing/values.cpp)
urchin_portable_sources(urchin_kernels meshing
  PORTABLE
  mesh/samples.cpp
  mesh/draft_sample.cpp
  mesh/topology.cpp
  mesh/poisson.cpp
  mesh/extraction.cpp
  mesh/fitting.cpp
  mesh/trimming.cpp
  mesh/simplification.cpp)
urchin_portable_sources(urchin_kernels surveying
  PORTABLE
  clean/thinning.cpp
  clean/outliers.cpp
  align/levels.cpp
  align/descriptors.cpp
  align/consensus.cpp
  align/comparison.cpp
  measure/surface_distance.cpp
  measure/change.cpp
  measure/roughness.cpp)
urchin_portable_sources(urchin_kernels columns
  PORTABLE
  columns/columns.cpp)
urchin_portable_sources(urchin_kernels hashing
  PORTABLE
  cloud/shapes/similarity.cpp
  cloud/shapes/spin_images.cpp
  hash/dots.cpp
  hash/selection.cpp)
urchin_portable_sources(urchin_kernels lts_stages
  PORTABLE
  lts/marks.cpp
  lts/internal_steps.cpp
  lts/quotient.cpp
  lts/signatures.cpp)
target_include_directories(urchin_kernels SYSTEM PRIVATE "${THRUST_INCLUDE_DIR}" "${URCHIN_ENV}/include")
# Vectorised sums would add in another order than the GPU's.
target_compile_definitions(urchin_kernels PRIVATE EIGEN_DONT_VECTORIZE)
target_link_libraries(urchin_kernels PUBLIC urchin_base PRIVATE Eigen3::Eigen TBB::tbb)

if(URCHIN_CUDA)
  target_sources(urchin_kernels PRIVATE
    runtime/cuda_device.cpp
    runtime/cuda_gl.cpp
    runtime/cuda_probe.cu
    runtime/cuda_staging.cpp
    hash/cuda_codes.cu
    hash/float_codes.cu
    hash/tensor_minima.cu
    print/best_fit.cu
    print/tensor_scores.cu)
  target_include_directories(urchin_kernels SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(urchin_kernels PRIVATE CUDA::cudart_static)

  # Lets a card that this build has no code for be named as such, instead of failing in mid-job.
  string(REGEX MATCHALL "[0-9]+" architectures "${CMAKE_CUDA_ARCHITECTURES}")
  list(SORT architectures COMPARE NATURAL)
  list(APPEND architectures 0) # for "native" and "all"
  list(GET architectures 0 oldest)
  target_compile_definitions(urchin_kernels PRIVATE URCHIN_OLDEST_ARCHITECTURE=${oldest})

  # Compiled for the warnings and the linter.
  add_library(urchin_without_cuda OBJECT runtime/without_cuda.cpp)
  target_link_libraries(urchin_without_cuda PRIVATE urchin_base)
else()
  target_sources(urchin_kernels PRIVATE runtime/without_cuda.cpp)
  target_compile_definitions(urchin_kernels PUBLIC "$<BUILD_INTERFACE:URCHIN_WITHOUT_CUDA>")
endif()

# What joins the kernels to files and projects.
add_library(urchin_gpu
  print/book_reading.cpp
  print/learning.cpp
  print/reader.cpp
  print/scorer.cpp
  project/command_text.cpp
  project/display.cpp
  project/distance_fields.cpp
  project/inputs.cpp
  project/job_figures.cpp
  project/mesh_item.cpp
  project/normals_fields.cpp
  project/normals_in_tiles.cpp
  project/operation.cpp
  project/option_values.cpp
  project/perform.cpp
  project/recipe_reader.cpp
  project/recipe_runner.cpp
  project/recipe_writer.cpp
  project/relief_fields.cpp
  project/removal.cpp
  project/resident.cpp
  project/scan_frame.cpp
  project/work.cpp
  survey/job.cpp
  survey/request.cpp
  survey/scratch_folder.cpp
  survey/survey_files.cpp
  survey/tasks.cpp)
target_compile_definitions(urchin_gpu PRIVATE URCHIN_VERSION="${PROJECT_VERSION}")
add_subdirectory(operations)
add_library(urchin::gpu ALIAS urchin_gpu)
target_link_libraries(urchin_gpu PUBLIC urchin_kernels urchin::core "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>" PRIVATE TBB::tbb)
