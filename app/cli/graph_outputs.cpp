#include "app/cli/graph_outputs.hpp"

#include <CLI/CLI.hpp>

#include "core/project/export.hpp"

namespace urchin::cli {

void add_graph_options(CLI::App& command, OperationRequest& request) {
  const auto add = [&](cloud::Graph graph, const std::string& flag, const std::string& what) {
    command
        .add_option_function<std::string>(
            flag, [&request, graph](const std::string& path) { request.graphs[graph] = path; },
            "Also write " + what + ": .ply or .csv")
        ->type_name("FILE")
        ->excludes("--out-dir");
  };
  add(cloud::Graph::neighbours, "--graph", "the links to each point's neighbours");
  add(cloud::Graph::tree, "--tree", "the spanning forest");
}

void validate_graphs(const OperationRequest& request, const project::Call& call) {
  if (request.graphs.contains(cloud::Graph::tree) &&
      std::ranges::count(call.arguments, project::Argument{"orient", "none"}) > 0)
    throw Error("there is no tree when the orientation is none");
  std::vector taken{request.inputs.front(), request.output};
  for (const auto& [graph, path] : request.graphs) {
    for (const std::string& other : taken) {
      if (same_file(path, other)) throw Error("a graph needs a file of its own, and " + path + " is taken");
    }
    taken.push_back(path);
  }
}

GraphOutputs::GraphOutputs(const OperationRequest& request, project::Context& context) : context_(context) {
  for (const auto& [graph, path] : request.graphs)
    writers_.try_emplace(graph, path, request.writing.encoding);
  if (!writers_.empty())
    context.keeps_job =
        writers_.contains(cloud::Graph::neighbours) ? cloud::Tables::keep : cloud::Tables::drop;
}

void GraphOutputs::fill(const project::Item* item, std::vector<OutputFile*>& files, Notes& notes) {
  if (!context_.last_job) return;
  const cloud::NormalsResult& result = context_.last_job->result;
  Progress& progress = context_.progress;
  progress.stage("graphs", [&] {
    for (auto& [graph, writer] : writers_) {
      const cloud::PointCloud linked =
          project::exported_graph(*item, cloud::download_graph(result, graph, progress), progress, notes);
      files.push_back(&writer.fill(linked, progress, notes));
    }
  });
}

}  // namespace urchin::cli
