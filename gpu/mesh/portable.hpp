#pragma once

#include <cmath>
#include <numeric>

#include <thrust/scan.h>

#include "gpu/mesh/stages.hpp"
#include "gpu/mesh/thresholds.hpp"
#include "gpu/runtime/portable.hpp"
#include "gpu/runtime/scrambled.hpp"

// What the portable stages of meshing share.

namespace urchin::mesh {

using gpu::scrambled;
using std::uint32_t;
using std::uint64_t;

inline namespace URCHIN_BACKEND_NAMESPACE {

/// The finest cell that a point can fill.
URCHIN_PORTABLE inline float least_cell_of(const Sample& sample) {
  return std::max(least_cell_in_spacings * std::sqrt(sample.area), least_cell_in_radii * sample.radius);
}

/// Zero for a vector of no length.
URCHIN_PORTABLE inline Vec3 direction_of(Vec3 vector) {
  const float size = std::sqrt(dot(vector, vector));
  return size > 0 ? vector * (1 / size) : Vec3{0, 0, 0};
}

/// Twice the triangle's area, along its normal.
constexpr Vec3 area_vector(const Vec3* positions, Triangle triangle) {
  return cross(positions[triangle.b] - positions[triangle.a], positions[triangle.c] - positions[triangle.a]);
}

/// A real number as a whole one, so that it adds up alike in any order. Negative ones wrap around.
constexpr uint64_t fixed_point(float value, float scale) {
  return static_cast<uint64_t>(static_cast<std::int64_t>(value * scale + (value < 0 ? -0.5F : 0.5F)));
}

/// Replaces each count by the sum of those before it, and returns the sum of all.
inline uint32_t counts_to_starts(Buffer<uint32_t>& counts) {
  if (counts.empty()) return 0;
  const uint32_t last = counts.download_at(counts.size() - 1);
  thrust::exclusive_scan(gpu::on(*counts.device()), counts.data(), counts.end(), counts.data());
  return counts.download_at(counts.size() - 1) + last;
}

template <class Term>
struct SumRun {
  static constexpr uint32_t length = 256;
  uint32_t count;
  Term term;

  URCHIN_PORTABLE double operator()(uint32_t run) const {
    double sum = 0;
    for (uint32_t index = run * length; index < std::min((run + 1) * length, count); ++index)
      sum += term(index);
    return sum;
  }
};

/// Adds up real terms, always in the same order.
template <class Term>
double ordered_sum(Device& device, std::size_t count, Term term) {
  const std::size_t runs = (count + SumRun<Term>::length - 1) / SumRun<Term>::length;
  const RawVector<double> sums =
      gpu::tabulate<double>(device, runs, SumRun<Term>{static_cast<uint32_t>(count), term}).download();
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/// By vertex: not zero where it has an edge with only one triangle.
Buffer<uint32_t> find_borders(const Mesh& mesh);

/// With only the triangles whose first corner is not `absent`, and only the vertices that those have.
Mesh without_struck_triangles(const Mesh& mesh);

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::mesh
