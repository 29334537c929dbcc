// From a file's name to its writer.

#include <algorithm>
#include <array>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/portable.hpp"
#include "core/io/extension.hpp"
#include "core/io/gzip.hpp"
#include "core/io/standard_stream.hpp"

namespace urchin::cloud {

struct WriteFormat {
  std::string_view extension;
  Write write;
  TargetLimits limits;
  std::optional<TypedFormat> typed{};
};

namespace {

constexpr TargetLimits text_limits{.name = "Text", .text = true, .wide_integers = true};
constexpr TargetLimits las_limits{.name = "LAS", .wide_integers = true, .las_header = true};

constexpr TargetLimits mesh_limits(std::string_view name) {
  return {.name = name, .wide_integers = true, .faces = true};
}

constexpr std::array<WriteFormat, 14> write_formats{{
    {".ply", write_ply, ply_limits, TypedFormat::ply},
    {".pcd",
     write_pcd,
     {.name = "PCD", .lists = ListSupport::even, .scans = ScanSupport::one, .wide_integers = true},
     TypedFormat::pcd},
    {".las", write_las, las_limits},
    {".laz", write_laz, las_limits},
    {".copc.laz", write_copc, las_limits},
    {".csv", write_csv, text_limits},
    {".tsv", write_tsv, text_limits},
    {".xyz", write_xyz, text_limits},
    {".txt", write_xyz, text_limits},
    {".asc", write_xyz, text_limits},
    {".obj", write_obj, mesh_limits("OBJ")},
    {".off", write_off, mesh_limits("OFF")},
    {".stl", write_stl, mesh_limits("STL")},
    {".glb", write_glb, mesh_limits("GLB")},
}};

const WriteFormat& format_to_write(const std::filesystem::path& path, const WriteOptions& options) {
  const std::filesystem::path name = is_standard_stream(path) && !options.format.empty()
                                         ? std::filesystem::path("out." + options.format)
                                         : without_gz(path);
  if (!name.has_extension()) return write_formats.front();
  for (const std::string& extension : {extension_of(name.stem()) + extension_of(name), extension_of(name)}) {
    const auto* const format = std::ranges::find(write_formats, extension, &WriteFormat::extension);
    if (format != write_formats.end()) return *format;
  }
  throw FileError(path, unknown_extension(name, "write", writable_extensions()));
}

PointCloud fitted_to(const WriteFormat& format, const PointCloud& cloud, bool portable, Notes& notes) {
  if (!format.typed) return within_limits(cloud, format.limits, notes);
  if (!portable) {
    add_portability_notes(cloud, *format.typed, notes);
    return within_limits(cloud, format.limits, notes);
  }
  TargetLimits plainest = format.limits;
  plainest.wide_integers = false;
  return with_portable_types(within_limits(cloud, plainest, notes), *format.typed, notes);
}

}  // namespace

Write writer_for(const std::filesystem::path& path, const WriteOptions& options) {
  return format_to_write(path, options).write;
}

PointCloud fitted_for(const std::filesystem::path& path, const WriteOptions& options, const PointCloud& cloud,
                      Notes& notes) {
  return fitted_to(format_to_write(path, options), cloud, options.portable, notes);
}

std::vector<std::string_view> writable_extensions() {
  std::vector<std::string_view> extensions(write_formats.size());
  std::ranges::transform(write_formats, extensions.begin(), &WriteFormat::extension);
  return extensions;
}

CloudWriter::CloudWriter(const std::filesystem::path& path, Encoding encoding)
    : CloudWriter(path, WriteOptions{.encoding = encoding}) {}

CloudWriter::CloudWriter(const std::filesystem::path& path, WriteOptions options)
    : format_(format_to_write(path, options)), options_(std::move(options)), file_(path) {}

void CloudWriter::write(const PointCloud& cloud, const Progress& progress, Notes& notes) {
  commit_together({&fill(cloud, progress, notes)}, progress);
}

OutputFile& CloudWriter::fill(const PointCloud& cloud, const Progress& progress, Notes& notes) {
  about_file(file_.path(), [&] {
    const PointCloud fitted = fitted_to(format_, cloud, options_.portable, notes);
    if (without_gz(file_.path()) == file_.path()) {
      format_.write(file_, fitted, options_.encoding, progress, notes);
      return;
    }
    OutputFile in_memory(standard_stream);  // and never committed
    format_.write(in_memory, fitted, options_.encoding, progress, notes);
    write_gzip(InputFile(in_memory.name_of_descriptor()), file_, progress);
  });
  return file_;
}

}  // namespace urchin::cloud
