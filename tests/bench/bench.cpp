// Measures the normals job with its input already on the device, and prints JSON for run.py.

#include <algorithm>
#include <iostream>
#include <map>
#include <thread>

#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "core/cloud/formats.hpp"
#include "core/cloud/local_positions.hpp"
#include "core/cloud/simulation/surveys.hpp"
#include "core/error.hpp"
#include "gpu/cloud/normals.hpp"
#include "tests/support/accuracy.hpp"
#include "tests/support/mesh.hpp"

namespace {

using namespace urchin;
using Clock = std::chrono::steady_clock;
using Json = nlohmann::ordered_json;
using Resident = gpu::Buffer<Vec3>;

constexpr const char* usage_text = R"(Usage: urchin-bench COMMAND
  sample MESH|knot POINTS OUT.ply       write a cloud to measure on
  disturb MESH|knot POINTS NOISE SEED OUT.ply TRUTH.ply
                                        the same with noise and turned, and its true normals
  rooms POINTS OUT.ply                  write two simulated rooms, merged from five scans
  bare SCAN OUT.ply TRUTH.ply           write a scan's bare positions, and the sides that were seen
  score CLOUD TRUTH.ply                 compare a cloud's normals with the truth
  read CLOUD                            the time and memory that loading takes
  stages cpu|cuda CLOUD MODE K RUNS     median stage times, and memory
  cancel cpu|cuda CLOUD MODE K RUNS     the longest wait after cancelling at RUNS moments
  distributions cpu|cuda POINTS MODE K RUNS
                                        stage times on awkward generated clouds
)";

test::SampledSurface sample_of(const std::string& source, const std::string& count) {
  return source == "knot" ? cloud::samples().front().generate(std::stoul(count))
                          : test::sample_mesh(source, std::stoul(count), 1);
}

void write_vectors(const test::Positions& vectors, const std::string& path) {
  Notes notes;
  cloud::CloudWriter(path).write(cloud::cloud_from_positions(vectors), Progress(), notes);
}

/// The truth's x, y and z are the normals.
void write_with_truth(const test::SampledSurface& surface, const std::string& path,
                      const std::string& truth) {
  write_vectors(surface.positions, path);
  write_vectors(surface.normals, truth);
}

test::Positions read_vectors(const std::string& path, const std::array<std::string_view, 3>& names) {
  Notes notes;
  const Table table = cloud::read_cloud(path, Progress(), notes).points;
  const std::array fields{table.find(names[0]), table.find(names[1]), table.find(names[2])};
  if (std::ranges::count(fields, nullptr) > 0) throw Error(path + " has no normals");
  test::Positions vectors(table.rows);
  for (std::size_t row = 0; row < table.rows; ++row)
    vectors[row] = unit_vector({fields[0]->at(row), fields[1]->at(row), fields[2]->at(row)});
  return vectors;
}

Json score(const std::string& path, const std::string& truth_path) {
  const test::Positions normals = read_vectors(path, cloud::normal_names);
  const test::Positions truth = read_vectors(truth_path, cloud::position_names);
  if (normals.size() != truth.size()) throw Error(path + " has another number of rows than its truth");
  return {{"agreeing", test::percent_agreeing(normals, truth)},
          {"degrees", test::rms_degrees(normals, truth)}};
}

cloud::NormalsOptions options_from(const std::string& mode, const std::string& k) {
  cloud::NormalsOptions options{.k = k == "auto" ? cloud::automatic_k : std::stoi(k)};
  const Parameter orientation = parameters_of(options).back();
  for (int value = 0; orientation.text() != mode; ++value) orientation.set(value);
  return options;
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
    std::map<std::string, double> sums;
    for (const StageTime& stage : progress.times()) sums[stage.name] += stage.milliseconds;
    for (const auto& [name, sum] : sums) times[name].push_back(sum);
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
  const BackendChoice backend = arguments[1] == "cuda" ? BackendChoice::cuda : BackendChoice::cpu;
  const cloud::NormalsOptions options = options_from(arguments[3], arguments[4]);
  const int runs = std::max(std::stoi(arguments[5]), 1);
  if (arguments[0] == "distributions") {
    Json figures;
    for (const test::Distribution& distribution : test::distributions()) {
      const auto positions =
          Resident::upload(*gpu::open_device(backend), distribution.generate(std::stoul(arguments[2]), 1));
      figures[distribution.name] = time_stages(positions, options, runs);
    }
    return figures;
  }
  Notes notes;
  const Progress progress;
  const auto positions =
      Resident::upload(*gpu::open_device(backend),
                       cloud::localise(cloud::read_cloud(arguments[2], progress, notes), progress).points);
  return arguments[0] == "cancel" ? time_cancellation(positions, options, runs)
                                  : time_stages(positions, options, runs);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const std::string command = arguments.empty() ? "" : arguments[0];
    if (arguments.size() == 4 && command == "sample") {
      write_vectors(sample_of(arguments[1], arguments[2]).positions, arguments[3]);
    } else if (arguments.size() == 7 && command == "disturb") {
      const auto seed = static_cast<unsigned>(std::stoul(arguments[4]));
      write_with_truth(test::disturbed(sample_of(arguments[1], arguments[2]), std::stof(arguments[3]), seed),
                       arguments[5], arguments[6]);
    } else if (arguments.size() == 3 && command == "rooms") {
      write_vectors(cloud::simulation::merged_rooms(std::stoul(arguments[1])).positions, arguments[2]);
    } else if (arguments.size() == 4 && command == "bare") {
      write_with_truth(test::bare_scene(arguments[1]), arguments[2], arguments[3]);
    } else if (arguments.size() == 3 && command == "score") {
      std::cout << score(arguments[1], arguments[2]) << '\n';
    } else if (arguments.size() == 2 && command == "read") {
      std::cout << time_reading(arguments[1]) << '\n';
    } else if (arguments.size() == 6 &&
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
