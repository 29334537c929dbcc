#include <cmath>

#include "tests/core/helpers.hpp"
#include "tests/support/clouds.hpp"

namespace urchin::test {
namespace {

Field random_field(std::string name, ScalarType type, std::size_t count, Random& random) {
  Field field = Field::unwritten(std::move(name), type, count);
  for (std::byte& byte : field.bytes) byte = static_cast<std::byte>(random.below(256));
  for (std::size_t index = 0; index < count; ++index) {
    if (std::isnan(field.at(index))) field.set(index, 0);
  }
  return field;
}

/// Survey coordinates in millimetres, and eight fields of arbitrary bits in any of `types`.
cloud::PointCloud random_cloud(unsigned seed, std::span<const ScalarType> types) {
  Random random(seed);
  cloud::PointCloud points;
  points.points.rows = seed == 0 ? 60'000 : 1 + random.below(60);
  for (const std::string_view axis : cloud::position_names) {
    Field field{.name = std::string(axis), .type = ScalarType::float64};
    for (std::size_t row = 0; row < points.size(); ++row)
      field.push_back(static_cast<double>(5'400'000'000 + random.below(1'000'000)) / 1000);
    points.points.add(std::move(field));
  }
  for (int index = 0; index < 8; ++index) {
    points.points.add(random_field("field" + std::to_string(index), types[random.below(types.size())],
                                   points.size(), random));
  }
  return points;
}

Field random_list(std::size_t rows, bool even, Random& random) {
  ListLayout list;
  while (list.starts.size() <= rows) list.starts.push_back(list.starts.back() + (even ? 3 : random.below(5)));
  Field field = random_field("list", ScalarType::int16, list.starts.back(), random);
  field.list = list;
  return field;
}

using enum ScalarType;
constexpr std::array every_type{int8, uint8, int16, uint16, int32, uint32, float32, float64, int64, uint64};
constexpr auto ply_types = std::span(every_type).first(8);
constexpr unsigned seeds = 24;

Encoding encoding_for(unsigned seed) { return seed % 2 == 0 ? Encoding::binary : Encoding::text; }

}  // namespace

/// Seeded random clouds through every writer and back.
class RoundTripTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void ply_keeps_bits_lists_faces_and_scans() {
    for (unsigned seed = 0; seed < seeds; ++seed) {
      Random random(seed);
      cloud::PointCloud original = random_cloud(seed, ply_types);
      if (seed % 4 > 1) original.points.add(random_list(original.size(), false, random));
      original.attachments.push_back({.name = "face", .rows = 7});
      original.attachments[0].add(random_list(7, false, random));
      original.scans = {{.rows = 1},
                        {.first_row = 1, .rows = original.size() - 1, .sensor = cloud::Pose{{0.1, 2, 3}}}};
      Notes notes;
      const auto copy = through("a.ply", original, notes, encoding_for(seed));
      QVERIFY(same_fields(copy.points, original.points));
      QVERIFY(same_fields(copy.attachments.at(0), original.attachments[0]));
      QVERIFY(copy.scans == original.scans);
      QCOMPARE(joined_notes(notes), "");
    }
  }

  void pcd_keeps_bits_lists_colours_and_the_sensor() {
    for (unsigned seed = 0; seed < seeds; ++seed) {
      Random random(seed);
      cloud::PointCloud original = random_cloud(seed, every_type);
      original.points.add(random_list(original.size(), true, random));
      for (const char* name : {"nx", "ny", "nz"})
        original.points.add(random_field(name, float32, original.size(), random));
      for (const char* name : {"red", "green", "blue"})
        original.points.add(random_field(name, uint8, original.size(), random));
      if (seed % 3 == 0) original.points.add(random_field("alpha", uint8, original.size(), random));
      original.scans = {
          {.rows = original.size(), .sensor = cloud::Pose{{0.1, 2, 3}}, .grid_width = seed == 0 ? 300U : 0U}};
      Notes notes;
      const auto copy = through("a.pcd", original, notes, encoding_for(seed));
      QVERIFY(same_fields(copy.points, original.points));
      QVERIFY(copy.scans == original.scans);
      std::erase_if(notes, [](const std::string& note) { return note.starts_with("PCL reads only floats"); });
      QCOMPARE(joined_notes(notes), "");
    }
  }

  void las_and_laz_keep_millimetres_and_the_bits_of_extra_fields() {
    for (unsigned seed = 0; seed < seeds; ++seed) {
      const cloud::PointCloud original = random_cloud(seed / 2, every_type);
      Notes notes;
      const auto copy = through(seed % 2 == 0 ? "a.las" : "a.laz", original, notes);
      QCOMPARE(joined_notes(notes), "");
      for (const auto& field : std::span(original.points.fields).subspan(3))
        QVERIFY(*copy.points.find(field->name) == *field);
      for (const auto& field : std::span(original.points.fields).first(3)) {
        for (std::size_t row = 0; row < original.size(); ++row)
          QCOMPARE_LT(std::abs(copy.points.find(field->name)->at(row) - field->at(row)), 1e-8);
      }
    }
  }

  void text_keeps_values() {
    for (unsigned seed = 0; seed < seeds; ++seed) {
      const cloud::PointCloud original = random_cloud(seed / 2, every_type);
      Notes notes;
      const auto copy = through(seed % 2 == 0 ? "a.csv" : "a.xyz", original, notes);
      QCOMPARE(names_of(copy.points), names_of(original.points));
      for (const auto& field : original.points.fields)
        QVERIFY(copy.points.find(field->name)->converted(field->type) == *field);
      QCOMPARE(joined_notes(notes), "");
    }
  }

  void every_writer_names_what_it_drops_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QStringList>("mentions");
    const QStringList common{R"(element "face")", R"(list "list")", "2 scans", "1 comment"};
    QTest::newRow("ply") << "a.ply"
                         << QStringList{R"(text field "label")", "coordinate system",
                                        R"("stamp" is written as float64, which rounds)"};
    QTest::newRow("pcd") << "a.pcd"
                         << common + QStringList{R"(text field "label")", "coordinate system", "--portable"};
    QTest::newRow("las") << "a.las"
                         << common + QStringList{R"(text field "label")", "1 row without a finite position"};
    QTest::newRow("csv") << "a.csv" << common + QStringList{"coordinate system"};
  }
  void every_writer_names_what_it_drops() {
    QFETCH(const QString, name);
    QFETCH(const QStringList, mentions);
    cloud::PointCloud points =
        parse("a.csv", "x,y,z,label,stamp\n1,2,3,oak,1700000000123456789\nnan,5,6,ash,1700000000123456781\n");
    points.points.add(
        {.name = "list", .type = uint8, .bytes = {std::byte{1}}, .list = ListLayout{.starts = {0, 0, 1}}});
    points.attachments.push_back({.name = "face", .rows = 1});
    points.scans = {{.rows = 1}, {.first_row = 1, .rows = 1}};
    points.comments = {"comment kept by PLY alone"};
    points.crs = "LOCAL_CS[\"site\"]";
    Notes notes;
    through(name.toStdString(), points, notes);
    QCOMPARE(std::ssize(notes), mentions.size());
    for (const QString& mention : mentions) VERIFY_CONTAINS(joined_notes(notes), mention);
  }

