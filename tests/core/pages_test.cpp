#include "tests/support/pages.hpp"

#include <QXmlStreamReader>
#include <cmath>
#include <random>

#include <tiffio.h>

#include "core/print/image/ink.hpp"
#include "core/print/image/pix.hpp"
#include "core/print/lines/line_finder.hpp"
#include "core/print/page/alto.hpp"
#include "core/print/page/transcribed_lines.hpp"
#include "tests/core/helpers.hpp"

namespace urchin::test {
namespace {

using print::GreyImage;
using print::TextLine;

std::vector<TextLine> lines_in(const GreyImage& image) {
  return print::find_lines(print::darkness_of(image), false, Progress());
}

std::string encoded(PIX& pix, int format) {
  l_uint8* data = nullptr;
  std::size_t size = 0;
  pixWriteMem(&data, &size, &pix, format);
  std::string bytes(reinterpret_cast<const char*>(data), size);
  lept_free(data);
  return bytes;
}

void paste(GreyImage& sheet, const GreyImage& part, int left, int top) {
  for (int y = 0; y < part.height; ++y) {
    for (int x = 0; x < part.width; ++x) sheet(left + x, top + y) = part(x, y);
  }
}

std::string alto_with(const std::string& lines, const std::string& page = R"(WIDTH="1000" HEIGHT="500")") {
  return "<alto><Description><MeasurementUnit>mm10</MeasurementUnit></Description><Layout><Page " + page +
         ">" + lines + "</Page></Layout></alto>";
}

std::vector<TextLine> alto_lines(const std::string& xml, Notes& notes) {
  return print::parse_alto(xml, 2000, 1000, notes).value_or(print::AltoLines()).lines;
}

}  // namespace

/// From an image to the strips that templates are laid on.
class PagesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void every_kind_of_image_gives_the_same_lines_and_is_refused_when_cut_short() {
    const GreyImage page = printed(three_lines());
    const print::OwnedPix grey = to_pix(page);
    const print::OwnedPix colour(pixConvertTo32(grey.get()));
    const print::OwnedPix deep(pixConvert8To16(grey.get(), 8));
    const print::OwnedPix binary(pixThresholdToBinary(grey.get(), 128));
    const print::OwnedPix mapped(pixThresholdTo4bpp(grey.get(), 16, 1));
    // All black, with the letters only in its alpha.
    const print::OwnedPix clear(pixCreate(page.width, page.height, 32));
    pixSetRGBComponent(clear.get(), print::OwnedPix(pixInvert(nullptr, grey.get())).get(), L_ALPHA_CHANNEL);
    for (const std::string& bytes :
         {encoded(*grey, IFF_PNG), encoded(*colour, IFF_PNG), encoded(*deep, IFF_PNG),
          encoded(*binary, IFF_PNG), encoded(*mapped, IFF_PNG), encoded(*clear, IFF_PNG),
          encoded(*grey, IFF_JFIF_JPEG), encoded(*colour, IFF_JFIF_JPEG), encoded(*binary, IFF_TIFF_G4),
          encoded(*colour, IFF_TIFF_LZW), encoded(*deep, IFF_TIFF_ZIP), encoded(*grey, IFF_TIFF)}) {
      Notes notes;
      const std::vector<TextLine> lines = lines_in(print::decode_image(bytes, notes));
      QCOMPARE(lines.size(), 3U);
      QCOMPARE_LT(std::abs(lines[1].x_height - 26), 0.7);
      VERIFY_CONTAINS(error_from([&] {
                        static_cast<void>(print::decode_image(bytes.substr(0, bytes.size() * 2 / 3), notes));
                      }),
                      "damaged");
    }
  }

