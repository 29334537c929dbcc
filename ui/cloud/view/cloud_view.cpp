#include "ui/cloud/view/cloud_view.hpp"

#include <QPainter>
#include <algorithm>

#include "core/vec3d.hpp"
#include "ui/cloud/view/cloud_scene.hpp"
#include "ui/cloud/view/frame_change.hpp"
#include "ui/view/axes.hpp"

namespace urchin::ui {
namespace {

cloud::Selecting selecting_with(Qt::KeyboardModifiers keys) {
  if (!keys.testFlag(Qt::ControlModifier)) return cloud::Selecting::replace;
  return keys.testFlag(Qt::ShiftModifier) ? cloud::Selecting::subtract : cloud::Selecting::add;
}

cloud::Stencil stencil_of(const QPolygonF& outline, const QRect& picture) {
  const QRect area = outline.boundingRect().toAlignedRect() & picture;
  if (area.isEmpty()) return {};
  QImage mask(area.size(), QImage::Format_Alpha8);
  mask.fill(0);
  QPainter painter(&mask);
  painter.translate(-area.topLeft());
  painter.setPen(Qt::NoPen);
  painter.setBrush(Qt::black);
  painter.drawPolygon(outline, Qt::WindingFill);
  painter.end();
  cloud::Stencil stencil{area.left(), area.top(), area.width(), area.height()};
  for (int y = 0; y < area.height(); ++y)
    stencil.inside.insert(stencil.inside.end(), mask.constScanLine(y), mask.constScanLine(y) + area.width());
  return stencil;
}

/// The least and the greatest distance of `points` along a unit vector; zeros if there are none.
std::pair<float, float> span_along(std::span<const Vec3> points, Vec3 direction) {
  if (points.empty()) return {0, 0};
  const auto along = [direction](Vec3 point) { return dot(point, direction); };
  const auto [first, last] = std::ranges::minmax(points, {}, along);
  return {along(first), along(last)};
}

Vec3 local_in(const cloud::LocalFrame& frame, const project::Position& position) {
  const auto [x, y, z] = frame.offset_of(position);
  return (Vec3d{x, y, z} * (1 / frame.unit)).rounded();
}

std::vector<Vec3> corners_of(const Box& box) {
  std::vector<Vec3> corners;
  for (const float x : {box.low.x, box.high.x}) {
    for (const float y : {box.low.y, box.high.y})
      corners.insert(corners.end(), {{x, y, box.low.z}, {x, y, box.high.z}});
  }
  return corners;
}

}  // namespace

CloudView::CloudView(CloudDocument& document, bool interop_allowed)
    : SceneView(std::make_unique<CloudScene>(document), interop_allowed),
      document_(document),
      gestures_(new Gestures(*this)) {
  connect(gestures_, &Gestures::clicked, this, &CloudView::click);
  connect(gestures_, &Gestures::double_clicked, this, &CloudView::pivot_at);
  connect(gestures_, &Gestures::outlined, this, &CloudView::select_within);
  connect(&document.session, &ProjectSession::model_changed, this, [this] {
    around_click_ = {};
    follow_frame();
    start_afresh();
    show_legend(has_legend_);
  });
  connect(&document.session, &ProjectSession::marks_changed, this, &SceneView::redraw);
  connect(&document.selector, &Selector::probe_changed, this, &SceneView::redraw);
  connect(&document.gauge, &DistanceGauge::changed, this, &SceneView::redraw);
  connect(&document.previewer, &MeshPreviewer::changed, this, &SceneView::redraw);
  connect(&document.looks, &CloudLooks::changed, this, [this] {
    redraw();
    show_legend(has_legend_);
  });
  connect(&document.reviewer, &Reviewer::review_changed, this, [this] {
    if (document_.looks.style().doubtful_links) redraw();
  });
  connect(this, &SceneView::camera_moved, this, [this] { show_axes(has_axes_); });
  connect(this, &SceneView::presented, &document.reviewer, &Reviewer::start_due_review);
  rehearse_on_a_sample();
}

void CloudView::rehearse_on_a_sample() {
  cloud::Sample sample = cloud::samples().front();
  sample.points = 500;
  Target target;
  target.project.open(project::item_of(sample), {});
  JobRunner unused;
  CloudDocument document(unused);
  document.session.start_with(target);
  document.selector.inspect(0);
  show_axes(true);
  show_legend(true);
  CloudScene scene(document);
  rehearse(scene);
}

CameraPose CloudView::world_pose() const {
  CameraPose pose = camera().pose();
  for (std::size_t axis = 0; axis < 3; ++axis)
    pose.pivot[axis] = (frame_.origin[axis] + frame_.unit * pose.pivot[axis]) / frame_.stretch[axis];
  pose.distance *= frame_.unit;
  return pose;
}

void CloudView::set_world_pose(CameraPose pose) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    pose.pivot[axis] = (pose.pivot[axis] * frame_.stretch[axis] - frame_.origin[axis]) / frame_.unit;
  pose.distance /= frame_.unit;
  move_camera([&pose](Camera& camera) { camera.set_pose(pose); });
}

