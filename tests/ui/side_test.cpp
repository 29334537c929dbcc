#include <QCheckBox>
#include <QClipboard>

#include "tests/support/files.hpp"
#include "tests/support/scenes.hpp"
#include "tests/ui/driven_window.hpp"
#include "ui/cloud/panels/side_question.hpp"

namespace urchin::test {

/// The question that a doubtful side raises, and the form's other ways of settling it.
class SideTest : public BackendSuite {
  Q_OBJECT

  Scratch scratch_;
  SampledSurface box_ = cuboid(4000, {{0, 0, 0}, {5, 4, 3}}, 1);

  void open_box(DrivenWindow& window) {
    window.open_afresh(scratch_.write("box.ply", cloud::cloud_from_positions(box_.positions)));
  }
  cloud::PointCloud exported(DrivenWindow& window) {
    std::filesystem::remove(scratch_.path("out.ply"));
    return load(window.export_as(scratch_.path("out.ply")));
  }
  double percent_outward(DrivenWindow& window) {
    return percent_agreeing(normals_of(exported(window)), box_.normals);
  }

 private Q_SLOTS:
  void one_click_answers_it_without_computing_and_can_be_undone() {
    DrivenWindow window;
    open_box(window);
    window.child<QCheckBox>("extras").setChecked(true);
    QVERIFY(window.child<ui::SideQuestion>().isVisible());
    QCOMPARE(window.text("sideTitle"), "Scanned from inside or outside?");
    const cloud::Model* const computed = window.result();
    const auto sure_points = [&] {
      return std::ranges::count_if(values_of(exported(window).points, "confidence"),
                                   [](double value) { return value > 0.5; });
    };
    QCOMPARE(sure_points(), 0);

    window.click("seenInside");
    QVERIFY(!window.jobs().busy());
    QCOMPARE(window.result(), computed);
    QCOMPARE_LT(percent_outward(window), 0.3);
    QCOMPARE_GT(sure_points(), 3500);
    window.click("copyButton");
    VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "--seen-from inside");

    window.press("Ctrl+Z");
    QCOMPARE_GT(percent_outward(window), 99.9);
    QVERIFY(!window.child<QPushButton>("seenInside").isChecked());
    QCOMPARE(window.child<QComboBox>("seen-from").currentText(), "Automatic");

    window.press("Ctrl+Shift+Z");
    window.press("F5");
    QCOMPARE_LT(percent_outward(window), 0.3);
    QVERIFY(!window.child<ui::SideQuestion>().isVisible());
  }

  void the_form_takes_viewpoints_and_forgets_them_with_the_cloud() {
    DrivenWindow window;
    open_box(window);
    window.click("hints");
    window.type_in("viewpoints", "absent.txt");
    VERIFY_CONTAINS(window.text("bannerText"), "absent.txt");
    scratch_.write("stations.txt", "1 1 1\n4 3 2\n");
    window.type_in("viewpoints", "stations.txt");
    QCOMPARE_LT(percent_outward(window), 0.3);
    QVERIFY(!window.child<ui::SideQuestion>().isVisible());
    window.type_in("up", "0, 0, 0");
    VERIFY_CONTAINS(window.text("bannerText"), "is not a direction");

    open_box(window);
    QCOMPARE(window.child<QLineEdit>("viewpoints").text() + window.child<QLineEdit>("up").text(), "");
    window.type_in("viewpoint", "2, 2, 1");
    QCOMPARE_LT(percent_outward(window), 0.3);
  }
};

const auto side_suite = Registration::of<SideTest>("side");

}  // namespace urchin::test

#include "side_test.moc"
