add_executable(urchin-bench EXCLUDE_FROM_ALL bench.cpp)
target_link_libraries(urchin-bench PRIVATE urchin_test_data urchin::gpu nlohmann_json::nlohmann_json)

add_executable(urchin-bench-nearest EXCLUDE_FROM_ALL nearest.cpp)
target_link_libraries(urchin-bench-nearest PRIVATE urchin::gpu nlohmann_json::nlohmann_json)

add_executable(urchin-bench-meshing EXCLUDE_FROM_ALL meshing.cpp)
target_link_libraries(urchin-bench-meshing PRIVATE urchin::gpu nlohmann_json::nlohmann_json)

add_executable(urchin-bench-surveying EXCLUDE_FROM_ALL surveying.cpp)
target_link_libraries(urchin-bench-surveying PRIVATE urchin_test_data urchin::gpu nlohmann_json::nlohmann_json)

add_executable(urchin-bench-emission EXCLUDE_FROM_ALL emission.cpp)
target_link_libraries(urchin-bench-emission PRIVATE urchin::gpu nlohmann_json::nlohmann_json)

add_executable(urchin-bench-hashing EXCLUDE_FROM_ALL hashing.cpp)
target_link_libraries(urchin-bench-hashing PRIVATE urchin::gpu nlohmann_json::nlohmann_json)

add_executable(urchin-bench-reduction EXCLUDE_FROM_ALL reduction.cpp)
target_link_libraries(urchin-bench-reduction PRIVATE urchin::gpu nlohmann_json::nlohmann_json)

add_executable(urchin-bench-project EXCLUDE_FROM_ALL project.cpp)
target_link_libraries(urchin-bench-project PRIVATE urchin::gpu)

add_executable(urchin-bench-window EXCLUDE_FROM_ALL window.cpp)
target_link_libraries(urchin-bench-window PRIVATE urchin::ui Qt6::Test nlohmann_json::nlohmann_json)

add_executable(urchin-bench-drawing EXCLUDE_FROM_ALL drawing.cpp)
target_link_libraries(urchin-bench-drawing PRIVATE urchin::ui Qt6::Test TBB::tbb)
vtk_module_autoinit(TARGETS urchin-bench-drawing MODULES ${VTK_LIBRARIES})

add_executable(urchin-bench-doubts EXCLUDE_FROM_ALL doubts.cpp)
target_link_libraries(urchin-bench-doubts PRIVATE urchin::gpu)

# CGAL is header-only here. Its own package files would look for GMP, which these algorithms do not use.
add_executable(urchin-bench-cgal EXCLUDE_FROM_ALL cgal_peer.cpp)
target_include_directories(urchin-bench-cgal SYSTEM PRIVATE "${URCHIN_ENV}/include")
target_compile_definitions(urchin-bench-cgal PRIVATE CGAL_EIGEN3_ENABLED CGAL_LINKED_WITH_TBB CGAL_NO_GMP)
target_link_libraries(urchin-bench-cgal PRIVATE urchin::core Eigen3::Eigen TBB::tbb TBB::tbbmalloc)

add_custom_target(benchmarks DEPENDS urchin-bench urchin-bench-cgal urchin-bench-doubts urchin-bench-drawing urchin-bench-emission urchin-bench-hashing urchin-bench-nearest
  urchin-bench-meshing urchin-bench-project urchin-bench-reduction urchin-bench-surveying urchin-bench-window urchin-cli)
