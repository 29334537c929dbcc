#include "core/cloud/formats/las_plan.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/cloud/colours.hpp"
#include "core/cloud/coordinate_system.hpp"
#include "core/io/numbers.hpp"
#include "core/io/table_writer.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

/// Of the integers that LAS stores coordinates as.
constexpr double most_steps = 2'147'483'647;
/// The descriptors of the extra bytes share one record of 65,535 bytes.
constexpr std::size_t most_extras = 341;

/// On all cores, which stop soon after one finds a value that fails.
template <class Test>
bool holds_for_all(const Field& field, const Test& test) {
  std::atomic<bool> holds = true;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, field.value_count(), 16384), [&](const auto& rows) {
    for (std::size_t row = rows.begin(); row < rows.end() && holds.load(std::memory_order_relaxed); ++row) {
      if (!test(field.at(row))) holds = false;
    }
  });
  return holds;
}

/// Whether every finite value comes back the same from its whole number of steps.
bool survives(const Field& field, double scale, double offset) {
  return holds_for_all(field, [=, is_single = field.type == ScalarType::float32](double value) {
    if (!std::isfinite(value)) return true;
    const double stored = std::round((value - offset) / scale) * scale + offset;
    return is_single ? static_cast<float>(stored) == value
                     : std::abs(stored - value) <= 0x1p-50 * std::max(std::abs(value), std::abs(offset));
  });
}

/// The coarsest power of ten from millimetres down that loses nothing, or else the finest that fits.
void choose_grid(const PointCloud& cloud, const FiniteBounds& bounds, LasHeader& header, Notes& notes) {
  double rounding = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double low = bounds.low.at(axis);
    const double high = bounds.high.at(axis);
    const auto extent = [&](double offset) {
      return std::max(std::abs(high - offset), std::abs(low - offset));
    };
    double& scale = header.scale.at(axis);
    double& offset = header.offset.at(axis);
    const Field& field = *cloud.coordinates().at(axis);
    if (cloud.las && extent(offset) / std::abs(scale) < most_steps + 0.5 && survives(field, scale, offset))
      continue;

    offset = std::round(low / 2 + high / 2);
    if (extent(offset) > 1e300) throw Error("the coordinates are too large for LAS");
    const int finest =
        static_cast<int>(std::max(std::ceil(std::log10(extent(offset) / (most_steps - 1))), -18.0));
    int exponent = std::max(finest, -3);
    const auto power = [](int to) { return parse_number("1e" + std::to_string(to)).value_or(1); };
    while (exponent > finest && !survives(field, power(exponent), offset)) --exponent;
    scale = power(exponent);
    if (!survives(field, scale, offset)) rounding = std::max(rounding, scale);
  }
  if (rounding > 0)
    notes.push_back("LAS keeps coordinates on a grid, which rounds these to steps of up to " +
                    number_text(rounding) + ".");
}

/// What CloudCompare, PDAL, laspy and lidR call the standard values, where that is more than a spelling.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> other_names{{
    {"classification", "class rawclassification"},
    {"return_number", "returnnum"},
    {"number_of_returns", "numreturns"},
    {"scan_direction_flag", "scandirection"},
    {"edge_of_flight_line", "flightlineedge edgeflightline"},
    {"synthetic", "syntheticflag"},
    {"key_point", "keypointflag"},
    {"withheld", "withheldflag"},
    {"overlap", "overlapflag"},
    {"scan_angle", "scananglerank"},
    {"nir", "infrared nearinfrared"},
}};

/// CloudCompare puts `scalar_` before a field's name.
const Field* field_for(const Table& points, std::string_view name) {
  if (const Field* const field = points.find(name)) return field;
  std::vector spellings{spelling_of(name)};
  for (const auto& [own, others] : other_names) {
    for (const std::string_view other : words(own == name ? others : "")) spellings.emplace_back(other);
  }
  for (const std::string prefix : {"", "scalar"}) {
    for (const std::string& spelling : spellings) {
      if (const Field* const field = field_spelt(points, prefix + spelling)) return field;
    }
  }
  return nullptr;
}

