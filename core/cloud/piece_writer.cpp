// Some of a writer's choices depend on the values: LAS's grid, the scale of colours, a field's narrowest
// type. To make them alike for every piece, a first reading gathers witnesses: the rows with each field's
// extremes, and a few of all the rest. Each piece is then fitted together with those, and written without
// them.

#include <algorithm>
#include <cmath>
#include <future>

#include <tbb/parallel_for.h>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/las_plan.hpp"
#include "core/cloud/pieces.hpp"
#include "core/cloud/subset.hpp"
#include "core/io/extension.hpp"
#include "core/io/standard_stream.hpp"

namespace urchin::cloud {
namespace {

constexpr std::string_view unlike_pieces =
    "the rows cannot be written in pieces, as their fields do not all fit the same types";

/// The pieces in turn, each read while the one before is in use.
class PieceQueue {
 public:
  PieceQueue(const Pieces& pieces, Notes& notes) : pieces_(pieces), notes_(notes) { start(); }

  /// Passes over empty pieces.
  [[nodiscard]] std::optional<PointCloud> next() {
    while (coming_.valid()) {
      auto [piece, notes] = coming_.get();
      start();
      for (std::string& note : notes) {
        if (std::ranges::count(notes_, note) == 0) notes_.push_back(std::move(note));
      }
      if (piece.size() > 0) return std::move(piece);
    }
    return std::nullopt;
  }

 private:
  void start() {
    if (started_ == pieces_.count) return;
    coming_ = std::async(std::launch::async, [&pieces = pieces_, index = started_++] {
      Notes notes;
      PointCloud piece = pieces.read(index, notes);
      return std::pair(std::move(piece), std::move(notes));
    });
  }

  const Pieces& pieces_;
  Notes& notes_;
  std::size_t started_ = 0;
  std::future<std::pair<PointCloud, Notes>> coming_;
};

bool same_fields(const Table& a, const Table& b) {
  return std::ranges::equal(a.fields, b.fields, [](const auto& one, const auto& other) {
    return one->name == other->name && one->type == other->type;
  });
}

/// The rows of `upper`, and then those of `lower`.
Table stacked(Table upper, const Table& lower) {
  if (lower.rows == 0) return upper;
  if (upper.rows == 0) return lower;
  if (!same_fields(upper, lower)) throw Error(std::string(unlike_pieces));
  tbb::parallel_for(std::size_t{0}, upper.fields.size(), [&](std::size_t index) {
    const Field& own = *upper.fields[index];
    Field both = Field::unwritten(own.name, own.type, upper.rows + lower.rows);
    std::ranges::copy(lower.fields[index]->bytes, std::ranges::copy(own.bytes, both.bytes.begin()).out);
    upper.fields[index] = std::make_shared<const Field>(std::move(both));
  });
  upper.rows += lower.rows;
  return upper;
}

/// The rows of its least and its greatest finite value, of one that is not finite, and of one that is not
/// whole.
std::array<std::uint32_t, 4> telling_rows(const Field& field) {
  std::array<std::uint32_t, 4> rows{};
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (std::uint32_t row = 0, count = static_cast<std::uint32_t>(field.value_count()); row < count; ++row) {
    const double value = field.at(row);
    if (!std::isfinite(value)) {
      rows[2] = row;
      continue;
    }
    if (value < low) std::tie(low, rows[0]) = std::pair(value, row);
    if (value > high) std::tie(high, rows[1]) = std::pair(value, row);
    if (rows[3] == 0 && value != std::floor(value)) rows[3] = row;
  }
  return rows;
}

Table witnesses_in(const PointCloud& piece) {
  constexpr std::size_t ordinary_rows = 64;
  const auto& fields = piece.points.fields;
  std::vector<std::uint32_t> rows(4 * fields.size());
  tbb::parallel_for(std::size_t{0}, fields.size(), [&](std::size_t index) {
    std::ranges::copy(telling_rows(*fields[index]), &rows[4 * index]);
  });
  for (std::size_t row = 0; row < piece.size(); row += piece.size() / ordinary_rows + 1)
    rows.push_back(static_cast<std::uint32_t>(row));
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  Notes unused;
  return subset_of({.points = piece.points}, rows, unused).points;
}

/// A scan that goes on from the piece before is one scan.
void extend(Outline& outline, const PointCloud& piece) {
  for (Scan scan : piece.scans) {
    const bool goes_on =
        scan.first_row == 0 && !outline.scans.empty() && outline.scans.back().sensor == scan.sensor;
    scan.first_row += outline.rows;
    if (goes_on) {
      outline.scans.back().rows += scan.rows;
      outline.scans.back().grid_width = 0;
    } else {
      outline.scans.push_back(scan);
    }
  }
  outline.rows += piece.size();
}

class PieceWriter {
 public:
  PieceWriter(OutputFile& file, const Pieces& pieces, const WriteOptions& options, const Progress& progress,
              Notes& notes)
      : file_(file),
        pieces_(pieces),
        options_(options),
        progress_(progress),
        notes_(notes),
        outline_(pieces.outline.value_or(Outline())) {}

