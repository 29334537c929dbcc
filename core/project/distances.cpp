#include "core/project/distances.hpp"

#include <cmath>
#include <format>

#include "core/cloud/subset.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::project {

Json NearestReport::summary() const {
  const auto figure = [&](double value) { return statistics.count > 0 ? Json(value) : Json(); };
  Json json{{"reference_points", reference_points},
            {"query_points", query_points},
            {"matched_points", statistics.count},
            {"dimensions", dimensions}};
  nearest::Options used = options;
  for (const Parameter& parameter : parameters_of(used)) json[parameter.flag] = parameter.text();
  json["k"] = options.k;
  json["mean"] = figure(statistics.mean);
  json["rms"] = figure(statistics.rms);
  json["max"] = figure(statistics.maximum);
  for (const auto& [key, value] : {std::pair{"signed_mean", statistics.signed_mean},
                                   {"signed_deviation", statistics.deviation},
                                   {"signed_min", statistics.lowest},
                                   {"signed_max", statistics.highest}})
    json[key] = is_signed ? figure(value) : Json();
  if (statistics.tolerance) {
    json["tolerance"] = *statistics.tolerance;
    json["within_tolerance"] = figure(statistics.share_within());
  }
  json["parts"] = parts;
  return json;
}

std::vector<Finding> NearestReport::findings() const {
  std::vector<Finding> lines{
      {"reference", counted(reference_points, "point") + " in " + counted(dimensions, "dimension")},
      {"query", counted(query_points, "point")}};
  std::ranges::move(figures(), std::back_inserter(lines));
  if (parts > 1) lines.push_back({"parts", grouped(parts)});
  return lines;
}

std::vector<Finding> NearestReport::figures() const {
  if (statistics.count == 0) return {};
  std::vector<Finding> lines{
      {"nearest distance", std::format("mean {:.6g}, RMS {:.6g}, maximum {:.6g}", statistics.mean,
                                       statistics.rms, statistics.maximum)}};
  if (is_signed) {
    lines.push_back({"signed mean", std::format("{:+.6g}", statistics.signed_mean)});
    lines.push_back(
        {"signed spread", std::format("deviation {:.6g}, from {:+.6g} to {:+.6g}", statistics.deviation,
                                      statistics.lowest, statistics.highest)});
  }
  if (statistics.tolerance) lines.push_back({"within tolerance", share_within_text(statistics)});
  return lines;
}

std::string share_within_text(const nearest::Statistics& statistics) {
  // Rounded down, so that 100% means every point.
  return std::format("{:.2f}%", std::floor(10'000 * statistics.share_within() + 1e-9) / 100);
}

const Field* significance_of(const Item& item) {
  for (const std::string& name : item.distances ? item.distances->fields : std::vector<std::string>()) {
    const Column* const column = name.starts_with(significant_name) ? item.find(name) : nullptr;
    if (column != nullptr && !column->values().list) return &column->values();
  }
  return nullptr;
}

const Field& distances_of(const Item& item) {
  const Column* const column = item.distances ? item.find(item.distances->fields.front()) : nullptr;
  if (column == nullptr) throw Error("the cloud has not been compared with another");
  return column->values();
}

nearest::Statistics distance_statistics(const Item& item) {
  const Field& distances = distances_of(item);
  const RowBits deleted = item.deleted.empty() ? RowBits() : item.deleted.bits(item.rows());
  return nearest::statistics_of(
      item.rows(),
      [&](std::size_t row) {
        return !deleted.empty() && has_row(deleted.data(), row) ? std::numeric_limits<double>::quiet_NaN()
                                                                : distances.at(row);
      },
      item.distances->tolerance);
}

nearest::Matches exported_matches(const Item& item, const Item* reference) {
  const Field& distances = distances_of(item);
  const std::optional<Column>& recorded = item.distances->nearest_row;
  if (!recorded) throw Error("the nearest points were not recorded");
  if (item.kept_rows() == 0) throw Error("every point has been deleted");
  const std::vector<std::uint32_t> numbers =
      reference == nullptr ? std::vector<std::uint32_t>()
                           : cloud::new_row_numbers(reference->rows(),
                                                    reference->deleted.complement(reference->rows()).rows());
  nearest::Matches matches;
  if (distances.type == ScalarType::float32) matches.options.precision = nearest::Precision::single;
  for (const std::uint32_t row : item.deleted.complement(item.rows()).rows()) {
    const auto match = static_cast<std::uint32_t>(recorded->values().at(row));
    matches.rows.push_back(match < numbers.size() ? numbers[match] : match);
    matches.distances.push_back(std::abs(distances.at(row)));
  }
  return matches;
}

}  // namespace urchin::project
