// Greedy Poisson-disc sampling on a grid, after Wei (2008). Cells are as wide as the spacing, so two whose
// coordinates are alike modulo 2 cannot hold points that conflict. Those of each of the eight such phases
// take their points at the same time, each in the order of its rows.

#include "gpu/clean/thinning.hpp"

#include <thrust/sort.h>

#include "gpu/runtime/disjoint_sets.hpp"

namespace urchin::clean {
namespace {

using gpu::Buffer;
using std::uint32_t;
using std::uint64_t;

constexpr uint32_t phases = 8;
constexpr uint32_t phase_shift = 60;

/// Coordinates wrap around. Far cells that so become one are only slower to search.
struct Cell {
  static constexpr uint64_t half_mask = (1U << 20U) - 1;

  uint64_t x;
  uint64_t y;
  uint64_t z;

  [[nodiscard]] URCHIN_PORTABLE static Cell around(Vec3d position, double side) {
    const auto index = [side](double coordinate) {
      return static_cast<uint64_t>(
          static_cast<std::int64_t>(std::floor(std::clamp(coordinate / side, -0x1p62, 0x1p62))));
    };
    return {index(position.x), index(position.y), index(position.z)};
  }

  [[nodiscard]] constexpr uint64_t phase() const { return (x & 1U) | (y & 1U) << 1U | (z & 1U) << 2U; }
  [[nodiscard]] constexpr uint64_t key() const {
    return phase() << phase_shift | (z >> 1U & half_mask) << 40U | (y >> 1U & half_mask) << 20U |
           (x >> 1U & half_mask);
  }
};

constexpr uint32_t first_not_below(const uint64_t* keys, uint32_t first, uint32_t end, uint64_t key) {
  while (first < end) {
    const uint32_t middle = first + (end - first) / 2;
    first = keys[middle] < key ? middle + 1 : first;
    end = keys[middle] < key ? end : middle;
  }
  return first;
}

/// Moves the points that a cell keeps to the front of its run.
struct TakePoints {
  const uint64_t* cell_keys;
  const uint32_t* starts;  ///< By cell, and one more.
  const uint32_t* phase_starts;
  const uint32_t* rows;
  double side;
  double square;
  uint32_t first_cell;
  Vec3d* points;
  uint32_t* kept_counts;
  std::uint8_t* is_kept;

  struct Run {
    uint32_t first;
    uint32_t end;
  };

  [[nodiscard]] constexpr bool conflicts(Vec3d point, Run run) const {
    for (uint32_t index = run.first; index < run.end; ++index) {
      if (squared_distance(points[index], point) < square) return true;
    }
    return false;
  }

  /// Empty unless it is of an earlier phase.
  [[nodiscard]] constexpr Run kept_in(Cell other, uint64_t phase) const {
    if (other.phase() >= phase) return {0, 0};
    const uint32_t end = phase_starts[other.phase() + 1];
    const uint32_t cell = first_not_below(cell_keys, phase_starts[other.phase()], end, other.key());
    if (cell == end || cell_keys[cell] != other.key()) return {0, 0};
    return {starts[cell], starts[cell] + kept_counts[cell]};
  }