  std::size_t write_as_ply() {
    if (!pieces_.outline || options_.portable) read_ahead();
    Table declared;
    PieceQueue queue(pieces_, notes_);
    while (const std::optional<PointCloud> piece = queue.next()) {
      PointCloud fitted = with_witnesses(*piece, rows_ == 0 ? notes_ : repeated_);
      if (rows_ == 0) {
        for (const auto& field : fitted.points.fields)
          declared.add({.name = field->name, .type = field->type});
        fitted.points.rows = outline_.rows;
        write_ply_header(file_, fitted, options_.encoding, notes_);
      }
      if (!same_fields(declared, fitted.points)) throw Error(std::string(unlike_pieces));
      fitted.points.rows = piece->size();  // the witnesses come after these
      write_rows(file_, fitted.points, {options_.encoding}, progress_);
      rows_ += piece->size();
    }
    return rows_;
  }

  std::size_t write_as_las(LasKind kind) {
    std::optional<PieceQueue> queue(std::in_place, pieces_, notes_);
    std::optional<PointCloud> piece = queue->next();
    if (piece && !piece->las) {  // else its own header holds all its values
      queue.reset();
      read_ahead();
      piece = queue.emplace(pieces_, notes_).next();
    }
    std::size_t placed = 0;
    write_las_plans(
        file_, kind,
        [&]() -> const LasPlan* {
          for (; piece; piece = queue->next()) {
            rows_ += piece->size();
            if (finite_bounds(*piece).count == 0) continue;
            plan_next(*std::exchange(piece, queue->next()), kind, placed == 0);
            placed += plan_.rows.size();
            return &plan_;
          }
          return nullptr;
        },
        progress_);
    if (placed == 0 && rows_ > 0)
      throw Error("LAS cannot hold points without a finite position, and there are no others");
    if (placed < rows_) notes_.push_back(note_on_unplaced_rows(rows_ - placed));
    return rows_;
  }

 private:
  void read_ahead() {
    Outline found;
    PieceQueue queue(pieces_, repeated_);
    while (const std::optional<PointCloud> piece = queue.next()) {
      extend(found, *piece);
      witnesses_ = stacked(witnesses_, witnesses_in(*piece));
    }
    outline_ = pieces_.outline.value_or(found);
  }

  [[nodiscard]] PointCloud with_witnesses(PointCloud piece, Notes& notes) const {
    piece.points = stacked(piece.points, witnesses_);
    piece.scans = outline_.scans;
    return fitted_for(file_.path(), options_, piece, notes);
  }

  void plan_next(const PointCloud& piece, LasKind kind, bool is_first) {
    Notes notes;
    planned_ = with_witnesses(piece, notes);
    LasPlan plan = plan_las(planned_, kind, notes);
    std::erase(notes, note_on_unplaced_rows(planned_.size() - plan.rows.size()));
    std::erase_if(plan.rows, [&piece](std::uint32_t row) { return row >= piece.size(); });
    if (is_first) {
      std::ranges::move(notes, std::back_inserter(notes_));
    } else if (plan.header.format != plan_.header.format ||
               plan.header.extra_bytes != plan_.header.extra_bytes ||
               plan.header.offset != plan_.header.offset) {
      throw Error(std::string(unlike_pieces));
    } else if (plan.header.scale != plan_.header.scale) {
      const std::string note = "LAS keeps coordinates on a grid, which may round a few of these.";
      if (std::ranges::count(notes_, note) == 0) notes_.push_back(note);
      plan.header.scale = plan_.header.scale;
    }
    plan_ = std::move(plan);
  }

  OutputFile& file_;
  const Pieces& pieces_;
  const WriteOptions& options_;
  const Progress& progress_;
  Notes& notes_;
  Notes repeated_;  ///< What has been said, or will be.
  Outline outline_;
  Table witnesses_;
  std::size_t rows_ = 0;  ///< So far.
  PointCloud planned_;    ///< What `plan_` refers to.
  LasPlan plan_;
};

}  // namespace

bool takes_pieces(const std::filesystem::path& path, const WriteOptions& options) {
  const Write write = writer_for(path, options);
  return !is_standard_stream(path) && without_gz(path) == path &&
         (write == write_ply || write == write_las || write == write_laz);
}

std::size_t write_pieces(OutputFile& file, const Pieces& pieces, const WriteOptions& options,
                         const Progress& progress, Notes& notes) {
  return about_file(file.path(), [&] {
    const Write write = writer_for(file.path(), options);
    PieceWriter writer(file, pieces, options, progress, notes);
    return write == write_ply
               ? writer.write_as_ply()
               : writer.write_as_las(write == write_las ? LasKind::plain : LasKind::compressed);
  });
}

}  // namespace urchin::cloud