  void a_tiled_tiff_is_read_pixel_for_pixel() {
    const GreyImage page = printed({"tiles"}, {.wear = 1});
    const Scratch scratch;
    TIFF* const file = TIFFOpen(scratch.path("a.tif").c_str(), "w");
    for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, page.width},
                                     {TIFFTAG_IMAGELENGTH, page.height},
                                     {TIFFTAG_BITSPERSAMPLE, 8},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                     {TIFFTAG_TILEWIDTH, 16},
                                     {TIFFTAG_TILELENGTH, 16}})
      TIFFSetField(file, static_cast<std::uint32_t>(tag), value);
    for (int top = 0, number = 0; top < page.height; top += 16) {
      for (int left = 0; left < page.width; left += 16) {
        GreyImage tile(16, 16, 0);
        for (int at = 0; at < 256; ++at)
          tile(at % 16, at / 16) =
              page(std::min(left + at % 16, page.width - 1), std::min(top + at / 16, page.height - 1));
        TIFFWriteEncodedTile(file, static_cast<std::uint32_t>(number++), tile.pixels.data(), 256);
      }
    }
    TIFFClose(file);
    Notes notes;
    QVERIFY(print::read_image(scratch.path("a.tif"), Progress(), notes).pixels == page.pixels);
  }

  void padding_is_neither_paper_nor_ink() {
    GreyImage line = printed({"the hen and the hare"}, {.x_height = 16, .wear = 0.5});
    for (std::uint8_t& grey : line.pixels) grey = static_cast<std::uint8_t>(20 + grey * 3 / 4);
    for (const std::uint8_t padding : std::array<std::uint8_t, 2>{0, 255}) {
      GreyImage padded(line.width + 24, line.height + 24, padding);
      paste(padded, line, 12, 12);
      const std::vector<TextLine> lines = lines_in(padded);
      QCOMPARE(lines.size(), 1U);
      QCOMPARE_LT(std::abs(lines[0].x_height - 16), 0.5);
    }
  }

  void lines_that_are_alike_are_not_cut_at_their_spaces() {
    QCOMPARE(
        lines_in(printed(std::vector<std::string>(24, "the quick brown fox jumps over"), {.x_height = 14}))
            .size(),
        24U);
  }

  void what_is_no_image_or_too_large_is_refused() {
    Notes notes;
    const auto refusal = [&notes](std::string_view bytes) {
      return error_from([&] { static_cast<void>(print::decode_image(bytes, notes)); });
    };
    VERIFY_CONTAINS(refusal(""), "empty");
    VERIFY_CONTAINS(refusal("P5 1 1 255 and some more"), "not a PNG, JPEG or TIFF");
    std::string huge = encode_png(GreyImage(4, 4, 0));
    huge.replace(16, 8, packed<std::uint32_t>(20'000, true) + packed<std::uint32_t>(20'000, true));
    VERIFY_CONTAINS(refusal(huge), "20,000 by 20,000 pixels; the limits");
  }

  void lines_are_found_at_any_resolution_and_skew_data() {
    QTest::addColumn<double>("size");
    QTest::addColumn<double>("skew");
    for (const auto& [size, skew] : {std::pair{8.0, 0.0}, {14.0, -0.04}, {26.0, 0.2}, {70.0, 0.01}})
      QTest::addRow("%g, %g", size, skew) << size << skew;
  }
  void lines_are_found_at_any_resolution_and_skew() {
    QFETCH(const double, size);
    QFETCH(const double, skew);
    std::vector<std::string> text = print::sample_text();
    text.resize(8);
    const std::vector<TextLine> lines = lines_in(printed(text, {.x_height = size, .skew = skew, .wear = 1}));
    QCOMPARE(lines.size(), text.size());
    for (std::size_t index = 1; index < lines.size(); ++index) {
      const print::Point chord = lines[index].baseline.back() - lines[index].baseline.front();
      QCOMPARE_LT(std::abs(std::atan2(chord.y, chord.x) - skew), 0.006);
      QCOMPARE_LT(std::abs(lines[index].x_height / size - 1), 0.05);
      const double rows_down = lines[index - 1].in_strip(lines[index].at(100, 0)).y;
      QCOMPARE_LT(std::abs(rows_down * lines[index - 1].x_height / print::x_height_rows / size - 2.9), 0.15);
    }
  }

  void columns_are_read_in_turn_and_a_dark_border_is_not_read() {
    std::vector<std::string> text = print::sample_text();
    text.resize(9);
    const GreyImage column = printed(text, {.x_height = 12});
    GreyImage sheet(2 * column.width + 160, column.height + 160, 20);
    for (const int left : {80, 80 + column.width}) paste(sheet, column, left, 80);
    const std::vector<TextLine> lines = lines_in(sheet);
    QCOMPARE(lines.size(), 2 * text.size());
    for (std::size_t index = 0; index < text.size(); ++index) {
      const print::Point step = lines[index + text.size()].baseline.front() - lines[index].baseline.front();
      QCOMPARE_LT(std::hypot(step.x - column.width, step.y), 0.01);
    }
  }

  void blank_pages_have_no_lines() {
    const std::vector<std::string> nothing(12, std::string(1, ' '));
    GreyImage specked(900, 1200, 230);
    for (int speck = 0; speck < 40; ++speck)
      paste(specked, GreyImage(2 + speck % 5, 2 + speck % 4, 30), speck * 7919 % 880,
            speck * speck * 131 % 1180);
    GreyImage grain(500, 700, 255);
    std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp)
    for (std::uint8_t& grey : grain.pixels) grey = random() % 10 < 3 ? 0 : 255;
    GreyImage bordered(800, 1400, 25);
    paste(bordered, GreyImage(750, 1330, 215), 50, 40);
    for (const GreyImage& page :
         {grain, bordered, GreyImage(1, 1, 255), GreyImage(800, 600, 255), GreyImage(800, 600, 0),
          GreyImage(3000, 2, 128), specked, printed(nothing, {.wear = 1})})
      QVERIFY2(lines_in(page).empty(), std::format("{} by {}", page.width, page.height).c_str());
  }

  void what_is_outside_the_image_or_of_another_line_is_obscured() {
    GreyImage darkness(40, 27, 0);
    paste(darkness, GreyImage(4, 12, 255), 5, 10);  // a stem
    paste(darkness, GreyImage(3, 3, 255), 20, 0);   // a descender from above
    paste(darkness, GreyImage(2, 8, 255), 30, 0);   // an apostrophe
    const print::Strip strip =
        cut_strip(darkness, {{{0, print::baseline_row}, {40, print::baseline_row}}, print::x_height_rows});
    constexpr std::uint32_t below = 0b111U << 27U;
    QCOMPARE(strip.size(), 40U);
    QCOMPARE(strip[6].black, 0xFFFU << 10U);
    QCOMPARE(strip[6].obscured(), below);
    QCOMPARE(strip[21].obscured(), below | 0b111U);
    QCOMPARE(strip[30].black, 0xFFU);
  }

  void alto_is_read_in_its_several_spellings() {
    const std::string box = R"(HPOS="100" VPOS="60" WIDTH="700" HEIGHT="50")";
    const std::string words =
        R"(><String CONTENT="a&amp;b"/><SP/><String CONTENT="ſ"/><HYP CONTENT="-"/></TextLine>)";
    for (const char* baseline :
         {R"(BASELINE="100 97 800 97")", R"(BASELINE="100,97 450,97 800,97")", R"(BASELINE="97")", ""}) {
      Notes notes;
      const std::vector<TextLine> lines =
          alto_lines(alto_with(std::format("<TextLine {} {}{}", box, baseline, words)), notes);
      QCOMPARE(lines.size(), 1U);
      QCOMPARE(lines[0].transcription, "a&b ſ-");
      QCOMPARE(lines[0].baseline.front().y, 194);
      QCOMPARE_LT(std::abs(lines[0].baseline.back().x - 1600), 20);
    }
  }

  void faults_in_alto_are_named() {
    Notes notes;
    const auto refusal = [&notes](const std::string& xml) {
      return error_from([&] { alto_lines(xml, notes); });
    };
    VERIFY_CONTAINS(refusal("<alto>\n<Layout>\n</alto>"), "line 3: the XML is damaged");
    VERIFY_CONTAINS(refusal(alto_with(R"(<TextLine HEIGHT="tall"/>)")), "HEIGHT of a TextLine");
    VERIFY_CONTAINS(refusal(alto_with("", R"(WIDTH="500" HEIGHT="500")")),
                    "a page of 500 by 500, and the image is 2000 by 1000");
    VERIFY_CONTAINS(refusal(alto_with("", "")), "not in pixels");
    QVERIFY(
        alto_lines(alto_with(R"(<TextLine/><TextLine HEIGHT="9" BASELINE="5 5 6 400"/>)"), notes).empty());
    VERIFY_CONTAINS(joined_notes(notes), "left out 2 lines");
  }

  void an_alto_file_beside_the_image_gives_the_lines() {
    Scratch scratch;
    const auto image = scratch.write("page.png", encode_png(printed(three_lines())));
    Notes notes;
    const auto lines_by = [&](print::LineSource source) {
      return read_page(image, source, Progress(), notes).lines;
    };
    const TextLine second = lines_by(print::LineSource::automatic).at(1);
    const double y = second.baseline.front().y;
    scratch.write(
        "page.xml",
        std::format(R"(<alto><Page><TextLine HPOS="70" VPOS="{}" WIDTH="400" HEIGHT="80"/></Page></alto>)",
                    y - 50));
    const std::vector<TextLine> given = lines_by(print::LineSource::automatic);
    QCOMPARE(given.size(), 1U);
    QCOMPARE_LT(std::abs(given[0].baseline.front().y - y), 0.2);
    QCOMPARE_LT(std::abs(given[0].x_height - second.x_height), 0.1);
    QCOMPARE(lines_by(print::LineSource::ink).size(), 3U);
    scratch.write("page.xml", "<PcGts/>");
    QCOMPARE(lines_by(print::LineSource::automatic).size(), 3U);
    VERIFY_CONTAINS(joined_notes(notes), "page.xml: this is not ALTO");
  }

  void companions_are_found_whatever_the_case_of_their_endings() {
    Scratch scratch;
    const std::string line = encode_png(printed({"the hen and the hare"}));
    for (const char* name : {"a.PNG", "b.BIN.Png", "c.png", "d.png", "E.png"}) scratch.write(name, line);
    for (const char* name : {"a.gt.TXT", "b.Gt.tXt", "c.gt.txt", "c.GT.TXT", "e.gt.txt"})
      scratch.write(name, name);
    scratch.write("d.XML", "<PcGts/>");
    scratch.write(
        "d.ALTO.xml",
        R"(<alto><Page><TextLine HPOS="70" VPOS="50" WIDTH="400" HEIGHT="80"><String CONTENT="d"/></TextLine></Page></alto>)");
    Notes notes;
    std::vector<std::string> texts;
    for (const auto& found : print::read_training_set(scratch.path(""), Progress(), notes).lines)
      texts.push_back(found.text);
    QCOMPARE(texts, (std::vector<std::string>{"a.gt.TXT", "b.Gt.tXt", "c.gt.txt", "d"}));
    VERIFY_CONTAINS(joined_notes(notes), "left out E.png");
    QCOMPARE(print::altos_beside(scratch.path("d.png")),
             (std::vector{scratch.path("d.ALTO.xml"), scratch.path("d.XML")}));
    for (const char* name : {"a.gt.TXT", "d.XML"})
      VERIFY_CONTAINS(
          error_from([&] { print::require_safe_output(scratch.path(name), scratch.path("a.PNG")); }),
          "would replace a transcription");
  }

  void alto_declares_its_version_and_gives_each_glyph_one_code_point() {
    const print::Page page{"page.png", std::make_shared<const print::Scan>(GreyImage(90, 30, 255))};
    print::Font font;
    print::LineReading line{line_over(page.scan->grey), print::Strip(90), {}, {}, {}};
    for (const char* character : {"e\u0301", "q\u0303", "\u0958", "\U0001D51E"}) {
      line.glyphs.push_back({font.glyphs.size(), 10 * font.glyphs.size(), {.width = 8}});
      font.glyphs.push_back({character, {print::Form()}});
    }
    line.text = text_of(font, line.glyphs);
    const std::string alto = alto_text(page, font, {std::make_shared<const print::LineReading>(line)});
    QXmlStreamReader xml(QByteArray::fromStdString(alto));
    QVERIFY(xml.readNextStartElement());
    QCOMPARE(xml.attributes().value("SCHEMAVERSION").toString(), "4.2");
    QVERIFY(xml.attributes().value("xsi:schemaLocation").endsWith(u"/alto-4-2.xsd"));
    QStringList glyphs;
    while (!xml.atEnd()) {
      if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"Glyph")
        glyphs << xml.attributes().value("CONTENT").toString() + '@' +
                      xml.attributes().value("HPOS").toString();
    }
    QVERIFY(!xml.hasError());
    QCOMPARE(glyphs, (QStringList{"\u00E9@10", "q@20", "\u0303@20", "\u0958@30", "\U0001D51E@40"}));
    Notes notes;
    QCOMPARE(print::parse_alto(alto, 90, 30, notes).value_or(print::AltoLines()).lines.at(0).transcription,
             line.text);
    QVERIFY(!print::holds_transcription(alto));
  }
};

const auto pages_suite = Registration::of<PagesTest>("pages");

}  // namespace urchin::test

#include "core/print/book/alto_writer.hpp"
#include "pages_test.moc"