  URCHIN_PORTABLE void operator()(uint32_t offset) const {
    const uint32_t cell = first_cell + offset;
    Run own{starts[cell], starts[cell]};
    const Cell home = Cell::around(points[own.first], side);
    std::array<Run, 26> around;
    uint32_t count = 0;
    for (uint64_t step = 0; step < 27; ++step) {
      const Run run =
          kept_in({home.x + step % 3 - 1, home.y + step / 3 % 3 - 1, home.z + step / 9 - 1}, home.phase());
      if (run.first < run.end) around[count++] = run;
    }
    for (uint32_t index = own.first; index < starts[cell + 1]; ++index) {
      const Vec3d point = points[index];
      bool is_free = !conflicts(point, own);
      for (uint32_t other = 0; is_free && other < count; ++other) is_free = !conflicts(point, around[other]);
      if (!is_free) continue;
      points[own.end++] = point;
      is_kept[rows[index]] = 1;
    }
    kept_counts[cell] = own.end - own.first;
  }
};

Buffer<std::uint8_t> mark_kept(const Buffer<Vec3d>& input, double spacing, const Progress& progress) {
  gpu::Device& device = *input.device();
  const auto size = static_cast<uint32_t>(input.size());
  const Vec3d* positions = input.data();
  const double side = spacing * 1.000001;  // so that rounding never hides a neighbour
  Buffer<uint64_t> key_buffer = gpu::tabulate<uint64_t>(device, size, [=] URCHIN_PORTABLE(uint32_t row) {
    return is_finite(positions[row]) ? Cell::around(positions[row], side).key()
                                     : uint64_t{phases} << phase_shift;
  });
  Buffer<uint32_t> row_buffer = gpu::numbered(device, size);
  thrust::stable_sort_by_key(gpu::on(device), key_buffer.data(), key_buffer.end(), row_buffer.data());
  const uint64_t* keys = key_buffer.data();
  const uint32_t* rows = row_buffer.data();
  const Buffer<uint32_t> start_buffer =
      gpu::indices_where(device, size + 1, [=] URCHIN_PORTABLE(uint32_t index) {
        return index == 0 || index == size || keys[index] != keys[index - 1];
      });
  const uint32_t* starts = start_buffer.data();
  const auto cells = static_cast<uint32_t>(start_buffer.size() - 1);
  key_buffer = gpu::tabulate<uint64_t>(device, cells,
                                       [=] URCHIN_PORTABLE(uint32_t cell) { return keys[starts[cell]]; });
  const uint64_t* cell_keys = key_buffer.data();
  const auto phase_starts = gpu::tabulate<uint32_t>(device, phases + 1, [=] URCHIN_PORTABLE(uint32_t phase) {
    return first_not_below(cell_keys, 0, cells, uint64_t{phase} << phase_shift);
  });
  auto points = gpu::tabulate<Vec3d>(device, size,
                                     [=] URCHIN_PORTABLE(uint32_t index) { return positions[rows[index]]; });
  Buffer<uint32_t> kept_counts(device, cells);
  auto is_kept = gpu::filled(device, size, std::uint8_t{0});
  const RawVector<uint32_t> bounds = phase_starts.download();
  for (uint32_t phase = 0; phase < phases; ++phase) {
    gpu::for_each_in_batches(device, bounds[phase + 1] - bounds[phase], 16, progress, gpu::Report::nothing,
                             TakePoints{cell_keys, starts, phase_starts.data(), rows, side, spacing * spacing,
                                        bounds[phase], points.data(), kept_counts.data(), is_kept.data()});
  }
  return is_kept;
}

Buffer<uint32_t> marked_rows(const Buffer<std::uint8_t>& marks) {
  const std::uint8_t* mark = marks.data();
  return gpu::indices_where(*marks.device(), marks.size(),
                            [=] URCHIN_PORTABLE(uint32_t row) { return mark[row] != 0; });
}

}  // namespace

template <>
Thinned thin_to_spacing<gpu::this_backend>(const Buffer<Vec3d>& positions, double spacing,
                                           const Progress& progress) {
  return {marked_rows(mark_kept(positions, spacing, progress)), spacing};
}

template <>
Thinned thin_to_count<gpu::this_backend>(const Buffer<Vec3d>& positions, std::size_t count, double excess,
                                         const Progress& progress) {
  constexpr double finest = 1e-13;
  constexpr int most_trials = 24;
  const double aim = static_cast<double>(count) * (1 + excess / 2);
  Thinned enough;  // the widest spacing so far that keeps enough
  double too_wide = std::numeric_limits<double>::infinity();
  double spacing = 1 / std::sqrt(aim);
  double dimension = 2;  // how the count follows the spacing: as on a surface, until it is seen
  std::pair<double, double> last{0, 0};
  for (int trial = 0; trial < most_trials; ++trial) {
    Thinned thinned = thin_to_spacing<gpu::this_backend>(positions, spacing, progress);
    const auto kept = static_cast<double>(thinned.rows.size());
    if (kept == 0 || (thinned.rows.size() < count && spacing == finest)) return thinned;
    if (thinned.rows.size() < count) {
      too_wide = spacing;
    } else {
      enough = std::move(thinned);
      if (kept <= static_cast<double>(count) * (1 + excess)) break;
    }
    if (too_wide < enough.spacing * (1 + excess / 4)) break;  // on a grid, the count jumps
    if (trial > 0)
      dimension = std::clamp(std::log(kept / last.second) / std::log(last.first / spacing), 0.02, 3.0);
    last = {spacing, kept};
    const double next = spacing * std::clamp(std::pow(kept / aim, 1 / dimension), 1.0 / 64, 64.0);
    const bool is_between = next > enough.spacing && next < too_wide;
    spacing = std::max(is_between ? next : std::sqrt(enough.spacing * too_wide), finest);
  }
  return enough.spacing > 0 ? std::move(enough)
                            : thin_to_spacing<gpu::this_backend>(positions, finest, progress);
}

}  // namespace urchin::clean
