#include <QDropEvent>
#include <QListWidget>
#include <QMimeData>
#include <QProcess>
#include <QSignalSpy>
#include <QTreeWidget>
#include <csignal>

#include "tests/support/pixels.hpp"
#include "tests/ui/driven_window.hpp"

namespace urchin::test {
namespace {

/// Balls of radius 1 in a row, far from the origin, 3 apart along x.
std::filesystem::path write_far_ball(Scratch& scratch, const char* name, int place) {
  QString text;
  for (const Vec3 point : sphere(2500, {0, 0, 0}, 1, static_cast<unsigned>(place)).positions)
    text += QString::asprintf("%.4f %.4f %.4f\n", 6'940'000.0 + 3 * place + point.x, 4'500'000.0 + point.y,
                              double{point.z});
  return scratch.write(name, text.toStdString());
}

DrivenWindow::Place front_of_ball(int place) { return {6'940'000.0 + 3 * place, 4'499'999, 0}; }

void drop_three_balls(DrivenWindow& window, Scratch& scratch) {
  QList<QUrl> urls;
  for (const char* name : {"a.xyz", "b.xyz", "c.xyz"})
    urls << QUrl::fromLocalFile(
        QString::fromStdString(write_far_ball(scratch, name, static_cast<int>(urls.size())).string()));
  QMimeData data;
  data.setUrls(urls);
  QDragEnterEvent enter(QPointF(50, 50), Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
  for (QEvent* const event : std::initializer_list<QEvent*>{&enter, &drop})
    QCoreApplication::sendEvent(&window, event);
  window.settle();
  window.press("Alt+1");
}

/// On its name, or on its box.
void click_cloud(DrivenWindow& window, int row, bool on_box = false) {
  const auto& list = window.child<QTreeWidget>("clouds");
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                    {on_box ? 12 : 90, list.visualItemRect(list.topLevelItem(row)).center().y()});
  window.settle();
}

QString listed(DrivenWindow& window) {
  const auto& list = window.child<QTreeWidget>("clouds");
  QStringList names;
  for (int row = 0; row < list.topLevelItemCount(); ++row) {
    const QTreeWidgetItem& item = *list.topLevelItem(row);
    names << (item.isSelected() ? "*" : "") + item.text(0) +
                 (item.checkState(0) == Qt::Checked ? "" : " hidden");
  }
  return names.join(", ");
}

/// Computes the current cloud, flips its front and deletes its top.
void mend_last_ball(DrivenWindow& window) {
  const auto [x, y, z] = front_of_ball(2);
  window.press("F5");
  window.press("R");
  window.lasso({{x - 0.5, y, -0.5}, {x + 0.5, y, 0.3}});
  window.press("X");
  window.lasso({{x - 1.2, y, 0.6}, {x + 1.2, y, 1.3}});
  window.press("Del");
}

}  // namespace

/// Several clouds, the history, and work that outlasts the window.
class ProjectWindowTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_whole_job_is_saved_and_comes_back() {
    Scratch scratch;
    QImage picture;
    {
      DrivenWindow window({});
      drop_three_balls(window, scratch);
      mend_last_ball(window);
      window.trigger("nearestOperation");
      window.child<QComboBox>("referenceItem").setCurrentText("b.xyz");
      window.click("apply");
      window.settle();
      QCOMPARE(listed(window), "a.xyz, b.xyz hidden, *c.xyz");
      window.click("extras");
      window.export_as(scratch.path("before.ply"));
      QVERIFY(window.workspace().has_unsaved_work());
      window.press("S");
      window.press("Ctrl+7");
      picture = window.picture();
      window.press("Ctrl+S");
      window.choose_file(scratch.path("job"));
      window.settle();
      QCOMPARE(window.windowTitle(), "job.urchin – Urchin");
      QVERIFY(window.close());
    }
    for (const char* name : {"a.xyz", "b.xyz", "c.xyz"}) std::filesystem::remove(scratch.path(name));

