#include <QJsonArray>

#include "core/project/project_file.hpp"
#include "gpu/project/recipe.hpp"
#include "tests/app/programs.hpp"
#include "tests/core/helpers.hpp"
#include "tests/support/surveys.hpp"

namespace urchin::test {
namespace {

/// Three scans of the lump, a.ply in its place and b.ply and c.ply out of it.
void write_scans(Scratch& scratch) {
  scratch.write("a.ply", cloud::cloud_from_positions(lump_scan(4000, 1, {0, 0, 1}, -0.2F)));
  scratch.write("b.ply", cloud::cloud_from_positions(
                             moved(lump_scan(4000, 2, {1, 0, 0}, -0.2F), project::shift_by({5, 0, 0}))));
  scratch.write("c.ply", cloud::cloud_from_positions(
                             moved(lump_scan(4000, 3, {0, 1, 0}, -0.2F), project::turn_by({90, 0, 20}))));
}

Finished run_cli(const Scratch& scratch, const QString& arguments) {
  return run_in(scratch, "urchin-cli " + arguments + " --backend " + backend_word());
}

double furthest_from_lump(const cloud::PointCloud& points) {
  const auto axes = points.coordinates();
  double most = 0;
  for (std::size_t row = 0; row < points.size(); ++row) {
    const std::array place{axes[0]->at(row), axes[1]->at(row), axes[2]->at(row)};
    most = std::max(most,
                    std::abs(std::hypot(place[0], place[1], place[2]) - length(on_lump(unit_vector(place)))));
  }
  return most;
}

}  // namespace

class SurveyCommandTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void align_reports_a_transform_and_needs_no_output() {
    Scratch scratch;
    write_scans(scratch);
    const QJsonObject summary = run_cli(scratch, "align a.ply b.ply --json").json();
    QCOMPARE(summary["reliable"], true);
    QCOMPARE(summary["transform"][3], (QJsonArray{0, 0, 0, 1}));
    QCOMPARE_LT(std::abs(summary["transform"][0][3].toDouble() + 5), 0.005);
    QCOMPARE_LT(std::abs(summary["overlap"].toDouble() - 0.62), 0.04);
    QCOMPARE_LT(summary["rms"].toDouble(), 0.003);
    QCOMPARE(scratch.names().size(), 3);
    const QJsonObject in_feet =
        run_cli(scratch, "align a.ply a.ply --units ft --reference-units m --scale -o d.ply --json").json();
    QCOMPARE_LT(std::abs(in_feet["scale"].toDouble() * 0.3048 - 1), 0.001);
    QCOMPARE_LT(furthest_from_lump(load(scratch.path("d.ply"))), 0.002);
  }

