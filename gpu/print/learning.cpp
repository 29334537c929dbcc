#include "gpu/print/learning.hpp"

#include <cmath>
#include <format>
#include <numeric>
#include <unordered_map>

#include "core/error.hpp"
#include "core/print/characters.hpp"
#include "core/print/decoding/decoder.hpp"
#include "core/print/decoding/reading.hpp"
#include "core/print/font/font_sources.hpp"
#include "core/print/font/forms.hpp"
#include "core/print/font/unseen_glyphs.hpp"
#include "core/print/weighted_median.hpp"
#include "core/text.hpp"
#include "gpu/print/for_each_line.hpp"
#include "gpu/print/scorer.hpp"

namespace urchin::print {
namespace {

/// One cut of one transcribed line, and where its glyphs were last placed.
struct Alignment {
  std::size_t line;
  const Strip* strip;
  std::vector<PlacedGlyph> path{};
};

/// What a round does besides aligning and fitting.
struct Phase {
  bool uses_all_strips = false;  ///< It takes every cut of every line.
  bool splits_forms = false;     ///< It looks for second forms.
  bool narrows_widths = false;   ///< It narrows the widths to those seen.
};

GapProbabilities with_prior(const GapProbabilities& prior, GapProbabilities counts) {
  constexpr double prior_count = 20;
  for (std::size_t gap = 0; gap < counts.size(); ++gap) counts[gap] += prior_count * prior[gap];
  const double sum = std::accumulate(counts.begin(), counts.end(), 0.0);
  for (double& count : counts) count = std::max(count / sum, 1e-9);
  return counts;
}

class Learner {
 public:
  Learner(gpu::Device& device, std::span<const TranscribedLine> lines, const Font& start)
      : device_(device), lines_(lines), start_(start) {
    std::unordered_map<std::string, std::size_t> numbers{{" ", Font::space}};
    for (const TranscribedLine& line : lines) {
      std::vector<std::size_t>& text = texts_.emplace_back();
      for (const std::string& character : characters_of(line.text)) {
        const auto [entry, is_new] = numbers.try_emplace(composed(character), prior_.glyphs.size());
        if (is_new) add_glyph(character);
        text.push_back(entry->second);
      }
    }
    prior_.gaps_in_words = start.gaps_in_words;
    prior_.gaps_between_words = start.gaps_between_words;
    font_ = prior_;
  }

  /// Another book's letters may be wider or narrower throughout, and unlike these in their details.
  void adapt_widths() {
    std::vector<Weighted> ratios;
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      double expected = 0;
      for (const std::size_t glyph : texts_[line])
        expected += glyph == Font::space
                        ? 0.5 * x_height_rows
                        : font_.glyphs[glyph].forms.front().width_mean + 0.12 * x_height_rows;
      ratios.push_back({static_cast<double>(lines_[line].strips.front().size()) / expected, expected});
    }
    const double ratio = std::clamp(weighted_median(ratios), 0.5, 1.5);
    for (Glyph& glyph : std::span(font_.glyphs).subspan(1)) {
      for (Form& form : glyph.forms) {
        form.width_mean = std::clamp(form.width_mean * ratio, 1.0, 1.0 * widest_template);
        form.width_variance += std::pow(0.12 * form.width_mean, 2);
      }
    }
  }

  /// The first rounds only have to find the letters, so they make do with one cut of some of the lines.
  void choose_strips(bool uses_all_strips) {
    constexpr std::size_t enough = 200;
    alignments_.clear();
    const std::size_t stride = uses_all_strips ? 1 : (lines_.size() + enough - 1) / enough;
    for (std::size_t line = 0; line < lines_.size(); line += stride) {
      const std::vector<Strip>& strips = lines_[line].strips;
      for (const Strip& strip :
           std::span(strips).first(uses_all_strips && lines_.size() <= enough ? strips.size() : 1))
        alignments_.push_back({line, &strip});
    }
  }

  void align_all(const Progress& progress) {
    const Scorer scorer(device_, font_, progress);
    for_each_line(alignments_.size(), progress, [&](std::size_t index) {
      Alignment& alignment = alignments_[index];
      const RawVector<RunKey> keys = scorer.best_of_runs(*alignment.strip, progress).download();
      alignment.path = align(Emissions(scorer.runs(), keys, *alignment.strip, progress), font_,
                             texts_[alignment.line], progress);
    });
    // A line that is explained far worse than most has the wrong transcription.
    std::vector<Weighted> fits;
    for (const Alignment& alignment : alignments_) {
      if (!alignment.path.empty()) fits.push_back({heat_per_ink(*alignment.strip, alignment.path)});
    }
    usual_fit_ = weighted_median(fits);
    const double poor = 0.7 * usual_fit_;
    for (Alignment& alignment : alignments_) {
      if (heat_per_ink(*alignment.strip, alignment.path) < poor) alignment.path.clear();
    }
  }