    DrivenWindow window;
    QStringList stages;
    connect(&window.jobs(), &ui::JobRunner::progressed, this,
            [&stages](const QString&, const QString& stage) { stages << stage; });
    window.open_and_settle(scratch.path("job.urchin"));
    stages.removeDuplicates();
    QCOMPARE(stages.join(' '), "read prepare arrange");
    QCOMPARE(listed(window), "a.xyz, b.xyz hidden, *c.xyz");
    QCOMPARE(window.child<QListWidget>("history").count(), 7);
    QCOMPARE(window.legend().title, "Distance");
    QVERIFY(window.child<QAction>("clip").isChecked());
    QCOMPARE_LT(percent_unlike(window.picture(), picture), 3.0);  // the discs' sizes are estimated afresh
    window.click("extras");
    QCOMPARE(names_of(load(window.export_as(scratch.path("after.ply"))).points),
             "x y z nx ny nz distance component confidence curvature");
    QVERIFY(contents_of(scratch.path("after.ply")) == contents_of(scratch.path("before.ply")));

    window.press("N");
    VERIFY_CONTAINS(window.text("jobText"), "in doubt");
    QVERIFY(window.session().model().has_regions() && !window.workspace().has_unsaved_work());
  }

  void clouds_are_shown_hidden_renamed_duplicated_and_removed() {
    Scratch scratch;
    DrivenWindow window({});
    drop_three_balls(window, scratch);
    const auto is_drawn = [&window](int place) {
      return window.colour_at(front_of_ball(place)).lightness() > 90;
    };
    QVERIFY(is_drawn(0) && is_drawn(1) && is_drawn(2));
    const QPoint middle = window.place_of(front_of_ball(1));
    click_cloud(window, 0);
    QCOMPARE_LE((window.place_of(front_of_ball(1)) - middle).manhattanLength(), 1);
    click_cloud(window, 1, true);
    QCOMPARE(listed(window), "*a.xyz, b.xyz hidden, c.xyz");
    QVERIFY(is_drawn(0) && !is_drawn(1) && is_drawn(2));

    window.trigger("duplicate");
    window.press("F2");
    auto& editor = *window.child<QTreeWidget>("clouds").findChild<QLineEdit*>();
    QTest::keyClicks(&editor, "<b>moved & copied");
    QTest::keyClick(&editor, Qt::Key_Return);
    QTRY_COMPARE(window.session().item().name, "<b>moved & copied");
    window.trigger("transformOperation");
    window.type_in("shift", "3, 0");
    VERIFY_CONTAINS(window.child<QDialog>().findChild<QLabel*>("notes")->text(),
                    "is not three finite numbers");
    window.type_in("shift", "3, 0, 0");
    QVERIFY(is_drawn(0) && is_drawn(1));
    click_cloud(window, 0);
    window.trigger("remove");
    QCOMPARE(listed(window), "b.xyz hidden, c.xyz, *<b>moved & copied");
    QVERIFY(!is_drawn(0));

    const auto& history = window.child<QListWidget>("history");
    QTest::mouseClick(history.viewport(), Qt::LeftButton, {},
                      history.visualItemRect(history.item(2)).center());
    window.settle();
    QCOMPARE(listed(window), "*a.xyz, b.xyz hidden, c.xyz");
    QCOMPARE(history.count(), 7);
    QCOMPARE(history.currentRow(), 2);
  }

