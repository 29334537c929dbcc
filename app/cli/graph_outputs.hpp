#pragma once

#include "app/cli/operation_request.hpp"
#include "gpu/project/context.hpp"

// `normals --graph` and `--tree`, which write what the job used and the project does not keep.

namespace urchin::cli {

void add_graph_options(CLI::App& command, OperationRequest& request);

/// Throws an Error if a graph cannot be had, or would replace another file.
void validate_graphs(const OperationRequest& request, const project::Call& call);

class GraphOutputs {
 public:
  /// Opens the files, and tells `context` what to keep for them.
  GraphOutputs(const OperationRequest& request, project::Context& context);

  /// Adds the files to those that are to be committed.
  void fill(const project::Item* item, std::vector<OutputFile*>& files, Notes& notes);

 private:
  project::Context& context_;
  std::map<cloud::Graph, cloud::GraphWriter> writers_;
};

}  // namespace urchin::cli
