#include <QSignalSpy>
#include <QSpinBox>
#include <QToolBar>
#include <ranges>

#include "core/project/contents.hpp"
#include "tests/gpu/drafts.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/scenes.hpp"
#include "tests/ui/driven_window.hpp"
#include "ui/lts/lts_workspace.hpp"

namespace urchin::test {
namespace {

namespace colours = ui::cloud_colours;

/// Red ground of side 79, far from the origin. Where x is 60 or more it is a green roof, 12 higher.
std::filesystem::path write_site(Scratch& scratch) {
  QString text = "x,y,z,red,green,blue,classification\n";
  for (int y = 0; y < 80; ++y) {
    for (int x = 0; x < 80; ++x)
      text += QString::asprintf(x < 60 ? "%d,%d,0,255,0,0,2\n" : "%d,%d,12,0,255,0,6\n", 694000 + x, y);
  }
  return scratch.write("site.csv", text.toStdString());
}

constexpr DrivenWindow::Place ground{694020, 40, 0};
constexpr DrivenWindow::Place roof{694070, 40, 12};

void open_site(DrivenWindow& window, Scratch& scratch) {
  window.open_and_settle(write_site(scratch));
  window.press("Alt+5");
}

/// A bare room, which comes out facing outward.
void open_room(DrivenWindow& window, Scratch& scratch) {
  window.open_and_settle(scratch.write(
      "room.ply", cloud::cloud_from_positions(cuboid(12'000, {{0, 0, 0}, {5, 4, 3}}, 1).positions)));
}

ui::CloudView& view_of(DrivenWindow& window) { return window.child<ui::CloudView>(); }

void choose_colours(DrivenWindow& window, const char* name) {
  window.child<QComboBox>("colouring").setCurrentText(name);
  window.settle();
}

}  // namespace

/// Looking at a real scan: both ways of drawing, its colours and classes, seeing into it, measuring it.
class ViewerTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void the_rasteriser_draws_what_opengl_draws() {
    std::array<std::vector<QImage>, 2> pictures;
    for (const bool rasterises : {false, true}) {
      DrivenWindow window(
          {.drawing_path = rasterises ? ui::DrawingPath::rasteriser : ui::DrawingPath::opengl});
      const auto take = [&] { pictures.at(rasterises ? 1 : 0).push_back(window.picture()); };
      window.click("card");
      take();
      for (const char* key : {"S", "B", "O", "Ctrl+A", "X", "Esc", "B", "Ctrl+8", "Ctrl+6"}) {
        window.press(key);
        take();
      }
      Scratch scratch;
      window.press("O");
      window.open_afresh(write_site(scratch));
      for (const char* name : {"Height", "Classes", "Field x", "File's colours"}) {
        choose_colours(window, name);
        take();
      }
    }
    for (std::size_t step = 0; step < pictures[0].size(); ++step) {
      QCOMPARE_LT(percent_unlike(pictures[0][step], pictures[1][step]), 0.5);
      if (step > 0) QCOMPARE_NE(pictures[1][step], pictures[1][step - 1]);
    }
  }

  void nothing_pops_in_when_the_camera_stops() {
    DrivenWindow window({.drawing_path = ui::DrawingPath::rasteriser});
    window.click("card");
    window.settle();
    QSignalSpy frames(&window.view(), &ui::SceneView::presented);
    window.view().move_camera([](ui::Camera& camera) { camera.turn({40, 10}); });
    QVERIFY(frames.wait());
    const QImage moving = window.view().image(false);
    QCOMPARE(window.view().painter().sketched_points(), window.result()->size());
    QCOMPARE(window.picture(), moving);
  }

  void a_scan_opens_in_its_own_colours_until_it_has_normals() {
    Scratch scratch;
    DrivenWindow window({});
    open_site(window, scratch);
    QCOMPARE(window.legend().title, "File's colours");
    QCOMPARE_LT(std::abs(window.colour_at(roof).hue() - 120), 3);
    window.press("F5");
    QCOMPARE(window.legend().title, "Side facing you");
    QVERIFY(!window.document().looks.style().doubtful_links);
  }

  void classes_have_names_colours_and_switches_that_a_project_keeps() {
    Scratch scratch;
    DrivenWindow window({});
    open_site(window, scratch);
    choose_colours(window, "Classes");
    const ui::Legend legend = window.legend();
    QCOMPARE(legend.swatches.at(0).name + ' ' + legend.swatches.at(1).name, "Ground Building");
    QCOMPARE_LT(std::abs(window.colour_at(roof).hue() - legend.swatches[1].colour.hue()), 3);
    window.click("class6");
    QCOMPARE(window.selector().tally().hidden, 1600U);
    QCOMPARE_LT(window.colour_at(roof).value(), 50);
    window.press("F5");
    QCOMPARE(window.selector().tally().hidden, 1600U);
    QCOMPARE(load(window.export_as(scratch.path("all.ply"))).size(), 6400U);

    window.press("Ctrl+S");
    window.choose_file(scratch.path("site.urchin"));
    window.settle();
    window.press("Ctrl+H");
    QCOMPARE(window.selector().tally().hidden, 0U);
    window.open_afresh(scratch.path("site.urchin"));
    QVERIFY(!window.child<QCheckBox>("class6").isChecked());
    QCOMPARE(window.selector().tally().hidden, 1600U);
  }

  void fit_goes_by_what_is_neither_hidden_nor_deleted() {
    Scratch scratch;
    DrivenWindow window({});
    open_site(window, scratch);
    window.press("R");
    window.lasso({{694058, -2, 12}, {694082, 82, 12}});
    const auto centred = [&window] {
      window.press("F");
      return view_of(window).world_pose().pivot[0] - 694000;
    };
    window.press("Shift+H");
    QCOMPARE_LT(std::abs(centred() - 69.5), 1);
    window.press("Ctrl+A");
    window.press("Ctrl+H");
    QCOMPARE(window.selector().tally().selected, 1600U);
    window.press("Del");
    QCOMPARE_LT(std::abs(centred() - 29.5), 1);
    window.press("Ctrl+A");
    window.press("H");
    QCOMPARE(window.selector().tally().hidden, 4800U);
  }

  void the_ruler_and_the_scale_bar_are_true() {
    Scratch scratch;
    DrivenWindow window({});
    open_site(window, scratch);
    window.press("O");
    const ui::ScaleBar bar = view_of(window).scale_bar();
    QCOMPARE_LT(std::abs((window.place_of(roof) - window.place_of(ground)).x() * bar.per_pixel - 50), 0.2);
    QCOMPARE(bar.label(), "20 units");
    window.press("U");
    window.click_at({694054, 40, 0});
    window.click_at(roof);
    VERIFY_CONTAINS(window.text("jobText"), "20: 16 on the level, and 12 in height");
    window.click_at({694070, 10, 12});
    QCOMPARE(window.text("jobText"), "90.0° between legs of 20 and 30");
    QCOMPARE_GT(count_hue(window.view().image(), colours::tree), 1500);
    window.press("Esc");
    QVERIFY(window.view().overlay("ruler").size.isEmpty());
    QCOMPARE(cloud::symbol_of(cloud::parse_units("US survey feet")[0]), "ftUS");
  }

  void a_section_shows_the_profile_along_a_line() {
    Scratch scratch;
    DrivenWindow window({});
    open_site(window, scratch);
    window.press("K");
    window.lasso({ground, roof});
    const Sight sight = window.view().camera().sight();
    QVERIFY(!sight.perspective && sight.forward.y > 0.999F && sight.up.z > 0.999F);
    window.press("T");
    window.press("R");
    window.lasso({{694019.5, 40, -2}, {694070.5, 40, 14}});
    QCOMPARE(window.selector().tally().selected, 51U);
    window.press("S");
    QVERIFY(window.view().camera().sight().slab == Slab());
  }

  void two_clicks_turn_a_room_and_its_viewpoint_can_be_dragged_and_removed() {
    Scratch scratch;
    DrivenWindow window;
    open_room(window, scratch);
    const auto inward = [&window] {
      return window.document().looks.foreseen().has_value() || window.result()->faces_scanner;
    };
    window.press("S");
    QCOMPARE_GT(count_hue(window.picture(), colours::back), 50'000);
    window.press("V");
    QTest::mouseClick(&window.view(), Qt::LeftButton, {}, window.place_of({2, 3.2, 0}));
    // The sides follow before the job has ended.
    QCOMPARE_GT(tally_of(window.document().looks.foreseen().value_or(window.session().draft())).flipped,
                9000U);
    window.settle();
    QCOMPARE_LT(count_hue(window.picture(), colours::back), 17'000);  // the outside of the ceiling
    const project::Item& item = window.session().item();
    const auto rows = static_cast<std::uint32_t>(item.rows());
    const auto facing_middle = std::ranges::count_if(std::views::iota(0U, rows), [&item](std::uint32_t row) {
      const auto at = [&](const char* axis) { return static_cast<float>(item.find(axis)->values().at(row)); };
      return dot(project::normal_at(item, row), Vec3{2.5F - at("x"), 2 - at("y"), 1.5F - at("z")}) > 0;
    });
    QCOMPARE_GT(facing_middle, 11'990);
    const auto station = [&window] {
      return cloud::parse_viewpoint(window.session().project().steps.back()->arguments.at(0).text);
    };
    const DrivenWindow::Place first = station();
    QVERIFY(first[2] > 0.3 && first[2] < 1.5);

    window.lasso({first, {first[0] + 1, first[1], first[2]}});
    QCOMPARE_GT(station()[0], first[0] + 0.7);
    QVERIFY(inward());
    QTest::mouseClick(&window.view(), Qt::RightButton, {}, window.place_of(station()));
    window.child<QMenu>("viewMenu").actions().front()->trigger();
    window.child<QMenu>("viewMenu").close();
    window.settle();
    QVERIFY(!inward() && window.view().overlay("viewpoints").size.isEmpty());
    window.press("Ctrl+Z");
    QVERIFY(!window.view().overlay("viewpoints").size.isEmpty());
  }

  void one_looks_into_a_room_and_walks_about_in_it() {
    Scratch scratch;
    DrivenWindow window;
    open_room(window, scratch);
    window.press("Ctrl+A");
    window.press("X");
    window.press("Esc");
    window.press("B");
    QCOMPARE(count_hue(window.picture(), colours::back), 0);
    window.click_at({2, 3, 0});
    QCOMPARE_LT(std::abs(window.session().local().to_world(window.selector().probe()->point.position)[2]),
                1e-5);

    const Sight outside = window.view().camera().sight();
    const auto eye = [&window] {
      return window.session().local().to_world(window.view().camera().sight().eye);
    };
    window.press("G");
    const auto start = eye();
    QCOMPARE_LT(std::hypot(start[0] - 2.5, start[1] - 2, start[2] - 1.65), 0.2);
    window.press("S");
    QVERIFY(!window.child<QAction>("clip").isChecked());
    const auto stepped = eye();
    QVERIFY(stepped[1] < start[1] - 0.01 && std::abs(stepped[2] - start[2]) < 1e-4);
    window.view().move_camera([](ui::Camera& camera) { camera.turn({300, 5000}); });
    QCOMPARE_LT(std::hypot(eye()[0] - stepped[0], eye()[1] - stepped[1], eye()[2] - stepped[2]), 1e-4);
    window.press("G");
    QCOMPARE_LT(length(window.view().camera().sight().eye - outside.eye), 1e-5);
  }

  void a_local_pin_turns_one_patch_and_a_listed_pin_can_be_removed() {
    Scratch scratch;
    DrivenWindow window;
    const SampledSurface balls = joined(sphere(8000, {-1, 0, 0}, 1, 1), sphere(8000, {1, 0, 0}, 1, 2));
    window.open_and_settle(scratch.write("touching.ply", cloud::cloud_from_positions(balls.positions)));
    window.press("Alt+1");
    window.press("S");
    window.click_at({-1, 1, 0});
    window.press("Alt+P");
    QCOMPARE_LT(std::abs(static_cast<double>(window.selector().tally().flipped) - 8000), 200);
    window.press("Ctrl+Z");
    window.click_at({-1, 1, 0});
    window.press("P");
    QCOMPARE(window.session().item().normals->pins.size(), 1U);
    window.click("pinListRemove0");
    window.settle();
    QVERIFY(window.session().item().normals->pins.empty());
  }

  void a_hidden_patch_is_shown_from_behind_through_a_cut() {
    Scratch scratch;
    DrivenWindow window({});
    SampledSurface room = cuboid(12'000, {{0, 0, 0}, {5, 4, 3}}, 1);
    QString text = "x y z nx ny nz\n";
    for (std::size_t row = 0; row < room.positions.size(); ++row) {
      const Vec3 point = room.positions[row];
      const bool is_wrong =
          point.x > 4.999F && point.y > 0.3F && point.y < 3.7F && point.z > 0.3F && point.z < 2.7F;
      const Vec3 normal = room.normals[row] * (is_wrong ? 1.0F : -1.0F);
      text +=
          QString::asprintf("%f %f %f %f %f %f\n", point.x, point.y, point.z, normal.x, normal.y, normal.z);
    }
    window.open_and_settle(scratch.write("room.txt", text.toStdString()));
    window.press("N");
    VERIFY_CONTAINS(window.text("jobText"), "Doubt 1 of ");
    QCOMPARE_GT(window.view().camera().sight().forward.x, 0.99);
    QVERIFY(window.child<QAction>("clip").isChecked());
    QCOMPARE_GT(count_hue(window.picture(), colours::back), 20'000);
  }

  void a_report_has_any_width_a_white_ground_and_a_title() {
    Scratch scratch;
    DrivenWindow window({});
    open_site(window, scratch);
    const QImage seen = window.picture();
    window.press("Ctrl+Shift+P");
    window.child<QLineEdit>("reportTitle").setText("<b>Site</b> & roof");
    window.child<QSpinBox>("reportWidth").setValue(3 * seen.width());
    window.click("exportReportButton");
    window.choose_file(scratch.path("report.png"));
    window.settle();
    const QImage report(QString::fromStdString(scratch.path("report.png").string()));
    QCOMPARE(report.width(), 3 * seen.width());
    QCOMPARE_GT(report.height(), 3 * (seen.height() + 100));
    QCOMPARE(report.pixelColor(2, report.height() / 2), QColor(Qt::white));
    QCOMPARE_LT(std::abs(count_hue(report, Qt::green) / 9.0 / count_hue(seen, Qt::green) - 1), 0.02);
    QCOMPARE_GT(percent_unlike(report.copy(0, 0, 800, 150), report.copy(report.width() - 800, 0, 800, 150)),
                4);
    QCOMPARE(window.picture(), seen);
  }

  void every_button_has_a_word_and_all_fit_a_small_screen() {
    Scratch scratch;
    DrivenWindow window({});
    open_site(window, scratch);
    const auto& bar = window.child<QToolBar>("toolbar");
    QCOMPARE_LT(bar.sizeHint().width(), 1240);
    for (const QAction* const action : bar.actions())
      QVERIFY(action->isSeparator() || (!action->iconText().isEmpty() && !action->iconText().contains(' ')));
  }

  void a_job_in_one_workspace_lets_anothers_go_on() {
    Scratch scratch;
    DrivenWindow window({});
    window.add_workspace(new ui::LtsWorkspace(window.add_runner(), {}));
    open_site(window, scratch);
    window.child<QAction>("computeNormals").trigger();
    window.open_and_settle(scratch.write("a.aut", "des (0,1,2)\n(0,\"a\",1)\n"));
    QVERIFY(window.result() != nullptr);
    VERIFY_CONTAINS(window.windowTitle(), "a.aut");
  }
};

const auto viewer_suite = Registration::of<ViewerTest>("viewer");

}  // namespace urchin::test

#include "viewer_test.moc"
