#include <QTest>
#include <numeric>
#include <set>

#include "core/io/zip_writer.hpp"
#include "core/project/arrays.hpp"
#include "core/project/history.hpp"
#include "core/project/project_file.hpp"
#include "core/project/recovery_folder.hpp"
#include "tests/core/helpers.hpp"
#include "tests/support/projects.hpp"

namespace urchin::test {
namespace {

using project::RowSet;

std::filesystem::path save(const Scratch& scratch, const project::SavedProject& saved,
                           const char* name = "a.urchin") {
  OutputFile file(scratch.path(name));
  write_project(file, saved, Progress());
  file.commit();
  return file.path();
}

QString refusal_of_project(const std::filesystem::path& path) {
  return error_from([&] { static_cast<void>(project::read_project(path, Progress())); });
}

/// A project with a field, a record and a set of rows of every kind.
project::Project eventful_project() {
  project::Project all = after(project_of(sphere(300, {0, 0, 0}, 1, 1).positions), "normals",
                               {{"pin", "3:0,0,1"}, {"extra", "confidence"}});
  all = after(after(all, "flip", {}, rows("0-99")), "delete", {}, rows("5,7,9,11,13,15,17,200"));
  all = after(after(all, "duplicate"), "transform", {{"turn", "0,0,30"}, {"shift", "1e6,0,0"}});
  return after(all, "nearest", {}, {1, all.items.back()});
}

/// Saves the project with one change to the text of its manifest.
std::filesystem::path save_altered(const Scratch& scratch, const project::Project& all,
                                   const std::string& from, const std::string& to) {
  const project::Manifest manifest = manifest_of({all}, project::ArrayNumbers::in_order, Progress());
  std::string json = manifest.json;
  json.replace(json.find(from), from.size(), to);
  std::vector<ZipEntry> entries{{"project.json", json}};
  std::ranges::transform(manifest.arrays, std::back_inserter(entries), project::npy_file_of);
  OutputFile file(scratch.path("altered.urchin"));
  write_zip(file, entries, Progress());
  file.commit();
  return file.path();
}

}  // namespace

class ProjectTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void sets_of_rows_do_what_sets_do() {
    Random random(1);
    const auto any_set = [&random] {
      std::set<std::uint32_t> members;
      const std::size_t longest = 1 + random.below(2) * random.below(200);
      for (std::size_t run = random.below(60); run > 0; --run) {
        const std::size_t first = random.below(800);
        for (std::size_t row = first + 1 + random.below(longest); row-- > first;)
          members.insert(static_cast<std::uint32_t>(row));
      }
      std::string text;
      for (const std::uint32_t row : members) text += (text.empty() ? "" : ",") + std::to_string(row);
      return std::pair(members, RowSet::parse(text));
    };
    for (int round = 0; round < 300; ++round) {
      const auto [a, first] = any_set();
      const auto [b, second] = any_set();
      std::array<std::vector<std::uint32_t>, 4> expected;
      std::ranges::set_union(a, b, std::back_inserter(expected[0]));
      std::ranges::set_intersection(a, b, std::back_inserter(expected[1]));
      std::ranges::set_symmetric_difference(a, b, std::back_inserter(expected[2]));
      std::ranges::set_difference(a, b, std::back_inserter(expected[3]));
      QVERIFY((std::array{(first | second).rows(), (first & second).rows(), (first ^ second).rows(),
                          (first - second).rows()}) == expected);
      QCOMPARE(first.count(), a.size());
      QVERIFY(RowSet::parse(first.text()) == first && RowSet(first.bits(1024)) == first);
      QVERIFY(first.complement(1024).complement(1024) == first);
      if (const auto& stored = first.stored())
        QVERIFY(RowSet::restore(*stored) == first && stored->bytes() <= 128);
    }
    QCOMPARE(RowSet::parse(" 150, 0 - 99,20").text(), "0-99,150");
    for (const char* bad : {"3-", "9-2", "-1", "1,,2", "2000000000", "a"})
      VERIFY_CONTAINS(error_from([bad] { static_cast<void>(RowSet::parse(bad)); }), "is not a row");
  }

