#include <QSlider>
#include <QTreeWidget>

#include "core/cloud/bumps.hpp"
#include "tests/support/files.hpp"
#include "tests/ui/driven_window.hpp"

namespace urchin::test {

/// With the ball of bumps open, and Find Similar in hand.
class BumpWindow : public DrivenWindow {
 public:
  explicit BumpWindow(bool compute = true) : DrivenWindow({.compute_on_open = compute}) {
    open_and_settle(scratch_.write("bumps.ply", cloud::cloud_from_positions(scene_.surface.positions)));
    press("5");
  }

  /// The one of that kind that is nearest to the camera, or the next after it.
  Place bump(std::size_t kind, std::size_t rank = 0) {
    std::vector<cloud::Bump> bumps = scene_.bumps;
    std::erase_if(bumps, [kind](const cloud::Bump& other) { return other.kind != kind; });
    std::ranges::sort(bumps, {}, [forward = view().camera().sight().forward](const cloud::Bump& other) {
      return dot(other.tip, forward);
    });
    return {bumps.at(rank).tip.x, bumps.at(rank).tip.y, bumps.at(rank).tip.z};
  }

  int places() { return child<QTreeWidget>("places").topLevelItemCount(); }

 private:
  Scratch scratch_;
  cloud::BumpScene scene_ = cloud::bump_scene(70'000);
};

class SimilarTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_click_lights_up_the_copies_and_a_threshold_selects_them() {
    BumpWindow window;
    window.click_at(window.bump(0));
    QCOMPARE(window.legend().title, "Similarity");
    QCOMPARE(window.places(), 12);
    const auto is_hot = [&](const BumpWindow::Place& place) {
      // A white dot may mark the very middle.
      const QImage picture = window.picture();
      return std::ranges::any_of(std::array<QPoint, 4>{{{5, 0}, {-5, 0}, {0, 5}, {0, -5}}}, [&](QPoint step) {
        const QColor colour = picture.pixelColor((window.place_of(place) + step) * window.devicePixelRatio());
        return colour.red() > 1.3 * colour.blue();
      });
    };
    QVERIFY(is_hot(window.bump(0, 1)));
    QVERIFY(!is_hot(window.bump(1)));

    window.click("selectSimilar");
    const std::size_t selected = window.selector().tally().selected;
    QCOMPARE_GT(selected, 120U);
    window.child<QSlider>("threshold").setValue(90);
    window.click("selectSimilar");
    QCOMPARE_LT(window.selector().tally().selected, selected);

    window.child<QSlider>("threshold").setValue(70);
    window.click_at(window.bump(1));
    QCOMPARE(window.places(), 12);
    QVERIFY(is_hot(window.bump(1, 1)));
    auto& list = window.child<QTreeWidget>("places");
    list.setCurrentItem(list.topLevelItem(5));
    QCOMPARE(window.selector().probe()->slot, window.document().looks.similarity()->places[5].slot);
    window.click("closeSimilar");
    window.settle();
    QCOMPARE(window.legend().title, "Side facing you");
  }

  void it_follows_the_radius_the_edits_and_the_model() {
    BumpWindow window;
    window.click_at(window.bump(0));
    window.type_in("shapeRadius", "0.25");
    QCOMPARE_LT(std::abs(window.document().looks.similarity()->radius * window.session().local().unit - 0.25),
                1e-6);
    window.type_in("shapeRadius", "wide");
    VERIFY_CONTAINS(window.text("bannerText"), "a shape's radius is a number from");

    window.click("selectSimilar");
    window.press("Del");
    QVERIFY(!window.document().looks.similarity());
    window.click_at(window.bump(1));
    const RawVector<float> similarities = window.document().looks.similarity()->similarities.download();
    QCOMPARE(static_cast<std::size_t>(
                 std::ranges::count_if(similarities, [](float value) { return std::isnan(value); })),
             window.selector().tally().deleted);
    window.press("F5");
    QVERIFY(!window.document().looks.similarity());
    QCOMPARE(window.legend().title, "Side facing you");
  }

  void a_cloud_without_normals_says_what_it_needs() {
    BumpWindow window(false);
    window.click_at(window.bump(0));
    VERIFY_CONTAINS(window.text("bannerText"), "compute");
  }
};

const auto similar_suite = Registration::of<SimilarTest>("similar");

}  // namespace urchin::test

#include "similar_test.moc"
