#include <QJsonArray>
#include <format>
#include <numbers>

#include "core/cloud/faces.hpp"
#include "core/io/binary_rows.hpp"
#include "tests/app/programs.hpp"
#include "tests/support/clouds.hpp"

namespace urchin::test {
namespace {

/// Orange, of radius 0.5, and far from the origin.
void write_far_ball(Scratch& scratch) {
  std::string text = "x,y,z,red,green,blue\n";
  for (const Vec3 point : sphere(4000, {0, 0, 0}, 0.5F, 1).positions)
    text += std::format("{},{},{},255,128,0\n", 500'000.0 + point.x, 5'400'000.0 + point.y, point.z);
  scratch.write("ball.csv", text);
}

Finished run_mesh(const Scratch& scratch, const QString& arguments) {
  return run_in(scratch, "urchin-cli mesh " + arguments + " --backend " + backend_word());
}

}  // namespace

class MeshCommandTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void bare_points_become_a_closed_mesh_that_keeps_its_digits_and_colours() {
    Scratch scratch;
    write_far_ball(scratch);
    const QJsonObject summary = run_mesh(scratch, "ball.csv -o ball.ply --json").json();
    QCOMPARE(summary["closed"], true);
    QCOMPARE_LT(std::abs(summary["area"].toDouble() / std::numbers::pi - 1), 0.002);
    QCOMPARE_LT(std::abs(summary["volume"].toDouble() / (std::numbers::pi / 6) - 1), 0.003);
    const cloud::PointCloud mesh = load(scratch.path("ball.ply"));
    QCOMPARE(names_of(mesh.points), "x y z nx ny nz red green blue density");
    QCOMPARE(summary["vertices"].toInteger(), mesh.size());
    QCOMPARE(summary["triangles"].toInteger(), triangles_of(mesh).size());
    QCOMPARE(values_of(mesh.points, "green"), std::vector<double>(mesh.size(), 128));
    QCOMPARE_LT(std::abs(finite_bounds(mesh).high[1] - 5'400'000.5), 0.001);
  }

  void an_open_mesh_has_no_volume_and_no_note_on_one() {
    Scratch scratch;
    std::string sheet;
    for (int row = 0; row < 1600; ++row) sheet += std::format("{} {} 0 0 0 1\n", row % 40, row / 40);
    scratch.write("sheet.csv", "x y z nx ny nz\n" + sheet);
    const Finished meshed = run_mesh(scratch, "sheet.csv -o sheet.ply --json");
    QCOMPARE(meshed.json()["closed"], false);
    QVERIFY(meshed.json()["volume"].isNull());
    QVERIFY(!meshed.out.contains("faces inward") && !meshed.err.contains("faces inward"));
  }

  void a_recipe_and_a_project_give_the_commands_bytes() {
    Scratch scratch;
    write_far_ball(scratch);
    scratch.write(
        "r.json",
        R"({"steps": [{"operation": "normals"}, {"operation": "mesh", "cell": 0.05, "triangles": 500}]})");
    QCOMPARE(run_mesh(scratch, "ball.csv -o a.obj --cell 0.05 --triangles 500 --json").json()["triangles"],
             500);
    run_in(scratch, "urchin-cli run r.json ball.csv -o b.obj --backend cpu");
    run_mesh(scratch, "ball.csv -o c.urchin --cell 0.05 --triangles 500");
    run_in(scratch, "urchin-cli convert c.urchin --item \"ball mesh\" -o c.obj");
    QCOMPARE(contents_of(scratch.path("b.obj")), contents_of(scratch.path("a.obj")));
    QCOMPARE(contents_of(scratch.path("c.obj")), contents_of(scratch.path("a.obj")));
  }

  void glb_has_small_positions_under_a_shifted_node() {
    Scratch scratch;
    write_far_ball(scratch);
    run_mesh(scratch, "ball.csv -o a.glb --triangles 100");
    const std::string file = contents_of(scratch.path("a.glb"));
    QCOMPARE(value_in<std::uint32_t>(file, 8), file.size());
    const QJsonDocument json = QJsonDocument::fromJson(
        QByteArray::fromStdString(file.substr(20, value_in<std::uint32_t>(file, 12))));
    QCOMPARE(json["nodes"][0]["translation"], (QJsonArray{500'000, 5'400'000, 0}));
    QCOMPARE_LT(std::abs(json["accessors"][0]["max"][0].toDouble() - 0.5), 0.03);
    QCOMPARE(json["accessors"][json["meshes"][0]["primitives"][0]["indices"].toInt()]["count"], 300);
  }

  void what_cannot_be_meshed_is_refused_with_its_cause() {
    Scratch scratch;
    write_far_ball(scratch);
    std::string line;
    for (int step = 0; step < 100; ++step) line += std::format("{} {} 0\n", step, 2 * step);
    scratch.write("line.xyz", line);
    scratch.write("few.xyz", "0 0 0\n1 0 0\n0 1 0\n");
    const QStringList before = scratch.names();
    for (const auto& [arguments, cause] : {std::pair{"few.xyz -o a.ply", "at least 20"},
                                           {"line.xyz -o a.ply", "lie on a line"},
                                           {"ball.csv -o a.ply --cell 1e-7", "should fit"},
                                           {"ball.csv -o a.ply --cell 50", "a finer cell"},
                                           {"ball.csv -o a.ply --trim -1", "a length above zero"},
                                           {"ball.csv -o ball.csv", "would replace an input"}}) {
      const Finished refused = run_mesh(scratch, arguments);
      QCOMPARE_GT(refused.status, 0);
      VERIFY_CONTAINS(refused.err, cause);
    }
    QCOMPARE(scratch.names(), before);
  }
};

const auto mesh_command_suite = Registration::of<MeshCommandTest>("mesh");

}  // namespace urchin::test

#include "mesh_test.moc"
