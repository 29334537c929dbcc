#include "ui/cloud/files/vtp_writer.hpp"

#include <QString>
#include <algorithm>
#include <array>

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataWriter.h>

#include "core/cloud/target_limits.hpp"
#include "core/error.hpp"
#include "core/io/output_file.hpp"
#include "core/text.hpp"

namespace urchin::ui {
namespace {

using Fields = std::vector<const Field*>;

/// Interleaves the fields as one array's components, of their type if they share one.
vtkSmartPointer<vtkDataArray> vtk_array(const std::string& name, const Fields& fields, ScalarType type,
                                        std::size_t rows) {
  constexpr std::array vtk_types{VTK_TYPE_INT8,    VTK_TYPE_UINT8,  VTK_TYPE_INT16, VTK_TYPE_UINT16,
                                 VTK_TYPE_INT32,   VTK_TYPE_UINT32, VTK_TYPE_INT64, VTK_TYPE_UINT64,
                                 VTK_TYPE_FLOAT32, VTK_TYPE_FLOAT64};
  const auto array =
      vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtk_types.at(static_cast<std::size_t>(type))));
  // VTK puts names into the XML as they are.
  array->SetName(QString::fromStdString(printable(name)).toHtmlEscaped().toUtf8().constData());
  const std::size_t size = size_of(type) * fields[0]->value_count() / rows;
  array->SetNumberOfComponents(static_cast<int>(fields.size() * size / size_of(type)));
  array->SetNumberOfTuples(static_cast<vtkIdType>(rows));
  auto* const target = static_cast<std::byte*>(array->GetVoidPointer(0));
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const Field converted = fields[index]->converted(type);
    for (std::size_t row = 0; row < rows; ++row)
      std::memcpy(target + (row * fields.size() + index) * size, &converted.bytes[row * size], size);
  }
  return array;
}

/// Takes the three fields out of `points` as one array of reals or bytes; null if they are not all there.
vtkSmartPointer<vtkDataArray> take_triple(Table& points, std::span<const std::string_view> names,
                                          const char* name, bool as_bytes) {
  Fields fields;
  for (const std::string_view part : names) fields.push_back(points.find(part));
  if (std::ranges::any_of(fields, [](const Field* field) { return field == nullptr || field->list; }))
    return nullptr;
  const auto all_are = [&fields](ScalarType type) {
    return std::ranges::all_of(fields, [type](const Field* field) { return field->type == type; });
  };
  if (as_bytes && !all_are(ScalarType::uint8)) return nullptr;
  const ScalarType type = as_bytes || all_are(ScalarType::float32) ? fields[0]->type : ScalarType::float64;
  auto array = vtk_array(points.unused_name(name), fields, type, points.rows);
  for (const Field* const field : fields) points.remove(field);
  return array;
}

/// The point that a row of an element names.
vtkIdType corner_at(const Field& corners, std::size_t index, std::size_t points, const char* element,
                    std::size_t row) {
  const double corner = corners.at(index);
  const bool exists = corner >= 0 && corner < static_cast<double>(points);
  if (!exists) throw Error(element + (' ' + grouped(row + 1)) + " has a corner that is not among the points");
  return static_cast<vtkIdType>(corner);
}

/// Takes a PLY mesh's corner lists out of `cloud`; null if it has none.
vtkSmartPointer<vtkCellArray> take_faces(cloud::PointCloud& cloud, Notes& notes) {
  const auto faces = std::ranges::find(cloud.attachments, "face", &Table::name);
  if (faces == cloud.attachments.end() || faces->rows == 0) return nullptr;
  const Field* const corners =
      faces->find("vertex_indices") != nullptr ? faces->find("vertex_indices") : faces->find("vertex_index");
  if (corners == nullptr || !corners->list) return nullptr;

  const auto cells = vtkSmartPointer<vtkCellArray>::New();
  const std::vector<std::size_t>& starts = corners->list->starts;
  for (std::size_t face = 0; face < faces->rows; ++face) {
    cells->InsertNextCell(static_cast<int>(starts[face + 1] - starts[face]));
    for (std::size_t index = starts[face]; index < starts[face + 1]; ++index)
      cells->InsertCellPoint(corner_at(*corners, index, cloud.size(), "face", face));
  }
  if (faces->fields.size() > 1)
    notes.emplace_back("The faces are written with their corners only, not their other fields.");
  cloud.attachments.erase(faces);
  return cells;
}

