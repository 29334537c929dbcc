#include "core/print/book/transcription.hpp"

#include <format>
#include <set>

#include "core/error.hpp"
#include "core/print/characters.hpp"
#include "core/print/lines/line_finder.hpp"
#include "core/print/page/companions.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

using Bigrams = std::set<std::string>;

Bigrams bigrams_of(const std::string& line) {
  Bigrams pairs;
  std::string before = " ";
  for (const std::string& character : characters_of(line + " "))
    pairs.insert(std::exchange(before, composed(character)) + composed(character));
  return pairs;
}

/// From 0 to 1: Dice's coefficient.
double likeness(const Bigrams& a, const Bigrams& b) {
  const auto shared = std::ranges::count_if(a, [&b](const std::string& pair) { return b.contains(pair); });
  return 2 * static_cast<double>(shared) / static_cast<double>(std::max<std::size_t>(a.size() + b.size(), 1));
}

/// Gives lines the texts that are most like what was read in them, in order, and returns how many got one. A
/// short line may be read quite wrongly, so one between two that fit takes the text between theirs.
std::size_t correct_in_order(BookPage& page, const std::vector<std::string>& texts) {
  constexpr double least_likeness = 0.45;
  const std::size_t lines = page.lines.size();
  std::vector<Bigrams> written;
  std::ranges::transform(texts, std::back_inserter(written), bigrams_of);
  Image<double> gains(static_cast<int>(lines), static_cast<int>(texts.size()), 0);
  Image<double> best(gains.width + 1, gains.height + 1, 0);  // from there to the ends of both
  for (int line = gains.width; line-- > 0;) {
    const Bigrams read = bigrams_of(text_of(page.lines[static_cast<std::size_t>(line)].words));
    for (int text = gains.height; text-- > 0;) {
      gains(line, text) = likeness(read, written[static_cast<std::size_t>(text)]) - least_likeness;
      best(line, text) = std::max(
          {best(line + 1, text), best(line, text + 1), best(line + 1, text + 1) + gains(line, text)});
    }
  }
  std::vector<std::pair<int, int>> pairs;
  for (int line = 0, text = 0; line < gains.width && text < gains.height;) {
    if (gains(line, text) > 0 && best(line, text) == best(line + 1, text + 1) + gains(line, text)) {
      pairs.emplace_back(line++, text++);
    } else {
      ++(best(line, text) == best(line + 1, text) ? line : text);
    }
  }
  if (pairs.empty()) return 0;
  pairs.emplace_back(gains.width, gains.height);
  std::size_t count = 0;
  for (std::pair next(0, 0); const auto& [line, text] : pairs) {
    const int between = line - next.first == text - next.second ? line - next.first : 0;
    for (int step = -between; step <= 0 && line + step < gains.width; ++step, ++count)
      page.correct((page.lines.begin() + line + step)->place, *(texts.begin() + text + step));
    next = {line + 1, text + 1};
  }
  return count;
}

}  // namespace

void take_transcription(BookPage& page, const std::filesystem::path& alto, const Progress& progress) {
  const Companions companions(page.image.parent_path());
  std::filesystem::path path = companions.transcription_of(page.image);
  if (path.empty()) path = companions.text_of(page.image);
  if (path.empty()) {
    if (!is_transcription(alto)) return;
    for (const BookLine& line : page.lines) {
      if (!line.place.transcription.empty()) page.correct(line.place, line.place.transcription);
    }
    return;
  }
  const std::string name = printable(path.filename().string());
  std::vector<std::string> texts;
  try {
    texts = read_text(path, progress);
  } catch (const FileError& error) {
    page.notes.push_back(std::format("{}; it was not used", error.what()));
    return;
  }
  const std::size_t used = texts.size() <= most_lines ? correct_in_order(page, texts) : 0;
  if (used < texts.size()) {
    page.notes.push_back(std::format("{} has {}, and no line of the page was found for {} of them", name,
                                     counted(texts.size(), "line"), grouped(texts.size() - used)));
  }
}

}  // namespace urchin::print
