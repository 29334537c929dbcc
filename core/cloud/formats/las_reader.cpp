#include <atomic>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/cloud/coordinate_system.hpp"
#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/las_dimensions.hpp"
#include "core/cloud/formats/las_points.hpp"
#include "core/cloud/formats/laz_chunks.hpp"

namespace urchin::cloud {
namespace {

std::string coordinate_system_of(const LasHeader& header) {
  std::string crs;
  for (const LasRecord& record : header.records) {
    if (!record.is_coordinate_system()) continue;
    const std::string text = record.data.substr(0, record.data.find('\0'));
    if (record.id == las_wkt_record && !text.empty()) return text;
    if (record.id != las_wkt_record) crs = geotiff_keys;
  }
  return crs;
}

/// LAZ has no checksums, but points that are decoded from damaged data soon wander off. Some programs leave
/// the bounds stale, so this is no proof; others leave them zero.
void note_points_out_of_bounds(const LasHeader& header, std::span<const Field, 3> positions, Notes& notes) {
  if (header.bounds == decltype(header.bounds){}) return;
  std::atomic<std::size_t> outside = 0;
  tbb::parallel_for(std::size_t{0}, positions[0].value_count(), [&](std::size_t row) {
    bool is_outside = false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto [most, least] = header.bounds.at(axis);
      const double step = std::abs(header.scale.at(axis));
      const double value = positions[axis].at(row);
      is_outside = is_outside || value > most + step || value < least - step;
    }
    if (is_outside) ++outside;
  });
  if (outside > 0) {
    notes.push_back("The input has " + counted(outside, "point") +
                    " outside the bounds in its header, so its compressed data may be damaged.");
  }
}

/// With its scale and offset applied, and NaN for a missing value. It keeps its type if that changes nothing,
/// as can be told only if it `is_whole`.
Field decoded(Field raw, const LasExtra& extra, bool is_whole) {
  const bool is_scaled = extra.scale != 1 || extra.offset != 0;
  bool has_gaps = extra.no_data && !is_whole;
  for (std::size_t row = 0; extra.no_data && !has_gaps && row < raw.value_count(); ++row)
    has_gaps = raw.at(row) == extra.no_data;
  if (!is_scaled && !has_gaps) return raw;
  Field field = is_scaled || !is_real(raw.type) ? raw.converted(ScalarType::float64) : std::move(raw);
  tbb::parallel_for(std::size_t{0}, field.value_count(), [&](std::size_t row) {
    const double value = field.at(row);
    field.set(row, value == extra.no_data ? std::numeric_limits<double>::quiet_NaN()
                                          : value * extra.scale + extra.offset);
  });
  return field;
}

void note_header(const LasHeader& header, Notes& notes) {
  if (header.has_waveforms) notes.emplace_back("The input's waveforms were not read.");
  if (header.disputed_points > 0) {
    notes.push_back("The header counts " + counted(header.points, "point") + " in its legacy field and " +
                    grouped(header.disputed_points) +
                    " in the other; as LAS 1.4 asks, the first was trusted.");
  }
}

}  // namespace

PointCloud read_las_rows(const ByteSource& file, const std::shared_ptr<const LasHeader>& header, RowRun rows,
                         const Progress& progress, Notes& notes) {
  if (rows.first == 0) note_header(*header, notes);
  const std::vector<LasExtra> extras = las_extras(*header);
  std::vector<Field> fields;
  for (const LasDimension& dimension : las_dimensions) {
    if (dimension.is_in(header->format))
      fields.push_back({.name = std::string(dimension.name), .type = dimension.type});
  }
  const std::size_t first_extra = fields.size();
  for (const LasExtra& extra : extras) fields.push_back({.name = extra.name, .type = extra.type});
  read_las_points(file, *header, rows, allocate_columns(fields, rows.count), progress);
  if (header->compressed) note_points_out_of_bounds(*header, std::span(fields).first<3>(), notes);

  PointCloud cloud{.crs = coordinate_system_of(*header), .las = header};
  cloud.points.rows = rows.count;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    Field& field = fields[index];
    if (index >= first_extra) {
      const LasExtra& extra = extras[index - first_extra];
      field = decoded(std::move(field), extra, rows.count == header->points);
      field.name = cloud.points.unused_name(field.name);
    }
    cloud.points.add(std::move(field));
  }
  return cloud;
}

PointCloud read_las(const Input& input) {
  const ByteSource file(input.contents);
  const auto header = std::make_shared<const LasHeader>(parse_las_header(file));
  if (header->points == 0) return {};
  check_chunks(file, *header, input.progress);
  return read_las_rows(file, header, {0, header->points}, input.progress, input.notes);
}

}  // namespace urchin::cloud
