#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/cli/commands.hpp"
#include "core/notes.hpp"
#include "core/parameter.hpp"

// What the subcommands have in common.

namespace urchin::cli {

/// Adds `--flag VALUE` for a declared parameter.
void add_parameter(CLI::App& command, const Parameter& parameter);

void add_json_flag(CLI::App& command, bool& wanted);
void print_line(std::string_view name, const std::string& value);
void print_notes(const Notes& notes);
void print_json(const nlohmann::ordered_json& document);

}  // namespace urchin::cli
