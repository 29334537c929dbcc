#include "ui/cloud/colours/colour_map.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/project/contents.hpp"
#include "core/project/distances.hpp"
#include "core/text.hpp"
#include "gpu/cloud/drawing.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

using Kind = Colouring::Kind;

bool is_change(Kind kind) { return kind == Kind::change_from_previous || kind == Kind::change_from_file; }

/// PCD packs a colour into the four bytes of one field.
const Field* packed_colours(const Table& points) {
  const Field* const field = points.find("rgb") != nullptr ? points.find("rgb") : points.find("rgba");
  return field != nullptr && !field->list && size_of(field->type) == 4 ? field : nullptr;
}

bool has_channels(const Table& points) {
  return std::ranges::all_of(cloud::colour_names, [&points](std::string_view name) {
    return points.find(name) != nullptr && !points.find(name)->list;
  });
}

/// Channels run to 1, 255 or 65535, and LAS files do not agree on which.
RawVector<float> colours_by_row(const Table& points) {
  RawVector<float> colours(points.rows);
  if (!has_channels(points)) {
    const Field& packed = *packed_colours(points);
    for (std::size_t row = 0; row < points.rows; ++row)
      colours[row] =
          static_cast<float>(std::fmod(load_number(ScalarType::uint32, &packed.bytes[4 * row]), 0x1p24));
    return colours;
  }
  std::vector<const Field*> channels;
  double largest = 0;
  for (const std::string_view name : cloud::colour_names) {
    channels.push_back(points.find(name));
    for (std::size_t row = 0; row < points.rows; ++row) largest = std::max(largest, channels.back()->at(row));
  }
  double scale = largest > 255 ? 1 / 257.0 : 1;
  if (is_real(channels[0]->type) && largest <= 1) scale = 255;
  for (std::size_t row = 0; row < points.rows; ++row) {
    double packed = 0;
    for (const Field* const channel : channels)
      packed = 256 * packed + std::round(std::clamp(channel->at(row) * scale, 0.0, 255.0));
    colours[row] = static_cast<float>(packed);
  }
  return colours;
}

RawVector<float> class_colours_by_row(const Field& field, const std::vector<PointClass>& classes) {
  std::array<float, 256> colours{};
  for (const PointClass& own : classes)
    colours.at(static_cast<std::size_t>(own.number)) = static_cast<float>(own.colour.rgb() & RGB_MASK);
  RawVector<float> values(field.value_count());
  for (std::size_t row = 0; row < values.size(); ++row) {
    const auto number = class_number_of(field.at(row));
    values[row] = number ? colours.at(static_cast<std::size_t>(*number)) : NAN;
  }
  return values;
}

RawVector<float> field_by_row(const Field& field, double& offset) {
  // The median is safe from "no data" markers.
  std::vector<double> sample;
  for (std::size_t row = 0; row < field.value_count(); row += field.value_count() / 1024 + 1) {
    if (std::isfinite(field.at(row))) sample.push_back(field.at(row));
  }
  std::ranges::sort(sample);
  offset = sample.empty() || field.type == ScalarType::float32 ? 0 : sample[sample.size() / 2];
  RawVector<float> values(field.value_count());
  for (std::size_t row = 0; row < values.size(); ++row)
    values[row] = static_cast<float>(field.at(row) - offset);
  return values;
}

/// The fields that may hold a file's colours.
Table colour_fields(const project::Item& item) {
  constexpr std::array<std::string_view, 5> names{"red", "green", "blue", "rgb", "rgba"};
  return project::fields_named(item, names).points;
}

bool is_among(const std::array<std::string_view, 3>& names, const std::string& field) {
  return std::ranges::count(names, lower_case(field)) > 0;
}

/// As an export would have it.
std::shared_ptr<const Field> placed_field(const project::Item& item, const std::string& name) {
  Table placed;
  if (is_among(cloud::position_names, name)) placed = project::placed_points(item).points;
  if (is_among(cloud::normal_names, name))
    placed = project::placed_normals(item, project::Flips::apply, Progress()).points;
  const auto match = std::ranges::find(placed.fields, name, &Field::name);
  return match != placed.fields.end() ? *match : item.find(name)->field();
}

gpu::Buffer<float> angles_from(const cloud::Draft& draft, const project::Item& earlier,
                               project::Flips flips) {
  const cloud::PointCloud normals = project::placed_normals(earlier, flips, Progress());
  return cloud::angles_to(
      draft, cloud::vectors_by_slot(*draft.model, normals.has_normals()
                                                      ? cloud::unit_normals(normals)
                                                      : RawVector<Vec3>(earlier.rows(), Vec3{0, 0, 0})));
}

