#include "app/cli/cloud_options.hpp"

#include <CLI/CLI.hpp>

#include "app/cli/options.hpp"
#include "core/project/project_file.hpp"

namespace urchin::cli {
namespace {

std::string listed(const std::vector<std::string_view>& extensions) {
  std::string text;
  for (const std::string_view extension : extensions) text += ' ' + std::string(extension);
  return text;
}

}  // namespace

std::string input_help() {
  return "A cloud:" + listed(cloud::readable_extensions()) +
         ", any of them with .gz; - for standard input; or a project, .urchin";
}

CLI::Option* add_output_option(CLI::App& command, std::string& path) {
  return command
      .add_option("-o,--output", path,
                  "The file to write:" + listed(cloud::writable_extensions()) +
                      ", any of them with .gz; - for standard output; or a project, .urchin")
      ->type_name("OUT");
}

void add_reading_options(CLI::App& command, cloud::ReadOptions& options) {
  for (const cloud::ReadOption& option : cloud::read_options()) {
    add_parsed_option(command, "--" + std::string(option.name), std::string(option.form),
                      std::string(option.help),
                      [&options, &option](std::string_view text) { option.take(options, text); });
  }
}

void add_item_option(CLI::App& command, std::string& name) {
  command.add_option("--item", name, "Which of a project's clouds; info lists them")->type_name("NAME");
}

CLI::Option* add_format_option(CLI::App& command, std::string& format, const std::string& help) {
  std::vector<std::string> formats;
  for (const std::string_view extension : cloud::writable_extensions())
    formats.emplace_back(extension.substr(1));
  formats.emplace_back(project::project_extension.substr(1));
  return command.add_option("--format", format, help)
      ->transform(CLI::IsMember(formats, CLI::ignore_case))
      ->type_name("")
      ->default_str("ply");
}

void add_writing_options(CLI::App& command, cloud::WriteOptions& options) {
  command.add_flag_callback(
      "--ascii", [&options] { options.encoding = Encoding::text; },
      "Write PLY, PCD and STL as text instead of binary");
  command.add_flag(
      "--portable", options.portable,
      "Write PLY and PCD with only the types that PCL, Open3D, MeshLab and CloudCompare all read");
}

}  // namespace urchin::cli
