#pragma once

#include "app/cli/commands.hpp"

// The subcommands of `print`.

namespace urchin::cli {

void add_font_command(CLI::App& parent);
void add_learn_command(CLI::App& parent);
void add_score_command(CLI::App& parent);
void add_read_command(CLI::App& parent);
void add_book_command(CLI::App& parent);

}  // namespace urchin::cli
