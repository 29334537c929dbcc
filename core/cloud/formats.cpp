#include "core/cloud/formats.hpp"

#include <algorithm>

#include "core/cloud/ply.hpp"
#include "core/cloud/xyz.hpp"
#include "core/error.hpp"
#include "core/io/input_file.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

using Extensions = std::vector<std::string_view> Format::*;

const Format& format_by_extension(const std::filesystem::path& path, Extensions extensions,
                                  const std::string& verb) {
  const std::string extension = lower_case(path.extension().string());
  std::string known;
  for (const Format& format : formats()) {
    for (const std::string_view candidate : format.*extensions) {
      if (candidate == extension) return format;
      known += (known.empty() ? "" : ", ") + std::string(candidate);
    }
  }
  const std::string what = extension.empty() ? "a file with no extension" : excerpt(extension) + " files";
  throw FileError(path, "Urchin cannot " + verb + " " + what + "; it " + verb + "s " + known);
}

const Format& format_to_read(const std::filesystem::path& path, std::string_view contents) {
  for (const Format& format : formats()) {
    if (!format.magic.empty() && contents.starts_with(format.magic)) return format;
  }
  return format_by_extension(path, &Format::read_extensions, "read");
}

const Format& format_to_write(const std::filesystem::path& path) {
  return path.has_extension() ? format_by_extension(path, &Format::write_extensions, "write")
                              : formats().front();
}

}  // namespace

std::span<const Format> formats() {
  static const std::vector<Format> all{
      {"PLY", "ply", {".ply"}, {".ply"}, read_ply, write_ply},
      {"XYZ text", "", {".xyz", ".txt", ".csv", ".asc", ".pwn"}, {".xyz", ".txt"}, read_xyz, write_xyz},
  };
  return all;
}

PointCloud read_cloud(const std::filesystem::path& path, const Progress& progress, Notes& notes) {
  return about_file(path, [&] {
    const RawVector<char> bytes = read_file(path, progress);
    if (bytes.empty()) throw Error("the file is empty");
    const std::string_view contents(bytes.data(), bytes.size());
    PointCloud cloud = format_to_read(path, contents).read(contents, progress, notes);
    if (cloud.size() == 0) throw Error("the file holds no points");
    if (cloud.size() > most_points) throw Error("the file holds more than " + counted(most_points, "point"));
    static_cast<void>(cloud.coordinates());
    return cloud;
  });
}

CloudWriter::CloudWriter(const std::filesystem::path& path, Encoding encoding)
    : format_(format_to_write(path)), encoding_(encoding), file_(path) {}

void CloudWriter::write(const PointCloud& cloud, const Progress& progress, Notes& notes) {
  about_file(file_.path(), [&] { format_.write(file_, cloud, encoding_, progress, notes); });
  progress.throw_if_cancelled();
  file_.commit();
}

}  // namespace urchin::cloud
