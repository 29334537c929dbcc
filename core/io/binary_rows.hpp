#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "core/error.hpp"
#include "core/io/columns.hpp"
#include "core/progress.hpp"

namespace urchin {

inline void copy_value(const char* source, std::size_t size, bool big_endian, void* target) {
  if (big_endian) {
    std::reverse_copy(source, source + size, static_cast<char*>(target));
  } else {
    std::memcpy(target, source, size);
  }
}

/// Throws unless a file of `length` bytes has `size` of them from `offset`.
inline void require_bytes(std::size_t length, std::size_t offset, std::size_t size) {
  if (offset > length || size > length - offset)
    throw Error("the file is cut short: its header refers to more than it holds");
}

/// `size` bytes from `offset`. Throws if the file ends sooner.
[[nodiscard]] inline std::string_view bytes_at(std::string_view bytes, std::size_t offset, std::size_t size) {
  require_bytes(bytes.size(), offset, size);
  return bytes.substr(offset, size);
}

/// The little-endian value at `offset`.
template <class T>
[[nodiscard]] T value_in(std::string_view bytes, std::size_t offset) {
  T value{};
  bytes_at(bytes, offset, sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
  return value;
}

/// Values as a file has them.
template <class T>
[[nodiscard]] std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// The bytes of numbers, or of arrays of them, one after the other.
template <class... Values>
[[nodiscard]] std::string packed_bytes(const Values&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  return bytes;
}

/// Splits packed rows into their columns, in parallel. `bytes` must hold them all.
void read_binary_rows(std::string_view bytes, std::size_t rows, std::span<const Column> columns,
                      bool big_endian, const Progress& progress);

}  // namespace urchin
