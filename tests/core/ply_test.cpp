#include <bit>

#include "core/cloud/formats.hpp"
#include "tests/core/helpers.hpp"

namespace urchin::test {
namespace {

std::string xyz_header(const std::string& format, const std::string& count, const std::string& more = "") {
  return "ply\nformat " + format + " 1.0\nelement vertex " + count +
         "\nproperty float x\nproperty float y\nproperty float z\n" + more + "end_header\n";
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
    row(R"(line 9: "two" is not a valid float32)", xyz_header("ascii", "2") + "1 2 3\n1 two 3\n");
    row(R"("256" is not a valid uint8)", xyz_header("ascii", "1", "property uchar red\n") + "1 2 3 256\n");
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

  void normals_are_recognised_by_any_usual_name() {
    for (const QString pattern : {"n%1", "normal_%1", "Normal%1", "normal %1"}) {
      QString properties;
      for (const char* axis : {"x", "y", "z"}) properties += "property float " + pattern.arg(axis) + '\n';
      const auto points =
          parse("a.ply", xyz_header("ascii", "1", properties.toStdString()) + "1 2 3 0 0 1\n");
      QCOMPARE(names_of(points.points), "x y z nx ny nz");
      QVERIFY(points.has_normals());
    }
  }

  void normals_that_are_all_zero_or_nan_count_as_none() {
    const std::string header =
        xyz_header("ascii", "2", "property float nx\nproperty float ny\nproperty float nz\n");
    QVERIFY(!parse("a.ply", header + "1 2 3 0 0 0\n1 2 4 nan nan nan\n").has_normals());
  }

  void scans_that_no_longer_match_the_rows_are_dropped() {
    Notes notes;
    const auto points = parse(
        "a.ply", xyz_header("ascii", "1", "comment urchin_scan 0 2 0 1 2 3 1 0 0 0\n") + "1 2 3\n", notes);
    QVERIFY(points.scans.empty());
    VERIFY_CONTAINS(joined_notes(notes), "do not match");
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
