// One noisy surface, or the two sides of a wall? The heights z of the points above the middle of
// the layer, over their standard deviation, tell. With C(t) the mean of cos(tz):
//
//                        C(2)     C(3)
//   Gaussian noise       0.135    0.011
//   uniform noise       -0.091   -0.170
//   two clean sides     -0.416   -0.990
//
// No distribution with one peak has a C(t) below -0.217. Unlike moments, cosines shrug off outliers.

#include "gpu/cloud/surface/thin_walls.hpp"

#include <cmath>

#include <thrust/scan.h>

#include "gpu/cloud/stages/log_mean.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::int64_t;
using std::uint32_t;

/// To within 0.001, and the same on every back end.
URCHIN_PORTABLE float portable_cosine(float angle) {
  const float turns = std::min(std::abs(angle), 1000.0F) * (0.5F / pi_f);
  const float from_trough = std::abs(turns - static_cast<float>(static_cast<int>(turns)) - 0.5F);
  const float x = 4 * from_trough - 1;  // the cosine is sin(x pi / 2)
  return x * (1.57063F + x * x * (-0.64323F + x * x * 0.07271F));
}

/// Two terms of at most 16, summed over points in fixed point.
struct Tally {
  static constexpr float one = 0x1p26F;

  int64_t count = 0;
  int64_t first = 0;
  int64_t second = 0;

  [[nodiscard]] static constexpr Tally of(float a, float b) {
    return {1, static_cast<int64_t>(a * one), static_cast<int64_t>(b * one)};
  }
  constexpr Tally operator+(const Tally& other) const {
    return {count + other.count, first + other.first, second + other.second};
  }
  [[nodiscard]] constexpr float mean(int64_t sum) const {
    return static_cast<float>(sum) / (one * static_cast<float>(std::max<int64_t>(count, 1)));
  }
};

/// Running totals by leaf, from which any stretch of the curve can be read off.
struct Totals {
  const Tally* before;  ///< One more than there are leaves.
  uint32_t leaves;

  /// Over about `span` slots around `slot`.
  [[nodiscard]] constexpr Tally around(uint32_t slot, float span) const {
    const auto width = static_cast<uint32_t>(std::min(span / leaf_size + 1, static_cast<float>(leaves)));
    const uint32_t leaf = slot / leaf_size;
    const uint32_t end = std::min(std::max(leaf + width / 2 + 1, width), leaves);
    const Tally& low = before[end - std::min(width, end)];
    return {before[end].count - low.count, before[end].first - low.first, before[end].second - low.second};
  }
};

template <class Term>
struct LeafTally {
  const Sheet* sheets;
  uint32_t count;
  Term term;

  URCHIN_PORTABLE Tally operator()(uint32_t leaves_before) const {
    Tally sum;
    if (leaves_before == 0) return sum;
    const uint32_t end = std::min(leaves_before * leaf_size, count);
    for (uint32_t slot = (leaves_before - 1) * leaf_size; slot < end; ++slot) {
      if (sheets[slot].radius > 0) sum = sum + term(slot);
    }
    return sum;
  }
};

/// Of `term(slot)`, over the sheets in noisy regions.
template <class Term>
Buffer<Tally> running_totals(const Surface& surface, Term term) {
  const auto count = static_cast<uint32_t>(surface.size());
  auto totals = gpu::tabulate<Tally>(surface.device(), (count + leaf_size - 1) / leaf_size + 1,
                                     LeafTally<Term>{surface.sheets.data(), count, term});
  thrust::inclusive_scan(gpu::on(surface.device()), totals.data(), totals.end(), totals.data());
  return totals;
}

Totals totals_in(const Buffer<Tally>& buffer) {
  return {buffer.data(), static_cast<uint32_t>(buffer.size() - 1)};
}

/// How many slots are enough for a deviation. A shorter stretch than a few balls would hold only
/// part of the layer's thickness.
constexpr float sample_span(const Sheet& sheet) {
  return std::max(512.0F, 3 * pi_f * sheet.radius * sheet.radius / sheet.area);
}

