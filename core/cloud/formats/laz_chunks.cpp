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
void check_layered_chunks(const ByteSource& file, const LasHeader& header, const Progress& progress) {
  constexpr std::size_t time_layer = 8;
  const std::size_t layers =
      9 + static_cast<std::size_t>(header.format - 6) + (header.has_waveforms ? 1 : 0) + header.extra_bytes;
  RawVector<char> sizes_room;
  RawVector<char> code_room;
  for (std::size_t points = 0, at = header.points_start + 8; points < header.points;) {
    progress.throw_if_cancelled();
    const std::string_view sizes = file.up_to(at + header.stored_bytes, 4 + 4 * layers, sizes_room);
    at += header.stored_bytes + 4 + 4 * layers;
    bool is_damaged = at > header.chunk_table;
    for (std::size_t layer = 0; layer < layers && !is_damaged; ++layer) {
      const std::size_t size = value_in<std::uint32_t>(sizes, 4 + 4 * layer);
      const std::size_t checked = layer == time_layer ? size : std::min<std::size_t>(size, 4);
      const std::string_view code = file.up_to(at, checked, code_room);
      at += size;
      is_damaged = at > header.chunk_table || is_impossible_code(code) || has_ones(code, erased_run);
    }
    if (is_damaged) throw Error("the compressed data is damaged after " + counted(points, "point"));
    points += value_in<std::uint32_t>(sizes, 0);
  }
}

void check_for_erasure(const ByteSource& file, const LasHeader& header, const Progress& progress) {
  constexpr std::size_t window = std::size_t{4} << 20U;
  const std::size_t run =
      header.stored_bytes + erased_run;  // the plain point that starts a chunk may be ones
  RawVector<char> room;
  for (std::size_t at = header.points_start + 8; at < header.chunk_table; at += window) {
    progress.throw_if_cancelled();
    if (has_ones(file.at(at, std::min(window + run, header.chunk_table - at), room), run))
      throw Error("the compressed data is damaged: part of it has been erased");
  }
}

}  // namespace

std::size_t checked_chunk_table(const ByteSource& file, const LasHeader& header) {
  const std::size_t start = header.points_start;
  RawVector<char> code_room;
  const auto laszip = std::ranges::find(header.records, "laszip encoded", &LasRecord::user);
  if (laszip == header.records.end())
    throw Error("the points are compressed, but the record that says how is missing");
  auto table = file.value_at<std::uint64_t>(start);
  if (table == ~std::uint64_t{0}) table = file.value_at<std::uint64_t>(file.size() - 8);
  const auto [version, count] = file.value_at<std::array<std::uint32_t, 2>>(table);
  if (table < start + 8 || version != 0 || count > (table - start) / 20 ||
      is_impossible_code(file.up_to(table + 8, 4, code_room)))
    throw Error("the table of compressed chunks is damaged");
  const std::size_t chunk_points = value_in<std::uint32_t>(laszip->data, 12);
  // Even identical points take some hundredths of a bit each.
  const std::size_t room = std::min(count * chunk_points, (table - start) * 1000);
  if (header.points > room)
    throw Error("the file promises " + counted(header.points, "point") + ", but has room for " +
                grouped(room) + " at most");
  return table;
}

void check_chunks(const ByteSource& file, const LasHeader& header, const Progress& progress) {
  if (!header.compressed || header.points == 0) return;
  header.format >= 6 ? check_layered_chunks(file, header, progress)
                     : check_for_erasure(file, header, progress);
}

}  // namespace urchin::cloud
