#include "tests/support/files.hpp"

#include <QDir>
#include <algorithm>
#include <fstream>

#include "core/cloud/formats.hpp"
#include "core/error.hpp"
#include "core/io/input_file.hpp"

namespace urchin::test {

std::filesystem::path Scratch::path(std::string_view name) const {
  return std::filesystem::path(folder_.path().toStdString()) / name;
}

// NOLINTBEGIN(readability-make-member-function-const): they change the folder
std::filesystem::path Scratch::write(std::string_view name, std::string_view contents) {
  std::ofstream(path(name), std::ios::binary) << contents;
  return path(name);
}

std::filesystem::path Scratch::write(std::string_view name, const cloud::PointCloud& points) {
  Notes notes;
  cloud::CloudWriter(path(name)).write(points, Progress(), notes);
  return path(name);
}
// NOLINTEND(readability-make-member-function-const)

QStringList Scratch::names() const {
  return QDir(folder_.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
}

std::string contents_of(const std::filesystem::path& path) {
  const RawVector<char> bytes = read_file(path, Progress());
  return {bytes.begin(), bytes.end()};
}

cloud::PointCloud load(const std::filesystem::path& path) {
  Notes notes;
  return cloud::read_cloud(path, Progress(), notes);
}

QString names_of(const Table& table) {
  QStringList names;
  for (const auto& field : table.fields) names << QString::fromStdString(field->name);
  return names.join(' ');
}

bool same_fields(const Table& a, const Table& b) {
  return a.rows == b.rows &&
         std::ranges::equal(a.fields, b.fields, [](const auto& x, const auto& y) { return *x == *y; });
}

std::vector<double> values_of(const Table& table, std::string_view field) {
  const Field* const found = table.find(field);
  if (found == nullptr) throw Error("no field " + std::string(field));
  std::vector<double> values(found->value_count());
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = found->at(index);
  return values;
}

std::vector<Vec3> normals_of(const cloud::PointCloud& points) {
  const auto x = values_of(points.points, "nx");
  const auto y = values_of(points.points, "ny");
  const auto z = values_of(points.points, "nz");
  std::vector<Vec3> normals(x.size());
  for (std::size_t row = 0; row < x.size(); ++row) {
    normals[row] = {static_cast<float>(x[row]), static_cast<float>(y[row]), static_cast<float>(z[row])};
  }
  return normals;
}

std::filesystem::path cases_folder() {
  // A test program that was copied to another machine is run from a checkout there.
  const std::filesystem::path built_from = URCHIN_SOURCE_DIR "/tests/fuzz/cases";
  return std::filesystem::exists(built_from) ? built_from : "tests/fuzz/cases";
}

std::filesystem::path data_folder() {
  return qEnvironmentVariable("URCHIN_DATA", URCHIN_SOURCE_DIR "/../shared/data").toStdString();
}

}  // namespace urchin::test
