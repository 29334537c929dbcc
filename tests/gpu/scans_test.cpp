#include "core/cloud/local_positions.hpp"
#include "tests/gpu/helpers.hpp"
#include "tests/support/mesh.hpp"

namespace urchin::test {

/// Accuracy on other people's meshes and scans.
class ScansTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void meshes_come_out_outward_data() {
    QTest::addColumn<QString>("mesh");
    for (const char* name : {"armadillo.off", "fandisk.off", "stanford-bunny.obj"})
      QTest::newRow(name) << name;
  }
  void meshes_come_out_outward() {
    SKIP_WITHOUT_DATA();
    QFETCH(const QString, mesh);
    const SampledSurface surface = sample_mesh(data_folder() / "shapes" / mesh.toStdString(), 100'000, 1);
    const double outward = percent_agreeing(normals_of(compute(surface.positions)), surface.normals);
    qInfo("%.3f%% outward", outward);
    QCOMPARE_GE(outward, 99.9);
  }

  void the_kitten_agrees_with_its_own_normals() {
    SKIP_WITHOUT_DATA();
    const cloud::PointCloud kitten = load(data_folder() / "shapes/kitten.xyz");
    const double agreeing =
        percent_agreeing(normals_of(compute(cloud::localise(kitten, Progress()).points)), normals_of(kitten));
    qInfo("%.3f%% agree", agreeing);
    QCOMPARE_GE(agreeing, 99.5);
  }
};

const auto scans_suite = Registration::of<ScansTest>("scans");

}  // namespace urchin::test

#include "scans_test.moc"
