#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/hash/options.hpp"
#include "core/hash/vector_set.hpp"

namespace urchin::hash {

inline constexpr std::size_t plane_count = 64;

/// Bit 63 − p is set when a vector lies above plane p.
using Code = std::uint64_t;

[[nodiscard]] constexpr Code bit_of(std::size_t plane) { return Code{1} << (plane_count - 1 - plane); }

[[nodiscard]] std::size_t count_distinct(std::vector<Code> codes);

/// The sum that defines a code: in doubles, in order, with each product rounded. A vector lies above a plane
/// if this is greater than the plane's threshold.
template <class T>
[[nodiscard]] constexpr double projection(const T* vector, const double* normal, std::size_t dimensions) {
  double sum = 0;
  for (std::size_t index = 0; index < dimensions; ++index)
    sum += static_cast<double>(vector[index]) * normal[index];
  return sum;
}

struct Planes {
  PlaneKind kind = PlaneKind::own;
  std::uint64_t seed = 0;
  std::vector<double> normals{};  ///< Plane by plane. Those that are made here are whole numbers within ±127.
  std::array<double, plane_count> thresholds{};

  [[nodiscard]] std::size_t dimensions() const { return normals.size() / plane_count; }
  [[nodiscard]] std::span<const double> normal(std::size_t plane) const {
    return std::span(normals).subspan(plane * dimensions(), dimensions());
  }

  friend bool operator==(const Planes&, const Planes&) = default;
};

inline constexpr std::size_t most_words = words_in(CodeSize::bits_256);

/// The planes of each 64-bit word of a code. They are made on the host, so every back end gets the same.
struct CodePlanes {
  std::vector<Planes> words;
  std::vector<double> centre;  ///< Which they all but pass through.
};

[[nodiscard]] CodePlanes code_planes_for(const VectorSet& base, const PlaneOptions& options,
                                         const Progress& progress, Notes& notes);

/// The same for codes of 64 bits and Euclidean distances; throws for any others.
[[nodiscard]] Planes planes_for(const VectorSet& base, const PlaneOptions& options, const Progress& progress,
                                Notes& notes);

/// Where a vector lies among the planes.
struct Encoding {
  Code code = 0;
  std::array<double, plane_count> margins{};  ///< Its distance from each.
};

[[nodiscard]] Encoding encoding_of(const Planes& planes, std::span<const double> vector);

// Other names for the two above.
using Bearings = Encoding;
[[nodiscard]] inline Encoding bearings_of(const Planes& planes, std::span<const double> vector) {
  return encoding_of(planes, vector);
}

}  // namespace urchin::hash
