#include "tests/core/helpers.hpp"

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
    VERIFY_CONTAINS(joined_notes(notes), "not its 1 face");
    VERIFY_CONTAINS(refusal_of("a.obj", "v 1 2 3\nv 4 5\n"), R"(line 2: no value for "z")");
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
