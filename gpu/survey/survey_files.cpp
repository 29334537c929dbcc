#include "gpu/survey/survey_files.hpp"

#include <algorithm>
#include <format>
#include <limits>

#include <tbb/parallel_for.h>

#include "core/cloud/coordinate_system.hpp"
#include "core/cloud/guides.hpp"
#include "core/cloud/measuring.hpp"
#include "gpu/tiles/thresholds.hpp"

namespace urchin::survey {
namespace {

using tiles::entry_name;

namespace open_entry {
enum : std::uint8_t { header, failure };
}
namespace staged_entry {
enum : std::uint8_t { positions, normals };
}
namespace read_entry {
enum : std::uint8_t { facts, failure, scans, units, system, notes };
}
namespace tally_entry {
enum : std::uint8_t { facts, starts, scans, largest, failures, notes, gaps };
}

struct Header {
  std::size_t rows = 0;
  bool is_in_pieces = false;
};

struct PieceFacts {
  std::size_t rows = 0;
  cloud::VoidRows void_rows{};  ///< With every row at 0 0 0.
  bool marks_gaps = false;      ///< As far as this piece shows. It then holds for all of its file.
  cloud::Stretch stretch = cloud::no_stretch;
  bool has_normals = false;

  /// For the next piece of the same file.
  void add(const PieceFacts& other) {
    rows += other.rows;
    void_rows = {void_rows.zeros + other.void_rows.zeros, void_rows.withheld + other.void_rows.withheld};
    marks_gaps = marks_gaps || other.marks_gaps;
    has_normals = has_normals || other.has_normals;
  }
};

void count_file(const PieceFacts& file, bool is_reference, project::SurveyFacts& survey) {
  survey.void_rows += file.void_rows.withheld + (file.marks_gaps ? file.void_rows.zeros : 0);
  if (!is_reference || file.rows == 0) return;
  survey.reference_rows += file.rows;
  survey.reference_has_normals = survey.reference_has_normals && file.has_normals;
}

/// Of a piece whose first row is at `start`. One that goes on from the piece before is one scan with that.
void add_scan(const cloud::Scan& scan, tiles::PointId start, std::vector<cloud::Scan>& scans) {
  if (!scan.sensor) return;
  const bool goes_on = scan.first_row == 0 && !scans.empty() && scans.back().sensor == scan.sensor &&
                       scans.back().first_row + scans.back().rows == start;
  if (!goes_on) scans.push_back({start + scan.first_row, 0, scan.sensor});
  scans.back().rows += scan.rows;
}

/// They differ for files in degrees, by their latitudes.
cloud::Stretch middle_stretch(std::vector<cloud::Stretch> stretches, Notes& notes) {
  if (stretches.empty()) return cloud::no_stretch;
  std::ranges::sort(stretches);
  const cloud::Stretch middle = stretches[stretches.size() / 2];
  const double error = std::max(1 - stretches.front()[0] / middle[0], stretches.back()[0] / middle[0] - 1);
  if (error >= 0.001)
    notes.push_back(std::format(
        "The files span so much latitude that lengths from east to west are off by {:.1f}% at the ends.",
        100 * error));
  return middle;
}

/// Whether the files are in the same units and the same coordinate system as the first that says.
class Agreement {
 public:
  void check(const std::filesystem::path& path, const std::string& units, const std::string& system) {
    if (units_.second.empty()) units_ = {path, units};
    if (!units.empty() && units != units_.second) {
      throw FileError(path,
                      "it has the units " + excerpt(units) + ", and " + units_.first.string() + " has " +
                          excerpt(units_.second) +
                          ", so they cannot be taken as one; project them into one coordinate system first");
    }
    if (system_.second.empty()) system_ = {path, system};
    if (system.empty() || system == system_.second || has_other_system_) return;
    const cloud::PointCloud first{.crs = system_.second};
    const cloud::PointCloud own{.crs = system};
    if (cloud::may_share_system(first, own)) return;
    has_other_system_ = true;
    notes.push_back("The files name different coordinate systems: " + printable(system_.first.string()) +
                    " has " + crs_name(first) + ", and " + printable(path.string()) + " has " +
                    crs_name(own) + ". Urchin does not project one into the other.");
  }

