// From a file's bytes to its reader, and what all clouds have done to them after it.

#include <algorithm>
#include <array>

#include "core/cloud/coordinate_system.hpp"
#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/measuring.hpp"
#include "core/io/extension.hpp"
#include "core/io/gzip.hpp"
#include "core/io/npy.hpp"
#include "core/io/standard_stream.hpp"
#include "core/io/text_encoding.hpp"

namespace urchin::cloud {
namespace {

struct ReadFormat {
  std::string_view extension;
  Read read;
  std::string_view magic{};  ///< A start that tells the format whatever the extension says.
};

constexpr std::array<ReadFormat, 18> read_formats{{
    {".ply", read_ply, "ply\n"},
    {".pcd", read_pcd, "# .PCD"},
    {".las", read_las, "LASF"},
    {".laz", read_las},
    {".e57", read_e57, "ASTM-E57"},
    {".ptx", read_ptx},
    {".pts", read_pts},
    {".xyz", read_text},
    {".csv", read_text},
    {".tsv", read_text},
    {".txt", read_text},
    {".asc", read_text},
    {".pwn", read_text},
    {".obj", read_obj},
    {".off", read_off},
    {".stl", read_stl},
    {".npy", read_npy, npy_magic},
    {".bin", read_bin},
}};

/// Null for an extension that is not known.
Read reader_by_name(const std::filesystem::path& name, const ReadOptions& options) {
  const std::string extension =
      options.format.empty() ? extension_of(without_gz(name)) : '.' + options.format;
  const auto* const format = std::ranges::find(read_formats, extension, &ReadFormat::extension);
  return format == read_formats.end() ? nullptr : format->read;
}

/// Standard input has no name, so its first word tells its format.
Read reader_by_first_word(std::string_view contents) {
  if (is_binary_stl(contents)) return read_stl;
  std::string_view line = TextLines(contents.substr(0, 4096)).next_content().value_or("");
  const std::string word = lower_case(take_word(line));
  if (word == "ply") return read_ply;
  if (word == "version" || word == "fields") return read_pcd;
  if (word == "solid") return read_stl;
  if (word.ends_with("off") && word.find_first_not_of("stcnof") == std::string::npos) return read_off;
  return std::ranges::count(words("v vn vt o g mtllib"), word) > 0 ? read_obj : read_text;
}

Read reader_for(const std::filesystem::path& name, std::string_view contents, const ReadOptions& options) {
  for (const ReadFormat& format : read_formats) {
    if (!format.magic.empty() && contents.starts_with(format.magic)) return format.read;
  }
  Read read = reader_by_name(name, options);
  if (read == nullptr && is_standard_stream(name)) read = reader_by_first_word(contents);
  if (read == nullptr) throw Error(unknown_extension(without_gz(name), "read", readable_extensions()));
  return read == read_text && is_esri_grid(contents) ? read_esri_grid : read;
}

/// A file's bytes without gzip around them, and as UTF-8 if they are UTF-16.
class PlainContents {
 public:
  PlainContents(std::string_view contents, bool may_be_text, const Progress& progress) : view_(contents) {
    if (is_gzip(view_) && !is_binary_stl(view_)) {
      unpacked_ = gunzip(view_, progress);
      view_ = {unpacked_.data(), unpacked_.size()};
    }
    if (view_.empty()) throw Error("the file is empty");
    // A binary STL starts with 80 bytes of anything, UTF-16 included.
    if (may_be_text && !is_binary_stl(view_)) decoded_ = decode_utf16(view_);
    if (decoded_) view_ = *decoded_;
  }

  [[nodiscard]] std::string_view view() const { return view_; }

