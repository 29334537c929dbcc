#include <algorithm>
#include <bit>
#include <cmath>

#include "core/cloud/formats.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {
namespace {

using Values = std::vector<double>;

template <class T>
std::string packed(T value, bool big_endian = false) {
  auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  if (big_endian) std::ranges::reverse(bytes);
  return {bytes.begin(), bytes.end()};
}

std::string xyz_header(const std::string& format, const std::string& count, const std::string& more = "") {
  return "ply\nformat " + format + " 1.0\nelement vertex " + count +
         "\nproperty float x\nproperty float y\nproperty float z\n" + more + "end_header\n";
}

/// Fields of every type, filled with arbitrary bits that are not NaN.
Table random_table(const std::string& name, std::size_t rows, bool lists, Random& random) {
  Table table{.name = name, .rows = rows};
  for (std::size_t index = 0; index < 11; ++index) {
    Field field{.name = index < 3 ? std::string(cloud::position_names[index]) : "f" + std::to_string(index),
                .type = static_cast<ScalarType>(random.below(8))};
    std::size_t count = rows;
    if (lists && index == 5) {
      auto& starts = field.list.emplace().starts;
      while (starts.size() <= rows) starts.push_back(starts.back() + random.below(5));
      count = starts.back();
    }
    field.bytes.resize(count * size_of(field.type));
    for (std::byte& byte : field.bytes) byte = static_cast<std::byte>(random.below(256));
    for (std::size_t value = 0; value < count; ++value) {
      if (std::isnan(field.at(value))) field.set(value, 0);
    }
    table.add(std::move(field));
  }
  return table;
}

}  // namespace

class PlyTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void three_encodings_give_the_same_mesh() {
    const auto header = [](const std::string& format) {
      return "ply\nformat " + format +
             " 1.0\ncomment by hand\nelement face 1\nproperty list uchar int vertex_indices\n"
             "element vertex 1\nproperty double x\nproperty float32 y\nproperty short z\nproperty uchar "
             "red\nend_header\n";
    };
    const auto body = [](bool big) {
      return "\x02" + packed(7, big) + packed(300, big) + packed(5400000.001, big) + packed(0.5F, big) +
             packed(std::int16_t{-3}, big) + "\xFF";
    };
    Scratch scratch;
    for (const std::string& file :
         {header("ascii") + "2 7 300\n5400000.001 0.5 -3 255", header("binary_little_endian") + body(false),
          header("binary_big_endian") + body(true)}) {
      const auto mesh = load(scratch.write("mesh.ply", file));
      QCOMPARE(values_of(mesh.points, "x"), Values{5400000.001});
      QCOMPARE(values_of(mesh.points, "y"), Values{0.5});
      QCOMPARE(values_of(mesh.points, "z"), Values{-3});
      QCOMPARE(values_of(mesh.points, "red"), Values{255});
      QCOMPARE(values_of(mesh.attachments.at(0), "vertex_indices"), (Values{7, 300}));
      QCOMPARE(mesh.comments.at(0), "comment by hand");
    }
  }

  void no_line_ending_costs_the_body_a_byte() {
    Scratch scratch;
    for (const char* ending : {"\n", "\r\n", "\r"}) {
      const std::string header =
          QString::fromStdString(xyz_header("binary_little_endian", "1")).replace("\n", ending).toStdString();
      const auto starts_with_lf = std::bit_cast<float>(0x3F800D0AU);
      const auto points =
          load(scratch.write("a.ply", header + packed(starts_with_lf) + packed(2.0F) + packed(3.0F)));
      QCOMPARE(values_of(points.points, "x"), Values{starts_with_lf});
    }
  }

  void random_clouds_round_trip() {
    const Scratch scratch;
    for (unsigned seed = 0; seed < 24; ++seed) {
      Random random(seed);
      cloud::PointCloud original{
          .points = random_table("vertex", seed < 2 ? 40'000 : 1 + random.below(50), seed % 4 == 3, random)};
      original.attachments.push_back(random_table("face", random.below(20), true, random));
      Notes notes;
      cloud::CloudWriter(scratch.path("a.ply"), seed % 2 == 0 ? Encoding::binary : Encoding::text)
          .write(original, Progress(), notes);
      const auto copy = load(scratch.path("a.ply"));
      QVERIFY(same_fields(copy.points, original.points));
      QVERIFY(same_fields(copy.attachments.at(0), original.attachments[0]));
      QVERIFY(notes.empty());
    }
  }

  void bad_files_are_refused_by_name_and_cause_data() {
    QTest::addColumn<std::string>("contents");
    QTest::addColumn<QString>("cause");
    const auto row = [](const char* cause, const std::string& contents) {
      QTest::newRow(cause) << contents << cause;
    };
    const std::string faces = "element face 1\nproperty list int int corners\n";
    row("is empty", "");
    row("not a PLY file", "solid teapot\n");
    row("no end_header", "ply\nformat ascii 1.0\n");
    row("without a format", "ply\nend_header\n");
    row("no vertex element", "ply\nformat ascii 1.0\nend_header\n");
    row("not a PLY format", xyz_header("binary", "1"));
    row("is not a count", xyz_header("ascii", "-1"));
    row("holds no points", xyz_header("ascii", "0"));
    row(R"(line 7: "quad" is not a PLY type)", xyz_header("ascii", "1", "property quad w\n"));
    row("declared twice", xyz_header("ascii", "1", "property float x\n"));
    row("no y coordinate", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nend_header\n1\n");
    row("promises 9,000,000,000,000",
        xyz_header("binary_little_endian", "9000000000000") + std::string(24, '\0'));
    row("room for 1 at most", xyz_header("binary_big_endian", "2") + std::string(23, '\0'));
    row("ends after 1", xyz_header("ascii", "2") + "1.000 2.000 3.000\n");
    row("ends after 0",
        xyz_header("binary_little_endian", "1", faces) + std::string(12, '\0') + packed(2'000'000'000));
    row("negative length",
        xyz_header("binary_little_endian", "1", faces) + std::string(12, '\0') + packed(-1));
    row(R"(line 9: "two" is not a valid float)", xyz_header("ascii", "2") + "1 2 3\n1 two 3\n");
    row(R"("256" is not a valid uchar)", xyz_header("ascii", "1", "property uchar red\n") + "1 2 3 256\n");
    row(R"(no value for "z")", xyz_header("ascii", "1") + "1.0 2.0\n");
    row("more values than", xyz_header("ascii", "1") + "1 2 3 4\n");
    row("more rows than", xyz_header("ascii", "1") + "1 2 3\n4 5 6\n");
  }
  void bad_files_are_refused_by_name_and_cause() {
    QFETCH(const std::string, contents);
    QFETCH(const QString, cause);
    Scratch scratch;
    const QString message = error_from([&] { static_cast<void>(load(scratch.write("bad.ply", contents))); });
    VERIFY_CONTAINS(message, "bad.ply: ");
    VERIFY_CONTAINS(message, cause);
  }

  void bytes_after_the_last_row_are_mentioned() {
    Scratch scratch;
    Notes notes;
    const auto path = scratch.write("a.ply", xyz_header("binary_little_endian", "1") + std::string(24, '\0'));
    QCOMPARE(cloud::read_cloud(path, Progress(), notes).size(), 1U);
    VERIFY_CONTAINS(QString::fromStdString(notes.at(0)), "12 bytes");
  }
};

const auto ply_suite = Registration::of<PlyTest>("ply");

}  // namespace urchin::test

#include "ply_test.moc"