Buffer<float> local_deviations(const Surface& surface, const float* heights) {
  const Sheet* sheets = surface.sheets.data();
  const float scale =
      gpu::sum_of<LogMean>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        return LogMean::of(sheets[slot].radius);
      }).value();
  const Buffer<Tally> squares = running_totals(surface, [=] URCHIN_PORTABLE(uint32_t slot) {
    const float height = std::min(std::abs(heights[slot]) / scale, 4.0F);
    return Tally::of(height * height, 0);
  });
  const Totals totals = totals_in(squares);
  return gpu::tabulate<float>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (sheets[slot].radius == 0) return 0.0F;
    const Tally near = totals.around(slot, sample_span(sheets[slot]));
    return scale * std::sqrt(std::max(near.mean(near.first), 1 / Tally::one));
  });
}

/// A wall of twice the noise has one flat peak, and so have bounded noise and scans that do not quite line
/// up. It counts as a wall only if most of the cloud is like that, at about the `usual` thickness: the gap
/// between scans varies with the surface's tilt. And it must have the tails of two Gaussians: for equal
/// C(2), bounded noise leaves C(3) - 1.34 C(2) above -0.11.
bool is_one_thin_shell(const Surface& surface, const Buffer<Tally>& cosines, const float* deviations,
                       float usual) {
  constexpr float most_unevenness = 0.15F;
  const Sheet* sheets = surface.sheets.data();
  const Totals totals = totals_in(cosines);
  const std::size_t flat_topped =
      gpu::count_where(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        if (sheets[slot].radius == 0 || std::abs(deviations[slot] - usual) > most_unevenness * usual)
          return false;
        const Tally near = totals.around(slot, 4 * sample_span(sheets[slot]));
        return near.mean(near.first) < 0.1F;
      });
  const Tally all = cosines.download_at(cosines.size() - 1);
  const float doubt = 1 / std::sqrt(static_cast<float>(std::max<int64_t>(all.count, 1)));
  const float c2 = all.mean(all.first);
  return 3 * flat_topped > 2 * surface.size() && c2 + 3 * doubt < 0.11F &&
         all.mean(all.second) - 1.34F * c2 + doubt < -0.11F;
}

struct SplitWall {
  Sheet* sheets;
  Plane* planes;
  const float* heights;
  const float* deviations;
  Totals cosines;
  bool everywhere;

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    Sheet sheet = sheets[slot];
    if (sheet.radius == 0) return;
    const Tally near = cosines.around(slot, 2 * sample_span(sheet));
    const bool two_peaks = near.mean(near.second) < -0.2F - 1.6F / std::sqrt(static_cast<float>(near.count));
    if (!two_peaks && !everywhere) return;
    const float deviation = deviations[slot];
    const Vec3 away = planes[slot].normal * (heights[slot] < 0 ? -1.0F : 1.0F);
    planes[slot].normal = away;
    sheet.position = sheet.position + away * (0.85F * deviation);
    sheet.blur = 0.3F * deviation;
    sheet.area *= 2;
    sheet.side = std::min(0.01F + std::abs(heights[slot]) / deviation, 1.0F);
    sheets[slot] = sheet;
  }
};

void split_and_count(Surface& surface, const float* heights) {
  Device& device = surface.device();
  const Buffer<float> deviation_buffer = local_deviations(surface, heights);
  const float* deviations = deviation_buffer.data();
  const Buffer<Tally> cosines = running_totals(surface, [=] URCHIN_PORTABLE(uint32_t slot) {
    const float z = heights[slot] / deviations[slot];
    return Tally::of(portable_cosine(2 * z), portable_cosine(3 * z));
  });
  const auto noise = gpu::sum_of<LogMean>(
      device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return LogMean::of(deviations[slot]); });
  Sheet* sheets = surface.sheets.data();
  gpu::for_each_index(device, surface.size(),
                      SplitWall{sheets, surface.planes.data(), heights, deviations, totals_in(cosines),
                                is_one_thin_shell(surface, cosines, deviations, noise.value())});

  surface.sampling.wall_points = gpu::count_where(
      device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return sheets[slot].in_wall(); });
  if (2 * noise.count > surface.size()) surface.sampling.noise = noise.value();
}

}  // namespace

template <>
void split_thin_walls<gpu::this_backend>(Surface& surface, const Buffer<float>& heights) {
  split_and_count(surface, heights.data());
}

}  // namespace urchin::cloud
