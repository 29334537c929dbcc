#include <QTest>

#include "core/cloud/formats/las_header.hpp"
#include "core/io/binary_rows.hpp"
#include "tests/core/helpers.hpp"
#include "tests/support/clouds.hpp"

namespace urchin::test {
namespace {

cloud::PointCloud numbered_ball(std::size_t count) {
  cloud::PointCloud points = cloud::cloud_from_positions(sphere(count, {10, 20, 30}, 5, 1).positions);
  Field numbers = Field::unwritten("number", ScalarType::uint32, count);
  for (std::size_t row = 0; row < count; ++row) numbers.set(row, static_cast<double>(row));
  points.points.add(std::move(numbers));
  return points;
}

std::string as_las(const cloud::PointCloud& points) {
  Scratch scratch;
  return contents_of(scratch.write("a.las", points));
}

/// The file with a record added before its points.
std::string with_record(std::string file, std::string user, std::uint16_t id, const std::string& data) {
  user.resize(16);
  const std::string record = std::string(2, '\0') + user + packed(id) +
                             packed(static_cast<std::uint16_t>(data.size())) + std::string(32, '\0') + data;
  const auto start = value_in<std::uint32_t>(file, 96);
  file.replace(96, 8,
               packed(start + static_cast<std::uint32_t>(record.size())) +
                   packed(value_in<std::uint32_t>(file, 100) + 1));
  return file.insert(start, record);
}

constexpr std::size_t first_descriptor = 375 + 54;

}  // namespace

/// LAZ and COPC as they are written, and the corners of LAS that real files have.
class LasOutputTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void chunks_come_back_in_order() {
    Notes notes;
    for (const std::size_t count : {1U, 50'000U, 50'001U, 230'000U}) {
      const cloud::PointCloud points = numbered_ball(count);
      const cloud::PointCloud back = through("a.laz", points, notes);
      QCOMPARE(values_of(back.points, "number"), values_of(points.points, "number"));
      QVERIFY(same_fields(back.points, through("a.las", points, notes).points));
    }
  }

  void copc_has_every_point_once_and_each_within_its_node() {
    const Scratch scratch;
    Notes notes;
    const cloud::PointCloud points = numbered_ball(300'000);
    cloud::CloudWriter(scratch.path("a.COPC.laz")).write(points, Progress(), notes);
    VERIFY_CONTAINS(joined_notes(notes), "the rows are reordered");
    const cloud::PointCloud back = load(scratch.path("a.COPC.laz"));
    Values numbers = values_of(back.points, "number");
    std::ranges::sort(numbers);
    QCOMPARE(numbers, values_of(points.points, "number"));

    const std::string file = contents_of(scratch.path("a.COPC.laz"));
    QCOMPARE(file.substr(377, 4), "copc");
    const auto cube = value_in<std::array<double, 4>>(file, 429);
    const auto [page, page_bytes] = value_in<std::array<std::uint64_t, 2>>(file, 469);
    QCOMPARE(page_bytes / 32, 9U);
    std::size_t row = 0;
    for (std::size_t entry = page; entry < page + page_bytes; entry += 32) {
      const auto key = value_in<std::array<std::int32_t, 4>>(file, entry);
      const double side = std::ldexp(2 * cube[3], -key[0]);
      for (const std::size_t end = row + value_in<std::uint32_t>(file, entry + 28); row < end; ++row) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          const double place =
              (back.coordinates()[axis]->at(row) - cube[axis] + cube[3]) / side - key[axis + 1];
          QVERIFY(place > -1e-6 && place < 1 + 1e-6);
        }
      }
    }
    QCOMPARE(row, points.size());
  }

  void the_three_channels_share_one_scale() {
    Notes notes;
    for (const auto& [row, expected] : {std::pair{"60000,30000,200", Values{60000, 30000, 200}},
                                        {"200,100,50", Values{51400, 25700, 12850}},
                                        {"0.8,0.4,1", Values{52428, 26214, 65535}}}) {
      const Table back =
          through("a.las", parse("a.csv", std::string("x,y,z,red,green,blue\n1,2,3,") + row + '\n'), notes)
              .points;
      QCOMPARE((Values{back.find("red")->at(0), back.find("green")->at(0), back.find("blue")->at(0)}),
               expected);
    }
  }

  void a_declared_missing_value_is_nan_and_is_declared_again() {
    std::string file = as_las(numbered_ball(3));
    file[first_descriptor + 3] = 1;
    file.replace(first_descriptor + 40, 8, packed(std::uint64_t{1}));
    const cloud::PointCloud points = parse("a.las", file);
    QVERIFY(std::isnan(points.points.find("number")->at(1)));
    QCOMPARE(points.points.find("number")->at(2), 2.0);
    const std::string again = as_las(points);
    QCOMPARE(cloud::las_extras(cloud::parse_las_header(ByteSource(again))).at(0).no_data, 1.0);
    QVERIFY(same_fields(parse("a.las", again).points, points.points));
  }

  void a_legacy_count_that_is_not_zero_wins() {
    std::string file = as_las(numbered_ball(10));
    file.replace(107, 4, packed(10U)).replace(247, 8, packed(std::uint64_t{4}));
    Notes notes;
    QCOMPARE(parse("a.las", file, notes).size(), 10U);
    VERIFY_CONTAINS(joined_notes(notes), "10 points in its legacy field and 4 in the other");
  }

  void extra_bytes_may_be_described_in_several_records_or_twice() {
    const std::string file = as_las(numbered_ball(3));
    std::string half = file.substr(first_descriptor, cloud::las_extra_descriptor_bytes);
    QVERIFY(
        names_of(parse("a.las", with_record(file, "LASF_Spec", 4, half)).points).endsWith("gps_time number"));
    half.replace(2, 8, std::string("\3\0higher", 8));
    std::string halved = file;
    halved[first_descriptor + 2] = 3;
    QVERIFY(
        names_of(parse("a.las", with_record(halved, "LASF_Spec", 4, half)).points).endsWith("number higher"));
  }

  void a_tiling_record_is_kept_and_a_spatial_index_is_not() {
    const std::string file =
        with_record(with_record(as_las(numbered_ball(3)), "LAStools", 10, "tiling"), "LAStools", 30, "index");
    const std::string again = as_las(parse("a.las", file));
    QVERIFY(again.find("tiling") != std::string::npos && again.find("index") == std::string::npos);
  }

  void points_with_waveforms_are_read_without_them() {
    std::string file = as_las(numbered_ball(1));
    const cloud::PointCloud plain = parse("a.las", file);
    file.insert(file.size() - 4, 29, '\0').replace(104, 3, '\x09' + packed(std::uint16_t{63}));
    Notes notes;
    const cloud::PointCloud points = parse("a.las", file, notes);
    VERIFY_CONTAINS(joined_notes(notes), "waveforms were not read");
    QVERIFY(same_fields(points.points, plain.points));
    QVERIFY(as_las(points) == as_las(plain));
  }
};

const auto las_output_suite = Registration::of<LasOutputTest>("las_output");

}  // namespace urchin::test

#include "las_output_test.moc"
