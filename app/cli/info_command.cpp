#include <format>
#include <memory>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "app/cli/cloud_options.hpp"
#include "app/cli/options.hpp"
#include "app/cli/project_io.hpp"
#include "app/cli/summary.hpp"
#include "app/cli/terminal_job.hpp"
#include "core/cloud/guides.hpp"
#include "core/cloud/subset.hpp"
#include "core/project/contents.hpp"
#include "core/project/project_file.hpp"
#include "core/text.hpp"

namespace urchin::cli {
namespace {

using Json = nlohmann::ordered_json;

struct Inquiry {
  std::string input;
  std::string item;
  cloud::ReadOptions reading;
  bool json = false;
};

std::string type_text(const Field& field) {
  if (field.is_text()) return "text";
  return (field.list ? "list of " : "") + std::string(name_of(field.type));
}

std::string place_text(const std::array<double, 3>& place) {
  return std::format("{:.12g} {:.12g} {:.12g}", place[0], place[1], place[2]);
}

/// Zeros that mark a gap are no position.
cloud::FiniteBounds bounds_of(const cloud::PointCloud& points) {
  return cloud::finite_bounds(points.zeros_are_gaps ? measurable(points, cloud::no_stretch) : points);
}

/// One that is zero or NaN counts as none.
std::size_t rows_without_normals(const cloud::PointCloud& points) {
  return points.has_normals()
             ? static_cast<std::size_t>(std::ranges::count(unit_normals(points), Vec3{0, 0, 0}))
             : points.size();
}

Json description_of(const cloud::PointCloud& points) {
  const cloud::FiniteBounds bounds = bounds_of(points);
  Json info{{"points", points.size()},
            {"finite_points", bounds.count},
            {"min", bounds.count > 0 ? Json(bounds.low) : Json()},
            {"max", bounds.count > 0 ? Json(bounds.high) : Json()}};
  for (const auto& field : points.points.fields) info["fields"].push_back(field->name);
  for (const auto& field : points.points.fields) info["types"][field->name] = type_text(*field);
  info["has_normals"] = points.has_normals();
  info["points_without_normals"] = rows_without_normals(points);
  info["elements"] = Json::object();
  for (const Table& table : points.attachments) info["elements"][table.name] = table.rows;
  info["scans"] = Json::array();
  for (const cloud::Scan& scan : points.scans) {
    info["scans"].push_back({{"first_row", scan.first_row},
                             {"rows", scan.rows},
                             {"sensor", scan.sensor ? Json(scan.sensor->position) : Json()},
                             {"grid_width", scan.grid_width > 0 ? Json(scan.grid_width) : Json()}});
  }
  info["crs"] = points.crs.empty() ? Json() : Json(points.crs);
  info["units"] = Json::array();
  for (const cloud::Unit& unit : points.units)
    info["units"].push_back(unit.is_known() ? Json(unit.name) : Json());
  if (!source_columns_text(points).empty()) info["columns"] = json_of_source_columns(points);
  return info;
}

void print_description(const cloud::PointCloud& points) {
  const cloud::FiniteBounds bounds = bounds_of(points);
  print_line("points", grouped(points.size()));
  print_line("finite points", grouped(bounds.count));
  if (bounds.count > 0) {
    print_line("min", place_text(bounds.low));
    print_line("max", place_text(bounds.high));
  }
  const std::size_t lacking = rows_without_normals(points);
  const std::string exception = lacking == 0 ? "" : ", but for " + counted(lacking, "row");
  print_line("normals", points.has_normals() ? "yes" + exception : "no");
  if (!points.crs.empty()) print_line("coordinates", excerpt(points.crs));
  if (points.units[0].is_known()) print_line("units", text_of(points.units));
  if (!source_columns_text(points).empty()) print_line("x, y, z", source_columns_text(points));
  for (const auto& field : points.points.fields)
    print_line(field == points.points.fields.front() ? "fields" : "",
               printable(field->name) + ": " + type_text(*field));
  for (const Table& table : points.attachments)
    print_line("element", printable(table.name) + ": " + counted(table.rows, "row"));
  for (const cloud::Scan& scan : points.scans) {
    print_line("scan", counted(scan.rows, "point") +
                           (scan.sensor ? ", sensor at " + place_text(scan.sensor->position) : ""));
  }
}

/// As an export would have it, even if no point is left.
cloud::PointCloud contents_of(const project::Item& item) {
  cloud::PointCloud points = project::placed_cloud(item, Progress());
  if (item.deleted.empty()) return points;
  Notes on_faces;
  return cloud::subset_of(std::move(points), item.deleted.complement(item.rows()).rows(), on_faces);
}

Json listing_of(const project::Project& project) {
  Json listing{{"items", Json::array()}, {"steps", Json::array()}};
  for (const auto& item : project.items) {
    Json entry{{"name", item->name}};
    entry.update(description_of(contents_of(*item)));
    entry["transform"] = item->transform.matrix;
    entry["deleted_points"] = item->deleted.count();
    entry["chosen_sides"] = (item->chosen - item->deleted).count();
    listing["items"].push_back(std::move(entry));
  }
  for (const auto& step : project.steps)
    listing["steps"].push_back(
        {{"operation", step->operation}, {"item", step->item_name}, {"title", step->title}});
  return listing;
}

void print_listing(const project::Project& project) {
  for (const auto& item : project.items) {
    print_line("item", printable(item->name) + ": " + counted(item->kept_rows(), "point") +
                           (item->has_normals() ? ", with normals" : "") +
                           (item->transform.is_identity() ? "" : ", transformed"));
  }
  for (const auto& step : project.steps)
    print_line(step == project.steps.front() ? "steps" : "", step->caption(project.last_id > 1));
}

void describe(const Inquiry& request) {
  Notes notes;
  const project::Project project = [&] {
    TerminalJob job;
    return job.progress().stage("read", [&] {
      return project::read_as_project(request.input, request.reading, job.progress(), notes).project;
    });
  }();
  const bool lists = project::is_project_file(request.input);
  std::optional<cloud::PointCloud> points;
  if (project.items.size() == 1 || !request.item.empty())
    points = about_file(request.input, [&] { return contents_of(project.choose(request.item)); });

  if (request.json) {
    Json info{{"input", request.input}};
    if (points) info.update(description_of(*points));
    if (lists) info.update(listing_of(project));
    info["notes"] = notes;
    print_json(info);
  } else {
    if (lists) print_listing(project);
    if (points) print_description(*points);
    print_notes(notes);
  }
}

}  // namespace

void add_info_command(CLI::App& program) {
  const auto request = std::make_shared<Inquiry>();
  CLI::App& command = *program.add_subcommand(
      "info", "Describe a cloud: its size, bounds, fields and scans; list a project's clouds");
  command.add_option("FILE", request->input, input_help())->required()->type_name("");
  add_item_option(command, request->item);
  add_reading_options(command, request->reading);
  add_json_flag(command, request->json);
  command.callback([request] { describe(*request); });
}

}  // namespace urchin::cli
