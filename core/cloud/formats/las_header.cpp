#include "core/cloud/formats/las_header.hpp"

#include <algorithm>
#include <cmath>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/laz_chunks.hpp"
#include "core/io/binary_rows.hpp"

namespace urchin::cloud {
namespace {

/// By point format.
constexpr std::array<std::size_t, 11> las_point_bytes{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
constexpr std::array<int, 11> formats_without_waveforms{0, 1, 2, 3, 1, 3, 6, 7, 8, 6, 8};

std::string padded_text(std::string_view bytes, std::size_t offset, std::size_t size) {
  const std::string_view text = bytes_at(bytes, offset, size);
  return std::string(trimmed(text.substr(0, text.find('\0'))));
}

void read_records(const ByteSource& bytes, std::size_t offset, std::size_t count, bool extended,
                  LasHeader& header) {
  const std::size_t header_bytes = extended ? 60 : 54;
  RawVector<char> head_room;
  RawVector<char> data_room;
  for (std::size_t index = 0; index < count; ++index) {
    const std::string_view head = bytes.at(offset, header_bytes, head_room);
    const std::size_t size = extended ? value_in<std::uint64_t>(head, 20) : value_in<std::uint16_t>(head, 20);
    header.records.push_back({.user = padded_text(head, 2, 16),
                              .id = value_in<std::uint16_t>(head, 18),
                              .description = padded_text(head, header_bytes - las_name_bytes, las_name_bytes),
                              .data = std::string(bytes.at(offset + header_bytes, size, data_room)),
                              .extended = extended,
                              .offset = offset});
    offset += header_bytes + size;
  }
}

/// LAS 1.4 has two counts, and says to trust the older one if it is not zero.
void count_points(std::string_view contents, LasHeader& header) {
  const std::size_t legacy = value_in<std::uint32_t>(contents, 107);
  const std::size_t modern = header.minor_version == 4 ? value_in<std::uint64_t>(contents, 247) : 0;
  header.points = legacy > 0 ? legacy : modern;
  if (modern != header.points) header.disputed_points = modern;
}

/// It has eight bytes, whatever the size of its type.
double no_data_in(std::string_view descriptor, std::size_t index, ScalarType type) {
  const std::size_t place = 40 + 8 * index;
  if (type == ScalarType::float32) return static_cast<float>(value_in<double>(descriptor, place));
  if (type == ScalarType::float64) return value_in<double>(descriptor, place);
  return load_number(type, bytes_at(descriptor, place, 8).data());
}

std::size_t bytes_of_extras(const std::vector<LasExtra>& extras) {
  std::size_t bytes = 0;
  for (const LasExtra& extra : extras) bytes += size_of(extra.type);
  return bytes;
}

void append_extras(std::string_view descriptor, std::vector<LasExtra>& extras) {
  using enum ScalarType;
  constexpr std::array types{uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64};
  const std::size_t code = value_in<std::uint8_t>(descriptor, 2);
  const std::size_t options = value_in<std::uint8_t>(descriptor, 3);
  std::string name = padded_text(descriptor, 4, las_name_bytes);
  std::ranges::replace_if(name, [](char character) { return character > 0 && character < ' '; }, '_');
  if (name.empty()) name = "extra";
  if (code > 30) throw Error("the extra bytes " + excerpt(name) + " have an unknown type");

  // Type 0 is a run of plain bytes; 11 to 30 are pairs and triples.
  const std::size_t count = code == 0 ? options : (code + 9) / 10;
  for (std::size_t index = 0; index < count; ++index) {
    LasExtra extra{name, code == 0 ? uint8 : types.at((code - 1) % 10)};
    const bool is_normal = count == 3 && spelling_of(name).starts_with("normal");
    if (count > 1)
      extra.name += '_' + (is_normal ? std::string(position_names.at(index)) : std::to_string(index));
    if (code != 0 && (options & 1U) != 0) extra.no_data = no_data_in(descriptor, index, extra.type);
    if (code != 0 && (options & 8U) != 0) extra.scale = value_in<double>(descriptor, 112 + 8 * index);
    if (code != 0 && (options & 16U) != 0) extra.offset = value_in<double>(descriptor, 136 + 8 * index);
    extras.push_back(extra);
  }
}

}  // namespace

std::size_t LasHeader::record_bytes() const {
  return las_point_bytes.at(static_cast<std::size_t>(format)) + extra_bytes;
}

LasHeader parse_las_header(const ByteSource& file) {
  constexpr std::size_t longest_header = 375;
  RawVector<char> header_room;
  const std::string_view contents = file.up_to(0, longest_header, header_room);
  if (!contents.starts_with("LASF")) throw Error("this is not a LAS file: it does not start with LASF");
  LasHeader header{.identity = std::string(bytes_at(contents, 0, las_identity_bytes)),
                   .minor_version = value_in<std::uint8_t>(contents, 25)};
  if (contents[24] != 1 || header.minor_version > 4) throw Error("only LAS 1.0 to 1.4 can be read");
  const auto format_byte = value_in<std::uint8_t>(contents, 104);
  const std::size_t format = format_byte & 0x3FU;
  if (format >= las_point_bytes.size())
    throw Error("point format " + std::to_string(format) + " cannot be read; formats 0 to 10 can");
  header.format = formats_without_waveforms.at(format);
  header.has_waveforms = std::cmp_not_equal(header.format, format);
  if (header.has_waveforms) header.identity[6] &= ~6;  // the flags that say where they are kept
  header.compressed = format_byte != format;
  const std::size_t point_bytes = value_in<std::uint16_t>(contents, 105);
  if (point_bytes < las_point_bytes.at(format))
    throw Error("points of " + counted(point_bytes, "byte") + " are too short for their format");
  header.extra_bytes = point_bytes - las_point_bytes.at(format);
  count_points(contents, header);
  require_point_count(header.points);
  header.scale = value_in<std::array<double, 3>>(contents, 131);
  header.offset = value_in<std::array<double, 3>>(contents, 155);
  header.bounds = value_in<decltype(header.bounds)>(contents, 179);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!std::isnormal(header.scale.at(axis)) || !std::isfinite(header.offset.at(axis)))
      throw Error("the header's scale or offset is zero or not finite");
  }

