#pragma once

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QScrollArea>
#include <QSlider>

#include "ui/cloud/cloud_actions.hpp"
#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

/// How the cloud is drawn: its colours and their range, the layers, and the cut.
class DisplayPanel : public QScrollArea {
  Q_OBJECT

 public:
  DisplayPanel(CloudEditor& editor, CloudView& view, const CloudActions& actions);

 private:
  void add_colour_rows();
  void add_point_size();
  void add_clip_rows();
  QLayout* layer_switches();
  void list_colourings();
  void show_colouring();
  void take_range();
  void choose_clip(int index);
  void apply_clip();

  CloudEditor& editor_;
  CloudView& view_;
  const CloudActions& actions_;
  QFormLayout* form_ = nullptr;
  QComboBox* colourings_;
  QWidget* range_row_;
  QLineEdit* low_;
  QLineEdit* high_;
  QComboBox* clip_axes_;
  QSlider* clip_position_;
  QSlider* clip_thickness_;
  std::vector<Colouring> offered_;
  Vec3 clip_normal_{};
};

}  // namespace urchin::ui
