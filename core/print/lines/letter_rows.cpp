#include "core/print/lines/letter_rows.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <span>

#include "core/print/weighted_median.hpp"

namespace urchin::print {
namespace {

/// The height of the middle of the small letters, where tall ones count for less.
double middle_of(std::span<const BoundingBox> letters) {
  std::vector<Weighted> middles;
  for (const BoundingBox& letter : letters)
    middles.push_back({letter.centre().y, letter.width() / letter.height()});
  return weighted_median(middles);
}

constexpr std::size_t letters_at_an_end = 9;

double middle_near(const LetterRow& row, double x) {
  const auto next = std::ranges::lower_bound(row.letters, x, {}, &BoundingBox::left) - row.letters.begin();
  const std::size_t count = std::min(letters_at_an_end, row.letters.size());
  const std::size_t first =
      std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(next - 4, 0)), row.letters.size() - count);
  return middle_of(std::span(row.letters).subspan(first, count));
}

/// Each letter, from the left, joins the row that it continues best, so rows may bend.
std::vector<LetterRow> chained(std::vector<BoundingBox> letters) {
  constexpr double widest_gap = 2.5;
  struct End {
    std::size_t row;
    double right, middle;
  };
  std::ranges::sort(letters, {},
                    [](const BoundingBox& letter) { return std::pair{letter.left, letter.top}; });
  std::vector<LetterRow> rows;
  std::vector<End> ends;
  for (const BoundingBox& letter : letters) {
    std::erase_if(ends, [&](const End& end) { return letter.left - end.right > widest_gap; });
    End* best = nullptr;
    double least = 0;
    for (End& end : ends) {
      const double step = std::abs(letter.centre().y - end.middle);
      const double cost =
          step + 0.05 * (letter.left - end.right) + (rows[end.row].letters.size() < 3 ? 0.3 : 0);
      if (step < 0.7 && (best == nullptr || cost < least)) std::tie(best, least) = std::pair{&end, cost};
    }
    if (best == nullptr) {
      best = &ends.emplace_back(rows.size(), letter.right, 0);
      rows.emplace_back();
    }
    rows[best->row].letters.push_back(letter);
    best->right = std::max(best->right, letter.right);
    best->middle = middle_near(rows[best->row], letter.right);
  }
  return rows;
}

bool is_long(const LetterRow& row) { return row.letters.size() >= 3 && row.right() - row.left() >= 3; }

/// The upright gaps that at most one row in `rarity` crosses.
std::vector<std::pair<double, double>> gaps_in(const std::map<double, int>& changes, int rarity,
                                               int least_rows, double narrowest) {
  int cover = 0;
  int most = 0;
  for (const auto& [x, change] : changes) most = std::max(most, cover += change);
  std::vector<std::pair<double, double>> gaps;
  if (most < least_rows) return gaps;  // a few rows have gaps in common by chance
  double opened = -std::numeric_limits<double>::infinity();
  for (const auto& [x, change] : changes) {
    const bool was_open = cover * rarity <= most;
    cover += change;
    if (was_open == (cover * rarity <= most)) continue;
    if (!was_open) {
      opened = x;
    } else if (std::isfinite(opened) && x - opened >= narrowest) {
      gaps.emplace_back(opened, x);
    }
  }
  return gaps;
}

/// A strict look parts marginal notes from the text, and a lenient one columns that headings run across.
std::vector<double> gutters_between(const std::vector<LetterRow>& rows) {
  std::map<double, int> changes;
  for (const LetterRow& row : rows) {
    for (const BoundingBox& letter : row.letters) {
      ++changes[letter.left];
      --changes[letter.right];
    }
  }
  // Rows that are alike, as in a litany, have their spaces in common too.
  std::vector<Weighted> spaces;
  for (const LetterRow& row : rows) {
    for (std::size_t next = 1; next < row.letters.size(); ++next) {
      if (const double gap = row.letters[next].left - row.letters[next - 1].right; gap > 0.4)
        spaces.push_back({gap});
    }
  }
  const double narrowest = std::clamp(1.4 * weighted_median(spaces), 0.7, 1.6);
  std::vector<double> gutters;
  for (const auto& [rarity, least_rows] : {std::pair{12, 6}, {4, 20}}) {
    for (const std::pair<double, double>& gap : gaps_in(changes, rarity, least_rows, narrowest)) {
      if (std::ranges::none_of(gutters, [&gap](double x) { return x > gap.first && x < gap.second; }))
        gutters.push_back((gap.first + gap.second) / 2);
    }
  }
  std::ranges::sort(gutters);
  return gutters;
}

