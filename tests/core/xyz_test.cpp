#include "core/cloud/formats.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {

class XyzTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void every_spelling_gives_the_same_points_data() {
    QTest::addColumn<QByteArray>("contents");
    const auto row = [](const char* name, const QByteArray& contents) { QTest::newRow(name) << contents; };
    row("plain", "1.5 2.5 3.5\n694386.212 5155487.512 -381\n");
    row("aligned", "  1.5\t 2.5  3.5 \n\n694386.212 5155487.512\t-381");
    row("commas", "1.5,2.5,3.5\n694386.212,5155487.512,-381\n");
    row("commas and spaces", "1.5, 2.5, 3.5,\n694386.212, 5155487.512, -381,\n");
    row("decimal commas", "1,5 2,5 3,5\n694386,212 5155487,512 -381\n");
    row("semicolons", "X;Y;Z\r\n1,5;2,5;3,5\r\n694386,212;5155487,512;-381\r\n;;\r\n");
    row("quoted", "\"x\",\"y\",\"z\"\n\"1,5\",\"2,5\",\"3,5\"\n\"694386,212\",\"5155487,512\",\"-381\"\n");
    row("mark and CR",
        "\xEF\xBB\xBF"
        "1.5 2.5 3.5\r694386.212 5155487.512 -381\r");
    row("exponents", "+1.5 25e-1 .35E1\n6.94386212e5 5155487.512 -381.\n");
    row("comments", "# site 4\n//X Y Z\n1.5 2.5 3.5\n# second scan\n694386.212 5155487.512 -381\n");
    row("title and order",
        "Survey of the north bank\nNorthing (m),Easting "
        "(m),Elevation\n2.5,1.5,3.5\n5155487.512,694386.212,-381\n");
  }
  void every_spelling_gives_the_same_points() {
    QFETCH(const QByteArray, contents);
    Scratch scratch;
    const Table points = load(scratch.write("a.xyz", contents.toStdString())).points;
    QCOMPARE(points.fields.size(), 3U);
    QVERIFY(values_of(points, "x") == std::vector({1.5, 694386.212}));
    QVERIFY(values_of(points, "y") == std::vector({2.5, 5155487.512}));
    QVERIFY(values_of(points, "z") == std::vector({3.5, -381.0}));
  }

  void untitled_columns_are_named_by_what_they_hold() {
    Scratch scratch;
    const auto names = [&](std::string_view contents) {
      return names_of(load(scratch.write("a.xyz", contents)).points);
    };
    QCOMPARE(names("1 2 3 0.6 0 0.8\n"), "x y z nx ny nz");
    QCOMPARE(names("1 2 3 117 73 49\n"), "x y z red green blue");
    QCOMPARE(names("1 2 3 117 73 49 0 0.6 0.8\n"), "x y z red green blue nx ny nz");
    QCOMPARE(names("1 2 3 0.5 0.5 0.5\n"), "x y z column4 column5 column6");
  }

  void bad_files_are_refused_by_line_and_cause_data() {
    QTest::addColumn<QByteArray>("contents");
    QTest::addColumn<QString>("cause");
    const auto row = [](const char* cause, const QByteArray& contents) {
      QTest::newRow(cause) << contents << cause;
    };
    row("no line holds", "Dear reader,\nthese are not points.\n");
    row("line 1: a point needs three", "1 2\n");
    row("line 3: 2 values where", "1 2 3\n\n4 5\n");
    row(R"(line 1: "abc" in column 3)", "1 2 abc\n4 5 6\n");
    row(R"(line 2: "" in column 2)", "1,2,3\n4,,6\n");
    row("both points and commas", "1,234 5.5 6.5\n");
    row("do not say which columns", "id a b c\n1 2 3 4\n");
    row("3 values under the 4 titles", "id x y z\n1 2 3\n");
    row(R"(two columns are called "x")", "x X y z\n1 2 3 4\n");
  }
  void bad_files_are_refused_by_line_and_cause() {
    QFETCH(const QByteArray, contents);
    QFETCH(const QString, cause);
    Scratch scratch;
    VERIFY_CONTAINS(
        error_from([&] { static_cast<void>(load(scratch.write("bad.xyz", contents.toStdString()))); }),
        cause);
  }

  void written_text_keeps_every_digit_and_name() {
    Scratch scratch;
    const auto original = load(scratch.write(
        "a.xyz", "id,x,y,z,gps time\n7,5400000.001,0.1,-3,1234567890.123456\n8,5400000.002,0,0,0\n"));
    QCOMPARE(contents_of(scratch.write("b.xyz", original)),
             "# x y z id gps_time\n5400000.001 0.1 -3 7 1234567890.123456\n5400000.002 0 0 8 0\n");
  }

  void what_text_cannot_hold_is_named() {
    Scratch scratch;
    cloud::PointCloud mesh = load(scratch.write("a.xyz", "1 2 3\n"));
    mesh.attachments.push_back({.name = "face", .rows = 1});
    Notes notes;
    cloud::CloudWriter(scratch.path("b.xyz")).write(mesh, Progress(), notes);
    VERIFY_CONTAINS(QString::fromStdString(notes.at(0)), "face");
  }
};

const auto xyz_suite = Registration::of<XyzTest>("xyz");

}  // namespace urchin::test

#include "xyz_test.moc"
