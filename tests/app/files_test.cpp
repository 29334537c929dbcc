#include <QJsonArray>
#include <cmath>
#include <format>

#include "tests/app/programs.hpp"
#include "tests/support/clouds.hpp"

namespace urchin::test {

/// info, convert, and normals on many files.
class FilesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void info_counts_bounds_and_names() {
    Scratch scratch;
    scratch.write("a.csv", "x,y,z,class\n1,2,3,7\nnan,0,0,7\n-4,5,6,7\n");
    const QJsonObject info = run_in(scratch, "urchin-cli info a.csv --json").json();
    QCOMPARE(info["points"], 3);
    QCOMPARE(info["finite_points"], 2);
    QCOMPARE(info["min"], (QJsonArray{-4, 2, 3}));
    QCOMPARE(info["max"], (QJsonArray{1, 5, 6}));
    QCOMPARE(info["fields"], (QJsonArray{"x", "y", "z", "class"}));
    VERIFY_CONTAINS(run_in(scratch, "urchin-cli info a.csv").out, "class: int32");
  }

  void convert_asks_for_columns_takes_them_and_says_what_it_drops() {
    Scratch scratch;
    scratch.write("a.csv", "a,b,c,d\n1,2,3,oak\n");
    const Finished unsure = run_in(scratch, "urchin-cli convert a.csv -o b.pcd");
    QCOMPARE(unsure.status, 1);
    VERIFY_CONTAINS(unsure.err, "a.csv: line 1: no column is called x");
    const Finished told = run_in(scratch, "urchin-cli convert a.csv -o b.pcd --columns y,x,z,kind");
    QCOMPARE(told.status, 0);
    VERIFY_CONTAINS(told.err, R"(text field "kind")");
    QCOMPARE(values_of(load(scratch.path("b.pcd")).points, "x"), std::vector{2.0});
  }

  void a_dash_is_standard_input_or_output_and_the_summary_steps_aside() {
    Scratch scratch;
    QProcess process;
    start_in(scratch, process, program_path("urchin-cli"), {"convert", "-", "-o", "-", "--format", "csv"});
    process.write("v 1 2 3\nv 4 5 6\nv 7 8 10\nf 1 2 3\n");
    process.closeWriteChannel();
    const Finished piped = wait_for(process);
    QCOMPARE(piped.out, "x,y,z\n1,2,3\n4,5,6\n7,8,10\n");
    VERIFY_CONTAINS(piped.err, "points           3");
    QCOMPARE(scratch.names(), QStringList());
    scratch.write("a.xyz", "1 2 3\n");
    QCOMPARE(run_in(scratch, "urchin-cli convert a.xyz -o b.ply --format csv").status, 2);
  }

  void every_summary_names_the_columns_of_x_y_and_z() {
    Scratch scratch;
    scratch.write("a.csv", "id,north,east,z\n1,2,3,4\n");
    for (const QString command :
         {"info a.csv", "convert a.csv -o b.ply", "normals a.csv -o b.ply", "nearest a.csv a.csv -o b.csv"}) {
      VERIFY_CONTAINS(run_in(scratch, "urchin-cli " + command).out, "columns 3, 2 and 4");
      QCOMPARE(run_in(scratch, "urchin-cli " + command + " --json").json()["columns"].toObject()["x"], 3);
    }
  }

  void normals_are_true_in_degrees_keep_their_place_and_pass_through_a_project() {
    // At 60 degrees north, a slope that rises as far as it goes east.
    std::string text = "lon,lat,height,nx,ny,nz,last,withheld\n";
    for (int cell = 0; cell < 400; ++cell) {
      const int east = cell % 20;
      const int north = cell / 20;
      text += std::format("{},{},{},0,0,0,1,0\n", 10 + east / 55'800.0, 60 + north / 111'412.0, east);
    }
    Scratch scratch;
    scratch.write("a.csv", text + "10.0001,60.0001,6,0,0,0,1,1\n");
    run_in(scratch, "urchin-cli convert a.csv -o a.urchin");
    QCOMPARE(
        run_in(scratch, "urchin-cli normals a.urchin -o b.ply --orient up --json").json()["finite_points"],
        400);
    const cloud::PointCloud result = load(scratch.path("b.ply"));
    QCOMPARE(names_of(result.points), "x y z nx ny nz last withheld");
    QCOMPARE(values_of(result.points, "x").back(), 10.0001);
    const std::vector<Vec3> normals = normals_of(result);
    QCOMPARE(normals.back(), (Vec3{0, 0, 0}));
    for (std::size_t row = 0; row < 400; ++row)
      QCOMPARE_GT(dot(normals[row], unit_vector({-1, 0, 1})), 0.99999F);
  }

