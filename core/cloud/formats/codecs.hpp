#pragma once

#include "core/cloud/formats.hpp"
#include "core/cloud/pieces.hpp"
#include "core/error.hpp"
#include "core/io/byte_source.hpp"
#include "core/io/text_lines.hpp"
#include "core/text.hpp"

// The readers and writers behind formats.hpp. Their errors do not name the file; their caller does.

namespace urchin::cloud {

struct Input {
  std::string_view contents;
  const ReadOptions& options;
  const Progress& progress;
  Notes& notes;
};

using Read = PointCloud (*)(const Input&);

/// Gets a cloud that is already within its format's TargetLimits.
using Write = void (*)(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);

PointCloud read_bin(const Input& input);
PointCloud read_e57(const Input& input);
PointCloud read_esri_grid(const Input& input);
PointCloud read_las(const Input& input);
PointCloud read_npy(const Input& input);
PointCloud read_obj(const Input& input);
PointCloud read_off(const Input& input);
PointCloud read_pcd(const Input& input);
PointCloud read_ply(const Input& input);
PointCloud read_pts(const Input& input);
PointCloud read_ptx(const Input& input);
PointCloud read_stl(const Input& input);
PointCloud read_text(const Input& input);

/// The file's chunks must have been checked.
[[nodiscard]] PointCloud read_las_rows(const ByteSource& file, const std::shared_ptr<const LasHeader>& header,
                                       RowRun rows, const Progress& progress, Notes& notes);

/// What every cloud has done to it once its format's reader has made it.
void complete(PointCloud& cloud, const ReadOptions& options, Notes& notes);

[[nodiscard]] bool is_binary_stl(std::string_view contents);
[[nodiscard]] bool is_esri_grid(std::string_view contents);
[[nodiscard]] TextPreview preview_bin(std::string_view contents);
[[nodiscard]] TextPreview preview_npy(std::string_view contents, const Progress& progress);
[[nodiscard]] TextPreview preview_table(std::string_view contents, bool is_pts);

void write_copc(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_csv(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_glb(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_las(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_laz(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_obj(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_off(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_pcd(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_ply(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_stl(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_tsv(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);
void write_xyz(OutputFile&, const PointCloud&, Encoding, const Progress&, Notes&);

/// The writer for that destination, and the cloud as that is to get it.
[[nodiscard]] Write writer_for(const std::filesystem::path& path, const WriteOptions& options);
[[nodiscard]] PointCloud fitted_for(const std::filesystem::path& path, const WriteOptions& options,
                                    const PointCloud& cloud, Notes& notes);

/// Of a cloud whose fields need have no values.
void write_ply_header(OutputFile& file, const PointCloud& cloud, Encoding encoding, Notes& notes);

/// For a mesh format: names the fields that are in none of the `kept` lists.
void note_other_fields(const std::string& format, const PointCloud& cloud,
                       std::initializer_list<std::vector<const Field*>> kept, Notes& notes);

/// `verb` is "read" or "write".
[[nodiscard]] inline std::string unknown_extension(const std::filesystem::path& path, const std::string& verb,
                                                   const std::vector<std::string_view>& extensions) {
  std::string known;
  for (const std::string_view extension : extensions) known.append(" ").append(extension);
  const std::string what =
      path.has_extension() ? excerpt(path.extension().string()) + " files" : "a file with no extension";
  return "Urchin cannot " + verb + " " + what + " as a point cloud; it " + verb + "s" + known;
}

inline void report_lines(const TextLines& lines, const Progress& progress) {
  if (lines.number() % 16384 == 0) progress.advance(lines.position(), lines.size());
}

inline void require_point_count(std::size_t count) {
  if (count > most_points)
    throw Error("the file promises " + counted(count, "point") + ", and the limit is " +
                grouped(most_points));
}

[[noreturn]] inline void fail_promise(std::size_t promised, std::size_t found) {
  throw Error("the file is cut short: it promises " + counted(promised, "point") + ", but holds " +
              grouped(found));
}

[[nodiscard]] inline std::string surplus_note(std::size_t bytes) {
  return "The input has " + counted(bytes, "byte") +
         " after the last row that its header declares; they were not read.";
}

/// Empty fields of one type.
[[nodiscard]] inline std::vector<Field> fields_named(std::span<const std::string_view> names,
                                                     ScalarType type) {
  std::vector<Field> fields;
  for (const std::string_view name : names) fields.push_back({.name = std::string(name), .type = type});
  return fields;
}

[[nodiscard]] inline PointCloud cloud_from_fields(std::vector<Field> fields, std::size_t rows) {
  PointCloud cloud;
  cloud.points.rows = rows;
  for (Field& field : fields) cloud.points.add(std::move(field));
  return cloud;
}

}  // namespace urchin::cloud
