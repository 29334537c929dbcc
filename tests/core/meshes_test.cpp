#include <cmath>
#include <numbers>

#include "core/cloud/faces.hpp"
#include "tests/core/helpers.hpp"
#include "tests/support/clouds.hpp"

namespace urchin::test {

class MeshesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void obj_keeps_normals_only_where_they_are_the_vertices_own() {
    const std::string vertices = "# a mesh\nv 1 2 3 0.5 0.5 1\nv 4 5 6 0 0 0 # dark\nvn 0 0 1\nvn 0 1 0\n";
    QCOMPARE(names_of(parse("a.obj", vertices + "f 1//1 2//2 1//1\n").points),
             "x y z red green blue nx ny nz");
    Notes notes;
    QVERIFY(!parse("a.obj", vertices + "f 1//2 2//1 1//1\n", notes).has_normals());
    VERIFY_CONTAINS(joined_notes(notes), "normals belong to its faces");
    VERIFY_CONTAINS(refusal_of("a.obj", "v 1 2 3\nv 4 5\n"),
                    "line 2: a vertex has 3, 4, 6 or 7 values, not 2");
  }

  void obj_faces_count_from_either_end_and_objects_may_lack_colours() {
    const auto mesh =
        parse("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 \\\n -1\nv 0 0 1 200 100 0\nf 1/1 2/1 4/1 3/1\n");
    QCOMPARE(values_of(mesh.attachments.at(0), "vertex_indices"), (Values{0, 1, 2, 0, 1, 3, 2}));
    QCOMPARE(values_of(mesh.points, "green"), (Values{255, 255, 255, 100}));
    VERIFY_CONTAINS(refusal_of("a.obj", "v 0 0 0\nf 1 1 2\n"), "names vertex 2");
    VERIFY_CONTAINS(refusal_of("a.obj", "v 0 0 0\nf 0 1 1\n"), "line 2");
    VERIFY_CONTAINS(refusal_of("a.off", "OFF\n1 1 0\n0 0 0\n3 0 0 1\n"), "line 4");
  }

  void off_has_its_normal_before_or_after_its_colour() {
    for (const char* text : {"NCOFF\n1 0 0\n1 2 3 9 8 7 255 0 0 1\n", "CNOFF\n1 0 0\n1 2 3 0 0 1 9 8 7 255\n",
                             "NCOFF\n1 0 0\n1 2 3 0 0 1 9 8 7\n"}) {
      const auto points = parse("a.off", text);
      QCOMPARE(values_of(points.points, "nz"), Values{1});
      QCOMPARE(values_of(points.points, "red"), Values{9});
    }
  }

  void a_mesh_survives_every_mesh_format() {
    const auto mesh = parse("a.off",
                            "CNOFF\n4 2 0\n0 0 0 0 0 1 255 0 51\n1 0 0 0 0 1 0 0 0\n1 1 0.5 0 1 0 1 2 3\n0 1 "
                            "0 1 0 0 4 5 6\n3 0 1 2\n3 0 2 3\n");
    for (const Encoding encoding : {Encoding::binary, Encoding::text}) {
      for (const std::string name : {"a.ply", "a.obj", "a.off", "a.stl"}) {
        Notes notes;
        const auto back = through(name, mesh, notes, encoding);
        QCOMPARE(triangles_of(back), triangles_of(mesh));
        QCOMPARE(values_of(back.points, "z"), values_of(mesh.points, "z"));
        if (name == "a.stl") {
          VERIFY_CONTAINS(joined_notes(notes), "left out: nx, ny, nz, red, green, blue");
        } else {
          QCOMPARE(values_of(back.points, "ny"), values_of(mesh.points, "ny"));
          QCOMPARE(values_of(back.points, "blue")[0], name == "a.obj" ? 0.2 : 51);
        }
      }
    }
    Notes notes;
    VERIFY_CONTAINS(error_from([&] { through("a.stl", parse("a.xyz", "1 2 3\n"), notes); }), "has no faces");
  }

  void the_triangles_of_a_concave_face_all_face_its_way() {
    Random random(1);
    for (std::size_t corners = 4; corners < 40; ++corners) {
      std::vector<Vec3> star;
      cloud::FaceList faces;
      for (std::uint32_t corner = 0; corner < corners; ++corner) {
        const float angle =
            2 * std::numbers::pi_v<float> * static_cast<float>(corner) / static_cast<float>(corners);
        star.push_back(Vec3{std::cos(angle), std::sin(angle), 0} * (0.1F + 0.9F * random.uniform()));
        faces.add_corner(corner);
      }
      faces.end_face();
      cloud::PointCloud mesh = cloud::cloud_from_positions(star);
      faces.attach_to(mesh);
      const std::vector<cloud::Triangle> triangles = triangles_of(mesh);
      QCOMPARE(triangles.size(), corners - 2);
      for (const auto [a, b, c] : triangles) QCOMPARE_GT(cross(star[b] - star[a], star[c] - star[a]).z, 0);
    }
  }

  void off_follows_its_letters_and_its_counts() {
    QCOMPARE(names_of(load(cases_folder() / "valid-mesh.off").points), "x y z nx ny nz red green blue");
    QCOMPARE(values_of(parse("a.off", "OFF1 0 0\n# here\n1 2 3\n").points, "z"), Values{3});
    VERIFY_CONTAINS(refusal_of("a.off", "OFF\n1000000000 0 0\n1 2 3\n"), "but holds 1");
    VERIFY_CONTAINS(refusal_of("a.off", "OFF\n1 2 0\n1 2 3\n3 0 0 0\n"), "cut short");
    VERIFY_CONTAINS(refusal_of("a.off", "4OFF\n1 0 0\n1 2 3 4\n"), "not a 3D OFF");
  }

  void stl_gives_distinct_vertices_from_text_or_from_binary_that_says_solid() {
    for (const char* name : {"valid-text.stl", "valid-binary.stl"}) {
      QCOMPARE(values_of(load(cases_folder() / name).points, "x"), (Values{0, 1, 0}));
      const std::string bytes = contents_of(cases_folder() / name);
      VERIFY_CONTAINS(refusal_of("a.stl", bytes.substr(0, bytes.size() - 12)), "cut short");
    }
    const std::string text = contents_of(cases_folder() / "valid-text.stl");
    QCOMPARE(parse("a.stl", text + text).size(), 3U);
  }
};

const auto meshes_suite = Registration::of<MeshesTest>("meshes");

}  // namespace urchin::test

#include "meshes_test.moc"
