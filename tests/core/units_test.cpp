#include <cmath>

#include "core/cloud/coordinate_system.hpp"
#include "core/cloud/formats/las_header.hpp"
#include "core/cloud/local_positions.hpp"
#include "core/cloud/measuring.hpp"
#include "core/io/binary_rows.hpp"
#include "tests/core/helpers.hpp"

namespace urchin::test {
namespace {

cloud::PointCloud in_system(const std::string& crs) {
  cloud::PointCloud points = parse("a.xyz", "10 50 0\n10.001 50 0\n10 50.001 30\n");
  points.crs = crs;
  return points;
}

cloud::PointCloud with_geotiff_keys(const std::vector<std::array<std::uint16_t, 2>>& keys) {
  using Entry = std::array<std::uint16_t, 4>;
  std::string data = packed_bytes(Entry{1, 1, 0, static_cast<std::uint16_t>(keys.size())});
  for (const auto [key, code] : keys) data += packed_bytes(Entry{key, 0, 1, code});
  cloud::PointCloud points = in_system("GeoTIFF keys");
  points.las = std::make_shared<cloud::LasHeader>(
      cloud::LasHeader{.format = 0,
                       .scale = {1e-3, 1e-3, 1e-3},
                       .records = {{.user = "LASF_Projection", .id = 34735, .data = data}}});
  return points;
}

QString units_as_las(const cloud::PointCloud& points) {
  Notes notes;
  return QString::fromStdString(text_of(through("a.las", points, notes).units));
}

}  // namespace

/// Units, coordinate systems, and rows that are no points.
class UnitsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void units_come_from_wkt_and_from_geotiff_keys() {
    QCOMPARE(units_as_las(in_system("EPSG:25832")), "metre");
    QCOMPARE(units_as_las(in_system("epsg:4326")), "x and y in degree, z in metre");
    QCOMPARE(units_as_las(in_system("EPSG:2263+5703")), "x and y in US survey foot, z in metre");
    QCOMPARE(units_as_las(with_geotiff_keys({{1024, 1}, {3072, 2263}})), "US survey foot");
    QCOMPARE(units_as_las(with_geotiff_keys({{1024, 1}, {3072, 32767}, {3076, 9001}, {4099, 9002}})),
             "x and y in metre, z in foot");
    QCOMPARE(units_as_las(with_geotiff_keys({{1024, 2}, {2048, 4269}})), "x and y in degree, z in metre");
  }

  void las_gets_wkt_or_nothing() {
    Notes notes;
    QVERIFY(
        through("a.las", in_system("EPSG:25832"), notes).crs.starts_with("PROJCS[\"ETRS89 / UTM zone 32N\""));
    QVERIFY(through("a.copc.laz", with_geotiff_keys({{1024, 1}, {3072, 25832}}), notes)
                .crs.starts_with("PROJCS[\"ETRS89"));
    for (const char* text : {"site grid", "Amersfoort", "note: none"}) {
      notes.clear();
      QCOMPARE(through("a.las", in_system(text), notes).crs, "");
      VERIFY_CONTAINS(joined_notes(notes), "names none that is known");
    }
  }

  void las_never_names_a_system_that_has_other_units() {
    for (cloud::PointCloud points : {in_system("EPSG:2263"), with_geotiff_keys({{1024, 1}, {3072, 2263}})}) {
      Notes notes;
      points.units = cloud::parse_units("ftUS");
      QVERIFY(!through("a.las", points, notes).crs.empty());
      QCOMPARE(joined_notes(notes), "");
      points.units = cloud::parse_units("ftUS,ftUS,m");
      QVERIFY(!through("a.las", points, notes).crs.empty());
      VERIFY_CONTAINS(joined_notes(notes), "does not say that it has x and y in US survey foot, z in metre");
      points.units = cloud::parse_units("m");
      QCOMPARE(through("a.las", points, notes).crs, "");
      VERIFY_CONTAINS(joined_notes(notes), "left out, since it has US survey foot");
    }
  }

  void a_system_is_the_same_however_it_is_written() {
    const cloud::PointCloud keys = with_geotiff_keys({{1024, 1}, {3072, 25832}});
    QVERIFY(may_share_system(keys, in_system(wkt_of(in_system("EPSG:25832")))));
    QVERIFY(may_share_system(keys, in_system("EPSG:25832+7837")));
    QVERIFY(may_share_system(keys, in_system("")));
    QVERIFY(!may_share_system(keys, with_geotiff_keys({{1024, 1}, {3072, 25833}})));
    QVERIFY(!may_share_system(in_system("EPSG:25832+5783"), in_system("EPSG:25832+7837")));
    QVERIFY(!may_share_system(in_system("site A"), in_system("site B")));
  }

