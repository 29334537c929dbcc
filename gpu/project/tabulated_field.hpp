#pragma once

#include <string>
#include <string_view>

#include <tbb/parallel_for.h>

#include "gpu/project/work.hpp"

namespace urchin::project {

/// A field that holds `value(row)` in each row. `value` is called from several threads at once.
template <class Value>
Field tabulated_field(std::string_view name, ScalarType type, std::size_t rows, const Value& value) {
  Field field = Field::unwritten(std::string(name), type, rows);
  tbb::parallel_for(std::size_t{0}, rows, [&](std::size_t row) { field.set(row, value(row)); });
  return field;
}

}  // namespace urchin::project