gpu::Buffer<float> values_for(const ColourSource& source, ColourMap& colour_map) {
  const project::Item& item = *source.display.item;
  const cloud::Draft& draft = source.display.draft;
  const cloud::Model& model = *draft.model;
  if (is_distance(colour_map.colouring.kind)) {
    Field distances = project::distances_of(item).converted(ScalarType::float32);
    if (const auto tolerance = item.distances->tolerance) {
      colour_map.calm = {static_cast<float>(*tolerance), cloud_colours::within_tolerance};
    } else if (const Field* const significant = project::significance_of(item)) {
      colour_map.calm = {0, cloud_colours::unchanged};
      for (std::size_t row = 0; row < item.rows(); ++row)
        distances.set(row, distances.at(row) * significant->at(row));
    }
    return cloud::values_by_slot(
        model, {reinterpret_cast<const float*>(distances.bytes.data()), distances.value_count()});
  }
  switch (colour_map.colouring.kind) {
    case Kind::component:
      return cloud::values_of(draft, cloud::Quantity::component);
    case Kind::patch:
      return cloud::values_of(draft, cloud::Quantity::patch);
    case Kind::confidence:
      return cloud::values_of(draft, cloud::Quantity::confidence);
    case Kind::curvature:
      return cloud::values_of(draft, cloud::Quantity::curvature);
    case Kind::change_from_previous:
      return angles_from(draft, *source.previous, project::Flips::apply);
    case Kind::change_from_file:
      return angles_from(draft, *source.as_read, project::Flips::ignore);
    case Kind::file_colours:
      return cloud::values_by_slot(model, colours_by_row(colour_fields(item)));
    case Kind::classes:
      colour_map.classes = classes_of(item);
      return cloud::values_by_slot(model,
                                   class_colours_by_row(class_column_of(item)->values(), colour_map.classes));
    default:
      return cloud::values_by_slot(
          model, field_by_row(*placed_field(item, colour_map.colouring.field), colour_map.offset));
  }
}

ValueRange usual_range(const ColourMap& colour_map) {
  if (is_change(colour_map.colouring.kind)) return {0, 180};
  if (colour_map.colouring.kind == Kind::confidence || colour_map.sample.empty()) return {0, 1};
  const std::size_t outliers = colour_map.sample.size() / 100;
  const ValueRange middle{colour_map.sample[outliers],
                          colour_map.sample[colour_map.sample.size() - 1 - outliers]};
  if (!is_distance(colour_map.colouring.kind))
    return middle.low < middle.high ? middle
                                    : ValueRange{colour_map.sample.front(), colour_map.sample.back()};
  // Zero keeps its colour: at the low end, or in the middle.
  float extent = std::max({-middle.low, middle.high, 2 * colour_map.calm.size});
  if (extent == 0)
    extent = colour_map.distances.maximum > 0 ? static_cast<float>(colour_map.distances.maximum) : 1;
  return {colour_map.colouring.kind == Kind::signed_distance ? -extent : 0, extent};
}

void describe_distances(const ColourMap& colour_map, Legend& legend) {
  const nearest::Statistics& found = colour_map.distances;
  const bool is_signed = colour_map.colouring.kind == Kind::signed_distance;
  legend.remark = is_signed ? QObject::tr("Mean %1 · σ %2 · %3 to %4")
                                  .arg(signed_text(found.signed_mean, 3), distance_text(found.deviation, 3),
                                       signed_text(found.lowest, 3), signed_text(found.highest, 3))
                            : QObject::tr("Mean %1 · RMS %2 · max %3")
                                  .arg(distance_text(found.mean, 3), distance_text(found.rms, 3),
                                       distance_text(found.maximum, 3));
  if (found.tolerance) {
    legend.swatches = {
        {colour_map.calm.colour, QObject::tr("%1 within %2%3")
                                     .arg(to_qt(project::share_within_text(found)), is_signed ? "±" : "",
                                          distance_text(*found.tolerance))}};
  } else if (colour_map.calm.size == 0) {
    legend.swatches = {{colour_map.calm.colour, QObject::tr("Not significant")},
                       {cloud_colours::no_normal, QObject::tr("No value")}};
  }
}

}  // namespace

bool needs_values(Kind kind) { return kind != Kind::side && kind != Kind::direction && kind != Kind::height; }
bool is_distance(Kind kind) { return kind == Kind::distance || kind == Kind::signed_distance; }

