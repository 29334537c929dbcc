#include "core/io/binary_rows.hpp"

#include <tbb/parallel_for.h>

namespace urchin {

void read_binary_rows(std::string_view bytes, std::size_t rows, std::span<const Column> columns,
                      bool big_endian, const Progress& progress) {
  constexpr std::size_t piece = 16384;
  constexpr std::size_t batch = 64 * piece;
  std::size_t row_bytes = 0;
  for (const Column& column : columns) row_bytes += size_of(column.type);

  const auto split_piece = [&](std::size_t begin) {
    const std::size_t end = std::min(begin + piece, rows);
    std::size_t offset = 0;
    for (const Column column : columns) {
      visit_type(column.type, [&, source = &bytes[offset]](auto zero) {
        for (std::size_t row = begin; row < end; ++row)
          copy_value(source + row * row_bytes, sizeof(zero), big_endian, column.at(row));
      });
      offset += size_of(column.type);
    }
  };
  for (std::size_t first = 0; first < rows; first += batch) {
    progress.advance(first, rows);
    tbb::parallel_for(first, std::min(first + batch, rows), piece, split_piece);
  }
}

}  // namespace urchin
