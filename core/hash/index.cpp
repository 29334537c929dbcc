#include "core/hash/index.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>

#include <tbb/blocked_range.h>
#include <tbb/combinable.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <xxhash.h>

#include "core/io/binary_rows.hpp"
#include "core/io/npy.hpp"
#include "core/text.hpp"

namespace urchin::hash {
namespace {

using Rows = tbb::blocked_range<std::size_t>;

constexpr std::uint32_t index_version = 1;

/// Follows the magic, and comes before the normals, the thresholds, the codes and a checksum.
struct IndexHeader {
  std::uint32_t version;
  std::uint32_t kind;
  std::uint64_t seed;
  std::uint64_t dimensions;
  std::uint64_t count;
  std::uint64_t fingerprint;
};

/// Each part's hash seeds the next.
std::uint64_t checksum_of(std::span<const std::string_view> parts) {
  std::uint64_t sum = 0;
  for (const std::string_view part : parts) sum = XXH3_64bits_withSeed(part.data(), part.size(), sum);
  return sum;
}

std::array<std::string_view, 4> parts_of(const IndexHeader& header, const Index& index) {
  return {bytes_of(std::span(&header, 1)), bytes_of(std::span(index.planes.normals)),
          bytes_of<double>(index.planes.thresholds), bytes_of(std::span(index.codes))};
}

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

Index parse_index(std::string_view bytes) {
  if (!bytes.starts_with(index_magic)) throw Error("this is not an Urchin hash index");
  const auto version = value_in<std::uint32_t>(bytes, index_magic.size());
  if (version != index_version)
    throw Error(
        std::format("the index is of version {}, and this Urchin reads version {}", version, index_version));
  const auto header = value_in<IndexHeader>(bytes, index_magic.size());
  if (header.dimensions < 1 || header.dimensions > most_dimensions || header.count < 1 ||
      header.count > most_vectors || header.kind > static_cast<std::uint32_t>(PlaneKind::own))
    throw Error("the index is damaged: its header makes no sense");
  std::size_t offset = index_magic.size() + sizeof header;
  const std::size_t size = offset + 8 * (plane_count * (header.dimensions + 1) + header.count + 1);
  if (bytes.size() != size) {
    throw Error(std::format("the index is {}: it should have {}, and has {}",
                            bytes.size() < size ? "cut short" : "damaged", counted(size, "byte"),
                            grouped(bytes.size())));
  }

  Index index{{static_cast<PlaneKind>(header.kind), header.seed,
               std::vector<double>(plane_count * header.dimensions)},
              RawVector<Code>(header.count),
              header.fingerprint};
  const auto take = [&](auto& values) {
    offset += bytes.copy(reinterpret_cast<char*>(values.data()), std::span(values).size_bytes(), offset);
  };
  take(index.planes.normals);
  take(index.planes.thresholds);
  take(index.codes);
  if (value_in<std::uint64_t>(bytes, offset) != checksum_of(parts_of(header, index)))
    throw Error("the index is damaged: its checksum is wrong");
  const auto is_in_range = [](double value) { return std::abs(value) < 1e100; };
  if (!std::ranges::all_of(index.planes.normals, is_in_range) ||
      !std::ranges::all_of(index.planes.thresholds, is_in_range))
    throw Error("the index is damaged: its planes are not finite");
  return index;
}

Index read_index(const std::filesystem::path& path, const Progress& progress) {
  return about_file(path, [&] {
    const RawVector<char> bytes = read_file(path, progress);
    return parse_index({bytes.data(), bytes.size()});
  });
}

void write_index(OutputFile& file, const Index& index) {
  const IndexHeader header{index_version,      static_cast<std::uint32_t>(index.planes.kind),
                           index.planes.seed,  index.planes.dimensions(),
                           index.codes.size(), index.fingerprint};
  const auto parts = parts_of(header, index);
  const std::uint64_t checksum = checksum_of(parts);
  file.write(index_magic);
  for (const std::string_view part : parts) file.write(part);
  file.write(bytes_of(std::span(&checksum, 1)));
}

void write_codes(OutputFile& file, const Index& index) {
  file.write(npy_header(ScalarType::uint64, {index.codes.size()}));
  file.write(bytes_of(std::span(index.codes)));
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
