#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/cloud/formats.hpp"
#include "core/cloud/samples.hpp"
#include "gpu/cloud/drawing.hpp"

// The cloud workspace's work off the GUI thread, and the immutable things that it produces.

namespace urchin::ui {

struct CloudDocument {
  std::filesystem::path path;  ///< For a sample, only a name.
  std::string title;
  cloud::ReadOptions options;
  cloud::PointCloud cloud;
  gpu::Buffer<Vec3> positions;  ///< Local positions, in the CPU's memory.
  cloud::LocalFrame frame;
  Box bulk;
  double rounding = 0;
  Notes notes;
};

struct CloudResult {
  cloud::NormalsResult normals;
  cloud::EdgeSample links;
  cloud::EdgeSample forest;
  cloud::EdgeSample doubts;
  float typical_reach = 0;
  std::vector<StageTime> times;
  Notes notes;
};

[[nodiscard]] std::shared_ptr<const CloudDocument> load_document(const std::filesystem::path& path,
                                                                 const cloud::ReadOptions& options,
                                                                 Progress& progress);
[[nodiscard]] std::shared_ptr<const CloudDocument> generate_document(const cloud::Sample& sample,
                                                                     Progress& progress);

/// Graphs with more than `most_edges` are thinned for drawing.
[[nodiscard]] std::shared_ptr<const CloudResult> compute_result(const CloudDocument& document,
                                                                const cloud::NormalsOptions& options,
                                                                BackendChoice backend, std::size_t most_edges,
                                                                Progress& progress);

/// Without a result, the cloud is written as it was read. `extras` adds all the fields that the result has.
[[nodiscard]] Notes export_cloud(const CloudDocument& document, const CloudResult* result, bool extras,
                                 const std::filesystem::path& path, Encoding encoding, Progress& progress);

}  // namespace urchin::ui