/// Takes PLY's edges out of `cloud` and gives them to `data` as lines, with their fields. Says whether there
/// were any.
bool take_edges(cloud::PointCloud& cloud, vtkPolyData& data) {
  const auto edges = std::ranges::find(cloud.attachments, "edge", &Table::name);
  if (edges == cloud.attachments.end() || edges->rows == 0) return false;
  const std::array ends{edges->find("vertex1"), edges->find("vertex2")};
  if (ends[0] == nullptr || ends[1] == nullptr ||
      std::ranges::any_of(edges->fields, [](const auto& field) { return field->list.has_value(); }))
    return false;
  const vtkNew<vtkCellArray> lines;
  for (std::size_t edge = 0; edge < edges->rows; ++edge) {
    lines->InsertNextCell(2);
    for (const Field* const end : ends)
      lines->InsertCellPoint(corner_at(*end, edge, cloud.size(), "edge", edge));
  }
  data.SetLines(lines);
  for (const auto& field : edges->fields) {
    if (std::ranges::count(ends, field.get()) == 0)
      data.GetCellData()->AddArray(vtk_array(field->name, {field.get()}, field->type, edges->rows));
  }
  cloud.attachments.erase(edges);
  return true;
}

vtkSmartPointer<vtkPolyData> poly_data_of(cloud::PointCloud cloud, Notes& notes) {
  const auto data = vtkSmartPointer<vtkPolyData>::New();
  if (const auto faces = take_faces(cloud, notes)) {
    data->SetPolys(faces);
  } else if (!take_edges(cloud, *data)) {
    // ParaView draws only points that some cell holds.
    const vtkNew<vtkCellArray> vertices;
    for (vtkIdType row = 0; std::cmp_less(row, cloud.size()); ++row) vertices->InsertNextCell(1, &row);
    data->SetVerts(vertices);
  }

  Table points =
      cloud::within_limits(std::move(cloud),
                           {.name = "VTP", .lists = cloud::ListSupport::even, .wide_integers = true}, notes)
          .points;
  const vtkNew<vtkPoints> positions;
  positions->SetData(take_triple(points, cloud::position_names, "Points", false));
  data->SetPoints(positions);
  if (const auto normals = take_triple(points, cloud::normal_names, "Normals", false))
    data->GetPointData()->SetNormals(normals);
  if (const auto colours = take_triple(points, cloud::colour_names, "RGB", true))
    data->GetPointData()->SetScalars(colours);
  for (const auto& field : points.fields)
    data->GetPointData()->AddArray(vtk_array(field->name, {field.get()}, field->type, points.rows));
  return data;
}

}  // namespace

void write_vtp(const std::filesystem::path& path, const cloud::PointCloud& cloud, const Progress& progress,
               Notes& notes) {
  OutputFile file(path);
  about_file(path, [&] {
    const vtkNew<vtkXMLPolyDataWriter> writer;
    writer->SetInputData(poly_data_of(cloud, notes));
    progress.advance(1, 3);
    writer->SetHeaderTypeToUInt64();
    writer->SetCompressorTypeToNone();
    writer->EncodeAppendedDataOff();
    writer->WriteToOutputStringOn();
    if (writer->Write() == 0) throw Error("VTK could not encode the cloud");
    progress.advance(2, 3);
    file.write(writer->GetOutputString());
  });
  progress.throw_if_cancelled();
  file.commit();
}

}  // namespace urchin::ui
