#include "core/cloud/formats/laz_chunks.hpp"

#include <algorithm>

#include "core/io/binary_rows.hpp"

namespace urchin::cloud {
namespace {

/// Erased flash memory reads as bytes of all ones. They decode to a model's last symbol again and again.
/// For GPS times that symbol means "try another sequence", and LASzip recurses until its stack is full.
constexpr std::size_t erased_run = 64;

bool has_ones(std::string_view bytes, std::size_t run) {
  return std::search_n(bytes.begin(), bytes.end(), run, '\xFF') != bytes.end();
}

/// An arithmetic code is below its first interval's length, which is four bytes of ones.
bool is_impossible_code(std::string_view code) { return has_ones(code.substr(0, 4), 4); }

/// In formats 6 to 8 a chunk is a plain point, a count, the sizes of its layers and then those
/// layers. LASzip takes memory for a layer without checking its size.
void check_layered_chunks(std::string_view chunks, std::size_t point_bytes, const LasHeader& header) {
  constexpr std::size_t time_layer = 8;
  const std::size_t layers =
      9 + static_cast<std::size_t>(header.format - 6) + (header.has_waveforms ? 1 : 0) + header.extra_bytes;
  for (std::size_t points = 0, at = 0; points < header.points;) {
    const std::size_t sizes = at + point_bytes + 4;
    at = sizes + 4 * layers;
    bool is_damaged = at > chunks.size();
    for (std::size_t layer = 0; layer < layers && !is_damaged; ++layer) {
      const std::size_t size = value_in<std::uint32_t>(chunks, sizes + 4 * layer);
      const std::string_view code = chunks.substr(at, size);
      is_damaged = code.size() < size || is_impossible_code(code) ||
                   (layer == time_layer && has_ones(code, erased_run));
      at += size;
    }
    if (is_damaged) throw Error("the compressed data is damaged after " + counted(points, "point"));
    points += value_in<std::uint32_t>(chunks, sizes - 4);
  }
}

}  // namespace

std::size_t checked_chunk_table(std::string_view contents, std::size_t start, std::size_t point_bytes,
                                const LasHeader& header) {
  const auto laszip = std::ranges::find(header.records, "laszip encoded", &LasRecord::user);
  if (laszip == header.records.end())
    throw Error("the points are compressed, but the record that says how is missing");
  auto table = value_in<std::uint64_t>(contents, start);
  if (table == ~std::uint64_t{0}) table = value_in<std::uint64_t>(contents, contents.size() - 8);
  const auto [version, count] = value_in<std::array<std::uint32_t, 2>>(contents, table);
  if (table < start + 8 || version != 0 || count > (table - start) / 20 ||
      is_impossible_code(contents.substr(table + 8)))
    throw Error("the table of compressed chunks is damaged");
  const std::size_t chunk_points = value_in<std::uint32_t>(laszip->data, 12);
  // Even identical points take some hundredths of a bit each.
  const std::size_t room = std::min(count * chunk_points, (table - start) * 1000);
  if (header.points > room)
    throw Error("the file promises " + counted(header.points, "point") + ", but has room for " +
                grouped(room) + " at most");
  const std::string_view chunks = contents.substr(start + 8, table - start - 8);
  if (header.format >= 6) {
    check_layered_chunks(chunks, point_bytes, header);
  } else if (has_ones(chunks, point_bytes + erased_run)) {  // the plain point that starts a chunk may be ones
    throw Error("the compressed data is damaged: part of it has been erased");
  }
  return table;
}

}  // namespace urchin::cloud
