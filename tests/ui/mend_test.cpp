#include <QClipboard>
#include <QMessageBox>
#include <QProcess>
#include <QSpinBox>
#include <QTableView>

#include "core/project/project_file.hpp"
#include "gpu/project/command_text.hpp"
#include "tests/gpu/drafts.hpp"
#include "tests/support/pixels.hpp"
#include "tests/ui/driven_window.hpp"

namespace urchin::test {
namespace {

int back_pixels(DrivenWindow& window) { return count_hue(window.picture(), ui::cloud_colours::back); }

/// Two balls side by side in the front view: rows up to 3000 on the left.
SampledSurface two_balls() {
  return joined(sphere(3000, {-1.5, 0, 0}, 1, 1), sphere(3000, {1.5, 0, 0}, 1, 2));
}

void open_from_front(DrivenWindow& window, Scratch& scratch, const SampledSurface& surface) {
  window.open_and_settle(scratch.write("it's in.ply", cloud::cloud_from_positions(surface.positions)));
  window.press("Alt+1");
}

std::vector<std::size_t> wrong_rows(const std::filesystem::path& path, const Positions& truth) {
  const Positions normals = normals_of(load(path));
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < normals.size(); ++row) {
    if (dot(normals[row], truth.at(row)) < 0) rows.push_back(row);
  }
  return rows;
}

}  // namespace

/// Selecting, editing, undoing and keeping the work, by mouse and keys.
class MendTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void lasso_flip_undo_pin_and_export() {
    Scratch scratch;
    const SampledSurface balls = two_balls();
    DrivenWindow window({});
    open_from_front(window, scratch, balls);
    window.press("F5");
    const QImage computed = window.picture();
    const int right = back_pixels(window);
    const std::string untouched = contents_of(window.export_as(scratch.path("untouched.ply")));

    window.press("L");
    window.lasso({{-2.0F, -1, -0.4F}, {-1.0F, -1, -0.4F}, {-1.1F, -1, 0.4F}, {-1.9F, -1, 0.5F}});
    const std::size_t visible = window.selector().tally().selected;
    QCOMPARE_NE(window.picture(), computed);
    window.press("X");
    window.press("Esc");
    const int one_flipped = back_pixels(window);
    QCOMPARE_GT(one_flipped, right + 4000);
    VERIFY_CONTAINS(window.windowTitle(), "(edited)");
    QCOMPARE_NE(window.text("doubts"), "0");
    const auto wrong = wrong_rows(window.export_as(scratch.path("one.ply")), balls.normals);
    QCOMPARE(wrong.size(), visible);
    QVERIFY(std::ranges::all_of(wrong,
                                [&](std::size_t row) { return row < 3000 && balls.positions[row].y < 0; }));

    window.press("T");
    window.press("R");
    window.lasso({{0.2F, 0, -1.4F}, {2.8F, 0, 1.4F}});
    QCOMPARE(window.selector().tally().selected, 3000U);
    window.press("X");
    window.press("Esc");
    QCOMPARE_GT(back_pixels(window), 3 * one_flipped);
    QCOMPARE_LT(window.session().history().stored_bytes(), 500U);
    window.press("Ctrl+Z");
    window.press("Ctrl+Z");
    QCOMPARE(window.picture(), computed);
    QVERIFY(contents_of(window.export_as(scratch.path("undone.ply"))) == untouched);
    window.press("Ctrl+Shift+Z");
    QCOMPARE(back_pixels(window), one_flipped);

