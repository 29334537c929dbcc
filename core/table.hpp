#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/raw_vector.hpp"

namespace urchin {

static_assert(std::endian::native == std::endian::little, "Fields are copied to and from files as they lie");

enum class ScalarType : std::uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64
};

[[nodiscard]] constexpr bool is_real(ScalarType type) { return type >= ScalarType::float32; }

/// "uint8", "float32".
[[nodiscard]] std::string_view name_of(ScalarType type);

/// The most fields that a table read from a file may have.
inline constexpr std::size_t most_fields = 4096;

/// Calls `visitor` with a zero of the C++ type that `type` stands for.
template <class Visitor>
constexpr decltype(auto) visit_type(ScalarType type, const Visitor& visitor) {
  switch (type) {
    case ScalarType::int8:
      return visitor(std::int8_t{});
    case ScalarType::uint8:
      return visitor(std::uint8_t{});
    case ScalarType::int16:
      return visitor(std::int16_t{});
    case ScalarType::uint16:
      return visitor(std::uint16_t{});
    case ScalarType::int32:
      return visitor(std::int32_t{});
    case ScalarType::uint32:
      return visitor(std::uint32_t{});
    case ScalarType::int64:
      return visitor(std::int64_t{});
    case ScalarType::uint64:
      return visitor(std::uint64_t{});
    case ScalarType::float32:
      return visitor(float{});
    case ScalarType::float64:
      break;
  }
  return visitor(double{});
}

[[nodiscard]] constexpr std::size_t size_of(ScalarType type) {
  return visit_type(type, [](auto zero) { return sizeof(zero); });
}

/// Reads a value of any type from memory with any alignment. Integers beyond 2^53 are rounded.
[[nodiscard]] inline double load_number(ScalarType type, const void* source) {
  return visit_type(type, [source](auto value) {
    std::memcpy(&value, source, sizeof(value));
    return static_cast<double>(value);
  });
}

/// Writes `number`, which must be within the type's range.
inline void store_number(ScalarType type, double number, void* target) {
  visit_type(type, [&](auto zero) {
    const auto value = static_cast<decltype(zero)>(number);
    std::memcpy(target, &value, sizeof(value));
  });
}

/// How a field with several values a row, such as a face's corners, divides into rows.
struct ListLayout {
  ScalarType length_type = ScalarType::uint8;
  std::vector<std::size_t> starts{0};  ///< Each row's first value, then the number of values.

  bool is_text = false;  ///< The values are the bytes of a string.

  /// The length that all rows have, if they have the same.
  [[nodiscard]] std::optional<std::size_t> common_length() const;

  friend bool operator==(const ListLayout&, const ListLayout&) = default;
};

/// A named column that keeps the type it had in its file.
struct Field {
  std::string name;
  ScalarType type = ScalarType::float32;
  RawVector<std::byte> bytes{};
  std::optional<ListLayout> list{};

  /// A field of `count` values that are yet to be written.
  [[nodiscard]] static Field unwritten(std::string name, ScalarType type, std::size_t count);

  [[nodiscard]] std::size_t value_count() const { return bytes.size() / size_of(type); }
  [[nodiscard]] double at(std::size_t index) const {
    return load_number(type, &bytes[index * size_of(type)]);
  }
  void set(std::size_t index, double number) { store_number(type, number, &bytes[index * size_of(type)]); }
  void push_back(double number);

  [[nodiscard]] bool is_text() const { return list && list->is_text; }
  /// Only for a field of text.
  [[nodiscard]] std::string_view text_at(std::size_t row) const;

  /// Whether `converted` would change no value.
  [[nodiscard]] bool fits(ScalarType other) const;
  /// For an integer type, the values must fit.
  [[nodiscard]] Field converted(ScalarType other) const;

  friend bool operator==(const Field&, const Field&) = default;
};

/// Fields of equal length. They are immutable and shared, so a copy is cheap.
struct Table {
  std::string name;
  std::size_t rows = 0;
  std::vector<std::shared_ptr<const Field>> fields{};

  /// The field of that name in any letter case, the exact one first; null when there is none.
  [[nodiscard]] const Field* find(std::string_view field_name) const;
  void add(Field field);
  void remove(const Field* field);
  /// Puts `replacement` in the place of `field`, which must be one of these.
  void replace(const Field* field, Field replacement);
  void rename(const Field* field, std::string new_name);

  /// `wanted`, with underscores added until no field has that name.
  [[nodiscard]] std::string unused_name(std::string wanted) const;
};

}  // namespace urchin
