#include "gpu/tiles/cutting.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/cloud/frame_sample.hpp"
#include "gpu/cloud/normals.hpp"
#include "gpu/cloud/surface/surface.hpp"
#include "gpu/runtime/scrambled.hpp"
#include "gpu/tiles/thresholds.hpp"

namespace urchin::tiles {
namespace {

/// The arrays of the entries `sample` and `cut`. A label is an id in the first, and a tag in the second.
namespace points_entry {
enum : std::uint8_t { positions, normals, labels, slices };
}
namespace plan_entry {
enum : std::uint8_t { frame, cells, origins, halos, overlap };
}

/// A point's role, above its row in its piece.
struct Tag {
  std::uint32_t bits;

  [[nodiscard]] static Tag of(std::size_t row, Role role) {
    return {static_cast<std::uint32_t>(row + most_piece_rows * static_cast<std::size_t>(role))};
  }
  [[nodiscard]] std::uint32_t row() const { return bits % most_piece_rows; }
  [[nodiscard]] Role role() const { return static_cast<Role>(bits / most_piece_rows); }
};

struct Delivery {
  std::uint32_t tile;
  Tag tag;
};

/// To which tiles the rows from `first` up to `end` go, in their order.
std::vector<Delivery> deliveries_of(const Layout& layout, const Points& piece, std::size_t first,
                                    std::size_t end) {
  const double limit = std::min(cloud::usable_units * layout.frame.unit, std::numeric_limits<double>::max());
  std::vector<Delivery> deliveries;
  deliveries.reserve((end - first) * 5 / 4);
  for (std::size_t row = first; row < end; ++row) {
    const Vec3d position = piece.positions[row];
    if (!cloud::is_within(position - cloud::origin_of(layout.frame), limit)) continue;
    const double width = layout.tiles() > 1 ? layout.halo_at(position) : 0;
    Role own_role = Role::own;
    // The tile that holds the point comes last.
    layout.visit_near(position, width, [&](std::uint32_t tile, double gap) {
      const Role halo_role = 2 * gap < width ? Role::halo : Role::rim;
      deliveries.push_back({tile, Tag::of(row, gap < 0 ? own_role : halo_role)});
      if (halo_role == Role::halo) own_role = Role::shared;
    });
  }
  return deliveries;
}

template <class T>
void append(RawVector<T>& values, const Entry& entry, std::size_t array, std::size_t first,
            std::size_t count) {
  values.resize(values.size() + count);
  entry.read<T>(array, first, std::span(values).last(count));
}

void append_points(Points& points, const Entry& entry, std::size_t first, std::size_t count) {
  append(points.positions, entry, points_entry::positions, first, count);
  if (entry.count<Vec3>(points_entry::normals) > 0)
    append(points.normals, entry, points_entry::normals, first, count);
}

}  // namespace

std::optional<std::uint32_t> Selection::row_of(PointId id) const {
  const auto place = std::ranges::lower_bound(ids, id);
  if (place == ids.end() || *place != id) return std::nullopt;
  return static_cast<std::uint32_t>(place - ids.begin());
}

double planned_overlap(const Scratch& scratch) {
  return scratch.has(entry_name("plan")) ? scratch.open(entry_name("plan")).one<double>(plan_entry::overlap)
                                         : usual_overlap;
}

std::vector<Pass> Cutting::passes() {
  const auto pieces = [this] { return survey().pieces(); };
  return {{"sample", pieces, [this](std::size_t piece, Progress& /*progress*/) { draw_sample(piece); }},
          {"plan", one_task, [this](std::size_t /*task*/, Progress& progress) { plan(progress); }, true},
          {"cut", pieces, [this](std::size_t piece, Progress& /*progress*/) { cut(piece); }},
          {"index", one_task, [this](std::size_t /*task*/, Progress& /*progress*/) { index(); }}};
}

double Cutting::sampled_share() const {
  const std::size_t wanted = std::max(std::clamp(survey().tile_points, least_sample, most_sample),
                                      least_sample_in_tile * survey().rows() / survey().tile_points);
  return wanted >= survey().rows() ? 1 : static_cast<double>(wanted) / static_cast<double>(survey().rows());
}

void Cutting::draw_sample(std::size_t piece) {
  const Points points = survey().read(piece);
  const double bound = sampled_share() * 0x1p32;
  std::vector<bool> is_required(points.positions.size());
  const PointId start = survey().starts[piece];
  for (const PointId id : options_.required) {
    if (id - start < is_required.size()) is_required[id - start] = true;
  }
  Selection drawn;
  for (std::size_t row = 0; row < points.positions.size(); ++row) {
    const PointId id = start + row;
    const bool is_drawn =
        gpu::scrambled(static_cast<std::uint32_t>(id ^ id >> 32U)) < bound || is_required[row];
    if (!is_drawn || !cloud::suits_frame_sample(points.positions[row])) continue;
    drawn.ids.push_back(id);
    drawn.positions.push_back(points.positions[row]);
    if (!points.normals.empty()) drawn.normals.push_back(points.normals[row]);
  }
  scratch_.put(entry_name("sample", piece), drawn.positions, drawn.normals, drawn.ids);
}

Selection Cutting::sample() const {
  Selection all;
  for (std::size_t piece = 0; piece < survey().pieces(); ++piece) {
    const Entry entry = scratch_.open(entry_name("sample", piece));
    const std::size_t count = entry.count<PointId>(points_entry::labels);
    append_points(all, entry, 0, count);
    append(all.ids, entry, points_entry::labels, 0, count);
  }
  return all;
}

RawVector<double> Cutting::halo_widths(const Selection& sample, const cloud::LocalFrame& frame,
                                       const Progress& progress) {
  const std::size_t count = sample.ids.size();
  RawVector<double> widths(count, options_.halo.value_or(0));
  if (options_.halo) return widths;
  // On a surface, distances between neighbours go as the root of the number of points.
  const double shrinking = std::sqrt(sampled_share());
  const double by_k = std::sqrt(std::max(static_cast<double>(options_.neighbours) / cloud::voters, 1.0));
  const double reaches =
      std::clamp(1.0, least_halo_reaches * by_k * shrinking, most_halo_reaches * by_k * shrinking);
  const RawVector<Vec3> local = local_positions(sample.positions, frame);
  const Workers::Lease lease =
      workers_.lease(cloud::normals_memory(count, {.orientation = cloud::Orientation::none}));
  gpu::Device& device = lease.device();
  gpu::dispatch(device, [&]<gpu::Backend B> {
    auto ordered =
        cloud::order_along_curve<B>(device, gpu::Buffer<Vec3>::to_read(device, local, progress), progress);
    const RawVector<cloud::Duplicate> duplicates =
        cloud::remove_duplicates<B>(device, ordered, {}).download();
    const cloud::SpatialTree tree = cloud::build_tree<B>(device, std::move(ordered), count);
    const auto neighbours =
        cloud::find_neighbours<B>(device, tree, cloud::voters, cloud::Search::tuned, progress);
    const RawVector<cloud::Sheet> sheets =
        cloud::model_surface<B>(tree.points, neighbours, progress).sheets.download();
    const RawVector<float> squared_reach = neighbours.squared_reach.download();
    const RawVector<cloud::Point> points = tree.points.download();
    for (std::size_t slot = 0; slot < points.size(); ++slot) {
      widths[points[slot].row] = frame.unit * std::max(reaches * std::sqrt(squared_reach[slot]),
                                                       halo_noise_radii * sheets[slot].radius);
    }
    for (const cloud::Duplicate duplicate : duplicates)
      widths[duplicate.row] = widths[points[duplicate.slot].row];
  });
  return widths;
}

void Cutting::plan(Progress& progress) {
  const Selection drawn = sample();
  const cloud::LocalFrame frame = survey().frame.value_or(frame_of(drawn.positions));
  RawVector<Probe> probes;
  if (survey().rows() > survey().tile_points) {
    const RawVector<double> widths = halo_widths(drawn, frame, progress);
    probes.resize(widths.size());
    for (std::size_t row = 0; row < probes.size(); ++row) probes[row] = {drawn.positions[row], widths[row]};
  }
  const Layout laid = lay_out(std::move(probes), frame,
                              planned_fill * sampled_share() * static_cast<double>(survey().tile_points));
  scratch_.put(entry_name("plan"), std::array{laid.frame}, laid.cells, laid.origins, laid.halos,
               std::array{laid.overlap});
}

const Layout& Cutting::layout() const {
  return layout_.get([this] {
    const Entry entry = scratch_.open(entry_name("plan"));
    return Layout{entry.one<cloud::LocalFrame>(plan_entry::frame), entry.all<Cell>(plan_entry::cells),
                  entry.all<Vec3d>(plan_entry::origins), entry.all<Cell>(plan_entry::halos),
                  planned_overlap(scratch_)};
  });
}

cloud::LocalFrame Cutting::frame_of_tile(std::size_t tile) const {
  const auto [x, y, z] = layout().origins.at(tile);
  return {.origin = {x, y, z}, .unit = layout().frame.unit};
}

void Cutting::cut(std::size_t piece) {
  constexpr std::size_t block_rows = 65536;
  const Layout& laid = layout();
  const Points points = survey().read(piece);
  const std::size_t rows = points.positions.size();
  const std::size_t blocks = (rows + block_rows - 1) / block_rows;
  std::vector<std::vector<Delivery>> deliveries(blocks);
  struct Tally {
    std::size_t all = 0;  ///< Later, where the block's next point goes.
    std::size_t own = 0;
  };
  std::vector tallies(blocks, std::vector<Tally>(laid.tiles()));
  tbb::parallel_for(std::size_t{0}, blocks, [&](std::size_t block) {
    deliveries[block] =
        deliveries_of(laid, points, block * block_rows, std::min((block + 1) * block_rows, rows));
    for (const auto [tile, tag] : deliveries[block]) {
      ++tallies[block][tile].all;
      tallies[block][tile].own += is_own(tag.role()) ? 1U : 0U;
    }
  });

  std::vector<Slice> parts;
  std::size_t total = 0;
  for (std::uint32_t tile = 0; tile < laid.tiles(); ++tile) {
    Slice slice{static_cast<std::uint32_t>(piece), tile, total, 0, 0, 0};
    for (std::vector<Tally>& block : tallies) {
      slice.own += block[tile].own;
      total += std::exchange(block[tile].all, total);
    }
    slice.count = total - slice.first;
    if (slice.count > 0) parts.push_back(slice);
  }

  Points sorted{RawVector<Vec3d>(total), RawVector<Vec3>(points.normals.empty() ? 0 : total)};
  RawVector<Tag> tags(total);
  tbb::parallel_for(std::size_t{0}, blocks, [&](std::size_t block) {
    for (const auto [tile, tag] : deliveries[block]) {
      const std::size_t place = tallies[block][tile].all++;
      tags[place] = tag;
      sorted.positions[place] = points.positions[tag.row()];
      if (!points.normals.empty()) sorted.normals[place] = points.normals[tag.row()];
    }
  });
  scratch_.put(entry_name("cut", piece), sorted.positions, sorted.normals, tags, parts);
  if (survey().release) survey().release(piece);
}

void Cutting::index() {
  RawVector<Slice> all;
  std::vector<std::uint64_t> owned(layout().tiles());
  for (std::size_t piece = 0; piece < survey().pieces(); ++piece) {
    for (Slice slice : scratch_.open(entry_name("cut", piece)).all<Slice>(points_entry::slices)) {
      slice.first_own = std::exchange(owned[slice.tile], owned[slice.tile] + slice.own);
      all.push_back(slice);
    }
  }
  scratch_.put(entry_name("index"), all);
}

const RawVector<Slice>& Cutting::slices() const {
  return slices_.get([this] { return scratch_.open(entry_name("index")).all<Slice>(0); });
}

std::size_t Cutting::halo_points() const {
  std::size_t points = 0;
  for (const Slice& slice : slices()) points += slice.count - slice.own;
  return points;
}

Selection Cutting::tile(std::size_t tile) const {
  std::vector<Slice> parts;
  std::ranges::copy_if(slices(), std::back_inserter(parts),
                       [tile](const Slice& slice) { return slice.tile == tile; });
  std::size_t count = 0;
  for (const Slice& slice : parts) count += slice.count;
  Selection points;
  points.positions.reserve(count);
  points.ids.reserve(count);
  points.roles.reserve(count);
  for (const Slice& slice : parts) {
    const Entry entry = scratch_.open(entry_name("cut", slice.piece));
    append_points(points, entry, slice.first, slice.count);
    const PointId start = survey().starts[slice.piece];
    for (const Tag tag : entry.part<Tag>(points_entry::labels, slice.first, slice.count)) {
      points.ids.push_back(start + tag.row());
      points.roles.push_back(tag.role());
    }
  }
  return points;
}

void Cutting::gather(std::size_t piece,
                     const std::function<void(const Slice&, std::span<const std::uint32_t>)>& take) const {
  const Entry entry = scratch_.open(entry_name("cut", piece));
  const std::span<const Slice> parts = std::ranges::equal_range(slices(), piece, {}, &Slice::piece);
  tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t index) {
    const Slice& slice = parts[index];
    RawVector<std::uint32_t> rows;
    rows.reserve(slice.own);
    for (const Tag tag : entry.part<Tag>(points_entry::labels, slice.first, slice.count)) {
      if (is_own(tag.role())) rows.push_back(tag.row());
    }
    if (!rows.empty()) take(slice, rows);
  });
}

}  // namespace urchin::tiles
