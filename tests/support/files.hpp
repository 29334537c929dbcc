#pragma once

#include <QStringList>
#include <QTemporaryDir>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/cloud/point_cloud.hpp"

namespace urchin::test {

/// A folder that goes away with its owner.
class Scratch {
 public:
  [[nodiscard]] std::filesystem::path path(std::string_view name) const;
  std::filesystem::path write(std::string_view name, std::string_view contents);
  std::filesystem::path write(std::string_view name, const cloud::PointCloud& points);
  /// Hidden files too.
  [[nodiscard]] QStringList names() const;

 private:
  QTemporaryDir folder_;
};

[[nodiscard]] std::string contents_of(const std::filesystem::path& path);
[[nodiscard]] cloud::PointCloud load(const std::filesystem::path& path);

/// The names of a table's fields, joined by spaces.
[[nodiscard]] QString names_of(const Table& table);
[[nodiscard]] bool same_fields(const Table& a, const Table& b);
[[nodiscard]] std::vector<double> values_of(const Table& table, std::string_view field);
[[nodiscard]] std::vector<Vec3> normals_of(const cloud::PointCloud& points);

/// Small files of every format, made for the fuzzer to start from, and those that it has found.
[[nodiscard]] std::filesystem::path cases_folder();

/// Other people's scans and meshes, which are not part of the repository: $URCHIN_DATA, or
/// ../shared/data beside it. The folder may be absent.
[[nodiscard]] std::filesystem::path data_folder();

}  // namespace urchin::test
