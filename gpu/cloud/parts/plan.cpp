#include "gpu/cloud/parts/plan.hpp"

#include <algorithm>

#include "core/memory.hpp"
#include "core/text.hpp"
#include "gpu/cloud/surface/surface.hpp"

namespace urchin::cloud {
namespace {

/// A smaller part would be mostly halo.
constexpr std::size_t smallest_part = 1024;

/// The most that a worker takes for a part of so many points, its halo included, of a cloud of `rows`.
std::size_t part_memory(std::size_t points, std::size_t rows, const NormalsOptions& options) {
  const std::size_t k = std::max<std::size_t>(static_cast<std::size_t>(options.k), voters);
  // These have been measured; the tests hold them to awkward clouds.
  const std::size_t by_point =
      std::max<std::size_t>(4 * k + 120, options.orientation == Orientation::none ? 0 : 370);
  constexpr std::size_t fixed = std::size_t{1} << 19U;
  return points * by_point + rows / 8 + fixed;
}

/// Larger parts merge for longer before the host takes over, and need wider halos for that.
int rounds_for(std::size_t part_size) {
  if (part_size < 500'000) return 1;
  return part_size < 5'000'000 ? 2 : 3;
}

int further_steps_for(int rounds, const NormalsOptions& options) {
  return options.orientation == Orientation::none ? 0 : (2 << rounds) - 1;
}

}  // namespace

std::size_t host_memory_for_parts(std::size_t points, const NormalsOptions& options, Tables tables) {
  const Orientation mode = options.orientation;
  // These have been measured; the tests hold them to awkward clouds.
  std::size_t by_point = mode == Orientation::automatic || mode == Orientation::winding ? 300 : 260;
  if (mode == Orientation::none) by_point = options.k == automatic_k ? 220 : 120;
  if (tables == Tables::keep) by_point += 4 * static_cast<std::size_t>(options.k) + 6 * std::size_t{voters};
  return points * by_point;
}

std::size_t room_for_parts(const gpu::Crew& crew, std::size_t rows, const NormalsOptions& options,
                           Tables tables) {
  const std::size_t on_host = host_memory_for_parts(rows, options, tables);
  require_host_memory(1, on_host, "even in parts, " + counted(rows, "point"));
  std::size_t room = crew.room();
  if (crew.backend() == Backend::cpu)
    room = std::min(room, (std::max(spare_memory(), on_host) - on_host) / 2 / crew.size());
  const std::size_t least = part_memory(std::min(rows, 2 * smallest_part), rows, options);
  if (least > room) crew.refuse("the smallest part of this cloud", least);
  return room;
}

Plan plan_parts(const gpu::Crew& crew, std::size_t room, const SpatialTree& tree, std::uint32_t k,
                const NormalsOptions& options, const Progress& progress) {
  const std::size_t points = tree.points.size();
  const std::size_t leaves = (points + leaf_size - 1) / leaf_size;
  const auto memory_for = [&](std::size_t size) { return part_memory(size, tree.rows, options); };
  const std::size_t capacity = (room - memory_for(0)) / (memory_for(1) - memory_for(0));
  k = std::min(k, static_cast<std::uint32_t>(std::max<std::size_t>(points, 1) - 1));
  const std::size_t most_parts = points / smallest_part + 1;
  const HaloFinder finder(tree);
  // The first guess leaves a twentieth for the halos.
  for (std::size_t wanted = (points + points / 20) / capacity + 1;;) {
    // The last attempt is the same whatever the room, and runs to its end, so a refusal names what would do.
    const bool is_last = wanted >= most_parts;
    const std::size_t count =
        std::min((std::min(wanted, most_parts) + crew.size() - 1) / crew.size() * crew.size(), leaves);
    Plan plan{.parts = {}, .rounds = rounds_for(points / std::max<std::size_t>(count, 1))};
    std::size_t largest = 0;
    for (std::size_t index = 0; index < count && (is_last || largest <= capacity); ++index) {
      progress.advance(index, count);
      const Slots own = even_run(points, index, count);
      plan.parts.emplace_back(own, finder.halo_of(own, k, further_steps_for(plan.rounds, options), progress));
      largest = std::max<std::size_t>(largest, plan.parts.back().size());
    }
    if (largest <= capacity) return plan;
    if (is_last) crew.refuse("the smallest part of this cloud", memory_for(largest));
    wanted = std::max(count + count / 8, count * largest / capacity) + 1;
  }
}

}  // namespace urchin::cloud
