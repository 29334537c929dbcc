#include "gpu/project/mesh_item.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/cloud/colours.hpp"
#include "core/cloud/faces.hpp"
#include "core/cloud/guides.hpp"
#include "core/project/contents.hpp"

namespace urchin::project {
namespace {

/// Empty if it has none.
RawVector<std::uint32_t> packed_colours_of(const Item& item, const Progress& progress) {
  Table points{.name = {}, .rows = item.rows()};
  for (const Column& column : item.columns) {
    if (column.is_on_host()) points.fields.push_back(column.field(progress));  // colours are never computed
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
    return cloud.find(axis)->values().type == ScalarType::float32;
  });
  return are_single && (std::abs(reach) / frame.unit + 4) * 0x1p-24 < 0.005 * cell ? ScalarType::float32
                                                                                   : ScalarType::float64;
}

/// `values(row)` gives one for each name.
template <std::size_t Count, class Values>
void add_fields(Table& table, const std::array<std::string_view, Count>& names, ScalarType type,
                const Values& values) {
  std::array<Field, Count> fields;
  for (std::size_t index = 0; index < Count; ++index)
    fields[index] = Field::unwritten(std::string(names[index]), type, table.rows);
  tbb::parallel_for(std::size_t{0}, table.rows, [&](std::size_t row) {
    const std::array<double, Count> own = values(row);
    for (std::size_t index = 0; index < Count; ++index) fields[index].set(row, own[index]);
  });
  for (Field& field : fields) table.add(std::move(field));
}

template <class T>
RawVector<T> on_host(const gpu::Buffer<T>& buffer, const Progress& progress) {
  RawVector<T> values(buffer.size());
  buffer.download_to(values.data(), progress);
  return values;
}

}  // namespace

mesh::OrientedPoints oriented_points_of(const Item& item, const cloud::LocalPositions& local,
                                        gpu::Device& device, const Progress& progress) {
  device.require_memory(mesh::least_mesh_memory(item.rows()));
  return {gpu::Buffer<Vec3>::to_read(device, local.points, progress),
          gpu::Buffer<Vec3>::upload(device, cloud::unit_normals(placed_normals(item, Flips::apply, progress)),
                                    progress),
          gpu::Buffer<std::uint32_t>::upload(device, packed_colours_of(item, progress), progress)};
}

Item item_of_mesh(const mesh::MeshResult& result, const cloud::LocalFrame& frame, const Item& cloud,
                  bool has_colours, const Progress& progress) {
  using Triple = std::array<double, 3>;
  cloud::PointCloud made{.crs = cloud.header.crs, .las = cloud.header.las, .units = cloud.header.units};
  made.points.rows = result.mesh.positions.size();
  const RawVector<Vec3> positions = on_host(result.mesh.positions, progress);
  add_fields(made.points, cloud::position_names, coordinate_type(cloud, frame, result.cell),
             [&](std::size_t row) { return frame.to_world(positions[row]); });
  const RawVector<Vec3> normals = on_host(result.normals, progress);
  add_fields(made.points, cloud::normal_names, ScalarType::float32,
             [&](std::size_t row) { return Triple{normals[row].x, normals[row].y, normals[row].z}; });
  const RawVector<mesh::Support> support = on_host(result.mesh.support, progress);
  if (has_colours) {
    add_fields(made.points, cloud::colour_names, ScalarType::uint8, [&](std::size_t row) {
      const auto channel = [&](unsigned shift) {
        return static_cast<double>(support[row].colour >> shift & 255U);
      };
      return Triple{channel(0), channel(8), channel(16)};
    });
  }
  add_fields(made.points, std::array<std::string_view, 1>{"density"}, ScalarType::float32,
             [&](std::size_t row) { return std::array{support[row].density / frame.unit / frame.unit}; });

  RawVector<cloud::Triangle> triangles(result.mesh.triangles.size());
  result.mesh.triangles.download_to(triangles.data(), progress);
  made.attachments.push_back(cloud::face_table_of(triangles));
  return item_made_of(cloud, std::move(made), suggested_path(cloud).filename().string() + " mesh");
}

}  // namespace urchin::project
