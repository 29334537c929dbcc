#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>

#include <CLI/CLI.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/summary.hpp"
#include "app/cli/terminal_job.hpp"
#include "core/error.hpp"
#include "core/io/standard_stream.hpp"
#include "core/text.hpp"

namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

bool writes_to_standard_output(const CLI::App& command) {
  const auto is_such = [](const CLI::Option* option) {
    return option->check_name("--output") &&
           std::ranges::count(option->results(), urchin::standard_stream) > 0;
  };
  const CLI::App* innermost = &command;
  while (!innermost->get_subcommands().empty()) innermost = innermost->get_subcommands().front();
  return std::ranges::any_of(innermost->get_options(), is_such);
}

int run(int argc, char** argv) {
  CLI::App program(
      "Oriented normals, meshes, alignment and distances for point clouds, on the GPU or the CPU; and "
      "early print, descriptors and transition systems.",
      "urchin-cli");
  program.set_version_flag("--version", "urchin-cli " URCHIN_VERSION);
  program.require_subcommand(0, 1);
  urchin::cli::add_operation_commands(program);
  urchin::cli::add_run_command(program);
  urchin::cli::add_print_command(program);
  urchin::cli::add_hash_command(program);
  urchin::cli::add_lts_command(program);
  urchin::cli::add_convert_command(program);
  urchin::cli::add_info_command(program);
  urchin::cli::add_devices_command(program);
  program.parse_complete_callback([&program] {
    if (writes_to_standard_output(program)) std::cout.rdbuf(std::cerr.rdbuf());  // for the summary
  });
  if (argc > 1 && *argv[1] != '-' && program.get_subcommand_no_throw(argv[1]) == nullptr) {
    std::cerr << "urchin-cli: " << urchin::excerpt(argv[1]) << " is not a command; --help lists them\n";
    return exit_usage;
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::RuntimeError& verdict) {
    return verdict.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : exit_usage;
  }
  if (program.get_subcommands().empty()) {
    std::cerr << program.help();
    return exit_usage;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  // The driver's default of eight queues to a card takes tens of milliseconds to set up and take down.
  ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", "2", 0);  // NOLINT(concurrency-mt-unsafe): there is one thread yet
  try {
    const int status = run(argc, argv);
    urchin::cli::require_printed();
    urchin::cli::TerminalJob::end_by_signal();  // if one came too late to cancel
    return status;
  } catch (const urchin::Cancelled&) {
    std::cerr << "urchin-cli: interrupted; no file was left half written\n";
    urchin::cli::TerminalJob::end_by_signal();
  } catch (const std::exception& error) {
    std::cerr << "urchin-cli: " << urchin::cli::cause_of(error) << '\n';
  }
  return exit_failure;
}
