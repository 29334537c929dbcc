#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/table.hpp"

// LASzip reads the points of LAS files, and PDAL writes them. Their headers are read here as well, to
// refuse impossible ones before LASzip sees them, and to keep what PDAL would rename or rewrite.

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
    return user == "laszip encoded" || user == "copc" || user == "LAStools" || is_extra_bytes();
  }
  [[nodiscard]] bool is_users_own() const { return !is_coordinate_system() && !is_storage(); }
};

inline constexpr std::size_t las_identity_bytes = 94;

struct LasHeader {
  std::string identity{};  ///< The header's bytes up to its size: ids, flags, versions and the date.
  int minor_version = 4;
  int format = 6;
  std::size_t points = 0;
  std::size_t extra_bytes = 0;  ///< In each point, beyond those of its format.
  std::array<double, 3> scale{};
  std::array<double, 3> offset{};
  std::vector<LasRecord> records{};
  bool compressed = false;
  std::size_t chunk_table = 0;  ///< Its place in the file, which is where compressed points end.
  std::array<std::array<double, 2>, 3> bounds{};  ///< For each axis, the most and then the least.
};

[[nodiscard]] LasHeader parse_las_header(std::string_view contents);

/// A value in each point's extra bytes.
struct LasExtra {
  std::string name;
  ScalarType type;
  double scale = 1;
  double offset = 0;
};

inline constexpr std::size_t las_extra_descriptor_bytes = 192;
inline constexpr std::size_t las_name_bytes = 32;

/// Covers all of `header.extra_bytes`; those that no record describes come one by one.
[[nodiscard]] std::vector<LasExtra> las_extras(const LasHeader& header);

}  // namespace urchin::cloud
