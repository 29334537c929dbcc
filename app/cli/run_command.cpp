#include <ranges>
#include <set>

#include <CLI/CLI.hpp>

#include "app/cli/batch.hpp"
#include "app/cli/cloud_options.hpp"
#include "app/cli/crewed_job.hpp"
#include "app/cli/project_io.hpp"
#include "core/text.hpp"
#include "gpu/project/recipe.hpp"

namespace urchin::cli {
namespace {

struct RecipeRequest : Batch {
  std::string recipe;
};

using Steps = std::span<const std::shared_ptr<const project::Step>>;

/// The cloud that the steps without one of their own are for; `no_item` for all.
project::ItemId subject_of(const RecipeRequest& request, const project::Recipe& recipe,
                           const project::Project& project, bool writes_project) {
  const bool is_for_all = std::ranges::any_of(recipe.steps, [](const project::RecipeStep& step) {
    return step.item == project::CloudName() && step.reference == project::CloudName();
  });
  // Where that would leave several clouds for a file of one, `choose` refuses now and not after the work.
  const bool must_choose =
      !request.item.empty() || (is_for_all && !recipe.any(&project::Declaration::takes_several) &&
                                !writes_project && project.items.size() > 1);
  return must_choose ? project.choose(request.item).id : project::no_item;
}

/// For a file of one cloud: the last result that a step has made, if later ones worked on nothing else; else
/// the subject, or else the only cloud that the steps worked on.
const project::Item& result_of(const project::Project& project, project::ItemId subject, Steps steps) {
  for (const auto& step : std::views::reverse(steps)) {
    const bool is_result = project::declaration_of(step->operation).adds_result &&
                           (step == steps.back() || step->added == steps.back()->item);
    if (is_result && project.find(step->added)) return *project.find(step->added);
  }
  if (const auto chosen = project.find(subject)) return *chosen;
  std::set<const project::Item*> worked_on;
  for (const auto& step : steps) worked_on.insert(project.find(step->item).get());
  worked_on.erase(nullptr);
  return worked_on.size() == 1 ? **worked_on.begin() : project.choose("");
}

void describe_steps(Steps steps, const std::vector<project::Json>& summaries, bool names_items,
                    Summary& summary, Notes& notes) {
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const project::Step& step = *steps[index];
    project::Json json{{"operation", step.operation}, {"item", step.item_name}};
    if (!step.file.empty()) json["reference"] = step.file.string();
    json.update(summaries[index]);
    json["notes"] = step.notes;
    summary.json["steps"].push_back(std::move(json));
    summary.lines.push_back({"step", step.caption(names_items)});
    if (!step.file.empty()) summary.lines.push_back({"  read", printable(step.file.string())});
    for (const auto& [name, text] : step.findings) summary.lines.push_back({"  " + name + ' ', text});
    for (const std::string& note : step.notes)
      notes.push_back(names_items ? printable(step.item_name) + ": " + note : note);
  }
}

Summary follow_recipe(const RecipeRequest& request, const project::Recipe& recipe, const Task& task) {
  CrewedJob job(request.placement, recipe.any(&project::Declaration::uses_device));
  Progress& progress = job.progress();
  require_apart(task.output, request.recipe);
  for (const std::filesystem::path& file : recipe.files()) require_apart(task.output, file);
  Destination destination(task.output, request.writing);
  if (!destination.is_project() && task.inputs.size() > 1) {
    for (const std::string& input : task.inputs) require_apart(task.output, input);
  }

  Notes notes;
  project::SavedProject saved =
      progress.stage("read", [&] { return read_inputs(task.inputs, request.reading, progress, notes); });
  const project::ItemId subject = subject_of(request, recipe, saved.project, destination.is_project());
  const cloud::PointCloud first_header =
      saved.project.items.empty() ? cloud::PointCloud() : saved.project.items.front()->header;
  const std::size_t earlier_steps = saved.project.steps.size();
  const bool has_several = saved.project.items.size() > 1;
  project::Context context{progress, [&job]() -> const gpu::Crew& { return job.crew(); },
                           destination.is_project() || recipe.any(&project::Declaration::needs_records)};
  const auto follow = [&] { return project::follow(recipe, std::move(saved.project), subject, context); };
  const project::FollowedRecipe followed =
      task.inputs.size() == 1 ? about_file(task.inputs.front(), follow) : follow();
  saved.project = followed.project;

  const Steps steps = Steps(saved.project.steps).subspan(earlier_steps);
  Summary summary{{{"recipe", request.recipe}, {"inputs", task.inputs}, {"output", task.output}},
                  {{"wrote", task.output}},
                  {}};
  summary.name_columns(first_header);
  describe_steps(steps, followed.summaries, has_several, summary, notes);
  const project::Item* const item =
      destination.is_project() ? nullptr : &result_of(saved.project, subject, steps);
  if (item != nullptr) progress.stage("download", [&] { item->bring_to_host(progress); });
  progress.stage("write",
                 [&] { commit_together({&destination.fill(saved, item, progress, notes)}, progress); });
  summary.report = job.finish(std::move(notes));
  return summary;
}

}  // namespace

void add_run_command(CLI::App& program) {
  const auto request = std::make_shared<RecipeRequest>();
  CLI::App& command = *program.add_subcommand("run", "Take a recipe's steps, one after the other");
  command
      .add_option("RECIPE", request->recipe,
                  R"(A JSON file, as in {"steps": [{"operation": "normals", "k": 16}]})")
      ->required()
      ->type_name("");
  command.add_option("IN", request->inputs, input_help() + ". With --output, several form one project")
      ->required()
      ->type_name("");
  add_destination_options(command, *request);
  add_reading_and_writing_options(command, *request);
  command.callback([request] {
    const project::Recipe recipe = project::read_recipe(request->recipe);
    Progress progress;
    recipe.prepare(progress);
    run_batch(*request, [&](const Task& task) { return follow_recipe(*request, recipe, task); });
  });
}

}  // namespace urchin::cli
