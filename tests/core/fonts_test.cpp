#include <QJsonArray>
#include <QJsonDocument>
#include <cmath>

#include "core/print/decoding/ngram.hpp"
#include "core/print/font/font_file.hpp"
#include "core/print/font/font_sources.hpp"
#include "core/print/font/glyph_fit.hpp"
#include "core/print/font/glyph_model.hpp"
#include "tests/core/helpers.hpp"
#include "tests/support/pages.hpp"

namespace urchin::test {
namespace {

print::Font font_of(const std::string& characters) {
  Notes notes;
  return font_from_faces(std::array{print::Typeface(print::Typeface::BuiltIn::serif)},
                         print::characters_of(characters), Progress(), notes);
}

/// The mean chance of ink in each row.
std::vector<double> rows_of(const print::Form& form) {
  const print::Image<float> chances = ink_probabilities(form, 10, 0, 0);
  std::vector<double> rows(print::strip_rows);
  for (std::size_t pixel = 0; pixel < chances.pixels.size(); ++pixel)
    rows[pixel / 10] += chances.pixels[pixel] / 10;
  return rows;
}

}  // namespace

class FontsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void templates_follow_their_definition() {
    print::Font font;
    print::Form form{.width_mean = 15.5, .width_variance = 100};
    for (std::size_t index = 0; index < form.logits.size(); ++index)
      form.logits[index] = static_cast<float>(9 * std::sin(static_cast<double>(index * index)));
    font.glyphs.push_back({"x", {form}});
    const print::Templates templates = templates_of(font);
    for (int width = 1; width <= 30; ++width) {
      QCOMPARE(templates.count(width), 66U);
      const double ratio = 30.0 / width;
      for (int at = 0; at < 66 * width * 30; ++at) {
        const int number = at / (30 * width);
        const auto exposure = static_cast<std::size_t>(number / 11 % 3);
        double sum = 0;
        double weights = 0;
        for (int k = 0; k < 30; ++k) {
          const double weight = std::exp(-std::pow(k + 0.5 - ratio * (at / 30 % width + 0.5), 2) /
                                         (2 * 1.5 * ratio));  // NOLINT(bugprone-integer-division)
          const int source = 30 * k + std::clamp(at % 30 + number % 11 - 5, 0, 29);
          sum += weight * form.logits.at(static_cast<std::size_t>(source));
          weights += weight;
        }
        const double ink = number < 33
                               ? std::array{0.05, 0.02, 0.10}.at(exposure)
                               : 1 / (1 + std::exp(-std::array{1.0, 0.5, 0.25}.at(exposure) * sum / weights));
        QVERIFY(std::abs(templates.of(width).black[static_cast<std::size_t>(at)] / std::log(ink) - 1) < 1e-6);
        QVERIFY(std::abs(templates.of(width).white[static_cast<std::size_t>(at)] / std::log1p(-ink) - 1) <
                1e-6);
      }
    }
  }

  void widths_lie_within_two_and_a_half_deviations_and_are_never_none() {
    const std::vector<print::WidthPrior> widths = print::widths_of({.width_mean = 10, .width_variance = 4});
    QCOMPARE(widths.front().width, 6);
    QCOMPARE(widths.back().width, 14);
    QCOMPARE(widths[4].log_probability - widths[2].log_probability, 0.5);
    QCOMPARE(std::accumulate(widths.begin(), widths.end(), 0.0,
                             [](double sum, const auto& own) { return sum + std::exp(own.log_probability); }),
             1.0);
    QCOMPARE(print::widths_of({.width_mean = 7.4, .width_variance = 0.01}).at(0).width, 7);
  }

  void a_fit_gives_the_share_of_ink_and_ignores_what_is_obscured() {
    print::GlyphStatistics evidence;
    constexpr std::uint32_t row = 1U << 7U;
    evidence.add(print::Strip(8, {.white = 0, .black = row}), 2, 30);
    evidence.add(print::Strip(8, {.white = row, .black = 0}), 2, 10);
    const print::Image<float> chances =
        print::ink_probabilities({.logits = evidence.fit({}, 0.001)}, 8, 0, 2);
    QCOMPARE_LT(std::abs(chances(3, 7) - 0.75), 0.002);
    QCOMPARE(chances(3, 8), 0.5F);
  }

  void a_font_comes_back_from_its_file() {
    print::Font font = font_of("a\"\\ſ");
    font.name = "<\"name\">";
    font.text = {"one \"line\"", "ſ\\"};
    font.glyphs[1].forms.push_back(font.glyphs[2].forms[0]);
    const print::Font again = print::parse_font(font_text(font));
    QCOMPARE(font_text(again), font_text(font));
    QCOMPARE(again.glyphs[1].forms.at(1).logits, font.glyphs[2].forms[0].logits);
    QCOMPARE(again.text, font.text);
  }