 private:
  RawVector<char> unpacked_;
  std::optional<std::string> decoded_;
  std::string_view view_;
};

Field with_windows_text(const Field& field) {
  Field text{.name = field.name, .type = field.type};
  ListLayout& list = text.list.emplace(ListLayout{.length_type = ScalarType::uint32, .is_text = true});
  for (std::size_t row = 0; field.list && row + 1 < field.list->starts.size(); ++row) {
    for (const char byte : from_windows_1252(field.text_at(row)))
      text.bytes.push_back(static_cast<std::byte>(byte));
    list.starts.push_back(text.bytes.size());
  }
  return text;
}

/// Names go into JSON and onto the screen, where other bytes would all look alike.
void name_in_utf8(Table& points, Notes& notes) {
  if (std::ranges::all_of(points.fields, is_utf8, &Field::name)) return;
  notes.emplace_back("The names of the input's fields are not UTF-8, so its text is read as Windows-1252.");
  for (const auto& field : Table(points).fields) {
    Field decoded = field->is_text() ? with_windows_text(*field) : *field;
    if (!is_utf8(field->name)) decoded.name = points.unused_name(from_windows_1252(field->name));
    points.replace(field.get(), std::move(decoded));
  }
}

}  // namespace

std::vector<std::string_view> readable_extensions() {
  std::vector<std::string_view> extensions(read_formats.size());
  std::ranges::transform(read_formats, extensions.begin(), &ReadFormat::extension);
  return extensions;
}

bool is_delimited_text(const std::filesystem::path& path) {
  const Read read = reader_by_name(path, {});
  return read == read_text || read == read_pts;
}

bool takes_columns(const std::filesystem::path& path) {
  const Read read = reader_by_name(path, {});
  return is_delimited_text(path) || read == read_npy || read == read_bin;
}

void complete(PointCloud& cloud, const ReadOptions& options, Notes& notes) {
  static_cast<void>(cloud.coordinates());
  name_in_utf8(cloud.points, notes);
  recognise_normals(cloud.points);

  if (!options.units.empty()) {
    Notes unasked;
    const Units own = cloud.crs.empty() ? cloud.units : units_of_system(cloud, unasked);
    cloud.units = parse_units(options.units);
    if (contradict(own, cloud.units)) {
      notes.push_back("The file says that it has " + text_of(own) + ", and is taken to have " +
                      text_of(cloud.units) + ", as was given.");
    }
  } else if (!cloud.crs.empty()) {
    cloud.units = units_of_system(cloud, notes);
  }
  cloud.zeros_are_gaps = marks_gaps_with_zeros(cloud);
}

PointCloud parse_cloud(const std::filesystem::path& name, std::string_view contents, const Progress& progress,
                       Notes& notes, const ReadOptions& options) {
  const PlainContents plain(contents, reader_by_name(name, options) != read_bin, progress);
  const Read read = reader_for(name, plain.view(), options);
  PointCloud cloud = read({plain.view(), options, progress, notes});
  if (!options.columns.empty() && source_columns_text(cloud).empty() && read != read_npy && read != read_bin)
    notes.emplace_back("This format names its own fields, so the given columns were not used.");
  if (cloud.size() == 0) throw Error("the file holds no points");
  require_point_count(cloud.size());
  complete(cloud, options, notes);
  add_measuring_notes(cloud, notes);
  return cloud;
}

PointCloud read_cloud(const std::filesystem::path& path, const Progress& progress, Notes& notes,
                      const ReadOptions& options) {
  return about_file(path, [&] {
    const RawVector<char> bytes = read_file(path, progress);
    return parse_cloud(path, {bytes.data(), bytes.size()}, progress, notes, options);
  });
}

TextPreview preview_text(const std::filesystem::path& path, const Progress& progress) {
  return about_file(path, [&] {
    const RawVector<char> bytes = read_file(path, progress);
    const Read read = reader_by_name(path, {});
    const PlainContents plain({bytes.data(), bytes.size()}, read != read_bin, progress);
    if (read == read_npy) return preview_npy(plain.view(), progress);
    if (read == read_bin) return preview_bin(plain.view());
    return is_esri_grid(plain.view()) ? TextPreview() : preview_table(plain.view(), read == read_pts);
  });
}

}  // namespace urchin::cloud