    // The flipped point is pinned as it is, and its ball follows.
    window.press("1");
    window.click_at({-1.5, -1, 0});
    window.press("Shift+P");
    const auto turned = wrong_rows(window.export_as(scratch.path("pinned.ply")), balls.normals);
    QCOMPARE(turned.size(), 3000U);
    QCOMPARE(turned.back(), 2999U);
    QCOMPARE(window.pins(), 1U);
    window.press("Ctrl+Z");
    QCOMPARE(window.pins(), 0U);
    QCOMPARE(back_pixels(window), one_flipped);
  }

  void two_keys_mend_a_torn_ball() {
    Scratch scratch;
    const SampledSurface ball = sphere(8000, {0, 0, 0}, 1, 1);
    DrivenWindow window;
    open_from_front(window, scratch, ball);
    const std::vector<cloud::Pin> pins = tearing_pins(ball).pins;
    window.child<QLineEdit>("pin").setText(
        QString::fromStdString(project::text_of(pins[0]) + ';' + project::text_of(pins[1])));
    window.press("F5");
    QCOMPARE(window.child<QTableView>("regions").model()->rowCount(), 2);
    window.press("N");
    VERIFY_CONTAINS(window.text("jobText"), "Doubt 1 of");
    window.press("X");
    QCOMPARE(window.text("doubts"), "0");
    QCOMPARE(wrong_rows(window.export_as(scratch.path("out.ply")), ball.normals).size() % 8000, 0U);
    window.press("N");
    QCOMPARE(window.text("jobText"), "No patch is in doubt");
  }

  void each_click_tool_selects_its_part_and_face_me_turns_it() {
    Scratch scratch;
    DrivenWindow window;
    open_from_front(window, scratch, two_balls());
    const auto selected_by = [&window](const char* tool, DrivenWindow::Place place,
                                       Qt::KeyboardModifiers keys = {}) {
      window.press(tool);
      window.click_at(place, keys);
      return window.selector().tally().selected;
    };
    QCOMPARE(selected_by("1", {-1.5, -1, 0}), 1U);
    const std::size_t beyond = window.selector().probe()->path.beyond_weakest;
    QCOMPARE(selected_by("4", {-1.5, -1, 0}), beyond);
    QCOMPARE(selected_by("2", {-1.5, -1, 0}), 3000U);
    QCOMPARE(selected_by("3", {1.5, -1, 0}, Qt::ControlModifier), 6000U);
    QCOMPARE(selected_by("3", {-1.5, -1, 0}, Qt::ControlModifier | Qt::ShiftModifier), 3000U);
    window.press("X");
    QCOMPARE_GT(back_pixels(window), 17'000);
    window.press("C");
    QCOMPARE(selected_by("3", {0, 0, 1}), 0U);
    QCOMPARE_LT(back_pixels(window), 100);
  }

  void deleted_points_leave_exports_and_computations_and_undo_walks_back_through_all() {
    Scratch scratch;
    SampledSurface surface = sphere(4000, {0, 0, 0}, 1, 1);
    surface.positions.insert(surface.positions.begin(), {{2, 0, 0}, {0, 0, 2}});
    DrivenWindow window;
    open_from_front(window, scratch, surface);
    std::vector<std::string> exports;
    const auto record = [&] {
      exports.push_back(contents_of(window.export_as(scratch.path(std::to_string(exports.size()) + ".ply"))));
    };
    record();
    window.press("Ctrl+Shift+S");
    window.press("Del");
    record();
    QCOMPARE(percent_agreeing(normals_of(load(scratch.path("1.ply"))), surface.normals), 100.0);
    window.press("R");
    window.lasso({{-0.5, -1, -0.5}, {0.5, -1, 0.5}});
    window.press("X");
    record();
    const std::size_t chosen = window.selector().tally().flipped;
    for (const int k : {20, 30}) {
      window.child<QSpinBox>("k").setValue(k);
      window.press("F5");
      record();
    }
    QCOMPARE(window.result()->points.size(), 4000U);
    QCOMPARE(window.text("invalid"), "0");
    QCOMPARE(wrong_rows(scratch.path("4.ply"), surface.normals).size(), chosen);
    window.press("Shift+F5");
    record();
    QVERIFY(wrong_rows(scratch.path("5.ply"), surface.normals).empty());

    const auto exports_as = [&](std::size_t step) {
      std::filesystem::remove(scratch.path("now.ply"));
      return contents_of(window.export_as(scratch.path("now.ply"))) == exports.at(step);
    };
    for (std::size_t step = exports.size() - 1; step-- > 0;) {
      window.press("Ctrl+Z");
      QVERIFY2(exports_as(step), qPrintable(QString::number(step)));
    }
    QCOMPARE(window.child<QSpinBox>("k").text(), "Automatic");
    window.press("Ctrl+Z");
    QCOMPARE(window.result(), nullptr);
    for (std::size_t step = 0; step < exports.size(); ++step) {
      window.press("Ctrl+Y");
      QVERIFY2(exports_as(step), qPrintable(QString::number(step)));
    }
  }

  void a_flip_outranks_an_older_pin_and_a_double_click_keeps_the_selection() {
    Scratch scratch;
    DrivenWindow window;
    open_from_front(window, scratch, two_balls());
    window.press("3");
    window.click_at({-1.5, -1, 0});
    window.press("P");
    window.click_at({-1.5, -1, 0});
    window.press("1");
    window.click_at({1.5, -1, 0});
    QTest::mouseDClick(&window.view(), Qt::LeftButton, {}, window.place_of({1.5, -1, 0}));
    window.press("X");
    window.press("F5");
    QCOMPARE(wrong_rows(window.export_as(scratch.path("out.ply")), two_balls().normals).size(), 3000U);
  }

  void the_tour_of_doubts_goes_back_one_patch_at_a_time() {
    Scratch scratch;
    DrivenWindow window({});
    QString text = "x y z nx ny nz\n";
    for (const Vec3 point : sphere(8000, {}, 1, 3).positions) {
      const Vec3 normal = point * (point.z > 0.7F || point.z < -0.8F ? -1.0F : 1.0F);
      text +=
          QString::asprintf("%f %f %f %f %f %f\n", point.x, point.y, point.z, normal.x, normal.y, normal.z);
    }
    window.open_and_settle(scratch.write("two-wrong-caps.txt", text.toStdString()));
    window.press("N");
    VERIFY_CONTAINS(window.text("jobText"), "Doubt 1 of 2");
    const auto first = rows_selected(window.session().draft());
    window.press("N");
    QCOMPARE_LT(rows_selected(window.session().draft()).size(), first.size());
    window.press("Shift+N");
    QVERIFY(rows_selected(window.session().draft()) == first);
  }

  void with_everything_deleted_nothing_is_written_and_undo_brings_it_back() {
    Scratch scratch;
    DrivenWindow window;
    open_from_front(window, scratch, two_balls());
    const QImage whole = window.picture();
    for (const char* key : {"Ctrl+A", "Del", "N", "F5"}) window.press(key);
    VERIFY_CONTAINS(window.text("bannerText"), "every point has been deleted");
    QVERIFY(!std::filesystem::exists(window.export_as(scratch.path("out.ply"))));
    VERIFY_CONTAINS(window.text("bannerText"), "every point has been deleted");
    QTest::mouseClick(window.child<QWidget>("banner").findChild<QAbstractButton*>(), Qt::LeftButton);
    window.press("Ctrl+Z");
    QCOMPARE(window.picture(), whole);
  }

  void a_files_own_normals_are_mended_without_computing() {
    Scratch scratch;
    QString text = "x,y,z,nx,ny,nz,name\n";
    for (const Vec3 point : sphere(600, {0, 0, 0}, 1, 1).positions)
      text += QString("%1,%2,%3,%1,%2,%3,p\n").arg(point.x).arg(point.y).arg(point.z);
    DrivenWindow window({});
    window.open_and_settle(scratch.write("in.csv", text.toStdString()));
    QCOMPARE_GT(count_hue(window.picture(), ui::cloud_colours::front), 190'000);
    window.press("Ctrl+A");
    window.press("X");
    const cloud::PointCloud out = load(window.export_as(scratch.path("out.csv")));
    QCOMPARE(names_of(out.points), "x y z nx ny nz name");
    for (std::size_t row = 0; row < out.size(); ++row)
      QCOMPARE(out.points.find("ny")->at(row), -out.points.find("y")->at(row));
  }

  void unsaved_work_is_asked_about_and_a_failed_save_keeps_it() {
    Scratch scratch;
    DrivenWindow window;
    open_from_front(window, scratch, two_balls());
    window.press("Ctrl+A");
    window.press("X");
    const auto other = scratch.write("other.xyz", "1 2 3\n");
    window.open(scratch.path("other.urchin"));
    window.answer("goBack");
    QVERIFY(!window.close());
    window.answer("keepEdits");
    window.choose_file(scratch.path("out.ply"));
    window.settle();
    VERIFY_CONTAINS(window.text("bannerText"), "ends in .urchin");
    QVERIFY(window.isVisible());
    QCOMPARE(window.selector().tally().flipped, 6000U);

    QVERIFY(!window.close());
    window.answer("keepEdits");
    window.choose_file(scratch.path("out.urchin"));
    QTRY_VERIFY(!window.isVisible());
    QCOMPARE(project::read_project(scratch.path("out.urchin"), Progress()).project.choose("").flipped.count(),
             6000U);

    DrivenWindow second;
    open_from_front(second, scratch, two_balls());
    second.press("Ctrl+A");
    second.press("Del");
    second.press("Ctrl+N");
    second.choose_file(other);
    second.answer("discardEdits");
    QCOMPARE(second.session().item().name, "other.xyz");
    QVERIFY(second.close());
  }

  void escape_cancels_a_pin_and_closing_in_mid_job_still_asks() {
    Scratch scratch;
    DrivenWindow window;
    open_from_front(window, scratch, two_balls());
    window.click_at({-1.5, -1, 0});
    window.press("X");
    const cloud::Draft before = window.session().draft();
    QTest::keyClick(&window, Qt::Key_P);
    QVERIFY(!window.child<QAction>("undo").isEnabled());
    QTest::keyClick(&window, Qt::Key_Escape);
    window.settle();
    QCOMPARE(window.text("jobText"), "Cancelled");
    QVERIFY(window.session().draft() == before);
    QCOMPARE(window.pins(), 0U);
    QTest::keyClick(&window, Qt::Key_F5);
    QVERIFY(!window.close());
    window.answer("discardEdits");
    QVERIFY(!window.isVisible());
  }

  void the_copied_command_writes_the_same_file() {
    Scratch scratch;
    DrivenWindow window;
    open_from_front(window, scratch, two_balls());
    window.child<QSpinBox>("k").setValue(12);
    window.child<QComboBox>("orient").setCurrentText("Face a viewpoint");
    window.child<QLineEdit>("viewpoint").setText("-1.5, 0, 0.25");
    window.click("extras");
    window.click_at({1.5, -1, 0});
    window.press("P");
    const auto exported = window.export_as(scratch.path("window.ply"));
    window.press("Ctrl+Shift+C");
    const QString command = QGuiApplication::clipboard()->text();
    VERIFY_CONTAINS(command, " --pin ");
    QCOMPARE(QProcess::execute("sh", {"-c", "PATH=$0; exec >/dev/null; " + command,
                                      QCoreApplication::applicationDirPath()}),
             0);
    QVERIFY(contents_of(exported) == contents_of(scratch.path("it's in-normals.ply")));
  }
};

const auto mend_suite = Registration::of<MendTest>("mend");

}  // namespace urchin::test

#include "mend_test.moc"
