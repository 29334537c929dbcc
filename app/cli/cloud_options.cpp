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

std::string input_help() { return "A cloud:" + listed(cloud::readable_extensions()); }

CLI::Option* add_output_option(CLI::App& command, std::string& path) {
  return command.add_option("-o,--output", path, "The file to write:" + listed(cloud::writable_extensions()))
      ->type_name("OUT");
}

void add_columns_option(CLI::App& command, cloud::ReadOptions& options) {
  command
      .add_option_function<std::string>(
          "--columns", [&options](const std::string& list) { options.set_columns(list); },
          "What a text file's columns hold, as in _,x,y,z,code:text; _ leaves one out")
      ->type_name("LIST");
}

void add_orientation_options(CLI::App& command, cloud::NormalsOptions& options,
                             std::vector<cloud::Extra>& extras) {
  add_parameter(command, cloud::seen_from_parameter(options.seen_from));
  add_parsed_option(command, "--viewpoint", "X,Y,Z",
                    "A place where the scanner stood, in the cloud's coordinates; with --orient viewpoint, "
                    "every normal faces it",
                    [&options](std::string_view text) { options.viewpoint = cloud::parse_viewpoint(text); });
  add_parsed_option(command, "--viewpoints", "FILE",
                    "The scanner's stations or trajectory, in any cloud format",
                    [&options](std::string_view path) { options.viewpoints = {.file = std::string(path)}; });
  add_parsed_option(command, "--up", "X,Y,Z", "The vertical, for --orient auto and up",
                    [&options](std::string_view text) { options.up = cloud::parse_up(text); });
  add_parsed_option(command, "--pin", "INDEX:X,Y,Z",
                    "Fix the normal of a row, counted from 0; all that is connected to it follows",
                    [&options](std::string_view text) { options.pins.push_back(cloud::parse_pin(text)); })
      ->take_all();
  add_parsed_option(command, "--extra", "LIST", "More fields to write: any of component,confidence,curvature",
                    [&extras](std::string_view text) {
                      std::ranges::copy(cloud::parse_extras(text), std::back_inserter(extras));
                    })
      ->take_all();
}

void add_ascii_flag(CLI::App& command, Encoding& encoding) {
  command.add_flag_callback(
      "--ascii", [&encoding] { encoding = Encoding::text; }, "Write PLY and PCD as text instead of binary");
}

}  // namespace urchin::cli
