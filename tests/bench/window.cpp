// Times the real window, at 1920x1080, on the knot sample: urchin-bench-window POINTS.

#include <QAbstractButton>
#include <QDockWidget>
#include <QElapsedTimer>
#include <QTemporaryDir>
#include <QTest>
#include <algorithm>
#include <iostream>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "ui/application.hpp"
#include "ui/cloud/cloud_workspace.hpp"
#include "ui/cloud/view/cloud_view.hpp"
#include "ui/main_window.hpp"
#include "ui/view/graphics.hpp"

namespace {

using namespace urchin;
using Json = nlohmann::ordered_json;

template <class Work>
double milliseconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return milliseconds_since(start);
}

Json spread_of(std::vector<double> times) {
  std::ranges::sort(times);
  return {
      {"median", times[times.size() / 2]}, {"p95", times[times.size() * 95 / 100]}, {"worst", times.back()}};
}

class TimedWindow : public ui::MainWindow {
 public:
  TimedWindow()
      : workspace_(new ui::CloudWorkspace(jobs(), {})), view_(workspace_->findChild<ui::CloudView*>()) {
    add_workspace(workspace_);
    connect(this, &MainWindow::failed, this, [this](const QString& message) { failure_ = message; });
    connect(view_, &ui::SceneView::presented, this, [this] {
      ++frames_;
      similarity_on_screen_ = document().looks.similarity();
    });
    resize(1920, 1080);
    show();
    settle();
    QTest::qWait(500);
  }

  /// The time that `start` and all that follows from it take, and the longest wait of a 1 ms timer meanwhile.
  Json time_job(const std::function<void()>& start) {
    QTimer heart;
    QElapsedTimer since_beat;
    qint64 longest = 0;
    heart.setTimerType(Qt::PreciseTimer);
    connect(&heart, &QTimer::timeout, this, [&] { longest = std::max(longest, since_beat.restart()); });
    since_beat.start();
    heart.start(1);
    const double total = milliseconds_for([&] {
      start();
      settle();
    });
    return {{"total_ms", total}, {"longest_stall_ms", std::max(longest, since_beat.elapsed())}};
  }

  /// Once the card has given back the cache.
  std::size_t resident_bytes() {
    wait_until([this] { return document().reviewer.has_released(); });
    return session().model().device().bytes_in_use();
  }

  void trigger(const char* action) { findChild<QAction*>(action)->trigger(); }

  /// Leaves the view alone 1920x1080.
  void hide_panels() {
    for (QDockWidget* const dock : findChildren<QDockWidget*>()) dock->hide();
    resize(size() + QSize(0, 1080 - view_->height()));
    QTest::qWait(100);
    trigger("fit");
    settle();
  }

  Json time_turning() {
    constexpr int warm_up = 20;
    trigger("pointTool");
    QPoint place(400, 500);
    std::vector<double> times;
    times.reserve(warm_up + 100);
    QTest::mousePress(view_, Qt::LeftButton, {}, place);
    while (times.size() < times.capacity())
      times.push_back(time_to_screen([&] { QTest::mouseMove(view_, place += {8, 1}); }));
    const std::size_t sketched = view_->painter().sketched_points();
    QTest::mouseRelease(view_, Qt::LeftButton, {}, place);
    const Json still = time_job([] {});
    return {{"view", {view_->width(), view_->height()}},
            {"frame_ms", spread_of({times.begin() + warm_up, times.end()})},
            {"points_in_a_frame", sketched},
            {"until_still", still},
            {"points_when_still", view_->painter().refined_points()}};
  }

  /// From the click until the panel has the point, its neighbours and its path; and until they are drawn.
  Json time_picks() {
    std::vector<double> answers;
    std::vector<double> frames;
    const std::vector<Vec3>& outline = session().display().geometry->outline;
    for (std::size_t index = 0; index < 20; ++index) {
      const Spot spot = view_->camera().sight().spot_of(outline[index * outline.size() / 20]);
      frames.push_back(time_to_screen([&] {
        answers.push_back(milliseconds_for(
            [&] { QTest::mouseClick(view_, Qt::LeftButton, {}, QPointF(spot.x, spot.y).toPoint()); }));
      }));
      if (!selector().probe()) throw Error("a click on the cloud found no point");
      settle();
    }
    return {{"answer_ms", spread_of(answers)}, {"on_screen_ms", spread_of(frames)}};
  }

