#pragma once

#include <cstdint>

#include "gpu/cloud/surface/surface.hpp"

// Neighbours vote on whether their normals point to the same side, and the votes settle the signs.

namespace urchin::cloud {

/// By slot, +1 or -1: what a surface's normal is to be multiplied by.
using Signs = Buffer<std::int8_t>;

/// Above zero if two planes agree as the surface has them, below if one should flip.
struct Vote {
  /// What one end's vote is worth on a perfect plane, in fixed point.
  static constexpr float full = 8000;

  std::int16_t bits;

  [[nodiscard]] static constexpr Vote of(int weight, bool repeated) {
    return {static_cast<std::int16_t>(2 * weight + (repeated ? 1 : 0))};
  }
  [[nodiscard]] constexpr int weight() const { return bits >> 1; }
  /// The other point lists this vote too, and it is counted there.
  [[nodiscard]] constexpr bool repeated() const { return (bits & 1) != 0; }
};

enum class Walls : std::uint8_t {
  two_sided,
  one_sided  ///< A scene seen from one side has none, so points that lie one above the other abstain.
};

/// A surface's votes, for each slot and rank, indexed through `TiledLayout{ranks}`.
struct Votes {
  Buffer<Vote> table{};
  Walls walls = Walls::two_sided;

  [[nodiscard]] const Vote* data() const { return table.data(); }
};

template <Backend B>
Votes cast_votes(const Surface& surface, Walls walls, const Progress& progress);

/// Votes that all hold to `signs`, and barely so where the given ones did not.
template <Backend B>
Votes votes_for(const Surface& surface, const Votes& votes, const Signs& signs);

/// By slot: whether, with these signs, one of the voters faces the other way.
template <Backend B>
Buffer<bool> find_opposed(const Surface& surface, const Signs& signs);

struct Settlement {
  Signs signs;
  Grouping loose;  ///< The connected pieces that no prior reached. Each is consistent only in itself.
};

/// How a point's own prior, towards +1 or -1 and in units of a full vote, takes part.
enum class Priors : std::uint8_t {
  summed,  ///< A patch follows their sum as soon as that outweighs its strongest border.
  pinned   ///< Any that is not zero is final, and its patch keeps growing.
};

/// Merges points into ever larger patches along the strongest summed votes. `priors` may be empty.
template <Backend B>
Settlement settle_signs(const Surface& surface, const Votes& votes, const Buffer<float>& priors, Priors rule,
                        const Progress& progress);

/// The summed votes between two patches.
struct alignas(16) Border {
  std::uint64_t patches;  ///< The number of one above that of the other; zero for a free entry of a table.
  std::int64_t weight;

  [[nodiscard]] static constexpr std::uint64_t between(std::uint32_t a, std::uint32_t b) {
    return std::uint64_t{a} << 32U | b;
  }
  [[nodiscard]] constexpr std::uint32_t one() const { return static_cast<std::uint32_t>(patches >> 32U); }
  [[nodiscard]] constexpr std::uint32_t other() const { return static_cast<std::uint32_t>(patches); }
};

/// As `settle_signs`, for patches that are given, with a summed prior each. A pair may have several borders.
template <Backend B>
Signs settle_patches(const Buffer<Border>& borders, const Buffer<float>& priors, const Progress& progress);

/// The surface's planes with these signs, and the reverse.
template <Backend B>
Buffer<Plane> signed_planes(const Surface& surface, const Signs& signs);
template <Backend B>
Signs signs_of(const Surface& surface, const Buffer<Plane>& planes);

/// Flips each of `planes` to the side of its counterpart in `models`.
template <Backend B>
void match_sides(Buffer<Plane>& planes, const Buffer<Plane>& models);

/// The settled planes, with each loose piece turned up or outward.
template <Backend B>
Buffer<Plane> settled_planes(const Surface& surface, const Settlement& settlement, const Progress& progress);

}  // namespace urchin::cloud
