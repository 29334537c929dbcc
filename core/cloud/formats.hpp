#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "core/cloud/point_cloud.hpp"
#include "core/io/output_file.hpp"
#include "core/io/table_writer.hpp"
#include "core/progress.hpp"

namespace urchin::cloud {

struct Format {
  std::string_view name;
  std::string_view magic;  ///< What its files start with; empty when only the extension tells.
  std::vector<std::string_view> read_extensions;
  std::vector<std::string_view> write_extensions;
  PointCloud (*read)(std::string_view contents, const Progress&, Notes&);
  void (*write)(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
};

/// Every format, the default first.
[[nodiscard]] std::span<const Format> formats();

/// Never returns an empty cloud. Errors name the file.
[[nodiscard]] PointCloud read_cloud(const std::filesystem::path& path, const Progress& progress,
                                    Notes& notes);

/// A cloud's destination, in the format that its extension names.
class CloudWriter {
 public:
  /// Throws at once for an unknown extension or a path that cannot be written.
  /// `encoding` matters where the format has both.
  explicit CloudWriter(const std::filesystem::path& path, Encoding encoding = Encoding::binary);

  /// Call once. The file appears, whole, when this returns.
  void write(const PointCloud& cloud, const Progress& progress, Notes& notes);

 private:
  const Format& format_;
  Encoding encoding_;
  OutputFile file_;
};

}  // namespace urchin::cloud
