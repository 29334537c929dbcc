add_executable(urchin-fit-data EXCLUDE_FROM_ALL fit_data.cpp)
target_link_libraries(urchin-fit-data PRIVATE urchin::gpu nlohmann_json::nlohmann_json)
