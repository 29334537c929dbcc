#include "app/cli/options.hpp"

#include <string>

#include <CLI/CLI.hpp>

#include "core/error.hpp"

namespace urchin::cli {
void add_parameter(CLI::App& command, const Parameter& parameter) {
  const std::string flag = "--" + std::string(parameter.flag);
  const auto assign = [parameter, flag](const std::string& text) {
    as_usage(flag, [&] { parameter.parse(text); });
  };
  command.add_option_function<std::string>(flag, assign, std::string(parameter.help))
      ->type_name(parameter.spelling())
      ->default_str(parameter.text());
}

void as_usage(const std::string& flag, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw CLI::ValidationError(flag.empty() ? error.what() : flag + ": " + error.what());
  }
}

CLI::Option* add_parsed_option(CLI::App& command, const std::string& flag, const std::string& form,
                               const std::string& help, const std::function<void(std::string_view)>& take) {
  const CLI::callback_t take_each = [flag, take](const CLI::results_t& texts) {
    for (const std::string& text : texts) as_usage(flag, [&] { take(text); });
    return true;
  };
  return command.add_option(flag, take_each, help)->type_name(form);
}

void add_placement_options(CLI::App& command, Placement& placement) {
  add_parameter(command, backend_parameter(placement.backend));
  add_parsed_option(command, "--devices", "LIST", std::string(devices_help),
                    [&placement](std::string_view text) { placement.devices = parse_devices(text); });
  add_parsed_option(command, "--memory-budget", "SIZE", std::string(memory_budget_help),
                    [&placement](std::string_view text) { placement.memory_budget = parse_byte_size(text); });
}

void add_json_flag(CLI::App& command, bool& wanted) {
  command.add_flag("--json", wanted, "Print the summary as JSON");
}

}  // namespace urchin::cli
