#pragma once

#include <string>

#include "app/cli/commands.hpp"
#include "core/cloud/formats.hpp"

// The options of the subcommands that read and write clouds.

namespace urchin::cli {

[[nodiscard]] std::string input_help();
CLI::Option* add_output_option(CLI::App& command, std::string& path);
/// Adds `--columns` and the other `cloud::read_options`.
void add_reading_options(CLI::App& command, cloud::ReadOptions& options);
void add_item_option(CLI::App& command, std::string& name);
/// Adds `--format`, for where the outputs' names do not say it.
CLI::Option* add_format_option(CLI::App& command, std::string& format, const std::string& help);
/// Adds `--ascii` and `--portable`.
void add_writing_options(CLI::App& command, cloud::WriteOptions& options);

}  // namespace urchin::cli
