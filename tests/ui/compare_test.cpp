#include <QTreeWidget>

#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"
#include "tests/ui/driven_window.hpp"

namespace urchin::test {
namespace {

/// A square of side 59 far from the origin. With `stepped`, its left half is 4 lower and its right 8 higher;
/// without, it has normals that face up.
std::filesystem::path write_floor(Scratch& scratch, bool stepped) {
  QString text = stepped ? "x,y,z\n" : "x,y,z,nx,ny,nz\n";
  for (int y = 0; y < 60; ++y) {
    for (int x = 0; x < 60; ++x) {
      text += QString::asprintf("%d.125,%d,", 694000 + x, y);
      text += stepped ? QString::asprintf("%d\n", x < 30 ? -4 : 8) : "0,0,0,1\n";
    }
  }
  return scratch.write(stepped ? "steps.csv" : "<b>floor.csv", text.toStdString());
}

void compare_steps_with_floor(DrivenWindow& window, Scratch& scratch) {
  window.open_and_settle(write_floor(scratch, true));
  window.press("Ctrl+D");
  window.choose_file(write_floor(scratch, false));
  window.settle();
}

constexpr DrivenWindow::Place low_step{694015.125, 30, -4};
constexpr DrivenWindow::Place high_step{694045.125, 30, 8};

}  // namespace

/// Distances to a second cloud, and clouds that are computed in tiles.
class CompareTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_second_cloud_gives_a_heatmap_with_its_figures() {
    Scratch scratch;
    DrivenWindow window(ui::Settings{});
    compare_steps_with_floor(window, scratch);
    QVERIFY(window.child<QLabel>("meanDistance").isVisible());
    VERIFY_CONTAINS(window.text("reference"), "<b>floor.csv");
    QCOMPARE(window.text("meanDistance"), "6");
    QCOMPARE(window.text("rmsDistance"), "6.3246");
    QCOMPARE(window.text("maximumDistance"), "8");
    QCOMPARE(window.text("signedMean"), "+2");
    const ui::Legend::Scale scale = window.legend().scale.value_or(ui::Legend::Scale());
    QCOMPARE(scale.low + ' ' + scale.high, "-8 8");
    QCOMPARE(std::ranges::count(scale.histogram, 1800), 2);

    window.press("Alt+5");
    window.press("Ctrl+9");
    QCOMPARE_GT(window.colour_at(low_step).blue(), window.colour_at(low_step).red() + 50);
    QCOMPARE_GT(window.colour_at(high_step).red(), window.colour_at(high_step).blue() + 50);
    window.click_at(low_step);
    const auto facts = window.child<QTreeWidget>("facts").findItems("Distance", Qt::MatchExactly);
    QCOMPARE(facts.at(0)->text(1), "-4");
  }

  void links_and_the_reference_are_drawn_when_asked_for() {
    Scratch scratch;
    DrivenWindow window(ui::Settings{});
    compare_steps_with_floor(window, scratch);
    window.press("Alt+1");
    window.press("O");
    // From the front, only the links fill the gap between the upper step and the floor.
    const QRect gap(window.place_of({694033, 30, 6}), window.place_of({694057, 30, 2}));
    const QRect floor = QRect(window.place_of({694003, 30, 1}), window.place_of({694027, 30, -1}));
    const QImage linked = window.picture();
    window.press("Ctrl+9");
    const QImage bare = window.picture();
    QVERIFY(linked.copy(gap) != bare.copy(gap));
    window.press("Ctrl+0");
    QVERIFY(window.picture().copy(floor) != bare.copy(floor));
    QCOMPARE(window.picture().copy(gap), bare.copy(gap));
  }

  void figures_follow_deletions_and_outlast_computing() {
    Scratch scratch;
    DrivenWindow window(ui::Settings{});
    compare_steps_with_floor(window, scratch);
    window.type_in("low", "0");
    window.click("selectRange");
    window.press("Del");
    QCOMPARE(window.text("maximumDistance"), "4");
    window.press("F5");
    QCOMPARE(window.legend().remark, "Mean -4 · σ 0 · -4 to -4");
    const Table points = load(window.export_as(scratch.path("out.ply"))).points;
    QCOMPARE(values_of(points, "distance"), std::vector<double>(1800, -4));

    window.workspace().exporter().export_to(scratch.path("links.csv"), ui::Exported::matches);
    window.settle();
    const std::string links = contents_of(scratch.path("links.csv"));
    QVERIFY(links.starts_with("query,rank,index,distance\n0,0,0,4\n") &&
            links.ends_with("\n1799,0,3569,4\n"));

    window.press("Ctrl+Shift+D");
    VERIFY_CONTAINS(window.text("reference"), "steps.csv");
    QCOMPARE(window.legend().title, "Signed distance");
  }

  void the_clouds_swap_and_a_failure_keeps_the_comparison() {
    Scratch scratch;
    DrivenWindow window(ui::Settings{});
    compare_steps_with_floor(window, scratch);
    window.click("swapButton");
    window.settle();
    QCOMPARE(window.session().item().name, "<b>floor.csv");
    QCOMPARE(window.legend().title, "Distance");
    QCOMPARE(window.text("signedMean"), "no reference normals");

    window.press("Ctrl+D");
    window.choose_file(scratch.write("bad.ply", "ply\nnonsense"));
    window.settle();
    VERIFY_CONTAINS(window.text("bannerText"), "bad.ply");
    QCOMPARE(window.legend().title, "Distance");
    window.click("stopButton");
    window.settle();
    QCOMPARE(window.legend().title, "Side facing you");
    QVERIFY(!window.child<QLabel>("meanDistance").isVisible());
  }

  void a_cloud_too_large_for_its_device_opens_and_can_be_mended() {
    Scratch scratch;
    const SampledSurface ball = sphere(30'000, {0, 0, 0}, 1, 1);
    DrivenWindow window({.compute_on_open = true, .placement = {.memory_budget = 2'400'000}});
    window.open_and_settle(scratch.write("ball.ply", cloud::cloud_from_positions(ball.positions)));
    VERIFY_CONTAINS(window.text("choices"), "tiles; the CPU holds the result");
    window.click_at({0, 0, 0});
    QVERIFY(window.selector().probe() && window.selector().probe()->neighbours.size() == 16);
    window.press("Ctrl+A");
    window.press("X");
    QCOMPARE(percent_agreeing(normals_of(load(window.export_as(scratch.path("out.ply")))), ball.normals), 0);
  }
};

const auto compare_suite = Registration::of<CompareTest>("compare");

}  // namespace urchin::test

#include "compare_test.moc"
