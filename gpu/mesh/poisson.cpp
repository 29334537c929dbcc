// Screened Poisson reconstruction, after Kazhdan and Hoppe (2013), with differences on a sparse lattice. In
// the units of a level's cell, each node solves
//
//   (neighbours + weight) * value = sum of the neighbours' values + source.
//
// A point adds the divergence of its normal, spread by a quadratic spline, and pulls the nodes around it
// towards their heights over its tangent plane. That pull is the screening. Each level starts from the next
// coarser one's values.

#include <cuda/std/bit>

#include "gpu/mesh/bands.hpp"

namespace urchin::mesh {
namespace {

/// While points are added, a node's source and weight are whole numbers that share one word.
constexpr float steps_in_one = 0x1p16F;

constexpr Equation equation_in(uint64_t sums) {
  return {static_cast<float>(static_cast<std::int32_t>(sums >> 32U)) / steps_in_one,
          static_cast<float>(static_cast<uint32_t>(sums)) / steps_in_one};
}

/// A quadratic spline and its slope, at the three nodes around a point on one axis.
struct Spline {
  std::array<float, 3> value;
  std::array<float, 3> slope;

  /// `offset` is the point's from the middle node.
  constexpr explicit Spline(float offset)
      : value{0.5F * (0.5F - offset) * (0.5F - offset), 0.75F - offset * offset,
              0.5F * (0.5F + offset) * (0.5F + offset)},
        slope{0.5F - offset, 2 * offset, -0.5F - offset} {}
};

struct SpreadBundle {
  BrickFinder finder;
  const Brick* bricks;
  Vec3 origin;
  float over_cell;
  int level;
  uint64_t* passing;  ///< Of the points that finer levels take too.
  uint64_t* last;     ///< Of the others.

  URCHIN_PORTABLE void operator()(const Bundle& bundle, bool is_last) const {
    const Vec3 position = (bundle.centre - origin) * over_cell;
    const Index3 middle = nearest_node(position);
    const uint32_t brick = finder.find(level, middle >> 2);
    if (!exists(brick)) return;
    const Vec3 offset = position - middle.as_vector();
    const Spline x(offset.x);
    const Spline y(offset.y);
    const Spline z(offset.z);
    const float area = bundle.area * over_cell * over_cell;
    const Vec3 flux = bundle.flux * (over_cell * over_cell);
    for (uint32_t step = 0; step < 27; ++step) {
      const uint32_t node = bricks[brick].node_at(place_of(middle.in_brick()) + step_of(step));
      if (!exists(node)) continue;
      const uint32_t i = step % 3;
      const uint32_t j = step / 3 % 3;
      const uint32_t k = step / 9;
      const float pull = screening * x.value[i] * y.value[j] * z.value[k];
      const Vec3 gradient{x.slope[i] * y.value[j] * z.value[k], x.value[i] * y.slope[j] * z.value[k],
                          x.value[i] * y.value[j] * z.slope[k]};
      const float height =
          std::clamp(slope * dot(flux, step_of(step).as_vector() - offset), -area / 2, area / 2);
      gpu::add_to((is_last ? last : passing)[node],
                  (fixed_point(pull * height - dot(flux, gradient), steps_in_one) << 32U) +
                      fixed_point(pull * area, steps_in_one));
    }
  }
};

/// The coarser level's values, and what its last points have added, at the nodes of the finer one.
struct Prolong {
  const Brick* bricks;
  const Brick* coarse_bricks;
  const float* coarse_values;
  const Equation* coarse_carried;
  float* values;
  uint64_t* carried;

  URCHIN_PORTABLE void operator()(uint32_t node) const {
    const Brick& brick = bricks[node / brick_nodes];
    const Index3 fine = corner_of(brick.place.octant()) * brick_side + place_of(node);
    const uint32_t between = fine.octant();
    const uint32_t own = brick.parent * brick_nodes + (fine >> 1).in_brick();
    float count = 0;
    float value = 0;
    Equation sum{0, 0};
    for (uint32_t corner = between;; corner = (corner - 1) & between) {
      // A node that the coarser level lacks is on the same side as those next to it.
      const uint32_t found = coarse_bricks[brick.parent].node_at((fine >> 1) + corner_of(corner));
      const uint32_t source = exists(found) ? found : own;
      value += coarse_values[source];
      sum = {sum.source + coarse_carried[source].source, sum.weight + coarse_carried[source].weight};
      ++count;
      if (corner == 0) break;
    }
    values[node] = value / count;
    // Both terms are by the square of the cell.
    carried[node] = (fixed_point(sum.source / count / 4, steps_in_one) << 32U) +
                    fixed_point(sum.weight / count / 4, steps_in_one);
  }
};

/// One Gauss-Seidel step on the red nodes, or the black.
struct Relax {
  const Brick* bricks;
  const uint64_t* free_nodes;
  const Equation* equations;
  float* values;
  uint32_t colour;
  float far_value;  ///< Beyond the lattice. With 0, the boundary is free (Neumann's).

