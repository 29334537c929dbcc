#include "core/cloud/target_limits.hpp"

#include <algorithm>

#include "core/cloud/coordinate_system.hpp"
#include "core/cloud/faces.hpp"
#include "core/cloud/formats/las_header.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

class Fitter {
 public:
  Fitter(const TargetLimits& limits, Notes& notes) : limits_(limits), notes_(notes) {}

  void drop(const std::string& what) {
    notes_.push_back(std::string(limits_.name) + " cannot hold " + what + ", so that is left out.");
  }

  void fit_fields(Table& table) {
    const Table original = table;
    table.fields.clear();
    for (const auto& field : original.fields) {
      const auto& list = field->list;
      if (!list || holds_as_it_is(*list)) {
        add_fitting(table, field);
      } else if (list->is_text) {
        drop("the text field " + excerpt(field->name));
      } else if (const std::size_t length = list->common_length().value_or(0); length > 0) {
        spread(*field, length, original, table);
      } else {
        drop("the list " + excerpt(field->name));
      }
    }
  }

 private:
  [[nodiscard]] bool holds_as_it_is(const ListLayout& list) const {
    if (list.is_text) return limits_.text;
    return limits_.lists == ListSupport::any ||
           (limits_.lists == ListSupport::even && list.common_length().value_or(0) > 0);
  }

  void add_fitting(Table& table, const std::shared_ptr<const Field>& field) {
    if (limits_.wide_integers || is_real(field->type) || size_of(field->type) < 8) {
      table.fields.push_back(field);
      return;
    }
    notes_.push_back(std::string(limits_.name) + " has no 64-bit integers, so " + excerpt(field->name) +
                     " is written as float64" +
                     (field->fits(ScalarType::float64) ? ", which holds all its values."
                                                       : ", which rounds its largest values."));
    table.add(field->converted(ScalarType::float64));
  }

  /// A list of one length in every row becomes that many fields.
  void spread(const Field& list, std::size_t length, const Table& original, Table& table) {
    const std::size_t size = size_of(list.type);
    for (std::size_t index = 0; index < length; ++index) {
      Field part = Field::unwritten(original.unused_name(list.name + '_' + std::to_string(index)), list.type,
                                    table.rows);
      for (std::size_t row = 0; row < table.rows; ++row)
        std::memcpy(&part.bytes[row * size], &list.bytes[(row * length + index) * size], size);
      add_fitting(table, std::make_shared<const Field>(std::move(part)));
    }
    notes_.push_back("The list " + excerpt(list.name) + " is written as " + counted(length, "field") + ".");
  }

  const TargetLimits& limits_;
  Notes& notes_;
};

std::string description_of(const std::vector<Scan>& scans) {
  const bool has_sensor =
      std::ranges::any_of(scans, [](const Scan& scan) { return scan.sensor.has_value(); });
  if (scans.size() > 1)
    return "the division into " + counted(scans.size(), "scan") +
           (has_sensor ? " and their sensor positions" : "");
  if (scans.front().grid_width == 0) return "the sensor's position";
  return has_sensor ? "the scan's grid and its sensor's position" : "the scan's grid";
}

/// A file says its units through its coordinate system alone, so one that has other units must go.
void fit_units(PointCloud& cloud, const TargetLimits& limits, Notes& notes) {
  if (!cloud.units[0].is_known()) return;
  if (limits.las_header) {
    Notes unasked;
    const Units said = units_of_system(cloud, unasked);
    if (said[0].is_known() && !same_unit(said[0], cloud.units[0])) {
      notes.push_back("The coordinate system is left out, since it has " + text_of(said) + '.');
      drop_system(cloud);
    } else if (text_of(said) == text_of(cloud.units)) {
      return;
    }
  } else if (!cloud.crs.empty() && are_uniform(cloud.units)) {
    return;  // they go with the coordinate system, which has a note of its own
  }
  notes.push_back("The output does not say that it has " + text_of(cloud.units) +
                  "; pass --units when it is read again.");
}

}  // namespace

PointCloud within_limits(PointCloud cloud, const TargetLimits& limits, Notes& notes) {
  Fitter fitter(limits, notes);
  fitter.fit_fields(cloud.points);
  const bool keeps_faces = limits.faces && corners_of(cloud) != nullptr;
  const auto is_left_out = [&](const Table& table) {
    return !limits.attachments && !(keeps_faces && table.name == face_element);
  };
  for (Table& table : cloud.attachments) {
    if (limits.attachments) fitter.fit_fields(table);
    if (is_left_out(table) && table.rows > 0) fitter.drop("the element " + excerpt(table.name));
  }
  std::erase_if(cloud.attachments, is_left_out);

  if (limits.scans != ScanSupport::any && cloud.scans.size() > (limits.scans == ScanSupport::one ? 1U : 0U)) {
    fitter.drop(description_of(cloud.scans));
    cloud.scans.clear();
  }
  if (!limits.comments && !cloud.comments.empty())
    fitter.drop("the header's " + counted(cloud.comments.size(), "comment"));
  fit_units(cloud, limits, notes);
  if (!limits.las_header) {
    if (!cloud.crs.empty()) fitter.drop("the coordinate system");
    const auto others = cloud.las ? std::ranges::count_if(cloud.las->records, &LasRecord::is_users_own) : 0;
    if (others > 0)
      fitter.drop(counted(static_cast<std::size_t>(others), "variable-length record") + " of the LAS header");
  }
  return cloud;
}

}  // namespace urchin::cloud
