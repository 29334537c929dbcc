#include "core/cloud/merging.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include <tbb/parallel_for.h>

#include "core/cloud/colours.hpp"
#include "core/cloud/coordinate_system.hpp"
#include "core/cloud/faces.hpp"
#include "core/cloud/formats/las_header.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

template <class Map>
void map_values(Table& points, const Field* field, const std::string& name, ScalarType type, const Map& map) {
  Field mapped = Field::unwritten(name, type, points.rows);
  tbb::parallel_for(std::size_t{0}, points.rows,
                    [&](std::size_t row) { mapped.set(row, map(row, field->at(row))); });
  points.replace(field, std::move(mapped));
}

/// Among other clouds' rows, 0 0 0 could no longer be told from a point.
void mark_gaps(PointCloud& cloud) {
  if (!std::exchange(cloud.zeros_are_gaps, false)) return;
  const PointCloud before = cloud;
  const auto axes = before.coordinates();
  for (const Field* const axis : axes) {
    map_values(cloud.points, axis, axis->name,
               axis->type == ScalarType::float32 ? axis->type : ScalarType::float64,
               [&](std::size_t row, double value) {
                 const bool is_gap = axes[0]->at(row) == 0 && axes[1]->at(row) == 0 && axes[2]->at(row) == 0;
                 return is_gap ? std::numeric_limits<double>::quiet_NaN() : value;
               });
  }
}

void convert_units(NamedCloud& own, const NamedCloud& model, Notes& notes) {
  const Units& from = own.cloud.units;
  const Units& to = model.cloud.units;
  if (!from[0].is_known()) {
    notes.push_back(printable(own.name) + " names no units, and is taken to have " + text_of(to) + " too.");
    return;
  }
  if (from[0].is_angle() != to[0].is_angle()) {
    throw Error(printable(own.name) + " has the units " + excerpt(text_of(from)) + " and " +
                printable(model.name) + " " + excerpt(text_of(to)) +
                "; project both into one coordinate system first");
  }
  const auto size_of_step = [](const Units& units, std::size_t axis) {
    return (units[axis].is_known() ? units[axis] : length_unit_of(units)).metres;
  };
  bool converts = false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double factor = size_of_step(from, axis) / size_of_step(to, axis);
    if (std::abs(factor - 1) < 1e-9) continue;
    converts = true;
    const Field* const field = own.cloud.coordinates()[axis];
    map_values(own.cloud.points, field, field->name, ScalarType::float64,
               [factor](std::size_t /*row*/, double value) { return value * factor; });
    for (Scan& scan : own.cloud.scans) {
      if (scan.sensor) scan.sensor->position[axis] *= factor;
    }
  }
  if (converts)
    notes.push_back(printable(own.name) + " was converted from " + text_of(from) + " to " + text_of(to) +
                    '.');
}

void match_colours(std::span<NamedCloud> clouds, Notes& notes) {
  double widest = 0;
  for (const NamedCloud& own : clouds)
    widest = std::max(widest, colours_of(own.cloud.points).value_or(Colours{.white = 0}).white);
  for (NamedCloud& own : clouds) {
    const std::optional<Colours> colours = colours_of(own.cloud.points);
    if (!colours) continue;
    const double factor = widest / colours->white;
    const ScalarType type = widest > 255 ? ScalarType::uint16 : ScalarType::uint8;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const std::string name(colour_names[channel]);
      if (factor == 1) {
        own.cloud.points.rename(colours->channels[channel], name);
      } else {
        map_values(own.cloud.points, colours->channels[channel], name, type,
                   [factor](std::size_t /*row*/, double value) {
                     return std::isnan(value) ? 0 : std::round(value * factor);
                   });
      }
    }
    if (factor != 1)
      notes.push_back("The colours of " + printable(own.name) + " were scaled to run to " +
                      grouped(static_cast<std::size_t>(widest)) + '.');
  }
}

/// One field of the result. A cloud that lacks it has a null part.
struct Parts {
  const Field* model;
  std::vector<const Field*> by_cloud;

