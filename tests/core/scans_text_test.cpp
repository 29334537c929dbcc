#include <cmath>

#include "tests/core/helpers.hpp"

namespace urchin::test {

/// PTX and PTS, the text formats of scanners.
class ScansTextTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void ptx_scans_are_registered_and_keep_their_sensors() {
    const std::string turned =
        "1\n2\n5 6 7\n0 1 0\n-1 0 0\n0 0 1\n0 1 0 0\n-1 0 0 0\n0 0 1 0\n5 6 7 1\n1 2 3 0.5\n0 0 0 0.5\n";
    const std::string coloured =
        "1\n1\n9 9 9\n1 0 0\n0 1 0\n0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n1 2 3 0.25 10 20 30\n";
    Notes notes;
    const auto points = parse("a.ptx", turned + coloured, notes);
    const auto [x, y, z] = points.coordinates();
    QCOMPARE((Values{x->at(0), y->at(0), z->at(0)}), (Values{3, 7, 10}));
    QVERIFY(std::isnan(x->at(1)));
    QCOMPARE(values_of(points.points, "green"), (Values{0, 0, 20}));
    VERIFY_CONTAINS(joined_notes(notes), R"("green" is missing from 1 scan)");
    QVERIFY(points.scans.at(0).sensor.value_or(cloud::Pose()).position == (std::array{5.0, 6.0, 7.0}));
    QVERIFY(points.scans.at(1) == (cloud::Scan{2, 1, cloud::Pose{{9, 9, 9}}, 1}));
    VERIFY_CONTAINS(refusal_of("a.ptx", "30000\n" + turned.substr(2)), "promises 60,000 points, but holds 2");
    VERIFY_CONTAINS(refusal_of("a.ptx", turned.substr(0, 16)), "cut short");
  }

  void pts_blocks_are_scans_with_intensity_and_colour() {
    const auto points = load(cases_folder() / "valid-blocks.pts");
    QCOMPARE(names_of(points.points), "x y z intensity red green blue");
    QCOMPARE(values_of(points.points, "intensity"), (Values{-5, 7, 7}));
    QVERIFY(points.scans.at(1) == (cloud::Scan{.first_row = 1, .rows = 2}));
  }
};

const auto scans_text_suite = Registration::of<ScansTextTest>("scans_text");

}  // namespace urchin::test

#include "scans_text_test.moc"
