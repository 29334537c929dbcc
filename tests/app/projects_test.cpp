#include <QJsonArray>
#include <QTest>

#include "tests/app/programs.hpp"
#include "tests/support/clouds.hpp"

namespace urchin::test {

/// Projects and recipes on the command line.
class ProjectsTest : public BackendSuite {
  Q_OBJECT

  std::optional<Scratch> scratch_;

  Finished run(const QString& arguments) {
    const bool uses_device =
        arguments.startsWith("normals") || arguments.startsWith("nearest") || arguments.startsWith("run");
    return run_in(files(), "urchin-cli " + arguments + (uses_device ? " --backend " + backend_word() : ""));
  }
  Scratch& files() { return scratch_ ? *scratch_ : scratch_.emplace(); }
  QString errors_of(const QStringList& commands) {
    QString errors;
    for (const QString& command : commands) {
      if (const Finished finished = run(command); finished.status != 0)
        errors += command + ": " + finished.err;
    }
    return errors;
  }
  bool same(const char* first, const char* second) {
    return contents_of(files().path(first)) == contents_of(files().path(second));
  }

 private Q_SLOTS:
  void init() {
    scratch_.reset();
    files().write("a.ply", cloud::cloud_from_positions(sphere(2000, {0, 0, 0}, 1, 1).positions));
    files().write("b.ply", cloud::cloud_from_positions(sphere(1500, {0, 0, 0}, 2, 2).positions));
  }

  void a_project_is_one_more_format() {
    for (const QString options :
         {"", " --k 9 --orient mst --extra curvature,component,confidence --pin 3:0,0,1"}) {
      QCOMPARE(errors_of({"convert a.ply -o a.urchin", "normals a.urchin -o b.urchin" + options,
                          "convert b.urchin -o through.ply", "normals a.ply -o direct.ply" + options}),
               "");
      QVERIFY(same("through.ply", "direct.ply"));
    }
    QCOMPARE(run("info b.urchin --json").json()["has_normals"], true);
  }

  void item_chooses_among_several_and_info_lists_them() {
    QCOMPARE(errors_of({"convert a.ply b.ply -o p.urchin", "normals p.urchin --item b -o p.urchin",
                        "nearest p.urchin p.urchin --reference-item b.ply --item a -o p.urchin",
                        "convert p.urchin --item a -o through.ply", "normals b.ply -o n.ply",
                        "nearest n.ply a.ply -o direct.ply"}),
             "");
    QVERIFY(same("through.ply", "direct.ply"));
    const QJsonObject info = run("info p.urchin --json").json();
    QCOMPARE(info["items"][1]["name"], "b.ply");
    QCOMPARE(info["items"][1]["points"], 1500);
    QCOMPARE(info["steps"][3]["operation"], "nearest");
    VERIFY_CONTAINS(run("info p.urchin").out, "b.ply: 1,500 points, with normals");
    VERIFY_CONTAINS(run("convert p.urchin -o x.ply").err, "choose one with --item: a.ply, b.ply");
    VERIFY_CONTAINS(run("normals p.urchin --item c -o x.ply").err, "no cloud is called \"c\"");
    QCOMPARE(run("convert a.ply b.ply -o x.ply").status, 2);
    VERIFY_CONTAINS(run("convert p.urchin --item a -o p.urchin").err, "lose its other clouds");
    VERIFY_CONTAINS(run("convert p.urchin --item a -o b.ply").err, "would replace an input");
    VERIFY_CONTAINS(run("remove a.ply -o x.urchin").err, "at least one cloud");
    QVERIFY(!files().names().contains("x.ply"));
  }

  void a_recipe_gives_the_bytes_of_its_commands() {
    files().write("r.json",
                  R"({"steps": [{"operation": "transform", "scale": 1.5}, {"operation": "normals", "k": 16},
        {"operation": "flip", "rows": "0-9"}, {"operation": "delete", "rows": [20, 21]}, {"operation": "nearest", "reference": "b.ply"}]})");
    QCOMPARE(errors_of({"transform a.ply --scale 1.5 -o c.ply", "normals c.ply --k 16 -o c.ply",
                        "flip c.ply --rows 0-9 -o c.ply", "delete c.ply --rows 20,21 -o c.ply",
                        "nearest b.ply c.ply -o c.ply"}),
             "");
    const QJsonObject summary = run("run r.json a.ply -o chained.ply --json").json();
    QCOMPARE(summary["steps"][1]["k"], 16);
    QCOMPARE(summary["steps"][4]["query_points"], 1998);
    QVERIFY(same("chained.ply", "c.ply"));

    const Finished batch = run("run r.json a.ply absent.ply --out-dir out");
    QCOMPARE(batch.status, 1);
    VERIFY_CONTAINS(batch.err, "1 of 2 files failed");
    QVERIFY(same("out/a.ply", "c.ply"));
    std::filesystem::copy(files().path("a.ply"), files().path("out/b.ply"));  // named as the reference is
    QCOMPARE(errors_of({"run r.json out/b.ply -o namesake.ply"}), "");
    QVERIFY(same("namesake.ply", "c.ply"));
    VERIFY_CONTAINS(run("run r.json a.ply -o b.ply").err, "would replace an input");
  }

  void a_step_without_a_cloud_is_for_each_input() {
    files().write("r.json", R"({"steps": [{"operation": "normals"}]})");
    QCOMPARE(errors_of({"run r.json a.ply b.ply -o p.urchin"}), "");
    for (const auto item : run("info p.urchin --json").json()["items"].toArray())
      QCOMPARE(item[QLatin1String("has_normals")], true);
    VERIFY_CONTAINS(run("run r.json a.ply b.ply -o x.ply").err, "choose one with --item");
  }

  void a_bad_recipe_is_refused_before_any_input_is_read() {
    files().write("r.json",
                  R"({"steps": [{"operation": "normals"}, {"operation": "normals", "neighbours": 16}]})");
    const Finished finished = run("run r.json absent.ply --out-dir out");
    QCOMPARE(finished.status, 1);
    VERIFY_CONTAINS(finished.err, "r.json: step 2: normals has no parameter \"neighbours\"");
    QVERIFY(!std::filesystem::exists(files().path("out")));
  }
};

const auto projects_suite = Registration::of<ProjectsTest>("projects");

}  // namespace urchin::test

#include "projects_test.moc"
