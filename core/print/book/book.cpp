#include "core/print/book/book.hpp"

#include <cstring>
#include <format>

#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/io/output_file.hpp"
#include "core/print/book/transcription.hpp"
#include "core/print/characters.hpp"
#include "core/print/image/tiff.hpp"
#include "core/print/lines/line_finder.hpp"
#include "core/text.hpp"

namespace urchin::print {

std::string BookPage::name() const {
  return printable(image.filename().string()) + (frame ? std::format(", page {}", *frame + 1) : "");
}

const Correction* BookPage::correction_of(const TextLine& line) const {
  const auto found = std::ranges::find_if(corrections, [&line](const Correction& correction) {
    const Point place = line.in_strip(correction.place);
    return place.x >= 0 && place.x <= static_cast<double>(line.columns()) &&
           std::abs(place.y - baseline_row) < x_height_rows / 2;
  });
  return found == corrections.end() ? nullptr : &*found;
}

void BookPage::correct(const TextLine& line, const std::string& text) {
  if (const Correction* const before = correction_of(line))
    corrections.erase(corrections.begin() + (before - corrections.data()));
  corrections.insert(corrections.begin(),
                     {line.at(static_cast<double>(line.columns()) / 2, baseline_row), text});
}

std::vector<Word> BookPage::words_in(std::size_t line) const {
  const auto& [place, words] = lines.at(line);
  const Correction* const correction = correction_of(place);
  return correction == nullptr ? words : corrected_words(correction->text, words, place.columns());
}

std::size_t BookPage::corrected_lines() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      lines, [this](const BookLine& line) { return correction_of(line.place) != nullptr; }));
}

Page BookPage::load(const Progress& progress, Notes& page_notes) const {
  if (!frame && !was_read()) return read_page(image, LineSource::automatic, progress, page_notes);
  return about_file(image, [&] {
    Page page{image, std::make_shared<const Scan>(frame ? read_tiff_frame(image, *frame, page_notes)
                                                        : read_image(image, progress, page_notes))};
    if (!was_read()) {
      page.lines = find_lines(page.scan->darkness, false, progress);
      return page;
    }
    if (page.scan->grey.width != width || page.scan->grey.height != height)
      throw Error(
          std::format("it is not the image of {} by {} pixels that the book was read from", width, height));
    for (const BookLine& line : lines) page.lines.push_back(line.place);
    page.sizes_are_given = true;
    return page;
  });
}

void BookPage::take_reading(const BookPage& read) {
  if (!was_read()) {
    corrections.insert(corrections.end(), read.corrections.begin(), read.corrections.end());
    notes = read.notes;
  }
  width = read.width;
  height = read.height;
  lines = read.lines;
  is_up_to_date = true;
  failure.clear();
}

BookPage as_read(BookPage page, const Page& loaded, const Font& font, const PageReading& reading,
                 const Progress& progress) {
  const bool is_first = !page.was_read();
  page.width = loaded.scan->grey.width;
  page.height = loaded.scan->grey.height;
  page.lines.clear();
  for (const auto& line : reading) page.lines.push_back({line->line, words_of(font, *line)});
  if (is_first && !page.frame) take_transcription(page, loaded.alto, progress);
  return page;
}

std::string Book::text() const {
  std::string text;
  for (const BookPage& page : pages) {
    if (&page != pages.data()) text += '\f';
    for (std::size_t line = 0; line < page.lines.size(); ++line) text += text_of(page.words_in(line)) + '\n';
  }
  return text;
}

std::vector<WordPlace> Book::doubtful_words() const {
  std::vector<WordPlace> places;
  for (std::size_t page = 0; page < pages.size(); ++page) {
    for (std::size_t line = 0; line < pages[page].lines.size(); ++line) {
      const auto& [place, words] = pages[page].lines[line];
      if (pages[page].correction_of(place) != nullptr) continue;
      for (std::size_t word = 0; word < words.size(); ++word) {
        if (words[word].sureness < least_sure) places.push_back({page, line, word});
      }
    }
  }
  std::ranges::stable_sort(places, {}, [this](const WordPlace& place) {
    return pages[place.page].lines[place.line].words[place.word].sureness;
  });
  return places;
}

std::vector<TranscribedLine> Book::transcribed_lines(const Progress& progress) const {
  std::vector<TranscribedLine> found;
  for (const BookPage& page : pages) {
    progress.throw_if_cancelled();
    if (page.corrected_lines() == 0 || !page.failure.empty()) continue;
    Notes known;
    const Page loaded = page.load(Progress(), known);
    for (std::size_t index = 0; index < loaded.lines.size(); ++index) {
      const Correction* const correction = page.correction_of(loaded.lines[index]);
      if (correction == nullptr || characters_of(correction->text).empty()) continue;
      found.push_back({std::format("{}, line {}", page.name(), index + 1), correction->text,
                       jittered_strips(loaded.scan->darkness, loaded.lines[index])});
    }
  }
  return found;
}

void Book::add_pages_of(const std::filesystem::path& source) {
  std::error_code unknown;
  std::vector images{source};
  if (std::filesystem::is_directory(source, unknown)) {
    images = files_in(source);
    std::erase_if(images, [](const std::filesystem::path& path) { return !is_image_name(path); });
    if (images.empty() && pages.empty()) throw FileError(source, "has no PNG, JPEG or TIFF images");
  }
  const auto add = [this](const std::filesystem::path& image, std::optional<std::uint32_t> frame) {
    const auto is_it = [&](const BookPage& page) {
      return page.frame == frame && page.image.filename() == image.filename();
    };
    if (std::ranges::none_of(pages, is_it)) pages.push_back({image, frame});
  };
  for (const std::filesystem::path& image : images) {
    const bool is_file = std::filesystem::is_regular_file(image, unknown);
    const std::vector<std::uint32_t> frames = is_file ? tiff_frames(image) : std::vector<std::uint32_t>();
    if (frames.size() < 2) add(image, std::nullopt);
    for (std::size_t index = 0; frames.size() > 1 && index < frames.size(); ++index)
      add(image, frames[index]);
  }
  std::ranges::stable_sort(pages, [](const BookPage& a, const BookPage& b) {
    const int order = ::strverscmp(a.image.filename().c_str(), b.image.filename().c_str());
    return order != 0 ? order < 0 : a.frame < b.frame;
  });
}

void Book::require_safe_output(const std::filesystem::path& output) const {
  for (const BookPage& page : pages) {
    // Only the page of that name can be at risk from its companions, whose search lists the whole folder.
    const bool is_namesake = page.image.stem() == output.stem();
    is_namesake || &page == pages.data() ? print::require_safe_output(output, page.image)
                                         : require_apart(output, page.image);
    if (is_namesake && !page.frame && extension_of(output) == ".txt" &&
        same_file(output, page.image.parent_path() / output.filename()))
      throw FileError(output,
                      "that would be taken for the page's transcription; choose another name or folder");
  }
}

}  // namespace urchin::print