/// The camera stays where it is in the project, unless the current cloud is then out of its sight, or
/// has been scaled.
void CloudView::follow_frame() {
  const project::Geometry& geometry = *document_.session.display().geometry;
  const bool is_same_cloud =
      std::exchange(framed_, document_.session.item().id) == document_.session.item().id;
  if (frame_.origin == geometry.local.origin && frame_.unit == geometry.local.unit &&
      frame_.stretch == geometry.local.stretch)
    return;
  const CameraPose pose = world_pose();
  const bool is_rescaled = is_same_cloud && std::abs(std::log2(frame_.unit / geometry.local.unit)) > 1;
  frame_ = geometry.local;
  set_world_pose(pose);
  set_clip(clip_);
  const Sight sight = camera().sight();
  if (is_rescaled || std::ranges::none_of(geometry.outline, [&sight](Vec3 point) {
        return sight.frames(sight.spot_of(point), 0);
      }))
    fit_current();
}

/// Of the clouds on show, without those so far off that all would shrink to dots.
std::vector<Vec3> CloudView::outline() const {
  constexpr double farthest = 40;  // times the size of the larger cloud
  const ProjectSession& session = document_.session;
  if (!session.is_open()) return {};
  std::vector<Vec3> points = session.display().geometry->outline;
  for (const auto& [id, display] : session.displays()) {
    if (id == session.visibility().current) continue;
    const FrameChange change(display.geometry->local, frame_);
    if (length(change.of(Vec3{0, 0, 0})) > farthest * std::max(change.scale, 1.0)) continue;
    for (const Vec3 point : display.geometry->outline) points.push_back(change.of(point));
  }
  return points;
}

void CloudView::fit_current() {
  move_camera([this](Camera& camera) { camera.fit(document_.session.display().geometry->outline, 0.86F); });
}

void CloudView::frame_box(const project::Position& low, const project::Position& high) {
  const std::vector<Vec3> corners = corners_of({local_in(frame_, low), local_in(frame_, high)});
  move_camera([&corners](Camera& camera) { camera.fit(corners, 0.86F); });
}

void CloudView::show_axes(bool shown) {
  has_axes_ = shown;
  set_overlay("axes", shown ? axes_overlay(camera().sight()) : Overlay());
}

void CloudView::show_legend(bool shown) {
  has_legend_ = shown;
  set_overlay(
      "legend",
      shown ? legend_overlay(legend_for(document_.looks.colour_map(), document_.looks.range())) : Overlay());
}

void CloudView::set_tool(Tool tool) {
  tool_ = tool;
  const Gestures::Drag outline = tool == Tool::lasso ? Gestures::Drag::lasso : Gestures::Drag::rectangle;
  gestures_->set_drag(tool == Tool::lasso || tool == Tool::rectangle ? outline : Gestures::Drag::turn);
}

void CloudView::set_clip(const std::optional<Clip>& clip) {
  Slab slab;
  clip_ = clip;
  if (const std::vector<Vec3> points = outline(); clip && !points.empty()) {
    const auto [first, last] = span_along(points, clip->normal);
    const float extent = 1.02F * (last - first);
    slab.normal = clip->normal;
    slab.high = (first + last) / 2 + (clip->position - 0.5F) * extent;
    if (clip->thickness < 1) slab.low = slab.high - clip->thickness * extent;
  }
  move_camera([&slab](Camera& camera) { camera.set_slab(slab); });
}

void CloudView::fit() {
  move_camera([this](Camera& camera) { camera.fit(outline(), 0.86F); });
}

void CloudView::show_from_best_corner() {
  const auto extent_along = [this](Vec3 axis) {
    const auto [first, last] = span_along(outline(), normalised(axis));
    return last - first;
  };
  // A long thing should lie across the view, not point at it, and a flat one be seen from higher up.
  const float length = extent_along({home_direction.x, home_direction.y, 0});
  const Vec3 across{-home_direction.y, home_direction.x, 0};
  const float breadth = extent_along(across);
  Vec3 side = length > 1.3F * breadth ? Vec3{across.x, across.y, home_direction.z} : home_direction;
  if (4 * extent_along({0, 0, 1}) < std::max(length, breadth)) side.z *= 2;
  look_from(side);
}

void CloudView::look_from(Vec3 direction) {
  move_camera([direction](Camera& camera) { camera.look_from(direction); });
  fit();
}

std::size_t CloudView::selected_in_sight(Camera trial) const {
  constexpr int side = 128;
  trial.resize({side, side});
  const cloud::part::Area all{trial.sight(), stencil_of(QRectF(0, 0, side, side), {0, 0, side, side})};
  return document_.selector.tally().selected -
         cloud::tally_of(cloud::select(document_.session.draft(), all, cloud::Selecting::subtract)).selected;
}

