// E57 through libE57Format, the library inside PDAL's E57 plugin. The plugin itself merges the
// scans, hides their poses, drops the fields that it does not know and takes no spherical data.

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <E57Format.h>
#include <Eigen/Geometry>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/e57_ranges.hpp"
#include "core/cloud/formats/scan_joiner.hpp"
#include "core/io/binary_rows.hpp"

namespace urchin::cloud {
namespace {

std::string e57_field_name(const std::string& path) {
  static const std::map<std::string, std::string> usual{
      {"cartesianX", "x"},   {"cartesianY", "y"},     {"cartesianZ", "z"},
      {"colorRed", "red"},   {"colorGreen", "green"}, {"colorBlue", "blue"},
      {"nor:normalX", "nx"}, {"nor:normalY", "ny"},   {"nor:normalZ", "nz"}};
  const auto known = usual.find(path);
  return known == usual.end() ? path : known->second;
}

ScalarType e57_type(const e57::Node& node) {
  using enum ScalarType;
  if (node.type() == e57::TypeFloat && e57::FloatNode(node).precision() == e57::PrecisionSingle)
    return float32;
  if (node.type() != e57::TypeInteger) return float64;
  const e57::IntegerNode integer(node);
  for (const ScalarType type : {uint8, int8, uint16, int16, uint32, int32}) {
    const bool fits = visit_type(type, [&]<class T>(T) {
      if constexpr (std::is_integral_v<T>)
        return std::in_range<T>(integer.minimum()) && std::in_range<T>(integer.maximum());
      return false;
    });
    if (fits) return type;
  }
  return int64;
}

std::vector<Field> read_e57_points(const e57::ImageFile& file, e57::CompressedVectorNode points,
                                   const Input& input) {
  const auto rows = static_cast<std::size_t>(points.childCount());
  const e57::StructureNode prototype(points.prototype());
  if (std::cmp_greater(prototype.childCount(), most_fields))
    throw Error("a point has more than the limit of " + counted(most_fields, "field"));
  std::vector<Field> fields;
  std::vector<std::string> paths;
  for (std::int64_t index = 0; index < prototype.childCount(); ++index) {
    const e57::Node node = prototype.get(index);
    if (node.type() == e57::TypeFloat || node.type() == e57::TypeInteger ||
        node.type() == e57::TypeScaledInteger) {
      paths.push_back(node.elementName());
      fields.push_back({.name = e57_field_name(paths.back()), .type = e57_type(node)});
    } else {
      input.notes.push_back("The field " + excerpt(node.elementName()) +
                            " does not hold plain numbers, and was not read.");
    }
  }
  const std::vector<Column> columns = allocate_columns(fields, rows);

  // Integers pass through int64 and all else through double, so nothing is rounded.
  constexpr std::size_t batch = 16384;
  std::vector<std::vector<std::int64_t>> integers(fields.size());
  std::vector<std::vector<double>> reals(fields.size());
  std::vector<e57::SourceDestBuffer> buffers;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const auto add = [&](auto& values) {
      values.resize(batch);
      buffers.emplace_back(file, paths[index], values.data(), batch, true, true);
    };
    is_real(fields[index].type) ? add(reals[index]) : add(integers[index]);
  }
  e57::CompressedVectorReader reader = points.reader(buffers);
  for (std::size_t done = 0; done < rows;) {
    input.progress.advance(done, rows);
    const std::size_t count = std::min<std::size_t>(reader.read(), rows - done);
    if (count == 0) fail_promise(rows, done);
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const Column& column = columns[index];
      for (std::size_t row = 0; row < count; ++row) {
        if (is_real(column.type)) {
          store_number(column.type, reals[index][row], column.at(done + row));
        } else {
          std::memcpy(column.at(done + row), &integers[index][row], size_of(column.type));
        }
      }
    }
    done += count;
  }
  reader.close();
  return fields;
}

Field* e57_field(std::vector<Field>& fields, std::string_view name) {
  const auto field = std::ranges::find(fields, name, &Field::name);
  return field == fields.end() ? nullptr : &*field;
}

