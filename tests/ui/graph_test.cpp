#include <QLineEdit>
#include <QSpinBox>
#include <QTreeWidget>

#include "core/lts/aut_reader.hpp"
#include "core/lts/writers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/systems.hpp"
#include "tests/ui/driven_window.hpp"
#include "ui/lts/graph_view.hpp"
#include "ui/lts/lts_workspace.hpp"

namespace urchin::test {

class GraphWindow : public DrivenWindow {
 public:
  explicit GraphWindow(const lts::System& system) : own_(new ui::LtsWorkspace(jobs(), {})) {
    own_->findChild<QComboBox*>("backend")->setCurrentIndex(static_cast<int>(chosen_backend()));
    add_workspace(own_);
    OutputFile file(scratch.path("a.aut"));
    write_system(file, system, Progress());
    file.commit();
    open_and_settle(file.path());
  }

  [[nodiscard]] const ui::LtsScene& scene() const { return own_->document().scene(); }
  ui::GraphView& graph() { return child<ui::GraphView>(); }

  QPoint pixel_of(std::uint32_t state) {
    const auto node = std::ranges::find(scene().layout->nodes, state, &lts::Layout::Node::state);
    if (node == scene().layout->nodes.end()) throw Error("that state is not drawn");
    return graph().drawing().place_of(*node).toPoint();
  }
  void click_state(std::uint32_t state) {
    QTest::mouseClick(&graph(), Qt::LeftButton, {}, pixel_of(state));
    settle();
  }
  /// Beside its number.
  QColor colour_of(std::uint32_t state) {
    return graph().grab().toImage().pixelColor(
        (pixel_of(state) + QPoint(qRound(0.55 * graph().drawing().radius()), 0)) * devicePixelRatio());
  }
  QString rows_of(const char* table) {
    QStringList cells;
    for (QTreeWidgetItemIterator row(&child<QTreeWidget>(table)); *row != nullptr; ++row)
      cells << QString("%1 %2 %3").arg((*row)->text(0), (*row)->text(1), (*row)->text(2));
    return cells.join(", ");
  }

  Scratch scratch;

 private:
  ui::LtsWorkspace* own_;
};

class GraphTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_click_shows_a_state_and_the_switch_its_class() {
    GraphWindow window(
        lts::parse_aut("des (0,6,5)\n(0,a,1)\n(0,a,2)\n(1,<b>,3)\n(1,c,1)\n(2,<b>,4)\n(2,c,1)", Progress()));
    QCOMPARE(window.graph().notice(), "");
    QCOMPARE_LT(window.pixel_of(0).x(), window.pixel_of(2).x());
    QCOMPARE(window.colour_of(1).rgb(), ui::class_colour(1).rgb());
    QCOMPARE(window.colour_of(2), window.colour_of(1));
    QVERIFY(window.colour_of(3) != window.colour_of(1));
    window.click_state(2);
    QCOMPARE(window.text("class"), "1, which has 2 states");
    QCOMPARE(window.text("slots"), "3 to 4");
    QCOMPARE(window.rows_of("leaving"), "3 <b> 4, 4 c 1");
    QCOMPARE(window.rows_of("arriving"), "0 a 0");

    window.press("2");
    QCOMPARE(window.scene().layout->nodes.size(), 3U);
    QCOMPARE(window.rows_of("leaving"), "1 <b> 2, 2 c 1");
    window.press("1");
    QCOMPARE(window.scene().chosen, 2U);
    QCOMPARE(contents_of(window.export_as(window.scratch.path("q.aut"))),
             "des (0,3,3)\n(0,\"a\",1)\n(1,\"<b>\",2)\n(1,\"c\",1)\n");
    window.press("Ctrl+P");
    window.choose_file(window.scratch.path("p.png"));
    window.settle();
    QCOMPARE(QImage(window.scratch.path("p.png").c_str()).size(),
             window.graph().size() * window.devicePixelRatio());
  }

  void a_large_graph_says_so_and_shows_the_surroundings() {
    GraphWindow window(chain_system(5000));
    VERIFY_CONTAINS(window.graph().notice(),
                    "Too large to draw whole: this is state 0 with what surrounds it, 4 of 5,000 states");
    window.click_state(3);
    QCOMPARE(window.scene().layout->nodes.size(), 7U);
    window.child<QSpinBox>("state").setValue(4999);
    window.settle();
    QCOMPARE(window.text("slots"), "None: a deadlock");
    QCOMPARE_LT(window.pixel_of(4996).x(), window.pixel_of(4999).x());
  }

  void hiding_searching_traces_and_a_comparison() {
    GraphWindow window(
        lts::parse_aut("des (0,4,4)\n(0,get,1)\n(1,Send(1),2)\n(2,put,0)\n(1,fail,3)", Progress()));
    window.press("D");
    QCOMPARE(window.rows_of("trace"), "1 get 1, 2 fail 3");
    QCOMPARE(window.scene().chosen, 3U);
    window.child<QLineEdit>("labelSearch").setText("send");
    QCOMPARE(window.rows_of("labels"), "Send(1) 1 ");
    QTest::keyClick(&window.child<QLineEdit>("labelSearch"), Qt::Key_Return);
    window.settle();
    QCOMPARE(window.rows_of("trace"), "1 get 1, 2 Send(1) 2");

    window.child<QComboBox>("equivalence").setCurrentIndex(static_cast<int>(lts::Equivalence::branching));
    QTest::keyClicks(&window.child<QLineEdit>("hide"), "Send\r");
    window.settle();
    window.press("Ctrl+K");
    window.choose_file(window.scratch.write("b.aut", "des (0,2,2)\n(0,get,1)\n(1,put,0)"));
    window.settle();
    QCOMPARE(window.scene().trace.caption, "a.aut can take these steps, and b.aut cannot take the last.");
    QCOMPARE(window.rows_of("trace"), "1 get 1, 2 fail 3");
    window.press("X");
    QCOMPARE(window.text("title"), "b.aut");
    QCOMPARE(window.rows_of("trace"), "1 get 1");
  }

  void a_deep_graph_opens_close_enough_to_read() {
    GraphWindow window(chain_system(200));
    QCOMPARE_GE(window.graph().drawing().scale(), ui::GraphDrawing::least_scale_for_text);
    QVERIFY(window.graph().rect().contains(window.pixel_of(0)));
    window.press("F");
    QVERIFY(window.graph().rect().contains(window.pixel_of(199)));
  }

  void an_empty_system_opens_and_a_bad_file_leaves_it() {
    GraphWindow window({});
    for (const char* key : {"2", "I", "F", "1"}) window.press(key);
    QTest::mouseClick(&window.graph(), Qt::LeftButton);
    window.open_and_settle(window.scratch.write("b.aut", "des (0,1,1)\n(0,a,1)"));
    VERIFY_CONTAINS(window.text("bannerText"), "b.aut: line 2");
    VERIFY_CONTAINS(window.graph().notice(), "no states");
  }
};

const auto graph_suite = Registration::of<GraphTest>("graph");

}  // namespace urchin::test

#include "graph_test.moc"
