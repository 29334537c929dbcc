#include "core/hash/options.hpp"

#include <array>
#include <format>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::hash {

const Choice& name_of(PlaneKind kind) {
  static constexpr std::array<Choice, 4> names{{{"itq", "Learned by ITQ"},
                                                {"random", "Random"},
                                                {"centred", "Random, centred"},
                                                {"file", "From a file"}}};
  return names.at(static_cast<std::size_t>(kind));
}

constexpr std::array<Choice, 3> metric_names{
    {{"euclidean", "Euclidean"}, {"cosine", "Cosine"}, {"inner-product", "Inner product"}}};

const Choice& name_of(Metric metric) { return metric_names.at(static_cast<std::size_t>(metric)); }

std::vector<Parameter> parameters_of(PlaneOptions& options) {
  return {bind_parameter(
              options.metric, "metric", "Metric",
              "The nearest vectors have the least distance, the least angle, or the greatest inner product",
              Choices(metric_names.begin(), metric_names.end())),
          bind_parameter(options.size, "bits", "Bits", "Of each code. Longer ones find more, and take longer",
                         Choices{{"64", "64"}, {"128", "128"}, {"256", "256"}})};
}

void PlaneOptions::set_source(std::string_view text) {
  for (const PlaneKind made : {PlaneKind::itq, PlaneKind::random, PlaneKind::centred}) {
    if (text != name_of(made).word) continue;
    kind = made;
    file.clear();
    return;
  }
  kind = PlaneKind::own;
  file = text;
  std::error_code absent;
  if (!file.has_extension() && !std::filesystem::exists(file, absent))
    throw Error(excerpt(text) + " is not itq, random, centred or a file");
}

void SearchOptions::check() const {
  if (k < 1 || rerank < 0 || shortlist < 0)
    throw Error("k must be 1 or more, and no other count may be negative");
  if (rerank > 0 && rerank < k)
    throw Error(
        std::format("{} matches cannot come from {} re-ranked: re-rank at least as many, or 0", k, rerank));
  if (shortlist == IntegerRange::automatic) return;
  if (rerank == 0) throw Error("a shortlist is for re-ranking, and none are to be re-ranked");
  if (shortlist < rerank)
    throw Error(std::format("{} cannot be re-ranked from a shortlist of {}", rerank, shortlist));
}

std::size_t SearchOptions::shortlisted() const {
  if (rerank == 0) return static_cast<std::size_t>(k);
  // Twice as many again add about a point of recall.
  return shortlist == IntegerRange::automatic ? 4 * static_cast<std::size_t>(rerank)
                                              : static_cast<std::size_t>(shortlist);
}

std::vector<Parameter> parameters_of(SearchOptions& options) {
  constexpr int most = 1'000'000;
  return {
      bind_parameter(options.k, "k", "Matches", "How many to find for each query", IntegerRange{1, most}),
      bind_parameter(options.rerank, "rerank", "Re-rank",
                     "How many candidates have their true distance measured; with 0, the codes alone decide",
                     IntegerRange{0, most}),
      bind_parameter(options.shortlist, "shortlist", "Shortlist",
                     "How many of the nearest codes are weighed against the query itself to choose the "
                     "candidates; auto is four for each",
                     IntegerRange{1, 4 * most, true})};
}

}  // namespace urchin::hash
