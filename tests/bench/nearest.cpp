// Measures the k-d tree with both sets already on the device, and prints JSON for nearest.py.

#include <algorithm>
#include <cmath>
#include <iostream>

#include <nlohmann/json.hpp>

#include "core/nearest/search_frame.hpp"
#include "gpu/nearest/kd_tree.hpp"

namespace {

using namespace urchin;
using Clock = std::chrono::steady_clock;

double median_of(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

template <class Real>
nlohmann::json measure(gpu::Device& device, const nearest::PointSet& reference,
                       const nearest::PointSet& query, std::uint32_t k, int runs) {
  const nearest::SearchFrame frame(
      reference, query,
      sizeof(Real) == sizeof(float) ? nearest::Precision::single : nearest::Precision::full);
  const auto points = gpu::Buffer<Real>::upload(device, frame.rows_of<Real>(reference, 0, reference.size()));
  const auto queries = gpu::Buffer<Real>::upload(device, frame.rows_of<Real>(query, 0, query.size()));
  std::vector<double> builds;
  std::vector<double> searches;
  nearest::Found<Real> found;
  for (int run = device.backend() == gpu::Backend::cuda ? -1 : 0; run < runs; ++run) {
    found = {};
    const auto start = Clock::now();
    const auto tree =
        nearest::build_kd_tree(points, static_cast<std::uint32_t>(query.dimensions()), Progress());
    device.synchronize();
    const double built = milliseconds_since(start);
    found = tree->search(queries, k, Progress());
    device.synchronize();
    if (run < 0) continue;
    builds.push_back(built);
    searches.push_back(milliseconds_since(start) - built);
  }
  double sum = 0;
  for (const Real squared : found.squared_distances.download()) sum += std::sqrt(double{squared});
  return {{"tree", median_of(builds)},
          {"search", median_of(searches)},
          {"mean", sum * frame.unit() / static_cast<double>(found.rows.size())}};
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 6) {
      std::cerr << "Usage: urchin-bench-nearest cpu|cuda REFERENCE QUERY float|double K RUNS\n";
      return 2;
    }
    Notes notes;
    const auto device = gpu::open_device(arguments[0] == "cuda" ? BackendChoice::cuda : BackendChoice::cpu);
    const auto measured = arguments[3] == "float" ? measure<float> : measure<double>;
    std::cout << measured(*device, nearest::read_point_set(arguments[1], Progress(), notes),
                          nearest::read_point_set(arguments[2], Progress(), notes),
                          static_cast<std::uint32_t>(std::max(std::stoi(arguments[4]), 1)),
                          std::max(std::stoi(arguments[5]), 1))
              << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-nearest: " << error.what() << '\n';
    return 1;
  }
}
