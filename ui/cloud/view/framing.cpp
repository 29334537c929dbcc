#include "ui/cloud/view/framing.hpp"

#include <QDeadlineTimer>
#include <algorithm>

#include "gpu/cloud/inspection.hpp"

namespace urchin::ui {
namespace {

std::size_t selected_in_sight(const cloud::Draft& draft, std::size_t selected, Camera trial) {
  trial.resize({128, 128});
  return selected -
         cloud::tally_of(cloud::select(draft, cloud::all_within(trial.sight()), cloud::Selecting::subtract))
             .selected;
}

Box box_around(std::span<const Vec3> points) {
  Box box;
  for (const Vec3 point : points) box = box | Box::around(point);
  return box;
}

float quantile(std::vector<Vec3>& points, float Vec3::* axis, double share) {
  const auto place =
      points.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(points.size() - 1));
  std::ranges::nth_element(points, place, {}, axis);
  return (*place).*axis;
}

}  // namespace

std::vector<Vec3> corners_of(const Box& box) {
  std::vector<Vec3> corners;
  for (const float x : {box.low.x, box.high.x}) {
    for (const float y : {box.low.y, box.high.y})
      corners.insert(corners.end(), {{x, y, box.low.z}, {x, y, box.high.z}});
  }
  return corners;
}

std::pair<float, float> span_along(std::span<const Vec3> points, Vec3 direction) {
  if (points.empty()) return {0, 0};
  const auto along = [direction](Vec3 point) { return dot(point, direction); };
  const auto [first, last] = std::ranges::minmax(points, {}, along);
  return {along(first), along(last)};
}

Vec3 best_corner(std::span<const Vec3> outline) {
  const auto extent_along = [outline](Vec3 axis) {
    const auto [first, last] = span_along(outline, normalised(axis));
    return last - first;
  };
  // A long thing should lie across the view, not point at it, and a flat one be seen from higher up.
  const float length = extent_along({home_direction.x, home_direction.y, 0});
  const Vec3 across{-home_direction.y, home_direction.x, 0};
  const float breadth = extent_along(across);
  Vec3 side = length > 1.3F * breadth ? Vec3{across.x, across.y, home_direction.z} : home_direction;
  if (4 * extent_along({0, 0, 1}) < std::max(length, breadth)) side.z *= 2;
  return side;
}

std::optional<SelectionView> view_of_selection(const cloud::Draft& draft, const Camera& now,
                                               Approach approach) {
  const Box box = cloud::bounds_of_selection(draft);
  if (box.empty()) return std::nullopt;
  // With enough around it to tell which way it should face.
  const float radius = std::ranges::min(draft.model->tiles, {}, [&box](const cloud::Tile& tile) {
                         return squared_distance(tile.middle, box.centre());
                       }).radius;
  const Vec3 margin = Vec3{radius, radius, radius} * 14;
  const std::vector<Vec3> corners = corners_of({box.low - margin, box.high + margin});

  const RawVector<cloud::Surfel> sample = cloud::sample_of(draft, cloud::Among::selected, 2048);
  Vec3 facing{0, 0, 0};
  for (const cloud::Surfel& surfel : sample)
    facing = facing + surfel.normal * (1 / static_cast<float>(sample.size()));
  const bool has_a_side = draft.model->has_normals && length(facing) > 0.3F;

  const Sight sight = now.sight();
  std::vector<Camera> trials;
  if (!has_a_side || approach == Approach::as_now) trials.push_back(now);
  std::vector<Vec3> sides{sight.up, sight.right, sight.right * -1, sight.forward, sight.up * -1};
  if (has_a_side) sides = {approach == Approach::from_behind ? facing * -1 : facing};
  for (const Vec3 side : sides) trials.emplace_back(now).look_from(side);

  const std::size_t selected = cloud::tally_of(draft).selected;
  const std::size_t enough =
      has_a_side ? (selected + 1) / 2 : (selected + 3) / 4;  // a solid hides its far side
  const QDeadlineTimer patience(60);
  SelectionView best{trials.back()};
  std::size_t most = 0;
  for (Camera& trial : trials) {
    trial.fit(corners, 0.9F);
    const std::size_t seen = selected_in_sight(draft, selected, trial);
    if (2 * seen >= 3 * most) {
      best.camera = trial;
      most = seen;
    }
    if (most >= enough) return best;
    if (!has_a_side && patience.hasExpired()) break;
  }
  if (has_a_side) best.camera = trials.back();
  const Vec3 forward = best.camera.sight().forward;
  const auto depth_of = [forward](const cloud::Surfel& surfel) { return dot(surfel.position, forward); };
  best.cut = std::ranges::min(sample, {}, depth_of).position - forward * (4 * radius);
  return best;
}

Vec3 free_space_before(const cloud::Draft& draft, std::uint32_t slot, const Sight& sight, float farthest) {
  const cloud::Model& model = *draft.model;
  const Vec3 root = model.points.download_at(slot).position;
  const cloud::Footprint footprint = model.footprints.download_at(slot);
  const Vec3 towards_eye = normalised(sight.towards_eye(root));
  const Vec3 normal = footprint.cover() <= cloud::Cover::grain || footprint.normal() == Vec3{0, 0, 0}
                          ? towards_eye
                          : footprint.normal();
  const Vec3 outward = dot(normal, towards_eye) < 0 ? normal * -1 : normal;

  const Vec3 right = normalised(cross(outward, std::abs(outward.z) < 0.7F ? Vec3{0, 0, 1} : Vec3{1, 0, 0}));
  const Vec3 start = root + outward * std::min(3 * footprint.radius(), farthest / 2);
  const auto opposite =
      cloud::pick(draft, {start, right, cross(right, outward), outward, true, 40, 20, 20}, 10, 10);
  const float room = opposite ? length(model.points.download_at(*opposite).position - root) : infinity;
  return root + outward * std::min(room / 2, farthest);
}

Vec3 place_to_stand(std::vector<Vec3> outline) {
  const float size = box_around(outline).longest_side();
  const float x = quantile(outline, &Vec3::x, 0.5);
  const float y = quantile(outline, &Vec3::y, 0.5);
  std::ranges::sort(outline, {}, [x, y](Vec3 point) { return std::hypot(point.x - x, point.y - y); });
  outline.resize(outline.size() / 12 + 1);
  const float floor = quantile(outline, &Vec3::z, 0.03);
  const float ceiling = quantile(outline, &Vec3::z, 0.97);
  return {x, y, floor + std::clamp(0.55F * (ceiling - floor), 0.015F * size, 0.5F * size)};
}

}  // namespace urchin::ui
