#pragma once

#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <QTreeWidget>

#include "ui/cloud/document/shape_finder.hpp"
#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

/// How large a shape is, how alike a match must be, and where the matches are.
class SimilarPanel : public QWidget {
  Q_OBJECT

 public:
  SimilarPanel(CloudDocument& document, ShapeFinder& finder, CloudView& view);

 private:
  [[nodiscard]] QWidget* make_form();
  void show_radius();
  void take_radius();
  [[nodiscard]] float radius_at(int step) const;
  void list_places();

  CloudDocument& document_;
  ShapeFinder& finder_;
  QSlider* radius_slider_;
  QLineEdit* radius_;
  QSlider* threshold_;
  QLabel* percentage_;
  QLabel* invitation_;
  QWidget* findings_;
  QLabel* summary_;
  QTreeWidget* places_;
};

}  // namespace urchin::ui
