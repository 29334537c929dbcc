#include "core/print/decoding/decoder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

namespace urchin::print {
namespace {

constexpr float impossible = -std::numeric_limits<float>::infinity();
constexpr float language_weight = 1.8F;
constexpr std::uint32_t no_step = std::numeric_limits<std::uint32_t>::max();

/// One glyph of a path, and the step before it.
struct BackPointer {
  std::uint32_t before = no_step;
  std::uint32_t shape = 0;
  std::uint32_t column = 0;
  bool after_space = false;
};

struct Hypothesis {
  float score;
  Ngram::History history;
  BackPointer step;  ///< Between glyphs, only `before` and `after_space` are known.
};

/// The best few hypotheses at one column, with at most one for a history.
class Beam {
 public:
  /// What an offer has to beat.
  [[nodiscard]] float threshold() const { return threshold_; }
  [[nodiscard]] const std::vector<Hypothesis>& hypotheses() const { return hypotheses_; }

  void offer(const Hypothesis& offered) {
    constexpr std::size_t size = 12;
    constexpr float score_range = 80;
    if (offered.score <= threshold_) return;
    const auto same_history = std::ranges::find(hypotheses_, offered.history, &Hypothesis::history);
    if (same_history != hypotheses_.end() && same_history->score >= offered.score) return;
    if (same_history != hypotheses_.end()) hypotheses_.erase(same_history);
    hypotheses_.insert(
        std::ranges::upper_bound(hypotheses_, offered.score, std::greater(), &Hypothesis::score), offered);
    while (hypotheses_.size() > size || hypotheses_.back().score < hypotheses_.front().score - score_range)
      hypotheses_.pop_back();
    threshold_ =
        hypotheses_.size() == size ? hypotheses_.back().score : hypotheses_.front().score - score_range;
  }

 private:
  std::vector<Hypothesis> hypotheses_;
  float threshold_ = impossible;
};

class Decoder {
 public:
  Decoder(const Emissions& emissions, const Font& font, const Ngram& ngram)
      : emissions_(emissions),
        ngram_(ngram),
        in_words_(gap_scores(font.gaps_in_words)),
        between_words_(gap_scores(font.gaps_between_words)),
        ends_(emissions.length() + 1),
        first_steps_(emissions.length() + 1) {}

  std::vector<PlacedGlyph> run(const Progress& progress) {
    for (std::size_t column = 0; column <= emissions_.length(); ++column) {
      progress.throw_if_cancelled();
      first_steps_[column] = static_cast<std::uint32_t>(steps_.size());
      for (const Hypothesis& ended : ends_[column].hypotheses()) steps_.push_back(ended.step);
      if (column < emissions_.length()) extend_by_glyphs(starts_at(column), column);
    }
    return best_path();
  }

 private:
  const std::vector<float>& language_scores(Ngram::History history) {
    const auto [entry, is_new] = language_cache_.try_emplace(history);
    if (is_new) {
      entry->second = ngram_.log_probabilities(history);
      for (float& score : entry->second) score *= language_weight;
    }
    return entry->second;
  }

  /// Offers those that ended at `column` to a beam that lies `gap` columns on, with a space and without.
  void cross_gap(std::size_t column, std::size_t gap, Beam& starts) {
    std::uint32_t step = first_steps_[column];
    for (const Hypothesis& ended : ends_[column].hypotheses()) {
      starts.offer({ended.score + in_words_[gap], ended.history, {.before = step}});
      if (const float spaced = ended.score + between_words_[gap]; spaced > starts.threshold()) {
        starts.offer({spaced + language_scores(ended.history)[Font::space],
                      ngram_.after(ended.history, Font::space),
                      {.before = step, .after_space = true}});
      }
      ++step;
    }
  }

  Beam starts_at(std::size_t column) {
    const std::size_t widest = in_words_.size() - 1;
    if (column >= widest) cross_gap(column - widest, widest, far_);
    Beam starts = far_;
    starts.offer({0, ngram_.start(), {}});
    for (std::size_t gap = 0; gap < std::min(widest, column + 1); ++gap) cross_gap(column - gap, gap, starts);
    return starts;
  }

  void extend_by_glyphs(const Beam& starts, std::size_t column) {
    const std::span<const float> emission_scores = emissions_.at(column);
    for (const Hypothesis& start : starts.hypotheses()) {
      const std::vector<float>& language = language_scores(start.history);
      for (std::uint32_t index = 0; index < emission_scores.size(); ++index) {
        if (emission_scores[index] == impossible) break;  // the shapes go by width
        const Emissions::Shape& shape = emissions_.shapes()[index];
        const float score = start.score + emission_scores[index] + language[shape.glyph];
        Beam& end = ends_[column + shape.width];
        if (score > end.threshold())
          end.offer({score,
                     ngram_.after(start.history, shape.glyph),
                     {start.step.before, index, static_cast<std::uint32_t>(column), start.step.after_space}});
      }
    }
  }

  std::vector<PlacedGlyph> best_path() {
    float best = 0;  // of an empty line
    std::uint32_t last = no_step;
    std::uint32_t step = 0;
    for (const Beam& beam : ends_) {
      for (const Hypothesis& ended : beam.hypotheses()) {
        if (ended.score > best) {
          const float score = ended.score + language_scores(ended.history)[ngram_.line_end()];
          if (score > best) std::tie(best, last) = std::pair{score, step};
        }
        ++step;
      }
    }
    std::vector<PlacedGlyph> path;
    for (; last != no_step; last = steps_[last].before)
      path.push_back(emissions_.place(steps_[last].shape, steps_[last].column, steps_[last].after_space));
    std::ranges::reverse(path);
    return path;
  }

