#include "core/print/decoding/ngram.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace urchin::print {
namespace {

// A history holds each symbol plus one in ten bits, the latest lowest.
constexpr unsigned symbol_bits = 10;
constexpr unsigned longest_history = 5;
static_assert(most_glyphs + 2 < 1U << symbol_bits);

Ngram::History latest(Ngram::History history, unsigned count) {
  return history & ((std::uint64_t{1} << (symbol_bits * count)) - 1);
}
unsigned length_of(Ngram::History history) {
  return (static_cast<unsigned>(std::bit_width(history)) + symbol_bits - 1) / symbol_bits;
}
Ngram::History extended(Ngram::History history, std::size_t symbol) {
  return latest(history << symbol_bits | (symbol + 1), longest_history);
}

/// How often each kind follows each: a space, a small letter, a capital, a digit, another sign.
constexpr std::array<std::array<double, 5>, 5> kind_transitions{{{0.01, 0.82, 0.12, 0.02, 0.03},
                                                                 {0.17, 0.79, 0.002, 0.0005, 0.04},
                                                                 {0.06, 0.72, 0.18, 0.002, 0.04},
                                                                 {0.25, 0.02, 0.005, 0.55, 0.18},
                                                                 {0.70, 0.20, 0.04, 0.02, 0.04}}};

/// After each kind, the chance of each symbol, which shares its kind's by its weight.
std::array<std::vector<double>, 5> probabilities_by_kind(const std::vector<CharacterKind>& kinds,
                                                         const std::vector<double>& weights) {
  std::array<std::vector<double>, 5> after_kind;
  std::array<double, 5> kind_weights{};
  for (std::size_t symbol = 0; symbol < kinds.size(); ++symbol)
    kind_weights.at(static_cast<std::size_t>(kinds[symbol])) += weights[symbol];
  for (std::size_t before = 0; before < after_kind.size(); ++before) {
    std::vector<double>& probabilities = after_kind.at(before);
    for (std::size_t symbol = 0; symbol < kinds.size(); ++symbol) {
      const auto kind = static_cast<std::size_t>(kinds[symbol]);
      probabilities.push_back(kind_transitions.at(before).at(kind) * weights[symbol] / kind_weights.at(kind));
    }
    const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
    for (double& probability : probabilities) probability /= sum;
  }
  return after_kind;
}

}  // namespace

Ngram::Ngram(const Font& font, std::span<const std::string> more, const Progress& progress) {
  std::unordered_map<std::string, std::size_t> symbols;
  std::vector<double> weights;
  for (const Glyph& glyph : font.glyphs) {
    symbols.emplace(composed(glyph.text), kinds_.size());
    kinds_.push_back(kind_of(glyph.text));
    // Accented letters and unusual signs are rare, unless the book is known to have them.
    const double weight = glyph.text.size() == 1 || glyph.samples() > 0 ? 1 : 0.1;
    weights.push_back(glyph.text == "." || glyph.text == "," ? 8 : weight);
  }
  kinds_.push_back(CharacterKind::space);
  weights.push_back(0.15);
  after_kind_ = probabilities_by_kind(kinds_, weights);

  for (const std::span<const std::string> text : {std::span<const std::string>(font.text), more}) {
    double all = 0;
    double unknown = 0;
    for (const std::string& line : text) {
      progress.throw_if_cancelled();
      History history = extended(0, line_end());
      for (const std::string& character : characters_of(line)) {
        const auto known = symbols.find(composed(character));
        ++all;
        unknown += known == symbols.end() ? 1 : 0;
        if (known != symbols.end()) count(history, known->second);
        history = known == symbols.end() ? 0 : extended(history, known->second);
      }
      count(history, line_end());
    }
    unknown_share_ = unknown / std::max(all, 1.0);
  }
}

/// A shorter history counts a symbol only when the longer one meets it for the first time.
void Ngram::count(History history, std::size_t symbol) {
  for (unsigned length = length_of(history) + 1; length-- > 0;) {
    std::vector<Follower>& followers = followers_[latest(history, length)];
    const auto known = std::ranges::find(followers, symbol, &Follower::symbol);
    if (known != followers.end()) {
      ++known->count;
      return;
    }
    followers.push_back({static_cast<std::uint32_t>(symbol), 1});
  }
}

Ngram::History Ngram::after(History history, std::size_t symbol) const {
  history = extended(history, symbol);
  for (unsigned length = length_of(history); length > 1 && !followers_.contains(history);)
    history = latest(history, --length);
  return history;
}

std::vector<float> Ngram::log_probabilities(History history) const {
  constexpr double discount = 0.85;
  const std::vector<double>& by_kind =
      after_kind_.at(static_cast<std::size_t>(kinds_[latest(history, 1) - 1]));
  std::vector<double> probabilities = by_kind;
  for (unsigned length = 0; length <= length_of(history); ++length) {
    const auto found = followers_.find(latest(history, length));
    if (found == followers_.end()) break;
    double total = 0;
    for (const Follower& follower : found->second) total += follower.count;
    for (double& probability : probabilities)
      probability *= discount * static_cast<double>(found->second.size()) / total;
    for (const Follower& follower : found->second)
      probabilities[follower.symbol] += (follower.count - discount) / total;
    if (length > 0) continue;
    // Counts with no history know nothing of the kind that came before.
    for (std::size_t symbol = 0; symbol < probabilities.size(); ++symbol)
      probabilities[symbol] = std::lerp(probabilities[symbol], by_kind[symbol], 0.3);
  }
  std::vector<float> logs(probabilities.size());
  std::ranges::transform(probabilities, logs.begin(),
                         [](double probability) { return static_cast<float>(std::log(probability)); });
  return logs;
}

}  // namespace urchin::print