bool changes_with_edits(const Colouring& colouring) {
  const Kind kind = colouring.kind;
  return kind == Kind::confidence || kind == Kind::classes || is_change(kind) || is_distance(kind) ||
         (kind == Kind::field && is_among(cloud::normal_names, colouring.field));
}

bool ColourMap::has_scale() const {
  return (changes_with_edits(colouring) && colouring.kind != Kind::classes) ||
         colouring.kind == Kind::curvature || colouring.kind == Kind::field ||
         colouring.kind == Kind::similarity;
}

Colouring colouring_for(const project::DistancesRecord& record) {
  return {record.is_signed ? Kind::signed_distance : Kind::distance};
}

std::vector<Colouring> colourings_for(const ColourSource& source) {
  const project::Item& item = *source.display.item;
  const cloud::Model& model = *source.display.draft.model;
  const Table colours = colour_fields(item);
  const Field* const packed = packed_colours(colours);
  std::vector<Colouring> offered;
  for (const auto& [kind, available] : {std::pair{Kind::side, model.has_normals},
                                        {Kind::direction, model.has_normals},
                                        {Kind::patch, model.oriented},
                                        {Kind::component, !model.forest.components.empty()},
                                        {Kind::confidence, !model.confidence.empty()},
                                        {Kind::curvature, model.computed},
                                        {Kind::change_from_previous, model.has_normals && source.previous},
                                        {Kind::change_from_file, model.has_normals && source.as_read},
                                        {Kind::height, true},
                                        {Kind::file_colours, has_channels(colours) || packed != nullptr},
                                        {Kind::classes, class_column_of(item) != nullptr}}) {
    if (available) offered.push_back({kind});
  }
  if (item.distances) offered.push_back(colouring_for(*item.distances));
  for (const project::Column& column : item.columns) {
    const bool is_offered = (packed != nullptr && packed->name == column.name()) ||
                            (item.distances && item.distances->fields.front() == column.name());
    // A device holds no lists.
    if (!is_offered && (!column.is_on_host() || !column.values().list))
      offered.push_back({Kind::field, column.name()});
  }
  return offered;
}

QString name_of(const Colouring& colouring) {
  const std::array names{QObject::tr("Side facing you"),
                         QObject::tr("Normal direction"),
                         QObject::tr("Component"),
                         QObject::tr("Patch"),
                         QObject::tr("Confidence"),
                         QObject::tr("Curvature"),
                         QObject::tr("Change from previous"),
                         QObject::tr("Change from file"),
                         QObject::tr("File's colours"),
                         QObject::tr("Height"),
                         QObject::tr("Field %1").arg(to_qt(printable(colouring.field))),
                         QObject::tr("Distance"),
                         QObject::tr("Signed distance"),
                         QObject::tr("Similarity"),
                         QObject::tr("Classes")};
  return names.at(static_cast<std::size_t>(colouring.kind));
}

const Ramp& ramp_for(Kind kind) {
  using namespace cloud_colours;
  static const Ramp doubt{doubtful, QColor(0xF8968C), unsure, QColor(0xAAAE99), sure, sure};
  static const Ramp change{sure, QColor(0x9FC7C2), unsure, QColor(0xF7B070), QColor(0xFB7F7E), doubtful};
  static const Ramp height{QColor(0x4F7AC8), QColor(0x58A6CE), QColor(0x74C6BE),
                           QColor(0xA9DBA6), QColor(0xE2E8A4), QColor(0xFFF2C2)};
  // Lightness rises steadily, so the order can be read without telling hues apart.
  static const Ramp quantity{QColor(0x5B3494), QColor(0x4867AE), QColor(0x2F97A8),
                             QColor(0x3FBD8C), QColor(0x9ADB56), QColor(0xFBEA4B)};
  // Zero lies between the two palest.
  static const Ramp sides{QColor(0x2F5FC4), QColor(0x69A8E8), QColor(0xCBDDEA),
                          QColor(0xEEDFCB), QColor(0xF59B54), QColor(0xD93A35)};
  static const Ramp heat{QColor(0x5C6C8C), QColor(0x76639C), QColor(0xB45C96),
                         QColor(0xEC6B66), QColor(0xFDA94A), similar};
  if (kind == Kind::similarity) return heat;
  if (kind == Kind::signed_distance) return sides;
  if (kind == Kind::confidence) return doubt;
  if (kind == Kind::height) return height;
  return is_change(kind) ? change : quantity;
}

