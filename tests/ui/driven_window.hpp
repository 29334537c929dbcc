#pragma once

#include <QAbstractButton>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QSettings>
#include <QWindow>

#include "core/error.hpp"
#include "tests/support/suite.hpp"
#include "ui/cloud/cloud_workspace.hpp"
#include "ui/main_window.hpp"
#include "ui/view/scene_view.hpp"

namespace urchin::test {

/// The real window on the chosen back end, worked with mouse and keys.
class DrivenWindow : public ui::MainWindow {
 public:
  enum class Memory : std::uint8_t { cleared, kept };

  explicit DrivenWindow(const ui::Settings& settings = {.compute_on_open = true},
                        Memory memory = Memory::cleared)
      : DrivenWindow(with_memory(settings, memory), Prepared()) {}

  template <class Widget>
  Widget& child(QAnyStringView name = {}) {
    auto* const found = findChild<Widget*>(name);
    if (found == nullptr) throw Error("no widget called " + name.toString().toStdString());
    return *found;
  }

  [[nodiscard]] ui::CloudWorkspace& workspace() const { return *workspace_; }
  [[nodiscard]] const ui::CloudDocument& document() const { return workspace_->document(); }
  [[nodiscard]] const ui::ProjectSession& session() const { return document().session; }
  [[nodiscard]] const ui::Selector& selector() const { return document().selector; }
  /// Null until the current cloud has been computed.
  [[nodiscard]] const cloud::Model* result() const {
    return session().model().computed ? &session().model() : nullptr;
  }
  ui::SceneView& view() { return child<ui::CloudView>(); }
  QString text(const char* label) { return child<QLabel>(label).text(); }

  void settle() const {
    if (!QTest::qWaitFor([this] { return settled(); }, 120'000)) throw Error("the window did not settle");
  }

  void open_and_settle(const std::filesystem::path& path) {
    open(path);
    settle();
  }

  /// As the first cloud of a new project.
  void open_afresh(const std::filesystem::path& path) {
    workspace_->opener().open({{path, {}, ui::ProjectOpener::Request::Role::first}});
    if (workspace_->has_unsaved_work()) answer("discardEdits");
    settle();
  }

  void trigger(const char* action) {
    child<QAction>(action).trigger();
    settle();
  }

  void click(const char* button) {
    QTest::mouseClick(&child<QAbstractButton>(button), Qt::LeftButton, {}, {8, 8});
  }

  /// Types a name into the file dialog that is open, and confirms it.
  void choose_file(const std::filesystem::path& path) {
    auto& name = *open_dialog<QFileDialog>().findChild<QLineEdit*>("fileNameEdit");
    name.setText(QString::fromStdString(path.string()));
    QTest::keyClick(&name, Qt::Key_Return);
  }

  /// Presses a button of the question that is open.
  void answer(const char* button) {
    QTest::mouseClick(open_dialog<QMessageBox>().findChild<QAbstractButton*>(button), Qt::LeftButton);
    QTest::qWait(1);
    if (isVisible()) settle();
  }

  /// Through Ctrl+E and the dialog.
  std::filesystem::path export_as(const std::filesystem::path& path) {
    press("Ctrl+E");
    choose_file(path);
    settle();
    return path;
  }

  /// A key, as in "Ctrl+Z"; then waits for what it starts.
  void press(const char* keys) {
    activateWindow();
    if (!QTest::qWaitForWindowActive(this)) throw Error("the window did not get the keyboard");
    if (view().isVisible()) view().setFocus();
    // Through the window system's path, so that Qt knows which modifiers are down.
    QTest::keySequence(windowHandle(), QKeySequence(keys));
    settle();
  }

  void type_in(const char* field, const char* text) {
    auto& line = child<QLineEdit>(field);
    line.selectAll();
    QTest::keyClicks(&line, text);
    QTest::keyClick(&line, Qt::Key_Return);
    settle();
  }

  using Place = std::array<double, 3>;  ///< In the cloud's own coordinates.

  QPoint place_of(const Place& place) {
    const cloud::LocalFrame& frame = session().local();
    const auto local = [&](std::size_t axis) {
      return static_cast<float>((place.at(axis) - frame.origin.at(axis)) / frame.unit);
    };
    const Spot spot = view().camera().sight().spot_of({local(0), local(1), local(2)});
    return QPointF(spot.x, spot.y).toPoint();
  }

  QColor colour_at(const Place& place) { return picture().pixelColor(place_of(place) * devicePixelRatio()); }

  void click_at(const Place& place, Qt::KeyboardModifiers keys = {}) {
    QTest::mouseClick(&view(), Qt::LeftButton, keys, place_of(place));
    settle();
  }

  /// Drags with the left button from place to place.
  void lasso(const std::vector<Place>& corners) {
    QTest::mousePress(&view(), Qt::LeftButton, {}, place_of(corners.front()));
    for (const Place& corner : corners) QTest::mouseMove(&view(), place_of(corner));
    QTest::mouseRelease(&view(), Qt::LeftButton, {}, place_of(corners.back()));
    settle();
  }

  [[nodiscard]] ui::Legend legend() const {
    return legend_for(document().looks.colour_map(), document().looks.range());
  }

  /// Those that the Normals panel lists.
  std::size_t pins() { return child<ui::ValueList>("pinList").values().size(); }

  /// Without the legend and the axes.
  QImage picture() {
    settle();
    return view().image(false);
  }

 private:
  struct Prepared {};

  /// Runs before the base class reads what was remembered.
  static ui::Settings with_memory(const ui::Settings& settings, Memory memory) {
    if (memory == Memory::cleared) QSettings().clear();
    return settings;
  }

  DrivenWindow(const ui::Settings& settings, Prepared /*prepared*/)
      : workspace_(new ui::CloudWorkspace(jobs(), settings)) {
    add_workspace(workspace_);
    child<QComboBox>("backend").setCurrentIndex(static_cast<int>(chosen_backend()));
    resize(1240, 800);
    show();
    if (!QTest::qWaitForWindowExposed(this)) throw Error("the window did not appear");
  }

  template <class Dialog>
  Dialog& open_dialog() {
    for (Dialog* const dialog : findChildren<Dialog*>()) {
      if (dialog->isVisible()) return *dialog;
    }
    throw Error("no such dialog is open");
  }

  ui::CloudWorkspace* workspace_;
};

}  // namespace urchin::test