  void a_version_1_font_opens_whole() {
    const std::filesystem::path path = cases_folder() / "../../released/version-1.urchinfont";
    const print::Font font = print::read_font(path, Progress());
    const QJsonDocument stored = QJsonDocument::fromJson(QByteArray::fromStdString(contents_of(path)));
    const auto same = []<class Number, std::size_t size>(const std::array<Number, size>& numbers,
                                                         const QJsonValue& list) {
      return std::ranges::equal(numbers, list.toArray().toVariantList(), {}, {}, [](const QVariant& number) {
        return static_cast<Number>(number.toDouble());
      });
    };
    QCOMPARE(font.name, "EB Garamond");
    QCOMPARE(font.text, (std::vector<std::string>{"aſ \"a\"", "ſa"}));
    QVERIFY(same(font.gaps_in_words, stored["gaps_in_words"]));
    QVERIFY(same(font.gaps_between_words, stored["gaps_between_words"]));
    QCOMPARE(font.glyphs.size(), 3U);
    QCOMPARE(font.glyphs[1].text + font.glyphs[2].text, "aſ");
    for (const auto& [glyph, form] : {std::pair{0, 0}, {0, 1}, {1, 0}}) {
      const print::Form& read =
          font.glyphs.at(static_cast<std::size_t>(glyph) + 1).forms.at(static_cast<std::size_t>(form));
      const QJsonValue written = stored["glyphs"][glyph]["forms"][form];
      QCOMPARE(read.width_mean, written["width_mean"].toDouble());
      QCOMPARE(read.width_variance, written["width_variance"].toDouble());
      QCOMPARE(static_cast<qint64>(read.samples), written["samples"].toInteger());
      QVERIFY(same(read.logits, written["logits"]));
    }
  }

  void a_damaged_font_is_refused_with_the_cause() {
    const std::string whole = font_text(font_of("ab"));
    const auto with = [&whole](const std::string& before, const std::string& after) {
      return std::string(whole).replace(whole.rfind(before), before.size(), after);
    };
    for (const auto& [bytes, message] : {std::pair{whole.substr(0, 900), "cut short"},
                                         {"", "empty"},
                                         {"OTTO", "not an Urchin font"},
                                         {std::string(100'000, '['), "not an Urchin font"},
                                         {with("\"version\": 1", "\"version\": 2"), "version 2"},
                                         {with("\"b\"", "\"a\""), "glyph 2: \"a\" is there twice"},
                                         {with("\"b\"", "\"bc\""), "not one printed character"},
                                         {with("\"logits\": [", "\"logits\": [0,"), "901 numbers"},
                                         {with("\"width_mean\": ", "\"width_mean\": 99"), "from 1 to 30"},
                                         {with("\"forms\"", "\"shapes\""), "\"forms\" is missing"}}) {
      VERIFY_CONTAINS(error_from([&file = bytes] { static_cast<void>(print::parse_font(file)); }), message);
    }
    Scratch scratch;
    std::filesystem::resize_file(scratch.write("big", whole), print::largest_font_file + 1);
    VERIFY_CONTAINS(error_from([&] { static_cast<void>(print::read_font(scratch.path("big"), Progress())); }),
                    "the limit is 64");
  }

  void glyph_images_are_set_at_their_characters_heights() {
    Scratch scratch;
    std::filesystem::create_directories(scratch.path("type/p"));
    for (const auto& [name, character] : {std::pair{"n.png", "n"},
                                          {"o_2.png", "o"},
                                          {"U+0068.png", "h"},
                                          {"p/scan.png", "p"},
                                          {"two.png", "x"}})
      scratch.write(std::string("type/") + name, encode_png(printed({character}, {.x_height = 60})));
    Notes notes;
    const print::Font font = print::font_from_path(scratch.path("type"), {}, Progress(), notes);
    VERIFY_CONTAINS(joined_notes(notes), "two.png, whose name is not one character");
    const print::Font drawn = font_of("hnop");
    QCOMPARE(font.glyphs.size(), drawn.glyphs.size());
    for (std::size_t glyph = 1; glyph < font.glyphs.size(); ++glyph) {
      QCOMPARE(font.glyphs[glyph].text, drawn.glyphs[glyph].text);
      QCOMPARE_LT(std::abs(font.glyphs[glyph].forms[0].width_mean - drawn.glyphs[glyph].forms[0].width_mean),
                  1);
      QVERIFY(std::ranges::equal(rows_of(font.glyphs[glyph].forms[0]), rows_of(drawn.glyphs[glyph].forms[0]),
                                 [](double a, double b) { return std::abs(a - b) < 0.25; }));
    }
  }

  void a_family_that_is_not_installed_is_not_replaced() {
    VERIFY_CONTAINS(error_from([] { static_cast<void>(print::installed_face("No Such Face")); }),
                    "not installed");
    const std::string family = print::installed_faces().at(0).family;
    QCOMPARE(print::installed_face(family).family, family);
  }

  void a_character_is_a_letter_with_its_accents() {
    QCOMPARE(print::characters_of("\t q\u0303e\u0301 \u00A0\u200B\x01¬ "),
             (std::vector<std::string>{"q\u0303", "e\u0301", " ", "¬"}));
    QCOMPARE(font_of("é").find("e\u0301"), 1U);
    Scratch scratch;
    VERIFY_CONTAINS(
        error_from([&] {
          static_cast<void>(print::read_text(scratch.write("a.txt", "one\nd\xE9j\xE0\n"), Progress()));
        }),
        "line 2: this is not UTF-8");
  }

  void the_ngram_sums_to_one_and_remembers_five_characters() {
    print::Font font = font_of("abcxy");
    font.text.assign(5, "xaaaab yaaaac");
    const print::Ngram ngram(font, {}, Progress());
    for (const auto& [text, next] : {std::pair{"xaaaa", "b"}, {"b yaaaa", "c"}}) {
      print::Ngram::History history = ngram.start();
      for (const std::string& character : print::characters_of(text))
        history = ngram.after(history, font.find(character).value_or(0));
      const std::vector<float> logs = ngram.log_probabilities(history);
      QCOMPARE_GT(std::exp(logs[font.find(next).value_or(0)]), 0.8);
      QCOMPARE(std::accumulate(logs.begin(), logs.end(), 0.0F,
                               [](float sum, float own) { return sum + std::exp(own); }),
               1.0F);
    }
  }
};

const auto fonts_suite = Registration::of<FontsTest>("fonts");

}  // namespace urchin::test

#include "fonts_test.moc"
