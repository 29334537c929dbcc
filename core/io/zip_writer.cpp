// The records are those of PKWARE's APPNOTE.TXT, sections 4.3.7, 4.3.12 to 4.3.16 and 4.5.3.

#include "core/io/zip_writer.hpp"

#include <cstdint>

#include <libdeflate.h>
#include <tbb/parallel_for.h>

#include "core/io/binary_rows.hpp"

namespace urchin {
namespace {

constexpr std::uint16_t zip64_version = 45;
constexpr std::uint32_t see_zip64 = 0xFFFFFFFF;

/// The part that an entry's own header and its record in the directory have in common.
std::string common_fields(const ZipEntry& entry, std::uint32_t checksum, const std::string& extra) {
  constexpr std::uint16_t none = 0;  // flags, compression, time of day
  constexpr std::uint16_t first_of_1980 = 0x21;
  return packed_bytes(zip64_version, none, none, none, first_of_1980, checksum, see_zip64, see_zip64,
                      static_cast<std::uint16_t>(entry.name.size()),
                      static_cast<std::uint16_t>(extra.size()));
}

std::string zip64_extra(const std::string& fields) {
  return packed_bytes(std::uint16_t{1}, static_cast<std::uint16_t>(fields.size())) + fields;
}

std::string end_records(std::uint64_t entries, std::uint64_t directory_size, std::uint64_t directory_start) {
  constexpr std::uint32_t disk = 0;
  constexpr std::uint16_t see_zip64_count = 0xFFFF;
  return packed_bytes(0x06064B50U, std::uint64_t{44}, zip64_version, zip64_version, disk, disk, entries,
                      entries, directory_size, directory_start) +
         packed_bytes(0x07064B50U, disk, directory_start + directory_size, 1U) +
         packed_bytes(0x06054B50U, disk, see_zip64_count, see_zip64_count, see_zip64, see_zip64,
                      std::uint16_t{0});
}

}  // namespace

void write_zip(OutputFile& file, const std::vector<ZipEntry>& entries, const Progress& progress) {
  constexpr std::size_t piece = std::size_t{16} << 20U;
  std::vector<std::uint32_t> checksums(entries.size());
  tbb::parallel_for(std::size_t{0}, entries.size(), [&](std::size_t index) {
    const ZipEntry& entry = entries[index];
    checksums[index] = libdeflate_crc32(0, entry.head.data(), entry.head.size());
    if (!entry.body.empty())
      checksums[index] = libdeflate_crc32(checksums[index], entry.body.data(), entry.body.size());
  });
  std::size_t total = 0;
  for (const ZipEntry& entry : entries) total += entry.body.size();

  std::string directory;
  std::uint64_t offset = 0;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const ZipEntry& entry = entries[index];
    const std::uint64_t size = entry.head.size() + entry.body.size();
    const std::string sizes = zip64_extra(packed_bytes(size, size));
    const std::string header =
        packed_bytes(0x04034B50U) + common_fields(entry, checksums[index], sizes) + entry.name + sizes;
    file.write(header + entry.head);
    for (std::size_t first = 0; first < entry.body.size(); first += piece) {
      progress.advance(std::min(offset + first, total), total);
      file.write(entry.body.substr(first, piece));
    }
    const std::string place = zip64_extra(packed_bytes(size, size, offset));
    constexpr std::size_t unused = 10;  // the comment's length, the disk and the attributes
    directory += packed_bytes(0x02014B50U, zip64_version) + common_fields(entry, checksums[index], place) +
                 std::string(unused, '\0') + packed_bytes(see_zip64) + entry.name + place;
    offset += header.size() + size;
  }
  file.write(directory + end_records(entries.size(), directory.size(), offset));
}

}  // namespace urchin