  [[nodiscard]] bool takes(const Field& field, std::size_t cloud) const {
    return by_cloud[cloud] == nullptr && lower_case(model->name) == lower_case(field.name) &&
           model->list.has_value() == field.list.has_value() && model->is_text() == field.is_text();
  }
  /// That of a part, if it holds the others' values too.
  [[nodiscard]] ScalarType type() const {
    for (const Field* const own : by_cloud) {
      const auto fits = [own](const Field* other) {
        return other == nullptr || other->type == own->type || other->fits(own->type);
      };
      if (own != nullptr && std::ranges::all_of(by_cloud, fits)) return own->type;
    }
    return ScalarType::float64;
  }
  /// Zero is what normals and colours have where there is none.
  [[nodiscard]] double filler() const {
    const auto is_among = [this](const auto& names) {
      return std::ranges::count(names, lower_case(model->name)) > 0;
    };
    return is_real(type()) && !is_among(normal_names) && !is_among(colour_names)
               ? std::numeric_limits<double>::quiet_NaN()
               : 0;
  }
};

Field joined_field(const Parts& parts, std::span<const Table* const> tables) {
  Field whole{.name = parts.model->name, .type = parts.type()};
  if (parts.model->list)
    whole.list = ListLayout{.length_type = parts.model->list->length_type, .is_text = parts.model->is_text()};
  const double filler = parts.filler();
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const Field* const part = parts.by_cloud[index];
    const std::size_t before = whole.value_count();
    if (part != nullptr) {
      const Field converted = part->type == whole.type ? Field() : part->converted(whole.type);
      const auto& bytes = (part->type == whole.type ? *part : converted).bytes;
      whole.bytes.insert(whole.bytes.end(), bytes.begin(), bytes.end());
    }
    for (std::size_t row = 0; row < tables[index]->rows && (whole.list || part == nullptr); ++row) {
      if (!whole.list) {
        whole.push_back(filler);
      } else {
        whole.list->starts.push_back(before +
                                     (part != nullptr && part->list ? part->list->starts[row + 1] : 0));
      }
    }
    if (whole.list && part != nullptr && part->list)
      whole.list->length_type = std::max(whole.list->length_type, part->list->length_type);
  }
  return whole;
}

std::string note_on_missing(const Parts& parts, std::span<const NamedCloud> clouds) {
  std::string lacking;
  for (std::size_t index = 0; index < clouds.size(); ++index) {
    if (parts.by_cloud[index] == nullptr)
      lacking += (lacking.empty() ? "" : ", ") + printable(clouds[index].name);
  }
  if (lacking.empty()) return {};
  const char* const filler = std::isnan(parts.filler()) ? "NaN" : "0";
  return "The rows of " + lacking + " get " + (parts.model->list ? "nothing" : filler) +
         " for what only the others have: ";
}

Table joined_points(std::span<const NamedCloud> clouds, Notes& notes) {
  std::vector<Parts> all;
  std::vector<const Table*> tables;
  Table whole{.name = clouds.front().cloud.points.name};
  for (const NamedCloud& own : clouds) {
    for (const auto& field : own.cloud.points.fields) {
      const auto match =
          std::ranges::find_if(all, [&](const Parts& parts) { return parts.takes(*field, tables.size()); });
      (match != all.end() ? *match : all.emplace_back(field.get(), std::vector<const Field*>(clouds.size())))
          .by_cloud[tables.size()] = field.get();
    }
    tables.push_back(&own.cloud.points);
    whole.rows += own.cloud.size();
  }
  if (whole.rows > most_points)
    throw Error("together they have more than the limit of " + counted(most_points, "point"));
  std::vector<Field> fields(all.size());
  tbb::parallel_for(std::size_t{0}, all.size(),
                    [&](std::size_t index) { fields[index] = joined_field(all[index], tables); });
  for (std::size_t index = 0; index < all.size(); ++index) {
    fields[index].name = whole.unused_name(fields[index].name);
    if (const std::string start = note_on_missing(all[index], clouds); !start.empty()) {
      auto note = std::ranges::find_if(
          notes, [&start](const std::string& other) { return other.starts_with(start); });
      if (note == notes.end()) {
        notes.push_back(start + printable(fields[index].name) + '.');
      } else {
        note->insert(note->size() - 1, ", " + printable(fields[index].name));
      }
    }
    whole.add(std::move(fields[index]));
  }
  return whole;
}

void join_faces(std::span<const NamedCloud> clouds, PointCloud& whole, Notes& notes) {
  FaceList faces;
  std::size_t first_row = 0;
  for (const NamedCloud& own : clouds) {
    const Field* const corners = checked_corners_of(own.cloud);
    std::span<const std::size_t> starts;
    if (corners != nullptr && corners->list) starts = corners->list->starts;
    for (std::size_t face = 0; face + 1 < starts.size(); ++face) {
      for (std::size_t index = starts[face]; index < starts[face + 1]; ++index)
        faces.add_corner(
            static_cast<std::uint32_t>(first_row + static_cast<std::size_t>(corners->at(index))));
      faces.end_face();
    }
    for (const Table& table : own.cloud.attachments) {
      if (table.rows == 0 || (table.name == face_element && table.fields.size() == 1)) continue;
      notes.push_back("Left out of " + printable(own.name) + ": " +
                      (table.name == face_element ? "the fields of its faces."
                                                  : "the element " + excerpt(table.name) + '.'));
    }
    first_row += own.cloud.size();
  }
  faces.attach_to(whole);
}