ColourMap colour_map_for(const ColourSource& source, const Colouring& colouring) {
  const cloud::Draft& draft = source.display.draft;
  const std::vector<Vec3>& outline = source.display.geometry->outline;
  constexpr std::size_t largest_sample = 200'000;
  ColourMap colour_map{colouring};
  if (colouring.kind == Kind::height && !outline.empty()) {
    std::vector<float> heights(outline.size());
    std::ranges::transform(outline, heights.begin(), &Vec3::z);
    std::ranges::sort(heights);
    colour_map.range = {heights[heights.size() / 100], heights[heights.size() - 1 - heights.size() / 100]};
  }
  if (!needs_values(colouring.kind)) return colour_map;
  colour_map.values = std::make_shared<const gpu::Buffer<float>>(values_for(source, colour_map));
  if (!colour_map.has_scale()) return colour_map;
  colour_map.sample = cloud::sample_values(draft, *colour_map.values, largest_sample);
  if (is_distance(colouring.kind)) colour_map.distances = project::distance_statistics(*source.display.item);
  colour_map.range = usual_range(colour_map);
  if (is_change(colouring.kind)) colour_map.flipped = cloud::count_above(draft, *colour_map.values, 90);
  return colour_map;
}

ColourMap colour_map_of(const std::shared_ptr<const cloud::ShapeSimilarity>& similarity) {
  return {.colouring = {Kind::similarity},
          .values = {similarity, &similarity->similarities},
          .sample = similarity->sample,
          .range = {0, 100}};
}

QString value_text(const ColourMap& colour_map, float value, ValueRange range) {
  const double exact = colour_map.offset + value;
  const double width = double{range.high} - range.low;
  const double leading = width > 0 && exact != 0 ? std::log10(std::abs(exact) / width) : 3;
  return QString::number(exact, 'g',
                         std::clamp(static_cast<int>(leading) + (std::abs(exact) >= 1000 ? 6 : 3), 3, 15));
}

QString distance_text(double distance, int digits) {
  // Micrometres read better as 0.000021 than as 2.1e-05.
  const bool is_tiny = std::abs(distance) >= 1e-7 && std::abs(distance) < 1e-4;
  return is_tiny ? QString::number(distance, 'f', digits + 4) : QString::number(distance, 'g', digits);
}

QString signed_text(double distance, int digits) {
  return (distance > 0 ? "+" : "") + distance_text(distance, digits);
}

Legend legend_for(const ColourMap& colour_map, ValueRange range) {
  const Kind kind = colour_map.colouring.kind;
  Legend content{name_of(colour_map.colouring)};
  if (kind == Kind::side) {
    content.swatches = {{cloud_colours::front, QObject::tr("Front")},
                        {cloud_colours::back, QObject::tr("Back")},
                        {cloud_colours::no_normal, QObject::tr("No normal")}};
  }
  if (kind == Kind::direction)
    content.swatches = {{QColor(0xFF8080), "+X"}, {QColor(0x80FF80), "+Y"}, {QColor(0x8080FF), "+Z"}};
  if (kind == Kind::component || kind == Kind::patch)
    content.remark = QObject::tr("A hue for each; darker from behind");
  if (kind == Kind::height) content.remark = QObject::tr("Blue is low, and yellow high");
  constexpr std::size_t most_classes = 16;
  for (const PointClass& own : colour_map.classes | std::views::take(most_classes))
    content.swatches.push_back({own.colour, own.name});
  content.is_list = kind == Kind::classes;
  if (colour_map.classes.size() > most_classes)
    content.remark = QObject::tr("And %1 more").arg(colour_map.classes.size() - most_classes);
  if (!colour_map.has_scale()) return content;

  QString unit = is_change(kind) ? "°" : "";
  if (kind == Kind::similarity) unit = "%";
  content.scale = {ramp_for(kind), value_text(colour_map, range.low, range) + unit,
                   value_text(colour_map, range.high, range) + unit,
                   histogram_of(colour_map.sample, range.low, range.high)};
  if (colour_map.sample.empty()) {
    content.remark = QObject::tr("No point has a value");
  } else if (is_distance(kind)) {
    describe_distances(colour_map, content);
  } else if (is_change(kind)) {
    content.remark = QObject::tr("%1 flipped; median %2°")
                         .arg(to_qt(grouped(colour_map.flipped)))
                         .arg(colour_map.sample[colour_map.sample.size() / 2], 0, 'f', 1);
  }
  return content;
}

}  // namespace urchin::ui
