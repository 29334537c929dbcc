#include <format>
#include <future>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/options.hpp"
#include "app/cli/terminal_job.hpp"
#include "core/cloud/formats.hpp"
#include "core/cloud/local_positions.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/cloud/normals.hpp"

namespace urchin::cli {
namespace {

using cloud::NormalsResult;
using Json = nlohmann::ordered_json;

struct Request {
  std::string input;
  std::string output;
  cloud::NormalsOptions options;
  BackendChoice backend = BackendChoice::automatic;
  bool ascii = false;
  bool json = false;
};

struct Outcome {
  NormalsResult result;
  Notes notes;
  std::vector<StageTime> times;
  double milliseconds = 0;
};

Outcome run(const Request& request) {
  const auto start = std::chrono::steady_clock::now();
  TerminalJob job;
  Progress& progress = job.progress();
  Outcome outcome;

  cloud::CloudWriter writer(request.output, request.ascii ? Encoding::text : Encoding::binary);
  // Starting the CUDA driver takes about as long as reading a large file.
  auto opening = std::async(std::launch::async, gpu::open_device, request.backend);
  const auto points =
      progress.stage("read", [&] { return cloud::read_cloud(request.input, progress, outcome.notes); });
  auto normals = about_file(request.input, [&] {
    const auto local = progress.stage("prepare", [&] { return cloud::localise(points, progress); });
    const auto device = progress.stage("device", [&] { return opening.get(); });
    outcome.result = cloud::compute_normals(*device, local.points, request.options, progress);
    std::ranges::move(cloud::notes_on(outcome.result, local.rounding), std::back_inserter(outcome.notes));
    return progress.stage("download", [&] { return cloud::download_normals(outcome.result, progress); });
  });
  progress.stage("write", [&] {
    writer.write(cloud::with_normals(points, std::move(normals), outcome.notes), progress, outcome.notes);
  });

  outcome.times = progress.times();
  outcome.milliseconds = milliseconds_since(start);
  return outcome;
}

void print_as_json(Request request, const Outcome& outcome) {
  const NormalsResult& result = outcome.result;
  Json summary{{"input", request.input},
               {"output", request.output},
               {"points", result.rows},
               {"finite_points", result.points.size()},
               {"components", result.forest ? Json(result.forest->component_count) : Json()},
               {"invalid_normals", result.invalid_normals}};
  for (const Parameter& parameter : parameters_of(request.options)) {
    summary[parameter.flag] =
        std::holds_alternative<Choices>(parameter.domain) ? Json(parameter.word()) : Json(parameter.get());
  }
  summary["backend"] = name_of(result.device->backend());
  summary["device"] = result.device->info().name;
  summary["peak_device_bytes"] = result.device->peak_bytes();
  for (const StageTime& stage : outcome.times) summary["stage_ms"][stage.name] = stage.milliseconds;
  summary["total_ms"] = outcome.milliseconds;
  summary["notes"] = outcome.notes;
  print_json(summary);
}

void print_as_text(const Request& request, const Outcome& outcome) {
  const NormalsResult& result = outcome.result;
  const auto line = [](std::string_view name, const std::string& value) {
    std::cout << std::format("{:<17}{}\n", name, value);
  };
  const gpu::DeviceInfo& device = result.device->info();
  const bool passed_over_cuda =
      request.backend == BackendChoice::automatic && device.backend == gpu::Backend::cpu;
  line("wrote", request.output);
  line("points", grouped(result.rows));
  if (result.forest) line("components", grouped(result.forest->component_count));
  line("invalid normals", grouped(result.invalid_normals));
  line("back end", std::format("{}, on {}{}", name_of(device.backend), device.name,
                               passed_over_cuda ? ", because " + gpu::survey_devices().why_no_cuda : ""));
  line("time", duration_text(outcome.milliseconds));
  for (const StageTime& stage : outcome.times) line("  " + stage.name, duration_text(stage.milliseconds));
  std::cout.flush();
  for (const std::string& note : outcome.notes) std::cerr << "note: " << note << '\n';
}

}  // namespace

void add_normals_command(CLI::App& program) {
  const auto request = std::make_shared<Request>();
  CLI::App& command = *program.add_subcommand("normals", "Estimate and orient a cloud's normals");
  command.add_option("IN", request->input, "The cloud: PLY or XYZ text")->required()->type_name("");
  command
      .add_option("-o,--output", request->output,
                  "Where to write it with nx, ny and nz: .ply, or .xyz for text")
      ->required()
      ->type_name("OUT");
  for (const Parameter& parameter : parameters_of(request->options)) add_parameter(command, parameter);
  add_parameter(command, backend_parameter(request->backend));
  command.add_flag("--ascii", request->ascii, "Write PLY as text instead of binary little-endian");
  add_json_flag(command, request->json);
  command.callback([request] {
    const Outcome outcome = run(*request);
    if (request->json) {
      print_as_json(*request, outcome);
    } else {
      print_as_text(*request, outcome);
    }
  });
}

}  // namespace urchin::cli
