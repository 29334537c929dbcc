#pragma once

#include "gpu/survey/job.hpp"
#include "gpu/survey/survey_files.hpp"

namespace urchin::survey {

/// All the passes of the job that a scratch folder describes, from reading its files to writing them.
class Tasks {
 public:
  /// `crew` may be null if no task that uses a device is to run here.
  Tasks(const std::filesystem::path& folder, const gpu::Crew* crew, Progress& progress);

  [[nodiscard]] std::vector<tiles::Pass> passes();
  [[nodiscard]] const tiles::Scratch& scratch() const { return scratch_; }
  [[nodiscard]] const tiles::Workers& workers() const { return workers_; }

  /// So that an output which has been removed or altered since an earlier run wrote it is written again.
  void forget_changed_outputs();
  /// About the most that the scratch will hold. The files must have been opened.
  [[nodiscard]] std::size_t scratch_bytes() const;
  /// The least that the outputs will add to what is there: as much as their inputs, unless rows are removed.
  [[nodiscard]] std::size_t output_bytes() const;
  /// When all are done. Throws if no file is.
  [[nodiscard]] Outcome outcome() const;

 private:
  [[nodiscard]] cloud::PointCloud finished(cloud::PointCloud cloud, std::size_t piece, const Progress& outer,
                                           Notes& notes) const;
  void write_output(std::size_t file, const Progress& progress, FileOutcome& outcome) const;
  void write(std::size_t output, const Progress& progress);

  tiles::Scratch scratch_;
  project::Json identity_;
  Request request_;
  std::size_t references_;
  project::Call call_;
  project::TileNeeds needs_;
  tiles::Workers workers_;
  SurveyFiles files_;
  project::TileContext context_;
  std::unique_ptr<project::TiledWork> work_;
};

}  // namespace urchin::survey
