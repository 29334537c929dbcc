#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/notes.hpp"
#include "core/progress.hpp"
#include "core/table.hpp"

namespace urchin {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// How a value is stored. The last two are read as float32, which holds each of them exactly.
enum class NpyStorage : std::uint8_t { plain, float16, boolean };

/// What the header of an array with one or two axes says.
struct NpyLayout {
  ScalarType type;  ///< Of the values once they are read.
  NpyStorage storage;
  bool big_endian;
  bool by_column;
  std::size_t rows;
  std::size_t columns;
  bool has_one_axis;  ///< Then it is one column.
  std::size_t start;  ///< Of the values.

  /// The size of one value in the file.
  [[nodiscard]] std::size_t stored_bytes() const;
  /// Whether the file's bytes are values of `type` as they lie.
  [[nodiscard]] bool is_native() const { return storage == NpyStorage::plain && !big_endian; }
  /// Makes `count` values of `type` from those that lie end to end at `stored`.
  void decode(const char* stored, std::size_t count, void* target) const;
};

/// `head` is at least the header of a file of `size` bytes. Throws unless the file holds all its rows.
[[nodiscard]] NpyLayout npy_layout(std::string_view head, std::size_t size, std::size_t most_columns,
                                   Notes& notes);

/// A NumPy array of numbers with one or two axes, as a field for each column, named from "0".
[[nodiscard]] Table parse_npy(std::string_view bytes, std::size_t most_columns, const Progress& progress,
                              Notes& notes);

/// What comes before the values of an array in C order.
[[nodiscard]] std::string npy_header(ScalarType type, const std::vector<std::size_t>& shape);

}  // namespace urchin
