add_executable(urchin-cli
  cli/adjoining.cpp
  cli/batch.cpp
  cli/cloud_options.cpp
  cli/cluster.cpp
  cli/convert_command.cpp
  cli/devices_command.cpp
  cli/graph_outputs.cpp
  cli/group_step.cpp
  cli/hash_command.cpp
  cli/info_command.cpp
  cli/job_report.cpp
  cli/lts_command.cpp
  cli/main.cpp
  cli/match_list.cpp
  cli/operation_commands.cpp
  cli/options.cpp
  cli/print_book.cpp
  cli/print_command.cpp
  cli/print_fonts.cpp
  cli/print_pages.cpp
  cli/project_io.cpp
  cli/run_command.cpp
  cli/stop_deadline.cpp
  cli/summary.cpp
  cli/survey_step.cpp
  cli/terminal_job.cpp)
target_compile_options(urchin-cli PRIVATE -O1) # it only wires, and builds in half the time
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter) # through which --scheduler reaches Dask
target_compile_definitions(urchin-cli PRIVATE URCHIN_VERSION="${PROJECT_VERSION}" URCHIN_PYTHON="${Python_EXECUTABLE}"
  URCHIN_SITE_PACKAGES="lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages")
target_link_libraries(urchin-cli PRIVATE urchin::gpu CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

add_executable(urchin window/command_line.cpp window/main.cpp)
target_compile_definitions(urchin PRIVATE URCHIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(urchin PRIVATE urchin::ui)
