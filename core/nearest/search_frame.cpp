#include "core/nearest/search_frame.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include <tbb/parallel_for.h>

#include "core/cloud/frame_sample.hpp"
#include "core/text.hpp"

namespace urchin::nearest {
namespace {

/// Where most of one coordinate's values lie. Quantiles are safe from outliers and "no data" markers.
struct Bulk {
  double median = 0;
  double width = 0;
};

Bulk bulk_of(const Field& axis) {
  std::vector<double> sample;
  const auto is_usable = [&axis](std::size_t row) {
    return std::abs(axis.at(row)) <= std::numeric_limits<double>::max() / 4;
  };
  for (const std::uint32_t row : cloud::frame_sample_rows(axis.value_count(), is_usable))
    sample.push_back(axis.at(row));
  if (sample.empty()) return {};
  std::ranges::sort(sample);
  const std::size_t trim = sample.size() / 4;
  return {sample[sample.size() / 2], sample[sample.size() - 1 - trim] - sample[trim]};
}

bool fits_floats(const PointSet& set) {
  return std::ranges::all_of(set.coordinates.fields,
                             [](const auto& axis) { return axis->fits(ScalarType::float32); });
}

bool has_huge_integers(const PointSet& set) {
  for (const auto& axis : set.coordinates.fields) {
    if (axis->type != ScalarType::int64 && axis->type != ScalarType::uint64) continue;
    for (std::size_t row = 0; row < set.size(); ++row) {
      if (std::abs(axis->at(row)) >= 0x1p53) return true;
    }
  }
  return false;
}

}  // namespace

SearchFrame::SearchFrame(const PointSet& reference, const PointSet& query, Precision precision)
    : origin_(reference.dimensions()),
      rounds_(precision == Precision::single && !(fits_floats(reference) && fits_floats(query))),
      limit_(precision == Precision::single ? 0x1p60 : 0x1p500) {
  double size = 0;
  double otherwise = 0;
  for (std::size_t axis = 0; axis < origin_.size(); ++axis) {
    const Bulk own = bulk_of(*reference.coordinates.fields[axis]);
    const Bulk other = bulk_of(*query.coordinates.fields[axis]);
    if (rounds_) origin_[axis] = own.median;
    size = std::max(size, own.width);
    otherwise = std::max({otherwise, other.width, std::abs(other.median - own.median)});
  }
  if (size == 0) size = otherwise;
  if (std::isnormal(size)) unit_ = std::ldexp(1.0, std::ilogb(size));
  scale_ = 1 / unit_;
}

bool SearchFrame::is_usable(const PointSet& set, std::size_t row) const {
  bool usable = true;
  for (std::size_t axis = 0; axis < origin_.size(); ++axis)
    usable = usable && std::abs(number_at(set, row, axis)) <= limit_;
  return usable;
}

template <class Real>
RawVector<Real> SearchFrame::rows_of(const PointSet& set, std::size_t first, std::size_t count) const {
  const std::size_t dimensions = origin_.size();
  RawVector<Real> numbers(count * dimensions);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
    const bool usable = is_usable(set, first + index);
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      numbers[index * dimensions + axis] = usable ? static_cast<Real>(number_at(set, first + index, axis))
                                                  : std::numeric_limits<Real>::infinity();
    }
  });
  return numbers;
}

template RawVector<float> SearchFrame::rows_of(const PointSet&, std::size_t, std::size_t) const;
template RawVector<double> SearchFrame::rows_of(const PointSet&, std::size_t, std::size_t) const;

std::size_t SearchFrame::unusable_rows(const PointSet& set) const {
  std::atomic<std::size_t> unusable = 0;
  tbb::parallel_for(std::size_t{0}, set.size(), [&](std::size_t row) {
    if (!is_usable(set, row)) ++unusable;
  });
  return unusable;
}

Notes SearchFrame::notes_on_rounding(const PointSet& reference, const PointSet& query,
                                     const Matches& matches) const {
  Notes notes;
  if (has_huge_integers(reference) || has_huge_integers(query))
    notes.emplace_back("Integers beyond 2^53 were rounded; subtract a common origin from both sets first.");
  if (!rounds_) return notes;
  std::atomic<std::size_t> blurred = 0;
  tbb::parallel_for(std::size_t{0}, query.size(), [&](std::size_t row) {
    const std::size_t match = row * matches.k();
    if (matches.rows[match] == no_match) return;
    double squared = 0;
    for (std::size_t axis = 0; axis < origin_.size(); ++axis)
      squared += std::pow(number_at(query, row, axis) - number_at(reference, matches.rows[match], axis), 2);
    if (std::abs(matches.distances[match] * scale_ - std::sqrt(squared)) > 0.01 * std::sqrt(squared))
      ++blurred;
  });
  if (blurred > 0) {
    notes.push_back("Rounding to float changed " + counted(blurred, "nearest distance") +
                    " by more than 1%; double precision would not.");
  }
  return notes;
}

}  // namespace urchin::nearest
