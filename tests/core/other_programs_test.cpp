#include <cmath>

#include "tests/core/helpers.hpp"
#include "tests/support/npy.hpp"

namespace urchin::test {
namespace {

cloud::PointCloud parse_with(const char* name, std::string_view contents, std::string_view option,
                             std::string_view value) {
  cloud::ReadOptions options;
  std::ranges::find(cloud::read_options(), option, &cloud::ReadOption::name)->take(options, value);
  Notes notes;
  return cloud::parse_cloud(name, contents, Progress(), notes, options);
}

Values first_row(const cloud::PointCloud& points,
                 std::span<const std::string_view> names = cloud::position_names) {
  Values values;
  for (const std::string_view name : names) values.push_back(values_of(points.points, name).at(0));
  return values;
}

std::string written_portably(const std::string& name, const cloud::PointCloud& points, Notes& notes) {
  const Scratch scratch;
  cloud::CloudWriter(scratch.path(name), cloud::WriteOptions{.portable = true})
      .write(points, Progress(), notes);
  return contents_of(scratch.path(name));
}

}  // namespace

/// Files as other programs write them, and as they want them.
class OtherProgramsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void the_first_point_is_right_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QString>("fields");
    const auto row = [](const char* name, const char* text, const char* fields = "x y z") {
      QTest::newRow(name) << QByteArray(text) << fields;
    };
    row("a title with a blank", "//X Y Z Point id R G B\n1.5 2.5 3.5 7 1 2 3\n",
        "x y z Point id red green blue");
    row("units as words", "# x (m) y (m) z (m) time (s)\n1.5 2.5 3.5 9\n", "x y z time (s)");
    row("a label", "# Columns: t x y z\n9.5 1.5 2.5 3.5\n", "t x y z");
    row("uncommented, with a blank", "GPS time X Y Z\n9.5 1.5 2.5 3.5\n", "GPS time x y z");
    row("prose", "# these are x y z in metres\n1.5 2.5 3.5\n");
    row("pandas", "0,1,2\n1.5,2.5,3.5\n4.0,5.0,6.0\n");
    row("pandas with its index", ",0,1,2\n0,1.5,2.5,3.5\n1,4,5,6\n2,4,5,6\n", "id x y z");
    row("tuples", "(1.5, 2.5, 3.5, 7),\n(4, 5, 6, 8)\n", "x y z column4");
    row("a printed array", "[[1.5 2.5 3.5]\n [4.  5.  6. ]]\n");
    row("lists at the ends", "# ID, X, Y, Z, TRACK[] as (IMAGE, INDEX)\n8 1.5 2.5 3.5 1 2\n3 4 5 6 1 2 3 4\n",
        "ID x y z");
    row("a remark on some rows", "1.5,2.5,3.5\n4,5,6,oak\n7,8,9\n", "x y z column4");
    row("shares of colour", "//X Y Z Rf Gf Bf\n1.5 2.5 3.5 0 0.5 1\n", "x y z red green blue");
    row("Windows titles", "x;y;z;H\xF6he;H\xE4he\n1,5;2,5;3,5;1;2\n", "x y z Höhe Hähe");
  }

  void the_first_point_is_right() {
    QFETCH(const QByteArray, text);
    QFETCH(const QString, fields);
    const auto points = parse("a.txt", text.toStdString());
    QCOMPARE(first_row(points), (Values{1.5, 2.5, 3.5}));
    QCOMPARE(names_of(points.points), fields);
  }

  void a_guess_that_could_be_wrong_is_a_question() {
    for (const char* text :
         {"7,1.5,2.5,3.5\n12,4.5,5.5,6.5\n9,7.5,8.5,9.5\n", "# shot number x y z\n0.25 1.5 2.5 3.5\n",
          "1.5m 2.5 3.5 7 8\n", "x=1.5 2.5 3.5 7 8\n", "1.5 2.5 ? 7 8\n", "1 2 3 4\n5 6 7 8 9 10\n"})
      VERIFY_CONTAINS(refusal_of("a.txt", text), "--columns");
    QCOMPARE(parse("a.csv", "0,1,2\n3,4,5\n").size(), 2U);
    QCOMPARE(first_row(parse_with("a.txt", "4 1 2 3 9\n5 6 7 8 9 10 11\n", "columns", "_,x,y,z,...")),
             (Values{1, 2, 3}));
    QCOMPARE(source_columns_text(parse("a.csv", "id,north,east,z\n1,2,3,4\n")), "columns 3, 2 and 4");
  }

  void thousands_are_asked_about_and_can_be_settled() {
    const char* const text = "2,500\t1,000\t7\n640\t12,345\t8\n";
    VERIFY_CONTAINS(refusal_of("a.tsv", text), "--decimal");
    QCOMPARE(first_row(parse_with("a.tsv", text, "decimal", "point")), (Values{2500, 1000, 7}));
    QCOMPARE(first_row(parse_with("a.tsv", text, "decimal", "comma")), (Values{2.5, 1, 7}));
    QCOMPARE(first_row(parse_with("a.csv", "1.234,5;2,5;3\n", "decimal", "comma")), (Values{1234.5, 2.5, 3}));
    QCOMPARE(first_row(parse_with("a.csv", "100,200,300\n", "decimal", "point")), (Values{100, 200, 300}));
    QCOMPARE(first_row(parse("a.txt", "2,500\t1,000\t7,250\n")), (Values{2.5, 1, 7.25}));
  }

  void what_windows_prints_for_nan_is_nan_in_every_text_format() {
    const std::string ply =
        "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float "
        "z\nend_header\n";
    for (const std::string word :
         {"1.#QNAN", "-1.#IND00", "1.#QNAN0e+000", "-1.#J", "-nan(ind)", "1.#INF", "-∞"}) {
      for (const auto& [name, start] : {std::pair{"a.xyz", std::string("1 2 3\n")},
                                        {"a.obj", "v 1 2 3\nv "},
                                        {"a.off", "OFF\n2 0 0\n1 2 3\n"},
                                        {"a.ply", ply + "1 2 3\n"}}) {
        const auto points = parse(name, std::format("{}4 5 {}\n", start, word));
        QCOMPARE(points.size(), 2U);
        QCOMPARE(finite_bounds(points).count, 1U);
      }
    }
    QCOMPARE(values_of(parse("a.obj", "v 1 2 1.# a remark\n").points, "z"), Values{1});
  }

  void an_esri_grid_gives_the_centres_of_its_cells() {
    const std::string header =
        "NCOLS 3\nNROWS 2\nXLLCORNER 100\nYLLCENTER 200\nCELLSIZE 2\nNODATA_VALUE -1\n";
    const auto points = parse("a.asc", header + "5 6\n-1 8 9 10\n");
    QCOMPARE(values_of(points.points, "x"), (Values{101, 103, 105, 101, 103, 105}));
    QCOMPARE(values_of(points.points, "y"), (Values{202, 202, 202, 200, 200, 200}));
    QVERIFY(std::isnan(values_of(points.points, "z")[2]));
    VERIFY_CONTAINS(refusal_of("a.asc", header + "5 6 7 8 9\n"), "cut short");
    VERIFY_CONTAINS(refusal_of("a.txt", "DSAA\n3 2\n0 2\n0 1\n1 6\n1 2 3\n4 5 6\n"), "Surfer grid");
  }

  void rows_may_be_wrapped_or_start_short() {
    const std::string header =
        "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float "
        "z\nproperty uchar red\nend_header\n";
    QCOMPARE(values_of(parse("a.ply", header + "1 2 3\n4\n5 6 7\n8\n").points, "red"), (Values{4, 8}));
    VERIFY_CONTAINS(refusal_of("a.ply", header + "10 20 30\n50 60 70 80\n"), "more values");
    const auto scan = parse(
        "a.ptx",
        "1\n2\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n0 0 0 0\n1 2 3 0.5 7 8 9\n");
    QCOMPARE(values_of(scan.points, "blue"), (Values{0, 9}));
  }

  void bare_arrays_are_never_guessed() {
    const std::vector<float> values{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    QCOMPARE(parse("a.npy", npy_file("<f4", "(4, 3)", values)).size(), 4U);
    VERIFY_CONTAINS(refusal_of("a.npy", npy_file("<f4", "(2, 6)", values)), "--columns");
    VERIFY_CONTAINS(refusal_of("a.npy", npy_file("<f4", "(6, 2)", values)), "a row for each point");
    QCOMPARE(first_row(parse_with("a.npy", npy_file("<f4", "(3, 4)", values), "columns", "_,X,Y,Z")),
             (Values{2, 3, 4}));
    const std::string frame = packed(1.0F) + packed(2.0F) + packed(3.0F) + packed(std::uint16_t{9});
    VERIFY_CONTAINS(refusal_of("a.bin", frame), "--columns");
    QCOMPARE(values_of(parse_with("a.BIN", frame + frame, "columns", "x,y,z,ring:uint16").points, "ring"),
             (Values{9, 9}));
    VERIFY_CONTAINS(error_from([&] { parse_with("a.bin", frame, "columns", "x,y,z"); }), "no whole number");
  }

  void gzip_goes_around_any_format() {
    Scratch scratch;
    std::vector<Vec3> line(200'000);
    for (std::size_t row = 0; row < line.size(); ++row) line[row] = {static_cast<float>(row), 1, 2};
    const cloud::PointCloud points = cloud::cloud_from_positions(line);
    for (const char* name : {"a.ply.gz", "a.TSV.GZ", "a.las.gz"}) {
      const std::string bytes = contents_of(scratch.write(name, points));
      QVERIFY(bytes.starts_with("\x1F\x8B"));
      QCOMPARE(values_of(parse(name, bytes).points, "x"), values_of(points.points, "x"));
      VERIFY_CONTAINS(refusal_of(name, bytes.substr(0, bytes.size() - 3)), "cut short");
      VERIFY_CONTAINS(refusal_of(name, std::string(bytes).replace(bytes.size() - 8, 4, "oops")), "damaged");
    }
  }

  void other_names_and_depths_reach_their_places_in_las() {
    Notes notes;
    const auto named = through(
        "a.las",
        parse("a.csv",
              "x,y,z,scalar_Intensity,scalar_Scan_Angle_Rank,Class,scalar_GpsTime\n1,2,3,700,12,6,8.5\n"),
        notes);
    QCOMPARE(first_row(named, std::to_array<std::string_view>(
                                  {"intensity", "scan_angle", "classification", "gps_time"})),
             (Values{700, 12, 6, 8.5}));
    for (const auto& [text, expected] :
         {std::pair{"x,y,z,r,g,b\n1,2,3,40000,100,0\n", Values{40000, 100, 0}},
          {"x,y,z,r,g,b\n1,2,3,0.2,1,0\n", {13107, 65535, 0}},
          {"x,y,z,diffuse_red,diffuse_green,diffuse_blue\n1,2,3,255,1,0\n", {65535, 257, 0}}})
      QCOMPARE(first_row(through("a.las", parse("a.csv", text), notes), cloud::colour_names), expected);
  }

  void portable_files_have_byte_colours_and_pcd_has_floats() {
    const auto points = parse(
        "a.csv", "x,y,z,nx,ny,nz,r,g,b\n500000.123,2,3,0,0,1,65535,51200,257\n500001,2,3,0,1,0,0,0,0\n");
    Notes notes;
    through("a.pcd", points, notes);
    QCOMPARE(joined_notes(notes).count("--portable"), 2);
    notes.clear();
    const std::string pcd = written_portably("a.pcd", points, notes);
    VERIFY_CONTAINS(QString::fromLatin1(pcd),
                    "FIELDS x y z normal_x normal_y normal_z rgb\nSIZE 4 4 4 4 4 4 4\n");
    VERIFY_CONTAINS(joined_notes(notes), "they move by up to 0.002");
    QCOMPARE(first_row(parse("a.pcd", pcd), cloud::colour_names), (Values{255, 200, 1}));
    const auto ply = parse("a.ply", written_portably("a.ply", points, notes));
    QCOMPARE(first_row(ply)[0], 500000.123);
    QCOMPARE(ply.points.find("red")->type, ScalarType::uint8);
  }
};

const auto other_programs_suite = Registration::of<OtherProgramsTest>("other_programs");

}  // namespace urchin::test

#include "other_programs_test.moc"