  void undo_computes_nothing() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(write_far_ball(scratch, "a.xyz", 0));
    const project::Column first = *window.session().item().find("nx");
    for (const int k : {8, 9}) {
      window.child<QSpinBox>("k").setValue(k);
      window.press("F5");
    }
    for (const char* key : {"Ctrl+Z", "Ctrl+Z"}) window.press(key);
    QVERIFY(*window.session().item().find("nx") == first);
  }

  void the_history_is_a_recipe_for_the_window_and_the_command_line() {
    Scratch scratch;
    DrivenWindow window({});
    window.open_and_settle(write_far_ball(scratch, "c.xyz", 2));
    window.press("Alt+1");
    mend_last_ball(window);
    const std::string mended = contents_of(window.export_as(scratch.path("mended.ply")));
    window.trigger("exportRecipe");
    window.choose_file(scratch.path("steps"));
    window.settle();
    const auto path = [&scratch](const char* name) {
      return QString::fromStdString(scratch.path(name).string());
    };
    QCOMPARE(QProcess::execute(QCoreApplication::applicationDirPath() + "/urchin-cli",
                               {"run", path("steps.json"), path("c.xyz"), "-o", path("run.ply")}),
             0);
    QVERIFY(contents_of(scratch.path("run.ply")) == mended);

    window.open_afresh(scratch.path("c.xyz"));
    window.trigger("applyRecipe");
    window.choose_file(scratch.path("steps.json"));
    window.settle();
    QVERIFY(contents_of(window.export_as(scratch.path("applied.ply"))) == mended);
  }

  void a_file_that_fails_stops_no_other_and_a_damaged_project_loses_nothing() {
    Scratch scratch;
    DrivenWindow window({});
    window.open_all(
        {write_far_ball(scratch, "a.xyz", 0), scratch.write("bad.ply", "ply\n"), scratch.path("a.xyz")});
    window.settle();
    QCOMPARE(listed(window), "a.xyz, *a.xyz (2)");
    QVERIFY(window.child<QWidget>("banner").isVisible());
    VERIFY_CONTAINS(window.text("bannerText"), "bad.ply");
    window.open_and_settle(scratch.write("cut.urchin", "PK\3\4"));
    VERIFY_CONTAINS(window.text("bannerText"), "cut.urchin: the project is damaged");
    QCOMPARE(listed(window), "a.xyz, *a.xyz (2)");
  }

  void saving_asks_before_it_replaces_a_file_that_has_changed() {
    Scratch scratch;
    DrivenWindow window({});
    window.open_and_settle(write_far_ball(scratch, "a.xyz", 0));
    window.workspace().keeper().save_as(scratch.path("a.urchin"));
    window.settle();
    const auto path = scratch.write("a.urchin", "newer work");
    last_write_time(path, last_write_time(path) + std::chrono::seconds(1));
    window.press("Ctrl+S");
    VERIFY_CONTAINS(window.text("bannerText"), "has changed on the disk");
    window.choose_file(scratch.path("b.v2"));
    window.settle();
    QCOMPARE(contents_of(path), "newer work");
    QCOMPARE(window.windowTitle(), "b.v2.urchin – Urchin");
  }

  /// The first half of the next test, in a process of its own.
  void work_until_killed() {
    const std::filesystem::path folder = qEnvironmentVariable("URCHIN_TEST_VICTIM").toStdString();
    if (folder.empty()) QSKIP("the next test runs this");
    Scratch scratch;
    DrivenWindow window({.recovery_folder = folder / "recovery"});
    drop_three_balls(window, scratch);
    mend_last_ball(window);
    window.export_as(folder / "before.ply");
    QTRY_VERIFY(window.workspace().keeper().recovery().is_up_to_date());
    std::filesystem::remove_all(scratch.path(""));
    static_cast<void>(std::raise(SIGKILL));
  }

  void work_is_offered_back_after_a_kill() {
    const Scratch scratch;
    QProcess victim;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("URCHIN_TEST_VICTIM", QString::fromStdString(scratch.path("").string()));
    victim.setProcessEnvironment(environment);
    victim.start(
        QCoreApplication::applicationFilePath(),
        {chosen_backend() == BackendChoice::cuda ? "project.cuda" : "project.cpu", "work_until_killed"});
    QVERIFY(victim.waitForFinished(120'000));
    QVERIFY2(victim.exitStatus() == QProcess::CrashExit && victim.exitCode() == SIGKILL,
             victim.readAllStandardOutput());

    const ui::Settings settings{.recovery_folder = scratch.path("recovery")};
    {
      DrivenWindow undecided(settings);
      undecided.workspace().opener().offer_recovery();
      undecided.answer("later");
    }
    {
      DrivenWindow window(settings);
      window.workspace().opener().offer_recovery();
      window.answer("recover");
      QCOMPARE(listed(window), "a.xyz, b.xyz, *c.xyz");
      VERIFY_CONTAINS(window.windowTitle(), "(edited)");
      QVERIFY(contents_of(window.export_as(scratch.path("after.ply"))) ==
              contents_of(scratch.path("before.ply")));
      // The work of a program that still runs is not on offer.
      QTRY_VERIFY(window.workspace().keeper().recovery().is_up_to_date());
      QVERIFY(!ui::Recovery(settings.recovery_folder, {}).find_abandoned());
      QVERIFY(!window.close());
      window.answer("discardEdits");
    }
    QVERIFY(std::filesystem::is_empty(settings.recovery_folder));
  }
};

const auto project_window_suite = Registration::of<ProjectWindowTest>("project");

}  // namespace urchin::test

#include "project_test.moc"
