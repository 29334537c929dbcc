#include "ui/cloud/view/cloud_view.hpp"

#include <QPainter>
#include <algorithm>

#include "core/cloud/coordinate_system.hpp"
#include "core/vec3d.hpp"
#include "ui/cloud/view/cloud_scene.hpp"
#include "ui/cloud/view/frame_change.hpp"
#include "ui/view/axes.hpp"
#include "ui/widgets.hpp"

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

}  // namespace

CloudView::CloudView(CloudDocument& document, bool interop_allowed, DrawingPath path)
    : SceneView(std::make_unique<CloudScene>(document, path), interop_allowed),
      document_(document),
      gestures_(new Gestures(*this)) {
  connect(gestures_, &Gestures::clicked, this, [this](QPointF place, Qt::KeyboardModifiers keys) {
    if (take_click_) {
      take_click_(place);
    } else if (tool_ > Tool::lasso) {
      Q_EMIT used(tool_, place);
    } else {
      click(place, keys);
    }
  });
  connect(gestures_, &Gestures::right_clicked, this, &CloudView::menu_requested);
  connect(gestures_, &Gestures::double_clicked, this, &CloudView::pivot_at);
  connect(gestures_, &Gestures::outlined, this, &CloudView::select_within);
  connect(&document.session, &ProjectSession::model_changed, this, [this] {
    around_click_ = {};
    const cloud::PointCloud& header = document_.session.item().header;
    units_ = {.unit = to_qt(cloud::symbol_of(cloud::length_unit_of(header.units))),
              .system = header.crs.empty() ? QString() : to_qt(cloud::crs_name(header)).replace('_', ' ')};
    follow_frame();
    show_scale(has_scale_);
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
  connect(this, &SceneView::camera_moved, this, [this] {
    show_axes(has_axes_);
    show_scale(has_scale_);
  });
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
  CloudScene scene(document, DrawingPath::opengl);
  rehearse(scene);
}

Vec3 CloudView::local_of(const project::Position& position) const {
  const auto [x, y, z] = frame_.offset_of(position);
  return (Vec3d{x, y, z} * (1 / frame_.unit)).rounded();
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

/// Without the points that are deleted or hidden.
std::vector<Vec3> CloudView::current_outline() const {
  const cloud::Tally& tally = document_.selector.tally();
  std::vector<Vec3> shown;
  if (tally.deleted + tally.hidden > 0) {
    document_.session.attempt([&] {
      for (const cloud::Surfel& surfel :
           cloud::sample_of(document_.session.draft(), cloud::Among::shown, 16384))
        shown.push_back(surfel.position);
    });
  }
  return shown.empty() ? document_.session.display().geometry->outline : project::outline_of(shown);
}

/// Of the clouds on show, without those so far off that all would shrink to dots.
std::vector<Vec3> CloudView::outline() const {
  constexpr double farthest = 40;  // times the size of the larger cloud
  const ProjectSession& session = document_.session;
  if (!session.is_open()) return {};
  std::vector<Vec3> points = current_outline();
  for (const auto& [id, display] : session.displays()) {
    if (id == session.visibility().current) continue;
    const FrameChange change(display.geometry->local, frame_);
    if (length(change.of(Vec3{0, 0, 0})) > farthest * std::max(change.scale, 1.0)) continue;
    for (const Vec3 point : display.geometry->outline) points.push_back(change.of(point));
  }
  return points;
}

void CloudView::fit_current() {
  move_camera([this](Camera& camera) { camera.fit(current_outline(), 0.86F); });
}

void CloudView::frame_box(const project::Position& low, const project::Position& high) {
  const std::vector<Vec3> corners = corners_of({local_of(low), local_of(high)});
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

ScaleBar CloudView::scale_bar() const {
  const Sight sight = camera().sight();
  ScaleBar bar = units_;
  bar.per_pixel = frame_.unit * (sight.perspective ? camera().pivot_depth() : 1) / sight.focal;
  bar.is_at_pivot = sight.perspective;
  return bar;
}

void CloudView::show_scale(bool shown) {
  has_scale_ = shown;
  set_overlay("scale", shown && !is_walking() ? scale_overlay(scale_bar()) : Overlay());
}

void CloudView::set_tool(Tool tool) {
  tool_ = tool;
  Gestures::Drag drag = Gestures::Drag::turn;
  if (tool == Tool::rectangle) drag = Gestures::Drag::rectangle;
  if (tool == Tool::lasso) drag = Gestures::Drag::lasso;
  if (tool == Tool::section) drag = Gestures::Drag::line;
  gestures_->set_drag(drag);
}

void CloudView::set_clip(const std::optional<Clip>& clip) {
  Slab slab;
  clip_ = clip;
  is_cut_for_selection_ = false;
  if (const std::vector<Vec3> points = outline(); clip && !points.empty()) {
    const auto [first, last] = span_along(points, clip->normal);
    const float extent = 1.02F * (last - first);
    const float depth = clip->thickness < 1 ? clip->thickness * extent : 0;
    const float middle =
        clip->through ? dot(local_of(*clip->through), clip->normal) + depth / 2 : (first + last) / 2;
    slab.normal = clip->normal;
    slab.high = middle + (clip->position - 0.5F) * extent;
    if (clip->thickness < 1) slab.low = slab.high - depth;
  }
  move_camera([&slab](Camera& camera) { camera.set_slab(slab); });
}

void CloudView::cut_section(const QLineF& line) {
  const Sight sight = camera().sight();
  const auto end_at = [&](QPointF place) {
    const project::Position pivot = world_pose().pivot;
    return local_of(position_at(place).value_or(dragged(pivot, place - QRectF(rect()).center())));
  };
  const Vec3 from = end_at(line.p1());
  const Vec3 to = end_at(line.p2());
  if (from == to) return;
  const Vec3 along = normalised(to - from);
  const Vec3 normal = normalised(cross(along, std::abs(along.z) < 0.9F ? Vec3{0, 0, 1} : sight.forward));
  if (!is_finite(normal)) return;
  Q_EMIT clip_requested(Clip{normal, 0.5F, 0.02F, frame_.to_world(from)});
  std::vector<Vec3> within{from, to};
  const Slab slab = camera().sight().slab;
  std::ranges::copy_if(outline(), std::back_inserter(within), [&](Vec3 point) {
    return slab.holds(point) && dot(point - from, along) >= 0 && dot(point - to, along) <= 0;
  });
  move_camera([&](Camera& camera) {
    camera.look_from(normal);
    camera.fit(within, 0.86F);
  });
}

void CloudView::set_walking(bool walking) {
  if (walking == is_walking() || !document_.session.is_open()) return;
  if (before_walking_) {
    const CameraPose before = *before_walking_;
    before_walking_.reset();
    move_camera([](Camera& camera) { camera.set_on_foot(false); });
    set_world_pose(before);
    return;
  }
  before_walking_ = world_pose();
  const std::vector<Vec3> points = current_outline();
  move_camera([&points](Camera& camera) {
    camera.set_on_foot(true);
    if (!points.empty()) camera.stand_at(place_to_stand(points), 0.2F);  // local positions span about a unit
  });
}

void CloudView::show_from_best_corner() { look_from(best_corner(outline())); }

void CloudView::frame_selection(Approach approach) {
  if (is_cut_for_selection_) Q_EMIT clip_requested(std::nullopt);
  document_.session.attempt([&] {
    const auto found = view_of_selection(document_.session.draft(), camera(), approach);
    if (!found) return;
    move_camera([&found](Camera& camera) { camera = found->camera; });
    if (!found->cut) return;
    Q_EMIT clip_requested(Clip{camera().sight().forward * -1, 0.5F, 1, frame_.to_world(*found->cut)});
    is_cut_for_selection_ = true;
  });
}

void CloudView::fit() {
  move_camera([this](Camera& camera) { camera.fit(outline(), 0.86F); });
}

void CloudView::look_from(Vec3 direction) {
  move_camera([direction](Camera& camera) { camera.look_from(direction); });
  fit();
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
  const Spot spot = camera().sight().spot_of(local_of(position));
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

std::optional<project::Position> CloudView::position_at(QPointF place) {
  std::optional<project::Position> nearest;
  const auto depth_of = [this, sight = camera().sight()](const project::Position& position) {
    return sight.spot_of(local_of(position)).depth;
  };
  for (const auto& [id, display] : document_.session.displays()) {
    const auto own = position_at(place, id);
    if (own && (!nearest || depth_of(*own) < depth_of(*nearest))) nearest = own;
  }
  return nearest;
}

std::optional<project::Position> CloudView::free_space_at(QPointF place) {
  constexpr float farthest = 0.12F;  // local positions span about a unit
  std::optional<project::Position> found;
  if (const auto slot = slot_at(place)) {
    document_.session.attempt([&] {
      found =
          frame_.to_world(free_space_before(document_.session.draft(), *slot, camera().sight(), farthest));
    });
  }
  return found;
}

project::Position CloudView::dragged(const project::Position& position, QPointF drag) const {
  const Sight sight = camera().sight();
  const Vec3 from = local_of(position);
  const float scale = sight.spot_of(from).scale;
  if (scale == 0) return position;
  return frame_.to_world(
      from +
      (sight.right * static_cast<float>(drag.x()) - sight.up * static_cast<float>(drag.y())) * (1 / scale));
}

void CloudView::click(QPointF place, Qt::KeyboardModifiers keys) {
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
  if (tool_ > Tool::lasso && sender() == gestures_) return;  // its first click has been used
  if (document_.session.draft().marks == around_click_[1])
    document_.selector.reselect({document_.session.draft().model, around_click_[0]});
  document_.selector.inspect(slot_at(place));
  const auto& probe = document_.selector.probe();
  if (!probe) return;
  move_camera([this, goal = probe->point.position](Camera& camera) {
    const Vec3 eye = camera.sight().eye;
    const Vec3 stride = Vec3{goal.x - eye.x, goal.y - eye.y, 0} * 0.7F;
    is_walking() ? camera.stand_at(eye + stride, camera.pivot_depth()) : camera.set_pivot(goal);
  });
}

void CloudView::select_within(const QPolygonF& outline, Qt::KeyboardModifiers keys) {
  if (tool_ == Tool::section) {
    Q_EMIT line_drawn({outline.front(), outline.back()});
    return;
  }
  document_.selector.inspect(std::nullopt);
  document_.selector.select(cloud::part::Area{camera().sight(), stencil_of(outline, rect()), through_,
                                              document_.looks.style().point_scale},
                            selecting_with(keys));
}

}  // namespace urchin::ui
