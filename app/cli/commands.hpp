#pragma once

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace urchin::cli {

// Each adds a subcommand that runs as its callback, and reports failure by throwing.

void add_convert_command(CLI::App& program);
void add_hash_command(CLI::App& program);
void add_info_command(CLI::App& program);
void add_devices_command(CLI::App& program);
void add_lts_command(CLI::App& program);
void add_operation_commands(CLI::App& program);
void add_print_command(CLI::App& program);
void add_run_command(CLI::App& program);

}  // namespace urchin::cli
