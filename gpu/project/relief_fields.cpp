#include "gpu/project/relief_fields.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/vec3d.hpp"
#include "gpu/measure/roughness.hpp"
#include "gpu/project/inputs.hpp"
#include "gpu/project/tabulated_field.hpp"

namespace urchin::project {
namespace {

/// North is y, or for a cloud whose vertical is y, it is -z.
class Compass {
 public:
  Compass(Vec3 up, bool has_sides) : up_(Vec3d::of(up)), has_sides_(has_sides) {
    const Vec3 north = std::abs(up.y) < 0.9F ? Vec3{0, 1, 0} : Vec3{0, 0, -1};
    east_ = Vec3d::of(normalised(cross(north, up)));
    north_ = cross(up_, east_);
  }

  /// In degrees.
  [[nodiscard]] double angle(std::string_view name, Vec3 normal) const {
    constexpr double degrees = 180 / std::numbers::pi;
    const double rise = dot(Vec3d::of(normal), up_);
    const double east = dot(Vec3d::of(normal), east_) * (rise < 0 ? -1 : 1);
    const double north = dot(Vec3d::of(normal), north_) * (rise < 0 ? -1 : 1);
    if (normal == Vec3{0, 0, 0}) return std::numeric_limits<double>::quiet_NaN();
    if (name == "dip_direction")
      return std::fmod(static_cast<float>(degrees * std::atan2(east, north) + 360), 360);
    return degrees *
           std::atan2(std::hypot(east, north), name == "slope" && has_sides_ ? rise : std::abs(rise));
  }

 private:
  Vec3d up_;
  Vec3d east_{};
  Vec3d north_{};
  bool has_sides_;
};

Field roughness_of(const Item& item, gpu::Device& device, const Context& context) {
  const LocalPoints local = local_points_of(item, context);
  const auto positions = local.to_read(device, context.progress);
  const RawVector<float> values =
      URCHIN_DISPATCH(device, measure::measure_roughness, positions, context.progress).download();
  return tabulated_field("roughness", ScalarType::float32, item.rows(),
                         [&](std::size_t row) { return values[row] * local.frame.unit; });
}

}  // namespace

void add_relief_fields(std::span<const std::string> names, Vec3 up, Work& work) {
  if (names.empty()) return;
  Item& item = work.item;
  Progress& progress = work.context.progress;
  gpu::Device* const device =
      std::ranges::count(names, "roughness") > 0 ? &work.context.crew().device(0) : nullptr;
  progress.stage("relief", [&] {
    const Compass compass(up, !item.normals || item.normals->oriented);
    RawVector<Vec3> normals;
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (std::find(names.begin(), name, *name) != name) continue;
      if (*name != "roughness" && normals.empty())
        normals = cloud::unit_normals(placed_normals(item, Flips::apply, progress));
      item.add(Column(*name == "roughness" ? roughness_of(item, *device, work.context)
                                           : tabulated_field(*name, ScalarType::float32, item.rows(),
                                                             [&](std::size_t row) {
                                                               return compass.angle(*name, normals[row]);
                                                             })),
               work.notes);
    }
  });
}

}  // namespace urchin::project