void CloudView::frame_selection() {
  document_.session.attempt([this] {
    const Box box = cloud::bounds_of_selection(document_.session.draft());
    if (box.empty()) return;
    // With enough around it to tell which way it should face.
    const auto& tiles = document_.session.model().tiles;
    const float margin = 14 * std::ranges::min(tiles, {}, [&box](const cloud::Tile& tile) {
                                return squared_distance(tile.middle, box.centre());
                              }).radius;
    const std::vector<Vec3> corners =
        corners_of({box.low - Vec3{margin, margin, margin}, box.high + Vec3{margin, margin, margin}});
    const Sight now = camera().sight();
    const QDeadlineTimer patience(60);
    Camera best = camera();
    best.fit(corners, 0.9F);
    std::size_t most = selected_in_sight(best);
    for (const Vec3 side : {now.up, now.right, now.right * -1, now.forward, now.up * -1}) {
      if (4 * most >= document_.selector.tally().selected || patience.hasExpired()) break;
      Camera trial = camera();
      trial.look_from(side);
      trial.fit(corners, 0.9F);
      const std::size_t seen = selected_in_sight(trial);
      if (2 * seen <= 3 * most) continue;
      best = trial;
      most = seen;
    }
    move_camera([&best](Camera& camera) { camera = best; });
  });
}

void CloudView::visit(const cloud::Place& place, float radius) {
  const Vec3 margin = Vec3{radius, radius, radius} * 2.5F;
  move_camera([&](Camera& camera) {
    if (dot(place.normal, camera.sight().forward) > -0.5F) camera.look_from(place.normal);
    camera.fit(corners_of({place.position - margin, place.position + margin}), 0.9F);
  });
}

std::optional<std::uint32_t> CloudView::slot_at(QPointF place) {
  std::optional<std::uint32_t> slot;
  document_.session.attempt([&] {
    slot = cloud::pick(document_.session.draft(), camera().sight(), static_cast<float>(place.x()),
                       static_cast<float>(place.y()), document_.looks.style().point_scale);
  });
  return slot;
}

std::optional<QPointF> CloudView::spot_of(const project::Position& position) const {
  const Spot spot = camera().sight().spot_of(local_in(frame_, position));
  return spot.scale > 0 ? std::optional(QPointF(spot.x, spot.y)) : std::nullopt;
}

std::optional<project::Position> CloudView::position_at(QPointF place, project::ItemId item) {
  std::optional<project::Position> position;
  if (!document_.session.is_shown(item)) return position;
  const project::Display& display = document_.session.displays().at(item);
  const cloud::LocalFrame& own = display.geometry->local;
  document_.session.attempt([&] {
    const auto slot = cloud::pick(display.draft, FrameChange(frame_, own).of(camera().sight()),
                                  static_cast<float>(place.x()), static_cast<float>(place.y()),
                                  document_.looks.style().point_scale);
    if (slot) position = own.to_world(cloud::probe(display.draft, *slot).point.position);
  });
  return position;
}

void CloudView::click(QPointF place, Qt::KeyboardModifiers keys) {
  if (take_click_) {
    take_click_(place);
    return;
  }
  const std::optional<std::uint32_t> slot = slot_at(place);
  // The point is inspected together with its answer, or a frame would be spent on the old heatmap first.
  if (tool_ == Tool::similar) {
    around_click_ = {};
    if (slot) Q_EMIT shape_picked(*slot);
    return;
  }
  document_.selector.inspect(slot);
  const cloud::Selecting how = selecting_with(keys);
  around_click_[0] = document_.session.draft().marks;
  if (document_.selector.probe()) {
    select_around_probe(tool_, how);
  } else if (how == cloud::Selecting::replace) {
    document_.selector.select(cloud::part::All(), cloud::Selecting::subtract);
  }
  around_click_[1] = document_.session.draft().marks;
}

void CloudView::select_around_probe(Tool tool, cloud::Selecting how) {
  const cloud::Probe& probe = *document_.selector.probe();
  cloud::Part part = cloud::part::Point{probe.slot};
  if (tool == Tool::patch && probe.patch != cloud::no_component)
    part = cloud::part::Regions{cloud::Level::patch, {probe.patch}};
  if (tool == Tool::component && probe.component != cloud::no_component)
    part = cloud::part::Regions{cloud::Level::component, {probe.component}};
  if (tool == Tool::branch && probe.component != cloud::no_component)
    part = cloud::part::Branch{probe.path.links.empty() ? probe.slot : probe.path.weakest};
  document_.selector.select(part, how);
}

void CloudView::pivot_at(QPointF place) {
  if (document_.session.draft().marks == around_click_[1])
    document_.selector.reselect({document_.session.draft().model, around_click_[0]});
  document_.selector.inspect(slot_at(place));
  if (const auto& probe = document_.selector.probe())
    move_camera([&probe](Camera& camera) { camera.set_pivot(probe->point.position); });
}

void CloudView::select_within(const QPolygonF& outline, Qt::KeyboardModifiers keys) {
  document_.selector.inspect(std::nullopt);
  document_.selector.select(cloud::part::Area{camera().sight(), stencil_of(outline, rect()), through_,
                                              document_.looks.style().point_scale},
                            selecting_with(keys));
}

}  // namespace urchin::ui
