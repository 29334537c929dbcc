#include <QTest>

#include "core/project/distances.hpp"
#include "core/project/project_file.hpp"
#include "gpu/cloud/graphs.hpp"
#include "gpu/cloud/inspection.hpp"
#include "gpu/project/command_text.hpp"
#include "gpu/project/display.hpp"
#include "gpu/project/recipe.hpp"
#include "tests/gpu/helpers.hpp"
#include "tests/support/projects.hpp"
#include "tests/support/scenes.hpp"

namespace urchin::test {
namespace {

using project::Project;

SampledSurface unit_ball() { return sphere(3000, {0, 0, 0}, 1, 1); }

Project followed(const std::string& recipe, const Project& inputs) {
  Progress progress;
  project::Context context{progress, project::crew_on_demand({chosen_backend()})};
  return follow(project::parse_recipe(recipe, {}), inputs, project::no_item, context).project;
}

/// The display that the window has just after computing.
project::Display fresh_display(const Positions& positions, const project::Arguments& arguments) {
  Progress progress;
  project::Context context{progress, project::crew_on_demand({chosen_backend()}), true, nullptr,
                           cloud::Tables::keep};
  const Project computed =
      perform(project_of(positions), project::call_of("normals", arguments), {1}, context).project;
  return project::Displayer({chosen_backend()}, {})
      .display_of(computed.items.front(), context.last_job ? &*context.last_job : nullptr, progress);
}

std::vector<std::uint32_t> inward_rows(const Project& project, const Positions& truth) {
  const Positions normals = normals_of(exported(project));
  std::vector<std::uint32_t> inward;
  for (std::uint32_t row = 0; row < normals.size(); ++row) {
    if (dot(normals[row], truth.at(row)) < 0) inward.push_back(row);
  }
  return inward;
}

}  // namespace

/// Steps on a project, recipes of them, and the displays that follow from it.
class OperationsTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void results_stay_on_the_device_until_they_are_read() {
    const Project computed = after(project_of(unit_ball().positions), "normals");
    const Project edited =
        after(after(after(computed, "flip", {}, rows("0-9")), "delete", {}, rows("10")), "duplicate");
    QVERIFY(!edited.items[1]->find("nx")->is_on_host());
    QCOMPARE(exported(edited).size(), 2999U);
    QVERIFY(computed.items[0]->find("nx")->is_on_host());
  }

  void facing_turns_only_what_faces_away() {
    const Project flipped =
        after(after(project_of(unit_ball().positions), "normals"), "flip", {}, rows("0-999"));
    const Project up = after(flipped, "face", {{"direction", "0,0,1"}}, rows("0-2999"));
    QVERIFY(std::ranges::all_of(normals_of(exported(up)), [](Vec3 normal) { return normal.z >= 0; }));
    QCOMPARE(
        inward_rows(after(up, "face", {{"viewpoint", "0,0,0"}}, rows("all")), unit_ball().normals).size(),
        3000U);
    VERIFY_CONTAINS(error_from([&] { after(project_of(unit_ball().positions), "flip", {}, rows("1")); }),
                    "no normals yet");
    VERIFY_CONTAINS(error_from([&] { after(up, "flip", {}, rows("3000")); }), "there is no row 3000");
  }

  void chosen_sides_outlast_a_new_computation_unless_forgotten() {
    const Project flipped =
        after(after(project_of(unit_ball().positions), "normals"), "flip", {}, rows("100-199"));
    QVERIFY(inward_rows(after(flipped, "normals", {{"k", "9"}}), unit_ball().normals) ==
            project::RowSet::parse("100-199").rows());
    QVERIFY(inward_rows(after(flipped, "normals", {{"sides", "forget"}}), unit_ball().normals).empty());
  }

  void deleting_and_then_computing_equals_computing_on_the_rest() {
    const Project thinned = after(project_of(unit_ball().positions), "delete", {}, rows("0-499,2000-2100"));
    const project::Arguments options{{"extra", "curvature,confidence"}};
    QVERIFY(same_fields(exported(after(thinned, "normals", options)).points,
                        exported(after(project_of(exported(thinned)), "normals", options)).points));
  }

  void an_answer_gives_the_sides_and_confidence_that_the_option_would() {
    const Project box = project_of(cuboid(6000, {{0, 0, 0}, {5, 4, 3}}, 1).positions);
    Project answered = after(box, "normals", {{"extra", "confidence"}});
    for (const char* word : {"inside", "outside"}) {
      answered = after(answered, "side", {{"seen-from", word}});
      const cloud::PointCloud told =
          exported(after(box, "normals", {{"extra", "confidence"}, {"seen-from", word}}));
      QCOMPARE(values_of(exported(answered).points, "confidence"), values_of(told.points, "confidence"));
      QCOMPARE_LT(inward_rows(answered, normals_of(told)).size(),
                  3U);  // at an edge, the jobs may differ on a point's face
    }
    VERIFY_CONTAINS(error_from([&] { after(box, "side", {{"seen-from", "inside"}}); }), "not left in doubt");
  }

