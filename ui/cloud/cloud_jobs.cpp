#include "ui/cloud/cloud_jobs.hpp"

#include <utility>

#include "core/cloud/local_positions.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "ui/cloud/vtp_writer.hpp"

namespace urchin::ui {
namespace {

std::shared_ptr<const CloudDocument> prepared(CloudDocument document, Progress& progress) {
  progress.stage("prepare", [&] {
    const cloud::LocalPositions local = cloud::localise(document.cloud, progress);
    document.positions =
        gpu::Buffer<Vec3>::upload(*gpu::open_device(BackendChoice::cpu), local.points, progress);
    document.frame = {local.origin, local.unit};
    document.bulk = local.bulk;
    document.rounding = local.rounding;
  });
  return std::make_shared<const CloudDocument>(std::move(document));
}

std::vector<cloud::Extra> extras_in(const cloud::NormalsResult& result) {
  using enum cloud::Extra;
  return result.forest ? std::vector{component, confidence, curvature} : std::vector{curvature};
}

}  // namespace

std::shared_ptr<const CloudDocument> load_document(const std::filesystem::path& path,
                                                   const cloud::ReadOptions& options, Progress& progress) {
  return about_file(path, [&] {
    CloudDocument document;
    document.path = path;
    document.options = options;
    document.title = path.filename().string();
    document.cloud =
        progress.stage("read", [&] { return cloud::read_cloud(path, progress, document.notes, options); });
    return prepared(std::move(document), progress);
  });
}

std::shared_ptr<const CloudDocument> generate_document(const cloud::Sample& sample, Progress& progress) {
  CloudDocument document;
  document.path = sample.id;
  document.title = sample.title;
  document.cloud = progress.stage(
      "generate", [&] { return cloud::cloud_from_positions(sample.generate(sample.points).positions); });
  return prepared(std::move(document), progress);
}

std::shared_ptr<const CloudResult> compute_result(const CloudDocument& document,
                                                  const cloud::NormalsOptions& options, BackendChoice backend,
                                                  std::size_t most_edges, Progress& progress) {
  return about_file(document.path, [&] {
    const auto device = gpu::open_device(backend);
    const auto result = std::make_shared<CloudResult>();
    result->normals =
        cloud::compute_normals(*device, {document.positions.data(), document.positions.size()}, options,
                               progress, cloud::guides_for(document.cloud, document.frame, options));
    result->times = progress.times();
    result->links = cloud::sample_links(result->normals, most_edges);
    result->forest = cloud::sample_forest(result->normals, most_edges);
    result->doubts = cloud::sample_doubts(result->normals, most_edges);
    result->typical_reach = cloud::typical_reach(result->normals);
    result->notes = cloud::notes_on(result->normals, document.rounding);
    device->trim();  // the view's buffers need the room
    return result;
  });
}

Notes export_cloud(const CloudDocument& document, const CloudResult* result, bool extras,
                   const std::filesystem::path& path, Encoding encoding, Progress& progress) {
  Notes notes;
  cloud::PointCloud points = document.cloud;
  if (result != nullptr) {
    progress.stage("download", [&] {
      const cloud::NormalsResult& normals = result->normals;
      points = cloud::with_normals(std::move(points), cloud::download_normals(normals, progress), notes);
      if (extras)
        points = cloud::with_extras(std::move(points),
                                    cloud::download_extras(normals, extras_in(normals), progress), notes);
    });
  }
  progress.stage("write", [&] {
    if (lower_case(path.extension().string()) == ".vtp") {
      write_vtp(path, points, progress, notes);
    } else {
      cloud::CloudWriter(path, encoding).write(points, progress, notes);
    }
  });
  return notes;
}

}  // namespace urchin::ui