  const std::size_t start = value_in<std::uint32_t>(contents, 96);
  header.points_start = start;
  header.stored_bytes = point_bytes;
  RawVector<char> records_room;
  read_records(ByteSource(file.at(0, start, records_room)), value_in<std::uint16_t>(contents, 94),
               value_in<std::uint32_t>(contents, 100), false, header);
  std::size_t end = file.size();
  if (header.minor_version == 4 && value_in<std::uint32_t>(contents, 243) > 0) {
    end = std::max<std::size_t>(value_in<std::uint64_t>(contents, 235), start);
    read_records(file, end, value_in<std::uint32_t>(contents, 243), true, header);
  }
  if (!header.compressed) {
    if (header.points > (end - start) / point_bytes) fail_promise(header.points, (end - start) / point_bytes);
  } else if (header.points > 0) {
    header.chunk_table = checked_chunk_table(file, header);
  }
  return header;
}

std::vector<LasExtra> las_extras(const LasHeader& header) {
  std::vector<LasExtra> extras;
  for (const LasRecord& record : header.records) {
    if (!record.is_extra_bytes() || header.extra_bytes == 0) continue;
    std::vector<LasExtra> more = extras;
    for (std::string_view descriptors = record.data;
         descriptors.size() >= las_extra_descriptor_bytes && more.size() <= most_fields;
         descriptors.remove_prefix(las_extra_descriptor_bytes)) {
      append_extras(descriptors, more);
    }
    // Programs that add a field may add a record for it, and others leave a stale copy of the first.
    if (extras.empty() || bytes_of_extras(more) <= header.extra_bytes) extras = std::move(more);
  }
  std::size_t described = bytes_of_extras(extras);
  if (described > header.extra_bytes) {
    throw Error("the header describes " + counted(described, "extra byte") + ", but the points have " +
                grouped(header.extra_bytes));
  }
  for (; described < header.extra_bytes; ++described)
    extras.push_back({"extra_byte_" + std::to_string(described), ScalarType::uint8});
  if (extras.size() > most_fields)
    throw Error("a point has more than the limit of " + counted(most_fields, "field"));
  return extras;
}

}  // namespace urchin::cloud
