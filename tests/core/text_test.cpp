#include <QStringEncoder>
#include <cmath>

#include "core/io/binary_rows.hpp"
#include "core/io/text_lines.hpp"
#include "tests/core/helpers.hpp"

namespace urchin::test {

class TextTest : public QObject {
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
    const QString titled = "點雲 𝄞\r\nx\ty\tz\r\n1.5\t2.5\t3.5\r\n694386.212\t5155487.512\t-381\r\n";
    row("UTF-16 LE", QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(titled));
    row("UTF-16 BE", QStringEncoder(QStringEncoder::Utf16BE, QStringEncoder::Flag::WriteBom)(titled));
    row("UTF-16 unmarked", QStringEncoder(QStringEncoder::Utf16LE)(titled.mid(7)));
    row("spreadsheet", "sep=;\n2024 survey;;\n;;\nZ;x;Y\nm;m;m\n3,5;1,5;2,5\n-381;694386,212;5155487,512\n");
    row("count line", "2\n1.5 2.5 3.5\n694386.212 5155487.512 -381\n");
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
    row("no line near the start", "Dear reader,\nthese are not points.\n");
    row("line 1: a point needs three", "1 2\n");
    row("line 3: 2 values where", "1 2 3\n\n4 5\n");
    row(R"(three numbers, but the line is "1 2 abc")", "1 2 abc\n4 5 6\n");
    row(R"(line 2: "" in column 2)", "1,2,3\n4,,6\n");
    row("counts up by one", "1 5.5 6.5 7.5\n2 5.6 6.5 7.5\n3 5.7 6.5 7.5\n");
    row("promises 3 points, but holds 2", "3\n1 2 3\n4 5 6\n");
    row("line 3: more rows than the 1", "1\n1 2 3\n4 5 6\n");
    row("line 2: 4 values where", "1,2,3\n4,5,6,7\n");
    row("limit of 4,096 columns", QByteArray("1 ").repeated(5000));
    row("line 2: it is longer than the limit", "1 2 3\n" + QByteArray(longest_line + 1, '7'));
    row("line 9001: ", QByteArray("1 2 3\n").repeated(9000) + QByteArray("1 2 x\n").repeated(9000));
    row("decimals or thousands", "x,y,z\n\"1,250\",2,3\n");
    row(R"(line 2 is "1.001,5;)", "x;y;z\n1.001,5;2.001,5;3\n");
    row("both points and commas", "1,234 5.5 6.5\n");
    row("line 1: no column is called x", "id a b c\n1 2 3 4\n");
    row("4 titles for 3 columns", "id x y z\n1 2 3\n");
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
             "# x y z id \"gps time\"\n5400000.001 0.1 -3 7 1234567890.123456\n5400000.002 0 0 8 0\n");
  }

  void given_columns_settle_a_doubt() {
    Notes notes;
    cloud::ReadOptions options;
    options.set_columns("_,Y,x,z,code:text");
    const std::string contents = "1,5.5,6.5,7.5,007\n2,5.6,6.5,7.5,008\n3,5.7,6.5,7.5,009\n";
    const Table points = cloud::parse_cloud("a.csv", contents, Progress(), notes, options).points;
    QCOMPARE(names_of(points), "y x z code");
    QCOMPARE(values_of(points, "y"), (Values{5.5, 5.6, 5.7}));
    QCOMPARE(points.find("code")->text_at(0), "007");
    options.set_columns("x,y,z");
    VERIFY_CONTAINS(error_from([&] {
                      static_cast<void>(cloud::parse_cloud("a.csv", contents, Progress(), notes, options));
                    }),
                    "3 names for 5 columns");
  }

  void words_gaps_and_long_integers_are_kept() {
    const Table points =
        parse("a.txt",
              "name\tx\ty\tz\tdepth\ttime\nold "
              "oak\t1\t2\t3\t\t1700000000123456789\nwell\t4\t5\t6\t2.5\t1700000000123456790\n")
            .points;
    QCOMPARE(points.find("name")->text_at(0), "old oak");
    QVERIFY(std::isnan(points.find("depth")->at(0)));
    QCOMPARE(
        value_in<std::int64_t>({reinterpret_cast<const char*>(points.find("time")->bytes.data()), 16}, 8),
        1700000000123456790);
  }

  void a_row_that_starts_with_a_hash_is_not_always_a_comment() {
    const auto broken = parse("a.csv", "x,y,z\n1,2,3\n#DIV/0!,5,6\n");
    QCOMPARE(broken.size(), 2U);
    QCOMPARE(cloud::finite_bounds(broken).count, 1U);
    QCOMPARE(parse("a.csv", "name,x,y,z\nwell,1,2,3\n#12,4,5,6\n").points.find("name")->text_at(1), "#12");
  }

  void a_decimal_comma_may_first_appear_late() {
    const std::string contents = QByteArray("1;2;3\n").repeated(1000).toStdString() + "1,5;2;3\n";
    QCOMPARE(values_of(parse("a.csv", contents).points, "x").back(), 1.5);
  }

  void formulas_stay_text_in_csv_and_come_back_unchanged() {
    Scratch scratch;
    const auto original = parse("a.csv", "x,y,z,=SUM(A1),@who\n1,2,-3,4,\"+1, \"\"then\"\" more\"\n");
    QCOMPARE(contents_of(scratch.write("b.csv", original)),
             "x,y,z,\"'=SUM(A1)\",\"'@who\"\n1,2,-3,4,\"'+1, \"\"then\"\" more\"\n");
    QVERIFY(same_fields(load(scratch.path("b.csv")).points, original.points));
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

const auto text_suite = Registration::of<TextTest>("text");

}  // namespace urchin::test

#include "text_test.moc"
