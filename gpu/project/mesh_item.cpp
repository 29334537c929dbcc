#include "gpu/project/mesh_item.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/cloud/colours.hpp"
#include "core/cloud/faces.hpp"

namespace urchin::project {
namespace {

/// Empty if it has none.
RawVector<std::uint32_t> packed_colours_of(const Item& item, const Progress& progress) {
  Table points{.name = {}, .rows = item.rows()};
  for (const Column& column : item.columns) {
    if (column.is_on_host() || std::ranges::count(cloud::colour_names, column.name()) > 0)
      points.fields.push_back(column.field(progress));
  }
  if (!cloud::colours_of(points)) return {};
  points = cloud::with_byte_colours(std::move(points));
  const auto channels = cloud::colours_of(points).value_or(cloud::Colours()).channels;
  RawVector<std::uint32_t> colours(item.rows());
  tbb::parallel_for(std::size_t{0}, colours.size(), [&](std::size_t row) {
    colours[row] = static_cast<std::uint32_t>(channels[0]->at(row) + 0x100 * channels[1]->at(row) +
                                              0x10000 * channels[2]->at(row));
  });
  return colours;
}

/// Floats, if the cloud has those and they can place a vertex well within a cell.
ScalarType coordinate_type(const Item& cloud, const cloud::LocalFrame& frame, float cell) {
  const double reach = std::ranges::max(frame.origin, {}, [](double origin) { return std::abs(origin); });
  const bool are_single = std::ranges::all_of(cloud::position_names, [&](std::string_view axis) {
    return type_of(*cloud.find(axis)) == ScalarType::float32;
  });
  return are_single && (std::abs(reach) / frame.unit + 4) * 0x1p-24 < 0.005 * cell ? ScalarType::float32
                                                                                   : ScalarType::float64;
}

}  // namespace

mesh::OrientedPoints oriented_points_of(const Item& item, const LocalPoints& local, gpu::Device& device,
                                        const Progress& progress) {
  device.require_memory(mesh::least_mesh_memory(item.rows()));
  return {local.to_read(device, progress), unit_normals_on(device, item, progress),
          gpu::Buffer<std::uint32_t>::upload(device, packed_colours_of(item, progress), progress)};
}

Item item_of_vertices(const mesh::MeshResult& result, const cloud::LocalFrame& frame, const Item& cloud,
                      bool has_colours) {
  using enum ScalarType;
  gpu::Device& device = *result.normals.device();
  const std::size_t rows = result.mesh.positions.size();
  Item item = item_made_of(cloud,
                           {.points = {.name = "vertex", .rows = rows},
                            .crs = cloud.header.crs,
                            .las = cloud.header.las,
                            .units = cloud.header.units},
                           suggested_path(cloud).filename().string() + " mesh");
  // The member of that type at `offset` bytes in each record.
  const auto member = []<class T>(const gpu::Buffer<T>& records, std::size_t offset, ScalarType type) {
    return columns::Strided::of(reinterpret_cast<const std::byte*>(records.data()) + offset, type,
                                static_cast<std::ptrdiff_t>(sizeof(T) / size_of(type)));
  };
  const auto add = [&](std::string_view name, ScalarType type, columns::Strided source,
                       std::optional<columns::Rescaling> rescaling = {}) {
    gpu::Buffer<std::byte> values(device, rows * size_of(type));
    if (rescaling) {
      URCHIN_DISPATCH(device, columns::rescale_values, device, source, {values.data(), type}, rows,
                      *rescaling);
    } else {
      URCHIN_DISPATCH(device, columns::copy_values, device, source, {values.data(), type}, rows);
    }
    item.columns.push_back(resident_column(name, type, std::move(values)));
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    add(cloud::position_names.at(axis), coordinate_type(cloud, frame, result.cell),
        member(result.mesh.positions, axis * sizeof(float), float32),
        columns::Rescaling{frame.origin.at(axis), frame.unit, frame.stretch.at(axis)});
  }
  for (std::size_t axis = 0; axis < 3; ++axis)
    add(cloud::normal_names.at(axis), float32, member(result.normals, axis * sizeof(float), float32));
  for (std::size_t channel = 0; has_colours && channel < 3; ++channel)
    add(cloud::colour_names.at(channel), uint8,
        member(result.mesh.support, offsetof(mesh::Support, colour) + channel, uint8));
  add("density", float32, member(result.mesh.support, offsetof(mesh::Support, density), float32),
      columns::Rescaling{0, 1 / frame.unit, frame.unit});
  return item;
}

void attach_triangles(Item& item, const Column& corners, const Progress& progress) {
  const Field& field = corners.values(progress);
  item.header.attachments.push_back(cloud::face_table_of(
      {reinterpret_cast<const cloud::Triangle*>(field.bytes.data()), field.value_count() / 3}));
}

}  // namespace urchin::project
