#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "ui/hash/hash_state.hpp"

namespace urchin::ui {

/// What one kind of codes finds, as ever more candidates are re-ranked.
struct RecallCurve {
  struct Sample {
    int rerank;
    double recall;
    double microseconds;  ///< For each query.
  };

  QString name;
  std::vector<Sample> samples;
};

/// The user's own queries, and how the codes that were tried do on them.
struct RecallTrial {
  std::optional<hash::VectorSet> queries{};
  std::optional<hash::VectorSet> truth{};
  int k = 0;                          ///< That the curves are for.
  std::vector<RecallCurve> curves{};  ///< The codes on show come last.
};

/// With a curve for these codes, if it has a truth. Throws if that is not of these queries and this base.
[[nodiscard]] RecallTrial with_curve(RecallTrial trial, const HashState& state, int k, Progress& progress);

}  // namespace urchin::ui
