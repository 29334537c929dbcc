#include "ui/cloud/cloud_export.hpp"

#include <QObject>
#include <utility>

#include "core/cloud/subset.hpp"
#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/text.hpp"
#include "gpu/cloud/graphs.hpp"
#include "ui/cloud/files/vtp_writer.hpp"

namespace urchin::ui {
namespace {

using RowMarks = std::span<const std::uint8_t>;

constexpr std::size_t text_ply = 1;

bool is_graph(Exported what) { return what == Exported::neighbours || what == Exported::tree; }

Field with_flips(const Field& normal, RowMarks marks) {
  Field field = is_real(normal.type) ? normal : normal.converted(ScalarType::float64);
  for (std::size_t row = 0; row < marks.size(); ++row) {
    if (cloud::mark::has(marks[row], cloud::mark::flipped)) field.set(row, 0 - field.at(row));
  }
  return field;
}

std::vector<Field> extras_of(const cloud::Draft& draft, const Progress& progress) {
  using enum cloud::Extra;
  const cloud::NormalsResult& result = draft.model->normals;
  if (!result.forest) return cloud::download_extras(result, {curvature}, progress);
  std::vector<Field> fields = cloud::download_extras(result, {component, confidence, curvature}, progress);
  cloud::confidence_by_row(draft).download_to(fields[1].bytes.data(), progress);
  return fields;
}

/// With all its rows.
cloud::PointCloud edited_cloud(const CloudDocument& document, const CloudState& state, RowMarks marks,
                               bool extras, const Progress& progress, Notes& notes) {
  cloud::PointCloud points = document.cloud;
  const cloud::Model& model = *state.draft.model;
  if (model.computed) {
    points = cloud::with_normals(std::move(points), cloud::download_normals(model.normals, progress), notes);
    if (extras) points = cloud::with_extras(std::move(points), extras_of(state.draft, progress), notes);
  }
  if (cloud::tally_of(state.draft).flipped == 0) return points;
  for (const std::string_view name : cloud::normal_names) {
    const Field* const field = points.points.find(name);
    points.points.replace(field, with_flips(*field, marks));
  }
  return points;
}

std::vector<std::uint32_t> rows_wanted(RowMarks marks, Exported what) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < marks.size(); ++row) {
    if (cloud::mark::has(marks[row], cloud::mark::deleted)) continue;
    if (what != Exported::selection || cloud::mark::has(marks[row], cloud::mark::selected))
      rows.push_back(row);
  }
  if (rows.empty())
    throw Error(what == Exported::selection ? "no point is selected" : "every point has been deleted");
  return rows;
}

std::vector<cloud::RowLink> links_among(const cloud::NormalsResult& result, Exported what,
                                        std::span<const std::uint32_t> kept, const Progress& progress) {
  auto links = cloud::download_graph(
      result, what == Exported::tree ? cloud::Graph::tree : cloud::Graph::neighbours, progress);
  const std::vector<std::uint32_t> numbers = cloud::new_row_numbers(result.rows, kept);
  for (cloud::RowLink& link : links) link = {numbers[link.from], numbers[link.to]};
  std::erase_if(links, [](cloud::RowLink link) {
    return link.from == cloud::dropped_row || link.to == cloud::dropped_row;
  });
  return links;
}

}  // namespace

std::vector<ExportFormat> formats_for(Exported what) {
  if (what == Exported::matches) return {{"CSV", "csv"}};
  std::vector<ExportFormat> formats{{QObject::tr("PLY, binary"), "ply"}, {QObject::tr("PLY, text"), "ply"}};
  if (!is_graph(what))
    formats.insert(formats.end(),
                   {{"PCD", "pcd"}, {"LAS", "las"}, {"LAZ", "laz"}, {QObject::tr("XYZ text"), "xyz"}});
  formats.insert(formats.end(), {{"CSV", "csv"}, {QObject::tr("VTK PolyData, for ParaView"), "vtp"}});
  return formats;
}

std::filesystem::path suggested_name(const CloudDocument& document, const CloudState& state, Exported what) {
  const std::array suffixes{state.draft.model->computed ? "-normals" : "-converted", "-selection",
                            "-neighbours", "-tree", "-nearest"};
  return document.path.parent_path() /
         (document.path.stem().string() + suffixes.at(static_cast<std::size_t>(what)));
}

std::shared_ptr<const CloudDocument> document_as_shown(const std::shared_ptr<const CloudDocument>& document,
                                                       const CloudState& state, Progress& progress) {
  const cloud::Tally tally = cloud::tally_of(state.draft);
  if (!state.draft.model->computed && tally.flipped + tally.deleted == 0) return document;
  auto shown = std::make_unique<CloudDocument>();
  shown->path = document->path;
  shown->is_sample = document->is_sample;
  shown->title = document->title + " (edited)";
  shown->options = document->options;
  progress.stage("download", [&] {
    const RawVector<std::uint8_t> marks = row_marks_of(state);
    shown->cloud = cloud::subset_of(edited_cloud(*document, state, marks, false, progress, shown->notes),
                                    rows_wanted(marks, Exported::cloud), shown->notes);
  });
  return prepare_document(std::move(shown), progress);
}

Notes export_state(const CloudDocument& document, const CloudState& state, const ExportRequest& request,
                   Progress& progress) {
  // Only the whole cloud may replace its own file, as on the command line.
  if (request.what != Exported::cloud && !document.is_sample) require_apart(request.path, document.path);
  if (request.comparison) require_apart(request.path, request.comparison->reference->path);
  Notes notes;
  if (request.what == Exported::matches) {
    if (extension_of(request.path) != ".csv")
      throw FileError(request.path, "the nearest links are written as .csv");
    OutputFile file(request.path);
    progress.stage("write", [&] {
      nearest::Matches kept;
      for (const std::uint32_t row : rows_wanted(row_marks_of(state), request.what)) {
        kept.rows.push_back(request.comparison->matches.rows[row]);
        kept.distances.push_back(request.comparison->matches.distances[row]);
      }
      write_matches(file, kept, progress);
      commit_together({&file}, progress);
    });
    return notes;
  }
  const cloud::PointCloud points = progress.stage("download", [&] {
    return about_file(request.path, [&] {
      const RawVector<std::uint8_t> marks = row_marks_of(state);
      const std::vector<std::uint32_t> kept = rows_wanted(marks, request.what);
      cloud::PointCloud all = edited_cloud(document, state, marks, request.extras, progress, notes);
      if (request.comparison)
        all = cloud::with_extras(std::move(all), {request.comparison->distances}, notes);
      if (!is_graph(request.what)) return cloud::subset_of(std::move(all), kept, notes);
      all.attachments.clear();
      return cloud::with_links(cloud::subset_of(std::move(all), kept, notes),
                               links_among(state.draft.model->normals, request.what, kept, progress),
                               progress);
    });
  });
  progress.stage("write", [&] {
    const Encoding encoding = request.format == text_ply ? Encoding::text : Encoding::binary;
    if (extension_of(request.path) == ".vtp") {
      write_vtp(request.path, points, progress, notes);
    } else if (is_graph(request.what)) {
      cloud::GraphWriter writer(request.path, encoding);
      commit_together({&writer.fill(points, progress, notes)}, progress);
    } else {
      cloud::CloudWriter(request.path, encoding).write(points, progress, notes);
    }
  });
  return notes;
}

}  // namespace urchin::ui
