#include "app/cli/match_list.hpp"

#include "app/cli/crewed_job.hpp"
#include "app/cli/summary.hpp"
#include "core/cloud/faces.hpp"
#include "core/io/extension.hpp"
#include "core/io/standard_stream.hpp"
#include "core/project/distances.hpp"
#include "core/project/export.hpp"
#include "core/project/project_file.hpp"
#include "gpu/nearest/nearest.hpp"
#include "gpu/project/option_values.hpp"

namespace urchin::cli {
namespace {

nearest::PointSet read_set(const std::string& path, const std::string& item, std::string_view flag,
                           const cloud::ReadOptions& reading, const Progress& progress, Notes& notes) {
  Notes own;
  nearest::PointSet set = about_file(path, [&] {
    if (!project::is_project_file(path)) return nearest::read_point_set(path, progress, own, reading);
    const project::SavedProject saved = project::read_as_project(path, reading, progress, own);
    return nearest::set_of(project::exported_cloud(saved.project.choose(item, flag), progress, own));
  });
  add_notes_about(path, own, notes);
  return set;
}

nearest::Options nearest_options_of(const project::Call& call) {
  nearest::Options options;
  for (const Parameter& parameter : parameters_of(options)) {
    const auto given = std::ranges::find(call.arguments, parameter.flag, &project::Argument::name);
    if (given != call.arguments.end()) parameter.parse(given->text);
  }
  return options;
}

std::optional<double> tolerance_of(const project::Call& call) {
  const auto given = std::ranges::find(call.arguments, "tolerance", &project::Argument::name);
  return given == call.arguments.end() ? std::nullopt
                                       : std::optional(project::parse_length_or_zero(given->text));
}

}  // namespace

bool lists_matches(const OperationRequest& request) {
  if (std::ranges::count(request.arguments, project::Argument{"to", "surface"}) > 0) return false;
  return is_standard_stream(request.output) ? request.writing.format == "csv"
                                            : extension_of(request.output) == ".csv";
}

Summary list_matches(const OperationRequest& request, const project::Call& call) {
  CrewedJob job(request.placement);
  Progress& progress = job.progress();
  const std::string& input = request.inputs.front();
  if (same_file(request.output, request.reference))
    throw FileError(request.output, "the output would replace the reference");
  if (same_file(request.output, input))
    throw FileError(request.output, "the list of matches would replace the query");
  OutputFile file(request.output);

  Notes notes;
  nearest::PointSet reference;
  nearest::PointSet query;
  progress.stage("read", [&] {
    reference = read_set(request.reference, request.reference_item, "--reference-item",
                         request.reading_of_reference(), progress, notes);
    query = read_set(input, request.item, "--item", request.reading, progress, notes);
    if (!reference.cloud || !query.cloud) return;
    if (std::string note = project::note_on_coordinate_systems(*reference.cloud, *query.cloud); !note.empty())
      notes.push_back(std::move(note));
    if (corners_of(*reference.cloud) != nullptr) notes.emplace_back(project::note_on_corners);
    bring_to_common_units(*reference.cloud, *query.cloud, notes);
    reference = nearest::set_of(*reference.cloud);
    query = nearest::set_of(*query.cloud);
  });
  const nearest::Matches matches =
      find_nearest(job.crew(), reference, query, nearest_options_of(call), progress, notes);
  project::NearestReport found{
      reference.size(), query.size(), query.dimensions(), matches.options, matches.parts, false, {}};
  progress.stage("write", [&] {
    found.statistics = nearest::statistics_of(
        query.size(), [&](std::size_t row) { return matches.distances[row * matches.k()]; },
        tolerance_of(call));
    write_matches(file, matches, progress);
    commit_together({&file}, progress);
  });

  Summary summary{{{"reference", request.reference}, {"query", input}, {"output", request.output}},
                  found.findings(),
                  job.finish(std::move(notes))};
  if (reference.cloud) summary.name_columns(*reference.cloud, true);
  if (query.cloud) summary.name_columns(*query.cloud);
  summary.json.update(found.summary());
  summary.lines.insert(summary.lines.begin(), {"wrote", request.output});
  return summary;
}

project::SavedProject read_cloud_or_table(const std::string& path, const cloud::ReadOptions& reading,
                                          const std::string& role, const std::string& output,
                                          const Progress& progress, Notes& notes) {
  Notes own;
  project::SavedProject saved;
  if (project::is_project_file(path)) {
    saved = project::read_as_project(path, reading, progress, own);
  } else {
    nearest::PointSet set = nearest::read_point_set(path, progress, own, reading);
    if (!set.cloud) {
      throw FileError(output, "a cloud has 3 dimensions, and the " + role + " has " +
                                  grouped(set.dimensions()) + "; write a .csv file");
    }
    saved.project.open(
        project::item_of(std::move(*set.cloud), {std::filesystem::absolute(path), false, reading}), own);
  }
  add_notes_about(path, own, notes);
  return saved;
}

}  // namespace urchin::cli
