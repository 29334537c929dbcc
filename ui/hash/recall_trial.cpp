#include "ui/hash/recall_trial.hpp"

#include "core/hash/ground_truth.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

RecallTrial with_curve(RecallTrial trial, const HashState& state, int k, Progress& progress) {
  constexpr std::size_t most_curves = 5;
  if (!trial.queries || !trial.truth) return trial;
  const hash::VectorSet& queries = *trial.queries;
  const Collection& collection = *state.collection;
  const hash::Index& index = state.hashing->index;
  k = static_cast<int>(std::min(static_cast<std::size_t>(k), trial.truth->dimensions()));
  const hash::GroundTruth truth(*trial.truth, collection.base, queries, static_cast<std::size_t>(k));
  RecallCurve curve{QObject::tr("%1 bits, %2, %3")
                        .arg(QString::number(index.words() * hash::plane_count),
                             to_qt(name_of(index.planes.kind).word), to_qt(name_of(index.metric).word)),
                    {}};
  progress.stage("recall", [&] {
    for (const int times : {1, 2, 5, 10, 20, 50, 100}) {
      hash::Matches matches;
      // A short search is timed several times, since other work can only slow it.
      double least = std::numeric_limits<double>::infinity();
      for (int run = 0; run < 5 && (run == 0 || least < 30); ++run) {
        const auto start = std::chrono::steady_clock::now();
        matches = search(collection.crew, index, collection.base, queries, {k, k * times}, progress);
        least = std::min(least, milliseconds_since(start));
      }
      curve.samples.push_back(
          {k * times, truth.recall(matches), 1000 * least / static_cast<double>(queries.size())});
      if (curve.samples.back().recall == 1) break;
    }
  });
  if (std::exchange(trial.k, k) != k) trial.curves.clear();
  std::erase_if(trial.curves, [&](const RecallCurve& other) { return other.name == curve.name; });
  if (trial.curves.size() == most_curves) trial.curves.erase(trial.curves.begin());
  trial.curves.push_back(std::move(curve));
  return trial;
}

}  // namespace urchin::ui
