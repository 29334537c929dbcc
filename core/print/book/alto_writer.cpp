#include "core/print/book/alto_writer.hpp"

#include <cmath>
#include <format>
#include <sstream>

#include <pugixml.hpp>

#include "core/print/characters.hpp"
#include "core/print/image/ink.hpp"
#include "core/print/page/alto.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

std::string length_text(double length) { return std::format("{}", std::round(100 * length) / 100); }

void set_box(pugi::xml_node node, const BoundingBox& box) {
  node.append_attribute("HPOS") = length_text(box.left).c_str();
  node.append_attribute("VPOS") = length_text(box.top).c_str();
  node.append_attribute("WIDTH") = length_text(box.width()).c_str();
  node.append_attribute("HEIGHT") = length_text(box.height()).c_str();
}

struct PageSize {
  int width;
  int height;
};

BoundingBox within(const BoundingBox& box, PageSize image) {
  const auto across = [&](double x) { return std::clamp(x, 0.0, 1.0 * image.width); };
  const auto down = [&](double y) { return std::clamp(y, 0.0, 1.0 * image.height); };
  return {across(box.left), down(box.top), across(box.right), down(box.bottom)};
}

/// The reader takes the x-height from this box: 30 rows, and as much more as the baseline rises and falls.
BoundingBox line_box(const TextLine& line) {
  const auto [highest, lowest] = std::ranges::minmax(line.baseline, {}, &Point::y);
  const double row = line.x_height / x_height_rows;
  return {line.baseline.front().x, highest.y - baseline_row * row, line.baseline.back().x,
          lowest.y + (strip_rows - baseline_row) * row};
}

/// Around the ink in the glyph's columns.
BoundingBox glyph_box(const LineReading& reading, const PlacedGlyph& placed) {
  std::uint32_t ink = 0;
  for (const Column& column : std::span(reading.strip).subspan(placed.column, placed.fit.width))
    ink |= column.black;
  if (ink == 0) ink = all_rows;
  std::optional<BoundingBox> box;
  for (const double row : {1.0 * std::countr_zero(ink), 1.0 * std::bit_width(ink)}) {
    for (const std::size_t column : {placed.column, placed.end()}) {
      const Point corner = reading.line.at(static_cast<double>(column), row);
      const BoundingBox dot{corner.x, corner.y, corner.x, corner.y};
      box = box.value_or(dot).with(dot);
    }
  }
  return box.value_or(BoundingBox{});
}

/// The schema allows a Glyph one code point, and asks for the composed form. Where Unicode has none, as for q
/// with a tilde, the letter and each mark become Glyphs with the same box.
void add_glyphs(pugi::xml_node word, const std::string& character, const BoundingBox& box) {
  std::u32string codes = code_points(character, false);
  if (codes.size() > 1) codes = code_points(composed(character), false);
  for (const char32_t code : codes) {
    pugi::xml_node glyph = word.append_child("Glyph");
    glyph.append_attribute("CONTENT") = utf8_of(code).c_str();
    set_box(glyph, box);
  }
}

void add_words(pugi::xml_node line, const LineReading& reading, const Font& font, PageSize image) {
  for (auto first = reading.glyphs.begin(); first != reading.glyphs.end();) {
    const auto end = std::find_if(first + 1, reading.glyphs.end(),
                                  [](const PlacedGlyph& next) { return next.after_space; });
    if (first->after_space) line.append_child("SP");
    pugi::xml_node word = line.append_child("String");
    std::string content;
    BoundingBox box = glyph_box(reading, *first);
    for (; first != end; ++first) {
      const std::string& text = font.glyphs[first->glyph].text;
      content += text;
      box = box.with(glyph_box(reading, *first));
      add_glyphs(word, text, within(glyph_box(reading, *first), image));
    }
    word.append_attribute("CONTENT") = content.c_str();
    set_box(word, within(box, image));
  }
  if (reading.glyphs.empty()) line.append_child("String").append_attribute("CONTENT") = "";
}

