#include <algorithm>

#include <xxhash.h>

#include "core/hash/ground_truth.hpp"
#include "core/hash/index.hpp"
#include "core/io/binary_rows.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/subjects.hpp"

namespace urchin::test {
namespace {

/// The index cut or padded to the length that its header promises, and with the right checksum.
std::string resealed(std::string_view bytes) {
  constexpr std::size_t most = 64;  // of dimensions and of vectors, to keep the file small
  const auto dimensions = value_in<std::uint64_t>(bytes, 24);
  const auto count = value_in<std::uint64_t>(bytes, 32);
  std::string index(bytes);
  if (dimensions > most || count > most) return index;
  std::size_t end = hash::index_magic.size();
  std::uint64_t checksum = 0;
  const bool has_lengths = value_in<std::uint32_t>(bytes, 8) == 2;
  std::vector<std::size_t> parts{40};
  if (has_lengths) parts.push_back(8);
  for (std::size_t word = 0; word < (has_lengths ? std::min(value_in<std::uint32_t>(bytes, 52), 4U) : 1);
       ++word)
    parts.insert(parts.end(), {8 * hash::plane_count * dimensions, 8 * hash::plane_count, 8 * count});
  if (has_lengths) parts.insert(parts.end(), {8 * dimensions, 4 * count});
  for (const std::size_t part : parts) {
    index.resize(std::max(index.size(), end + part));
    checksum = XXH3_64bits_withSeed(&index[end], part, checksum);
    end += part;
  }
  return index.substr(0, end) + packed_bytes(checksum);
}

void use_index(const hash::Index& index) {
  static_cast<void>(hash::balance_of(index.codes));
  static_cast<void>(name_of(index.planes.kind));
  static_cast<void>(name_of(index.metric));
  static_cast<void>(whole_codes(index));
  const std::size_t dimensions = index.planes.dimensions();
  static_cast<void>(encoding_of(index.planes, std::vector<double>(dimensions, 1)));
  const hash::VectorSet base("base",
                             {dimensions, RawVector<std::uint8_t>(dimensions * index.codes.size(), 1)});
  attempted([&] { require_base(index, base, Progress()); });
}

void use_vectors(const hash::VectorSet& set) {
  const hash::Vectors all = set.read(0, set.size());
  static_cast<void>(hash::fingerprint_of(all, 0));
  std::vector<double> last(set.dimensions());
  set.read(set.size() - 1, last);
  const auto ends_with_last = [&](const auto& values) {
    return std::ranges::equal(std::span(values).last(last.size()), last,
                              [](double a, double b) { return a == b; });
  };
  expect(std::visit(ends_with_last, all.values), "a vector is the same alone and among others");
  attempted([&] {
    const hash::GroundTruth truth(set, set, set, 2);
    const double recall = truth.recall({1, 1, RawVector<hash::Match>(set.size(), hash::Match{{0, 0}, 0})});
    expect(recall >= 0 && recall <= 1, "recall is a share");
  });
}

}  // namespace

int exercise_hashing(std::string_view bytes) {
  if (bytes.starts_with(hash::index_magic)) {
    attempted([bytes] { use_index(hash::parse_index(resealed(bytes))); });
    return attempted([bytes] { static_cast<void>(hash::parse_index(bytes)); });
  }
  int accepted = 0;
  for (const char* name : {"a.bvecs", "a.fvecs", "a.ivecs"}) {  // a NumPy array is known under any name
    Notes notes;
    accepted += attempted([&] { use_vectors(hash::VectorSet(name, bytes, notes)); });
  }
  return accepted;
}

}  // namespace urchin::test
