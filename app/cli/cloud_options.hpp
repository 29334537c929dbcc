#pragma once

#include <string>

#include "app/cli/commands.hpp"
#include "core/cloud/formats.hpp"

// The options of the subcommands that read and write clouds.

namespace urchin::cli {

[[nodiscard]] std::string input_help();
CLI::Option* add_output_option(CLI::App& command, std::string& path);
void add_columns_option(CLI::App& command, cloud::ReadOptions& options);
void add_item_option(CLI::App& command, std::string& name);
void add_ascii_flag(CLI::App& command, Encoding& encoding);

}  // namespace urchin::cli