  void refit(Phase phase, const Progress& progress) {
    std::vector<std::vector<GlyphSample>> samples(font_.glyphs.size());
    std::array<GapProbabilities, 2> gaps{};
    std::vector<std::size_t> aligned_strips(lines_.size());
    for (const Alignment& alignment : alignments_)
      aligned_strips[alignment.line] += alignment.path.empty() ? 0U : 1U;
    for (const Alignment& alignment : alignments_) {
      const PlacedGlyph* before = nullptr;
      for (const PlacedGlyph& placed : alignment.path) {
        const double weight = 1 / static_cast<double>(aligned_strips[alignment.line]);
        samples[placed.glyph].push_back({std::span(*alignment.strip).subspan(placed.column, placed.fit.width),
                                         placed.fit.offset, placed.fit.form, weight});
        if (before != nullptr)
          gaps.at(placed.after_space ? 1 : 0)
              .at(std::min(placed.column - before->end(), gaps[0].size() - 1)) += weight;
        before = &placed;
      }
    }
    font_.gaps_in_words = with_prior(prior_.gaps_in_words, gaps[0]);
    font_.gaps_between_words = with_prior(prior_.gaps_between_words, gaps[1]);
    tbb::parallel_for(std::size_t{1}, font_.glyphs.size(), [&](std::size_t index) {
      progress.throw_if_cancelled();
      if (samples[index].empty()) return;
      if (phase.splits_forms) split_forms(samples[index]);
      font_.glyphs[index].forms = forms_from(samples[index], prior_.glyphs[index], phase.narrows_widths);
    });
  }

  [[nodiscard]] Learned finish(Notes& notes) const {
    std::vector<bool> used(lines_.size());
    for (const Alignment& alignment : alignments_)
      used[alignment.line] = used[alignment.line] || !alignment.path.empty();
    Learned learned{font_, static_cast<std::size_t>(std::ranges::count(used, true))};
    if (learned.lines == 0)
      throw Error("no transcription fits its line; " + lines_.front().name + " is too short for its text");
    learned.fit = usual_fit_;
    // Templates that were fitted to these very lines should explain them well.
    if (usual_fit_ < poor_heat_per_ink + 0.25)
      notes.emplace_back("the transcriptions fit their images poorly: check that each belongs to its line");
    Font& font = learned.font;
    font.text = start_.text;
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      font.text.push_back(lines_[line].text);
      if (!used[line])
        notes.push_back(std::format("left out {}, which its transcription does not fit", lines_[line].name));
    }
    for (const Glyph& glyph : start_.glyphs) {
      if (!font_.find(glyph.text) && font.glyphs.size() <= most_glyphs) font.glyphs.push_back(glyph);
    }
    adapt_unseen_glyphs(font, start_);
    // As `start` has them, and then the new ones.
    std::vector<std::pair<std::size_t, Glyph>> ranked;
    ranked.reserve(font.glyphs.size());
    for (const Glyph& glyph : font.glyphs)
      ranked.emplace_back(start_.find(glyph.text).value_or(start_.glyphs.size()), glyph);
    std::ranges::sort(ranked, {}, [](const auto& entry) { return std::tie(entry.first, entry.second.text); });
    std::ranges::transform(ranked, font.glyphs.begin(), [](const auto& entry) { return entry.second; });
    return learned;
  }

 private:
  void add_glyph(const std::string& character) {
    if (prior_.glyphs.size() > most_glyphs)
      throw Error("the transcriptions have more than " + counted(most_glyphs, "different character"));
    const std::optional<std::size_t> known = start_.find(character);
    prior_.glyphs.push_back(known ? start_.glyphs[*known] : guess_glyph(character));
    prior_.glyphs.back().text = character;
  }

  gpu::Device& device_;
  std::span<const TranscribedLine> lines_;
  const Font& start_;
  Font prior_;  ///< Only the glyphs that the transcribed lines have.
  Font font_;
  std::vector<std::vector<std::size_t>> texts_;
  std::vector<Alignment> alignments_;
  double usual_fit_ = 0;
};

}  // namespace

Learned learn_font(gpu::Device& device, std::span<const TranscribedLine> lines, const Font& start,
                   Progress& progress, Notes& notes) {
  constexpr std::array<Phase, 6> phases{{{},
                                         {},
                                         {},
                                         {.splits_forms = true},
                                         {.splits_forms = true, .narrows_widths = true},
                                         {.uses_all_strips = true, .narrows_widths = true}}};
  if (lines.empty()) throw Error("there are no lines to learn from");
  Learner learner(device, lines, start);
  learner.adapt_widths();
  for (std::size_t round = 0; round < phases.size(); ++round) {
    progress.stage(std::format("round {} of {}", round + 1, phases.size()), [&] {
      learner.choose_strips(phases[round].uses_all_strips);
      learner.align_all(progress);
      learner.refit(phases[round], progress);
    });
  }
  return learner.finish(notes);
}

}  // namespace urchin::print