/// Grows page by page, and line by line.
class AltoDocument {
 public:
  explicit AltoDocument(const std::string& source) {
    pugi::xml_node declaration = document_.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    pugi::xml_node root = document_.append_child("alto");
    root.append_attribute("xmlns") = "http://www.loc.gov/standards/alto/ns-v4#";
    // A BASELINE may be a list of points from version 4.2 on.
    root.append_attribute("xmlns:xsi") = "http://www.w3.org/2001/XMLSchema-instance";
    root.append_attribute("xsi:schemaLocation") =
        "http://www.loc.gov/standards/alto/ns-v4# http://www.loc.gov/standards/alto/v4/alto-4-2.xsd";
    root.append_attribute("SCHEMAVERSION") = "4.2";
    pugi::xml_node description = root.append_child("Description");
    description.append_child("MeasurementUnit").text() = "pixel";
    description.append_child("sourceImageInformation").append_child("fileName").text() =
        sanitised_utf8(printable(source)).c_str();
    pugi::xml_node processing = description.append_child("Processing");
    processing.append_attribute("ID") = "reading";
    settings_ = processing.append_child("processingStepSettings");
    processing.append_child("processingSoftware").append_child("softwareName").text() = "Urchin";
    layout_ = root.append_child("Layout");
  }

  pugi::xml_node add_page(PageSize size) {
    size_ = size;
    pugi::xml_node sheet = layout_.append_child("Page");
    sheet.append_attribute("ID") = ++pages_ == 1 ? "page" : std::format("page{}", pages_).c_str();
    sheet.append_attribute("PHYSICAL_IMG_NR") = pages_;
    sheet.append_attribute("WIDTH") = size.width;
    sheet.append_attribute("HEIGHT") = size.height;
    space_ = sheet.append_child("PrintSpace");
    set_box(space_, {0, 0, 1.0 * size.width, 1.0 * size.height});
    return sheet;
  }

  /// Its words are to say `text`.
  pugi::xml_node add_line(const TextLine& place, const std::string& text) {
    all_ = space_.first_child().empty() ? line_box(place) : all_.with(line_box(place));
    pugi::xml_node block =
        space_.first_child().empty() ? space_.append_child("TextBlock") : space_.first_child();
    block.remove_attributes();
    block.append_attribute("ID") = pages_ == 1 ? "block" : std::format("block{}", pages_).c_str();
    set_box(block, within(all_, size_));
    pugi::xml_node line = block.append_child("TextLine");
    line.append_attribute("ID") = std::format("line{}", ++lines_).c_str();
    set_box(line, line_box(place));
    std::string points;
    for (const Point knot : place.baseline)
      points += std::format("{}{} {}", points.empty() ? "" : " ", length_text(knot.x), length_text(knot.y));
    line.append_attribute("BASELINE") = points.c_str();
    words_ += text + ' ';
    return line;
  }

  void add_words(const TextLine& place, std::span<const Word> words) {
    pugi::xml_node line = add_line(place, text_of(words));
    for (const Word& word : words) {
      if (&word != words.data()) line.append_child("SP");
      pugi::xml_node string = line.append_child("String");
      string.append_attribute("CONTENT") = word.text.c_str();
      const TextLine under{{place.at(static_cast<double>(word.first_column), baseline_row),
                            place.at(static_cast<double>(word.end_column), baseline_row)},
                           place.x_height};
      set_box(string, within(line_box(under), size_));
      string.append_attribute("WC") = length_text(word.sureness).c_str();
    }
    if (words.empty()) line.append_child("String").append_attribute("CONTENT") = "";
  }

  std::string text() {
    settings_.text() = text_checksum(words_).c_str();
    std::ostringstream stream;
    document_.save(stream, "  ");
    return stream.str();
  }

 private:
  pugi::xml_document document_;
  pugi::xml_node settings_;
  pugi::xml_node layout_;
  pugi::xml_node space_;  ///< This and the next two are of the last page.
  PageSize size_{};
  BoundingBox all_{};
  int pages_ = 0;
  std::size_t lines_ = 0;
  std::string words_;
};

}  // namespace

std::string alto_text(const Page& page, const Font& font, const PageReading& reading, const BookPage& work) {
  const PageSize size{page.scan->grey.width, page.scan->grey.height};
  AltoDocument document(page.path.filename().string());
  document.add_page(size);
  for (const auto& line : reading) {
    if (const Correction* const correction = work.correction_of(line->line)) {
      document.add_words(line->line,
                         corrected_words(correction->text, words_of(font, *line), line->line.columns()));
    } else {
      add_words(document.add_line(line->line, line->text), *line, font, size);
    }
  }
  return document.text();
}

std::string alto_text(const Book& book) {
  AltoDocument document(book.pages.at(0).image.filename().string());
  for (const BookPage& page : book.pages) {
    document.add_page({page.width, page.height}).append_attribute("PAGECLASS") =
        sanitised_utf8(page.name()).c_str();
    for (std::size_t line = 0; line < page.lines.size(); ++line)
      document.add_words(page.lines[line].place, page.words_in(line));
  }
  return document.text();
}

}  // namespace urchin::print