/// Whether the format's own place for a value holds all of `field` exactly; or with `fits_any_angle`, to
/// the nearest step of an angle.
bool has_room(const LasDimension& dimension, const Field& field, int format, bool fits_any_angle) {
  if (!field.fits(dimension.type)) return false;
  const bool legacy = format < 6;
  const double most = legacy ? dimension.most_legacy : dimension.most;
  const double angle_step = legacy ? 1 : las_angle_step;
  if (dimension.name != "scan_angle")
    return most == 0 || holds_for_all(field, [most](double value) { return value <= most; });
  return holds_for_all(field, [=](double value) {
    const double steps = value / angle_step;
    return steps >= (legacy ? -128 : -32767) && steps <= (legacy ? 127 : 32767) &&
           (fits_any_angle || std::abs(steps - std::round(steps)) < 0.01);
  });
}

/// What takes the three channels, all alike, to LAS's 16 bits. Those that have 16 bits stay, however dark.
double colour_factor(const Colours& colours) {
  const auto is_wide = [](const Field* channel) { return channel->type == ScalarType::uint16; };
  return std::ranges::all_of(colours.channels, is_wide) ? 1 : 65535 / colours.white;
}

/// Nothing unless LAS can hold them.
std::optional<Colours> las_colours_of(const Table& points) {
  const std::optional<Colours> colours = colours_of(points);
  const auto is_complete = [](const Field* channel) {
    return !is_real(channel->type) ||
           holds_for_all(*channel, [](double value) { return !std::isnan(value); });
  };
  return colours && std::ranges::all_of(colours->channels, is_complete) ? colours : std::nullopt;
}

int format_for(const Table& points) {
  if (!las_colours_of(points)) return 6;
  const Field* const infrared = field_for(points, "nir");
  return infrared != nullptr && infrared->fits(ScalarType::uint16) ? 8 : 7;
}

/// The marker that the source had for that field's missing values.
std::optional<double> no_data_for(const Field& field, const std::vector<LasExtra>& sources) {
  const auto source = std::ranges::find(sources, field.name, &LasExtra::name);
  if (source == sources.end() || !source->no_data || !is_real(field.type)) return std::nullopt;
  const double marker = source->no_data.value_or(0) * source->scale + source->offset;
  return holds_for_all(field, [marker](double value) { return value != marker; }) ? std::optional(marker)
                                                                                  : std::nullopt;
}

std::string extra_name(const Field& field, const LasPlan& plan) {
  constexpr std::array<std::string_view, 3> pdal_normals{"NormalX", "NormalY", "NormalZ"};
  const auto* const normal = std::ranges::find(normal_names, field.name);
  const std::string wanted =
      normal == normal_names.end()
          ? field.name
          : std::string(pdal_normals.at(static_cast<std::size_t>(normal - normal_names.begin())));
  const auto taken = [&plan](const std::string& name) {
    const auto is_standard = [&](const LasDimension& dimension) {
      return dimension.is_in(plan.header.format) && dimension.name == name;
    };
    return std::ranges::any_of(las_dimensions, is_standard) ||
           std::ranges::find(plan.extras, name, &LasPlan::Extra::name) != plan.extras.end();
  };
  std::string name = wanted.substr(0, las_name_bytes);
  for (int number = 2; taken(name); ++number)
    name = wanted.substr(0, las_name_bytes - 4) + '_' + std::to_string(number);
  return name;
}

void place_standard_fields(const PointCloud& cloud, LasPlan& plan, Notes& notes) {
  const int format = plan.header.format;
  const std::optional<Colours> colours = las_colours_of(cloud.points);
  const double factor = colours ? colour_factor(*colours) : 1;
  const bool keeps_format = cloud.las && cloud.las->format == format;
  for (const LasDimension& dimension : las_dimensions) {
    if (!dimension.is_in(format)) continue;
    const auto channel =
        static_cast<std::size_t>(std::ranges::find(colour_names, dimension.name) - colour_names.begin());
    if (colours && channel < colour_names.size()) {
      plan.standard.push_back({&dimension, colours->channels.at(channel), factor});
      if (channel == 0 && factor != 1)
        notes.push_back("LAS colours have 16 bits, so these are multiplied by " + number_text(factor) + ".");
    } else if (const Field* const field = field_for(cloud.points, dimension.name)) {
      if (std::ranges::count(position_names, dimension.name) > 0 ||
          has_room(dimension, *field, format, !keeps_format)) {
        plan.standard.push_back({&dimension, field, 1});
        if (!cloud.las && dimension.name == "scan_angle" && !has_room(dimension, *field, format, false))
          notes.emplace_back("LAS keeps scan angles in steps of 0.006 degrees, so these are rounded.");
      }
    }
  }
}

