#include <QDir>
#include <QSignalSpy>
#include <QThreadPool>

#include <malloc.h>

#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"
#include "tests/ui/driven_window.hpp"

namespace urchin::test {
namespace {

struct Holdings {
  std::int64_t heap;
  std::int64_t card;  ///< Less a constant.
  qsizetype files;
  qsizetype objects;
};

Holdings holdings_of(const DrivenWindow& window, const gpu::Device& probe) {
  window.settle();
  QTest::qWait(300);  // for work that waits until the user pauses
  window.settle();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  QThreadPool::globalInstance()->waitForDone();
  const struct mallinfo2 heap = ::mallinfo2();
  const std::size_t room_on_card = probe.backend() == gpu::Backend::cuda ? probe.room() : 0;
  return {static_cast<std::int64_t>(heap.uordblks + heap.hblkhd), -static_cast<std::int64_t>(room_on_card),
          QDir("/proc/self/fd").entryList(QDir::AllEntries | QDir::System).size(),
          window.findChildren<QObject*>().size()};
}

}  // namespace

class EnduranceTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void two_hundred_rounds_of_open_compute_and_cancel_leave_nothing() {
    Scratch scratch;
    const auto path =
        scratch.write("a.ply", cloud::cloud_from_positions(sphere(4000, {0, 0, 0}, 1, 1).positions));
    DrivenWindow window(ui::Settings{});
    const QSignalSpy failures(&window, &ui::MainWindow::failed);
    const QSignalSpy cancellations(&window.jobs(), &ui::JobRunner::cancelled);
    // Each round is cancelled at another of the job's reports, but every tenth runs to its end.
    int reports_left = 0;
    connect(&window.jobs(), &ui::JobRunner::progressed, this, [&] {
      if (--reports_left == 0) window.jobs().cancel();
    });
    const auto play = [&](int rounds) {
      for (int round = 1; round <= rounds; ++round) {
        reports_left = 0;
        window.open_afresh(path);
        reports_left = round % 10 == 0 ? 0 : 1 + round % 23;
        window.press("F5");
      }
    };
    const auto probe = open_chosen_device();
    play(20);
    const Holdings before = holdings_of(window, *probe);
    play(100);
    const Holdings halfway = holdings_of(window, *probe);
    play(100);
    const Holdings after = holdings_of(window, *probe);
    qInfo("%lld cancelled; the heap grew by %ld bytes, and the card's use by %ld and then %ld",
          cancellations.size(), after.heap - before.heap, halfway.card - before.card,
          after.card - halfway.card);
    QCOMPARE(failures.size(), 0);
    QCOMPARE_GT(cancellations.size(), 100);
    QVERIFY(window.result() != nullptr);
    // Keeping only the positions of each round would take ten times this.
    QCOMPARE_LT(after.heap - before.heap, 1'000'000);
    // The card's use can take one step of 64 KiB, less than one round's points and normals. A leak goes on.
    QCOMPARE_LE(after.card - before.card, 65'536);
    QCOMPARE_LE(std::min(halfway.card - before.card, after.card - halfway.card), 0);
    QCOMPARE_LE(after.files, before.files);
    QCOMPARE(after.objects, before.objects);
  }

  void a_device_that_runs_out_under_the_hand_loses_nothing() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(
        scratch.write("a.ply", cloud::cloud_from_positions(sphere(1000, {0, 0, 0}, 1, 1).positions)));
    const QImage first = window.picture();
    const QSignalSpy failures(&window, &ui::MainWindow::failed);
    gpu::Device& device = window.session().model().device();
    for (std::int64_t allowed = 0;; ++allowed) {
      const qsizetype failed_before = failures.size();
      const std::size_t steps = window.session().history().place();
      device.limit_allocations(allowed);
      window.click_at({0, 0, 0});
      for (const char* keys : {"X", "Ctrl+2", "Ctrl+2"}) window.press(keys);
      device.limit_allocations(INT64_MAX);
      if (window.session().history().place() > steps) window.press("Ctrl+Z");
      window.press("Esc");
      QCOMPARE(window.selector().tally().flipped, 0U);
      window.child<ui::Banner>().hide();
      QTest::qWait(1);  // the view takes its room back
      QVERIFY2(window.picture() == first, qPrintable(QString::number(allowed)));
      if (failures.size() == failed_before) break;
      VERIFY_CONTAINS(failures.back().front().toString(), "ran out of memory");
    }
    QCOMPARE_GT(failures.size(), 10);
  }
};

const auto endurance_suite = Registration::of<EnduranceTest>("endurance");

}  // namespace urchin::test

#include "endurance_test.moc"
