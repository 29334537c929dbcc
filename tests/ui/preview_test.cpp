#include <QCheckBox>
#include <QSlider>

#include "tests/support/files.hpp"
#include "tests/support/surveys.hpp"
#include "tests/ui/driven_window.hpp"
#include "ui/cloud/tools/box_handles.hpp"

namespace urchin::test {
namespace {

void open_points(DrivenWindow& window, Scratch& scratch, const char* name, const Positions& points) {
  window.open_and_settle(scratch.write(name, cloud::cloud_from_positions(points)));
}

void close_with(DrivenWindow& window, const char* button) {
  window.click(button);
  window.settle();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

DrivenWindow::Place place_of(Vec3 point) { return {point.x, point.y, point.z}; }

}  // namespace

/// The operations whose results the window shows before they are accepted, and the measurements.
class PreviewTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void cleaning_follows_its_slider_and_leaves_one_step_or_none() {
    Scratch scratch;
    DrivenWindow window({});
    Positions points = lump_scan(4000, 1);
    points.push_back({2, 0, 0});
    open_points(window, scratch, "a.ply", points);
    for (const char* button : {"discard", "apply"}) {
      window.trigger("cleanOperation");
      QCOMPARE(window.session().item().deleted.text(), "4000");
      VERIFY_CONTAINS(window.text("outcome"), "removed 1 point");
      window.child<QSlider>("thresholdSlider").setValue(0);
      window.settle();
      QCOMPARE_GT(window.session().item().deleted.count(), 100U);
      close_with(window, button);
      QCOMPARE(window.session().project().steps.size(), QString(button) == "apply" ? 2U : 1U);
      QVERIFY(!window.session().history().can_redo());
    }
    window.press("Ctrl+Z");
    QVERIFY(window.session().item().deleted.empty());
  }

  void a_crop_follows_the_handles_of_its_box() {
    Scratch scratch;
    DrivenWindow window({});
    open_points(window, scratch, "a.ply", sphere(4000, {0, 0, 0}, 1, 1).positions);
    window.trigger("cropOperation");
    QCOMPARE(window.session().item().kept_rows(), 4000U);
    QTest::mousePress(&window.view(), Qt::LeftButton, {}, window.place_of({0, 0, 1}));
    for (int step = 9; step >= 0; --step)
      QTest::mouseMove(&window.view(), window.place_of({0, 0, step / 10.0}));
    QTest::mouseRelease(&window.view(), Qt::LeftButton, {}, window.place_of({0, 0, 0}));
    window.settle();
    QCOMPARE_LT(std::abs(static_cast<int>(window.session().item().kept_rows()) - 2000), 80);
    window.child<QLineEdit>("box").setText("5,5,5,6,6,6");
    window.settle();
    VERIFY_CONTAINS(window.child<QDialog>().findChild<QLabel*>("notes")->text(), "leaves no point");
    QCOMPARE(window.session().project().steps.size(), 1U);
    close_with(window, "discard");
  }

  void scans_are_aligned_by_themselves_or_by_pairs_and_then_merged() {
    Scratch scratch;
    DrivenWindow window({});
    open_points(window, scratch, "a.ply", lump_scan(5000, 1));
    open_points(window, scratch, "b.ply", moved(lump_scan(5000, 2), project::shift_by({3, 0, 0})));
    const auto shift = [&window] { return window.session().item().transform.matrix[3]; };
    window.trigger("alignOperation");
    QCOMPARE_LT(std::abs(shift() + 3), 0.003);
    VERIFY_CONTAINS(window.text("outcome"), "· reliable");
    QCOMPARE(window.session().displays().size(), 2U);

    window.press("Alt+5");
    window.click("pickPairs");
    window.settle();
    QCOMPARE(shift(), 0);
    for (const Vec3 direction : {Vec3{0.6F, 0, 0.8F}, {0, 0.6F, 0.8F}, {-0.6F, 0, 0.8F}}) {
      window.click_at(place_of(on_lump(direction) + Vec3{3, 0, 0}));
      QTRY_VERIFY(window.text("outcome").contains("same spot on a.ply"));
      QTest::mouseClick(&window.view(), Qt::LeftButton, {}, window.place_of(place_of(on_lump(direction))));
      QTRY_VERIFY(!window.text("outcome").contains("same spot"));
    }
    close_with(window, "apply");
    QCOMPARE(window.session().project().steps.back()->arguments.size(), 3U);
    QCOMPARE_LT(std::abs(shift() + 3), 0.003);

    window.trigger("mergeOperation");
    close_with(window, "apply");
    QCOMPARE(window.session().item().rows(), 10'000U);
    QCOMPARE(window.session().displays().size(), 1U);
    window.press("Ctrl+Z");
    QCOMPARE(window.session().displays().size(), 2U);
  }

  void every_cloud_to_be_merged_has_a_whole_row() {
    Scratch scratch;
    DrivenWindow window({});
    for (const char* name : {"a.ply", "b.ply", "c.ply", "d.ply"})
      open_points(window, scratch, name, lump_scan(200, 1));
    window.trigger("mergeOperation");
    const auto boxes = window.child<QWidget>("otherItems").findChildren<QCheckBox*>();
    QCOMPARE(boxes.size(), 3);
    for (const QCheckBox* const box : boxes)
      QCOMPARE_GE(box->visibleRegion().boundingRect().height(), box->sizeHint().height());
    close_with(window, "apply");
    QCOMPARE(window.session().suggested_path(), scratch.path("merged"));
  }

  void a_comparison_with_a_mesh_is_to_its_surface_and_takes_a_tolerance() {
    Scratch scratch;
    DrivenWindow window({});
    window.open_and_settle(
        scratch.write("design.obj", "v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n"));
    open_points(window, scratch, "scan.ply",
                terrain_scan(4000, 1, 0, [](float x, float /*y*/) { return x < 0.5F ? -0.01F : -0.03F; }));
    window.trigger("nearestOperation");
    close_with(window, "apply");
    VERIFY_CONTAINS(window.legend().remark, "Mean -0.02");
    window.press("Esc");
    window.child<QLineEdit>("distanceTolerance").setFocus();
    window.type_in("distanceTolerance", "0.02");
    QTRY_VERIFY(window.view().hasFocus());
    VERIFY_CONTAINS(window.legend().swatches.at(0).name, "% within ±0.02");
    window.press("Alt+5");
    QCOMPARE_GT(window.colour_at({0.25, 0.5, -0.01}).green(),
                window.colour_at({0.25, 0.5, -0.01}).blue() + 15);
    QCOMPARE_GT(window.colour_at({0.75, 0.5, -0.03}).blue(),
                window.colour_at({0.75, 0.5, -0.03}).green() + 15);
  }
};

const auto preview_suite = Registration::of<PreviewTest>("preview");

}  // namespace urchin::test

#include "preview_test.moc"