/// Gives a scan that has only range and angles its x, y and z. False if it had them already.
bool add_cartesian(std::vector<Field>& fields, std::size_t rows) {
  const auto has = [&fields](std::string_view name) { return e57_field(fields, name) != nullptr; };
  if (std::ranges::all_of(position_names, has)) return false;
  const Field* const range = e57_field(fields, "sphericalRange");
  const Field* const azimuth = e57_field(fields, "sphericalAzimuth");
  const Field* const elevation = e57_field(fields, "sphericalElevation");
  if (range == nullptr || azimuth == nullptr || elevation == nullptr ||
      std::ranges::any_of(position_names, has)) {
    throw Error("a scan has neither Cartesian nor spherical coordinates");
  }
  std::vector<Field> position = fields_named(position_names, ScalarType::float64);
  for (std::size_t row = 0; row < rows; ++row) {
    const double level = range->at(row) * std::cos(elevation->at(row));
    position[0].push_back(level * std::cos(azimuth->at(row)));
    position[1].push_back(level * std::sin(azimuth->at(row)));
    position[2].push_back(range->at(row) * std::sin(elevation->at(row)));
  }
  fields.insert(fields.begin(), std::make_move_iterator(position.begin()),
                std::make_move_iterator(position.end()));
  return true;
}

/// Turns and shifts three fields as a vector, if the scan has them. Invalid rows become NaN.
void transform_fields(std::vector<Field>& fields, std::span<const std::string_view> names,
                      const Eigen::Isometry3d& transform, const Field* invalid) {
  const bool moves = !transform.matrix().isIdentity(0);
  std::array<Field*, 3> axes{};
  for (std::size_t axis = 0; axis < 3; ++axis) axes.at(axis) = e57_field(fields, names[axis]);
  if (std::ranges::find(axes, nullptr) != axes.end() || (!moves && invalid == nullptr)) return;
  for (Field* const axis : axes) {
    if (!is_real(axis->type) || !transform.translation().isZero(0))
      *axis = axis->converted(ScalarType::float64);
  }
  for (std::size_t row = 0; row < axes[0]->value_count(); ++row) {
    Eigen::Vector3d vector =
        transform * Eigen::Vector3d(axes[0]->at(row), axes[1]->at(row), axes[2]->at(row));
    if (invalid != nullptr && invalid->at(row) != 0)
      vector.setConstant(std::numeric_limits<double>::quiet_NaN());
    for (std::size_t axis = 0; axis < 3; ++axis)
      axes.at(axis)->set(row, vector[static_cast<Eigen::Index>(axis)]);
  }
}

std::optional<double> e57_number(const e57::StructureNode& scan, const std::string& path) {
  if (!scan.isDefined(path)) return std::nullopt;
  const e57::Node node = scan.get(path);
  if (node.type() == e57::TypeScaledInteger) return e57::ScaledIntegerNode(node).scaledValue();
  return node.type() == e57::TypeInteger ? static_cast<double>(e57::IntegerNode(node).value())
                                         : e57::FloatNode(node).value();
}

/// What the scan's `limits` say of a field, or else the bounds of the integers that it is stored in.
std::optional<ValueRange> e57_range(const e57::StructureNode& scan, const std::string& limits,
                                    const std::string& field) {
  const e57::StructureNode prototype(e57::CompressedVectorNode(scan.get("points")).prototype());
  if (!prototype.isDefined(field)) return std::nullopt;
  ValueRange range{e57_number(scan, limits + '/' + field + "Minimum").value_or(0),
                   e57_number(scan, limits + '/' + field + "Maximum").value_or(0)};
  if (range == ValueRange() && prototype.get(field).type() == e57::TypeInteger) {
    const e57::IntegerNode integer(prototype.get(field));
    range = {static_cast<double>(integer.minimum()), static_cast<double>(integer.maximum())};
  }
  // Bounds of 32 bits and more are a type's, and say nothing of the scanner.
  return range.high > range.low && range.high - range.low < 0x1p30 ? std::optional(range) : std::nullopt;
}