  void degrees_are_measured_in_metres() {
    Notes notes;
    const auto points = parse("a.csv", "lat,lon,alt (ft)\n50,10,0\n50,10.001,0\n50.001,10,100\n", notes);
    VERIFY_CONTAINS(joined_notes(notes), "metres east, north and up");
    const cloud::LocalPositions local = localise(points, Progress());
    // At 50 degrees north, a degree is 71,696 m to the east and 111,229 m to the north.
    QCOMPARE_LT(std::abs((local.points[1].x - local.points[0].x) * local.unit - 71.696), 0.002);
    QCOMPARE_LT(std::abs((local.points[2].y - local.points[0].y) * local.unit - 111.229), 0.002);
    QCOMPARE_LT(std::abs((local.points[2].z - local.points[0].z) * local.unit - 30.48), 1e-4);
    QCOMPARE_LT(std::abs(local.to_world(local.points[1])[0] - 10.001), 1e-9);
    VERIFY_CONTAINS(refusal_of("a.csv", "lon,lat,h\n500000,5400000,1\n"), "said to be a latitude");
  }

  void unlike_or_doubtful_units_get_a_note() {
    Notes notes;
    parse("a.csv", "X [ft],Y [ft],Z [m]\n1,2,3\n", notes);
    VERIFY_CONTAINS(joined_notes(notes), "x and y in foot, z in metre");
    notes.clear();
    parse("a.xyz", "8.5001 47.3001 400\n8.5009 47.3004 412\n8.5003 47.3008 405\n", notes);
    VERIFY_CONTAINS(joined_notes(notes), "--units degree,degree,m");
    notes.clear();
    parse("a.csv", "X (mm),Y (mm),Z (mm)\n1,2,3\n", notes);
    parse("a.xyz", "8.5 47.3 0\n8.6 47.4 3\n", notes);
    QCOMPARE(joined_notes(notes), "");
    VERIFY_CONTAINS(error_from([] { return cloud::parse_units("m,degree,m"); }), "x and y together");
    VERIFY_CONTAINS(error_from([] { return cloud::parse_units("furlong"); }), "is not one of");
  }

  void two_clouds_are_compared_in_one_unit_or_not_at_all() {
    auto reference = parse("a.csv", "x (mm),y (mm),z (mm)\n1000,2000,3000\n");
    auto query = parse("a.csv", "x (m),y (m),z (cm)\n1,2,400\n");
    Notes notes;
    bring_to_common_units(reference, query, notes);
    QCOMPARE(values_of(reference.points, "z"), Values{3});
    QCOMPARE(values_of(query.points, "z"), Values{4});
    VERIFY_CONTAINS(joined_notes(notes), "the unit of the distances is the metre");
    reference = parse("a.csv", "lon,lat,h\n1,2,3\n");
    query = parse("a.csv", "x (m),y (m),z (m)\n1,2,3\n");
    VERIFY_CONTAINS(error_from([&] { bring_to_common_units(reference, query, notes); }),
                    "cannot be compared");
  }

  void heaps_of_zeros_and_withheld_points_are_kept_but_not_measured() {
    Notes notes;
    const auto points =
        parse("a.csv", "x,y,z,withheld\n0,0,0,0\n1,2,3,0\n0,0,0,0\n4,5,6,1\n0,0,0,0\n", notes);
    VERIFY_CONTAINS(joined_notes(notes), "3 rows at 0 0 0");
    VERIFY_CONTAINS(joined_notes(notes), "1 point as withheld");
    QCOMPARE(values_of(points.points, "x"), (Values{0, 1, 0, 4, 0}));
    QCOMPARE(finite_bounds(measurable(points, cloud::no_stretch)).count, 1U);
    QVERIFY(!parse("a.xyz", "0 0 0\n1 0 0\n0 1 0\n").zeros_are_gaps);
    QVERIFY(!parse("a.xyz", "0 0 0\n0 0 0\n0 0 0\n1 0 0\n1 0 0\n1 0 0\n").zeros_are_gaps);
  }
};

const auto units_suite = Registration::of<UnitsTest>("units");

}  // namespace urchin::test

#include "units_test.moc"
