#include "core/cloud/formats/e57_ranges.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>

namespace urchin::cloud {
namespace {

/// Some programs give the brightest colour that occurs, and not the brightest that could.
double white_for(const ValueRange& limits) {
  if (limits.high <= 1) return 1;
  if (limits.high <= 255) return 255;
  const bool is_full_depth =
      limits.high < 0x1p32 && std::has_single_bit(static_cast<std::uint64_t>(limits.high) + 1);
  return is_full_depth ? limits.high : std::max(limits.high, 65535.0);
}

void rescale(Field& field, const ValueRange& from, const ValueRange& to, ScalarType type) {
  Field scaled = Field::unwritten(field.name, type, field.value_count());
  for (std::size_t row = 0; row < field.value_count(); ++row) {
    const double value = to.low + (field.at(row) - from.low) / (from.high - from.low) * (to.high - to.low);
    scaled.set(row, is_real(type) ? value : std::round(value >= to.low ? std::min(value, to.high) : to.low));
  }
  field = std::move(scaled);
}

void match_colours(std::span<E57Scan> scans, Notes& notes) {
  std::vector<double> whites;
  for (const E57Scan& scan : scans) {
    if (scan.colours) whites.push_back(white_for(*scan.colours));
  }
  const auto all_are = [&whites](double white) {
    return std::cmp_equal(std::ranges::count(whites, white), whites.size());
  };
  if (all_are(1) || all_are(255) || all_are(65535)) return;
  for (E57Scan& scan : scans) {
    if (!scan.colours) continue;
    const double white = white_for(*scan.colours);
    for (Field& field : scan.fields) {
      if (std::ranges::count(colour_names, field.name) > 0)
        rescale(field, {0, white}, {0, 65535}, ScalarType::uint16);
    }
  }
  notes.emplace_back("By each scan's limits, the colours are scaled to run to 65535.");
}

void match_intensities(std::span<E57Scan> scans, Notes& notes) {
  std::optional<ValueRange> widest;
  bool differ = false;
  for (const E57Scan& scan : scans) {
    if (!scan.intensities) continue;
    differ = differ || (widest && widest != scan.intensities);
    if (!widest || scan.intensities->high - scan.intensities->low > widest->high - widest->low)
      widest = scan.intensities;
  }
  if (!differ || !widest) return;
  for (E57Scan& scan : scans) {
    const ValueRange own = scan.intensities.value_or(*widest);
    const auto field = std::ranges::find(scan.fields, "intensity", &Field::name);
    if (field != scan.fields.end() && own != *widest) rescale(*field, own, *widest, ScalarType::float64);
  }
  notes.push_back(std::format(
      "The scans have different limits for intensity, so all are scaled to run from {:g} to {:g}.",
      widest->low, widest->high));
}

}  // namespace

void bring_to_one_range(std::span<E57Scan> scans, Notes& notes) {
  match_colours(scans, notes);
  match_intensities(scans, notes);
}

}  // namespace urchin::cloud
