// Measures cleaning, alignment and measuring with the data already on the device, and prints JSON for
// surveying.py.

#include <iostream>

#include <nlohmann/json.hpp>

#include "core/project/positions.hpp"
#include "gpu/align/alignment.hpp"
#include "gpu/clean/outliers.hpp"
#include "gpu/clean/thinning.hpp"
#include "gpu/measure/change.hpp"
#include "gpu/measure/surface_distance.hpp"
#include "tests/bench/timing.hpp"
#include "tests/support/surveys.hpp"

namespace {

using namespace urchin;
using gpu::Buffer;
using test::median_milliseconds;

constexpr int runs = 3;

Buffer<Vec3d> in_doubles(gpu::Device& device, const test::Positions& points) {
  std::vector<Vec3d> precise(points.size());
  std::ranges::transform(points, precise.begin(), Vec3d::of);
  return Buffer<Vec3d>::upload(device, precise);
}

/// Noise of up to that length.
test::Positions noisy(test::Positions points, float noise) {
  test::Random random(7);
  for (Vec3& point : points) point = point + random.direction() * noise;
  return points;
}

template <gpu::Backend B>
void measure_cleaning(gpu::Device& device, const test::Positions& points, nlohmann::json& figures) {
  const Buffer<Vec3d> precise = in_doubles(device, points);
  const double spacing = 3.5 / std::sqrt(static_cast<double>(points.size()));
  for (const int times : {1, 3, 30}) {
    figures["thin" + std::to_string(times)] = median_milliseconds(device, runs, [&] {
      clean::Thinned thinned = clean::thin_to_spacing<B>(precise, times * spacing, Progress());
      figures["kept" + std::to_string(times)] = thinned.rows.size();
      return thinned;
    });
  }
  figures["thin_to_count"] = median_milliseconds(
      device, runs, [&] { return clean::thin_to_count<B>(precise, points.size() / 10, 0.01, Progress()); });
  const auto positions = Buffer<Vec3>::upload(device, points);
  figures["clean"] = median_milliseconds(device, runs, [&] {
    return clean::find_outliers<B>(positions, {.cluster = points.size() / 100}, Progress());
  });
}

template <gpu::Backend B>
void measure_distances(gpu::Device& device, const test::Positions& points, nlohmann::json& figures) {
  const auto rings = static_cast<std::uint32_t>(std::sqrt(static_cast<double>(points.size()) / 40));
  const cloud::PointCloud mesh = test::round_mesh(rings, test::on_lump);
  const auto vertices = Buffer<Vec3d>::upload(device, project::precise_positions(mesh, {}, {}));
  const auto triangles = Buffer<cloud::Triangle>::upload(device, triangles_of(mesh));
  const Buffer<Vec3d> queries = in_doubles(device, points);
  figures["triangles"] = triangles.size();
  figures["surface"] = median_milliseconds(device, runs, [&] {
    return measure::distances_to_surface<B>(vertices, triangles, queries, Progress());
  });
  test::Positions outward(points.size());
  std::ranges::transform(points, outward.begin(), normalised);
  const auto normals = Buffer<Vec3>::upload(device, outward);
  const Buffer<Vec3d> before = in_doubles(device, test::lump_scan(points.size(), 2));
  figures["change"] = median_milliseconds(
      device, 1, [&] { return measure::measure_change<B>(before, queries, normals, {}, Progress()); });
}

void measure_alignment(gpu::Device& device, std::size_t count, nlohmann::json& figures) {
  const test::Positions moving = noisy(test::lump_scan(count, 2, {0.8F, 0, 0.6F}, 0), 0.001F);
  for (const auto& [name, start, degrees] :
       {std::tuple{"refine", align::Start::given, 6.0}, {"find", align::Start::anywhere, 100.0}}) {
    const project::Transform away =
        project::shift_by({0.1, 0.05, -0.1}) * project::turn_by({degrees, degrees, -degrees});
    const std::array scans{
        align::Scan{Buffer<Vec3>::upload(device, noisy(test::lump_scan(count, 1, {0, 0, 1}, 0), 0.001F))},
        align::Scan{Buffer<Vec3>::upload(device, test::moved(moving, away))}};
    const std::string key = name;
    const align::Options options{start};
    figures[key] = median_milliseconds(device, runs, [&] {
      Progress progress;
      const project::Transform found{align::align_scans(scans, options, progress).front().pose};
      figures[key + "_error"] = length(test::moved({moving.front()}, found * away).front() - moving.front());
      for (const StageTime& stage : progress.times()) figures[key + '_' + stage.name] = stage.milliseconds;
      return found;
    });
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 3) {
      std::cerr << "Usage: urchin-bench-surveying cpu|cuda POINTS POINTS_TO_ALIGN\n";
      return 2;
    }
    const auto device = gpu::open_device(arguments[0] == "cuda" ? BackendChoice::cuda : BackendChoice::cpu);
    const test::Positions points = noisy(test::lump_scan(std::stoul(arguments[1]), 1), 0.001F);
    nlohmann::json figures;
    URCHIN_DISPATCH(*device, measure_cleaning, *device, points, figures);
    URCHIN_DISPATCH(*device, measure_distances, *device, points, figures);
    measure_alignment(*device, std::stoul(arguments[2]), figures);
    std::cout << figures << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-surveying: " << error.what() << '\n';
    return 1;
  }
}
