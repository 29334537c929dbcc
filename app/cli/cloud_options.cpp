#include "app/cli/cloud_options.hpp"

#include <CLI/CLI.hpp>

#include "app/cli/options.hpp"

namespace urchin::cli {
namespace {

std::string listed(const std::vector<std::string_view>& extensions) {
  std::string text;
  for (const std::string_view extension : extensions) text += ' ' + std::string(extension);
  return text;
}

}  // namespace

std::string input_help() {
  return "A cloud:" + listed(cloud::readable_extensions()) + "; or a project, .urchin";
}

CLI::Option* add_output_option(CLI::App& command, std::string& path) {
  return command
      .add_option("-o,--output", path,
                  "The file to write:" + listed(cloud::writable_extensions()) + "; or a project, .urchin")
      ->type_name("OUT");
}

void add_columns_option(CLI::App& command, cloud::ReadOptions& options) {
  command
      .add_option_function<std::string>(
          "--columns", [&options](const std::string& list) { options.set_columns(list); },
          "What a text file's columns hold, as in _,x,y,z,code:text; _ leaves one out")
      ->type_name("LIST");
}

void add_item_option(CLI::App& command, std::string& name) {
  command.add_option("--item", name, "Which of a project's clouds; info lists them")->type_name("NAME");
}

void add_ascii_flag(CLI::App& command, Encoding& encoding) {
  command.add_flag_callback(
      "--ascii", [&encoding] { encoding = Encoding::text; }, "Write PLY and PCD as text instead of binary");
}

}  // namespace urchin::cli