  void every_kind_of_file_comes_back_whole() {
    const Scratch scratch;
    int clouds = 0;
    for (const auto& entry : std::filesystem::directory_iterator(cases_folder())) {
      cloud::PointCloud points;
      if (!error_from([&] { points = load(entry.path()); }).isEmpty()) continue;
      points.comments.emplace_back("comment caf\xE9");  // not UTF-8
      ++clouds;
      const cloud::PointCloud back =
          exported(project::read_project(save(scratch, {project_of(points)}), Progress()).project);
      QVERIFY2(same_fields(back.points, points.points), entry.path().c_str());
      QVERIFY(std::ranges::equal(back.attachments, points.attachments, same_fields));
      QVERIFY(back.scans == points.scans && back.comments == points.comments && back.crs == points.crs);
      if (!points.las) continue;
      Notes notes;
      cloud::CloudWriter(scratch.path("before.las")).write(points, Progress(), notes);
      cloud::CloudWriter(scratch.path("after.las")).write(back, Progress(), notes);
      QVERIFY(contents_of(scratch.path("before.las")) == contents_of(scratch.path("after.las")));
    }
    QCOMPARE_GE(clouds, 14);
  }

  void saving_what_was_opened_gives_the_same_bytes_and_shared_columns_are_stored_once() {
    const Scratch scratch;
    const project::Project all = eventful_project();
    const project::SavedProject back =
        project::read_project(save(scratch, {all, R"({"a":[1]})"}), Progress());
    QVERIFY(contents_of(save(scratch, back, "b.urchin")) == contents_of(scratch.path("a.urchin")));
    QCOMPARE(back.view, R"({"a":[1]})");
    QVERIFY(*back.project.items[0]->find("x") == *back.project.items[1]->find("x"));
    for (const std::size_t place : {0U, 1U})
      QVERIFY(same_fields(exported(back.project, place).points, exported(all, place).points));
    QCOMPARE(back.project.steps.at(2)->rows.text(), "0-99");
  }

  void damage_is_refused_or_harmless() {
    Scratch scratch;
    const project::Project all = eventful_project();
    const std::string whole = contents_of(save(scratch, {all}));
    Random random(2);
    int refused = 0;
    for (int round = 0; round < 300; ++round) {
      std::string bytes = whole;
      if (round % 5 == 0) {
        bytes.resize(random.below(bytes.size()));
      } else {
        char& byte = bytes[random.below(bytes.size())];
        byte = static_cast<char>(static_cast<unsigned char>(byte) ^ (1 + random.below(127)));
      }
      const auto path = scratch.write("bad.urchin", bytes);
      if (const QString refusal = refusal_of_project(path); !refusal.isEmpty()) {
        VERIFY_CONTAINS(refusal, "bad.urchin: ");
        ++refused;
        continue;
      }
      QVERIFY(contents_of(save(scratch, project::read_project(path, Progress()), "again.urchin")) == whole);
    }
    QCOMPARE_GT(refused, 270);  // the rest hit dates and the copies of names and sizes, which are not read
  }

  void a_refusal_gives_its_cause() {
    Scratch scratch;
    const project::Project all = eventful_project();
    for (const auto& [from, to, cause] :
         {std::tuple{R"("version": 1)", R"("version": 2)", "format version 2, from a later Urchin"},
          {"urchin-project", "other", "not an Urchin project"},
          {R"("rows": 300)", R"("rows": 301)", "has 300 rows, and should have 301"},
          {R"("row": 3)", R"("row": 300)", "row is not a whole number from 0 to 299"},
          {R"("name": "z")", R"("name": "w")", "no z coordinate"},
          {R"("id": 2)", R"("id": 1)", "one name or one id"},
          {R"("comments")", R"("remarks")", "'comments' not found"},
          {R"("items": [)", R"("items": [,)", "not valid JSON"}})
      VERIFY_CONTAINS(refusal_of_project(save_altered(scratch, all, from, to)), cause);
    VERIFY_CONTAINS(refusal_of_project(scratch.write("text.urchin", "ply\n")), "no ZIP archive");
    VERIFY_CONTAINS(
        refusal_of_project(scratch.write("cut.urchin", contents_of(save(scratch, {all})).substr(0, 9000))),
        "cut short");
  }

  void the_project_of_version_1_opens_whole() {
    const std::filesystem::path released = cases_folder().parent_path().parent_path() / "released";
    const project::SavedProject saved = project::read_project(released / "version-1.urchin", Progress());
    const project::Item& mended = saved.project.choose("box");
    QCOMPARE(saved.project.items.size(), 2U);
    QCOMPARE(saved.project.steps.size(), 8U);
    QCOMPARE(mended.normals->answers.size(), 2U);
    QCOMPARE(mended.chosen.text() + ' ' + mended.deleted.text(), "0-19 30,32");
    QCOMPARE(saved.project.choose("survey").header.las->format, 7);
    QVERIFY(same_fields(exported(saved.project).points, load(released / "version-1-box.ply").points));
  }

