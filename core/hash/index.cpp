#include "core/hash/index.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <format>
#include <functional>
#include <limits>

#include <tbb/blocked_range.h>
#include <tbb/combinable.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <xxhash.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::hash {
namespace {

using Rows = tbb::blocked_range<std::size_t>;

/// The hash of a vector in the narrowest of these types that holds it.
template <class T, class Narrow, class... Wider>
std::uint64_t row_hash(std::span<const T> vector, std::size_t row, RawVector<char>& scratch) {
  if constexpr (std::is_same_v<T, std::uint8_t>) {
    return XXH3_64bits_withSeed(vector.data(), vector.size(), row);
  } else {
    scratch.resize(vector.size() * sizeof(Narrow));
    for (std::size_t index = 0; index < vector.size(); ++index) {
      const T value = vector[index] + 0;  // -0 becomes 0
      const auto narrow =
          static_cast<Narrow>(std::is_integral_v<Narrow> ? std::clamp<T>(value, 0, 255) : value);
      if constexpr (sizeof...(Wider) > 0) {
        if (static_cast<T>(narrow) != value) return row_hash<T, Wider...>(vector, row, scratch);
      }
      std::memcpy(&scratch[index * sizeof(Narrow)], &narrow, sizeof(Narrow));
    }
    return XXH3_64bits_withSeed(scratch.data(), scratch.size(), row);
  }
}

}  // namespace

std::uint64_t fingerprint_of(const Vectors& vectors, std::size_t first) {
  const auto sum_over = [&]<class T>(const RawVector<T>& values) {
    const auto add = [&](const Rows& rows, std::uint64_t sum) {
      RawVector<char> scratch;
      for (std::size_t row = rows.begin(); row < rows.end(); ++row)
        sum += row_hash<T, std::uint8_t, float, double>(
            {&values[row * vectors.dimensions], vectors.dimensions}, first + row, scratch);
      return sum;
    };
    return tbb::parallel_reduce(Rows(0, vectors.size()), std::uint64_t{0}, add, std::plus<>());
  };
  return std::visit(sum_over, vectors.values);
}

void require_base(const Index& index, const VectorSet& base, const Progress& progress) {
  const std::string name = printable(base.path().string());
  if (index.codes.size() != base.size() || index.planes.dimensions() != base.dimensions()) {
    throw Error(std::format("the index was made from another base: from {} of {}, and {} has {} of {}",
                            counted(index.codes.size(), "vector"),
                            counted(index.planes.dimensions(), "dimension"), name, grouped(base.size()),
                            grouped(base.dimensions())));
  }
  const std::size_t batch = (std::size_t{1} << 24U) / base.vector_bytes();
  std::uint64_t fingerprint = 0;
  for (std::size_t first = 0; first < base.size(); first += batch) {
    progress.advance(first, base.size());
    fingerprint += fingerprint_of(base.read(first, std::min(batch, base.size() - first)), first);
  }
  if (fingerprint != index.fingerprint)
    throw Error("the index was made from another base: " + name +
                " has as many vectors, but other values or another order");
}

Index Index::blank() const {
  Index other{.planes = planes, .metric = metric, .centre = centre};
  for (const CodeWord& word : further) other.further.push_back({word.planes});
  return other;
}

Index Index::blank_for_queries() const {
  Index other = blank();
  other.centre.clear();
  if (metric != Metric::inner_product) return other;
  other.planes.thresholds = {};
  for (CodeWord& word : other.further) word.planes.thresholds = {};
  return other;
}

Index blank_index(const VectorSet& base, const PlaneOptions& options, const Progress& progress,
                  Notes& notes) {
  CodePlanes made = code_planes_for(base, options, progress, notes);
  Index index{.planes = std::move(made.words.front()), .metric = options.metric};
  for (Planes& planes : std::span(made.words).subspan(1)) index.further.push_back({std::move(planes)});
  if (index.words() > 1 || index.metric != Metric::euclidean) index.centre = std::move(made.centre);
  return index;
}

