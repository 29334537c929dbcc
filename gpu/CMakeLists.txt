add_library(urchin_gpu
  crew.cpp
  device.cpp
  runtime/cpu_device.cpp
  runtime/cuda_device.cpp
  runtime/cuda_gl.cpp
  runtime/cuda_staging.cpp
  cloud/choices.cpp
  cloud/draft.cpp
  cloud/drawing.cpp
  cloud/graphs.cpp
  cloud/inspection.cpp
  cloud/likeness.cpp
  cloud/model.cpp
  cloud/normals.cpp
  cloud/normals_output.cpp
  cloud/orientation/automatic.cpp
  cloud/parts/excerpt.cpp
  cloud/parts/parted_stages.cpp
  cloud/parts/plan.cpp
  cloud/parts/portion.cpp
  cloud/parts/seams.cpp
  cloud/parts/site.cpp
  cloud/parts/tree_walks.cpp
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
  hash/cuda_codes.cu
  hash/hasher.cpp
  hash/scatter.cpp
  hash/search.cpp
  hash/tensor_minima.cu
  lts/reduction.cpp
  nearest/nearest.cpp
  print/bank.cpp
  print/best_fit.cu
  print/cpu_scores.cpp
  print/learning.cpp
  print/reader.cpp
  print/scorer.cpp
  print/tensor_scores.cu)
urchin_portable_sources(urchin_gpu cloud_stages
  PORTABLE
  cloud/stages/curve_order.cpp
  cloud/stages/local_planes.cpp
  cloud/stages/neighbours.cpp
  cloud/stages/outward.cpp
  cloud/stages/spanning_forest.cpp
  cloud/stages/spatial_tree.cpp
  cloud/stages/twins.cpp
  cloud/stages/views.cpp
  nearest/kd_tree.cpp
  CUDA_ONLY
  cloud/stages/packet_search.cu
  CPU_ONLY
  cloud/parts/halos.cpp)
# A stage comes after those that it calls.
urchin_portable_sources(urchin_gpu cloud_orientation
  PORTABLE
  cloud/orientation/ball_fit.cpp
  cloud/orientation/noise_scale.cpp
  cloud/orientation/thin_walls.cpp
  cloud/orientation/surface_fits.cpp
  cloud/orientation/scan_lines.cpp
  cloud/orientation/surface.cpp
  cloud/orientation/votes.cpp
  cloud/orientation/merging.cpp
  cloud/orientation/field_sums.cpp
  cloud/orientation/dipole_field.cpp
  cloud/orientation/winding_iteration.cpp
  cloud/orientation/winding.cpp
  cloud/orientation/pieces.cpp
  cloud/orientation/solids.cpp
  cloud/orientation/guidance.cpp
  cloud/orientation/verdict.cpp
  cloud/orientation/sharpening.cpp
  cloud/visibility/discs.cpp
  cloud/visibility/depth_maps.cpp
  cloud/visibility/relief.cpp)
urchin_portable_sources(urchin_gpu cloud_editing
  PORTABLE
  cloud/editing/marks.cpp
  cloud/editing/patches.cpp
  cloud/editing/rooted_forest.cpp
  cloud/editing/sighting.cpp
  cloud/editing/selection.cpp
  cloud/editing/splats.cpp
  cloud/editing/strokes.cpp
  cloud/editing/values.cpp)
urchin_portable_sources(urchin_gpu hashing
  PORTABLE
  cloud/shapes/similarity.cpp
  cloud/shapes/spin_images.cpp
  hash/dots.cpp
  hash/selection.cpp)
urchin_portable_sources(urchin_gpu lts_stages
  PORTABLE
  lts/marks.cpp
  lts/quotient.cpp
  lts/signatures.cpp)
add_library(urchin::gpu ALIAS urchin_gpu)
target_include_directories(urchin_gpu SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} "${URCHIN_ENV}/include")
# Vectorised sums would add in another order than the GPU's.
target_compile_definitions(urchin_gpu PRIVATE EIGEN_DONT_VECTORIZE)
target_link_libraries(urchin_gpu PUBLIC urchin::core PRIVATE CUDA::cudart_static Eigen3::Eigen TBB::tbb)

# Lets a card that this build has no code for be named as such, instead of failing in mid-job.
string(REGEX MATCHALL "[0-9]+" architectures "${CMAKE_CUDA_ARCHITECTURES}")
list(SORT architectures COMPARE NATURAL)
list(APPEND architectures 0) # for "native" and "all"
list(GET architectures 0 oldest)
target_compile_definitions(urchin_gpu PRIVATE URCHIN_OLDEST_ARCHITECTURE=${oldest})
