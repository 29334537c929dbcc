#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/hash/planes.hpp"
#include "core/io/output_file.hpp"

namespace urchin::hash {

inline constexpr std::string_view index_extension = ".urchinhash";

/// 64 bits of each vector's code, and the planes that made them.
struct CodeWord {
  Planes planes;
  RawVector<Code> codes{};

  friend bool operator==(const CodeWord&, const CodeWord&) = default;
};

/// The codes of a set of vectors, the base, and the planes that made them. For cosines, it is the vectors'
/// directions that are hashed.
struct Index {
  Planes planes;  ///< These two are the first word.
  RawVector<Code> codes{};
  std::uint64_t fingerprint = 0;  ///< Of the base.

  Metric metric = Metric::euclidean;
  std::vector<CodeWord> further{};
  /// A code tells only a direction from here, and the lengths how far. Both are empty for 64 bits and
  /// Euclidean distances.
  std::vector<double> centre{};
  RawVector<float> lengths{};

  [[nodiscard]] std::size_t words() const { return 1 + further.size(); }
  [[nodiscard]] const Planes& planes_of(std::size_t word) const {
    return word == 0 ? planes : further.at(word - 1).planes;
  }
  [[nodiscard]] const RawVector<Code>& codes_of(std::size_t word) const {
    return word == 0 ? codes : further.at(word - 1).codes;
  }
  [[nodiscard]] RawVector<Code>& codes_of(std::size_t word) {
    return word == 0 ? codes : further.at(word - 1).codes;
  }
  /// All but what comes from the base.
  [[nodiscard]] Index blank() const;
  /// The same, as queries are hashed. For inner products, only their own directions count.
  [[nodiscard]] Index blank_for_queries() const;

  friend bool operator==(const Index&, const Index&) = default;
};

/// With planes for `base`, and no codes yet.
[[nodiscard]] Index blank_index(const VectorSet& base, const PlaneOptions& options, const Progress& progress,
                                Notes& notes);

/// Each over its length, which is summed in doubles and in order, as floats. Zeros stay.
[[nodiscard]] Vectors directions_of(const Vectors& vectors);
void measure_lengths(const Vectors& vectors, std::span<const double> centre, std::span<float> lengths);

/// What the vectors from row `first` add to their set's fingerprint. It depends on their values and their
/// rows, and not on a file's format.
[[nodiscard]] std::uint64_t fingerprint_of(const Vectors& vectors, std::size_t first);

/// Reads all of `base`, and throws an Error unless the index was made from it.
void require_base(const Index& index, const VectorSet& base, const Progress& progress);

[[nodiscard]] Index parse_index(std::string_view bytes);
[[nodiscard]] Index read_index(const std::filesystem::path& path, const Progress& progress);

// These leave the file to be committed.

void write_index(OutputFile& file, const Index& index);
/// As a NumPy array of uint64, with a column for each word if there are several.
void write_codes(OutputFile& file, const Index& index);

/// For each plane, the share of the codes that lie above it.
struct Balance {
  std::array<double, plane_count> shares{};
  Notes notes{};  ///< If the codes tell too few vectors apart to search by.

  /// Such a bit tells few vectors apart.
  [[nodiscard]] static constexpr bool is_lopsided(double share) { return share < 0.1 || share > 0.9; }
  [[nodiscard]] std::size_t lopsided() const;
};

[[nodiscard]] Balance balance_of(std::span<const Code> codes);
/// In all the words.
[[nodiscard]] std::size_t lopsided_bits(const Index& index);
/// Row by row.
[[nodiscard]] RawVector<Code> whole_codes(const Index& index);

}  // namespace urchin::hash
