#include "gpu/tiles/layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include "core/cloud/frame_sample.hpp"
#include "gpu/tiles/thresholds.hpp"

namespace urchin::tiles {
namespace {

const Cell& leaf_of(const RawVector<Cell>& cells, Vec3d position) {
  const Cell* cell = cells.data();
  while (cell->lower != 0)
    cell = &cells[along(position, cell->axis) < cell->split ? cell->lower : cell->upper];
  return *cell;
}

/// By quartiles, which outliers do not move; by the extremes where those coincide.
std::uint32_t widest_axis(std::span<const Probe> probes) {
  const std::size_t stride = probes.size() / 256 + 1;
  std::array<std::pair<double, double>, 3> widths{};
  std::vector<double> values;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    values.clear();
    for (std::size_t index = 0; index < probes.size(); index += stride)
      values.push_back(along(probes[index].position, axis));
    std::ranges::sort(values);
    const std::size_t quarter = values.size() / 4;
    widths.at(axis) = {values[values.size() - 1 - quarter] - values[quarter], values.back() - values.front()};
  }
  return static_cast<std::uint32_t>(std::ranges::max_element(widths) - widths.begin());
}

/// Leaves the lesser probes before that `place`.
Cell split_at(std::span<Probe> probes, std::size_t place) {
  const std::uint32_t axis = widest_axis(probes);
  const auto coordinate = [axis](const Probe& probe) { return along(probe.position, axis); };
  std::ranges::nth_element(probes, probes.begin() + static_cast<std::ptrdiff_t>(place), {}, coordinate);
  return {.split = coordinate(probes[place]), .axis = axis};
}

/// Fills a complete tree, and gives each probe its leaf's median width, so that an outlier widens nothing.
void even_out_halos(std::span<Probe> probes, std::uint32_t node, double unit, RawVector<Cell>& cells) {
  const std::size_t half = probes.size() / 2;
  if (2 * std::size_t{node} + 1 >= cells.size()) {
    std::ranges::nth_element(probes, probes.begin() + static_cast<std::ptrdiff_t>(half), {}, &Probe::halo);
    const double width = probes[half].halo;
    for (Probe& probe : probes) probe.halo = width;
    cells[node] = {.halo = static_cast<float>(width / unit)};
    return;
  }
  Cell& cell = cells[node] = split_at(probes, half);
  cell.lower = 2 * node + 1;
  cell.upper = 2 * node + 2;
  tbb::parallel_invoke([&] { even_out_halos(probes.first(half), cell.lower, unit, cells); },
                       [&] { even_out_halos(probes.subspan(half), cell.upper, unit, cells); });
}

class TileCutter {
 public:
  TileCutter(Layout& layout, double capacity) : layout_(layout), capacity_(capacity) {}

  /// Returns the node of a cell with these probes, and those in its halo.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
  std::uint32_t cut(std::span<Probe> own, std::vector<Probe> halo) {
    const auto node = static_cast<std::uint32_t>(layout_.cells.size());
    layout_.cells.push_back({});
    const auto load = static_cast<double>(own.size() + halo.size());
    if (load <= capacity_ || own.size() < 2 || halo.size() > most_halo_ratio * own.size())
      return finish(node, own, load);

    const auto pieces = static_cast<std::size_t>(std::ceil(load / capacity_));
    Cell cell = split_at(own, std::max<std::size_t>(own.size() * (pieces / 2) / pieces, 1));
    const auto offset = [&cell](const Probe& probe) { return along(probe.position, cell.axis) - cell.split; };
    const auto is_lower = [&](const Probe& probe) { return offset(probe) < 0; };
    // On a grid, the probe that was chosen may be as low as any.
    if (std::ranges::none_of(own, is_lower))
      cell.split = std::nextafter(cell.split, std::numeric_limits<double>::max());
    const std::span upper(std::ranges::partition(own, is_lower));
    const std::span lower = own.first(own.size() - upper.size());

    const auto halo_beside = [&](std::span<const Probe> others, double side) {
      const auto is_near = [&](const Probe& probe) { return side * offset(probe) < probe.halo; };
      std::vector<Probe> near;
      std::ranges::copy_if(halo, std::back_inserter(near), is_near);
      std::ranges::copy_if(others, std::back_inserter(near), is_near);
      return near;
    };
    std::vector<Probe> lower_halo = halo_beside(upper, 1);
    std::vector<Probe> upper_halo = halo_beside(lower, -1);
    // Two tiles that each see nearly all of this one would only double the work.
    constexpr double futile_share = 0.9;
    const std::size_t smaller = std::min(lower.size() + lower_halo.size(), upper.size() + upper_halo.size());
    if (upper.empty() || static_cast<double>(smaller) > futile_share * load) return finish(node, own, load);
    halo = {};
    cell.lower = cut(lower, std::move(lower_halo));
    cell.upper = cut(upper, std::move(upper_halo));
    layout_.cells[node] = cell;
    return node;
  }

 private:
  std::uint32_t finish(std::uint32_t node, std::span<const Probe> own, double load) {
    layout_.overlap += load;
    std::vector<Vec3d> some;
    for (std::size_t index = 0; index < own.size(); index += cloud::frame_sample_stride(own.size()))
      some.push_back(own[index].position);
    layout_.cells[node].upper = static_cast<std::uint32_t>(layout_.tiles());
    layout_.origins.push_back(cloud::origin_of(node == 0 ? layout_.frame : cloud::frame_of_sample(some)));
    return node;
  }

  Layout& layout_;
  double capacity_;
};

}  // namespace

std::uint32_t Layout::tile_of(Vec3d position) const { return leaf_of(cells, position).upper; }

double Layout::halo_at(Vec3d position) const { return leaf_of(halos, position).halo * frame.unit; }

Layout lay_out(RawVector<Probe> probes, const cloud::LocalFrame& frame, double capacity) {
  constexpr std::size_t probes_in_leaf = 8;  // to twice that
  Layout layout{.frame = frame};
  layout.halos.resize(2 * std::bit_floor(std::max<std::size_t>(probes.size() / probes_in_leaf, 1)) - 1);
  if (!probes.empty()) even_out_halos(probes, 0, frame.unit, layout.halos);
  TileCutter(layout, capacity).cut(probes, {});
  layout.overlap = probes.empty() ? 1 : layout.overlap / static_cast<double>(probes.size());
  return layout;
}

cloud::LocalFrame frame_of(std::span<const Vec3d> positions) {
  std::vector<Vec3d> some;
  const auto is_suited = [&](std::size_t row) { return cloud::suits_frame_sample(positions[row]); };
  for (const std::uint32_t row : cloud::frame_sample_rows(positions.size(), is_suited))
    some.push_back(positions[row]);
  return cloud::frame_of_sample(some);
}

RawVector<Vec3> local_positions(std::span<const Vec3d> positions, const cloud::LocalFrame& frame) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  RawVector<Vec3> local(positions.size());
  tbb::parallel_for(std::size_t{0}, positions.size(),
                    [&, origin = cloud::origin_of(frame), scale = 1 / frame.unit](std::size_t row) {
                      const Vec3d exact = (positions[row] - origin) * scale;
                      local[row] = cloud::is_within(exact, cloud::usable_units) ? exact.rounded()
                                                                                : Vec3{nan, nan, nan};
                    });
  return local;
}

}  // namespace urchin::tiles