  /// With Find Similar, from the click until the heatmap is on the device, and until it is drawn. The first
  /// click also describes every point.
  Json time_similar() {
    trigger("similarTool");
    settle();
    const std::vector<Vec3>& outline = session().display().geometry->outline;
    std::vector<double> answers;
    std::vector<double> frames;
    for (std::size_t index = 0; index < 21; ++index) {
      const Spot spot = view_->camera().sight().spot_of(outline[index * outline.size() / 21]);
      answers.push_back(milliseconds_for([&, before = document().looks.similarity()] {
        QTest::mouseClick(view_, Qt::LeftButton, {}, QPointF(spot.x, spot.y).toPoint());
        wait_until([&] { return document().looks.similarity() != before; });
      }));
      // On a card, its frame may have come with it.
      frames.push_back(answers.back() + milliseconds_for([this] {
                         wait_until(
                             [this] { return similarity_on_screen_ == document().looks.similarity(); });
                       }));
      settle();
    }
    findChild<QAbstractButton*>("closeSimilar")->click();
    return {{"first_ms", frames.front()},
            {"answer_ms", spread_of({answers.begin() + 1, answers.end()})},
            {"on_screen_ms", spread_of({frames.begin() + 1, frames.end()})}};
  }

  /// Of a rectangle that is widened until it holds a million points, or all.
  Json time_flips() {
    trigger("rectangleTool");
    trigger("through");
    double selecting = 0;
    for (int right = 0; selector().tally().selected < 1'000'000 && right < view_->width();) {
      right += 12;
      QTest::mousePress(view_, Qt::LeftButton, {}, {1, 1});
      selecting = milliseconds_for(
          [&] { QTest::mouseRelease(view_, Qt::LeftButton, {}, {right, view_->height() - 1}); });
    }
    settle();
    std::vector<double> times;
    for (int round = 0; round < 10; ++round) {
      times.push_back(time_to_screen([this, round] { trigger(round % 2 == 0 ? "flip" : "undo"); }));
      settle();
    }
    return {{"points", selector().tally().selected},
            {"rectangle_ms", selecting},
            {"on_screen_ms", spread_of(times)},
            {"history_bytes", session().history().stored_bytes()}};
  }

  [[nodiscard]] const ui::CloudDocument& document() const { return workspace_->document(); }
  [[nodiscard]] const ui::ProjectSession& session() const { return document().session; }
  [[nodiscard]] const ui::Selector& selector() const { return document().selector; }
  [[nodiscard]] bool used_interop() const { return view_->route().uploaded_bytes == 0; }

 private:
  void wait_until(const std::function<bool()>& done) {
    QTimer wake;
    wake.start(5);
    while (!done() && failure_.isEmpty()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    if (!failure_.isEmpty()) throw Error(failure_.toStdString());
  }

  void settle() {
    wait_until([this] { return settled(); });
  }

  double time_to_screen(const std::function<void()>& act) {
    return milliseconds_for([&] {
      act();
      wait_until([this, before = frames_] { return frames_ > before; });
    });
  }

  ui::CloudWorkspace* workspace_;
  ui::CloudView* view_;
  QString failure_;
  int frames_ = 0;
  std::shared_ptr<const cloud::ShapeSimilarity> similarity_on_screen_;
};

Json run(std::size_t points) {
  const QTemporaryDir folder;
  const std::filesystem::path file = folder.filePath("knot.ply").toStdString();
  Notes notes;
  cloud::CloudWriter(file).write(
      cloud::cloud_from_positions(cloud::samples().front().generate(points).positions), Progress(), notes);

  TimedWindow window;
  Json report{{"renderer", ui::graphics().renderer.toStdString()}};
  // A large cloud takes minutes, so each part is named as it ends.
  const auto add = [&, start = std::chrono::steady_clock::now()](const char* part, Json figures) {
    std::cerr << part << " at " << milliseconds_since(start) << " ms: " << figures << '\n';
    report[part] = std::move(figures);
  };
  add("load", window.time_job([&] { window.open(file); }));
  add("compute", window.time_job([&] { window.trigger("computeNormals"); }));
  report["points"] = window.session().model().rows;
  report["device"] = window.session().model().device().info().name;
  add("resident_bytes", window.resident_bytes());
  report["interop"] = window.used_interop();
  add("pick", window.time_picks());
  add("similar", window.time_similar());
  window.hide_panels();
  add("turn", window.time_turning());
  add("flip", window.time_flips());
  add("lines", window.time_job([&] {
    for (const char* layer : {"normals", "links", "tree"}) window.trigger(layer);
  }));
  add("turn_with_lines", window.time_turning());
  add("recompute", window.time_job([&] { window.trigger("computeNormals"); }));
  return report;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const ui::Application application(argc, argv, ui::Application::Memory::none);
    const std::size_t points = QApplication::arguments().value(1).toULongLong();
    if (points == 0) throw Error("usage: urchin-bench-window POINTS");
    std::cout << run(points).dump() << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-window: " << error.what() << '\n';
    return 1;
  }
}