  void intensity_class_and_time_pass_through_every_format() {
    const auto original = parse("a.csv",
                                "x,y,z,intensity,classification,gps_time\n5400000.001,0,0,40000,2,380000000."
                                "123456\n5400000.002,0,0,7,200,0.5\n");
    for (const char* name : {"a.ply", "a.pcd", "a.las", "a.laz", "a.csv", "a.xyz"}) {
      Notes notes;
      const Table copy = through(name, original, notes).points;
      QCOMPARE_LT(std::abs(copy.find("x")->at(1) - copy.find("x")->at(0) - 0.001), 1e-8);
      for (const char* field : {"intensity", "classification", "gps_time"})
        QVERIFY(values_of(copy, field) == values_of(original.points, field));
    }
  }

  void a_locale_with_decimal_commas_changes_nothing() {
    struct Commas : std::numpunct<char> {
      [[nodiscard]] char do_decimal_point() const override { return ','; }
    };
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Commas));
    Scratch scratch;
    const auto points = parse("a.xyz", "1,5 2,5 3,5\n");
    const std::string text = contents_of(scratch.write("a.xyz", points));
    const double x = load(scratch.write("a.las", points)).points.find("x")->at(0);
    std::locale::global(before);
    QCOMPARE(text, "1.5 2.5 3.5\n");
    QCOMPARE(x, 1.5);
  }
};

const auto round_trip_suite = Registration::of<RoundTripTest>("round_trip");

}  // namespace urchin::test

#include "round_trip_test.moc"
