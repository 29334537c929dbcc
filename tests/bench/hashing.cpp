// Measures hashing, search and shapes with the data on the device, and prints JSON for hashing.py.

#include <iostream>

#include <nlohmann/json.hpp>

#include "core/cloud/bumps.hpp"
#include "core/error.hpp"
#include "gpu/cloud/shape_similarity.hpp"
#include "gpu/hash/search.hpp"
#include "tests/bench/timing.hpp"
#include "tests/support/vectors.hpp"

namespace {

using namespace urchin;

template <class T>
double time_codes(gpu::Device& device, const RawVector<T>& values, const hash::Planes& planes, int runs) {
  const auto on_device = gpu::Buffer<T>::upload(device, values);
  const hash::Hasher hasher(device, planes);
  const RawVector<hash::Code> codes = hasher.codes_of(on_device).download();
  for (std::size_t row = 0; row < codes.size(); row += 13) {
    if (codes[row] != test::plain_code(&values[row * planes.dimensions()], planes))
      throw Error("a code is wrong");
  }
  return test::median_milliseconds(device, runs, [&] { return hasher.codes_of(on_device); });
}

nlohmann::json measure_codes(gpu::Device& device, const std::string& path, int runs) {
  const Progress progress;
  Notes notes;
  const hash::VectorSet base(path, progress, notes);
  const auto bytes = std::get<RawVector<std::uint8_t>>(base.read(0, base.size()).values);
  const auto start = std::chrono::steady_clock::now();
  const hash::Planes planes = planes_for(base, {}, progress, notes);
  nlohmann::json figures{{"learn", milliseconds_since(start)}};
  figures["bytes"] = time_codes(device, bytes, planes, runs);
  figures["own"] = time_codes(device, bytes, test::gaussian_planes(base.dimensions(), 1), runs);
  figures["floats"] = time_codes(device, RawVector<float>(bytes.begin(), bytes.end()), planes, runs);

  const auto codes = hash::Hasher(device, planes).codes_of(gpu::Buffer<std::uint8_t>::upload(device, bytes));
  const RawVector<hash::Code> all = codes.download();
  for (const auto& [name, count] : {std::pair{"search", 1000U}, {"search_one", 1U}}) {
    const auto queries = std::span(all).last(count);
    figures[name] = test::median_milliseconds(
        device, runs, [&] { return hash::nearest_codes(codes, queries, 100, progress); });
    if (!std::ranges::equal(
            std::span<const hash::Hit>(hash::nearest_codes(codes, queries, 100, progress)).last(100),
            test::plain_hits(all, queries.last(1), 100)))
      throw Error("the nearest codes are wrong");
  }
  return figures;
}

nlohmann::json measure_shapes(gpu::Device& device, std::size_t points, int runs) {
  const cloud::SampledSurface surface = cloud::bump_scene(points).surface;
  const cloud::Draft draft =
      cloud::fresh_draft(cloud::model_of(device, {surface.positions, surface.normals}, Progress()));
  Progress progress;
  const cloud::Shapes shapes = describe_shapes(draft, shape_radii(*draft.model).usual, progress);
  nlohmann::json figures{{"points", draft.model->size()}};
  for (const StageTime& stage : progress.times()) figures[stage.name] = stage.milliseconds;
  std::size_t slot = 0;
  figures["pick"] = test::median_milliseconds(device, runs, [&] {
    slot = (slot + 104'729) % draft.model->size();
    return find_similar(shapes, static_cast<std::uint32_t>(slot));
  });
  return figures;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 4)
      throw Error("usage: urchin-bench-hashing cpu|cuda (codes BYTES.npy | shapes POINTS) RUNS");
    const auto device = gpu::open_device(arguments[0] == "cuda" ? BackendChoice::cuda : BackendChoice::cpu);
    const int runs = std::max(std::stoi(arguments[3]), 1);
    std::cout << (arguments[1] == "codes" ? measure_codes(*device, arguments[2], runs)
                                          : measure_shapes(*device, std::stoul(arguments[2]), runs))
              << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-hashing: " << error.what() << '\n';
    return 1;
  }
}
