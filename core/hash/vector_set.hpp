#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <variant>

#include "core/io/input_file.hpp"
#include "core/memory.hpp"
#include "core/notes.hpp"
#include "core/table.hpp"

namespace urchin {
struct NpyLayout;
}  // namespace urchin

namespace urchin::hash {

inline constexpr std::array<std::string_view, 3> vector_extensions{".bvecs", ".fvecs", ".npy"};
/// How an index starts, which is easily given in place of vectors.
inline constexpr std::string_view index_magic = "URCHINHX";
inline constexpr std::size_t most_dimensions = 65'536;
/// An .ivecs file could not name more.
inline constexpr std::size_t most_vectors = 0x7FFF'FFFF;

/// Vectors end to end, in the narrowest of three types that changes no value.
struct Vectors {
  std::size_t dimensions = 1;
  std::variant<RawVector<std::uint8_t>, RawVector<float>, RawVector<double>> values{};

  [[nodiscard]] std::size_t size() const {
    return std::visit([](const auto& all) { return all.size(); }, values) / dimensions;
  }
};

/// The vectors of a .bvecs, .fvecs, .ivecs or .npy file. They are checked as they are read, and every failure
/// is a FileError. Copies share the data, and any thread may read it.
class VectorSet {
 public:
  /// A file of more than `most_held` bytes stays on the disk.
  VectorSet(std::filesystem::path path, const Progress& progress, Notes& notes,
            std::size_t most_held = physical_memory() / 4);
  /// The contents of a file of that name.
  VectorSet(std::filesystem::path name, std::string_view bytes, Notes& notes);
  VectorSet(std::filesystem::path name, const Vectors& vectors);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t dimensions() const { return dimensions_; }
  /// As the file has them, but float32 for half-precision floats and booleans.
  [[nodiscard]] ScalarType type() const { return type_; }
  /// The most that one takes among `Vectors`.
  [[nodiscard]] std::size_t vector_bytes() const;

  [[nodiscard]] Vectors read(std::size_t first, std::size_t count) const;
  void read(std::size_t row, std::span<double> values) const;

 private:
  void find_layout(Notes& notes);
  void find_counted_layout(const std::string& extension);
  void turn_columns_into_rows();
  /// Held bytes as they lie; others by way of `scratch`.
  [[nodiscard]] const char* fetch(std::size_t offset, std::size_t bytes, RawVector<char>& scratch) const;
  /// The first value of the first of these rows, as a little-endian `type()`. They lie `fetched_stride()`
  /// apart.
  [[nodiscard]] const char* fetch_rows(std::size_t first, std::size_t count, RawVector<char>& scratch) const;
  [[nodiscard]] std::size_t fetched_stride() const { return prefix_ + dimensions_ * size_of(type_); }
  /// The size in the file of one value, and of one vector.
  [[nodiscard]] std::size_t stored_bytes() const;
  [[nodiscard]] std::size_t stride() const { return prefix_ + dimensions_ * stored_bytes(); }
  [[noreturn]] void refuse_ragged() const;
  void require_in_range(std::size_t row, const char* values) const;

  std::filesystem::path path_;
  std::shared_ptr<const InputFile> file_;  ///< Null when the bytes are held.
  std::shared_ptr<const RawVector<char>> held_;
  std::size_t bytes_ = 0;
  std::size_t start_ = 0;
  std::size_t prefix_ = 0;  ///< The bytes of the length before each vector.
  std::size_t size_ = 0;
  std::size_t dimensions_ = 1;
  ScalarType type_ = ScalarType::uint8;
  std::shared_ptr<const NpyLayout> encoding_;  ///< Null when the values need no decoding.
};

/// Throws unless the two have the same dimensions.
void require_comparable(const VectorSet& base, const VectorSet& queries);

}  // namespace urchin::hash
