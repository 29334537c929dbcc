#include <format>
#include <iostream>
#include <map>
#include <memory>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "app/cli/cloud_options.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/crewed_job.hpp"
#include "app/cli/options.hpp"
#include "app/cli/summary.hpp"
#include "core/cloud/formats.hpp"
#include "core/cloud/local_positions.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/cloud/graphs.hpp"
#include "gpu/cloud/normals.hpp"

namespace urchin::cli {
namespace {

using cloud::NormalsResult;
using Json = nlohmann::ordered_json;

struct Request {
  std::vector<std::string> inputs;
  std::string output;
  std::string folder;
  std::string format = "ply";
  std::map<cloud::Graph, std::string> graphs;  ///< The files to write them to.
  cloud::ReadOptions reading;
  cloud::NormalsOptions options;
  std::vector<cloud::Extra> extras;
  Placement placement;
  Encoding encoding = Encoding::binary;
  bool json = false;
  Notes notes;  ///< On the viewpoints, which all inputs share.
};

struct Task {
  std::string input;
  std::string output;
};

struct Outcome {
  NormalsResult result;
  cloud::LocalFrame frame;
  JobReport report;
};

Outcome run(const Request& request, const Task& task) {
  CrewedJob job(request.placement);
  Progress& progress = job.progress();
  Outcome outcome;
  Notes notes = request.notes;

  if (const auto& viewpoints = request.options.viewpoints) {
    require_apart(task.output, viewpoints->file);
    for (const auto& [graph, path] : request.graphs) require_apart(path, viewpoints->file);
  }
  cloud::CloudWriter writer(task.output, request.encoding);
  std::map<cloud::Graph, cloud::GraphWriter> graph_writers;
  for (const auto& [graph, path] : request.graphs) graph_writers.try_emplace(graph, path, request.encoding);
  const auto points =
      progress.stage("read", [&] { return cloud::read_cloud(task.input, progress, notes, request.reading); });
  cloud::Guides guides;
  cloud::LocalPositions local = about_file(task.input, [&] {
    return progress.stage("prepare", [&] {
      cloud::LocalPositions positions = cloud::localise(points, progress);
      guides = cloud::guides_for(points, positions, request.options);
      return positions;
    });
  });
  outcome.frame = {local.origin, local.unit};
  const gpu::Crew& crew = job.crew();
  std::vector<Field> extras;
  auto normals = about_file(task.input, [&] {
    const cloud::Tables tables =
        request.graphs.contains(cloud::Graph::neighbours) ? cloud::Tables::keep : cloud::Tables::drop;
    outcome.result = cloud::compute_normals(crew, local.points, request.options, tables, progress, guides);
    std::ranges::move(cloud::notes_on(outcome.result, local.rounding), std::back_inserter(notes));
    return progress.stage("download", [&] {
      extras = cloud::download_extras(outcome.result, request.extras, progress);
      return cloud::download_normals(outcome.result, progress);
    });
  });
  local = {};
  guides = {};
  cloud::PointCloud oriented;
  std::vector<OutputFile*> files;
  progress.stage("write", [&] {
    oriented = cloud::with_normals(points, std::move(normals), notes);
    oriented = cloud::with_extras(std::move(oriented), std::move(extras), notes);
    files.push_back(&writer.fill(oriented, progress, notes));
  });
  if (!graph_writers.empty()) {
    progress.stage("graphs", [&] {
      for (auto& [graph, file] : graph_writers) {
        const std::vector<cloud::RowLink> links = cloud::download_graph(outcome.result, graph, progress);
        files.push_back(&file.fill(cloud::with_links(oriented, links, progress), progress, notes));
      }
    });
  }
  progress.stage("write", [&] { commit_together(files, progress); });
  outcome.report = job.finish(std::move(notes));
  return outcome;
}

Json json_of(const cloud::Sampling& sampling, const cloud::LocalFrame& frame) {
  return {{"spacing", sampling.spacing * frame.unit},
          {"noise", sampling.noise * frame.unit},
          {"thin_wall_points", sampling.wall_points},
          {"strays", sampling.strays}};
}

Json json_of(const cloud::Reasoning& reasoning, const cloud::LocalFrame& frame) {
  return {{"basis", name_of(reasoning.basis)},
          {"solid_points", reasoning.solid_points},
          {"sensor_points", reasoning.sensor_points},
          {"scanner", reasoning.scanner ? Json(frame.to_world(*reasoning.scanner)) : Json()},
          {"doubtful", reasoning.doubtful}};
}

Json summary_of(Request request, const Task& task, const Outcome& outcome) {
  const NormalsResult& result = outcome.result;
  Json summary{{"input", task.input},
               {"output", task.output},
               {"points", result.rows},
               {"finite_points", result.placed_rows()},
               {"components", result.forest ? Json(result.forest->component_count) : Json()},
               {"invalid_normals", result.invalid_normals}};
  for (const Parameter& parameter : parameters_of(request.options))
    summary[parameter.flag] = parameter.text();
  summary["k"] = result.typical_k();
  summary["doubtful_links"] = result.forest ? Json(result.doubtful_links.size()) : Json();
  summary["sampling"] = result.sampling ? json_of(*result.sampling, outcome.frame) : Json();
  summary["signs"] = result.reasoning ? json_of(*result.reasoning, outcome.frame) : Json();
  summary["parts"] = result.split ? result.split->parts : 1;
  summary["halo_points"] = result.split ? result.split->halo_points : 0;
  summary["peak_host_bytes"] = result.split ? Json(result.device->peak_bytes()) : Json();
  outcome.report.add_to(summary);
  return summary;
}

void print_as_text(const Request& request, const Task& task, const Outcome& outcome) {
  const NormalsResult& result = outcome.result;
  print_line("wrote", task.output);
  for (const auto& [graph, path] : request.graphs) print_line("wrote", path);
  print_line("points", grouped(result.rows));
  if (result.sampling) print_line("sampling", describe(*result.sampling, outcome.frame));
  if (result.options.k == cloud::automatic_k) print_line("k", "about " + grouped(result.typical_k()));
  if (result.reasoning) print_line("normals face", describe(*result.reasoning, outcome.frame));
  if (result.forest) {
    print_line("components", grouped(result.forest->component_count));
    print_line("doubtful links", grouped(result.doubtful_links.size()));
  }
  print_line("invalid normals", grouped(result.invalid_normals));
  if (result.split) {
    print_line("parts", std::format("{}, with {} in their halos", grouped(result.split->parts),
                                    counted(result.split->halo_points, "point")));
  }
  outcome.report.print();
}

/// Names that the user did not choose must not cost a file: neither an input, nor an earlier output.
void require_free_name(const Request& request, const Task& task,
                       const std::map<std::string, std::string>& written) {
  if (const auto earlier = written.find(task.output); earlier != written.end()) {
    throw FileError(task.input,
                    "its output, " + task.output + ", has just been written from " + earlier->second);
  }
  for (const std::string& input : request.inputs) {
    std::error_code absent;  // not `same_file`, which is too slow for every pair of a large batch
    if (std::filesystem::equivalent(input, task.output, absent))
      throw FileError(task.input, "its output would replace the input " + input);
  }
}

void run_batch(const Request& request) {
  const Placement& placement = request.placement;
  if (placement.backend == BackendChoice::cuda || !placement.devices.empty())
    static_cast<void>(gpu::Crew(placement));
  std::error_code failure;
  std::filesystem::create_directories(request.folder, failure);
  if (failure) throw FileError(request.folder, "cannot be made a folder: " + failure.message());

  Json summaries = Json::array();
  std::map<std::string, std::string> written;
  for (const std::string& input : request.inputs) {
    const Task task{input,
                    (request.folder / std::filesystem::path(input).stem()).string() + '.' + request.format};
    try {
      require_free_name(request, task, written);
      const Outcome outcome = run(request, task);
      written[task.output] = input;
      summaries.push_back(summary_of(request, task, outcome));
      if (request.json) continue;
      print_as_text(request, task, outcome);
      std::cout << '\n';
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      std::cerr << "urchin-cli: " << cause_of(error) << '\n';
      summaries.push_back({{"input", input}, {"error", cause_of(error)}});
    }
  }
  if (request.json) print_json(summaries);
  const std::size_t failures = request.inputs.size() - written.size();
  if (failures > 0)
    throw Error(grouped(failures) + " of " + counted(request.inputs.size(), "file") + " failed");
}

void validate_graphs(const Request& request) {
  if (request.graphs.contains(cloud::Graph::tree) && request.options.orientation == cloud::Orientation::none)
    throw Error("there is no tree when the orientation is none");
  std::vector taken{request.inputs.front(), request.output};
  for (const auto& [graph, path] : request.graphs) {
    for (const std::string& other : taken) {
      if (same_file(path, other)) throw Error("a graph needs a file of its own, and " + path + " is taken");
    }
    taken.push_back(path);
  }
}

void add_graph_option(CLI::App& command, Request& request, cloud::Graph graph, const std::string& flag,
                      const std::string& what) {
  command
      .add_option_function<std::string>(
          flag, [&request, graph](const std::string& path) { request.graphs[graph] = path; },
          "Also write " + what + ": .ply or .csv")
      ->type_name("FILE")
      ->excludes("--out-dir");
}

void run_single(const Request& request) {
  if (request.output.empty()) throw CLI::RequiredError("--output or --out-dir");
  if (request.inputs.size() > 1)
    throw CLI::ValidationError("--output", "takes one input; use --out-dir for several");
  const Task task{request.inputs.front(), request.output};
  const Outcome outcome = run(request, task);
  if (request.json) {
    print_json(summary_of(request, task, outcome));
  } else {
    print_as_text(request, task, outcome);
  }
}

}  // namespace

void add_normals_command(CLI::App& program) {
  const auto request = std::make_shared<Request>();
  CLI::App& command = *program.add_subcommand("normals", "Estimate and orient the normals of clouds");
  command.add_option("IN", request->inputs, input_help())->required()->type_name("");
  CLI::Option* const output = add_output_option(command, request->output);
  CLI::Option* const folder =
      command
          .add_option("--out-dir", request->folder, "A folder for one output for each input, named after it")
          ->type_name("DIR")
          ->excludes(output);
  std::vector<std::string> formats;
  for (const std::string_view extension : cloud::writable_extensions())
    formats.emplace_back(extension.substr(1));
  command.add_option("--format", request->format, "The format of the files in DIR")
      ->check(CLI::IsMember(formats))
      ->type_name("")
      ->capture_default_str()
      ->needs(folder);
  for (const Parameter& parameter : parameters_of(request->options)) add_parameter(command, parameter);
  add_orientation_options(command, request->options, request->extras);
  add_graph_option(command, *request, cloud::Graph::neighbours, "--graph",
                   "the links to each point's neighbours");
  add_graph_option(command, *request, cloud::Graph::tree, "--tree", "the spanning forest");
  add_placement_options(command, request->placement);
  add_columns_option(command, request->reading);
  add_ascii_flag(command, request->encoding);
  add_json_flag(command, request->json);
  command.callback([request] {
    as_usage("", [&] {
      cloud::validate(request->options, request->extras);
      validate_graphs(*request);
    });
    if (auto& viewpoints = request->options.viewpoints) {
      Progress progress;
      viewpoints = cloud::read_viewpoints(viewpoints->file, progress, request->notes);
    }
    (request->folder.empty() ? run_single : run_batch)(*request);
  });
}

}  // namespace urchin::cli