  void clouds_far_from_the_origin_line_up_exactly() {
    // Each on a grid of its own, whose shift brings them together.
    Project both = project_of(Positions{{0.125F, 0, 0}, {10.125F, 0, 0}, {0, 7, 0}}, "local.ply");
    Scratch scratch;
    both.merge(project_of(load(
        scratch.write("survey.xyz", "6940000.126 4500000 0\n6940010.125 4500000 0\n6940000 4500007 0.5\n"))));
    both = after(both, "transform", {{"shift", "6940000,4500000,0"}});
    both = after(both, "nearest", {}, {1, both.items[1]});
    QCOMPARE(values_of(exported(both).points, "distance"),
             (std::vector{6940000.126 - 6940000.125, 0.0, 0.5}));
    QCOMPARE(values_of(exported(both).points, "x").front(), 6940000.125);
    QVERIFY(notes_on_stale_distances(both, *both.items[0]).empty());

    const Project fewer = after(both, "delete", {}, {2, nullptr, project::RowSet::parse("0")});
    QCOMPARE(notes_on_stale_distances(fewer, *fewer.items[0]).size(), 1U);
    const Project again = after(fewer, "nearest", {}, {1, fewer.items[1]});
    QCOMPARE(names_of(exported(again).points), "x y z distance");
    QCOMPARE(project::exported_matches(*again.items[0], again.items[1].get()).rows,
             (RawVector<std::uint32_t>{1, 0, 1}));
  }

  void pins_and_viewpoints_follow_a_transform() {
    const Project pinned =
        after(project_of(unit_ball().positions), "normals",
              {{"pin", project::text_of(cloud::Pin{0, unit_ball().normals[0] * -1})}, {"up", "0,0,1"}});
    const Project turned = after(pinned, "transform", {{"turn", "180,0,0"}, {"shift", "5,0,0"}});
    const project::Arguments arguments =
        moved_arguments(*turned.steps[1], turned.items[0]->normals_transform);
    QCOMPARE(cloud::parse_up(arguments.at(1).text), (project::Position{0, 0, -1}));
    const Project again = after(turned, "normals", arguments);
    QCOMPARE(again.steps.back()->title, "Compute normals");  // the pin is not a new one
    QVERIFY(inward_rows(again, normals_of(exported(turned))).empty());
  }

  void each_reference_keeps_one_field_in_the_history_and_in_its_recipe() {
    Scratch scratch;
    Project done = project_of(Positions{{0, 0, 0}});
    const Project inputs = done;
    for (const auto& [name, text] : {std::pair{"b.xyz", "9 1 0 0\n"}, {"c.xyz", "9 0 0 5\n"}}) {
      cloud::ReadOptions reading;
      reading.set_columns("_,x,y,z");
      Notes notes;
      done.merge(project::read_as_project(scratch.write(name, text), reading, Progress(), notes).project);
    }
    done.merge(project_of(unit_ball().positions, "opened by mistake.ply"));
    done = after(done, "remove", {}, {4});
    done = after(after(done, "nearest", {}, {1, done.items[1]}), "nearest", {}, {1, done.items[2]});
    done = after(after(done, "transform", {{"shift", "-2,0,0"}}), "nearest", {}, {1, done.items[1]});
    QCOMPARE(names_of(exported(done).points), "x y z distance_ distance");
    QCOMPARE(values_of(exported(done).points, "distance").front(), 3.0);
    VERIFY_CONTAINS(QString::fromStdString(notes_on_stale_distances(done, *done.items[0]).at(0)),
                    "distance_ was measured before this cloud");
    QVERIFY(same_fields(exported(followed(recipe_text(done, project::HandEdits::include), inputs)).points,
                        exported(done).points));
  }

  void a_history_as_a_recipe_gives_the_same_clouds() {
    Project inputs = project_of(unit_ball().positions);
    inputs.merge(project_of(sphere(2000, {0, 0, 0}, 1.1F, 2).positions, "b.ply"));
    Project done =
        after(after(inputs, "normals", {{"k", "12"}, {"pin", "3:0,0,1"}}), "flip", {}, rows("0-99,150"));
    done = after(after(done, "duplicate"), "rename", {{"name", "\"copy\" é"}}, {3});
    done =
        after(after(done, "transform", {{"scale", "2"}}, {3}), "nearest", {{"k", "2"}}, {2, done.items[0]});
    const std::string recipe = recipe_text(done, project::HandEdits::include);
    const Project again = followed(recipe, inputs);
    for (const std::size_t place : {0U, 1U, 2U})
      QVERIFY(same_fields(exported(again, place).points, exported(done, place).points));
    QCOMPARE(again.items[2]->name, "\"copy\" é");

    Project others = project_of(sphere(3000, {0, 0, 0}, 1, 5).positions);
    others.merge(project_of(unit_ball().positions, "b.ply"));
    VERIFY_CONTAINS(error_from([&] { followed(recipe, others); }),
                    "step 1, normals: it names rows of another cloud");
    QVERIFY(followed(recipe_text(done, project::HandEdits::leave_out), others).items[0]->flipped.empty());
  }

