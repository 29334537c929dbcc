#pragma once

#include <string>
#include <vector>

#include "core/cloud/pieces.hpp"
#include "gpu/project/tiled_work.hpp"
#include "gpu/survey/request.hpp"

namespace urchin::survey {

/// A run of one file's rows.
struct Piece {
  std::size_t file;
  std::optional<cloud::RowRun> rows;  ///< Absent for a file that is read whole.
};

/// The passes that read a request's files, and what later passes learn from them. A file that cannot be read
/// is left out, unless it is of the reference.
class SurveyFiles {
 public:
  /// The arguments must outlive this.
  SurveyFiles(const Request& request, const project::TileNeeds& needs, tiles::Scratch& scratch)
      : request_(request), needs_(needs), scratch_(scratch) {}

  /// Reads the headers.
  [[nodiscard]] tiles::Pass opening();
  /// Once that is done: by their headers, or else by their sizes.
  [[nodiscard]] std::size_t estimated_rows() const { return listing().rows; }
  [[nodiscard]] const std::vector<Piece>& pieces() const { return listing().pieces; }
  [[nodiscard]] cloud::PointCloud read(const Piece& piece, const Progress& progress, Notes& notes) const;

  /// Put every position into the scratch. Only work in tiles needs them, and the three functions below.
  [[nodiscard]] std::vector<tiles::Pass> staging();
  [[nodiscard]] const tiles::Survey& survey() const;
  [[nodiscard]] const project::SurveyFacts& facts() const;
  /// Whether its rows at 0 0 0 are gaps.
  [[nodiscard]] bool marks_gaps(std::size_t file) const;

  /// Why that file is left out, as far as the passes so far have shown; empty if it is not.
  [[nodiscard]] std::string failure_of(std::size_t file) const;
  [[nodiscard]] Notes notes() const;

 private:
  struct Listing {
    std::vector<Piece> pieces;
    std::vector<std::string> failures;  ///< By file.
    std::size_t rows = 0;
  };

  [[nodiscard]] const Listing& listing() const;
  [[nodiscard]] std::size_t piece_rows() const;
  [[nodiscard]] RawVector<Vec3> normals_of(const cloud::PointCloud& cloud, const Piece& piece) const;
  void open(std::size_t file, const Progress& progress);
  void stage(std::size_t piece, const Progress& progress);
  void tally();

  const Request& request_;
  const project::TileNeeds& needs_;
  tiles::Scratch& scratch_;
  tiles::Loaded<Listing> listing_;
  tiles::Loaded<tiles::Survey> survey_;
  tiles::Loaded<project::SurveyFacts> facts_;
};

/// Texts as one array of an entry, and back.
[[nodiscard]] std::string joined(const std::vector<std::string>& texts);
[[nodiscard]] std::vector<std::string> parted(std::string_view joined_texts);

}  // namespace urchin::survey
