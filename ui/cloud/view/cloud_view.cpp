#include "ui/cloud/view/cloud_view.hpp"

#include <QPainter>
#include <algorithm>

#include "ui/cloud/view/cloud_scene.hpp"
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

std::vector<Vec3> corners_of(const Box& box) {
  std::vector<Vec3> corners;
  for (const float x : {box.low.x, box.high.x}) {
    for (const float y : {box.low.y, box.high.y})
      corners.insert(corners.end(), {{x, y, box.low.z}, {x, y, box.high.z}});
  }
  return corners;
}

}  // namespace

CloudView::CloudView(CloudEditor& editor, bool interop_allowed)
    : SceneView(std::make_unique<CloudScene>(editor), interop_allowed),
      editor_(editor),
      gestures_(new Gestures(*this)) {
  connect(gestures_, &Gestures::clicked, this, &CloudView::click);
  connect(gestures_, &Gestures::double_clicked, this, &CloudView::pivot_at);
  connect(gestures_, &Gestures::outlined, this, &CloudView::select_within);
  connect(&editor, &CloudEditor::model_changed, this, [this] {
    around_click_ = {};
    start_afresh();
  });
  for (const auto change : {&CloudEditor::marks_changed, &CloudEditor::probe_changed,
                            &CloudEditor::looks_changed, &CloudEditor::gauge_changed})
    connect(&editor, change, this, &SceneView::redraw);
  connect(&editor, &CloudEditor::review_changed, this, [this] {
    if (editor_.style().doubtful_links) redraw();
  });
  for (const auto change : {&CloudEditor::model_changed, &CloudEditor::looks_changed})
    connect(&editor, change, this, [this] { show_legend(has_legend_); });
  connect(this, &SceneView::camera_moved, this, [this] { show_axes(has_axes_); });
  connect(this, &SceneView::presented, &editor, &CloudEditor::start_due_review);
  rehearse_on_a_sample();
}

void CloudView::rehearse_on_a_sample() {
  cloud::Sample sample = cloud::samples().front();
  sample.points = 500;
  Progress progress;
  const auto document = generate_document(sample, progress);
  CloudEditor editor;
  editor.open(
      document,
      follow_recipe(*document, std::make_shared<const Recipe>(Recipe{.placement = {BackendChoice::cpu}}),
                    progress));
  editor.inspect(0);
  show_axes(true);
  show_legend(true);
  CloudScene scene(editor);
  rehearse(scene);
}

void CloudView::show_axes(bool shown) {
  has_axes_ = shown;
  set_overlay("axes", shown ? axes_overlay(camera().sight()) : Overlay());
}

void CloudView::show_legend(bool shown) {
  has_legend_ = shown;
  set_overlay("legend",
              shown ? legend_overlay(legend_for(editor_.colour_map(), editor_.range())) : Overlay());
}

void CloudView::set_tool(Tool tool) {
  tool_ = tool;
  const Gestures::Drag outline = tool == Tool::lasso ? Gestures::Drag::lasso : Gestures::Drag::rectangle;
  gestures_->set_drag(tool == Tool::lasso || tool == Tool::rectangle ? outline : Gestures::Drag::turn);
}

void CloudView::set_clip(const std::optional<Clip>& clip) {
  Slab slab;
  if (clip && editor_.is_open() && !editor_.document()->outline.empty()) {
    const auto [first, last] = span_along(editor_.document()->outline, clip->normal);
    const float extent = 1.02F * (last - first);
    slab.normal = clip->normal;
    slab.high = (first + last) / 2 + (clip->position - 0.5F) * extent;
    if (clip->thickness < 1) slab.low = slab.high - clip->thickness * extent;
  }
  move_camera([&slab](Camera& camera) { camera.set_slab(slab); });
}

void CloudView::fit() {
  move_camera([this](Camera& camera) { camera.fit(editor_.document()->outline, 0.86F); });
}

void CloudView::show_from_best_corner() {
  const auto extent_along = [this](Vec3 axis) {
    const auto [first, last] = span_along(editor_.document()->outline, normalised(axis));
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
  return editor_.tally().selected -
         cloud::tally_of(cloud::select(editor_.draft(), all, cloud::Selecting::subtract)).selected;
}

void CloudView::frame_selection() {
  editor_.attempt([this] {
    const Box box = cloud::bounds_of_selection(editor_.draft());
    if (box.empty()) return;
    // With enough around it to tell which way it should face.
    const auto& tiles = editor_.model().tiles;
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
      if (4 * most >= editor_.tally().selected || patience.hasExpired()) break;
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
  editor_.attempt([&] {
    slot = cloud::pick(editor_.draft(), camera().sight(), static_cast<float>(place.x()),
                       static_cast<float>(place.y()), editor_.style().point_scale);
  });
  return slot;
}

void CloudView::click(QPointF place, Qt::KeyboardModifiers keys) {
  const std::optional<std::uint32_t> slot = slot_at(place);
  // The point is inspected together with its answer, or a frame would be spent on the old heatmap first.
  if (tool_ == Tool::similar) {
    around_click_ = {};
    if (slot) Q_EMIT shape_picked(*slot);
    return;
  }
  editor_.inspect(slot);
  const cloud::Selecting how = selecting_with(keys);
  around_click_[0] = editor_.draft().marks;
  if (editor_.probe()) {
    select_around_probe(tool_, how);
  } else if (how == cloud::Selecting::replace) {
    editor_.select(cloud::part::All(), cloud::Selecting::subtract);
  }
  around_click_[1] = editor_.draft().marks;
}

void CloudView::select_around_probe(Tool tool, cloud::Selecting how) {
  const cloud::Probe& probe = *editor_.probe();
  cloud::Part part = cloud::part::Point{probe.slot};
  if (tool == Tool::patch && probe.patch != cloud::no_component)
    part = cloud::part::Regions{cloud::Level::patch, {probe.patch}};
  if (tool == Tool::component && probe.component != cloud::no_component)
    part = cloud::part::Regions{cloud::Level::component, {probe.component}};
  if (tool == Tool::branch && probe.component != cloud::no_component)
    part = cloud::part::Branch{probe.path.links.empty() ? probe.slot : probe.path.weakest};
  editor_.select(part, how);
}

void CloudView::pivot_at(QPointF place) {
  if (editor_.draft().marks == around_click_[1]) editor_.reselect({editor_.draft().model, around_click_[0]});
  editor_.inspect(slot_at(place));
  if (const auto& probe = editor_.probe())
    move_camera([&probe](Camera& camera) { camera.set_pivot(probe->point.position); });
}

void CloudView::select_within(const QPolygonF& outline, Qt::KeyboardModifiers keys) {
  editor_.inspect(std::nullopt);
  editor_.select(
      cloud::part::Area{camera().sight(), stencil_of(outline, rect()), through_, editor_.style().point_scale},
      selecting_with(keys));
}

}  // namespace urchin::ui
