#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSlider>

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/document/cloud_document.hpp"

namespace urchin::ui {

/// For a cloud, the options of its mesh and their preview. For a mesh, its figures.
class MeshPanel : public QScrollArea {
  Q_OBJECT

 public:
  MeshPanel(CloudDocument& document, const CloudActions& actions);

 private:
  void add_options(QVBoxLayout& page);
  /// In the cloud's units; nothing at the two ends of the slider.
  [[nodiscard]] std::optional<double> trim_distance() const;
  [[nodiscard]] project::Arguments arguments() const;
  void follow_options();
  void describe();

  CloudDocument& document_;
  const CloudActions& actions_;
  QWidget* options_ = new QWidget;
  QWidget* figures_ = new QWidget;
  QLineEdit* cell_ = new QLineEdit;
  QLineEdit* triangles_ = new QLineEdit;
  QSlider* trim_ = new QSlider(Qt::Horizontal);
  QLabel* trim_text_;
  QLabel* notes_;
  std::vector<std::pair<std::string, QLabel*>> findings_;  ///< By their names in a step.
};

}  // namespace urchin::ui
