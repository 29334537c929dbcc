// Projects, and the operations and recipes that make the next.

#include <algorithm>

#include "app/python/native/cloud.hpp"
#include "app/python/native/job.hpp"
#include "core/project/export.hpp"
#include "core/project/project_file.hpp"
#include "gpu/project/recipe.hpp"

namespace urchin::python {
namespace {

using project::ItemId;
using project::Json;
using project::SavedProject;
using Rows = nb::ndarray<const std::uint64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Json json_of_option(const project::Option& option) {
  Json json{{"name", option.name},       {"help", option.help},         {"form", option.form},
            {"repeats", option.repeats}, {"required", option.required}, {"is_switch", option.is_switch}};
  if (option.form.starts_with("auto|")) json["default"] = "auto";
  if (option.parameter)
    json.update({{"form", option.parameter->spelling()}, {"default", option.parameter->text()}});
  return json;
}

std::string declarations_text() {
  Json all = Json::array();
  for (const project::Declaration& declaration : project::catalogue()) {
    Json options = Json::array();
    const auto unset = declaration.make();
    for (const project::Option& option : unset->options()) options.push_back(json_of_option(option));
    all.push_back({{"name", declaration.name},
                   {"help", declaration.help},
                   {"roles", declaration.roles},
                   {"takes_reference", declaration.takes_reference},
                   {"takes_several", declaration.takes_several},
                   {"takes_rows", declaration.takes_rows},
                   {"uses_device", declaration.uses_device},
                   {"runs_in_tiles", declaration.runs_in_tiles},
                   {"adds_result", declaration.adds_result},
                   {"options", options}});
  }
  return text_of_json(all);
}

project::Arguments arguments_of(const Texts& texts) {
  project::Arguments arguments;
  for (const auto& [name, text] : texts) arguments.push_back({name, string_of(text)});
  return arguments;
}

project::Call checked_call(const std::string& operation, const Texts& texts) {
  try {
    return project::call_of(operation, arguments_of(texts));
  } catch (const project::OptionError& error) {
    std::string keyword(error.option);
    std::ranges::replace(keyword, '-', '_');
    throw Error(keyword + ": " + error.what());
  }
}

SavedProject read_file(const std::filesystem::path& path, const Texts& texts, Job& job) {
  const cloud::ReadOptions reading = reading_of(texts);
  SavedProject saved;
  job.run([&](Progress& progress) {
    saved =
        progress.stage("read", [&] { return project::read_as_project(path, reading, progress, job.notes); });
  });
  return saved;
}

void save_project(const SavedProject& saved, const std::filesystem::path& path, Job& job) {
  job.run([&](Progress& progress) {
    OutputFile file(path);
    progress.stage("write", [&] {
      about_file(path, [&] { write_project(file, saved, progress); });
      commit_together({&file}, progress);
    });
  });
}

/// For a project that lasts for one step: it has no history, so the item's records may stay.
ItemId lend(SavedProject& saved, const Cloud& cloud) { return saved.project.add(cloud.whole(Progress())); }

/// As if it had been exported, and opened.
ItemId open_cloud(SavedProject& saved, const Cloud& cloud, const nb::bytes& name, Job& job) {
  const std::string wanted = string_of(name);
  ItemId id = project::no_item;
  job.run([&](Progress& progress) {
    project::Item item =
        item_of(exported_cloud(cloud.whole(progress), progress, job.notes), cloud.item->source);
    item.name = wanted;
    id = saved.project.open(std::move(item), {});
  });
  return id;
}

Cloud cloud_in(const SavedProject& saved, ItemId id) {
  const auto item = saved.project.find(id);
  if (!item) throw Error("the cloud is no longer in the project");
  return {item};
}

std::string steps_text(const SavedProject& saved) {
  Json steps = Json::array();
  for (const auto& step : saved.project.steps)
    steps.push_back({{"operation", step->operation},
                     {"title", step->title},
                     {"item", step->item_name},
                     {"notes", step->notes}});
  return text_of_json(steps);
}

/// Takes the step in `saved`. Returns the item that it added, if any. `rows` has a bit for each; None is all.
std::optional<Cloud> perform(SavedProject& saved, const project::Call& call, const std::vector<ItemId>& items,
                             ItemId reference, const std::optional<Rows>& rows, bool keeps_records,
                             Job& job) {
  project::Operands operands{.item = items.at(0),
                             .reference = saved.project.find(reference),
                             .others = {items.begin() + 1, items.end()}};
  if (call.declaration->takes_rows)
    operands.rows =
        rows ? project::RowSet(std::span(rows->data(), rows->size())) : project::RowSet::parse("all");
  std::optional<Cloud> added;
  job.run([&](Progress& progress) {
    call.operation->prepare(progress);
    project::Context context{progress, [&job]() -> const gpu::Crew& { return job.crew(); }, keeps_records};
    context.keeps_mesh = !keeps_records && !cloud_in(saved, operands.item).item->columns.at(0).is_on_host();
    project::Outcome outcome = project::perform(saved.project, call, operands, context);
    job.summary = std::move(outcome.summary);
    job.notes = outcome.step().notes;
    if (const auto item = outcome.project.find(outcome.step().added))
      added = Cloud{item, context.last_corners};
    saved.project = std::move(outcome.project);
  });
  return added;
}

/// `source` is the recipe's text, or if that is empty, its file; else the folder of the files that it names.
void follow_recipe(SavedProject& saved, const std::string& text, const std::filesystem::path& source,
                   Job& job) {
  job.run([&](Progress& progress) {
    const project::Recipe recipe =
        text.empty() ? project::read_recipe(source) : project::parse_recipe(text, source);
    recipe.prepare(progress);
    project::Context context{progress, [&job]() -> const gpu::Crew& { return job.crew(); }};
    const std::size_t earlier = saved.project.steps.size();
    saved.project = follow(recipe, saved.project, project::no_item, context).project;
    for (const auto& step : std::span(saved.project.steps).subspan(earlier))
      std::ranges::copy(step->notes, std::back_inserter(job.notes));
  });
}

}  // namespace

cloud::ReadOptions reading_of(const Texts& texts) { return project::read_options_in(arguments_of(texts)); }

void bind_projects(nb::module_& module) {
  using nb::arg;
  module.def("declarations", &declarations_text);
  nb::class_<project::Call>(module, "Call")
      .def_static("checked", &checked_call, arg("operation"), arg("arguments"));
  nb::class_<SavedProject>(module, "Project")
      .def(nb::init<>())
      .def(nb::init<const SavedProject&>())
      .def_static("read", &read_file, arg("path"), arg("options"), arg("job"))
      .def("save", &save_project, arg("path"), arg("job"))
      .def("lend", &lend, arg("cloud"))
      .def("open", &open_cloud, arg("cloud"), arg("name"), arg("job"))
      .def("cloud", &cloud_in, arg("id"))
      .def("ids",
           [](const SavedProject& saved) {
             std::vector<ItemId> ids(saved.project.items.size());
             std::ranges::transform(saved.project.items, ids.begin(), &project::Item::id);
             return ids;
           })
      .def("id_named",
           [](const SavedProject& saved, const nb::bytes& name) {
             const auto item = saved.project.find(std::string_view(string_of(name)));
             return item ? item->id : project::no_item;
           })
      .def("id_holding",
           [](const SavedProject& saved, const Cloud& cloud) {
             return saved.project.find(cloud.item->id) == cloud.item ? cloud.item->id : project::no_item;
           })
      .def("steps", &steps_text)
      .def("recipe",
           [](const SavedProject& saved, bool hand_edits) {
             return recipe_text(saved.project,
                                hand_edits ? project::HandEdits::include : project::HandEdits::leave_out);
           })
      .def("perform", &perform, arg("call"), arg("items"), arg("reference"), arg("rows").none(),
           arg("keeps_records"), arg("job"))
      .def("follow", &follow_recipe, arg("text"), arg("source"), arg("job"));
}

}  // namespace urchin::python