  URCHIN_PORTABLE void operator()(uint32_t half) const {
    const uint32_t node = 2 * half + ((half >> 1U ^ half >> 3U ^ colour) & 1U);
    if ((free_nodes[node / brick_nodes] >> (node % brick_nodes) & 1U) == 0) return;
    const Brick& brick = bricks[node / brick_nodes];
    Equation sum = equations[node];
    const auto add = [&](Index3 step) {
      const uint32_t neighbour = brick.node_at(place_of(node) + step);
      if (exists(neighbour) || far_value != 0)
        sum = {sum.source + (exists(neighbour) ? values[neighbour] : far_value), sum.weight + 1};
    };
    add({-1, 0, 0});
    add({1, 0, 0});
    add({0, -1, 0});
    add({0, 1, 0});
    add({0, 0, -1});
    add({0, 0, 1});
    values[node] = sum.source / sum.weight;
  }
};

/// Turns the sums into equations where they lie. `passing` may be null.
struct SettleSums {
  uint64_t* carried;
  uint64_t* passing;

  URCHIN_PORTABLE void operator()(uint32_t node) const {
    if (passing != nullptr)
      passing[node] = cuda::std::bit_cast<uint64_t>(equation_in(passing[node] + carried[node]));
    carried[node] = cuda::std::bit_cast<uint64_t>(equation_in(carried[node]));
  }
};

struct NumberChildren {
  const uint32_t* slots;
  uint32_t* children;

  URCHIN_PORTABLE void operator()(uint32_t brick) const { children[slots[brick]] = brick; }
};

struct IsWanted {
  const uint32_t* wanted;

  URCHIN_PORTABLE bool operator()(uint32_t slot) const { return wanted[slot] != 0; }
};

struct Level {
  Buffer<Brick> bricks;
  Buffer<float> values;
  Buffer<uint64_t> carried;  ///< From the points that go no finer.
  Buffer<uint64_t> all;      ///< Empty on the finest level, where that is the same.

  [[nodiscard]] static const Equation* as_equations(const Buffer<uint64_t>& words) {
    return reinterpret_cast<const Equation*>(words.data());
  }
  [[nodiscard]] const Equation* equations() const { return as_equations(all.empty() ? carried : all); }
};

class Cascade {
 public:
  Cascade(const Samples& samples, const Lattice& lattice, const MeshOptions& options,
          const Progress& progress)
      : device_(*samples.by_slot.device()),
        bundles_(samples.by_slot),
        lattice_(lattice),
        far_value_(samples.far_value),
        options_(options),
        progress_(progress),
        finder_{.root = lattice.root} {}

  Indicator solve() && {
    Brick root{{0, 0, 0}, absent, {}, 0};
    root.around.fill(beyond);
    root.around[13] = 0;
    Level current{gpu::filled(device_, 1, root),
                  gpu::filled(device_, brick_nodes, 0.0F),
                  gpu::filled(device_, brick_nodes, uint64_t{0}),
                  {}};
    for (int level = lattice_.root;; --level) {
      // Each level is four times the work of the one before.
      progress_.advance(1, std::size_t{4} << static_cast<unsigned>(2 * level));
      add_points(level, current);
      relax(current);
      if (level == 0) return {lattice_, std::move(current.bricks), std::move(current.values)};
      current = refine(level - 1, std::move(current));
    }
  }

 private:
  /// Up to this many bricks, a level has all of them.
  static constexpr std::size_t dense_bricks = 512;

  void add_points(int level, Level& current) {
    if (level > 0) current.all = gpu::filled(device_, current.values.size(), uint64_t{0});
    uint64_t* const passing = level > 0 ? current.all.data() : nullptr;
    bundles_.for_each(
        lattice_, level, progress_,
        SpreadBundle{finder_, current.bricks.data(), lattice_.origin, 1 / lattice_.cell_at(level), level,
                     level > 0 ? passing : current.carried.data(), current.carried.data()});
    gpu::for_each_index(device_, current.values.size(), SettleSums{current.carried.data(), passing});
  }

