#include "gpu/align/stages.hpp"
#include "gpu/align/thresholds.hpp"
#include "gpu/cloud/search/cluster_arrays.hpp"
#include "gpu/cloud/search/queries.hpp"
#include "gpu/cloud/stages/local_spread.hpp"
#include "gpu/runtime/scrambled.hpp"

namespace urchin::align {
namespace {

using std::uint32_t;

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

Buffer<Vec3> gathered(const Buffer<Vec3>& by_row, const Buffer<uint32_t>& chosen) {
  const Vec3* vectors = by_row.data();
  const uint32_t* rows = chosen.data();
  return gpu::tabulate<Vec3>(*chosen.device(), by_row.empty() ? 0 : chosen.size(),
                             [=] URCHIN_PORTABLE(uint32_t index) { return vectors[rows[index]]; });
}

Scan rows_of_scan(const Scan& scan, const Buffer<uint32_t>& chosen) {
  return {gathered(scan.positions, chosen), gathered(scan.normals, chosen)};
}

Buffer<uint32_t> sampled_rows(gpu::Device& device, std::size_t rows, std::size_t count) {
  return gpu::tabulate<uint32_t>(device, count, [=] URCHIN_PORTABLE(uint32_t index) {
    const std::size_t first = index * rows / count;
    return static_cast<uint32_t>(first + gpu::scrambled(index) % ((index + 1) * rows / count - first));
  });
}

template <class Vector>
Buffer<Vector> scaled(const Buffer<Vec3>& by_row, float factor) {
  const Vec3* positions = by_row.data();
  return gpu::tabulate<Vector>(*by_row.device(), by_row.size(), [=] URCHIN_PORTABLE(uint32_t row) {
    const Vec3 position = positions[row] * factor;
    return Vector{position.x, position.y, position.z};
  });
}

}  // namespace

template <>
Scan sample_scan<gpu::this_backend>(const Scan& scan, std::size_t most) {
  const std::size_t rows = scan.positions.size();
  return rows_of_scan(scan, sampled_rows(*scan.positions.device(), rows, std::min(rows, most)));
}

template <>
Scan thin_scan<gpu::this_backend>(const Scan& scan, double spacing, const Progress& progress) {
  return rows_of_scan(
      scan,
      clean::thin_to_spacing<gpu::this_backend>(scaled<Vec3d>(scan.positions, 1), spacing, progress).rows);
}

template <>
clean::Thinned spacing_for<gpu::this_backend>(const Scan& scan, std::size_t count, const Progress& progress) {
  return clean::thin_to_count<gpu::this_backend>(scaled<Vec3d>(scan.positions, 1), count, 0.2, progress);
}

template <>
Level make_level<gpu::this_backend>(const Scan& scan, float scale, const Progress& progress) {
  gpu::Device& device = *scan.positions.device();
  Level level{cloud::tree_over(scaled<Vec3>(scan.positions, scale), progress), {}, !scan.normals.empty()};
  if (level.tree.points.size() < 3) return level;
  const cloud::Neighbours neighbours = cloud::find_neighbours<gpu::this_backend>(
      device, level.tree, static_cast<uint32_t>(plane_neighbours), cloud::Search::tuned, progress);
  level.sites =
      gpu::tabulate<Site>(device, level.tree.points.size(),
                          FitSite{{level.tree.points.data(), neighbours.table.data(), neighbours.layout},
                                  scan.normals.empty() ? nullptr : scan.normals.data()});
  weigh_by_rarity(level.sites);
  return level;
}

}  // namespace urchin::align
