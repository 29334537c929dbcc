#pragma once

#include <span>
#include <vector>

#include "core/memory.hpp"
#include "core/table.hpp"

namespace urchin {

/// Where one value of each of a file's rows goes.
struct Column {
  std::string_view name;
  ScalarType type;
  std::byte* first;
  std::size_t stride;

  [[nodiscard]] std::byte* at(std::size_t row) const { return first + row * stride; }
};

/// Makes room for `rows` in each field, and returns their columns in order. A field that is a list
/// must have its first row laid out, and every row gets that length.
[[nodiscard]] inline std::vector<Column> allocate_columns(std::span<Field> fields, std::size_t rows) {
  const auto width_of = [](const Field& field) { return field.list ? field.list->starts.at(1) : 1; };
  std::size_t row_bytes = 0;
  for (const Field& field : fields) row_bytes += width_of(field) * size_of(field.type);
  require_host_memory(rows, row_bytes, "the points");

  std::vector<Column> columns;
  for (Field& field : fields) {
    const std::size_t width = width_of(field);
    const std::size_t size = size_of(field.type);
    field.bytes.resize(rows * width * size);
    if (field.list) {
      std::vector<std::size_t>& starts = field.list->starts;
      starts.resize(rows + 1);
      for (std::size_t row = 0; row <= rows; ++row) starts[row] = row * width;
    }
    for (std::size_t index = 0; index < width && rows > 0; ++index) {
      columns.push_back({field.name, field.type, &field.bytes[index * size], width * size});
    }
  }
  return columns;
}

}  // namespace urchin
