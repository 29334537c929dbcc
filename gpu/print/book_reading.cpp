#include "gpu/print/book_reading.hpp"

#include <set>

#include "core/error.hpp"
#include "gpu/print/learning.hpp"

namespace urchin::print {

BookPage read_book_page(const Reader& reader, const BookPage& page, const Progress& progress) {
  try {
    BookPage work = page;
    const Page loaded = page.load(progress, work.notes);
    const auto lines = about_file(page.image, [&] { return reader.read(loaded, progress); });
    return as_read(std::move(work), loaded, reader.font(), {lines.begin(), lines.end()}, progress);
  } catch (const FileError& error) {
    return {.image = page.image, .failure = error.what()};
  }
}

std::size_t read_pages(const Reader& reader, Book& book, const Progress& progress) {
  std::size_t failed = 0;
  for (BookPage& page : book.pages) {
    if (page.is_up_to_date) continue;
    const BookPage read = read_book_page(reader, page, progress);
    if (read.failure.empty()) page.take_reading(read);
    page.failure = read.failure;
    failed += read.failure.empty() ? 0U : 1U;
  }
  return failed;
}

Font learn_from_corrections(gpu::Device& device, const Book& book, Font start, Progress& progress,
                            Notes& notes) {
  const std::vector<TranscribedLine> lines =
      progress.stage("corrections", [&] { return book.transcribed_lines(progress); });
  if (lines.empty())
    throw Error("no line has been corrected or transcribed yet, so there is nothing to learn from");
  // The n-gram must not count a line again each time that it is learned.
  std::set<std::string_view> texts;
  for (const TranscribedLine& line : lines) texts.insert(line.text);
  std::erase_if(start.text, [&texts](const std::string& line) { return texts.contains(line); });
  Font font = learn_font(device, lines, start, progress, notes).font;
  font.name = "This book";
  return font;
}

}  // namespace urchin::print
