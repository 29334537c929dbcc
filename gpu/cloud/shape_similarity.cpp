#include "gpu/cloud/shape_similarity.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/error.hpp"
#include "gpu/cloud/shapes/kernels.hpp"
#include "gpu/hash/hasher.hpp"

namespace urchin::cloud {
namespace {

/// An even sample, without the points that have no descriptor.
hash::Vectors sample_descriptors(const Shapes& shapes) {
  constexpr std::size_t most = 4096;
  const std::size_t stride = stride_for(shapes.draft.model->size(), most);
  const RawVector<std::uint8_t> all =
      URCHIN_DISPATCH(shapes.draft.model->device(), strided_descriptors, shapes.descriptors, 0, stride)
          .download();
  RawVector<std::uint8_t> kept;
  for (const auto* descriptor = all.data(); descriptor < all.data() + all.size();
       descriptor += descriptor_size) {
    if (std::ranges::max(std::span(descriptor, descriptor_size)) > 0)
      kept.insert(kept.end(), descriptor, descriptor + descriptor_size);
  }
  if (kept.empty()) throw Error("too few points have normals for shapes to be compared");
  return {descriptor_size, std::move(kept)};
}

void measure_spread(const hash::Vectors& sample, Shapes& shapes) {
  const auto& values = std::get<RawVector<std::uint8_t>>(sample.values);
  const auto count = static_cast<double>(sample.size());
  shapes.mean.assign(descriptor_size, 0);
  for (std::size_t index = 0; index < values.size(); ++index)
    shapes.mean[index % descriptor_size] += values[index] / count;
  for (std::size_t index = 0; index < values.size(); ++index)
    shapes.variance += std::pow(values[index] - shapes.mean[index % descriptor_size], 2) / count;
}

/// ITQ's planes are at right angles but for rounding. The squares of a step's parts along them add up to at
/// most this many times its own square, by Gershgorin's theorem.
double overlap_of(const hash::Planes& planes) {
  const auto product = [&](std::size_t a, std::size_t b) {
    return hash::projection(planes.normal(a).data(), planes.normal(b).data(), descriptor_size);
  };
  std::array<double, hash::plane_count> lengths{};
  for (std::size_t plane = 0; plane < lengths.size(); ++plane)
    lengths.at(plane) = std::sqrt(product(plane, plane));
  double most = 1;
  for (std::size_t plane = 0; plane < lengths.size(); ++plane) {
    double sum = 0;
    for (std::size_t other = 0; other < lengths.size(); ++other)
      sum += std::abs(product(plane, other)) / (lengths.at(plane) * lengths.at(other));
    most = std::max(most, sum);
  }
  return most;
}

Pattern pattern_at(const Shapes& shapes, std::uint32_t slot) {
  const std::size_t count = shapes.draft.model->size();
  if (slot >= count) throw Error("there is no such point");
  const RawVector<std::uint8_t> own =
      URCHIN_DISPATCH(shapes.draft.model->device(), strided_descriptors, shapes.descriptors, slot, count)
          .download();
  if (std::ranges::max(own) == 0) throw Error("this point has no normal, and so no shape to look for");

  const std::vector<double> vector(own.begin(), own.end());
  hash::Bearings bearings = bearings_of(shapes.planes, vector);
  for (double& margin : bearings.margins) margin = margin * margin / shapes.overlap;
  double mean_square = shapes.variance;
  for (std::size_t index = 0; index < descriptor_size; ++index)
    mean_square += std::pow(vector[index] - shapes.mean[index], 2);
  // Rounding alone parts equal shapes by a little, which must not look like much on a perfect plane.
  constexpr double least_reach = 32;
  Pattern pattern{{},
                  hash::Crossings(bearings.code, bearings.margins),
                  static_cast<float>(std::max(0.8 * std::sqrt(mean_square), least_reach))};
  std::ranges::copy(own, pattern.descriptor.begin());
  return pattern;
}

/// The best first, each clear of all that are better.
std::vector<Place> distinct_places(RawVector<Place> peaks, const Place& picked, float radius) {
  std::erase_if(peaks, [](const Place& peak) { return !(peak.similarity > 0); });
  const auto is_worse = [](const Place& a, const Place& b) {
    return std::pair(a.similarity, b.slot) < std::pair(b.similarity, a.slot);
  };
  std::ranges::make_heap(peaks, is_worse);
  std::vector<Place> places{picked};
  for (; !peaks.empty() && places.size() < ShapeSimilarity::most_places; peaks.pop_back()) {
    std::ranges::pop_heap(peaks, is_worse);
    const auto is_near = [&](const Place& place) {
      return squared_distance(place.position, peaks.back().position) < 2 * radius * radius;
    };
    if (std::ranges::none_of(places, is_near)) places.push_back(peaks.back());
  }
  return places;
}

}  // namespace

bool Shapes::describe(const Draft& other) const { return have_same_edits(draft, other); }

ShapeRadii shape_radii(const Model& model) {
  if (model.tiles.empty()) return {1, 1, 1};
  std::vector<Tile> tiles = model.tiles;
  const auto middle = tiles.begin() + static_cast<std::ptrdiff_t>(tiles.size() / 2);
  std::ranges::nth_element(tiles, middle, {}, &Tile::radius);
  const float spacing = std::max(middle->radius * spacing_per_radius, 1e-9F);
  // The side of a square of the cloud's area, which outliers do not change.
  const float side = spacing * std::sqrt(static_cast<float>(model.size()));
  return {3 * spacing, std::max(12 * spacing, side / 50), std::max(48 * spacing, side / 4)};
}

Shapes describe_shapes(const Draft& draft, float radius, Progress& progress) {
  const Model& model = *draft.model;
  if (!model.oriented) throw Error("shapes are measured from oriented normals, so compute those first");
  if (!std::isfinite(radius) || radius <= 0) throw Error("a shape's radius must be above zero, and finite");
  Device& device = model.device();
  constexpr std::size_t bytes_besides = 48;  // the code, the similarity, and a point of the thinned cloud
  device.require_memory(model.size() * (descriptor_size + bytes_besides));

  Shapes shapes{draft, radius};
  shapes.descriptors = progress.stage("descriptors", [&] {
    Buffer<std::uint8_t> descriptors =
        URCHIN_DISPATCH(device, spin_images, draft, radius, Search::tuned, progress);
    device.synchronize();
    return descriptors;
  });
  progress.stage("planes", [&] {
    const hash::Vectors sample = sample_descriptors(shapes);
    Notes none;
    measure_spread(sample, shapes);
    shapes.planes = planes_for(hash::VectorSet("descriptors", sample), {}, progress, none);
    shapes.overlap = overlap_of(shapes.planes);
  });
  progress.stage("hash", [&] {
    shapes.codes = hash::Hasher(device, shapes.planes).codes_of(shapes.descriptors);
    device.synchronize();
  });
  return shapes;
}

ShapeSimilarity find_similar(const Shapes& shapes, std::uint32_t slot) {
  constexpr std::size_t largest_sample = 8192;
  const Model& model = *shapes.draft.model;
  Device& device = model.device();
  const Pattern pattern = pattern_at(shapes, slot);
  ShapeSimilarity similarity{shapes.radius, URCHIN_DISPATCH(device, similarities_to, shapes,
                                                            Buffer<Pattern>::upload(device, {&pattern, 1}))};
  similarity.sample = sample_values(shapes.draft, similarity.similarities, largest_sample);
  RawVector<Place> peaks =
      URCHIN_DISPATCH(device, peaks_of, shapes.draft, similarity.similarities, slot).download();
  const Place picked = peaks.back();
  similarity.places = distinct_places(std::move(peaks), picked, shapes.radius);
  return similarity;
}

}  // namespace urchin::cloud
