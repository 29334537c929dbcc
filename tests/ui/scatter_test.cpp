#include <QSpinBox>
#include <QTreeWidget>

#include "core/hash/sample_vectors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/npy.hpp"
#include "tests/support/vectors.hpp"
#include "tests/ui/driven_window.hpp"
#include "ui/hash/balance_chart.hpp"
#include "ui/hash/hash_workspace.hpp"
#include "ui/hash/scatter_view.hpp"
#include "ui/view/graphics.hpp"

namespace urchin::test {

/// With 600 descriptors open.
class ScatterWindow : public DrivenWindow {
 public:
  explicit ScatterWindow(bool interop = true) : own_(new ui::HashWorkspace(jobs(), {.interop = interop})) {
    part<QComboBox>("backend").setCurrentIndex(static_cast<int>(chosen_backend()));
    add_workspace(own_);
    open_and_settle(scratch.write("a.bvecs", counted_file(values, 128)));
  }

  template <class Widget>
  Widget& part(QAnyStringView name = {}) {
    return *own_->findChild<Widget*>(name);
  }
  [[nodiscard]] const ui::HashState& state() const { return own_->document().state(); }
  [[nodiscard]] const ui::RecallTrial& trial() const { return own_->document().trial(); }

  QPoint pixel_of(Vec3 place) {
    const Spot spot = part<ui::ScatterView>().camera().sight().spot_of(place);
    return QPointF(spot.x, spot.y).toPoint();
  }
  QColor colour_of(Vec3 place) {
    return part<ui::ScatterView>().image(false).pixelColor(pixel_of(place) * devicePixelRatio());
  }

  /// Nothing hides it.
  hash::Dot foremost() {
    const Sight sight = part<ui::ScatterView>().camera().sight();
    return std::ranges::min(state().collection->scatter.dots.download(), {},
                            [&](const hash::Dot& item) { return sight.spot_of(item.position).depth; });
  }

  Scratch scratch;
  RawVector<std::uint8_t> values = std::get<0>(hash::sample_vectors(600).values);

 private:
  ui::HashWorkspace* own_;
};

class ScatterTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void own_queries_are_searched_and_their_recall_is_plotted() {
    ScatterWindow window;
    const auto open = [&](const char* keys, const std::filesystem::path& path) {
      window.press(keys);
      window.choose_file(path);
      window.settle();
    };
    open("Ctrl+K", window.scratch.write("short.bvecs", counted_file(window.values, 64)));
    VERIFY_CONTAINS(window.text("bannerText"), "64 dimensions");
    const RawVector<std::uint8_t> two(window.values.begin() + 128, window.values.begin() + 384);
    open("Ctrl+K", window.scratch.write("q.bvecs", counted_file(two, 128)));
    QVERIFY(window.state().result->is_query);
    QCOMPARE(window.state().result->matches.front().hit.row, 1U);
    open("Ctrl+T", window.scratch.write("truth.ivecs", counted_file(std::vector<std::int32_t>{1, 2}, 1)));
    auto& bits = window.part<QComboBox>("bits");
    bits.setCurrentIndex(2);
    Q_EMIT bits.activated(2);
    window.settle();
    const ui::RecallTrial& trial = window.trial();
    QCOMPARE(trial.curves.size(), 2U);
    QCOMPARE(trial.curves.back().name, "256 bits, itq, euclidean");
    QCOMPARE(trial.curves.back().samples.back().recall, 1.0);
    QCOMPARE(window.state().result->code.size(), 4U);
    window.press("Ctrl+Shift+E");
    window.choose_file(window.scratch.path("found.csv"));
    window.settle();
    VERIFY_CONTAINS(QString::fromStdString(contents_of(window.scratch.path("found.csv"))), "\n1,0,2,0,0\n");
  }

