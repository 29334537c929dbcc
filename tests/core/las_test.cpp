#include <cmath>
#include <format>
#include <numeric>

#include "core/cloud/formats/las_header.hpp"
#include "core/io/binary_rows.hpp"
#include "tests/core/helpers.hpp"

namespace urchin::test {
namespace {

/// LAS 1.2 with two points, whose normals are 16-bit extra bytes with a scale.
std::string small_las() { return contents_of(cases_folder() / "valid-scaled-normals.las"); }

/// Scattered points with times, as LAZ of a point format.
std::string scattered_laz(int format, int rows) {
  std::string text = "x,y,z,gps_time\n";
  for (int row = 0; row < rows; ++row)
    text += std::format("{},{},{},{}\n", row * 37 % 101, row % 997 * (row % 991), row, row * 0.37);
  cloud::PointCloud points = parse("a.csv", text);
  points.las =
      std::make_shared<const cloud::LasHeader>(cloud::LasHeader{.format = format, .scale = {1, 1, 1}});
  Scratch scratch;
  return contents_of(scratch.write("a.laz", points));
}

}  // namespace

class LasTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void scale_and_offset_are_applied_to_positions_and_normals() {
    const auto points = parse("a.las", small_las());
    QCOMPARE(points.points.find("x")->at(0), 694001.5);
    QCOMPARE(points.points.find("y")->at(1), 5400000.002);
    QCOMPARE(points.points.find("z")->at(0), 300.0);
    QCOMPARE(points.points.find("intensity")->at(0), 77.0);
    QCOMPARE(points.points.find("scan_angle")->at(0), -5.0);
    QCOMPARE(points.points.find("nz")->at(1), 1.0);
  }

