#include "gpu/align/stages.hpp"
#include "gpu/align/thresholds.hpp"
#include "gpu/cloud/search/cluster_arrays.hpp"
#include "gpu/cloud/search/queries.hpp"
#include "gpu/cloud/stages/local_spread.hpp"
#include "gpu/runtime/scrambled.hpp"

namespace urchin::align {
namespace {

using std::uint32_t;

/// One row from each of `most_scan_points` runs, at random so that no pattern of scanning shows.
constexpr uint32_t sampled_row(uint32_t index, std::size_t rows) {
  if (rows <= most_scan_points) return index;
  const std::size_t first = index * rows / most_scan_points;
  return static_cast<uint32_t>(first +
                               gpu::scrambled(index) % ((index + 1) * rows / most_scan_points - first));
}

struct FitSite {
  cloud::Neighbourhoods around;
  const Vec3* exact_normals;  ///< By the points' rows; may be null.

  URCHIN_PORTABLE Site operator()(uint32_t slot) const {
    const cloud::Point point = around.points[slot];
    const cloud::LocalSpread spread = around.spread_at(slot);
    const Vec3 normal = exact_normals != nullptr
                            ? exact_normals[point.row]
                            : cloud::principal_plane(spread.covariance, point.position).plane.normal;
    const float reach = around.distance(slot, around.neighbour(slot, around.layout.k - 1));
    const Vec3 aside = spread.mean - normal * dot(spread.mean, normal);
    const bool is_on_border = std::sqrt(dot(aside, aside)) > border_offset * reach;
    return {point.position, is_on_border ? -reach : reach, normal, 1};
  }
};

/// Whole numbers, so that they add up alike in any order.
struct NormalSums {
  static constexpr float steps_in_one = 0x1p20F;

  std::array<std::int64_t, 6> products{};

  constexpr NormalSums operator+(NormalSums other) const {
    for (std::size_t index = 0; index < products.size(); ++index) other.products[index] += products[index];
    return other;
  }
};

/// So that the walls of a street count as much as its ground.
void weigh_by_rarity(Buffer<Site>& buffer) {
  gpu::Device& device = *buffer.device();
  Site* sites = buffer.data();
  const auto [products] = gpu::sum_of<NormalSums>(device, buffer.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const auto [squares, mixed] = cloud::Spread::of(sites[slot].normal) * +NormalSums::steps_in_one;
    const auto whole = [](float value) { return static_cast<std::int64_t>(value); };
    return NormalSums{{whole(squares.x), whole(squares.y), whole(squares.z), whole(mixed.x), whole(mixed.y),
                       whole(mixed.z)}};
  });
  const auto [xx, yy, zz, xy, yz, zx] = products;
  const Eigen::Matrix3f spread =
      Eigen::Matrix<std::int64_t, 3, 3>{{xx, xy, zx}, {xy, yy, yz}, {zx, yz, zz}}.cast<float>() /
      static_cast<float>(std::max<std::int64_t>(xx + yy + zz, 1));
  Eigen::Matrix3f rarity = (spread + rarity_floor * Eigen::Matrix3f::Identity()).inverse();
  rarity /= std::max((rarity * spread).trace(), 1e-3F);
  const auto row = [&rarity](int index) {
    return Vec3{rarity(index, 0), rarity(index, 1), rarity(index, 2)};
  };
  const Motion weigh{{row(0), row(1), row(2)}, {}};
  gpu::for_each_index(device, buffer.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    sites[slot].weight = dot(sites[slot].normal, weigh.of_direction(sites[slot].normal));
  });
}

Buffer<Vec3> gather_sampled(const Buffer<Vec3>& by_row, const Buffer<uint32_t>& chosen, float factor) {
  const Vec3* vectors = by_row.data();
  const uint32_t* indices = chosen.data();
  const std::size_t rows = by_row.size();
  return gpu::tabulate<Vec3>(
      *chosen.device(), rows == 0 ? 0 : chosen.size(),
      [=] URCHIN_PORTABLE(uint32_t index) { return vectors[sampled_row(indices[index], rows)] * factor; });
}

Buffer<Vec3d> sample_in_doubles(const Buffer<Vec3>& by_row) {
  const Vec3* positions = by_row.data();
  const std::size_t rows = by_row.size();
  return gpu::tabulate<Vec3d>(
      *by_row.device(), std::min(rows, most_scan_points),
      [=] URCHIN_PORTABLE(uint32_t index) { return Vec3d::of(positions[sampled_row(index, rows)]); });
}

}  // namespace

template <>
Buffer<Vec3d> sample_scan<gpu::this_backend>(const Scan& scan) {
  return sample_in_doubles(scan.positions);
}

template <>
Level make_level<gpu::this_backend>(const Scan& scan, const Buffer<uint32_t>& rows, float scale,
                                    const Progress& progress) {
  gpu::Device& device = *rows.device();
  Level level{
      cloud::tree_over(gather_sampled(scan.positions, rows, scale), progress), {}, !scan.normals.empty()};
  if (level.tree.points.size() < 3) return level;
  const Buffer<Vec3> normals = gather_sampled(scan.normals, rows, 1);
  const cloud::Neighbours neighbours = cloud::find_neighbours<gpu::this_backend>(
      device, level.tree, static_cast<uint32_t>(plane_neighbours), cloud::Search::tuned, progress);
  level.sites =
      gpu::tabulate<Site>(device, level.tree.points.size(),
                          FitSite{{level.tree.points.data(), neighbours.table.data(), neighbours.layout},
                                  normals.empty() ? nullptr : normals.data()});
  weigh_by_rarity(level.sites);
  return level;
}

}  // namespace urchin::align
