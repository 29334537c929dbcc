#pragma once

#include <string>

#include "gpu/project/tiled_work.hpp"
#include "gpu/tiles/tiled_selection.hpp"

// What the operations that remove rows share.

namespace urchin::project {

/// Puts the counts before any other findings.
void report_removal(std::size_t before, std::size_t left, Json& summary, std::vector<Finding>& findings);

[[nodiscard]] std::string note_on_unplaced(std::size_t rows);

/// Deletes all but the `kept` rows of the item, and reports how many. `deed` starts the step's title.
void keep_only(const RowSet& kept, const std::string& deed, Work& work);

class TiledRemoval : public TiledWork {
 public:
  /// `describe` adds what is particular to the method.
  using Describe = std::function<void(const tiles::TiledSelection&, TiledReport&)>;

  TiledRemoval(const TileContext& context, tiles::TiledSelection::Method method, Describe describe)
      : selection_(context.survey, std::move(method), context.scratch, context.workers),
        describe_(std::move(describe)) {}

  std::vector<tiles::Pass> passes() override { return selection_.passes(); }
  void apply(Work& work, std::size_t piece) const override;
  void report(const RowTotals& totals, TiledReport& report) const override;

 private:
  tiles::TiledSelection selection_;
  Describe describe_;
};

}  // namespace urchin::project
