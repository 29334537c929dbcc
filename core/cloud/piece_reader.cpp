#include <algorithm>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/laz_chunks.hpp"
#include "core/cloud/formats/ply_header.hpp"
#include "core/cloud/measuring.hpp"
#include "core/cloud/pieces.hpp"
#include "core/io/standard_stream.hpp"

namespace urchin::cloud {

PieceReader::PieceReader(const std::filesystem::path& path, ReadOptions options)
    : path_(path), options_(std::move(options)), file_(std::make_shared<const InputFile>(path)) {}

std::optional<PieceReader> PieceReader::open(const std::filesystem::path& path, const ReadOptions& options) {
  if (is_standard_stream(path)) return std::nullopt;
  return about_file(path, [&]() -> std::optional<PieceReader> {
    constexpr std::size_t longest_ply_header = std::size_t{1} << 18U;
    PieceReader reader(path, options);
    const ByteSource file(*reader.file_);
    RawVector<char> room;
    const std::string_view start = file.up_to(0, longest_ply_header, room);
    if (!start.starts_with("LASF"))
      return reader.take_ply_header(start) ? std::optional(reader) : std::nullopt;
    const auto& las = reader.header_.las = std::make_shared<const LasHeader>(parse_las_header(file));
    constexpr std::size_t unpacking = 20;  // coordinates become doubles, and flags bytes
    reader.header_.points.rows = las->points;
    reader.row_bytes_ = las->record_bytes() + unpacking;
    return reader;
  });
}

bool PieceReader::take_ply_header(std::string_view start) {
  if (!start.starts_with("ply") || start.find("end_header") == std::string_view::npos) return false;
  TextLines lines(start);
  PlyHeader ply = parse_ply_header(lines);
  const auto is_vertex = [](const PlyElement& element) { return lower_case(element.name) == "vertex"; };
  if (ply.format == PlyFormat::ascii || std::ranges::count_if(ply.elements, is_vertex) != 1) return false;
  for (PlyElement& element : ply.elements) {
    if (!is_vertex(element) && element.rows > 0) return false;
    Table& table =
        is_vertex(element) ? header_.points : header_.attachments.emplace_back(Table{.name = element.name});
    table.rows = element.rows;
    for (Field& field : element.fields) table.add(std::move(field));
  }
  for (const auto& field : header_.points.fields) {
    if (field->list) return false;
    row_bytes_ += size_of(field->type);
  }
  static_cast<void>(header_.coordinates());
  body_start_ = binary_start(start, lines);
  is_big_endian_ = ply.format == PlyFormat::big_endian;
  const std::size_t body = file_->size() - body_start_;
  if (rows() > body / row_bytes_) fail_promise(rows(), body / row_bytes_);
  require_point_count(rows());
  constexpr std::size_t line_ending = 2;
  if (body > rows() * row_bytes_ + line_ending)
    header_notes_.push_back(surplus_note(body - rows() * row_bytes_));
  header_.comments = std::move(ply.comments);
  take_scan_comments(header_, header_notes_);
  return true;
}

void PieceReader::check(const Progress& progress) const {
  if (header_.las) about_file(path_, [&] { check_chunks(ByteSource(*file_), *header_.las, progress); });
}

PointCloud PieceReader::read_ply_rows(RowRun run, const Progress& progress) const {
  std::vector<Field> fields;
  fields.reserve(header_.points.fields.size());
  for (const auto& field : header_.points.fields) fields.push_back(*field);
  RawVector<char> room;
  read_binary_rows(ByteSource(*file_).at(body_start_ + run.first * row_bytes_, run.count * row_bytes_, room),
                   run.count, allocate_columns(fields, run.count), is_big_endian_, progress);
  PointCloud cloud = header_;
  cloud.points = cloud_from_fields(std::move(fields), run.count).points;
  for (Scan& scan : cloud.scans) {
    const auto within = [run](std::size_t row) {
      return std::clamp(row, run.first, run.first + run.count) - run.first;
    };
    const std::size_t rows = within(scan.first_row + scan.rows) - within(scan.first_row);
    scan = {within(scan.first_row), rows, scan.sensor, rows == scan.rows ? scan.grid_width : 0};
  }
  std::erase_if(cloud.scans, [](const Scan& scan) { return scan.rows == 0; });
  return cloud;
}

PointCloud PieceReader::read(RowRun run, const Progress& progress, Notes& notes) const {
  return about_file(path_, [&] {
    if (run.first + run.count > rows())
      throw Error("the file has changed, and now has " + counted(rows(), "point"));
    PointCloud cloud = header_.las ? read_las_rows(ByteSource(*file_), header_.las, run, progress, notes)
                                   : read_ply_rows(run, progress);
    Notes on_file = header_notes_;
    complete(cloud, options_, on_file);
    if (run.first > 0) return cloud;
    std::ranges::move(on_file, std::back_inserter(notes));
    add_notes_on_units(cloud, notes);
    return cloud;
  });
}

}  // namespace urchin::cloud
