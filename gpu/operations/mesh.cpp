#include <algorithm>
#include <cmath>
#include <format>

#include "gpu/project/inputs.hpp"
#include "gpu/project/mesh_item.hpp"
#include "gpu/project/option_values.hpp"
#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

/// A length in the cloud's units, as a positive float in those of its local positions.
float local_length(double length, const cloud::LocalFrame& frame) {
  return length == 0 ? 0 : static_cast<float>(std::clamp(length / frame.unit, 1e-15, 1e15));
}

void report_mesh(const mesh::MeshResult& result, const cloud::LocalFrame& frame, Work& work) {
  const double area = result.measures.area * frame.unit * frame.unit;
  const std::optional<double> volume = result.measures.volume;
  const double enclosed = std::abs(volume.value_or(0)) * std::pow(frame.unit, 3);
  const std::size_t vertices = result.mesh.positions.size();
  const std::size_t triangles = result.mesh.triangles.size();
  work.summary.update({{"points", work.item.kept_rows()},
                       {"used_points", result.points},
                       {"cell", result.cell * frame.unit},
                       {"vertices", vertices},
                       {"triangles", triangles},
                       {"area", area},
                       {"closed", volume.has_value()},
                       {"volume", volume ? Json(enclosed) : Json()}});
  if (work.findings.empty()) work.findings.push_back({"points", grouped(work.item.kept_rows())});
  work.findings.insert(work.findings.end(),
                       {{"cell", std::format("{:.3g}", result.cell * frame.unit)},
                        {"vertices", grouped(vertices)},
                        {"triangles", grouped(triangles)},
                        {"area", std::format("{:.6g}", area)},
                        {"volume", volume ? std::format("{:.6g}", enclosed) : "none, as it is open"}});
  if (volume.value_or(0) < 0)
    work.notes.emplace_back(
        "The mesh faces inward, as a room does; its volume is the space that it surrounds.");
}

class Meshing : public Operation {
  std::vector<Option> options() override {
    return {
        {.name = "cell",
         .label = "Cell",
         .help =
             "The size of the finest detail, in the cloud's units; auto follows the spacing and the noise",
         .form = "auto|SIZE",
         .take = [this](std::string_view text) { cell_ = text == "auto" ? 0 : parse_length(text, "auto"); }},
        {.name = "trim",
         .label = "Trim",
         .help = "How far from the points the surface may go; auto closes solid objects and small gaps, and "
                 "no more",
         .form = "auto|none|DISTANCE",
         .take = [this](std::string_view text) { take_trim(text); }},
        {.name = "triangles",
         .label = "Triangles",
         .help = "Simplify to no more than so many, keeping edges and borders",
         .form = "N",
         .take = [this](std::string_view text) { triangles_ = parse_whole(text, 4, "100000"); }}};
  }

  void take_trim(std::string_view text) {
    trim_ = text == "auto" ? mesh::Trim::automatic : mesh::Trim::none;
    if (text == "auto" || text == "none") return;
    trim_ = mesh::Trim::distance;
    trim_distance_ = parse_length(text, "auto, none");
  }

  [[nodiscard]] mesh::MeshResult compute(const mesh::OrientedPoints& points, const cloud::LocalFrame& frame,
                                         Progress& progress) const {
    try {
      return compute_mesh(
          points, {local_length(cell_, frame), trim_, local_length(trim_distance_, frame), triangles_},
          progress);
    } catch (const mesh::CellTooFine& error) {
      throw OutOfMemory(
          std::format("a mesh with so fine a cell is too large for the memory; --cell {:.2g} should fit",
                      1.05 * error.finest_cell * frame.unit));
    }
  }

  void apply(Work& work) const override {
    Context& context = work.context;
    Progress& progress = context.progress;
    mesh::require_enough_points(work.item.kept_rows());
    require_oriented_normals(work);
    const Item& item = work.item;
    const LocalPoints local = progress.stage("prepare", [&] { return local_points_of(item, context); });
    gpu::Device& device = context.crew().device(0);
    const mesh::OrientedPoints points =
        progress.stage("upload", [&] { return oriented_points_of(item, local, device, progress); });
    mesh::MeshResult result = compute(points, local.frame, progress);
    if (result.mesh.triangles.empty())
      throw Error(trim_ == mesh::Trim::none
                      ? "no surface was found; try a finer cell"
                      : "no surface is left after trimming; try a finer cell, or --trim none");
    if (triangles_ > 0 && result.mesh.triangles.size() > triangles_) {
      work.notes.push_back("The mesh keeps " + counted(result.mesh.triangles.size(), "triangle") +
                           ", since fewer could not hold its parts, holes and handles.");
    }
    work.title = "Mesh " + item.name;
    report_mesh(result, local.frame, work);
    work.added = progress.stage("download", [&] {
      Item made = item_of_vertices(result, local.frame, item, !points.colours.empty());
      const Column corners = resident_column("corners", ScalarType::int32, std::move(result.mesh.triangles));
      if (context.keeps_mesh) {
        context.last_corners = corners;
      } else {
        made.bring_to_host(progress);
        attach_triangles(made, corners, progress);
      }
      return made;
    });
  }

  double cell_ = 0;
  mesh::Trim trim_ = mesh::Trim::automatic;
  double trim_distance_ = 0;
  std::size_t triangles_ = 0;
};

}  // namespace

Declaration declare_mesh() {
  return {.name = "mesh",
          .title = "Mesh",
          .help = "Make a triangle mesh of a cloud, after computing its normals if it has none",
          .make = make<Meshing>,
          .uses_device = true,
          .adds_result = true};
}

}  // namespace urchin::project
