#include <CLI/CLI.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/print_commands.hpp"

namespace urchin::cli {

void add_print_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand(
      "print", "Glyph templates for early printed books: make them, score them, and read with them");
  command.require_subcommand(1);
  add_font_command(command);
  add_learn_command(command);
  add_score_command(command);
  add_read_command(command);
  add_book_command(command);
}

}  // namespace urchin::cli