  void several_scans_go_to_one_cloud_a_folder_or_a_project_and_its_recipe() {
    Scratch scratch;
    write_scans(scratch);
    QCOMPARE(run_cli(scratch, "align a.ply b.ply c.ply -o whole.ply --json").json()["scans"].toArray().size(),
             2);
    QCOMPARE(load(scratch.path("whole.ply")).size(), 12'000U);
    QCOMPARE_LT(furthest_from_lump(load(scratch.path("whole.ply"))), 0.002);
    run_cli(scratch, "align a.ply b.ply c.ply --out-dir out");
    run_cli(scratch, "merge a.ply out/b.ply out/c.ply -o again.ply");
    QCOMPARE(contents_of(scratch.path("again.ply")), contents_of(scratch.path("whole.ply")));

    for (const char* step : {"align a.ply b.ply c.ply -o p.urchin", "merge p.urchin -o p.urchin",
                             "thin p.urchin --item merged --points 5000 -o p.urchin"})
      QCOMPARE(run_cli(scratch, step).status, 0);
    run_in(scratch, "urchin-cli convert p.urchin --item merged -o thin.ply");
    scratch.write("saved.json",
                  recipe_text(project::read_project(scratch.path("p.urchin"), Progress()).project,
                              project::HandEdits::include));
    scratch.write(
        "typed.json",
        R"({"steps": [{"operation": "align", "reference": 1, "scale": false}, {"operation": "merge"},
                                              {"operation": "thin", "points": 5000}]})");
    for (const QString recipe : {"saved.json", "typed.json"}) {
      QCOMPARE(run_cli(scratch, "run " + recipe + " a.ply b.ply c.ply -o r.ply").status, 0);
      QCOMPARE(contents_of(scratch.path("r.ply")), contents_of(scratch.path("thin.ply")));
    }
  }

  void a_part_is_checked_against_its_design() {
    Scratch scratch;
    write_scans(scratch);
    scratch.write("design.stl", round_mesh(150, on_lump));
    run_cli(scratch, "align design.stl c.ply -o placed.ply");
    const QJsonObject summary =
        run_cli(scratch, "nearest design.stl placed.ply --to surface --tolerance 0.002 -o d.csv --json")
            .json();
    QCOMPARE(summary["within_tolerance"], 1);
    QCOMPARE_LT(summary["rms"].toDouble(), 0.0003);
    QCOMPARE(names_of(load(scratch.path("d.csv")).points), "x y z distance within_tolerance red green blue");
    for (const QString earlier : {"d.csv", "d.las"}) {
      run_cli(scratch, "nearest design.stl placed.ply --to surface --tolerance 0.002 -o " + earlier);
      run_cli(scratch, "nearest design.stl " + earlier + " --to surface --tolerance 0 -o e.ply");
      QCOMPARE_LT(load(scratch.path("e.ply")).points.find("green")->at(0), 100);  // red or blue, and not grey
    }
  }

  void a_scan_that_is_much_more_than_its_design_gets_a_note() {
    Scratch scratch;
    scratch.write("design.stl", round_mesh(50, on_lump));
    Positions points = lump_scan(4000, 1);
    scratch.write("part.ply", cloud::cloud_from_positions(points));
    std::ranges::copy(sphere(4000, {4, 0, 0}, 1, 1).positions, std::back_inserter(points));
    scratch.write("more.ply", cloud::cloud_from_positions(points));
    QCOMPARE(run_cli(scratch, "align design.stl part.ply").err, "");
    VERIFY_CONTAINS(run_cli(scratch, "align design.stl more.ply --start given").err, "lies on the mesh");
  }

  void units_and_scan_angles_stay_true_through_las() {
    Scratch scratch;
    cloud::PointCloud feet = parse("a.csv", "x,y,z,scan_angle\n0,0,0,-5\n10,0,0,7\n0,10,0,1\n");
    feet.crs = "EPSG:2994";
    scratch.write("feet.las", feet);
    QCOMPARE_LT(std::abs(load(scratch.path("feet.las")).points.find("scan_angle")->at(1) - 7), 0.003);
    VERIFY_CONTAINS(run_in(scratch, "urchin-cli transform feet.las --scale 0.3048 -o metres.las").err,
                    "so that is dropped");
    QCOMPARE(load(scratch.path("metres.las")).crs, "");
    VERIFY_CONTAINS(run_cli(scratch, "nearest feet.las metres.las --units m -o d.ply").err,
                    "says that it has foot, and is taken to have metre");
  }

  void what_cannot_be_done_is_refused_with_its_cause() {
    Scratch scratch;
    write_scans(scratch);
    const QStringList before = scratch.names();
    for (const auto& [arguments, cause] :
         {std::pair{"align a.ply b.ply -o a.ply", "would replace an input"},
          {"align a.ply b.ply c.ply --out-dir .", "would replace an input"},
          {"align a.ply b.ply --start given", "do not overlap"},
          {"align a.ply b.ply --pair 0,0,0:1,1,1", "three pairs"},
          {"merge a.ply b.ply -o b.ply", "would replace an input"},
          {"merge a.ply -o m.ply", "at least two"},
          {"thin a.ply -o t.ply", "either a spacing or"},
          {"thin a.ply -o t.ply --points 9 --spacing 1", "not both"},
          {"normal a.ply -o t.ply", "\"normal\" is not a command"},
          {"clean a.ply -o t.ply --threshold 1", "above 1"},
          {"crop a.ply -o t.ply --box 7,7,7,8,8,8", "leaves no point"},
          {"crop a.ply -o t.ply --class ground", "no field \"classification\""},
          {"change a.ply b.ply -o t.ply --depth 0.1", "do not overlap"}}) {
      const Finished refused = run_cli(scratch, arguments);
      QCOMPARE_GT(refused.status, 0);
      VERIFY_CONTAINS(refused.err, cause);
    }
    QCOMPARE(scratch.names(), before);
  }
};

const auto survey_command_suite = Registration::of<SurveyCommandTest>("survey");

}  // namespace urchin::test

#include "survey_test.moc"