/// Rows are cut where they have a gap at a gutter. A heading that runs across stays whole.
std::vector<std::vector<LetterRow>> in_columns(const std::vector<LetterRow>& rows) {
  const std::vector<double> gutters = gutters_between(rows);
  const auto column_of = [&](double x) {
    return static_cast<std::size_t>(std::ranges::lower_bound(gutters, x) - gutters.begin());
  };
  std::vector<std::vector<LetterRow>> columns(gutters.size() + 1);
  for (const LetterRow& row : rows) {
    LetterRow* piece = nullptr;
    for (const BoundingBox& letter : row.letters) {
      const std::size_t column = column_of(letter.centre().x);
      if (piece == nullptr || (column != column_of(piece->letters.back().centre().x) &&
                               letter.left - piece->letters.back().right > 0.7)) {
        piece = &columns[column].emplace_back();
        if (column > 0) piece->left_gutter = gutters[column - 1];
      }
      piece->letters.push_back(letter);
      piece->right_gutter = column < gutters.size() ? gutters[column] : LetterRow().right_gutter;
    }
  }
  return columns;
}

/// Pieces at one height become one row, the longest first. A scrap between two rows, such as an accent, goes.
std::vector<LetterRow> joined(std::vector<LetterRow> pieces, double left, double right,
                              const Progress& progress) {
  std::ranges::stable_sort(pieces, std::greater(),
                           [](const LetterRow& piece) { return piece.letters.size(); });
  std::vector<LetterRow> rows;
  for (const LetterRow& piece : pieces) {
    progress.throw_if_cancelled();
    if (!is_long(piece) && (piece.right() < left - 1 || piece.left() > right + 1)) continue;
    const auto step_to = [&piece](const LetterRow& row) {
      const double x =
          std::clamp((row.left() + row.letters.back().right) / 2, piece.left(), piece.letters.back().right);
      return std::abs(middle_near(row, x) - middle_near(piece, x));
    };
    const auto nearest = std::ranges::min_element(rows, {}, step_to);
    if (nearest != rows.end() && step_to(*nearest) < 0.75) {
      nearest->letters.insert(nearest->letters.end(), piece.letters.begin(), piece.letters.end());
      std::ranges::stable_sort(nearest->letters, {}, &BoundingBox::left);
    } else if (is_long(piece) || (nearest != rows.end() &&
                                  step_to(*nearest) > (piece.right() - piece.left() > 1.5 ? 1.1 : 1.6) &&
                                  step_to(*nearest) < 5)) {
      rows.push_back(piece);
    }
  }
  std::ranges::stable_sort(rows, {}, [](const LetterRow& row) { return middle_of(row.letters); });
  return rows;
}

}  // namespace

std::vector<LetterRow> rows_in_reading_order(const std::vector<BoundingBox>& letters,
                                             const Progress& progress) {
  std::vector<LetterRow> all;
  for (const std::vector<LetterRow>& column : in_columns(chained(letters))) {
    double left = std::numeric_limits<double>::infinity();
    double right = -left;
    for (const LetterRow& row : column | std::views::filter(is_long)) {
      left = std::min(left, row.left());
      right = std::max(right, row.right());
    }
    if (left > right) continue;
    const std::vector<LetterRow> rows = joined(column, left, right, progress);
    all.insert(all.end(), rows.begin(), rows.end());
  }
  return all;
}

std::vector<LetterRow> fullest_row(const std::vector<BoundingBox>& letters) {
  const std::vector<LetterRow> pieces = chained(letters);
  if (pieces.empty()) return {};
  const auto area = [](const LetterRow& row) {
    return std::accumulate(
        row.letters.begin(), row.letters.end(), 0.0,
        [](double sum, const BoundingBox& letter) { return sum + letter.width() * letter.height(); });
  };
  const auto fullest = std::ranges::max_element(pieces, {}, area);
  LetterRow row;
  for (const LetterRow& piece : pieces) {
    if (&piece == &*fullest || std::abs(middle_near(*fullest, piece.left()) - middle_of(piece.letters)) < 0.9)
      row.letters.insert(row.letters.end(), piece.letters.begin(), piece.letters.end());
  }
  std::ranges::stable_sort(row.letters, {}, &BoundingBox::left);
  return {row};
}

}  // namespace urchin::print
