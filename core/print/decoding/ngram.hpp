#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/print/characters.hpp"
#include "core/print/font/font.hpp"
#include "core/progress.hpp"

namespace urchin::print {

/// A 6-gram over a font's glyphs and the end of a line, smoothed by Kneser and Ney's method. Below it lies
/// what is true of most text, such as that a capital seldom follows a small letter, so it needs no text at
/// all.
class Ngram {
 public:
  /// The last few symbols, no more of them than the counts can tell apart.
  using History = std::uint64_t;

  /// Counts the font's own text, and `more`. Characters that the font lacks break the history.
  Ngram(const Font& font, std::span<const std::string> more, const Progress& progress);

  /// The symbol after the last glyph.
  [[nodiscard]] std::size_t line_end() const { return kinds_.size() - 1; }
  [[nodiscard]] History start() const { return after(0, line_end()); }
  [[nodiscard]] History after(History history, std::size_t symbol) const;
  /// For each symbol.
  [[nodiscard]] std::vector<float> log_probabilities(History history) const;

  /// The share of the characters in `more` that the font lacks.
  [[nodiscard]] double unknown_share() const { return unknown_share_; }

 private:
  struct Follower {
    std::uint32_t symbol;
    std::uint32_t count;
  };

  void count(History history, std::size_t symbol);

  std::vector<CharacterKind> kinds_;
  std::array<std::vector<double>, 5> after_kind_;
  std::unordered_map<History, std::vector<Follower>> followers_;
  double unknown_share_ = 0;
};

}  // namespace urchin::print
