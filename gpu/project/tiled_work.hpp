#pragma once

#include "gpu/project/work.hpp"
#include "gpu/tiles/cutting.hpp"

// What an operation does for a survey that is never in memory whole.

namespace urchin::project {

/// What reading a survey's files has shown.
struct SurveyFacts {
  cloud::Stretch stretch = cloud::no_stretch;  ///< From the files' coordinates to the survey's positions.
  std::size_t void_rows = 0;
  std::size_t reference_rows = 0;  ///< They come before all others.
  bool reference_has_normals = true;
};

/// Its functions are for when the files have been read. It outlives the work.
struct TileContext {
  std::function<const tiles::Survey&()> survey;
  std::function<const SurveyFacts&()> facts;
  tiles::Scratch& scratch;
  tiles::Workers& workers;
};

/// The rows of all the files that were written.
struct RowTotals {
  std::size_t read = 0;
  std::size_t written = 0;
};

struct TiledReport {
  Json summary = Json::object();
  std::vector<Finding> findings{};
  Notes notes{};
};

class TiledWork {
 public:
  TiledWork() = default;
  TiledWork(const TiledWork&) = delete;
  TiledWork& operator=(const TiledWork&) = delete;
  virtual ~TiledWork() = default;

  /// None if each row's result depends on that row alone.
  [[nodiscard]] virtual std::vector<tiles::Pass> passes() = 0;
  /// Once they are done, gives the item, which is that piece of the survey, its results.
  virtual void apply(Work& work, std::size_t piece) const = 0;
  virtual void report(const RowTotals& totals, TiledReport& report) const = 0;
};

}  // namespace urchin::project
