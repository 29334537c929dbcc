#pragma once

#include <cstdint>
#include <optional>

#include "ui/cloud/document/cloud_document.hpp"
#include "ui/cloud/view/framing.hpp"
#include "ui/drawing_path.hpp"
#include "ui/view/gestures.hpp"
#include "ui/view/scale_bar.hpp"

namespace urchin::ui {

/// What a click or a drag does. Those up to the lasso select.
enum class Tool : std::uint8_t {
  point,
  patch,
  component,
  branch,
  similar,
  rectangle,
  lasso,
  viewpoint,
  ruler,
  section
};

/// A cut through the cloud. Distances are shares of the cloud's extent along the normal.
struct Clip {
  Vec3 normal;  ///< Points beyond `position` in this direction are hidden.
  float position = 0.5;
  float thickness = 1;  ///< Of what remains; at 1 there is no second plane.
  /// Where the cut, or the middle of a slab, lies at a position of 0.5; if absent, in the middle of the
  /// cloud.
  std::optional<project::Position> through{};
};

/// The cloud on the screen, with its legend and axes, and all that the mouse does to it.
class CloudView : public SceneView {
  Q_OBJECT

 public:
  CloudView(CloudDocument& document, bool interop_allowed, DrawingPath path = DrawingPath::automatic);

  void set_tool(Tool tool);
  void set_through(bool through) { through_ = through; }
  void set_clip(const std::optional<Clip>& clip);
  void show_axes(bool shown);
  void show_legend(bool shown);
  void show_scale(bool shown);
  /// Goes in among the points, or back to the view from before.
  void set_walking(bool walking);
  [[nodiscard]] bool is_walking() const { return before_walking_.has_value(); }
  /// Cuts a thin upright slab along a line on the screen, and looks at it squarely.
  void cut_section(const QLineF& line);

  /// To all the clouds on show, or to the current one.
  void fit();
  void fit_current();
  /// Between those corners, in the project's coordinates.
  void frame_box(const project::Position& low, const project::Position& high);
  void show_from_best_corner();
  void look_from(Vec3 direction);
  /// Also turns, or asks for a cut, if the selection is hidden.
  void frame_selection(Approach approach = Approach::as_now);
  /// Brings the point under the pointer to the middle; on foot, goes up to it.
  void pivot_at(QPointF place);
  /// As the tool that is in hand would, or the point tool if that does not select.
  void click(QPointF place, Qt::KeyboardModifiers keys);
  /// Selects what `tool` would, if the point under inspection were clicked.
  void select_around_probe(Tool tool, cloud::Selecting how = cloud::Selecting::replace);

  /// Looks at a place from outside, with its surroundings.
  void visit(const cloud::Place& place, float radius);

  /// In the project's coordinates.
  [[nodiscard]] CameraPose world_pose() const;
  void set_world_pose(CameraPose pose);
  /// Absent for a place behind the camera.
  [[nodiscard]] std::optional<QPointF> spot_of(const project::Position& position) const;
  /// Of that cloud's point under the pointer, whatever other clouds are before it.
  [[nodiscard]] std::optional<project::Position> position_at(QPointF place, project::ItemId item);
  /// Of the nearest point of any cloud.
  [[nodiscard]] std::optional<project::Position> position_at(QPointF place);
  /// In the open, before the current cloud's point under the pointer.
  [[nodiscard]] std::optional<project::Position> free_space_at(QPointF place);
  /// Where `position` goes if it is dragged by so many pixels across the picture.
  [[nodiscard]] project::Position dragged(const project::Position& position, QPointF drag) const;
  [[nodiscard]] Vec3 local_of(const project::Position& position) const;
  [[nodiscard]] ScaleBar scale_bar() const;
  /// Clicks go there and select nothing, until it is given an empty function.
  void divert_clicks(std::function<void(QPointF)> take) { take_click_ = std::move(take); }

 Q_SIGNALS:
  void shape_picked(std::uint32_t slot);
  /// With a tool that does not select.
  void used(urchin::ui::Tool tool, QPointF place);
  void line_drawn(const QLineF& line);
  void menu_requested(QPointF place);
  /// For whoever sets the clip.
  void clip_requested(const std::optional<urchin::ui::Clip>& clip);

 private:
  void rehearse_on_a_sample();
  void follow_frame();
  [[nodiscard]] std::vector<Vec3> outline() const;
  [[nodiscard]] std::vector<Vec3> current_outline() const;
  [[nodiscard]] std::optional<std::uint32_t> slot_at(QPointF place);
  void select_within(const QPolygonF& outline, Qt::KeyboardModifiers keys);

  CloudDocument& document_;
  Gestures* gestures_;
  cloud::LocalFrame frame_;  ///< The camera works in the current cloud's, which keeps floats precise there.
  project::ItemId framed_ = project::no_item;
  std::optional<Clip> clip_;
  bool is_cut_for_selection_ = false;
  std::optional<CameraPose> before_walking_;
  ScaleBar units_;  ///< The unit and the coordinate system of the current cloud.
  /// The marks before and after the last click, which may prove to be half of a double-click.
  std::array<std::shared_ptr<const cloud::Marks>, 2> around_click_;
  std::function<void(QPointF)> take_click_;
  Tool tool_ = Tool::point;
  bool through_ = false;
  bool has_axes_ = false;
  bool has_legend_ = false;
  bool has_scale_ = false;
};

}  // namespace urchin::ui
