#include <cstdlib>

#include <pdal/filters/StreamCallbackFilter.hpp>
#include <pdal/io/LasReader.hpp>
#include <tbb/info.h>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/las_dimensions.hpp"
#include "core/cloud/formats/las_header.hpp"
#include "core/io/columns.hpp"
#include "core/io/memory_file.hpp"

namespace urchin::cloud {
namespace {

/// PDAL opens no file without $HOME, which services often lack. Only before `main` is it safe to set.
[[maybe_unused]] const int home_is_set = ::setenv("HOME", "/", 0);  // NOLINT(concurrency-mt-unsafe)

std::string coordinate_system_of(const LasHeader& header) {
  std::string crs;
  for (const LasRecord& record : header.records) {
    if (record.is_coordinate_system() && record.id == 2112)
      return record.data.substr(0, record.data.find('\0'));
    if (record.is_coordinate_system()) crs = "GeoTIFF keys";
  }
  return crs;
}

/// Fills `fields`: the format's own dimensions, then the extras.
void read_las_points(const Input& input, const LasHeader& header, std::span<const LasExtra> extras,
                     std::span<Field> fields) {
  const MemoryFile file(input.contents);
  pdal::Options options;
  options.add("filename", file.path());
  options.add("nosrs", true);
  options.add("threads", tbb::info::default_concurrency());
  options.add("ignore_vlr", "LASF_Spec/4");
  for (std::size_t index = 0; index < extras.size(); ++index)
    options.add("extra_dims", las_extra_option(index, extras[index].type));
  pdal::LasReader reader;
  reader.setOptions(options);
  pdal::StreamCallbackFilter sink;
  sink.setInput(reader);
  pdal::FixedPointTable table(4096);
  sink.prepare(table);

  std::vector<pdal::Dimension::Id> ids;
  for (const LasDimension& dimension : las_dimensions) {
    if (dimension.is_in(header.format)) ids.push_back(dimension.id);
  }
  for (std::size_t index = 0; index < extras.size(); ++index)
    ids.push_back(table.layout()->findDim(las_extra_alias(index)));

  const std::vector<Column> columns = allocate_columns(fields, header.points);
  std::size_t row = 0;
  sink.setCallback([&](pdal::PointRef& point) {
    if (row == header.points) throw Error("the file holds more points than its header promises");
    if (row % 16384 == 0) input.progress.advance(row, header.points);
    // PDAL turns the old formats' class 12 into class 0 and a flag that those formats do not have.
    using pdal::Dimension::Id;
    if (header.format < 6 && point.getFieldAs<int>(Id::Overlap) != 0) point.setField(Id::Classification, 12);
    for (std::size_t index = 0; index < ids.size(); ++index) {
      point.getField(reinterpret_cast<char*>(columns[index].at(row)), ids[index],
                     pdal_type(columns[index].type));
    }
    ++row;
    return true;
  });
  sink.execute(table);
  if (row < header.points) fail_promise(header.points, row);
}

Field scaled(const Field& raw, const LasExtra& extra) {
  Field field = raw.converted(ScalarType::float64);
  for (std::size_t row = 0; row < field.value_count(); ++row)
    field.set(row, field.at(row) * extra.scale + extra.offset);
  return field;
}

}  // namespace

PointCloud read_las(const Input& input) {
  const auto header = std::make_shared<const LasHeader>(parse_las_header(input.contents));
  if (header->points == 0) return {};
  const std::vector<LasExtra> extras = las_extras(*header);
  std::vector<Field> fields;
  for (const LasDimension& dimension : las_dimensions) {
    if (dimension.is_in(header->format))
      fields.push_back({.name = std::string(dimension.name), .type = dimension.type});
  }
  const std::size_t first_extra = fields.size();
  for (const LasExtra& extra : extras) fields.push_back({.name = extra.name, .type = extra.type});
  with_pdal([&] { read_las_points(input, *header, extras, fields); });

  PointCloud cloud{.crs = coordinate_system_of(*header), .las = header};
  cloud.points.rows = header->points;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    Field& field = fields[index];
    if (index >= first_extra) {
      const LasExtra& extra = extras[index - first_extra];
      if (extra.scale != 1 || extra.offset != 0) field = scaled(field, extra);
      field.name = cloud.points.unused_name(field.name);
    }
    cloud.points.add(std::move(field));
  }
  return cloud;
}

}  // namespace urchin::cloud