  void a_recovery_folder_gains_only_what_is_new() {
    const Scratch scratch;
    const project::Project before = eventful_project();
    project::keep_for_recovery(scratch.path(""), {before}, Progress());
    const QStringList kept = scratch.names();
    const project::Project edited = after(before, "delete", {}, rows("250-259"));
    project::keep_for_recovery(scratch.path(""), {edited}, Progress());
    QStringList added = scratch.names();
    added.removeIf([&kept](const QString& name) { return kept.contains(name); });
    QCOMPARE(added.size(), 2);  // the step's rows, and all that are deleted
    QVERIFY(same_fields(exported(project::recover_project(scratch.path(""), Progress()).project).points,
                        exported(edited).points));
    project::keep_for_recovery(scratch.path(""), {project_of(Positions{{1, 2, 3}})}, Progress());
    QCOMPARE(scratch.names().size(), 4);
  }

  void the_history_forgets_its_oldest_versions_past_its_bound() {
    const project::Project first = project_of(sphere(1000, {0, 0, 0}, 1, 1).positions);
    project::History history(first, 50'000);
    for (int round = 0; round < 5; ++round) history.push(after(history.current(), "normals", {{"k", "8"}}));
    QCOMPARE(history.versions().size(), 3U);  // a result has 24 bytes a point
    QCOMPARE(history.stored_bytes(), 48'000U);
    history.move_to(0);
    history.push(after(history.current(), "flip", {}, rows("1")));
    QVERIFY(!history.can_redo() && history.place() == 1);
  }

  void a_transform_takes_normals_sensors_and_faces_along() {
    Random random(3);
    for (int round = 0; round < 40; ++round) {
      project::Transform transform;
      for (double& entry : transform.matrix) entry = 4 * random.uniform() - 2;
      // A triangle with its normal, seen from above.
      cloud::PointCloud mesh = parse("a.ply",
                                     "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty "
                                     "float y\nproperty float z\nelement face 1\nproperty list uchar int "
                                     "vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
      for (const std::string_view axis : cloud::normal_names) {
        Field field{.name = std::string(axis)};
        for (int row = 0; row < 3; ++row) field.push_back(axis == "nz" ? 1 : 0);
        mesh.points.add(field);
      }
      mesh.scans = {{0, 3, cloud::Pose{{0, 0, 5}}}};
      move_points(mesh, transform);
      turn_normals(mesh, transform);

      const auto axes = mesh.coordinates();
      const auto corner = [&](std::size_t index) {
        const auto row = static_cast<std::size_t>(mesh.attachments.at(0).fields.at(0)->at(index));
        return Vec3{static_cast<float>(axes[0]->at(row)), static_cast<float>(axes[1]->at(row)),
                    static_cast<float>(axes[2]->at(row))};
      };
      const Vec3 normal = normals_of(mesh).front();
      QCOMPARE_GT(dot(normal, normalised(cross(corner(1) - corner(0), corner(2) - corner(0)))), 0.9999F);
      const cloud::Pose sensor = mesh.scans[0].sensor.value_or(cloud::Pose());
      const auto [x, y, z] = sensor.position;
      QCOMPARE_GT(dot(normal, unit_vector({x - axes[0]->at(0), y - axes[1]->at(0), z - axes[2]->at(0)})),
                  0.0F);
      QCOMPARE(
          std::inner_product(sensor.rotation.begin(), sensor.rotation.end(), sensor.rotation.begin(), 0.0),
          1.0);
    }
    std::vector<cloud::Scan> scans{{0, 1, cloud::Pose{{1, 0, 0}}}};
    move_sensors(scans, project::turn_by({0, 0, 90}));
    const cloud::Pose turned = scans[0].sensor.value_or(cloud::Pose());
    QVERIFY(turned.position == (project::Position{0, 1, 0}));
    QCOMPARE(turned.rotation[3], std::sqrt(0.5));
  }
};

const auto project_suite = Registration::of<ProjectTest>("project");

}  // namespace urchin::test

#include "project_test.moc"
