#include "ui/cloud/command_text.hpp"

#include <algorithm>
#include <cctype>
#include <format>

#include "core/io/cells.hpp"

namespace urchin::ui {
namespace {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
           std::string_view("_-+./:,").find(character) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char character : text)
    word += character == '\'' ? std::string(R"('\'')") : std::string(1, character);
  return word + "'";
}

}  // namespace

std::string text_of(const cloud::Pin& pin) {
  return std::format("{}:{},{},{}", pin.row, pin.normal.x, pin.normal.y, pin.normal.z);
}

std::string text_of(const std::array<double, 3>& viewpoint) {
  return std::format("{},{},{}", viewpoint[0], viewpoint[1], viewpoint[2]);
}

std::string command_for(const CloudDocument& document, cloud::NormalsOptions options, Placement placement,
                        bool extras) {
  const std::filesystem::path input = document.is_sample ? document.path.string() + ".ply"
                                                         : std::filesystem::absolute(document.path).string();
  const std::filesystem::path output = input.parent_path() / (input.stem().string() + "-normals.ply");
  std::string line =
      "urchin-cli normals " + shell_word(input.string()) + " -o " + shell_word(output.string());
  const auto add = [&line](std::string_view flag, const std::string& value) {
    line += std::format(" --{}{}{}", flag, value.starts_with('-') ? '=' : ' ', shell_word(value));
  };
  for (const Parameter& parameter : parameters_of(options)) add(parameter.flag, parameter.text());
  if (options.seen_from != cloud::SeenFrom::unknown)
    add("seen-from", cloud::seen_from_parameter(options.seen_from).text());
  if (options.viewpoints) add("viewpoints", options.viewpoints->file);
  if (options.up) add("up", text_of(*options.up));
  if (options.viewpoint) add("viewpoint", text_of(*options.viewpoint));
  for (const cloud::Pin& pin : options.pins) add("pin", text_of(pin));
  if (extras)
    add("extra",
        options.orientation == cloud::Orientation::none ? "curvature" : "component,confidence,curvature");
  if (placement.backend != BackendChoice::automatic)
    add("backend", backend_parameter(placement.backend).text());
  std::string devices;
  for (const int device : placement.devices) devices += (devices.empty() ? "" : ",") + std::to_string(device);
  if (!devices.empty()) add("devices", devices);
  if (placement.memory_budget) add("memory-budget", std::to_string(*placement.memory_budget));
  std::string columns;
  for (const std::string& name : document.options.columns)
    columns += (columns.empty() ? "" : ",") +
               (name.find_first_of(",\"") == std::string::npos ? name : quoted_cell(name));
  if (!columns.empty()) add("columns", columns);
  return line;
}

}  // namespace urchin::ui