  /// For the first file that does not name its units, once all have been checked.
  void check_unnamed(const std::filesystem::path& path, bool is_stretched) {
    if (units_.second.empty()) return;
    const std::string others = printable(units_.first.string()) + " has " + units_.second;
    if (is_stretched)
      throw FileError(
          path, "it does not name its units, and " + others + "; if it has the same, give them with --units");
    notes.push_back(printable(path.string()) +
                    " does not name its units, and is taken to have the same as the others: " + others + '.');
  }

  Notes notes;

 private:
  bool has_other_system_ = false;
  std::pair<std::filesystem::path, std::string> units_;
  std::pair<std::filesystem::path, std::string> system_;
};

}  // namespace

std::string joined(const std::vector<std::string>& texts) {
  std::string all;
  for (const std::string& text : texts) all.append(text).push_back('\0');
  return all;
}

std::vector<std::string> parted(std::string_view joined_texts) {
  std::vector<std::string> texts;
  while (!joined_texts.empty())
    joined_texts.remove_prefix(texts.emplace_back(joined_texts.substr(0, joined_texts.find('\0'))).size() +
                               1);
  return texts;
}

/// Whole chunks of LAZ, and enough of them to keep many cores busy.
std::size_t SurveyFiles::piece_rows() const {
  constexpr std::size_t chunk = 50'000;
  return std::clamp<std::size_t>(request_.tile_capacity / chunk, 1, 32) * chunk;
}

tiles::Pass SurveyFiles::opening() {
  return {"open", [this] { return request_.files.size(); },
          [this](std::size_t file, Progress& progress) { open(file, progress); }};
}

void SurveyFiles::open(std::size_t file, const Progress& progress) {
  const File& own = request_.files[file];
  Header header;
  std::string failure;
  try {
    const auto reader = cloud::PieceReader::open(own.input, request_.reading_of(own));
    constexpr std::size_t usual_row_bytes = 24;
    header.rows = reader ? reader->rows() : InputFile(own.input).size() / usual_row_bytes;
    // A tile with no points has no pieces.
    header.is_in_pieces =
        reader &&
        (header.rows == 0 || (header.rows > piece_rows() &&
                              (own.is_reference() || cloud::takes_pieces(own.output, request_.writing))));
    if (reader && header.is_in_pieces) reader->check(progress);
  } catch (const Error& error) {
    if (own.is_reference()) throw;
    failure = error.what();
  }
  scratch_.put(entry_name("open", file), std::array{header}, failure);
}

const SurveyFiles::Listing& SurveyFiles::listing() const {
  return listing_.get([this] {
    Listing all;
    for (std::size_t file = 0; file < request_.files.size(); ++file) {
      const tiles::Entry entry = scratch_.open(entry_name("open", file));
      if (!all.failures.emplace_back(entry.text(open_entry::failure)).empty()) continue;
      const auto [rows, is_in_pieces] = entry.one<Header>(open_entry::header);
      all.rows += rows;
      if (!is_in_pieces) all.pieces.push_back({file, std::nullopt});
      for (std::size_t first = 0; is_in_pieces && first < rows; first += piece_rows())
        all.pieces.push_back({file, cloud::RowRun{first, std::min(piece_rows(), rows - first)}});
    }
    return all;
  });
}

cloud::PointCloud SurveyFiles::read(const Piece& piece, const Progress& progress, Notes& notes) const {
  const File& file = request_.files[piece.file];
  if (!piece.rows) return cloud::read_cloud(file.input, progress, notes, request_.reading_of(file));
  const auto reader = cloud::PieceReader::open(file.input, request_.reading_of(file));
  if (!reader) throw FileError(file.input, "it has changed since the job began");
  return reader->read(*piece.rows, progress, notes);
}

std::vector<tiles::Pass> SurveyFiles::staging() {
  return {{"read", [this] { return pieces().size(); },
           [this](std::size_t piece, Progress& progress) { stage(piece, progress); }},
          {"tally", tiles::one_task, [this](std::size_t /*task*/, Progress& /*progress*/) { tally(); }}};
}

/// With a reference, only its normals count, and it need have none. Nor need one piece of a file.
RawVector<Vec3> SurveyFiles::normals_of(const cloud::PointCloud& cloud, const Piece& piece) const {
  if (!needs_.reads_normals) return {};
  const bool is_compared = request_.files.front().is_reference();
  const bool may_lack = is_compared || (piece.rows && cloud.points.find(cloud::normal_names[0]) != nullptr);
  if ((is_compared && !request_.files[piece.file].is_reference()) || (may_lack && !cloud.has_normals()))
    return RawVector<Vec3>(cloud.size(), Vec3{0, 0, 0});
  return cloud::unit_normals(cloud);
}

void SurveyFiles::stage(std::size_t piece, const Progress& progress) {
  const Piece& own = pieces()[piece];
  const File& file = request_.files[own.file];
  cloud::PointCloud cloud;
  tiles::Points points;
  PieceFacts facts;
  Notes notes;
  std::string failure;
  try {
    about_file(file.input, [&] {
      cloud = read(own, progress, notes);
      if (cloud.size() > tiles::most_piece_rows)
        throw Error("a file that is not read in pieces may have " + counted(tiles::most_piece_rows, "row") +
                    " at most");
      points.normals = normals_of(cloud, own);
      const bool marks_gaps = std::exchange(cloud.zeros_are_gaps, true);
      const cloud::VoidRows void_rows = cloud::count_void_rows(cloud);
      cloud.zeros_are_gaps = false;
      facts = {cloud.size(), void_rows,
               marks_gaps || (own.rows && void_rows.zeros == cloud.size() && cloud.size() > 2),
               cloud::stretch_of(cloud), cloud.has_normals()};
    });
  } catch (const Error& error) {
    if (file.is_reference()) throw;
    failure = error.what();
  }
  if (failure.empty()) {
    const cloud::PointCloud placed = cloud::measurable(cloud, cloud::no_stretch);
    points.positions.resize(cloud.size());
    tbb::parallel_for(std::size_t{0}, cloud.size(), [&points, axes = placed.coordinates()](std::size_t row) {
      points.positions[row] = {axes[0]->at(row), axes[1]->at(row), axes[2]->at(row)};
    });
    scratch_.put(entry_name("staged", piece), points.positions, points.normals);
  }
  const bool is_first = failure.empty() && (!own.rows || own.rows->first == 0);
  scratch_.put(entry_name("read", piece), std::array{facts}, failure, cloud.scans,
               is_first && cloud.units[0].is_known() ? text_of(cloud.units) : std::string(),
               is_first && !cloud.crs.empty() ? wkt_of(cloud) : std::string(),
               joined(file.is_reference() ? notes : Notes()));  // another file's come when it is written
}

void SurveyFiles::tally() {
  std::vector<std::string> failures = listing().failures;
  std::vector<PieceFacts> by_file(failures.size());
  for (std::size_t piece = 0; piece < pieces().size(); ++piece) {
    const std::size_t file = pieces()[piece].file;
    const tiles::Entry entry = scratch_.open(entry_name("read", piece));
    if (failures[file].empty()) failures[file] = entry.text(read_entry::failure);
    by_file[file].add(entry.one<PieceFacts>(read_entry::facts));
  }
  tiles::Survey laid;
  Agreement agreement;
  std::vector<cloud::Stretch> stretches;
  std::optional<std::size_t> unnamed;  // the first file that does not say what its units are
  for (std::size_t piece = 0; piece < pieces().size(); ++piece) {
    const std::size_t file = pieces()[piece].file;
    const tiles::PointId start = laid.rows();
    laid.starts.push_back(start);
    if (!failures[file].empty()) continue;
    const tiles::Entry entry = scratch_.open(entry_name("read", piece));
    const auto own = entry.one<PieceFacts>(read_entry::facts);
    agreement.check(request_.files[file].input, entry.text(read_entry::units),
                    entry.text(read_entry::system));
    const bool is_first = piece == 0 || pieces()[piece - 1].file != file;
    if (!unnamed && is_first && entry.text(read_entry::units).empty()) unnamed = file;
    for (const std::string& note : parted(entry.text(read_entry::notes)))
      agreement.notes.push_back(printable(request_.files[file].input.string()) + ": " + note);
    if (own.stretch != cloud::no_stretch) stretches.push_back(own.stretch);
    laid.starts.back() += own.rows;
    for (const cloud::Scan& scan : entry.all<cloud::Scan>(read_entry::scans))
      add_scan(scan, start, laid.scans);
  }

  if (unnamed) agreement.check_unnamed(request_.files[*unnamed].input, !stretches.empty());
  project::SurveyFacts all{.stretch = middle_stretch(std::move(stretches), agreement.notes)};
  for (cloud::Scan& scan : laid.scans) {
    if (scan.sensor)
      scan.sensor->position = cloud::LocalFrame{.stretch = all.stretch}.offset_of(scan.sensor->position);
  }
  std::size_t largest = 0;
  std::vector<std::uint8_t> marks_gaps;
  for (std::size_t file = 0; file < by_file.size(); ++file) {
    marks_gaps.push_back(static_cast<std::uint8_t>(by_file[file].marks_gaps));
    if (!failures[file].empty()) continue;
    largest = std::max(largest, by_file[file].rows);
    count_file(by_file[file], request_.files[file].is_reference(), all);
  }
  if (laid.rows() == all.reference_rows)
    throw Error(std::ranges::max(failures).empty() ? "the files hold no points" : std::ranges::max(failures));
  scratch_.put(entry_name("tally"), std::array{all}, laid.starts, laid.scans, std::array{largest},
               joined(failures), joined(agreement.notes), marks_gaps);
}

bool SurveyFiles::marks_gaps(std::size_t file) const {
  return scratch_.open(entry_name("tally")).part<std::uint8_t>(tally_entry::gaps, file, 1).front() != 0;
}

const project::SurveyFacts& SurveyFiles::facts() const {
  return facts_.get(
      [this] { return scratch_.open(entry_name("tally")).one<project::SurveyFacts>(tally_entry::facts); });
}

const tiles::Survey& SurveyFiles::survey() const {
  return survey_.get([this] {
    const tiles::Entry entry = scratch_.open(entry_name("tally"));
    const auto starts = entry.all<tiles::PointId>(tally_entry::starts);
    const auto scans = entry.all<cloud::Scan>(tally_entry::scans);
    const auto read_staged = [this](std::size_t piece) -> tiles::Points {
      if (survey().rows_of(piece) == 0) return {};
      const tiles::Entry staged = scratch_.open(entry_name("staged", piece));
      tiles::Points points{staged.all<Vec3d>(staged_entry::positions),
                           staged.all<Vec3>(staged_entry::normals)};
      constexpr double nan = std::numeric_limits<double>::quiet_NaN();
      if (marks_gaps(pieces()[piece].file))
        std::ranges::replace(points.positions, Vec3d{0, 0, 0}, Vec3d{nan, nan, nan});
      if (!facts().reference_has_normals) std::ranges::fill(points.normals, Vec3{0, 0, 0});
      if (const auto [x, y, z] = facts().stretch; facts().stretch != cloud::no_stretch) {
        for (Vec3d& position : points.positions) position = {position.x * x, position.y * y, position.z * z};
      }
      return points;
    };
    // No larger than the largest file, so that memory follows the tile that the user knows.
    const std::size_t tile_points = std::min(
        std::max(entry.one<std::size_t>(tally_entry::largest), tiles::least_sample), request_.tile_capacity);
    return tiles::Survey{{starts.begin(), starts.end()},
                         read_staged,
                         [this](std::size_t piece) { scratch_.remove(entry_name("staged", piece)); },
                         tile_points,
                         {scans.begin(), scans.end()}};
  });
}

std::string SurveyFiles::failure_of(std::size_t file) const {
  if (!scratch_.has(entry_name("tally"))) return listing().failures.at(file);
  return parted(scratch_.open(entry_name("tally")).text(tally_entry::failures)).at(file);
}

Notes SurveyFiles::notes() const {
  return scratch_.has(entry_name("tally"))
             ? parted(scratch_.open(entry_name("tally")).text(tally_entry::notes))
             : Notes();
}

}  // namespace urchin::survey
