#include "core/io/npy.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <vector>

#include <Eigen/Core>
#include <tbb/parallel_for.h>

#include "core/io/binary_rows.hpp"
#include "core/io/numbers.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"

namespace urchin {
namespace {

/// In the order of ScalarType.
constexpr std::array<std::string_view, 10> npy_codes{"i1", "u1", "i2", "u2", "i4",
                                                     "u4", "i8", "u8", "f4", "f8"};

/// What follows `key` in the header, which is a Python dictionary.
std::string_view after_key(std::string_view header, const std::string& key) {
  const std::size_t place = std::min(header.find('\'' + key + '\''), header.find('"' + key + '"'));
  const std::string_view rest =
      place == std::string_view::npos ? "" : trimmed(header.substr(place + key.size() + 2));
  if (!rest.starts_with(':')) throw Error("the NumPy header has no " + key);
  return trimmed(rest.substr(1));
}

/// The text between the first character and the next `closing`.
std::string_view enclosed(std::string_view text, char closing) {
  const std::size_t end = text.find(closing, 1);
  if (end == std::string_view::npos) throw Error("the NumPy header ends in the middle of " + excerpt(text));
  return text.substr(1, end - 1);
}

struct NpyType {
  ScalarType type;
  NpyStorage storage;
  bool big_endian;
};

NpyType npy_type_in(std::string_view header) {
  const std::string_view value = after_key(header, "descr");
  if (!value.starts_with('\'') && !value.starts_with('"'))
    throw Error("the array holds records, and only plain numbers can be read");
  const std::string_view code = enclosed(value, value.front());
  const std::string_view kind = code.substr(std::min(code.find_first_not_of("<>|="), code.size()));
  const bool big_endian = code.starts_with('>');
  if (kind == "f2") return {ScalarType::float32, NpyStorage::float16, big_endian};
  if (kind == "b1") return {ScalarType::float32, NpyStorage::boolean, big_endian};
  const auto* const match = std::ranges::find(npy_codes, kind);
  if (match == npy_codes.end()) {
    throw Error("the array's type is " + excerpt(code) +
                ", and only integers, booleans and floats of 16, 32 or 64 bits can be read");
  }
  return {static_cast<ScalarType>(match - npy_codes.begin()), NpyStorage::plain, big_endian};
}

/// One length, or two.
std::vector<std::size_t> npy_shape_in(std::string_view header) {
  const std::string_view value = after_key(header, "shape");
  if (!value.starts_with('(')) throw Error("the array's shape is " + excerpt(value));
  std::string_view lengths = trimmed(enclosed(value, ')'));
  if (lengths.ends_with(',')) lengths.remove_suffix(1);
  std::vector<std::size_t> shape;
  for (const auto piece : std::views::split(lengths, ',')) {
    std::string_view word = trimmed({piece.begin(), piece.end()});
    if (word.ends_with('L')) word.remove_suffix(1);  // as Python 2 wrote long integers
    const auto length = parse_count(word);
    if (!length) throw Error("the array's shape has " + excerpt(word) + " for a length");
    shape.push_back(*length);
  }
  if (shape.empty() || shape.size() > 2)
    throw Error("the array has " + grouped(shape.size()) + " axes, and a table has one or two");
  return shape;
}

bool is_by_column(std::string_view header) {
  const std::string_view value = after_key(header, "fortran_order");
  if (!value.starts_with("True") && !value.starts_with("False"))
    throw Error("the array's fortran_order is neither True nor False");
  return value.starts_with("True");
}

/// Removes the header from `bytes`, and returns its dictionary.
std::string_view take_npy_header(std::string_view& bytes) {
  if (!bytes.starts_with(npy_magic)) throw Error("this is not a NumPy .npy file");
  const auto version = value_in<std::uint8_t>(bytes, npy_magic.size());
  if (version < 1 || version > 3)
    throw Error("the file is of .npy version " + grouped(version) + ", and only 1 to 3 can be read");
  constexpr std::size_t length_offset = 8;
  const std::size_t start = length_offset + (version == 1 ? 2 : 4);
  const std::size_t length = version == 1 ? value_in<std::uint16_t>(bytes, length_offset)
                                          : value_in<std::uint32_t>(bytes, length_offset);
  const std::string_view header = bytes_at(bytes, start, length);
  bytes.remove_prefix(start + length);
  return header;
}

float half_at(const char* stored, bool big_endian) {
  std::uint16_t bits = 0;
  copy_value(stored, sizeof bits, big_endian, &bits);
  return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(bits));
}

}  // namespace

