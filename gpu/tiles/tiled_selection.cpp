#include "gpu/tiles/tiled_selection.hpp"

#include <algorithm>

#include "core/cloud/frame_sample.hpp"
#include "gpu/clean/thinning.hpp"

namespace urchin::tiles {
namespace {

using clean::Verdict;

namespace verdicts_entry {
enum : std::uint8_t { verdicts, counts, on_host };
}

}  // namespace

std::vector<Pass> TiledSelection::passes() {
  std::vector<Pass> all = cutting_.passes();
  all.push_back({"solve", [this] { return cutting_.layout().tiles(); },
                 [this](std::size_t tile, Progress& progress) { solve(tile, progress); }, true});
  return all;
}

void TiledSelection::solve(std::size_t tile, const Progress& progress) {
  const Selection points = cutting_.tile(tile);
  RawVector<Verdict> verdicts;
  std::size_t on_host = 0;
  {
    const Workers::Lease lease = workers_.lease(point_bytes_ * points.ids.size());
    on_host = lease.is_host() ? 1 : 0;
    verdicts = judge_(cutting_, tile, points, lease.device(), progress);
  }
  verdicts = own_values(verdicts, points);
  std::array<std::size_t, 4> counts{};
  for (const Verdict verdict : verdicts) ++counts.at(static_cast<std::size_t>(verdict));
  scratch_.put(entry_name("solve", tile), verdicts, counts, std::array{on_host});
}

RawVector<Verdict> TiledSelection::verdicts_of(std::size_t piece) const {
  RawVector<Verdict> by_row(cutting_.survey().rows_of(piece), Verdict::unplaced);
  cutting_.gather(piece, [&](const Slice& slice, std::span<const std::uint32_t> rows) {
    const auto verdicts = scratch_.open(entry_name("solve", slice.tile))
                              .part<Verdict>(verdicts_entry::verdicts, slice.first_own, slice.own);
    for (std::size_t index = 0; index < rows.size(); ++index) by_row[rows[index]] = verdicts[index];
  });
  return by_row;
}

std::size_t TiledSelection::count(Verdict verdict) const {
  std::size_t rows = 0;
  for (std::size_t tile = 0; tile < cutting_.layout().tiles(); ++tile)
    rows += scratch_.open(entry_name("solve", tile))
                .all<std::size_t>(verdicts_entry::counts)
                .at(static_cast<std::size_t>(verdict));
  return rows;
}

std::size_t TiledSelection::host_tiles() const {
  std::size_t tiles = 0;
  for (std::size_t tile = 0; tile < cutting_.layout().tiles(); ++tile)
    tiles += scratch_.open(entry_name("solve", tile)).one<std::size_t>(verdicts_entry::on_host);
  return tiles;
}

TiledSelection::Method thinning_to(double spacing) {
  // A cell of the grid depends on those beside it of an earlier phase, and there are eight phases.
  constexpr double halo_cells = 8.01;
  const auto judge = [spacing](const Cutting& cutting, std::size_t /*tile*/, const Selection& points,
                               gpu::Device& device, const Progress& progress) {
    const cloud::LocalFrame& frame = cutting.layout().frame;
    RawVector<Vec3d> local(points.positions.size());
    std::ranges::transform(points.positions, local.begin(), [&frame](Vec3d position) {
      return (position - cloud::origin_of(frame)) * (1 / frame.unit);
    });
    RawVector<Verdict> verdicts(local.size(), Verdict::outlier);
    const clean::Thinned thinned =
        URCHIN_DISPATCH(device, clean::thin_to_spacing, gpu::Buffer<Vec3d>::to_read(device, local, progress),
                        std::max(spacing / frame.unit, 1e-150), progress);
    for (const std::uint32_t row : thinned.rows.download()) verdicts[row] = Verdict::kept;
    return verdicts;
  };
  return {{.halo = halo_cells * spacing}, clean::thinning_memory(1), judge};
}

TiledSelection::Method cleaning_by(float threshold, std::optional<std::size_t> cluster) {
  const auto judge = [=](const Cutting& cutting, std::size_t tile, const Selection& points,
                         gpu::Device& device, const Progress& progress) {
    const RawVector<Vec3> local = local_positions(points.positions, cutting.frame_of_tile(tile));
    RawVector<std::uint8_t> is_on_rim(local.size());
    std::ranges::transform(points.roles, is_on_rim.begin(), [](Role role) { return role == Role::rim; });
    const auto goes_on = gpu::Buffer<std::uint8_t>::to_read(device, is_on_rim, progress);
    const clean::OutlierOptions options{
        threshold, cluster.value_or(clean::usual_cluster(cutting.survey().rows())), &goes_on};
    return URCHIN_DISPATCH(device, clean::find_outliers, gpu::Buffer<Vec3>::to_read(device, local, progress),
                           options, progress)
        .download();
  };
  return {{}, clean::outlier_memory(1) + 1, judge};
}

}  // namespace urchin::tiles