  void a_recipe_is_read_as_people_write_it_or_refused_by_name() {
    const auto arguments_of = [](const std::string& step) {
      return project::parse_recipe("\xEF\xBB\xBF{\"steps\": [\r\n" + step + " // a remark\r\n]}", "/a")
          .steps.at(0)
          .call.arguments;
    };
    QVERIFY(
        arguments_of(
            R"({"operation": "normals", "k": 16.0, "seen_from": "inside", "up": [0, 1, 0.5], "viewpoints": "s.xyz",
                             "extra": ["confidence", "curvature"], "viewpoint": null})") ==
        (project::Arguments{{"k", "16"},
                            {"seen-from", "inside"},
                            {"up", "0,1,0.5"},
                            {"viewpoints", "/a/s.xyz"},
                            {"extra", "confidence"},
                            {"extra", "curvature"}}));
    for (const auto& [step, cause] :
         {std::pair{R"({"operation": "normal"})",
                    "step 1: there is no operation \"normal\"; there are normals"},
          {R"({"operation": "normals", "kk": 1})", "normals has no parameter \"kk\"; it has k, orient"},
          {R"({"operation": "normals", "k": 2})", "step 1: k: \"2\" is not a whole number"},
          {R"({"operation": "normals", "k": true})", "k: \"yes\" is not a whole number"},
          {R"({"operation": "normals", "k": 8, "k": 9})", "\"k\" comes twice"},
          {R"({"operation": "normals", "rows": "1"})", "no parameter \"rows\""},
          {R"({"operation": "normals", "item": 0})", "counted from 1"},
          {R"({"operation": "nearest"})", "needs a \"reference\""},
          {R"({"operation": "flip"})", "needs \"rows\""},
          {R"({"operation": "transform", "scale": 0})", "above zero"},
          {R"({"k": 16})", "names no \"operation\""},
          {R"({"operation": "normals",})", "line 2"}})
      VERIFY_CONTAINS(error_from([&, own = step] { arguments_of(own); }), cause);
  }

  void the_cache_and_the_analysis_come_back_the_same_data() {
    QTest::addColumn<project::Arguments>("arguments");
    QTest::newRow("automatic") << project::Arguments{{"pin", "1:0,0,1"}};
    QTest::newRow("few neighbours") << project::Arguments{{"k", "6"}};
    QTest::newRow("spanning tree") << project::Arguments{{"k", "24"}, {"orient", "mst"}};
  }
  void the_cache_and_the_analysis_come_back_the_same() {
    QFETCH(const project::Arguments, arguments);
    Positions positions = disturbed(cloud::samples()[2].generate(12'000), 0.004F, 1).positions;
    positions.insert(positions.end(), {positions[1], positions[2], {NAN, 0, 0}});
    const auto findings_of = [](const project::Display& display) {
      const cloud::Model& model = *display.draft.model;
      const cloud::Review review = cloud::review(display.draft);
      return std::tuple(review.doubtful_links.download(), review.doubtful_patches,
                        model.patches.components.download(), model.forest.components.download(),
                        download_graph(model, cloud::Graph::neighbours, Progress()),
                        download_graph(model, cloud::Graph::tree, Progress()));
    };
    const project::Display fresh = fresh_display(positions, arguments);
    const auto first = findings_of(fresh);
    fresh.draft.model->cache(nullptr);
    QVERIFY(findings_of(fresh) == first);

    Progress progress;
    project::Displayer displayer({chosen_backend()}, {});
    const project::Display plain = displayer.display_of(fresh.item, nullptr, progress);
    QVERIFY(!plain.draft.model->analysed());
    QVERIFY(findings_of(displayer.analysed(plain, progress)) == first);
  }

  void a_shown_result_takes_under_100_bytes_a_point_without_its_cache() {
    const project::Display display = fresh_display(cuboid(50'000, {{0, 0, 0}, {5, 4, 3}}, 1).positions, {});
    const cloud::Model& model = *display.draft.model;
    QVERIFY(model.has_answers());  // the most that a model holds
    display.item->bring_to_host(Progress());
    model.cache(nullptr);
    QCOMPARE_LT(model.device().bytes_in_use(), 82 * model.rows);
  }

  void a_files_own_normals_can_be_analysed() {
    cloud::PointCloud torn = exported(after(after(project_of(unit_ball().positions), "normals"), "face",
                                            {{"direction", "0,0,1"}}, rows("0-2999")));
    Progress progress;
    project::Displayer displayer({chosen_backend()}, {});
    const project::Display plain =
        displayer.display_of(project_of(std::move(torn)).items.front(), nullptr, progress);
    const cloud::Review review = cloud::review(displayer.analysed(plain, progress).draft);
    QCOMPARE(review.patches.size(), 2U);
    QCOMPARE(review.doubtful_patches.size(), 1U);
  }
};

const auto operations_suite = Registration::of<OperationsTest>("operations");

}  // namespace urchin::test

#include "operations_test.moc"
