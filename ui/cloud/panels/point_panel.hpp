#pragma once

#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>

#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

/// The point that was clicked: what the file says of it, and why it faces as it does.
class PointPanel : public QWidget {
  Q_OBJECT

 public:
  PointPanel(const CloudDocument& document, CloudView& view);

 private:
  void describe();
  void add_fact(const QString& name, const QString& value);
  void add_position(std::uint32_t row);
  void add_orientation(const cloud::Probe& probe);
  void add_fields(std::uint32_t row);

  const CloudDocument& document_;
  QLabel* hint_;
  QLabel* path_;
  QWidget* buttons_;
  QTreeWidget* facts_;
};

}  // namespace urchin::ui