/// All those that have no standard place.
void place_extra_fields(const PointCloud& cloud, LasPlan& plan, Notes& notes) {
  const std::vector<LasExtra> sources = cloud.las ? las_extras(*cloud.las) : std::vector<LasExtra>();
  plan.header.extra_bytes = 0;
  for (const auto& field : cloud.points.fields) {
    if (std::ranges::find(plan.standard, field.get(), &LasPlan::Standard::field) != plan.standard.end())
      continue;
    if (plan.extras.size() == most_extras)
      throw Error("LAS can hold " + counted(most_extras, "extra field") + " at most");
    plan.extras.push_back({extra_name(*field, plan), field.get(), no_data_for(*field, sources)});
    plan.header.extra_bytes += size_of(field->type);
    const std::string& name = plan.extras.back().name;
    if (name != field->name && std::ranges::find(normal_names, field->name) == normal_names.end())
      notes.push_back(renaming_note(field->name, name));
  }
}

std::vector<std::uint32_t> finite_rows(const PointCloud& cloud, std::size_t count) {
  const auto coordinates = cloud.coordinates();
  std::vector<std::uint32_t> rows;
  rows.reserve(count);
  for (std::uint32_t row = 0; row < cloud.size(); ++row) {
    if (count == cloud.size() || is_finite_row(coordinates, row)) rows.push_back(row);
  }
  return rows;
}

LasRecord wkt_record(const std::string& wkt) {
  return {.user = "LASF_Projection", .id = las_wkt_record, .data = wkt + '\0'};
}

void adapt_to_copc(const PointCloud& cloud, LasHeader& header, Notes& notes) {
  notes.emplace_back("COPC keeps its points in the order of an octree, so the rows are reordered.");
  if (header.format >= 6) return;
  header.format = format_for(cloud.points);
  notes.push_back("COPC needs a point format from 6 to 8, so this has " + std::to_string(header.format) +
                  ", in which scan angles are in steps of 0.006 degrees.");
  if (cloud.crs != geotiff_keys) return;
  const std::string wkt = wkt_of(cloud);
  Notes unasked;
  if (!wkt.empty() &&
      text_of(units_of_system(PointCloud{.crs = wkt}, unasked)) == text_of(units_of_system(cloud, unasked))) {
    std::erase_if(header.records, [](const LasRecord& record) { return record.is_coordinate_system(); });
    header.records.push_back(wkt_record(wkt));
  } else {
    notes.emplace_back(
        "The coordinate system is kept as GeoTIFF keys, which readers of COPC may pass over, since they "
        "expect WKT.");
  }
}

}  // namespace

std::string note_on_unplaced_rows(std::size_t rows) {
  return "LAS cannot hold " + counted(rows, "row") + " without a finite position, so those are left out.";
}

LasPlan plan_las(const PointCloud& cloud, LasKind kind, Notes& notes) {
  const FiniteBounds bounds = finite_bounds(cloud);
  if (bounds.count == 0)
    throw Error("LAS cannot hold points without a finite position, and there are no others");
  if (bounds.count < cloud.size()) notes.push_back(note_on_unplaced_rows(cloud.size() - bounds.count));

  LasPlan plan{.header = cloud.las ? *cloud.las : LasHeader{.format = format_for(cloud.points)},
               .standard = {},
               .extras = {},
               .rows = finite_rows(cloud, bounds.count)};
  LasHeader& header = plan.header;
  std::erase_if(header.records, [](const LasRecord& record) { return record.is_storage(); });
  if (!cloud.las && !cloud.crs.empty()) {
    if (const std::string wkt = wkt_of(cloud); !wkt.empty()) {
      header.records.push_back(wkt_record(wkt));
    } else {
      notes.push_back("LAS needs a coordinate system as WKT, and " + excerpt(cloud.crs) +
                      " names none that is known, so it is left out.");
    }
  }
  if (kind == LasKind::copc) adapt_to_copc(cloud, header, notes);
  choose_grid(cloud, bounds, header, notes);
  place_standard_fields(cloud, plan, notes);
  place_extra_fields(cloud, plan, notes);
  // Extra bytes came with version 1.4, and colours with 1.2.
  const bool is_legacy = plan.extras.empty() && header.format < 6;
  header.minor_version = is_legacy ? std::max(header.minor_version, 2) : 4;
  return plan;
}

}  // namespace urchin::cloud
