#include <QJsonArray>

#include "tests/app/programs.hpp"
#include "tests/support/scenes.hpp"

namespace urchin::test {

/// Telling the command where a cloud was scanned from. The cloud is a bare box, far from the origin.
class HintsTest : public BackendSuite {
  Q_OBJECT

  Scratch scratch_;
  SampledSurface box_ = cuboid(3000, {{0, 0, 0}, {5, 4, 3}}, 1);

  [[nodiscard]] Finished run(const QString& options) const {
    return run_in(scratch_,
                  "urchin-cli normals box.xyz -o out.ply --json --backend " + backend_word() + ' ' + options);
  }
  [[nodiscard]] double percent_outward() const {
    return percent_agreeing(normals_of(load(scratch_.path("out.ply"))), box_.normals);
  }

 private Q_SLOTS:
  void init() {
    QString text;
    for (const Vec3 point : box_.positions)
      text += QString::asprintf("%.4f %.4f %.4f\n", 500000.0 + point.x, 5400000.0 + point.y, 0.0 + point.z);
    scratch_.write("box.xyz", text.toStdString());
    std::filesystem::remove(scratch_.path("out.ply"));
  }

  void a_doubtful_side_is_reported_with_what_would_settle_it() {
    const QJsonObject summary = run("").json();
    QCOMPARE(summary["signs"].toObject()["doubtful"], true);
    VERIFY_CONTAINS(summary["notes"].toArray().at(0).toString(), "--seen-from inside or outside");
  }

  void each_hint_settles_it() {
    scratch_.write("one.txt", "500002 5400002 1.5");
    scratch_.write("path.csv", "\xEF\xBB\xBFtime,x,y,z\r\n0.5,500001,5400001,1\r\n1.5,500004,5400003,2\r\n");
    QCOMPARE(run_in(scratch_, "urchin-cli convert path.csv -o path.laz").status, 0);
    for (const char* hint : {"--seen-from inside", "--viewpoint 500001,5400001,1", "--viewpoints one.txt",
                             "--viewpoints path.csv", "--viewpoints path.laz"}) {
      QCOMPARE(run(hint).json()["signs"].toObject()["doubtful"], false);
      QCOMPARE_LT(percent_outward(), 0.05);
    }
    QCOMPARE(run("--seen-from outside --up 0,0,2").json()["notes"].toArray().size(), 0);
    QCOMPARE(percent_outward(), 100.0);
  }

  void bad_viewpoints_are_refused_with_the_cause() {
    scratch_.write("empty.txt", "");
    scratch_.write("words.txt", "stations\n");
    scratch_.write("local.txt", "2 2 1.5\n3 2 1.5\n");
    scratch_.write("wild.txt", "500002 5400002 1.5\n1e30 0 0\n");
    scratch_.write("nan.txt", "500002 5400002 1.5\nnan 0 0\n");
    for (const auto& [hint, cause] : {std::pair{"--viewpoints empty.txt", "empty.txt"},
                                      {"--viewpoints words.txt", "words.txt"},
                                      {"--viewpoints absent.txt", "absent.txt"},
                                      {"--viewpoints local.txt", "too far from the cloud"},
                                      {"--viewpoints wild.txt", "too far from the cloud"},
                                      {"--viewpoints nan.txt", "viewpoint 2 has a NaN"},
                                      {"--viewpoint 2,2,1.5", "too far from the cloud"}}) {
      const Finished refused = run(hint);
      QCOMPARE(refused.status, 1);
      VERIFY_CONTAINS(refused.err, cause);
      QVERIFY(!std::filesystem::exists(scratch_.path("out.ply")));
    }
  }

  void the_viewpoints_are_never_written_over() {
    const auto path = scratch_.write("path.xyz", "500002 5400002 1.5\n");
    QCOMPARE(run_in(scratch_, "urchin-cli normals box.xyz -o path.xyz --viewpoints path.xyz").status, 1);
    QCOMPARE(contents_of(path), "500002 5400002 1.5\n");
  }
};

const auto hints_suite = Registration::of<HintsTest>("hints");

}  // namespace urchin::test

#include "hints_test.moc"
