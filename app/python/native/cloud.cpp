#include "app/python/native/cloud.hpp"

#include <algorithm>
#include <cstring>

#include "app/python/native/arrays.hpp"
#include "core/cloud/faces.hpp"
#include "core/project/contents.hpp"
#include "core/project/export.hpp"
#include "core/text.hpp"
#include "gpu/project/mesh_item.hpp"

namespace urchin::python {
namespace {

using project::Column;
using project::Item;

/// Some fields, as the columns of one array.
using NamedColumns = std::pair<std::vector<std::string>, SourceArray>;
using Corners = nb::ndarray<const std::uint32_t, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;

Cloud cloud_of(Item item) { return {std::make_shared<const Item>(std::move(item))}; }

const Column& column_named(const Item& item, const std::string& name) {
  const Column* const column = item.find(name);
  if (column == nullptr) throw Error("the cloud has no field " + excerpt(name));
  return *column;
}

/// `base` with more fields, or others in the places of its own. Without it, they are a new cloud's.
Cloud make_cloud(const Cloud* base, const std::vector<NamedColumns>& arrays,
                 const std::optional<Corners>& corners, const std::string& units, Job& job) {
  Item item;
  job.run([&](Progress& progress) {
    if (base != nullptr) {
      const Item whole = base->whole(progress);
      item = {.name = whole.name, .source = whole.source, .header = whole.header, .columns = whole.columns};
    } else {
      item.name = "cloud";
      item.header.points.rows = arrays.at(0).second.shape(0);
    }
    if (item.rows() == 0) throw Error("the array holds no points");
    if (item.rows() > cloud::most_points)
      throw Error("the cloud has more than " + counted(cloud::most_points, "point"));
    for (const auto& [names, array] : arrays) {
      if (array.shape(0) != item.rows())
        throw Error(printable(names.at(0)) + " does not have a row for each point");
      for (const Column& column : columns_of(array, names, job)) {
        const auto place = std::ranges::find(item.columns, column.name(), &Column::name);
        (place == item.columns.end() ? item.columns.emplace_back(column) : *place) = column;
      }
    }
    if (item.columns.size() > most_fields)
      throw Error("the cloud has more than " + counted(most_fields, "field"));
    if (corners) {
      item.header.attachments = {cloud::face_table_of(
          {reinterpret_cast<const cloud::Triangle*>(corners->data()), corners->shape(0)})};
      static_cast<void>(cloud::checked_corners_of(item.header));
    }
    if (!units.empty()) item.header.units = cloud::parse_units(units);
    if (std::ranges::all_of(item.columns, &Column::is_on_host)) {
      cloud::PointCloud named = project::placed_cloud(item, progress);
      cloud::recognise_normals(named.points);
      item.columns = {named.points.fields.begin(), named.points.fields.end()};
    }
    project::inspect_new_item(item, job.notes);
  });
  return cloud_of(std::move(item));
}

Cloud with_edits_applied(const Cloud& cloud, Job& job) {
  Item item;
  job.run([&](Progress& progress) {
    item = project::with_edits_applied(cloud.whole(progress), progress, job.notes);
  });
  return cloud_of(std::move(item));
}

/// Each has its name, its type, and "number", "list" or "text".
std::vector<std::tuple<nb::bytes, std::string, std::string>> fields_of(const Cloud& cloud) {
  std::vector<std::tuple<nb::bytes, std::string, std::string>> fields;
  for (const Column& column : cloud.item->columns) {
    const char* kind = "number";
    if (column.is_on_host() && column.values().list) kind = column.values().is_text() ? "text" : "list";
    fields.emplace_back(bytes_of(column.name()), name_of(project::type_of(column)), kind);
  }
  return fields;
}

/// Its values end to end, and where each row starts among them.
std::pair<nb::bytes, std::vector<std::size_t>> list_field(const Cloud& cloud, const std::string& name) {
  const Field& field = column_named(*cloud.item, name).values();
  return {nb::bytes(field.bytes.data(), field.bytes.size()), field.list.value_or(ListLayout()).starts};
}

void copy_fields(const Cloud& cloud, const std::vector<std::string>& names, const TargetArray& array,
                 Job& job) {
  job.run([&](Progress& progress) {
    for (std::size_t index = 0; index < names.size(); ++index)
      copy_to_array(column_named(*cloud.item, names[index]), array, index, 1, job, progress);
  });
}

/// `make(rows)` gives an array of so many rows of three. Nothing is made for a cloud without faces.
void copy_triangles(const Cloud& cloud, const nb::callable& make, Job& job) {
  std::optional<Column> corners = cloud.corners;
  if (!corners && cloud::corners_of(cloud.item->header) != nullptr) {
    job.run([&](Progress& /*progress*/) {
      const std::vector<cloud::Triangle> triangles = cloud::triangles_of(project::placed_points(*cloud.item));
      Field field = Field::unwritten("corners", ScalarType::int32, 3 * triangles.size());
      if (!triangles.empty()) std::memcpy(field.bytes.data(), triangles.data(), field.bytes.size());
      corners.emplace(std::move(field));
    });
  }
  if (!corners) return;
  const Column column = *corners;
  const auto array = nb::cast<TargetArray>(make(column.bytes() / sizeof(cloud::Triangle)), false);
  job.run([&](Progress& progress) { copy_to_array(column, array, 0, 3, job, progress); });
}

std::optional<NumPyArray<std::uint32_t>> kept_rows(const Cloud& cloud) {
  if (cloud.item->deleted.empty()) return std::nullopt;
  const std::vector<std::uint32_t> rows = cloud.item->deleted.complement(cloud.item->rows()).rows();
  return array_of(RawVector<std::uint32_t>(rows.begin(), rows.end()));
}

void write_cloud(const Cloud& cloud, const std::filesystem::path& path, bool ascii, bool portable, Job& job) {
  job.run([&](Progress& progress) {
    cloud::CloudWriter writer(path, {ascii ? Encoding::text : Encoding::binary, portable});
    progress.stage("write", [&] {
      writer.write(project::exported_cloud(cloud.whole(progress), progress, job.notes), progress, job.notes);
    });
  });
}

}  // namespace

Item Cloud::whole(const Progress& progress) const {
  Item copy = *item;
  if (corners) project::attach_triangles(copy, *corners, progress);
  return copy;
}

void bind_clouds(nb::module_& module) {
  using nb::arg;
  nb::class_<Cloud>(module, "Cloud")
      .def_static("make", &make_cloud, arg("base").none(), arg("arrays"), arg("corners").none(), arg("units"),
                  arg("job"))
      .def_prop_ro("name", [](const Cloud& cloud) { return bytes_of(cloud.item->name); })
      .def_prop_ro("crs", [](const Cloud& cloud) { return bytes_of(cloud.item->header.crs); })
      .def_prop_ro("units",
                   [](const Cloud& cloud) {
                     const cloud::Units& units = cloud.item->header.units;
                     if (!units[0].is_known()) return bytes_of("");
                     if (are_uniform(units)) return bytes_of(symbol_of(units[0]));
                     const auto word = [](const cloud::Unit& unit) {
                       return unit.is_angle() ? unit.name : symbol_of(unit);
                     };
                     return bytes_of(word(units[0]) + ',' + word(units[1]) + ',' + word(units[2]));
                   })
      .def_prop_ro("rows", [](const Cloud& cloud) { return cloud.item->kept_rows(); })
      .def_prop_ro("is_resident",
                   [](const Cloud& cloud) { return !column_named(*cloud.item, "x").is_on_host(); })
      .def_prop_ro("has_edits", [](const Cloud& cloud) { return project::has_edits(*cloud.item); })
      .def("fields", &fields_of)
      .def("kept_rows", &kept_rows)
      .def("list_field", &list_field, arg("name"))
      .def("with_edits_applied", &with_edits_applied, arg("job"))
      .def("copy_fields", &copy_fields, arg("names"), arg("array").noconvert(), arg("job"))
      .def("copy_triangles", &copy_triangles, arg("make"), arg("job"))
      .def("write", &write_cloud, arg("path"), arg("ascii"), arg("portable"), arg("job"));
}

}  // namespace urchin::python
