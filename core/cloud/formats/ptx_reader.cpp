// Leica's PTX: for each scan, ten lines of header and then a grid of points in the scanner's frame.

#include <limits>

#include <Eigen/Geometry>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/scan_joiner.hpp"
#include "core/cloud/formats/text_columns.hpp"
#include "core/io/numbers.hpp"
#include "core/io/text_rows.hpp"

namespace urchin::cloud {
namespace {

std::string_view ptx_header_line(TextLines& lines) {
  const auto line = lines.next_content();
  if (!line) throw Error("the file is cut short: it ends in a scan's header");
  return *line;
}

std::size_t ptx_count(std::string_view line, const TextLines& lines) {
  const auto count = parse_count(line);
  if (!count) lines.fail("expected a scan's number of columns or rows, found " + excerpt(line));
  require_point_count(*count);
  return *count;
}

/// The first three of a line's `count` numbers.
Eigen::Vector3d ptx_vector(TextLines& lines, std::size_t count) {
  const std::string_view line = ptx_header_line(lines);
  const auto cells = words(line);
  Eigen::Vector3d vector = Eigen::Vector3d::Constant(std::numeric_limits<double>::quiet_NaN());
  for (Eigen::Index axis = 0; axis < 3 && cells.size() == count; ++axis) {
    vector[axis] = parse_number(cells[static_cast<std::size_t>(axis)]).value_or(vector[axis]);
  }
  if (!vector.allFinite())
    lines.fail("expected " + std::to_string(count) + " numbers of a scan's header, found " + excerpt(line));
  return vector;
}

/// Those of the first cell that has a point, since one without may have fewer values.
std::vector<Field> ptx_fields(TextLines lines, std::size_t cells) {
  std::size_t count = 0;
  for (bool is_empty = true; is_empty && cells-- > 0;) {
    const auto line = lines.next_content();
    const std::vector<std::string_view> values = words(line.value_or("0 0 0"));
    count = std::max(count, values.size());
    is_empty = line && values.size() >= 3 &&
               std::ranges::all_of(std::span(values).first(3),
                                   [](std::string_view value) { return parse_number(value) == 0; });
  }
  if (count != 3 && count != 4 && count != 7 && count != 10)
    lines.fail("a PTX point has 3, 4, 7 or 10 values, not " + grouped(count));
  constexpr std::array<std::string_view, 10> names{"x",     "y",    "z",  "intensity", "red",
                                                   "green", "blue", "nx", "ny",        "nz"};
  return fields_named(std::span(names).first(count), ScalarType::float64);
}

void read_ptx_scan(std::string_view first_line, TextLines& lines, ScanJoiner& scans,
                   const Progress& progress) {
  const std::size_t columns = ptx_count(first_line, lines);
  const std::size_t column_height = ptx_count(ptx_header_line(lines), lines);
  const Eigen::Vector3d stated_position = ptx_vector(lines, 3);
  for (int axis = 0; axis < 3; ++axis) ptx_vector(lines, 3);
  // Each line of the matrix is the image of one of the scanner's axes, and the last of its origin.
  Eigen::Matrix3d turn;
  for (Eigen::Index axis = 0; axis < 3; ++axis) turn.col(axis) = ptx_vector(lines, 4);
  const Eigen::Vector3d shift = ptx_vector(lines, 4);

  const std::size_t points = columns * column_height;
  require_point_count(points);
  if (points == 0) return;
  std::vector<Field> fields = ptx_fields(lines, points);
  const TextRows rows(lines, points, is_blank_line, progress);
  if (rows.count() < points) fail_promise(points, rows.count());
  rows.require_values(fields.size());
  const std::vector<Column> targets = allocate_columns(fields, points);
  rows.parse(progress, [&](const TextLines& at, std::string_view line, std::size_t row) {
    std::array<double, 10> values{};
    Eigen::Map<Eigen::Vector3d> position(values.data());
    Eigen::Map<Eigen::Vector3d> normal(&values[7]);
    for (std::size_t index = 0; index < targets.size(); ++index) {
      // A cell with no return is 0 0 0, and some programs give it no colour.
      if (index >= 3 && position.isZero(0) && is_blank_line(line)) break;
      take_value(at, line, ScalarType::float64, targets[index].name, &values.at(index));
    }
    if (!is_blank_line(line))
      at.fail("more values than the scan's first point has: " + excerpt(trimmed(line)));
    position = position.isZero(0) ? Eigen::Vector3d::Constant(std::numeric_limits<double>::quiet_NaN())
                                  : Eigen::Vector3d(turn * position + shift);
    normal = turn * normal;
    for (std::size_t index = 0; index < targets.size(); ++index)
      store_number(ScalarType::float64, values.at(index), targets[index].at(row));
  });
  narrow_whole_fields(
      std::span(fields).subspan(std::min<std::size_t>(fields.size(), 4)));  // but the intensity

  // Points that are registered already come with an identity matrix, and only the stated position tells.
  const Eigen::Vector3d sensor = shift.isZero(0) ? stated_position : shift;
  const Eigen::Quaterniond rotation = Eigen::Quaterniond(turn).normalized();
  const Pose pose{{sensor.x(), sensor.y(), sensor.z()},
                  {rotation.w(), rotation.x(), rotation.y(), rotation.z()}};
  scans.add(std::move(fields), {.rows = points, .sensor = pose, .grid_width = column_height});
}

}  // namespace

PointCloud read_ptx(const Input& input) {
  TextLines lines(input.contents);
  ScanJoiner scans;
  while (const auto line = lines.next_content()) read_ptx_scan(*line, lines, scans, input.progress);
  return scans.finish(input.notes);
}

}  // namespace urchin::cloud
