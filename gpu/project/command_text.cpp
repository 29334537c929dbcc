#include "gpu/project/command_text.hpp"

#include <algorithm>
#include <cctype>
#include <format>

namespace urchin::project {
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

std::string text_of(const Position& position) {
  return std::format("{},{},{}", position[0], position[1], position[2]);
}

std::filesystem::path input_of_command(const Item& item) {
  const bool has_file = !item.source.is_sample && item.source.path.has_filename();
  return has_file ? item.source.path : suggested_path(item) += ".ply";
}

std::string command_for(const Call& call, const Item& item, Placement placement) {
  const std::string name(call.declaration->name);
  const std::filesystem::path input = input_of_command(item);
  const std::filesystem::path output = input.parent_path() / (input.stem().string() + '-' + name + ".ply");
  std::string line =
      "urchin-cli " + name + ' ' + shell_word(input.string()) + " -o " + shell_word(output.string());
  const auto add = [&line](std::string_view flag, const std::string& value) {
    line += std::format(" --{}{}{}", flag, value.starts_with('-') ? '=' : ' ', shell_word(value));
  };
  for (const Argument& argument : call.arguments) add(argument.name, argument.text);
  if (placement.backend != BackendChoice::automatic)
    add("backend", backend_parameter(placement.backend).text());
  std::string devices;
  for (const int device : placement.devices) devices += (devices.empty() ? "" : ",") + std::to_string(device);
  if (!devices.empty()) add("devices", devices);
  if (placement.memory_budget) add("memory-budget", std::to_string(*placement.memory_budget));
  for (const Argument& option : file_options_of(item)) add(option.name, option.text);
  return line;
}

}  // namespace urchin::project
