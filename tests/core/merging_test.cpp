#include "core/cloud/merging.hpp"

#include "core/cloud/faces.hpp"
#include "tests/core/helpers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {

class MergingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void fields_that_only_some_have_are_filled_and_named() {
    cloud::PointCloud first = parse("a.csv", "x,y,z,red,green,blue,heat,label\n1,2,3,255,0,1,0.5,oak\n");
    cloud::PointCloud second =
        parse("b.csv", "x,y,z,red,green,blue,nx,ny,nz\n4,5,6,65535,300,2,0,0,1.0\n7.5,8,9,0,0,0,0,1,0\n");
    second.scans = {{0, 2, cloud::Pose{{1, 1, 1}}}};
    Notes notes;
    const cloud::PointCloud whole = cloud::merged({{"a", first}, {"b", second}}, notes);
    QCOMPARE(names_of(whole.points), "x y z red green blue heat label nx ny nz source");
    QCOMPARE(values_of(whole.points, "x"), (std::vector{1.0, 4.0, 7.5}));
    QCOMPARE(values_of(whole.points, "blue"), (std::vector<double>{257, 2, 0}));
    QCOMPARE(values_of(whole.points, "nz"), (std::vector<double>{0, 1, 0}));
    QCOMPARE(values_of(whole.points, "source"), (std::vector<double>{1, 2, 2}));
    QVERIFY(std::isnan(whole.points.find("heat")->at(2)));
    QVERIFY(whole.points.find("label")->text_at(0) == "oak" &&
            whole.points.find("label")->text_at(2).empty());
    QVERIFY(whole.scans == (std::vector<cloud::Scan>{{0, 1}, {1, 2, cloud::Pose{{1, 1, 1}}}}));
    QCOMPARE(notes.at(1), "The rows of b get NaN for what only the others have: heat.");
    QCOMPARE(notes.at(3), "The rows of a get 0 for what only the others have: nx, ny, nz.");
  }

  void units_are_converted_and_faces_renumbered() {
    cloud::PointCloud metres = parse("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    cloud::PointCloud feet = metres;
    metres.units = cloud::parse_units("m");
    feet.units = cloud::parse_units("ft");
    Notes notes;
    const cloud::PointCloud whole = cloud::merged({{"a", metres}, {"b", feet}}, notes);
    QCOMPARE(whole.points.find("x")->at(4), 0.3048);
    QVERIFY(triangles_of(whole) == (std::vector<cloud::Triangle>{{0, 1, 2}, {3, 4, 5}}));
    QCOMPARE(notes, Notes{"b was converted from foot to metre."});
    feet.crs = "EPSG:2994";
    QCOMPARE(cloud::merged({{"a", metres}, {"b", feet}}, notes).points.find("x")->at(4), 1);
    QCOMPARE(notes.back(), "a was converted from metre to foot.");
    static_cast<void>(cloud::merged({{"a", metres}, {"c", parse("c.xyz", "0 0 0\n1000 0 0\n")}}, notes));
    VERIFY_CONTAINS(joined_notes(notes), "c is 1000 times as wide as a");
    feet.units = cloud::parse_units("degree,degree,m");
    VERIFY_CONTAINS(
        error_from([&] { static_cast<void>(cloud::merged({{"a", metres}, {"b", feet}}, notes)); }),
        "project both");
  }
};

const auto merging_suite = Registration::of<MergingTest>("merging");

}  // namespace urchin::test

#include "merging_test.moc"
