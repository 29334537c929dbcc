#include <QDockWidget>
#include <QDropEvent>
#include <QHeaderView>
#include <QMimeData>
#include <QSlider>
#include <QTableView>
#include <QTreeWidget>

#include "tests/gpu/drafts.hpp"
#include "tests/support/pixels.hpp"
#include "tests/ui/driven_window.hpp"
#include "ui/cloud/view/detail.hpp"
#include "ui/theme.hpp"

namespace urchin::test {
namespace {

/// A flat square of side 99 far from the origin: red and early on the left, green and late on the right.
std::filesystem::path write_field(Scratch& scratch) {
  QString text = "x,y,z,red,green,blue,time,<b>name\n";
  for (int y = 0; y < 100; ++y) {
    for (int x = 0; x < 100; ++x)
      text += QString::asprintf("%d.125,%d,7,%d,%d,0,%d.5,p%d\n", 694000 + x, y, x < 50 ? 255 : 0,
                                x < 50 ? 0 : 255, 1'500'000'000 + x, x);
  }
  return scratch.write("field.csv", text.toStdString());
}

QString fact(DrivenWindow& window, const QString& name) {
  const auto rows = window.child<QTreeWidget>("facts").findItems(name, Qt::MatchExactly);
  return rows.empty() ? QString() : rows.front()->text(1);
}

}  // namespace

/// Seeing and understanding: colours, the camera, the panels, and what is remembered.
class LooksTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_flat_cloud_from_above_is_not_darkened_by_eye_dome_lighting() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(write_field(scratch));
    window.press("Alt+5");
    window.press("O");
    const QColor lit = window.colour_at({694050, 50, 7});
    QCOMPARE_GT(lit.value(), 170);
    window.press("E");
    QCOMPARE_LE(window.colour_at({694050, 50, 7}).value() - lit.value(), 2);
  }

  void colours_follow_the_files_fields_and_their_range() {
    Scratch scratch;
    DrivenWindow window({});
    window.open_and_settle(write_field(scratch));
    window.press("Alt+5");
    auto& colouring = window.child<QComboBox>("colouring");
    colouring.setCurrentText("File's colours");
    QCOMPARE_LT(std::abs(window.colour_at({694010, 50, 7}).hue()), 5);
    QCOMPARE_LT(std::abs(window.colour_at({694090, 50, 7}).hue() - 120), 5);

    colouring.setCurrentText("Field time");
    QCOMPARE_GT(window.colour_at({694090, 50, 7}).green(), window.colour_at({694040, 50, 7}).green() + 40);
    const auto scale = [&window] { return window.legend().scale.value_or(ui::Legend::Scale()); };
    QCOMPARE(scale().low, "1500000001.5");
    window.type_in("low", "1500000010");
    window.type_in("high", "1500000020");
    QCOMPARE(scale().high, "1500000020");
    QCOMPARE(scale().histogram.back(), 8000);
    QCOMPARE_LT(std::abs(window.colour_at({694090, 50, 7}).hue() - window.colour_at({694040, 50, 7}).hue()),
                2);
    window.click("selectRange");
    QCOMPARE(window.selector().tally().selected, 1000U);
    window.type_in("low", "early");
    VERIFY_CONTAINS(window.text("bannerText"), "two finite numbers");
  }

  void a_click_shows_the_points_own_digits_and_draws_its_neighbours() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(write_field(scratch));
    window.press("Alt+5");
    QCOMPARE(count_hue(window.picture(), ui::cloud_colours::tree), 0);
    window.click_at({694030.125, 20, 7});
    QCOMPARE(fact(window, "Row"), "2030");
    QCOMPARE(fact(window, "x"), "694030.125");
    QCOMPARE(fact(window, "time"), "1500000030.5");
    QCOMPARE(fact(window, "<b>name"), "p30");
    VERIFY_CONTAINS(fact(window, "Normal"), ", 1.000");
    VERIFY_CONTAINS(window.text("path"), "At the weakest");
    for (const QColor& colour :
         {ui::cloud_colours::link, ui::cloud_colours::tree, ui::cloud_colours::doubtful})
      QCOMPARE_GT(count_hue(window.picture(), colour), 93);

