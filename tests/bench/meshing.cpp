// Measures meshing with the oriented points already on the device, and prints JSON for meshing.py.

#include <algorithm>
#include <iostream>
#include <map>

#include <nlohmann/json.hpp>

#include "core/cloud/formats.hpp"
#include "core/cloud/guides.hpp"
#include "gpu/mesh/preview.hpp"
#include "tests/bench/timing.hpp"

namespace {

using namespace urchin;

nlohmann::json measure(gpu::Device& device, const cloud::PointCloud& cloud, std::size_t triangles, int runs) {
  const cloud::LocalPositions local = localise(cloud, Progress());
  const RawVector<Vec3> normals = unit_normals(cloud);
  const mesh::OrientedPoints points{
      gpu::Buffer<Vec3>::upload(device, local.points), gpu::Buffer<Vec3>::upload(device, normals), {}};
  nlohmann::json figures;
  std::map<std::string, std::vector<double>> stages;
  figures["total"] = test::median_milliseconds(device, runs, [&] {
    Progress progress;
    mesh::MeshResult result = compute_mesh(points, {.triangles = triangles}, progress);
    for (const StageTime& stage : progress.times()) stages[stage.name].push_back(stage.milliseconds);
    figures["triangles"] = result.mesh.triangles.size();
    figures["closed"] = result.measures.volume.has_value();
    return result;
  });
  for (auto& [name, times] : stages) {
    std::ranges::sort(times);
    figures[name] = times[(times.size() - 1) / 2];
  }
  figures["bytes_per_point"] = device.peak_bytes() / cloud.size();
  const cloud::Draft draft = cloud::fresh_draft(cloud::model_of(device, {local.points, normals}, Progress()));
  figures["preview"] = test::median_milliseconds(device, runs, [&] {
    Progress progress;
    return mesh::preview_mesh(draft, {}, progress);
  });
  return figures;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 4) {
      std::cerr << "Usage: urchin-bench-meshing cpu|cuda CLOUD_WITH_NORMALS TRIANGLES|0 RUNS\n";
      return 2;
    }
    Notes notes;
    const auto device = gpu::open_device(arguments[0] == "cuda" ? BackendChoice::cuda : BackendChoice::cpu);
    std::cout << measure(*device, cloud::read_cloud(arguments[1], Progress(), notes),
                         std::stoul(arguments[2]), std::max(std::stoi(arguments[3]), 1))
              << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-meshing: " << error.what() << '\n';
    return 1;
  }
}