  void a_click_lists_and_links_the_matches() {
    ScatterWindow window;
    const hash::Dot target = window.foremost();
    QTest::mouseClick(&window.part<ui::ScatterView>(), Qt::LeftButton, {}, window.pixel_of(target.position));
    window.settle();
    const ui::SearchResult& result = *window.state().result;
    QCOMPARE(result.row, target.row);
    const auto& table = window.part<QTreeWidget>("matches");
    QCOMPARE(table.topLevelItemCount(), 10);
    const RawVector<hash::Code>& codes = window.state().hashing->index.codes;
    for (int rank = 0; rank < 10; ++rank) {
      const QTreeWidgetItem& item = *table.topLevelItem(rank);
      const std::size_t row = item.text(1).toUInt();
      QVERIFY(row != target.row);
      QCOMPARE(item.text(2).toInt(), std::popcount(codes[row] ^ codes[target.row]));
      double square = 0;
      for (std::size_t at = 0; at < 128; ++at)
        square +=
            std::pow(window.values[128 * row + at] - window.values[std::size_t{128} * target.row + at], 2);
      QCOMPARE_LT(std::abs(item.text(3).toDouble() - std::sqrt(square)), 0.01);
    }
    QCOMPARE(window.colour_of(target.position), ui::hash_colours::chosen);
    QCOMPARE(window.colour_of(result.places.back()), ui::hash_colours::link);

    window.part<QSpinBox>("k").setValue(150);
    window.settle();
    QCOMPARE(table.topLevelItemCount(), 150);
    window.press("Esc");
    QCOMPARE(table.topLevelItemCount(), 0);
    QVERIFY(window.colour_of(target.position) != ui::hash_colours::chosen);
  }

  void the_chart_shows_lopsided_bits_and_colours_by_one() {
    ScatterWindow window;
    auto& chart = window.part<ui::BalanceChart>();
    QTest::keyClick(&window.part<QComboBox>("planes"), Qt::Key_Down);
    window.settle();
    const ui::Hashing& hashing = *window.state().hashing;
    QCOMPARE(hashing.index.planes.kind, hash::PlaneKind::random);
    const auto lopsided = static_cast<std::size_t>(std::ranges::max_element(hashing.balance.shares) -
                                                   hashing.balance.shares.begin());
    const QPoint on_bar = chart.column_of(lopsided).center().toPoint() - QPoint(0, 15);
    QCOMPARE(chart.grab().toImage().pixelColor(on_bar * window.devicePixelRatio()),
             ui::hash_colours::lopsided);

    window.press("Esc");
    const hash::Dot dot = window.foremost();
    for (std::size_t plane = 0; plane < 8; ++plane) {
      QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.column_of(plane).center().toPoint());
      window.settle();
      const QColor colour = window.colour_of(dot.position);
      QCOMPARE(colour.red() > colour.blue(), (hashing.index.codes[dot.row] & hash::bit_of(plane)) != 0);
    }
  }

  void an_index_goes_out_and_comes_back_to_its_own_base_only() {
    ScatterWindow window;
    window.part<QSpinBox>("seed").setValue(9);
    window.settle();
    const std::filesystem::path index = window.export_as(window.scratch.path("a.urchinhash"));
    const hash::Index made = window.state().hashing->index;
    QVERIFY(hash::read_index(index, Progress()) == made);

    const hash::Planes planes = gaussian_planes(128, 1);
    window.part<QAction>("openPlanes").trigger();
    window.choose_file(window.scratch.write("planes.npy", npy_file("<f8", "(64, 128)", planes.normals)));
    window.settle();
    window.press("F5");
    QVERIFY(window.state().hashing->index.codes == plain_codes(window.values, planes));
    window.open_and_settle(index);
    QVERIFY(window.state().hashing->index == made);
    QCOMPARE(window.part<QSpinBox>("seed").value(), 9);

    window.press("Ctrl+Shift+E");
    window.choose_file(window.scratch.path("m.csv"));
    window.settle();
    QCOMPARE(std::ranges::count(contents_of(window.scratch.path("m.csv")), '\n'), 11);

    window.open_and_settle(window.scratch.write("one.npy", npy_file<float>("<f4", "(1, 2)", {1, 2})));
    QVERIFY(window.state().result->matches.empty());
    window.open_and_settle(index);
    VERIFY_CONTAINS(window.text("bannerText"), "made from another base");
    window.open_and_settle(window.scratch.write("bad.npy", npy_file<float>("<f4", "(1, 2)", {1, NAN})));
    VERIFY_CONTAINS(window.text("bannerText"), "NaN");
    QCOMPARE(window.state().collection->base.path().filename(), "one.npy");
  }

  void interop_draws_what_the_host_does() {
    if (chosen_backend() != BackendChoice::cuda || !ui::graphics().renderer.contains("NVIDIA"))
      QSKIP("this needs CUDA, and a window that the NVIDIA card draws");
    ScatterWindow direct;
    QCOMPARE(direct.part<ui::ScatterView>().route().uploaded_bytes, 0U);
    const QImage picture = direct.part<ui::ScatterView>().image();
    direct.hide();
    QCOMPARE(ScatterWindow(false).part<ui::ScatterView>().image(), picture);
  }
};

const auto scatter_suite = Registration::of<ScatterTest>("scatter");

}  // namespace urchin::test

#include "scatter_test.moc"
