#include <QJsonArray>

#include "tests/app/programs.hpp"

namespace urchin::test {

class UsageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { qputenv("CUDA_VISIBLE_DEVICES", "-1"); }

  void wrong_usage_exits_with_2_data() {
    QTest::addColumn<QString>("command");
    for (const char* command : {"urchin-cli",
                                "urchin-cli frobnicate",
                                "urchin-cli normals",
                                "urchin-cli normals a.xyz",
                                "urchin-cli normals a.xyz -o b.ply --k 2",
                                "urchin-cli normals a.xyz -o b.ply --k 129",
                                "urchin-cli normals a.xyz -o b.ply --k 8.5",
                                "urchin-cli normals a.xyz -o b.ply --orient sideways",
                                "urchin-cli normals a.xyz -o b.ply --backend metal",
                                "urchin-cli normals a.xyz -o b.ply --devices 0,",
                                "urchin-cli normals a.xyz -o b.ply --memory-budget lots",
                                "urchin-cli nearest a.xyz -o b.csv",
                                "urchin-cli nearest a.xyz b.xyz",
                                "urchin-cli nearest a.xyz b.xyz -o c.csv --k 0",
                                "urchin-cli nearest a.xyz b.xyz -o c.csv --precision half",
                                "urchin --compare a.xyz",
                                "urchin --memory-budget lots",
                                "urchin --frobnicate",
                                "urchin --compute",
                                "urchin-cli flip a.xyz -o b.ply",
                                "urchin-cli flip a.xyz -o b.ply --rows 9-2",
                                "urchin-cli transform a.xyz -o b.ply --matrix 1,0,0",
                                "urchin-cli run r.json",
                                "urchin a.xyz --screenshot a.xyz"}) {
      QTest::newRow(command) << command;
    }
  }
  void wrong_usage_exits_with_2() {
    QFETCH(const QString, command);
    const Finished finished = run_in(Scratch(), command);
    QCOMPARE(finished.status, 2);
    QVERIFY(finished.out.isEmpty() && !finished.err.isEmpty());
  }

  void wrong_orientation_options_say_what_is_wrong() {
    for (const auto& [arguments, message] :
         {std::pair{"--orient viewpoint", "needs a viewpoint"},
          std::pair{"--orient mst --viewpoint 1,2,3", "only the orientations auto and viewpoint"},
          std::pair{"--orient up --viewpoints a.txt", "only the orientation auto"},
          std::pair{"--orient vote --seen-from inside", "only the orientation auto"},
          std::pair{"--orient mst --up 0,1,0", "only the orientations auto and up"},
          std::pair{"--up 0,0,0", "not a direction"},
          std::pair{"--orient viewpoint --viewpoint 1,2", "three finite numbers"},
          std::pair{"--orient viewpoint --viewpoint 1,2,nan", "three finite numbers"},
          std::pair{"--pin 3", "is not a pin"}, std::pair{"--pin=-3:0,0,1", "is not a pin"},
          std::pair{"--pin 3:0,0,0", "direction is zero"},
          std::pair{"--pin 3:0,0,1 --pin 3:0,1,0", "two directions"},
          std::pair{"--pin 3:0,0,1 --orient none", "nothing can follow"},
          std::pair{"--extra colour", "is not one of"},
          std::pair{"--extra confidence --orient none", "no components or confidences"},
          std::pair{"--tree t.csv --orient none", "no tree"},
          std::pair{"--graph ./b.ply", "a file of its own"},
          std::pair{"--graph g.csv --tree g.csv", "a file of its own"}, std::pair{"--k 0", "nor auto"}}) {
      const Finished finished = run_in(Scratch(), QString("urchin-cli normals a.xyz -o b.ply ") + arguments);
      QCOMPARE(finished.status, 2);
      VERIFY_CONTAINS(finished.err, message);
    }
  }

  void help_gives_ranges_and_defaults() {
    const Finished finished = run_in(Scratch(), "urchin-cli normals --help");
    QCOMPARE(finished.status, 0);
    VERIFY_CONTAINS(finished.out, "--k auto|3..128 [auto]");
    VERIFY_CONTAINS(run_in(Scratch(), "urchin --help").out, "--screenshot");
  }

  void cuda_without_a_card_is_an_error_and_auto_says_why_not() {
    Scratch scratch;
    scratch.write("a.xyz", "0 0 0\n1 0 0\n0 1 0\n");
    const Finished demanded = run_in(scratch, "urchin-cli normals a.xyz -o b.ply --backend cuda");
    QCOMPARE(demanded.status, 1);
    VERIFY_CONTAINS(demanded.err, "CUDA was asked for, but");
    QCOMPARE(scratch.names(), QStringList{"a.xyz"});
    VERIFY_CONTAINS(run_in(scratch, "urchin-cli normals a.xyz -o b.ply").out, ", because ");
  }

  void devices_lists_the_cpu() {
    VERIFY_CONTAINS(run_in(Scratch(), "urchin-cli devices").out, "CUDA is not available");
    QCOMPARE(run_in(Scratch(), "urchin-cli devices --json").json()["devices"].toArray().last()["backend"],
             "cpu");
  }
};

const auto usage_suite = Registration::of<UsageTest>("usage");

}  // namespace urchin::test

#include "usage_test.moc"
