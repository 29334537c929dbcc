// Measures the normals job with its input already on the device, and prints JSON for run.py.

#include <algorithm>
#include <iostream>
#include <map>
#include <thread>

#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "core/cloud/formats.hpp"
#include "core/cloud/local_positions.hpp"
#include "core/error.hpp"
#include "gpu/cloud/normals.hpp"
#include "tests/support/mesh.hpp"

namespace {

using namespace urchin;
using Clock = std::chrono::steady_clock;
using Json = nlohmann::ordered_json;
using Resident = gpu::Buffer<Vec3>;

constexpr const char* usage_text = R"(Usage: urchin-bench COMMAND
  sample MESH|knot POINTS OUT.ply       write a cloud to measure on
  read CLOUD                            the time and memory that loading takes
  stages cpu|cuda CLOUD K RUNS          median stage times, and memory
  cancel cpu|cuda CLOUD K RUNS          the longest wait after cancelling at RUNS moments
  distributions cpu|cuda POINTS K RUNS  stage times on awkward generated clouds
)";

void write_sample(const std::string& source, std::size_t count, const std::string& path) {
  const auto surface =
      source == "knot" ? cloud::samples().front().generate(count) : test::sample_mesh(source, count, 1);
  Notes notes;
  cloud::CloudWriter(path).write(cloud::cloud_from_positions(surface.positions), Progress(), notes);
}

Json time_reading(const std::string& path) {
  Notes notes;
  const auto start = Clock::now();
  const cloud::PointCloud points = cloud::read_cloud(path, Progress(), notes);
  const double milliseconds = milliseconds_since(start);
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return {{"points", points.size()},
          {"total", milliseconds},
          {"peak_megabytes", static_cast<double>(usage.ru_maxrss) * 1024 / 1e6}};
}

/// Each stage ends with a wait for the device, so the host's clock tells the truth.
Json time_stages(const Resident& positions, const cloud::NormalsOptions& options, int runs) {
  std::map<std::string, std::vector<double>> times;
  const int warm_ups = positions.device()->backend() == gpu::Backend::cuda ? 1 : 0;
  for (int run = -warm_ups; run < runs; ++run) {
    Progress progress;
    const auto start = Clock::now();
    const auto result = cloud::compute_normals(positions, options, progress);
    if (run < 0) continue;
    times["total"].push_back(milliseconds_since(start));
    for (const StageTime& stage : progress.times()) times[stage.name].push_back(stage.milliseconds);
  }
  const gpu::Device& device = *positions.device();
  const auto count = static_cast<double>(positions.size());
  Json figures{{"device", device.info().name},
               {"bytes_per_point", static_cast<double>(device.peak_bytes()) / count},
               {"reserved_bytes_per_point", static_cast<double>(device.peak_reserved_bytes()) / count}};
  for (auto& [name, samples] : times) {
    std::ranges::sort(samples);
    figures[name] = samples[samples.size() / 2];
  }
  return figures;
}

Json time_cancellation(const Resident& positions, const cloud::NormalsOptions& options, int runs) {
  const double whole = time_stages(positions, options, 1)["total"];
  double longest = 0;
  for (int run = 0; run < runs; ++run) {
    Progress progress;
    Clock::time_point stopped;
    std::thread job([&] {
      try {
        static_cast<void>(cloud::compute_normals(positions, options, progress));
      } catch (const Cancelled&) {
        positions.device()->synchronize();
      }
      stopped = Clock::now();
    });
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(whole * (run + 0.5) / runs));
    const auto asked = Clock::now();
    progress.cancel();
    job.join();
    longest = std::max(longest, std::chrono::duration<double, std::milli>(stopped - asked).count());
  }
  return {{"total", whole}, {"longest_wait", longest}};
}

Json measure(const std::vector<std::string>& arguments) {
  const auto device = gpu::open_device(arguments[1] == "cuda" ? BackendChoice::cuda : BackendChoice::cpu);
  const cloud::NormalsOptions options{.k = std::stoi(arguments[3])};
  const int runs = std::max(std::stoi(arguments[4]), 1);
  if (arguments[0] == "distributions") {
    Json figures;
    for (const test::Distribution& distribution : test::distributions()) {
      const auto positions = Resident::upload(*device, distribution.generate(std::stoul(arguments[2]), 1));
      figures[distribution.name] = time_stages(positions, options, runs);
    }
    return figures;
  }
  Notes notes;
  const Progress progress;
  const auto positions = Resident::upload(
      *device, cloud::localise(cloud::read_cloud(arguments[2], progress, notes), progress).points);
  return arguments[0] == "cancel" ? time_cancellation(positions, options, runs)
                                  : time_stages(positions, options, runs);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const std::string command = arguments.empty() ? "" : arguments[0];
    if (arguments.size() == 4 && command == "sample") {
      write_sample(arguments[1], std::stoul(arguments[2]), arguments[3]);
    } else if (arguments.size() == 2 && command == "read") {
      std::cout << time_reading(arguments[1]) << '\n';
    } else if (arguments.size() == 5 &&
               (command == "stages" || command == "cancel" || command == "distributions")) {
      std::cout << measure(arguments) << '\n';
    } else {
      std::cerr << usage_text;
      return 2;
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench: " << error.what() << '\n';
    return 1;
  }
}