Vectors directions_of(const Vectors& vectors) {
  const std::size_t dimensions = vectors.dimensions;
  RawVector<float> directions(vectors.size() * dimensions);
  const auto divide = [&](const auto& values) {
    tbb::parallel_for(std::size_t{0}, vectors.size(), [&](std::size_t row) {
      const auto vector = std::span(values).subspan(row * dimensions, dimensions);
      double square = 0;
      for (const double value : vector) square += value * value;
      const double length = square > 0 ? std::sqrt(square) : 1;
      std::ranges::transform(vector, &directions[row * dimensions],
                             [length](double value) { return static_cast<float>(value / length); });
    });
  };
  std::visit(divide, vectors.values);
  return {dimensions, std::move(directions)};
}

void measure_lengths(const Vectors& vectors, std::span<const double> centre, std::span<float> lengths) {
  const auto measure = [&](const auto& values) {
    tbb::parallel_for(std::size_t{0}, lengths.size(), [&](std::size_t row) {
      double square = 0;
      for (std::size_t index = 0; index < centre.size(); ++index) {
        const double offset = values[row * centre.size() + index] - centre[index];
        square += offset * offset;
      }
      lengths[row] =
          static_cast<float>(std::min<double>(std::sqrt(square), std::numeric_limits<float>::max()));
    });
  };
  std::visit(measure, vectors.values);
}

RawVector<Code> whole_codes(const Index& index) {
  RawVector<Code> codes(index.codes.size() * index.words());
  for (std::size_t word = 0; word < index.words(); ++word) {
    const RawVector<Code>& own = index.codes_of(word);
    for (std::size_t row = 0; row < own.size(); ++row) codes[row * index.words() + word] = own[row];
  }
  return codes;
}

std::size_t lopsided_bits(const Index& index) {
  std::size_t count = 0;
  for (std::size_t word = 0; word < index.words(); ++word)
    count += balance_of(index.codes_of(word)).lopsided();
  return count;
}

std::size_t Balance::lopsided() const {
  return static_cast<std::size_t>(std::ranges::count_if(shares, is_lopsided));
}

Balance balance_of(std::span<const Code> codes) {
  // Counting each byte's values takes an eighth of the steps that counting bits would.
  using Counts = std::array<std::array<std::uint32_t, 256>, sizeof(Code)>;
  tbb::combinable<Counts> counts([] { return Counts{}; });
  tbb::parallel_for(Rows(0, codes.size()), [&](const Rows& rows) {
    Counts& own = counts.local();
    for (const Code code : codes.subspan(rows.begin(), rows.size())) {
      for (std::size_t byte = 0; byte < sizeof(Code); ++byte) ++own[byte][(code >> (8 * byte)) % 256];
    }
  });
  Balance balance;
  counts.combine_each([&](const Counts& own) {
    for (std::size_t bit = 0; bit < plane_count; ++bit) {
      for (std::uint32_t value = 0; value < 256; ++value)
        balance.shares.at(plane_count - 1 - bit) += own[bit / 8][value] * ((value >> (bit % 8)) % 2);
    }
  });
  for (double& share : balance.shares) share /= static_cast<double>(std::max<std::size_t>(codes.size(), 1));
  std::vector<Code> sample;
  for (std::size_t row = 0; row < codes.size(); row += codes.size() / 16'384 + 1)
    sample.push_back(codes[row]);
  if (const std::size_t distinct = count_distinct(sample); 10 * distinct < sample.size()) {
    balance.notes.push_back(
        std::format("{} vectors have only {}. Unless they repeat, a search will miss much: re-rank more, or "
                    "see whether a few dimensions dwarf the rest.",
                    grouped(sample.size()), counted(distinct, "distinct code")));
  }
  return balance;
}

}  // namespace urchin::hash
