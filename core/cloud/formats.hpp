#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/cloud/point_cloud.hpp"
#include "core/cloud/target_limits.hpp"
#include "core/io/output_file.hpp"
#include "core/io/table_writer.hpp"
#include "core/progress.hpp"

namespace urchin::cloud {

struct ReadOptions {
  /// For delimited text, what each column holds, in place of its title: a field's name, `_` to
  /// pass it over, or `NAME:text` for words; a last `...` passes over the rest of each row. The same
  /// for `.npy` and `.bin`, where `NAME:TYPE` is a number other than a float32. Other formats name their own.
  std::vector<std::string> columns;
  std::string format{};  ///< An extension without its dot, in place of the file's.
  std::string units{};   ///< As `parse_units` takes them, in place of the file's.
  /// For delimited text, a point or a comma; the other then groups thousands. 0 leaves it to be found.
  char decimal_mark = 0;

  /// Sets `columns` from a list such as "_,x,y,z".
  void set_columns(std::string_view list);
};

/// One of the `ReadOptions`, as a command line or a recipe gives it.
struct ReadOption {
  std::string_view name;
  std::string_view form;
  std::string_view help;
  void (*take)(ReadOptions&, std::string_view);  ///< Throws for a bad value.
  std::string (*text)(const ReadOptions&);       ///< Empty if it is not given.
};

[[nodiscard]] std::span<const ReadOption> read_options();

/// A table as far as it can be understood without knowing what its columns mean. An Esri grid has none.
struct TextPreview {
  std::vector<std::string> titles;             ///< One for each column; empty strings where it has none.
  std::vector<std::vector<std::string>> rows;  ///< The first few.
  std::vector<std::string> guess;              ///< As ReadOptions::columns takes them.
  bool has_free_width = false;  ///< Its values might as well be cut into rows of another length.
};

/// With their dots, in lower case.
[[nodiscard]] std::vector<std::string_view> readable_extensions();
[[nodiscard]] std::vector<std::string_view> writable_extensions();
[[nodiscard]] bool is_delimited_text(const std::filesystem::path& path);
/// Delimited text, or a bare array.
[[nodiscard]] bool takes_columns(const std::filesystem::path& path);

/// The file may be in gzip, and `-` is standard input. Never returns an empty cloud. Errors name the file.
[[nodiscard]] PointCloud read_cloud(const std::filesystem::path& path, const Progress& progress, Notes& notes,
                                    const ReadOptions& options = {});

/// The same for a file's contents, and errors do not name it. `name` gives the extension.
[[nodiscard]] PointCloud parse_cloud(const std::filesystem::path& name, std::string_view contents,
                                     const Progress& progress, Notes& notes, const ReadOptions& options = {});

[[nodiscard]] TextPreview preview_text(const std::filesystem::path& path, const Progress& progress);

struct WriteOptions {
  Encoding encoding = Encoding::binary;  ///< It matters where the format has both.
  /// For PLY and PCD: only the types that PCL, Open3D, MeshLab and CloudCompare all read.
  bool portable = false;
  std::string format{};  ///< For standard output, an extension without its dot; PLY if it is empty.
};

struct WriteFormat;

/// A cloud's destination, in the format that its extension names, and compressed if `.gz` follows that.
class CloudWriter {
 public:
  /// Throws at once for an unknown extension or a path that cannot be written.
  /// `encoding` matters where the format has both.
  explicit CloudWriter(const std::filesystem::path& path, Encoding encoding = Encoding::binary);
  CloudWriter(const std::filesystem::path& path, WriteOptions options);

  /// Call once. The file appears, whole, when this returns. `notes` gains all that the format drops.
  void write(const PointCloud& cloud, const Progress& progress, Notes& notes);
  /// The same, but leaves the file to be committed, as with others.
  [[nodiscard]] OutputFile& fill(const PointCloud& cloud, const Progress& progress, Notes& notes);

 private:
  const WriteFormat& format_;
  WriteOptions options_;
  OutputFile file_;
};

}  // namespace urchin::cloud
