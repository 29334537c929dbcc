#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <utility>

#include <xxhash.h>

#include "core/hash/index.hpp"
#include "core/io/binary_rows.hpp"
#include "core/io/npy.hpp"
#include "core/text.hpp"

namespace urchin::hash {
namespace {

/// An index without lengths is still written as version 1.
constexpr std::uint32_t index_version = 2;

/// Follows the magic.
struct IndexHeader {
  std::uint32_t version;
  std::uint32_t kind;
  std::uint64_t seed;
  std::uint64_t dimensions;
  std::uint64_t count;
  std::uint64_t fingerprint;
};

/// Follows the header from version 2 on.
struct CodeHeader {
  std::uint32_t metric = 0;
  std::uint32_t words = 1;
};

/// Each part's hash seeds the next.
std::uint64_t checksum_of(std::span<const std::string_view> parts) {
  std::uint64_t sum = 0;
  for (const std::string_view part : parts) sum = XXH3_64bits_withSeed(part.data(), part.size(), sum);
  return sum;
}

/// All between the magic and the checksum.
std::vector<std::string_view> parts_of(const IndexHeader& header, const CodeHeader& code,
                                       const Index& index) {
  std::vector parts{bytes_of(std::span(&header, 1))};
  if (header.version > 1) parts.push_back(bytes_of(std::span(&code, 1)));
  for (std::size_t word = 0; word < index.words(); ++word) {
    const Planes& planes = index.planes_of(word);
    parts.insert(parts.end(), {bytes_of(std::span(planes.normals)), bytes_of<double>(planes.thresholds),
                               bytes_of(std::span(index.codes_of(word)))});
  }
  if (header.version > 1)
    parts.insert(parts.end(), {bytes_of(std::span(index.centre)), bytes_of(std::span(index.lengths))});
  return parts;
}

}  // namespace

Index parse_index(std::string_view bytes) {
  if (!bytes.starts_with(index_magic)) throw Error("this is not an Urchin hash index");
  const auto version = value_in<std::uint32_t>(bytes, index_magic.size());
  if (version < 1 || version > index_version)
    throw Error(std::format("the index is of version {}, and this Urchin reads up to version {}", version,
                            index_version));
  const auto header = value_in<IndexHeader>(bytes, index_magic.size());
  std::size_t offset = index_magic.size() + sizeof header;
  const bool has_lengths = version > 1;
  const auto code = has_lengths
                        ? value_in<CodeHeader>(bytes, std::exchange(offset, offset + sizeof(CodeHeader)))
                        : CodeHeader();
  if (code.metric > static_cast<std::uint32_t>(Metric::inner_product) || !std::has_single_bit(code.words) ||
      code.words > most_words || header.dimensions < 1 || header.dimensions > most_dimensions ||
      header.count < 1 || header.count > most_vectors ||
      header.kind > static_cast<std::uint32_t>(PlaneKind::own))
    throw Error("the index is damaged: its header makes no sense");
  const std::size_t size = offset +
                           8 * (code.words * (plane_count * (header.dimensions + 1) + header.count) + 1) +
                           (has_lengths ? 8 * header.dimensions + 4 * header.count : 0);
  if (bytes.size() != size) {
    throw Error(std::format("the index is {}: it should have {}, and has {}",
                            bytes.size() < size ? "cut short" : "damaged", counted(size, "byte"),
                            grouped(bytes.size())));
  }

  const auto take = [&](auto& values) {
    offset += bytes.copy(reinterpret_cast<char*>(values.data()), std::span(values).size_bytes(), offset);
    return std::ranges::all_of(values,
                               [](auto value) { return std::abs(static_cast<double>(value)) < 1e100; });
  };
  bool is_finite = true;
  const auto take_word = [&] {
    CodeWord word{{static_cast<PlaneKind>(header.kind), header.seed,
                   std::vector<double>(plane_count * header.dimensions)},
                  RawVector<Code>(header.count)};
    is_finite &= take(word.planes.normals);
    is_finite &= take(word.planes.thresholds);
    take(word.codes);
    return word;
  };
  CodeWord first = take_word();
  Index index{std::move(first.planes), std::move(first.codes), header.fingerprint,
              static_cast<Metric>(code.metric)};
  while (index.words() < code.words) index.further.push_back(take_word());
  if (has_lengths) {
    index.centre.resize(header.dimensions);
    index.lengths.resize(header.count);
    is_finite &= take(index.centre);
    is_finite &= take(index.lengths);
  }
  if (value_in<std::uint64_t>(bytes, offset) != checksum_of(parts_of(header, code, index)))
    throw Error("the index is damaged: its checksum is wrong");
  if (!is_finite) throw Error("the index is damaged: its planes or its lengths are not finite");
  return index;
}

Index read_index(const std::filesystem::path& path, const Progress& progress) {
  return about_file(path, [&] {
    const RawVector<char> bytes = read_file(path, progress);
    return parse_index({bytes.data(), bytes.size()});
  });
}

void write_index(OutputFile& file, const Index& index) {
  const IndexHeader header{index.centre.empty() ? 1 : index_version,
                           static_cast<std::uint32_t>(index.planes.kind),
                           index.planes.seed,
                           index.planes.dimensions(),
                           index.codes.size(),
                           index.fingerprint};
  const CodeHeader code{static_cast<std::uint32_t>(index.metric), static_cast<std::uint32_t>(index.words())};
  const auto parts = parts_of(header, code, index);
  const std::uint64_t checksum = checksum_of(parts);
  file.write(index_magic);
  for (const std::string_view part : parts) file.write(part);
  file.write(bytes_of(std::span(&checksum, 1)));
}

void write_codes(OutputFile& file, const Index& index) {
  const std::size_t rows = index.codes.size();
  file.write(index.words() == 1 ? npy_header(ScalarType::uint64, {rows})
                                : npy_header(ScalarType::uint64, {rows, index.words()}));
  file.write(bytes_of<Code>(whole_codes(index)));
}

}  // namespace urchin::hash
