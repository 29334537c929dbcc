#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/byte_source.hpp"
#include "core/table.hpp"

// LASzip reads the points of LAS files. Their headers are read here as well, to refuse impossible ones before
// LASzip sees them, and to keep what writing the file again needs.

namespace urchin::cloud {

/// A variable-length record.
struct LasRecord {
  std::string user;
  std::uint16_t id = 0;
  std::string description{};
  std::string data{};
  bool extended = false;   ///< It lies after the points.
  std::size_t offset = 0;  ///< Of its own header, in the file.

  [[nodiscard]] bool is_coordinate_system() const { return user == "LASF_Projection" || user == "liblas"; }
  [[nodiscard]] bool is_extra_bytes() const { return user == "LASF_Spec" && id == 4; }
  /// It describes how this one file is stored, and would be wrong in another.
  [[nodiscard]] bool is_storage() const {
    const bool is_index = user == "LAStools" && id == 30;
    const bool is_of_waveforms = user == "LASF_Spec" && ((id >= 100 && id < 355) || id == 65535);
    return user == "laszip encoded" || user == "copc" || is_index || is_of_waveforms || is_extra_bytes();
  }
  [[nodiscard]] bool is_users_own() const { return !is_coordinate_system() && !is_storage(); }
};

/// The id of the record that holds a coordinate system as WKT.
inline constexpr std::uint16_t las_wkt_record = 2112;
inline constexpr std::size_t las_identity_bytes = 94;

struct LasHeader {
  std::string identity{};  ///< The header's bytes up to its size: ids, flags, versions and the date.
  int minor_version = 4;
  int format = 6;  ///< For one with waveforms, the format that is the same without them.
  bool has_waveforms = false;
  std::size_t points = 0;
  std::size_t extra_bytes = 0;  ///< In each point, beyond those of its format.
  std::array<double, 3> scale{};
  std::array<double, 3> offset{};
  std::vector<LasRecord> records{};
  bool compressed = false;
  std::size_t points_start = 0;
  std::size_t stored_bytes = 0;  ///< Of one point, with any waveform.
  std::size_t chunk_table = 0;   ///< Its place in the file, which is where compressed points end.
  std::array<std::array<double, 2>, 3> bounds{};  ///< For each axis, the most and then the least.
  std::size_t disputed_points = 0;                ///< The other count of LAS 1.4, if it differs.

  /// Of one point, without a waveform.
  [[nodiscard]] std::size_t record_bytes() const;
};

[[nodiscard]] LasHeader parse_las_header(const ByteSource& file);

/// A value in each point's extra bytes.
struct LasExtra {
  std::string name;
  ScalarType type;
  double scale = 1;
  double offset = 0;
  std::optional<double> no_data{};  ///< The stored number that stands for a missing value.
};

inline constexpr std::size_t las_extra_descriptor_bytes = 192;
inline constexpr std::size_t las_name_bytes = 32;

/// Covers all of `header.extra_bytes`; those that no record describes come one by one.
[[nodiscard]] std::vector<LasExtra> las_extras(const LasHeader& header);

}  // namespace urchin::cloud
