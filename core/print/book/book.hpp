#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/print/decoding/words.hpp"
#include "core/print/page/page.hpp"
#include "core/print/page/transcribed_lines.hpp"

// The work on a whole book: each page's lines, what was read in them, and what a person has written for them.

namespace urchin::print {

/// A person's text for a line. It belongs to a place on the page, and so outlasts changes to the lines.
struct Correction {
  Point place;
  std::string text;
};

struct BookLine {
  TextLine place;
  std::vector<Word> words{};  ///< As they were read.
};

struct BookPage {
  std::filesystem::path image;
  std::optional<std::uint32_t> frame{};  ///< In a TIFF file of several pages.
  int width = 0;                         ///< Zero until it has been read.
  int height = 0;
  std::vector<BookLine> lines{};
  std::vector<Correction> corrections{};
  bool is_up_to_date = false;  ///< It was read with the book's font.
  Notes notes{};
  std::string failure{};  ///< Why it cannot be read.

  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool was_read() const { return width > 0; }
  /// Null if it has none.
  [[nodiscard]] const Correction* correction_of(const TextLine& line) const;
  void correct(const TextLine& line, const std::string& text);
  /// The person's, or else those that were read.
  [[nodiscard]] std::vector<Word> words_in(std::size_t line) const;
  [[nodiscard]] std::size_t corrected_lines() const;

  /// With the lines that it had, once it has been read.
  [[nodiscard]] Page load(const Progress& progress, Notes& page_notes) const;
  /// Takes the lines and the words of another reading of this page, and its corrections if this is the first.
  void take_reading(const BookPage& read);
};

/// `page` as it was read. The first time, a transcription beside its image gives its corrections.
[[nodiscard]] BookPage as_read(BookPage page, const Page& loaded, const Font& font,
                               const PageReading& reading, const Progress& progress);

struct WordPlace {
  std::size_t page;
  std::size_t line;
  std::size_t word;

  friend auto operator<=>(const WordPlace&, const WordPlace&) = default;
};

struct Book {
  std::vector<BookPage> pages{};

  /// A line for each line, and a form feed between pages.
  [[nodiscard]] std::string text() const;
  /// The words under `least_sure` in lines that no one has corrected, the least sure first.
  [[nodiscard]] std::vector<WordPlace> doubtful_words() const;
  /// The corrected lines, to learn from.
  [[nodiscard]] std::vector<TranscribedLine> transcribed_lines(const Progress& progress) const;
  /// Adds those that it lacks of a folder's images, or of an image's pages. They go by name, with numbers by
  /// value.
  void add_pages_of(const std::filesystem::path& source);
  /// Throws if `output` is an image or a transcription of any page.
  void require_safe_output(const std::filesystem::path& output) const;
};

}  // namespace urchin::print