/// Programs keep a shift of the coordinates in the pose. It has no turn, and is either a round number of
/// large coordinates, or lies much further from the points than they are wide.
bool is_only_a_shift(const Pose& pose, const std::vector<Field>& fields) {
  if (pose.rotation != Pose().rotation) return false;
  const auto [x, y, z] = pose.position;
  if (std::max(std::abs(x), std::abs(y)) >= 1000 && x == std::round(x) && y == std::round(y)) return true;
  Eigen::AlignedBox3d box;
  std::array<const Field*, 3> axes{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    axes.at(axis) = &*std::ranges::find(fields, position_names.at(axis), &Field::name);
  for (std::size_t row = 0; row < axes[0]->value_count(); ++row) {
    if (is_finite_row(axes, row))
      box.extend(Eigen::Vector3d(axes[0]->at(row), axes[1]->at(row), axes[2]->at(row)));
  }
  constexpr double least_metres = 100;  // a small thing may well be scanned from across a room
  return !box.isEmpty() &&
         box.exteriorDistance(Eigen::Vector3d(x, y, z)) > std::max(least_metres, 2 * box.diagonal().norm());
}

Pose e57_pose(const e57::StructureNode& scan) {
  const auto number = [&scan](const std::string& path, double fallback) {
    return e57_number(scan, path).value_or(fallback);
  };
  return {{number("pose/translation/x", 0), number("pose/translation/y", 0), number("pose/translation/z", 0)},
          {number("pose/rotation/w", 1), number("pose/rotation/x", 0), number("pose/rotation/y", 0),
           number("pose/rotation/z", 0)}};
}

void read_e57_scan(const e57::ImageFile& file, const e57::StructureNode& scan, const Input& input,
                   std::vector<E57Scan>& scans) {
  const e57::CompressedVectorNode points(scan.get("points"));
  const auto rows = static_cast<std::size_t>(points.childCount());
  if (rows == 0) return;
  require_point_count(rows);
  // Fields of one constant value take no bits, but a position takes at least one.
  if (rows / 8 > input.contents.size())
    throw Error("a scan promises " + counted(rows, "point") + ", more than the file has room for");
  std::vector<Field> fields = read_e57_points(file, points, input);
  const bool spherical = add_cartesian(fields, rows);

  const Pose pose = e57_pose(scan);
  const auto [w, x, y, z] = pose.rotation;
  Eigen::Isometry3d transform(Eigen::Quaterniond(w, x, y, z).normalized());
  transform_fields(fields, normal_names, transform, nullptr);
  transform.translation() = Eigen::Vector3d(pose.position.data());
  if (!transform.matrix().allFinite()) throw Error("a scan's pose is not finite");
  transform_fields(fields, position_names, transform,
                   e57_field(fields, spherical ? "sphericalInvalidState" : "cartesianInvalidState"));

  // Merged clouds are often written with an identity pose, which then says nothing of a sensor.
  const bool is_raw = spherical || e57_field(fields, "rowIndex") != nullptr;
  const bool is_shift = !is_raw && pose != Pose() && is_only_a_shift(pose, fields);
  const std::string note =
      "A scan's pose is taken for a shift of its coordinates, and not for where its sensor stood.";
  if (is_shift && std::ranges::count(input.notes, note) == 0) input.notes.push_back(note);
  const bool has_sensor = is_raw || (pose != Pose() && !is_shift);
  scans.push_back({std::move(fields),
                   {.rows = rows, .sensor = has_sensor ? std::optional(pose) : std::nullopt},
                   e57_range(scan, "colorLimits", "colorRed"),
                   e57_range(scan, "intensityLimits", "intensity")});
}

PointCloud read_e57_file(const Input& input) {
  const e57::ImageFile file(input.contents.data(), input.contents.size());
  const e57::StructureNode root = file.root();
  const e57::VectorNode data(root.get("data3D"));
  std::vector<E57Scan> scans;
  for (std::int64_t index = 0; index < data.childCount(); ++index)
    read_e57_scan(file, e57::StructureNode(data.get(index)), input, scans);
  bring_to_one_range(scans, input.notes);
  ScanJoiner joiner;
  for (E57Scan& scan : scans) joiner.add(std::move(scan.fields), scan.scan);
  PointCloud cloud = joiner.finish(input.notes);
  if (root.isDefined("coordinateMetadata"))
    cloud.crs = e57::StringNode(root.get("coordinateMetadata")).value();
  const auto images = static_cast<std::size_t>(
      root.isDefined("images2D") ? e57::VectorNode(root.get("images2D")).childCount() : 0);
  if (images > 0)
    input.notes.push_back("Only the points are read, not the file's " + counted(images, "photograph") + ".");
  return cloud;
}

}  // namespace

PointCloud read_e57(const Input& input) {
  if (!input.contents.starts_with("ASTM-E57"))
    throw Error("this is not an E57 file: it does not start with ASTM-E57");
  const auto length = value_in<std::uint64_t>(input.contents, 16);
  if (length > input.contents.size()) {
    throw Error("the file is cut short: it promises " + counted(length, "byte") + ", but holds " +
                grouped(input.contents.size()));
  }
  try {
    return read_e57_file(input);
  } catch (const e57::E57Exception& error) {
    throw Error("the E57 data is damaged: " + error.errorStr());
  }
}

}  // namespace urchin::cloud
