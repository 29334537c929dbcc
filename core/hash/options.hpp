#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "core/parameter.hpp"

namespace urchin::hash {

/// Where planes come from. Index files store these numbers.
enum class PlaneKind : std::uint8_t { itq, random, centred, own };

/// "itq", "random", "centred", "file".
[[nodiscard]] const Choice& name_of(PlaneKind kind);

/// What "nearest" means. Index files store these numbers.
enum class Metric : std::uint8_t {
  euclidean,
  cosine,        ///< The distance is 1 less the cosine, and 1 from a vector of zeros.
  inner_product  ///< The greatest is the nearest, and is given in place of a distance.
};

/// "euclidean", "cosine", "inner-product".
[[nodiscard]] const Choice& name_of(Metric metric);

enum class CodeSize : std::uint8_t { bits_64, bits_128, bits_256 };

[[nodiscard]] constexpr std::size_t words_in(CodeSize size) {
  return std::size_t{1} << static_cast<unsigned>(size);
}

struct PlaneOptions {
  PlaneKind kind = PlaneKind::itq;
  std::filesystem::path file{};  ///< For `PlaneKind::own`.
  std::uint64_t seed = 0;
  Metric metric = Metric::euclidean;
  CodeSize size = CodeSize::bits_64;  ///< Planes from a file may be more.

  /// From a kind's word, or else a file's name.
  void set_source(std::string_view text);
};

/// The metric and the size.
[[nodiscard]] std::vector<Parameter> parameters_of(PlaneOptions& options);

inline constexpr std::string_view planes_help =
    "ITQ learns them from the vectors; random ones pass through the origin, and centred ones through the "
    "mean";
inline constexpr std::string_view seed_help = "Decides the random planes, or where ITQ starts from";

/// A search narrows three times: to the `shortlist` nearest codes, to the `rerank` of those that best suit
/// the query's own projections, and to the `k` of those that are truly nearest.
struct SearchOptions {
  int k = 10;
  int rerank = 100;  ///< With 0, the answer is the k nearest codes.
  int shortlist = IntegerRange::automatic;

  /// Throws unless each step keeps as many as the next.
  void check() const;
  [[nodiscard]] std::size_t shortlisted() const;
};

[[nodiscard]] std::vector<Parameter> parameters_of(SearchOptions& options);

}  // namespace urchin::hash