    QTest::mouseDClick(&window.view(), Qt::LeftButton, {}, window.place_of({694030.125, 20, 7}));
    QCOMPARE_LE((window.place_of({694030.125, 20, 7}) - window.view().rect().center()).manhattanLength(), 3);
  }

  void results_are_compared_with_the_last_and_with_the_file() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(
        scratch.write("ball.ply", cloud::cloud_from_positions(sphere(3000, {0, 0, 0}, 1, 1).positions)));
    const auto outward = window.export_as(scratch.path("outward.ply"));
    window.child<QComboBox>("orient").setCurrentText("Face a viewpoint");
    window.type_in("viewpoint", "0,0,0");
    const auto remark_on = [&window](const char* comparison) {
      window.child<QComboBox>("colouring").setCurrentText(comparison);
      window.settle();
      return window.legend().remark;
    };
    VERIFY_CONTAINS(remark_on("Change from previous"), "3,000 flipped; median 179.");
    QCOMPARE_GT(count_hue(window.picture(), ui::cloud_colours::doubtful), 170'000);
    window.open_and_settle(outward);
    VERIFY_CONTAINS(remark_on("Change from file"), "3,000 flipped; median 179.");
    window.press("Ctrl+A");
    window.press("X");
    QVERIFY(remark_on("Change from file").startsWith("0 flipped; median 0."));
  }

  void a_clip_shows_the_inside_and_a_slab_only_a_ring() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(
        scratch.write("ball.ply", cloud::cloud_from_positions(sphere(5000, {0, 0, 0}, 1, 1).positions)));
    window.press("S");
    QCOMPARE_LT(std::abs(window.colour_at({0, 0, 0}).hue() - ui::cloud_colours::back.hue()), 8);
    window.child<QSlider>("clipThickness").setValue(60);
    QCOMPARE_LT(window.colour_at({0, 0, 0}).value(), 50);
    window.press("S");
    QCOMPARE_LT(std::abs(window.colour_at({0, 0, 0}).hue() - ui::cloud_colours::front.hue()), 8);
  }

  void the_region_list_sorts_selects_and_frames() {
    Scratch scratch;
    DrivenWindow window;
    const auto balls = joined(sphere(6000, {0, 0, 0}, 2, 1), sphere(700, {0, 9, 0}, 0.5, 2));
    window.open_and_settle(scratch.write("two.ply", cloud::cloud_from_positions(balls.positions)));
    window.press("Alt+1");
    auto& table = window.child<QTableView>("regions");
    QCOMPARE(table.model()->index(0, 1).data(), "6,000");
    QTest::mouseClick(table.horizontalHeader()->viewport(), Qt::LeftButton, {},
                      {table.columnViewportPosition(1) + 20, 8});
    QCOMPARE(table.model()->index(0, 1).data(), "700");
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, {20, 8});
    QCOMPARE(window.selector().tally().selected, 700U);
    // It was behind the large one.
    window.settle();
    QTest::mouseClick(&window.view(), Qt::LeftButton, {}, window.view().rect().center());
    QCOMPARE_GE(window.selector().probe()->point.row, 6000U);
  }

  void detail_keeps_to_its_budget_and_favours_what_is_near() {
    const auto device = open_chosen_device();
    const auto model = cloud::model_of(*device, {sphere(200'000, {0, 0, 0}, 1, 1).positions}, Progress());
    const auto drawn = [&model](const Sight& sight, std::size_t budget, float least_z = -2) {
      std::size_t points = 0;
      for (const ui::TileDetail detail : ui::choose_detail(*model, sight, budget))
        points += model->tiles[detail.tile].middle.z > least_z ? ui::points_drawn(*model, detail) : 0;
      return points;
    };
    Sight sight = from_above();
    QCOMPARE(drawn(sight, 200'000), 200'000U);
    QCOMPARE_LE(drawn(sight, 20'000), 20'000U);
    QCOMPARE_GT(drawn(sight, 20'000), 17'000U);
    QCOMPARE_GT(drawn(sight, 20'000, 0), 11'000U);
    sight.focal = 8000;
    QCOMPARE_LT(drawn(sight, 200'000), 20'000U);
  }

  void settings_docks_and_recent_files_outlast_the_window() {
    Scratch scratch;
    {
      DrivenWindow window;
      QMimeData drop;
      drop.setUrls({QUrl::fromLocalFile(QString::fromStdString(write_field(scratch).string()))});
      QDragEnterEvent enter(QPointF(50, 50), Qt::CopyAction, &drop, Qt::LeftButton, {});
      QDropEvent release({50, 50}, Qt::CopyAction, &drop, Qt::LeftButton, {});
      for (QEvent* const event : std::initializer_list<QEvent*>{&enter, &release})
        QCoreApplication::sendEvent(&window, event);
      QCOMPARE_LT(window.picture().pixelColor(2, 2).value(), 60);
      window.child<QAction>("Light").trigger();
      QCOMPARE_GT(window.picture().pixelColor(2, 2).value(), 230);
      window.press("Ctrl+2");
      window.press("Ctrl+6");
      window.child<QDockWidget>("pointDock").close();
      window.child<QDockWidget>("cloudDock").setFloating(true);
      QVERIFY(window.close());
    }
    DrivenWindow window({.compute_on_open = true}, DrivenWindow::Memory::kept);
    QCOMPARE(ui::chosen_theme(), ui::Theme::light);
    QVERIFY(!window.child<QDockWidget>("cloudDock").isVisible());
    window.click("recentFile");
    window.settle();
    QCOMPARE(window.child<QComboBox>("colouring").currentText(), "Confidence");
    QVERIFY(window.document().looks.style().normals && window.child<QDockWidget>("cloudDock").isFloating());
    QVERIFY(!window.child<QDockWidget>("pointDock").isVisible() &&
            window.child<QDockWidget>("displayDock").isVisible());
    window.child<QAction>("Dark").trigger();
  }

  void every_key_has_one_meaning_and_is_listed() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(scratch.write("a.xyz", "1 2 3\n"));
    QList<QKeySequence> keys;
    for (const QAction* const action : window.findChildren<QAction*>()) keys << action->shortcuts();
    window.press("F1");
    QStringList listed{"Ctrl+Y"};
    for (const QLabel* const label : window.child<QDialog>("shortcuts").findChildren<QLabel*>())
      listed << label->text();
    QCOMPARE_GT(keys.size(), 40);
    for (const QKeySequence& key : keys)
      QVERIFY2(keys.count(key) == 1 && listed.contains(key.toString()), qPrintable(key.toString()));
  }
};

const auto looks_suite = Registration::of<LooksTest>("looks");

}  // namespace urchin::test

#include "looks_test.moc"
