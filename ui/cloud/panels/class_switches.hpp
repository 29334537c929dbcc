#pragma once

#include <QVBoxLayout>
#include <QWidget>

#include "ui/cloud/document/cloud_document.hpp"

namespace urchin::ui {

/// A switch for each class, with its colour and its size, while the cloud is coloured by its classes.
class ClassSwitches : public QWidget {
  Q_OBJECT

 public:
  explicit ClassSwitches(CloudDocument& document);

 private:
  void list_classes();
  void show_switches();

  CloudDocument& document_;
  QVBoxLayout* column_;
  std::vector<PointClass> listed_;
};

}  // namespace urchin::ui
