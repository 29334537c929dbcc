#include "tests/app/programs.hpp"
#include "tests/support/npy.hpp"

namespace urchin::test {
namespace {

Finished run_nearest(const Scratch& scratch, const QString& arguments) {
  return run_in(scratch, "urchin-cli nearest " + arguments + " --backend " + backend_word());
}

}  // namespace

class DistancesTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void tables_give_a_list_of_matches() {
    Scratch scratch;
    scratch.write("a.npy", npy_file<float>("<f4", "(3, 2)", {0, 0, 3, 4, 6, 8}));
    scratch.write("b.npy", npy_file<double>("<f8", "(3, 2)", {6, 8, NAN, 0, -3, -4}));
    for (const char* precision : {"float", "double"}) {
      const QJsonObject summary =
          run_nearest(scratch, QString("a.npy b.npy --k 2 -o out.csv --json --precision ") + precision)
              .json();
      QCOMPARE(contents_of(scratch.path("out.csv")),
               "query,rank,index,distance\n0,0,2,0\n0,1,1,5\n1,0,-1,nan\n1,1,-1,nan\n2,0,0,5\n2,1,1,10\n");
      QCOMPARE(summary["precision"], precision);
      QCOMPARE(summary["matched_points"], 2);
      QCOMPARE(summary["mean"], 2.5);
      QCOMPARE(summary["rms"].toDouble(), std::sqrt(12.5));
      QCOMPARE(summary["max"], 5);
    }
  }

  void unlike_units_are_converted_and_rows_that_are_no_points_match_nothing() {
    Scratch scratch;
    scratch.write("feet.csv", "x (ft),y (ft),z (ft)\n0,0,0\n0,0,0\n0,0,0\n0,0,10\n");
    scratch.write("metres.xyz", "0 0 0.048\n");
    for (const QString output : {"out.csv", "out.ply"}) {
      const QJsonObject summary =
          run_nearest(scratch, "feet.csv metres.xyz --units m --reference-units ft --json -o " + output)
              .json();
      QCOMPARE_LT(std::abs(summary["mean"].toDouble() - 3), 1e-6);
      VERIFY_CONTAINS(QJsonDocument(summary).toJson(), "different units");
    }
  }

  void a_cloud_gains_a_distance_that_is_signed_by_the_references_normals() {
    Scratch scratch;
    scratch.write("bare.xyz", "0 0 0\n10 0 0\n20 0 0\n");
    scratch.write("sided.csv", "x,y,z,nx,ny,nz\n0,0,0,0,0,1\n10,0,0,0,0,-1\n20,0,0,0,0,0\n");
    scratch.write("query.csv", "x,y,z,id\n0,0,-1,7\n10,0,-2,8\n20,0,-3,9\n");
    QVERIFY(run_nearest(scratch, "bare.xyz query.csv -o out.ply --json").json()["signed_mean"].isNull());
    QCOMPARE(values_of(load(scratch.path("out.ply")).points, "distance"), (std::vector<double>{1, 2, 3}));

    const Finished finished = run_nearest(scratch, "sided.csv query.csv -o out.ply --k 2");
    VERIFY_CONTAINS(finished.out, "mean 2, RMS 2.16025, maximum 3");
    VERIFY_CONTAINS(finished.err, "No sign for 1 distance");
    const Table points = load(scratch.path("out.ply")).points;
    QCOMPARE(names_of(points), "x y z id distance distance_1");
    QCOMPARE(values_of(points, "distance"), (std::vector<double>{-1, 2, 3}));
    QCOMPARE(values_of(points, "id"), (std::vector<double>{7, 8, 9}));
  }

  void a_table_of_three_columns_is_a_cloud() {
    Scratch scratch;
    scratch.write("a.xyz", "0 0 0\n");
    scratch.write("b.npy", npy_file<float>("<f4", "(1, 3)", {0, 3, 4}));
    QCOMPARE(run_nearest(scratch, "a.xyz b.npy -o out.ply").status, 0);
    QCOMPARE(values_of(load(scratch.path("out.ply")).points, "distance"), std::vector<double>{5});
  }

  void each_text_file_may_have_its_own_columns() {
    Scratch scratch;
    scratch.write("a.txt", "0 0 1 9\n");
    scratch.write("b.txt", "9 0 0 3\n");
    const QString arguments = "a.txt b.txt -o out.csv --json --columns _,x,y,z --reference-columns x,y,z,_";
    QCOMPARE(run_nearest(scratch, arguments).json()["max"], 2);
  }

  void a_failure_names_its_cause_and_costs_no_file() {
    Scratch scratch;
    scratch.write("a.csv", "x,y,z\n0,0,0\n");
    scratch.write("b.csv", "x,y,z\n1,0,0\n");
    scratch.write("flat.npy", npy_file<float>("<f4", "(1, 2)", {1, 2}));
    scratch.write("none.npy", npy_file<float>("<f4", "(0, 2)", {}));
    for (const auto& [arguments, message] :
         {std::pair{"a.csv flat.npy -o out.csv", "3 dimensions, and the query has 2"},
          {"flat.npy flat.npy -o out.ply", "write a .csv"},
          {"none.npy flat.npy -o out.csv", "none.npy: the table has no rows"},
          {"a.csv b.csv -o out.csv --k 2", "k is 2"},
          {"a.csv b.csv -o ./a.csv", "replace the reference"},
          {"a.csv b.csv -o b.csv", "replace the query"},
          {"a.csv b.csv -o out.csv --devices 0,99", "no device 99"}}) {
      const Finished finished = run_nearest(scratch, arguments);
      QCOMPARE(finished.status, 1);
      VERIFY_CONTAINS(finished.err, message);
    }
    QCOMPARE(scratch.names().size(), 4);
    QCOMPARE(contents_of(scratch.path("b.csv")), "x,y,z\n1,0,0\n");
  }
};

const auto distances_suite = Registration::of<DistancesTest>("distances");

}  // namespace urchin::test

#include "distances_test.moc"
