#pragma once

#include "app/python/native/job.hpp"
#include "core/project/column.hpp"

// Between columns and a caller's array of two axes, which may have any strides, and may be on the job's card.

namespace urchin::python {

using SourceArray = nb::ndarray<nb::ro, nb::ndim<2>>;
using TargetArray = nb::ndarray<nb::ndim<2>>;

/// A copy of each column of the array, where the array is. `names` has one for each.
[[nodiscard]] std::vector<project::Column> columns_of(const SourceArray& array,
                                                      const std::vector<std::string>& names, const Job& job);

/// Writes a column's values, in turn, to `width` columns of the array from its column `first`.
void copy_to_array(const project::Column& column, const TargetArray& array, std::size_t first,
                   std::size_t width, const Job& job, const Progress& progress);

}  // namespace urchin::python
