#pragma once

#include <QFrame>
#include <QLabel>
#include <QPushButton>

#include "ui/cloud/document/project_session.hpp"

namespace urchin::ui {

/// A strip above the view, for a result whose side is doubtful. It stays once answered, so that the
/// other answer can be tried.
class SideQuestion : public QFrame {
  Q_OBJECT

 public:
  explicit SideQuestion(ProjectSession& session);

 private:
  QPushButton* add_answer(const QString& title, const QString& help, const char* name, cloud::SeenFrom word);
  void follow_project();

  ProjectSession& session_;
  QLabel* reason_;
  QPushButton* inside_ = nullptr;
  QPushButton* outside_ = nullptr;
};

}  // namespace urchin::ui
