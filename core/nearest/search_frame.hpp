#pragma once

#include <cstddef>
#include <vector>

#include "core/nearest/matches.hpp"
#include "core/nearest/point_set.hpp"

namespace urchin::nearest {

/// How two sets are put into the numbers that a search computes with: world = origin + unit * number.
class SearchFrame {
 public:
  SearchFrame(const PointSet& reference, const PointSet& query, Precision precision);

  /// A power of two near the reference's size, so that squared distances neither overflow nor vanish.
  [[nodiscard]] double unit() const { return unit_; }

  /// So many rows from `first`, one after the other. A row without a usable position is all infinity.
  template <class Real>
  [[nodiscard]] RawVector<Real> rows_of(const PointSet& set, std::size_t first, std::size_t count) const;

  /// The rows that have a NaN or an infinity, or lie too far away for their distances to be squared.
  [[nodiscard]] std::size_t unusable_rows(const PointSet& set) const;

  /// What the user should know if the sets did not fit the numbers well enough for these `matches`.
  [[nodiscard]] Notes notes_on_rounding(const PointSet& reference, const PointSet& query,
                                        const Matches& matches) const;

 private:
  [[nodiscard]] double number_at(const PointSet& set, std::size_t row, std::size_t axis) const {
    return (set.coordinates.fields[axis]->at(row) - origin_[axis]) * scale_;
  }
  [[nodiscard]] bool is_usable(const PointSet& set, std::size_t row) const;

  std::vector<double> origin_;  ///< Zero unless coordinates have to be rounded to float.
  bool rounds_;
  double limit_;
  double unit_ = 1;
  double scale_ = 1;
};

}  // namespace urchin::nearest
