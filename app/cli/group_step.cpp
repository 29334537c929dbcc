#include "app/cli/group_step.hpp"

#include <list>
#include <set>

#include <CLI/CLI.hpp>

#include "app/cli/crewed_job.hpp"
#include "app/cli/project_io.hpp"
#include "app/cli/summary.hpp"
#include "core/io/extension.hpp"
#include "gpu/project/perform.hpp"

namespace urchin::cli {
namespace {

struct Group {
  project::SavedProject saved;
  project::Operands operands;
};

/// All the files as one project, the reference first. Of a project that is an input, all the clouds take
/// part, or the one that `--item` names.
Group read_group(const OperationRequest& request, const Progress& progress, Notes& notes) {
  Group group;
  project::Project& all = group.saved.project;
  const auto add = [&](const std::string& path, const cloud::ReadOptions& reading) {
    Notes own;
    const project::SavedProject one = project::read_as_project(path, reading, progress, own);
    add_notes_about(path, own, notes);
    if (all.items.empty()) group.saved.view = one.view;
    static_cast<void>(
        all.merge(one.project));  // the operation says what it makes of their coordinate systems
    return project::Project{{all.items.end() - std::ssize(one.project.items), all.items.end()}};
  };
  project::Project of_reference;
  if (!request.reference.empty()) {
    of_reference = add(request.reference, request.reading_of_reference());
    group.operands.reference = all.find(about_file(request.reference, [&] {
      return of_reference.choose(request.reference_item, "--reference-item").id;
    }));
  }
  std::vector<project::ItemId> ids;
  for (const std::string& path : request.inputs) {
    const bool is_project = project::is_project_file(path);
    const project::Project own =
        is_project && same_file(path, request.reference) ? of_reference : add(path, request.reading);
    const project::ItemId chosen = is_project && !request.item.empty()
                                       ? about_file(path, [&] { return own.choose(request.item).id; })
                                       : project::no_item;
    for (const auto& item : own.items) {
      if (item != group.operands.reference && (chosen == project::no_item || chosen == item->id))
        ids.push_back(item->id);
    }
  }
  if (ids.empty()) throw Error("there is no cloud besides the reference");
  group.operands.item = ids.front();
  group.operands.others.assign(ids.begin() + 1, ids.end());
  return group;
}

/// An output may replace only the one project or cloud that it is made from.
void require_spare(const OperationRequest& request, const std::string& output) {
  const bool is_first_project =
      project::is_project_file(output) &&
      same_file(output, request.reference.empty() ? request.inputs.front() : request.reference);
  if (is_first_project) return;
  require_apart(output, request.reference);
  if (request.inputs.size() == 1 && request.folder.empty()) return;
  for (const std::string& input : request.inputs) require_apart(output, input);
}

/// The files in the folder, by the clouds that go in them.
std::vector<std::pair<project::ItemId, std::string>> folder_outputs(const OperationRequest& request,
                                                                    const Group& group) {
  std::vector<std::pair<project::ItemId, std::string>> outputs;
  std::set<std::string> taken;
  for (const project::ItemId id : group.operands.items()) {
    const std::string path =
        (request.folder / without_gz(suggested_path(*group.saved.project.find(id))).filename()).string() +
        '.' + (request.writing.format.empty() ? "ply" : request.writing.format);
    if (!taken.insert(path).second) throw FileError(path, "two clouds would be written to it");
    outputs.emplace_back(id, path);
  }
  make_folder(request.folder);
  return outputs;
}

}  // namespace

void take_group_step(const OperationRequest& request, const project::Call& call) {
  const project::Declaration& declaration = *call.declaration;
  if (declaration.adds_result && request.output.empty()) throw CLI::RequiredError("--output");
  if (request.folder.empty()) require_format_in_use(request.output, request.writing);
  CrewedJob job(request.placement, declaration.uses_device);
  Progress& progress = job.progress();
  std::list<Destination> destinations;
  const auto open = [&](const std::string& path) {
    require_spare(request, path);
    destinations.emplace_back(path, request.writing);
  };
  if (!request.output.empty()) open(request.output);
  Notes notes;
  Group group = progress.stage("read", [&] { return read_group(request, progress, notes); });
  auto outputs =
      request.folder.empty() ? decltype(folder_outputs(request, group))() : folder_outputs(request, group);
  for (const auto& [id, path] : outputs) open(path);

  project::Context context{progress, [&job]() -> const gpu::Crew& { return job.crew(); }};
  project::Outcome outcome = project::perform(group.saved.project, call, group.operands, context);
  Summary summary{{{"inputs", request.inputs}}, outcome.step().findings, {}};
  if (group.operands.reference) {
    summary.json["reference"] = request.reference;
    summary.name_columns(group.operands.reference->header, true);
  }
  summary.name_columns(group.saved.project.find(group.operands.item)->header);
  summary.json["output"] = request.output.empty() ? project::Json() : project::Json(request.output);
  summary.json.update(outcome.summary);
  std::ranges::copy(outcome.step().notes, std::back_inserter(notes));
  if (!request.output.empty()) {
    if (!declaration.adds_result && !group.operands.others.empty() && !destinations.front().is_project()) {
      outcome =
          project::perform(outcome.project, project::call_of("merge"),
                           {.item = group.operands.reference->id, .others = group.operands.items()}, context);
      notes.emplace_back(
          "The output holds all the clouds, the fixed one too. A project or --out-dir keeps them apart.");
      std::ranges::copy(outcome.step().notes, std::back_inserter(notes));
    }
    outputs.emplace_back(
        outcome.step().added != project::no_item ? outcome.step().added : group.operands.item,
        request.output);
  }

  group.saved.project = outcome.project;
  progress.stage("write", [&] {
    std::vector<OutputFile*> files;
    for (Destination& destination : destinations) {
      const auto& [id, path] = outputs[files.size()];
      files.push_back(&destination.fill(group.saved, outcome.project.find(id).get(), progress, notes));
      summary.lines.push_back({"wrote", path});
    }
    commit_together(files, progress);
  });
  summary.report = job.finish(std::move(notes));
  summary.print(request.json);
}

}  // namespace urchin::cli