  const Emissions& emissions_;
  const Ngram& ngram_;
  std::vector<float> in_words_;
  std::vector<float> between_words_;
  std::vector<Beam> ends_;  ///< By the column after a path's last glyph.
  Beam far_;                ///< Those that ended so long ago that the gap's width no longer matters.
  std::vector<BackPointer> steps_;
  std::vector<std::uint32_t> first_steps_;  ///< Of each of `ends_`.
  std::unordered_map<Ngram::History, std::vector<float>> language_cache_;
};

/// Printers set stops tight or loose to fill a line, and a transcription spaces them by a rule of its own. So
/// beside a stop, the gap counts for little against the n-gram.
void space_punctuation(std::span<PlacedGlyph> path, const Font& font, const Ngram& ngram) {
  constexpr double strongest_gap = 1;  // in nats
  const auto is_stop = [&font](const PlacedGlyph& placed) {
    const std::string& text = font.glyphs[placed.glyph].text;
    return text == "’" ||
           (text.size() == 1 && std::string_view(",.:;!?'").find(text[0]) != std::string_view::npos);
  };
  Ngram::History history = ngram.start();
  for (std::size_t index = 0; index < path.size(); ++index) {
    PlacedGlyph& placed = path[index];
    const Ngram::History spaced = ngram.after(history, Font::space);
    if (index > 0 && (is_stop(placed) || is_stop(path[index - 1]))) {
      const std::size_t gap = std::min(placed.column - path[index - 1].end(), font.gaps_in_words.size() - 1);
      const std::vector<float> next = ngram.log_probabilities(history);
      const double by_text =
          next[Font::space] + ngram.log_probabilities(spaced)[placed.glyph] - next[placed.glyph];
      const double by_gap = std::log(font.gaps_between_words[gap] / font.gaps_in_words[gap]);
      placed.after_space = by_text + std::clamp(by_gap, -strongest_gap, strongest_gap) > 0;
    }
    history = ngram.after(placed.after_space ? spaced : history, placed.glyph);
  }
}

/// How a glyph of a known text came to end at a column.
struct ViterbiCell {
  float score = impossible;
  std::uint32_t shape = 0;
  std::uint32_t earlier_end = 0;
};

/// For each column, the best score of starting there, and where the glyph before then ended.
std::vector<ViterbiCell> starts_after(const std::vector<ViterbiCell>& ends, const std::vector<float>& gaps) {
  std::vector<ViterbiCell> starts(ends.size());
  ViterbiCell far;
  for (std::uint32_t column = 0; column < ends.size(); ++column) {
    ViterbiCell& start = starts[column] = far;
    for (std::uint32_t gap = 0; gap < std::min<std::size_t>(gaps.size(), column + 1); ++gap) {
      const ViterbiCell offer{ends[column - gap].score + gaps[gap], 0, column - gap};
      if (offer.score > start.score) start = offer;
      if (gap + 1 == gaps.size() && offer.score > far.score) far = offer;
    }
  }
  return starts;
}

}  // namespace

std::vector<PlacedGlyph> decode(const Emissions& emissions, const Font& font, const Ngram& ngram,
                                const Progress& progress) {
  std::vector<PlacedGlyph> path = Decoder(emissions, font, ngram).run(progress);
  if (!font.text.empty()) space_punctuation(path, font, ngram);
  return path;
}

std::vector<PlacedGlyph> align(const Emissions& emissions, const Font& font,
                               std::span<const std::size_t> text, const Progress& progress) {
  const std::array gaps{gap_scores(font.gaps_in_words), gap_scores(font.gaps_between_words)};
  const std::size_t length = emissions.length();
  std::vector<std::vector<ViterbiCell>> table;
  std::vector<bool> spaced;
  for (std::size_t index = 0; index < text.size(); ++index) {
    progress.throw_if_cancelled();
    if (text[index] == Font::space) continue;
    if (table.size() == length) return {};
    spaced.push_back(!table.empty() && text[index - 1] == Font::space);
    const std::vector<ViterbiCell> starts = table.empty()
                                                ? std::vector<ViterbiCell>(length + 1, {.score = 0})
                                                : starts_after(table.back(), gaps.at(spaced.back() ? 1 : 0));
    std::vector<ViterbiCell>& ends = table.emplace_back(length + 1);
    for (std::uint32_t shape = 0; shape < emissions.shapes().size(); ++shape) {
      if (emissions.shapes()[shape].glyph != text[index]) continue;
      const std::size_t width = emissions.shapes()[shape].width;
      for (std::size_t column = 0; column + width <= length; ++column) {
        const float score = starts[column].score + emissions.at(column)[shape];
        if (score > ends[column + width].score)
          ends[column + width] = {score, shape, starts[column].earlier_end};
      }
    }
  }
  if (table.empty()) return {};
  auto end = static_cast<std::size_t>(std::ranges::max_element(table.back(), {}, &ViterbiCell::score) -
                                      table.back().begin());
  if (table.back()[end].score == impossible) return {};
  std::vector<PlacedGlyph> path;
  for (std::size_t index = table.size(); index-- > 0;) {
    const ViterbiCell& cell = table[index][end];
    path.push_back(emissions.place(cell.shape, end - emissions.shapes()[cell.shape].width, spaced[index]));
    end = cell.earlier_end;
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace urchin::print
