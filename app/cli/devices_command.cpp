#include <format>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/options.hpp"
#include "app/cli/summary.hpp"
#include "core/text.hpp"
#include "gpu/device.hpp"
#include "gpu/project/job_figures.hpp"

namespace urchin::cli {
namespace {

using Json = nlohmann::ordered_json;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void print_as_json(const gpu::DeviceSurvey& survey) {
  print_json({{"devices", project::json_of_devices(survey.devices)},
              {"why_no_cuda", text_or_null(survey.why_no_cuda)}});
}

void print_as_text(const gpu::DeviceSurvey& survey) {
  for (const gpu::DeviceInfo& device : survey.devices) {
    const std::string id =
        device.backend == gpu::Backend::cuda ? std::format("cuda {}", device.index) : "cpu";
    std::cout << std::format("{:<8}{}, {}{}\n", id, device.name, byte_size(device.memory),
                             device.obstacle.empty() ? "" : "; it " + device.obstacle);
  }
  if (!survey.why_no_cuda.empty()) std::cout << "CUDA is not available: " << survey.why_no_cuda << ".\n";
}

}  // namespace

void add_devices_command(CLI::App& program) {
  const auto json = std::make_shared<bool>(false);
  CLI::App& command = *program.add_subcommand("devices", "List the cards and the CPU that jobs can run on");
  add_json_flag(command, *json);
  command.callback([json] { (*json ? print_as_json : print_as_text)(gpu::survey_devices()); });
}

}  // namespace urchin::cli
