#pragma once

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QScrollArea>
#include <QSlider>

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

/// How the cloud is drawn: its colours and their range, the layers, and the cut.
class DisplayPanel : public QScrollArea {
  Q_OBJECT

 public:
  DisplayPanel(CloudDocument& document, CloudView& view, const CloudActions& actions);

  /// The positions of the controls that have no action.
  struct Sliders {
    int point_size;
    int clip_axis;
    Vec3 clip_normal;
    int clip_position;
    int clip_thickness;
    std::optional<project::Position> clip_through{};
  };

  [[nodiscard]] Sliders sliders() const;
  void set_sliders(const Sliders& sliders);

 private:
  void add_colour_rows();
  void add_point_size();
  void add_clip_rows();
  QLayout* layer_switches();
  void list_colourings();
  void show_colouring();
  void take_range();
  void choose_clip(int index);
  void take_clip(const std::optional<Clip>& clip);
  void apply_clip();

  CloudDocument& document_;
  CloudView& view_;
  const CloudActions& actions_;
  QFormLayout* form_ = nullptr;
  QComboBox* colourings_;
  QWidget* range_row_;
  QLineEdit* low_;
  QLineEdit* high_;
  QSlider* point_size_ = nullptr;
  QComboBox* clip_axes_;
  QSlider* clip_position_;
  QSlider* clip_thickness_;
  std::vector<Colouring> offered_;
  Vec3 clip_normal_{};
  std::optional<project::Position> clip_through_;
};

}  // namespace urchin::ui