std::size_t NpyLayout::stored_bytes() const {
  if (storage == NpyStorage::plain) return size_of(type);
  return storage == NpyStorage::float16 ? 2 : 1;
}

void NpyLayout::decode(const char* stored, std::size_t count, void* target) const {
  const std::size_t size = size_of(type);
  for (std::size_t index = 0; index < count; ++index) {
    char* const place = static_cast<char*>(target) + index * size;
    if (storage == NpyStorage::plain) {
      copy_value(stored + index * size, size, big_endian, place);
    } else {
      const float value = storage == NpyStorage::float16 ? half_at(stored + 2 * index, big_endian)
                                                         : static_cast<float>(stored[index] != 0);
      std::memcpy(place, &value, sizeof value);
    }
  }
}

NpyLayout npy_layout(std::string_view head, std::size_t size, std::size_t most_columns, Notes& notes) {
  std::string_view after_header = head;
  const std::string_view header = take_npy_header(after_header);
  const std::size_t start = head.size() - after_header.size();
  const NpyType stored = npy_type_in(header);
  const bool by_column = is_by_column(header);
  const std::vector<std::size_t> shape = npy_shape_in(header);
  const std::size_t rows = shape[0];
  const std::size_t columns = shape.size() == 2 ? shape[1] : 1;
  if (columns < 1 || columns > most_columns) {
    throw Error("the table has " + counted(columns, "column") + ", and it may have 1 to " +
                grouped(most_columns));
  }
  const NpyLayout layout{stored.type, stored.storage, stored.big_endian, by_column,
                         rows,        columns,        shape.size() == 1, start};
  const std::size_t row_bytes = columns * layout.stored_bytes();
  if (rows > (size - start) / row_bytes) {
    throw Error("the file is cut short: its header promises " + counted(rows, "row") + ", and it holds " +
                grouped((size - start) / row_bytes));
  }
  if (const std::size_t rest = size - start - rows * row_bytes; rest > 0)
    notes.push_back("The file goes on for " + counted(rest, "byte") + " after its array; that was not read.");
  return layout;
}

Table parse_npy(std::string_view bytes, std::size_t most_columns, const Progress& progress, Notes& notes) {
  const NpyLayout stored = npy_layout(bytes, bytes.size(), most_columns, notes);
  if (stored.storage != NpyStorage::plain)
    require_host_memory(stored.rows * stored.columns, size_of(stored.type), "reading the array as floats");
  const std::size_t size = stored.stored_bytes();
  Table table{.name = "array", .rows = stored.rows};
  const std::size_t stride = stored.by_column ? size : stored.columns * size;
  for (std::size_t column = 0; column < stored.columns; ++column) {
    progress.advance(column, stored.columns);
    Field field = Field::unwritten(std::to_string(column), stored.type, stored.rows);
    const char* const first =
        bytes.data() + stored.start + column * (stored.by_column ? stored.rows * size : size);
    tbb::parallel_for(std::size_t{0}, table.rows, [&](std::size_t row) {
      stored.decode(first + row * stride, 1, &field.bytes[row * size_of(stored.type)]);
    });
    table.add(std::move(field));
  }
  return table;
}

std::string npy_header(ScalarType type, const std::vector<std::size_t>& shape) {
  constexpr std::size_t alignment = 64;
  std::string text = "{'descr': '<" + std::string(npy_codes.at(static_cast<std::size_t>(type))) +
                     "', 'fortran_order': False, 'shape': (";
  for (const std::size_t size : shape) text += std::to_string(size) + ", ";
  text += ")}";
  const std::size_t lead = npy_magic.size() + 4;
  text.resize((lead + text.size() + alignment) / alignment * alignment - lead, ' ');
  text.back() = '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace urchin
