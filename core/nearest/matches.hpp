#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/cloud/point_cloud.hpp"
#include "core/io/output_file.hpp"
#include "core/parameter.hpp"
#include "core/progress.hpp"

namespace urchin::nearest {

inline constexpr IntegerRange k_range{.minimum = 1, .maximum = 1024};
inline constexpr std::uint32_t no_match = 0xFFFFFFFF;

enum class Precision : std::uint8_t { single, full };

struct Options {
  int k = 1;
  Precision precision = Precision::full;
};

[[nodiscard]] std::vector<Parameter> parameters_of(Options& options);

/// For each query in turn, its k nearest rows of the reference: nearest first, and equals by row.
struct Matches {
  Options options{};
  RawVector<std::uint32_t> rows{};  ///< `no_match` for a query without a position.
  RawVector<double> distances{};    ///< NaN for such a query.
  std::size_t parts = 1;            ///< Into which the reference was split.

  [[nodiscard]] std::size_t k() const { return static_cast<std::size_t>(options.k); }
  [[nodiscard]] std::size_t queries() const { return rows.size() / k(); }
};

/// The distances as they are: the field `distance`, and for further ranks `distance_1` and so on.
[[nodiscard]] std::vector<Field> fields_by_rank(const Matches& matches);

/// The same, but if the reference has normals, a distance is negative where the query lies behind its match.
[[nodiscard]] std::vector<Field> distance_fields(const Matches& matches, const cloud::PointCloud& reference,
                                                 const cloud::PointCloud& query, Notes& notes);

/// Of the sizes of some distances. All are zero if there are none.
struct Statistics {
  std::size_t count = 0;
  double mean = 0;
  double rms = 0;
  double maximum = 0;
  double signed_mean = 0;
  double deviation = 0;  ///< About the signed mean.
  double lowest = 0;     ///< These two keep their signs.
  double highest = 0;
  std::optional<double> tolerance{};
  std::size_t within_tolerance = 0;

  [[nodiscard]] double share_within() const {
    return count == 0 ? 0 : static_cast<double>(within_tolerance) / static_cast<double>(count);
  }
};

/// Passes over NaN.
[[nodiscard]] Statistics statistics_of(std::size_t count, const std::function<double(std::size_t)>& distance,
                                       std::optional<double> tolerance = {});

/// Writes a CSV file of `query,rank,index,distance`, and leaves it to be committed.
void write_matches(OutputFile& file, const Matches& matches, const Progress& progress);

}  // namespace urchin::nearest
