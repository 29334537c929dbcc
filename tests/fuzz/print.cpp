#include <cmath>

#include "core/print/book/alto_writer.hpp"
#include "core/print/book/book_file.hpp"
#include "core/print/characters.hpp"
#include "core/print/decoding/ngram.hpp"
#include "core/print/font/font_file.hpp"
#include "core/print/font/glyph_model.hpp"
#include "core/print/image/orientation.hpp"
#include "core/print/lines/line_fit.hpp"
#include "core/print/page/alto.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/subjects.hpp"

namespace urchin::test {
namespace {

/// One line of upright strokes, so that fitting a line has ink to follow.
const print::Page& striped_page() {
  static const print::Page page = [] {
    print::GreyImage image(60, 40, 255);
    for (int y = 12; y < 21; ++y) {
      for (int x = 4; x < 56; ++x) image(x, y) = x % 5 < 2 ? 0 : 255;
    }
    return print::Page{"page.png", std::make_shared<const print::Scan>(image)};
  }();
  return page;
}

std::optional<print::AltoLines> lines_on_page(std::string_view alto) {
  Notes notes;
  return print::parse_alto(alto, striped_page().scan->grey.width, striped_page().scan->grey.height, notes);
}

/// Writes ALTO for a line that reads as each of the font's glyphs in turn, and opens it again.
void export_every_glyph(const print::Font& font) {
  print::LineReading reading{print::line_over(striped_page().scan->grey), print::Strip(1), {}, {}, {}};
  print::Fit fit{};
  fit.width = 1;
  for (std::size_t glyph = 1; glyph < font.glyphs.size(); ++glyph) reading.glyphs.push_back({glyph, 0, fit});
  reading.text = text_of(font, reading.glyphs);
  const std::string alto =
      alto_text(striped_page(), font, {std::make_shared<const print::LineReading>(reading)});
  const auto again = read_back([&] { return lines_on_page(alto); });
  expect(again && again->lines.size() == 1 && again->lines[0].transcription == reading.text,
         "ALTO keeps the text");
  expect(!print::holds_transcription(alto), "Urchin knows its own ALTO");
}

void use_font(const print::Font& font) {
  for (const print::Run& run : runs_of(font))
    expect(std::isfinite(run.log_probability), "each template has a chance");
  const print::Ngram ngram(font, {}, Progress());
  print::Ngram::History history = ngram.start();
  for (std::size_t symbol = 0; symbol <= ngram.line_end(); ++symbol) {
    for (const float chance : ngram.log_probabilities(history))
      expect(std::isfinite(chance), "each symbol has a chance");
    history = ngram.after(history, symbol);
  }
  const std::string saved = font_text(font);
  expect(read_back([&] { return font_text(print::parse_font(saved)); }) == saved,
         "a font is saved unchanged");
  export_every_glyph(font);
}

}  // namespace

int exercise_alto(std::string_view bytes) {
  static_cast<void>(print::holds_transcription(bytes));
  return attempted([bytes] {
    constexpr std::size_t most_fitted = 3;  // fitting is slow, and one line is like the next
    auto alto = lines_on_page(bytes);
    if (!alto) throw Error("not ALTO");
    alto->lines.resize(std::min(alto->lines.size(), most_fitted));
    const print::GreyImage& darkness = striped_page().scan->darkness;
    for (print::TextLine& line : alto->lines) {
      if (!alto->is_ours) line = fitted_to_ink(darkness, line);
      static_cast<void>(cut_strip(darkness, line));
      static_cast<void>(print::characters_of(line.transcription));
    }
    even_out_sizes(std::span(alto->lines));
  });
}

int exercise_font(std::string_view bytes) {
  return attempted([bytes] { use_font(print::parse_font(bytes)); });
}

int exercise_book(std::string_view bytes) {
  return attempted([bytes] {
    const print::Book book = print::parse_book(bytes, "/books").book;
    static_cast<void>(book.doubtful_words());
    static_cast<void>(alto_text(book));
    const std::string saved = book_text(book, nullptr, "/books");
    expect(read_back([&] { return print::parse_book(saved, "/books").book.text(); }) == book.text(),
           "a book is saved with its text");
  });
}

int exercise_text(std::string_view bytes) {
  return attempted([bytes] {
    // As learning does, it makes a font of the characters that it meets.
    constexpr std::size_t most_learned = 6;
    print::Font font;
    font.text = print::parse_text(bytes);
    for (const std::string& line : font.text) {
      for (const std::string& character : print::characters_of(line)) {
        expect(character == " " || print::characters_of(character) == std::vector{character},
               "a character is still one when it stands alone");
        if (font.glyphs.size() < most_learned && !font.find(character))
          font.glyphs.push_back({character, {{.width_mean = 9, .width_variance = 0.1}}});
      }
    }
    use_font(font);
  });
}

int exercise_exif(std::string_view bytes) {
  Notes notes;
  const print::Orientation orientation = print::orientation_in_exif(bytes, notes);
  const bool is_sound = notes.empty();
  expect(upright(print::GreyImage(3, 2, 0), orientation, notes).pixels.size() == 6,
         "turning keeps the pixels");
  return is_sound ? 1 : 0;
}

}  // namespace urchin::test
