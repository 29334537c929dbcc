#include "core/cloud/formats/text_titles.hpp"

#include <algorithm>
#include <ranges>

#include "core/cloud/formats/text_columns.hpp"
#include "core/cloud/point_cloud.hpp"
#include "core/io/cells.hpp"

namespace urchin::cloud {
namespace {

using Titles = std::vector<std::string>;

/// One of the titles that Urchin acts on, which is never part of a longer one.
bool is_known_title(std::string_view title) {
  return names_an_axis(title) || std::ranges::count(words("r g b red green blue rf gf bf nx ny nz intensity"),
                                                    spelling_of(title)) > 0;
}

/// Without a label before them, as in "Columns: x y z", and with each unit joined to its title.
Titles titles_of(std::string_view text, char separator) {
  Titles titles;
  for (const std::string_view cell : filled_cells(text, separator)) {
    if (separator == ' ' && cell.ends_with(':') && std::ranges::none_of(titles, is_known_title) &&
        !names_an_axis(cell)) {
      titles.clear();
    } else if (separator == ' ' && !titles.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
      titles.back().append(" ").append(cell);
    } else {
      titles.push_back(text_of_cell(cell));
    }
  }
  return titles;
}

/// Where blanks separate titles and also stand within them. Each run of unknown words is made one title;
/// if one run alone has several, it stands for as many untitled columns as are left. Empty if neither fits.
Titles joined_to_fit(const Titles& all_words, std::size_t columns) {
  Titles titles;
  std::vector<std::size_t> long_runs;
  for (std::size_t index = 0; index < all_words.size(); ++index) {
    if (index == 0 || is_known_title(all_words[index]) || is_known_title(all_words[index - 1])) {
      titles.push_back(all_words[index]);
      continue;
    }
    titles.back().append(" ").append(all_words[index]);
    if (long_runs.empty() || long_runs.back() != titles.size() - 1) long_runs.push_back(titles.size() - 1);
  }
  if (titles.size() == columns) return titles;
  if (titles.size() > columns || long_runs.empty()) return {};
  // With several such runs, only the titles before the first are sure of their places.
  const auto run = titles.begin() + static_cast<std::ptrdiff_t>(long_runs.front());
  if (long_runs.size() > 1) titles.erase(run + 1, titles.end());
  run->clear();
  titles.insert(run, columns - titles.size(), "");
  return titles;
}

bool start_with_position(const Titles& titles) {
  return titles.size() >= 3 &&
         std::ranges::equal(std::span(titles).first(3), position_names, {}, axis_of_title);
}

/// Takes the line as the titles if it names x, y and z; split so as to fit the table, if any separator does.
bool take_axis_titles(const PreambleLine& line, TextLayout& layout) {
  const std::string_view text =
      line.text.substr(std::min(line.text.find_first_not_of("#/% "), line.text.size()));
  Titles unfit;
  for (const char separator : {layout.separator, '\t', ';', ',', ' '}) {
    Titles titles = titles_of(text, separator);
    if (std::ranges::count_if(titles, names_an_axis) < 3) continue;
    // COLMAP calls the list that ends each row TRACK[].
    const auto list = std::ranges::find_if(
        titles, [](const std::string& title) { return title.find("[]") != std::string::npos; });
    if (list != titles.end() && std::cmp_less_equal(list - titles.begin(), layout.columns)) {
      titles.erase(list, titles.end());
      layout.columns = titles.size();
      layout.ignores_tails = true;
    }
    if (titles.size() == layout.columns) {
      layout.titles = std::move(titles);
      return true;
    }
    if (unfit.empty()) unfit = std::move(titles);
  }
  if (unfit.empty()) return false;
  const bool is_short = unfit.size() < layout.columns;
  Titles fitted = is_short ? unfit : joined_to_fit(titles_of(text, ' '), layout.columns);
  if (!is_comment(line.text)) {
    layout.titles = is_short || layout.separator != ' ' || fitted.empty() ? unfit : fitted;
    return true;
  }
  // A comment may be prose that merely mentions the axes. It is believed where that changes no point.
  if (fitted.empty() || (is_short && start_with_position(fitted))) return false;
  fitted.resize(layout.columns);
  layout.titles_are_doubtful = !start_with_position(fitted);
  layout.titles = std::move(fitted);
  return true;
}

}  // namespace

void read_preamble(std::span<const PreambleLine> preamble, TextLayout& layout, Notes& notes) {
  std::vector<PreambleLine> skipped;
  for (const PreambleLine& line : std::views::reverse(preamble)) {
    const auto count = parse_count(trimmed(line.text));
    if (layout.titles.empty() && take_axis_titles(line, layout)) {
      layout.title_line = "line " + std::to_string(line.number);
    } else if (count && !layout.promised_rows && skipped.empty()) {
      layout.promised_rows = count;
    } else if (!is_comment(line.text) && !lower_case(line.text).starts_with("sep=")) {
      skipped.push_back(line);
    }
  }
  if (layout.titles.empty() && !skipped.empty()) {
    const auto titles = filled_cells(skipped.front().text, layout.separator);
    if (titles.size() == layout.columns) {
      std::ranges::transform(titles, std::back_inserter(layout.titles), text_of_cell);
      layout.title_line = "line " + std::to_string(skipped.front().number);
      skipped.erase(skipped.begin());
    }
  }
  if (!skipped.empty()) {
    notes.push_back("Skipped " + counted(skipped.size(), "line") + " above the points, starting with " +
                    excerpt(skipped.back().text) + ".");
  }
}

}  // namespace urchin::cloud