  void relax(Level& current) {
    const Buffer<uint64_t> free_nodes =
        gpu::tabulate<uint64_t>(device_, current.bricks.size(), FreeNodes{current.bricks.data()});
    const int halves = 2 * sweeps * (current.bricks.size() <= dense_bricks ? 4 : 1);
    for (int half = 0; half < halves; ++half) {
      progress_.throw_if_cancelled();
      gpu::for_each_index(device_, current.values.size() / 2,
                          Relax{current.bricks.data(), free_nodes.data(), current.equations(),
                                current.values.data(), static_cast<uint32_t>(half % 2), far_value_});
    }
  }

  /// Whether the surface is worth following away from the points, where it will be trimmed unless it closes a
  /// hole.
  [[nodiscard]] bool follows_all(int coarse_level, std::size_t cut_cells, const HeldByPoints& held) const {
    if (options_.trim != Trim::automatic)
      return options_.trim == Trim::none || lattice_.cell_at(coarse_level) < options_.trim_distance;
    return static_cast<float>(gpu::count_where(device_, cut_cells, held)) >=
           (1 - most_made_up) * static_cast<float>(cut_cells);
  }

  /// The places among the coarse bricks' children of those that `level` needs.
  Buffer<uint32_t> choose_bricks(int level, const Level& coarse) {
    const bool is_dense = 8 * coarse.bricks.size() <= dense_bricks && lattice_.root - level <= 3;
    Buffer<uint32_t> wanted = gpu::filled(device_, 8 * coarse.bricks.size(), is_dense ? 1U : 0U);
    if (!is_dense) {
      bundles_.for_each(lattice_, level, progress_,
                        AskAroundBundle{finder_, coarse.bricks.data(), lattice_.origin,
                                        1 / lattice_.cell_at(level), level, wanted.data()});
      const Buffer<uint32_t> cut = gpu::indices_where(device_, coarse.values.size(),
                                                      CutCells{coarse.bricks.data(), coarse.values.data()});
      const HeldByPoints held{coarse.bricks.data(), coarse.equations(), cut.data()};
      gpu::for_each_index(device_, cut.size(),
                          AskAroundCell{held, follows_all(level + 1, cut.size(), held), wanted.data()});
    }
    return gpu::indices_where(device_, wanted.size(), IsWanted{wanted.data()});
  }

  /// Each level has about four times the bricks of the one before, so a coarse one already shows what is
  /// coming.
  void require_room(int level, std::size_t bricks) const {
    constexpr double most_bricks = 0x1p25;  // so that nodes can be counted in 32 bits
    constexpr double bytes_a_brick = 16 * brick_nodes;
    const double growth = level > 2 ? 1 : std::pow(3.5, level);
    const double share = static_cast<double>(bricks) * growth /
                         std::min(most_bricks, static_cast<double>(device_.room()) / bytes_a_brick);
    if (share > 1) throw CellTooFine(lattice_.cell * static_cast<float>(1.5 * std::sqrt(share)));
  }

  Level refine(int level, Level coarse) {
    const Buffer<uint32_t> slots = choose_bricks(level, coarse);
    coarse.all = {};
    require_room(level, slots.size());
    uint32_t* const children =
        children_.emplace_back(gpu::filled(device_, 8 * coarse.bricks.size(), +absent)).data();
    gpu::for_each_index(device_, slots.size(), NumberChildren{slots.data(), children});
    finder_.children.at(static_cast<std::size_t>(level) + 1) = children;

    const std::size_t nodes = slots.size() * brick_nodes;
    Level fine{
        gpu::tabulate<Brick>(device_, slots.size(), MakeBrick{coarse.bricks.data(), children, slots.data()}),
        {device_, nodes},
        {device_, nodes},
        {}};
    gpu::for_each_index(
        device_, nodes,
        Prolong{fine.bricks.data(), coarse.bricks.data(), coarse.values.data(),
                Level::as_equations(coarse.carried), fine.values.data(), fine.carried.data()});
    return fine;
  }

  Device& device_;
  Bundles bundles_;
  Lattice lattice_;
  float far_value_;
  const MeshOptions& options_;
  const Progress& progress_;
  BrickFinder finder_;
  std::vector<Buffer<uint32_t>> children_;
};

}  // namespace

template <>
Indicator solve_indicator<gpu::this_backend>(const Samples& samples, const Lattice& lattice,
                                             const MeshOptions& options, const Progress& progress) {
  return Cascade(samples, lattice, options, progress).solve();
}

}  // namespace urchin::mesh
