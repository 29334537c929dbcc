#include <cmath>

#include "tests/core/helpers.hpp"

namespace urchin::test {
namespace {

std::string pcd_header(const std::string& size, const std::string& storage) {
  return "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\n" + size + "\nDATA " + storage + '\n';
}

}  // namespace

class PcdTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void three_storages_give_the_same_cloud() {
    for (const char* name : {"valid-text.pcd", "valid-binary.pcd", "valid-compressed.pcd"}) {
      const auto points = load(cases_folder() / name);
      QCOMPARE(names_of(points.points), "x y z h red green blue");
      QCOMPARE(values_of(points.points, "z"), Values{3});
      QCOMPARE(values_of(points.points, "h"), (Values{4, 5}));
      QCOMPARE(values_of(points.points, "blue"), Values{255});
      QVERIFY(points.scans.at(0).sensor == cloud::Pose({0, 0, 1}));
    }
  }

  void the_default_viewpoint_is_a_sensor_only_in_an_organised_cloud() {
    const std::string rows = "1 2 3\nnan nan nan\n4 5 6\n7 8 9\n";
    QVERIFY(parse("a.pcd", pcd_header("WIDTH 4\nHEIGHT 1", "ascii") + rows).scans.empty());
    const auto organised = parse("a.pcd", pcd_header("WIDTH 2\nHEIGHT 2", "ascii") + rows);
    QVERIFY(organised.scans.at(0) == (cloud::Scan{.rows = 4, .sensor = cloud::Pose(), .grid_width = 2}));
    QCOMPARE(cloud::finite_bounds(organised).count, 3U);
  }

  void promises_that_are_not_kept_are_refused() {
    const auto refusal = [](const std::string& size, const std::string& storage, const std::string& body) {
      return refusal_of("a.pcd", pcd_header(size, storage) + body);
    };
    VERIFY_CONTAINS(refusal("POINTS 1000000000", "binary", std::string(12, 'a')), "but holds 1");
    VERIFY_CONTAINS(refusal("POINTS 1000000000", "ascii", "1 2 3\n"), "but holds 1");
    VERIFY_CONTAINS(refusal("POINTS 1", "ascii", "1 2 3\n4 5 6\n"), "line 7: more rows");
    VERIFY_CONTAINS(refusal("WIDTH 2\nHEIGHT 2\nPOINTS 3", "ascii", ""), "WIDTH times its HEIGHT");
    VERIFY_CONTAINS(refusal("POINTS 9000000000", "binary", ""), "the limit is");
    VERIFY_CONTAINS(refusal("COUNT 1 1 99999\nPOINTS 1", "binary", ""), "limit of 4,096");
    VERIFY_CONTAINS(
        refusal("POINTS 300000000", "binary_compressed", packed(4) + packed(3'600'000'000U) + "abcd"),
        "cannot hold the promised");
    VERIFY_CONTAINS(refusal("POINTS 1", "binary_compressed", packed(2) + packed(12) + "\xFF\xFF"), "damaged");
    VERIFY_CONTAINS(refusal("POINTS 1", "binary_compressed", packed(200) + packed(12)), "cut short");
  }
};

const auto pcd_suite = Registration::of<PcdTest>("pcd");

}  // namespace urchin::test

#include "pcd_test.moc"
