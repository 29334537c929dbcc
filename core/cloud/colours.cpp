#include "core/cloud/colours.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include "core/cloud/point_cloud.hpp"

namespace urchin::cloud {
namespace {

constexpr std::array<std::array<std::string_view, 3>, 6> channel_spellings{{
    colour_names,
    {"diffusered", "diffusegreen", "diffuseblue"},
    {"colorred", "colorgreen", "colorblue"},
    {"scalarred", "scalargreen", "scalarblue"},
    {"rf", "gf", "bf"},
    {"r", "g", "b"},
}};

/// Infinity if one is negative.
double largest_value(const Field& field) {
  const auto larger = [](double a, double b) { return std::max(a, b); };
  const auto scan = [&](const tbb::blocked_range<std::size_t>& rows, double largest) {
    for (std::size_t row = rows.begin(); row < rows.end(); ++row) {
      const double value = field.at(row);
      largest = larger(largest, value < 0 ? std::numeric_limits<double>::infinity() : value);
    }
    return largest;
  };
  return tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, field.value_count(), 65536), 0.0, scan,
                              larger);
}

std::optional<double> white_of(std::span<const Field* const> channels) {
  double largest = 0;
  for (const Field* const channel : channels)
    largest = std::max(largest, channel->type == ScalarType::uint8 ? 0 : largest_value(*channel));
  if (largest > 65535) return std::nullopt;
  if (largest > 255) return 65535;
  const auto is_share = [](const Field* channel) { return largest_value(*channel) <= 1; };
  return largest <= 1 && std::ranges::any_of(channels, is_real, &Field::type) &&
                 std::ranges::all_of(channels, is_share)
             ? 1
             : 255;
}

Field as_bytes(const Field& channel, std::string_view name, double white) {
  Field bytes = Field::unwritten(std::string(name), ScalarType::uint8, channel.value_count());
  tbb::parallel_for(std::size_t{0}, channel.value_count(), [&](std::size_t row) {
    const double value = channel.at(row);
    // Programs widen a byte by 256 or by 257, and the high byte undoes both.
    const double level = white > 255 ? std::floor(value / 256) : std::round(value * 255 / white);
    bytes.set(row, std::isnan(level) ? 0 : level);
  });
  return bytes;
}

}  // namespace

std::optional<Colours> colours_of(const Table& points) {
  for (const auto& spellings : channel_spellings) {
    Colours colours;
    std::ranges::transform(spellings, colours.channels.begin(),
                           [&](std::string_view spelling) { return field_spelt(points, spelling); });
    if (std::ranges::count(colours.channels, nullptr) > 0) continue;
    const std::optional<double> white = white_of(colours.channels);
    return white ? std::optional(Colours{colours.channels, *white}) : std::nullopt;
  }
  return std::nullopt;
}

Table with_byte_colours(Table points) {
  const std::optional<Colours> colours = colours_of(points);
  if (!colours) return points;
  for (std::size_t index = 0; index < colour_names.size(); ++index) {
    const Field* const channel = colours->channels.at(index);
    const bool is_free =
        points.find(colour_names.at(index)) == nullptr || points.find(colour_names.at(index)) == channel;
    points.replace(channel,
                   as_bytes(*channel, is_free ? colour_names.at(index) : channel->name, colours->white));
  }
  if (const Field* const alpha = field_spelt(points, "alpha")) {
    if (const auto opaque = white_of(std::array{alpha}))
      points.replace(alpha, as_bytes(*alpha, "alpha", *opaque));
  }
  return points;
}

}  // namespace urchin::cloud
