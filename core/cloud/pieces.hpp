#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "core/cloud/formats.hpp"
#include "core/io/input_file.hpp"

// Clouds that are read and written a run of rows at a time, so that memory need not hold them whole.

namespace urchin::cloud {

struct RowRun {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// A LAS or LAZ file, or a binary PLY of points alone. Its errors name the file.
class PieceReader {
 public:
  /// Reads the header. Nothing for any other kind of file.
  [[nodiscard]] static std::optional<PieceReader> open(const std::filesystem::path& path,
                                                       const ReadOptions& options);

  [[nodiscard]] std::size_t rows() const { return header_.size(); }
  /// About what each takes in memory.
  [[nodiscard]] std::size_t row_bytes() const { return row_bytes_; }
  [[nodiscard]] const std::vector<Scan>& scans() const { return header_.scans; }

  /// Throws for damage that decoding would not survive. Some reader of the file must do this before any
  /// reads.
  void check(const Progress& progress) const;

  /// As `read_cloud`, with the scans cut to the run. Notes on the file come with its first rows, and none
  /// counts void rows.
  [[nodiscard]] PointCloud read(RowRun run, const Progress& progress, Notes& notes) const;

 private:
  PieceReader(const std::filesystem::path& path, ReadOptions options);
  bool take_ply_header(std::string_view start);
  [[nodiscard]] PointCloud read_ply_rows(RowRun run, const Progress& progress) const;

  std::filesystem::path path_;
  ReadOptions options_;
  std::shared_ptr<const InputFile> file_;
  PointCloud header_;  ///< Its fields have no values.
  Notes header_notes_;
  std::size_t row_bytes_ = 0;
  std::size_t body_start_ = 0;  ///< This and the next are for PLY.
  bool is_big_endian_ = false;
};

/// The rows and scans of a whole cloud.
struct Outline {
  std::size_t rows = 0;
  std::vector<Scan> scans{};
};

/// A cloud in runs of rows with the same fields, none of them lists. A piece may be empty.
struct Pieces {
  std::size_t count;
  /// It may be called more than once for each, and on another thread, but for one at a time.
  std::function<PointCloud(std::size_t piece, Notes&)> read;
  std::optional<Outline> outline{};  ///< Where it is known without reading them.
};

/// Whether the destination is a LAS, LAZ or PLY file, without gzip. Throws for an unknown extension.
[[nodiscard]] bool takes_pieces(const std::filesystem::path& path, const WriteOptions& options);

/// As `CloudWriter::fill`, for a file that `takes_pieces`. Returns the number of rows in the pieces; with
/// none, the file is not fit to be committed.
std::size_t write_pieces(OutputFile& file, const Pieces& pieces, const WriteOptions& options,
                         const Progress& progress, Notes& notes);

}  // namespace urchin::cloud
