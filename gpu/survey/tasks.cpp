#include "gpu/survey/tasks.hpp"

#include <algorithm>

#include "core/cloud/measuring.hpp"
#include "core/project/export.hpp"

namespace urchin::survey {
namespace {

namespace write_entry {
enum : std::uint8_t { rows, columns, failure, notes, stamp };
}

}  // namespace

Tasks::Tasks(const std::filesystem::path& folder, const gpu::Crew* crew, Progress& progress)
    : scratch_(folder),
      identity_(project::parse_json(scratch_.open("job").text(0))),
      request_(request_of(identity_)),
      references_(static_cast<std::size_t>(std::ranges::count_if(request_.files, &File::is_reference))),
      call_(project::call_of(request_.operation, request_.arguments)),
      needs_(call_.operation->tile_needs()),
      workers_(crew),
      files_(request_, needs_, scratch_),
      context_{[this]() -> const tiles::Survey& { return files_.survey(); },
               [this]() -> const project::SurveyFacts& { return files_.facts(); }, scratch_, workers_} {
  call_.operation->prepare(progress);
  work_ = call_.operation->in_tiles(context_);
}

std::vector<tiles::Pass> Tasks::passes() {
  std::vector all{files_.opening()};
  if (needs_.device_bytes > 0) std::ranges::move(files_.staging(), std::back_inserter(all));
  std::ranges::move(work_->passes(), std::back_inserter(all));
  all.push_back({"write", [this] { return request_.files.size() - references_; },
                 [this](std::size_t output, Progress& progress) { write(output, progress); }});
  return all;
}

void Tasks::forget_changed_outputs() {
  for (std::size_t file = references_; file < request_.files.size(); ++file) {
    const std::string name = tiles::entry_name("write", file - references_);
    if (!scratch_.has(name)) continue;
    const tiles::Entry entry = scratch_.open(name);
    if (entry.text(write_entry::stamp) != stamp_of(request_.files[file].output) ||
        !entry.text(write_entry::failure).empty())
      scratch_.remove(name);
  }
}

std::size_t Tasks::scratch_bytes() const {
  constexpr double in_tile = 28;  // a position and its row
  const double by_point =
      in_tile * tiles::planned_overlap(scratch_) + static_cast<double>(needs_.scratch_bytes);
  return needs_.device_bytes == 0
             ? 0
             : static_cast<std::size_t>(by_point * static_cast<double>(files_.estimated_rows()));
}

std::size_t Tasks::output_bytes() const {
  std::size_t bytes = 0;
  for (std::size_t file = references_; file < request_.files.size() && !needs_.removes_rows; ++file) {
    std::error_code unreadable;
    const std::size_t size = std::filesystem::file_size(request_.files[file].input, unreadable);
    if (!unreadable && stamp_of(request_.files[file].output).empty()) bytes += size;
  }
  return bytes;
}

/// With its results, and without the rows that are removed.
cloud::PointCloud Tasks::finished(cloud::PointCloud cloud, std::size_t piece, const Progress& outer,
                                  Notes& notes) const {
  outer.throw_if_cancelled();
  require_unchanged(identity_, files_.pieces()[piece].file);
  Progress progress;
  project::Context context{progress, {}, false};
  const project::Project empty;
  const project::Item reference;
  const project::RowSet no_rows;
  project::Work work{context, empty, &reference, no_rows, project::item_of(std::move(cloud), {})};
  about_file(request_.files[files_.pieces()[piece].file].input, [&] { work_->apply(work, piece); });
  std::ranges::move(work.notes, std::back_inserter(notes));
  return work.item.kept_rows() == 0 ? cloud::PointCloud()
                                    : project::exported_cloud(work.item, progress, notes);
}

void Tasks::write_output(std::size_t file, const Progress& progress, FileOutcome& outcome) const {
  const auto& [input, output] = request_.files[file];
  const std::span<const Piece> pieces = std::ranges::equal_range(files_.pieces(), file, {}, &Piece::file);
  const auto first = static_cast<std::size_t>(pieces.data() - files_.pieces().data());
  if (pieces.empty()) return;
  if (!pieces.front().rows) {
    cloud::PointCloud cloud = files_.read(pieces.front(), progress, outcome.notes);
    outcome.rows.read = cloud.size();
    outcome.source_columns = cloud.source_columns;
    cloud = finished(std::move(cloud), first, progress, outcome.notes);
    outcome.rows.written = cloud.size();
    if (cloud.size() > 0) cloud::CloudWriter(output, request_.writing).write(cloud, progress, outcome.notes);
    return;
  }
  std::vector<cloud::VoidRows> void_rows(pieces.size());
  cloud::Pieces source{pieces.size(), [&](std::size_t index, Notes& notes) {
                         cloud::PointCloud cloud = files_.read(pieces[index], progress, notes);
                         if (needs_.device_bytes > 0) cloud.zeros_are_gaps = files_.marks_gaps(file);
                         void_rows[index] = cloud::count_void_rows(cloud);
                         return finished(std::move(cloud), first + index, progress, notes);
                       }};
  if (const auto reader = cloud::PieceReader::open(input, request_.reading)) {
    outcome.rows.read = reader->rows();
    if (!needs_.removes_rows) source.outline = {reader->rows(), reader->scans()};
  }
  OutputFile written(output);
  outcome.rows.written = cloud::write_pieces(written, source, request_.writing, progress, outcome.notes);
  if (outcome.rows.written > 0) commit_together({&written}, progress);
  cloud::VoidRows all;
  for (const auto [zeros, withheld] : void_rows) all = {all.zeros + zeros, all.withheld + withheld};
  cloud::add_notes_on(all, outcome.notes);
}

void Tasks::write(std::size_t output, const Progress& progress) {
  const std::size_t file = references_ + output;
  FileOutcome outcome{.file = request_.files[file], .failure = files_.failure_of(file)};
  if (!outcome.failure.empty() && !stamp_of(outcome.file.output).empty())
    outcome.failure += "; " + outcome.file.output.string() + " is from before";
  try {
    if (outcome.failure.empty()) write_output(file, progress, outcome);
    if (outcome.failure.empty() && outcome.rows.written == 0 && !stamp_of(outcome.file.output).empty())
      throw FileError(outcome.file.output,
                      "no point is left for it, so the file that is there is from before; remove it");
  } catch (const Error& error) {
    outcome.failure = error.what();
  }
  if (outcome.rows.written == 0) outcome.notes.emplace_back("It has no points left, and so no output.");
  scratch_.put(tiles::entry_name("write", output), std::array{outcome.rows}, outcome.source_columns,
               outcome.failure, joined(outcome.notes), stamp_of(outcome.file.output));
}

Outcome Tasks::outcome() const {
  Outcome all;
  project::RowTotals totals;
  for (std::size_t file = references_; file < request_.files.size(); ++file) {
    const tiles::Entry entry = scratch_.open(tiles::entry_name("write", file - references_));
    const FileOutcome& own = all.files.emplace_back(
        FileOutcome{request_.files[file], entry.one<project::RowTotals>(write_entry::rows),
                    entry.text(write_entry::failure), parted(entry.text(write_entry::notes)),
                    entry.one<std::array<std::size_t, 3>>(write_entry::columns)});
    if (own.failure.empty()) totals = {totals.read + own.rows.read, totals.written + own.rows.written};
  }
  if (all.failures() == all.files.size()) throw Error(all.files.front().failure);
  work_->report(totals, all);
  std::ranges::move(files_.notes(), std::back_inserter(all.notes));
  return all;
}

}  // namespace urchin::survey