void join_scans(std::span<const NamedCloud> clouds, PointCloud& whole) {
  Field source = Field::unwritten(whole.points.unused_name("source"),
                                  clouds.size() > 255 ? ScalarType::uint32 : ScalarType::uint8, whole.size());
  std::size_t first_row = 0;
  double number = 0;
  for (const NamedCloud& own : clouds) {
    for (Scan scan : own.cloud.scans.empty() ? std::vector{Scan{0, own.cloud.size()}} : own.cloud.scans) {
      scan.first_row += first_row;
      whole.scans.push_back(scan);
    }
    ++number;
    for (std::size_t row = 0; row < own.cloud.size(); ++row) source.set(first_row++, number);
  }
  if (std::ranges::all_of(clouds, [](const NamedCloud& own) { return own.cloud.scans.empty(); }))
    whole.scans.clear();
  whole.points.add(std::move(source));
}

void note_unlike_sizes(std::span<const NamedCloud> clouds, Notes& notes) {
  std::vector<std::pair<double, const NamedCloud*>> widths;
  for (const NamedCloud& own : clouds) {
    const FiniteBounds bounds = finite_bounds(own.cloud);
    double width = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      width = std::max(width, bounds.high[axis] - bounds.low[axis]);
    if (width > 0) widths.emplace_back(width, &own);
  }
  if (widths.empty()) return;
  const auto [least, most] = std::ranges::minmax(widths);
  if (most.first <= suspicious_width_ratio * least.first) return;
  notes.push_back(std::format("{} is {:.0f} times as wide as {}. If their units differ, scale one first.",
                              printable(most.second->name), most.first / least.first,
                              printable(least.second->name)));
}

/// The first that names one gives the coordinate system. A LAS header serves only if its scale suits them
/// all.
void choose_system(std::span<const NamedCloud> clouds, PointCloud& whole, Notes& notes) {
  const auto named =
      std::ranges::find_if(clouds, [](const NamedCloud& own) { return !own.cloud.crs.empty(); });
  const NamedCloud& model = named == clouds.end() ? clouds.front() : *named;
  const auto suits = [&las = model.cloud.las](const NamedCloud& own) {
    return las && own.cloud.las && own.cloud.las->scale == las->scale && own.cloud.las->format == las->format;
  };
  if (std::ranges::all_of(clouds, suits)) whole.las = model.cloud.las;
  whole.crs = whole.las || model.cloud.crs != geotiff_keys ? model.cloud.crs : wkt_of(model.cloud);
  for (const NamedCloud& own : clouds) {
    if (may_share_system(model.cloud, own.cloud)) continue;
    notes.push_back(printable(own.name) + " names the coordinate system " + crs_name(own.cloud) +
                    ", and the result " + crs_name(model.cloud) +
                    ". Urchin does not project one into the other, so its points may be out of place.");
  }
}

}  // namespace

PointCloud merged(std::vector<NamedCloud> clouds, Notes& notes) {
  PointCloud whole;
  const auto has_units = [](const NamedCloud& own) { return own.cloud.units[0].is_known(); };
  // The result takes the first coordinate system, and so must have its units.
  auto model = std::ranges::find_if(
      clouds, [&](const NamedCloud& own) { return has_units(own) && !own.cloud.crs.empty(); });
  if (model == clouds.end()) model = std::ranges::find_if(clouds, has_units);
  for (NamedCloud& own : clouds) {
    mark_gaps(own.cloud);
    if (model != clouds.end()) convert_units(own, *model, notes);
    for (const std::string& comment : own.cloud.comments) {
      if (std::ranges::count(whole.comments, comment) == 0) whole.comments.push_back(comment);
    }
  }
  if (model != clouds.end()) whole.units = model->cloud.units;
  if (!std::ranges::all_of(clouds, has_units)) note_unlike_sizes(clouds, notes);
  match_colours(clouds, notes);
  whole.points = joined_points(clouds, notes);
  join_faces(clouds, whole, notes);
  join_scans(clouds, whole);
  choose_system(clouds, whole, notes);
  return whole;
}

}  // namespace urchin::cloud