  void scale_offset_format_and_records_are_kept() {
    cloud::PointCloud original = parse("a.las", small_las());
    cloud::LasHeader header = *original.las;
    header.records.push_back(
        {.user = "LASF_Projection", .id = 2112, .description = "WKT", .data = "LOCAL_CS[\"site\"]"});
    header.records.push_back(
        {.user = "someone", .id = 9, .data = std::string(70'000, '\xFE'), .extended = true});
    original.las = std::make_shared<const cloud::LasHeader>(header);
    for (const char* name : {"a.las", "a.laz"}) {
      Notes notes;
      const auto copy = through(name, original, notes);
      QCOMPARE(joined_notes(notes), "");
      QVERIFY(same_fields(copy.points, original.points));
      QVERIFY(copy.las->scale == header.scale && copy.las->offset == header.offset);
      QCOMPARE(copy.las->format, 0);
      QCOMPARE(copy.crs, "LOCAL_CS[\"site\"]");
      QVERIFY(copy.las->records.back().data == header.records.back().data);
      QCOMPARE(cloud::las_extras(*copy.las).at(0).name, "NormalX");
    }
  }

  void class_12_of_the_old_formats_stays_class_12() {
    std::string bytes = small_las();
    bytes[value_in<std::uint32_t>(bytes, 96) + 15] = 12;
    Notes notes;
    QCOMPARE(values_of(through("a.las", parse("a.las", bytes), notes).points, "classification"),
             (Values{12, 2}));
  }

  void what_does_not_fit_its_usual_place_becomes_extra_bytes() {
    Notes notes;
    const Table copy =
        through("a.las", parse("a.csv", "x,y,z,intensity,red,green,blue\n1,2,3,0.25,255,1,0\n"), notes)
            .points;
    QCOMPARE(values_of(copy, "intensity_2"), Values{0.25});
    QCOMPARE(values_of(copy, "red"), Values{65535});
    VERIFY_CONTAINS(joined_notes(notes), R"("intensity" is written as "intensity_2")");
    VERIFY_CONTAINS(joined_notes(notes), "multiplied by 257");
  }

  void rounding_to_the_grid_is_mentioned() {
    Notes notes;
    through("a.las", parse("a.xyz", "0.123456789 0 0\n9000000 0 0\n"), notes);
    VERIFY_CONTAINS(joined_notes(notes), "steps of up to 0.01");
  }

  void impossible_headers_are_refused() {
    const auto with = [](std::size_t offset, const std::string& bytes) {
      return small_las().replace(offset, bytes.size(), bytes);
    };
    VERIFY_CONTAINS(refusal_of("a.las", with(107, packed(1'000'000'000))),
                    "promises 1,000,000,000 points, but holds 2");
    VERIFY_CONTAINS(refusal_of("a.las", with(107, packed(4'000'000'000U))), "the limit is");
    VERIFY_CONTAINS(refusal_of("a.las", with(104, "\x0B")), "point format 11");
    VERIFY_CONTAINS(refusal_of("a.las", with(131, packed(0.0))), "scale");
    VERIFY_CONTAINS(refusal_of("a.las", with(100, packed(1'000'000))), "cut short");
    VERIFY_CONTAINS(refusal_of("a.laz", "not this"), "not a LAS file");
  }

  void a_compressed_file_that_is_cut_or_overstated_is_refused() {
    Scratch scratch;
    std::string bytes = contents_of(scratch.write("a.laz", parse("a.las", small_las())));
    VERIFY_CONTAINS(refusal_of("a.laz", bytes.substr(0, bytes.size() - 20)), "cut short");
    VERIFY_CONTAINS(refusal_of("a.laz", bytes.replace(107, 4, packed(1'000'000'000))), "has room for");

    bytes = contents_of(scratch.write("b.laz", parse("a.xyz", "1 2 3\n4 5 6\n")));
    const std::size_t first_layer_size = value_in<std::uint32_t>(bytes, 96) + 8 + 30 + 4;
    VERIFY_CONTAINS(refusal_of("b.laz", bytes.replace(first_layer_size, 4, packed(1'000'000))),
                    "damaged after 0 points");
  }

  void points_of_many_chunks_keep_their_order() {
    Values heights(120'001);
    std::iota(heights.begin(), heights.end(), 0);
    for (const int format : {1, 6}) {
      const auto copy = parse("a.laz", scattered_laz(format, 120'001));
      QCOMPARE(copy.las->format, format);
      QVERIFY(values_of(copy.points, "z") == heights);
    }
  }

  void zeroed_or_erased_chunks_are_refused() {
    const std::string sound = scattered_laz(1, 120'001);
    for (std::size_t at = 2000; at + 2000 < sound.size(); at += sound.size() / 12) {
      for (const char filler : {'\0', '\xFF'})
        VERIFY_CONTAINS(refusal_of("a.laz", std::string(sound).replace(at, 1000, 1000, filler)), "damaged");
    }
  }

  void damaged_layers_and_chunk_tables_are_refused() {
    const std::string sound = scattered_laz(6, 5000);
    const auto with = [&](std::size_t at, std::size_t count) {
      return refusal_of("a.laz", std::string(sound).replace(at, count, count, '\xFF'));
    };
    const std::size_t first_layer = value_in<std::uint32_t>(sound, 96) + 8 + 30 + 4 + 9 * 4;
    const std::size_t table = cloud::parse_las_header(ByteSource(sound)).chunk_table;
    VERIFY_CONTAINS(with(first_layer, 4), "damaged after 0 points");
    VERIFY_CONTAINS(with(table - 100, 100), "damaged after 0 points");
    VERIFY_CONTAINS(with(table, 1), "table of compressed chunks is damaged");
    VERIFY_CONTAINS(with(table + 8, 4), "table of compressed chunks is damaged");
  }

  void compressed_points_outside_the_bounds_get_a_note() {
    std::string bytes = scattered_laz(6, 100);
    const auto notes_on = [](const std::string& file) {
      Notes notes;
      parse("a.laz", file, notes);
      return joined_notes(notes);
    };
    QCOMPARE(notes_on(bytes), "");
    const std::size_t highest = 211;
    VERIFY_CONTAINS(notes_on(bytes.replace(highest, 8, packed(88.0))), "10 points outside the bounds");
    QCOMPARE(notes_on(bytes.replace(179, 48, 48, '\0')), "");
  }

  void a_plain_file_may_keep_the_record_of_its_compression() {
    std::string bytes = scattered_laz(1, 1);
    bytes[104] = 1;
    bytes.erase(value_in<std::uint32_t>(bytes, 96), 8);  // a chunk starts with a plain point
    QVERIFY(same_fields(parse("a.las", bytes).points, parse("a.laz", scattered_laz(1, 1)).points));
  }
};

const auto las_suite = Registration::of<LasTest>("las");

}  // namespace urchin::test

#include "las_test.moc"