  void a_batch_carries_on_past_bad_files_and_overwrites_no_input() {
    Scratch scratch;
    const auto ball = cloud::cloud_from_positions(sphere(300, {0, 0, 0}, 1, 1).positions);
    for (const char* name : {"a.pcd", "a.xyz", "c.las", "d.ply"}) scratch.write(name, ball);
    scratch.write("b.ply", "broken");
    const Finished batch =
        run_in(scratch, "urchin-cli normals a.pcd b.ply a.xyz c.las --out-dir new/out --json");
    QCOMPARE(batch.status, 1);
    VERIFY_CONTAINS(batch.err, "b.ply: this is not a PLY file");
    VERIFY_CONTAINS(batch.err, "has just been written from a.pcd");
    VERIFY_CONTAINS(batch.err, "2 of 4 files failed");
    QCOMPARE(QJsonDocument::fromJson(batch.out.toUtf8())[3]["points"], 300);
    QVERIFY(load(scratch.path("new/out/c.ply")).has_normals());

    VERIFY_CONTAINS(run_in(scratch, "urchin-cli normals d.ply --out-dir .").err, "would replace the input");
    QCOMPARE(run_in(scratch, "urchin-cli normals d.ply --out-dir . --format laz").status, 0);
    QVERIFY(load(scratch.path("d.laz")).has_normals());
    QCOMPARE(run_in(scratch, "urchin-cli normals a.pcd a.xyz -o one.ply").status, 2);
  }

  void las_needs_no_home_folder() {
    const Scratch scratch;
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("HOME");
    process.setProcessEnvironment(environment);
    start_in(scratch, process, program_path("urchin-cli"),
             {"convert", (cases_folder() / "valid-scaled-normals.las").c_str(), "-o", "a.laz"});
    QCOMPARE(wait_for(process).status, 0);
  }
};

const auto files_suite = Registration::of<FilesTest>("files");

class RealFilesTest : public DataSuite {
  Q_OBJECT

 private Q_SLOTS:
  void real_files_match_their_table_and_get_normals() {
    const Scratch scratch;
    const QString table = QString::fromStdString(contents_of(data_folder() / "formats/expected.tsv"));
    for (const QString& line : table.split('\n', Qt::SkipEmptyParts).mid(1)) {
      const QStringList row = line.split('\t');
      const QString file =
          '"' + QString::fromStdString((data_folder() / "formats").string()) + '/' + row[0] + '"';
      const QJsonObject info = run_in(scratch, "urchin-cli info --json " + file).json();
      QVERIFY2(info["points"] == row[1].toInt() && info["finite_points"] == row[2].toInt(), qPrintable(line));
      const QStringList bounds = (row[3] + ' ' + row[4]).split(' ');
      for (int index = 0; index < 6; ++index) {
        // The table has ten digits, and some of its rows went through single precision.
        const double expected = bounds[index].toDouble();
        const double tolerance = std::abs(expected) * (std::abs(expected) > 1000 ? 1e-9 : 1e-7);
        QVERIFY2(std::abs(info[index < 3 ? "min" : "max"][index % 3].toDouble() - expected) <= tolerance,
                 qPrintable(line));
      }
      QCOMPARE(run_in(scratch, "urchin-cli normals -o out.ply " + file).status, 0);
      QCOMPARE(load(scratch.path("out.ply")).size(), row[1].toULong());
    }
  }
};

const auto files_data_suite = Registration::of<RealFilesTest>("files_data");

}  // namespace urchin::test

#include "files_test.moc"
