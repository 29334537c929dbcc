#pragma once

#include <QAbstractButton>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>

#include "core/error.hpp"
#include "tests/support/suite.hpp"
#include "ui/cloud/cloud_workspace.hpp"
#include "ui/main_window.hpp"
#include "ui/view/scene_view.hpp"

namespace urchin::test {

/// The real window on the chosen back end, worked with mouse and keys.
class DrivenWindow : public ui::MainWindow {
 public:
  explicit DrivenWindow(const ui::Settings& settings = {.compute_on_open = true})
      : workspace_(new ui::CloudWorkspace(jobs(), settings)) {
    add_workspace(workspace_);
    child<QComboBox>("backend").setCurrentIndex(static_cast<int>(chosen_backend()));
    resize(1100, 760);
    show();
    if (!QTest::qWaitForWindowExposed(this)) throw Error("the window did not appear");
  }

  template <class Widget>
  Widget& child(QAnyStringView name = {}) {
    auto* const found = findChild<Widget*>(name);
    if (found == nullptr) throw Error("no widget called " + name.toString().toStdString());
    return *found;
  }

  [[nodiscard]] ui::CloudWorkspace& workspace() const { return *workspace_; }
  ui::SceneView& view() { return child<ui::SceneView>(); }
  QString text(const char* label) { return child<QLabel>(label).text(); }

  void settle() const {
    if (!QTest::qWaitFor([this] { return settled(); }, 120'000)) throw Error("the window did not settle");
  }

  void open_and_settle(const std::filesystem::path& path) {
    open(path);
    settle();
  }

  void click(const char* button) {
    QTest::mouseClick(&child<QAbstractButton>(button), Qt::LeftButton, {}, {8, 8});
  }

  /// Types a name into the file dialog that is open, and confirms it.
  void choose_file(const std::filesystem::path& path) {
    auto& name = child<QLineEdit>("fileNameEdit");
    name.setText(QString::fromStdString(path.string()));
    QTest::keyClick(&name, Qt::Key_Return);
  }

  QImage picture() {
    settle();
    return view().grabFramebuffer();
  }

 private:
  ui::CloudWorkspace* workspace_;
};

}  // namespace urchin::test
