#include "core/error.hpp"
#include "core/print/decoding/decoder.hpp"
#include "core/print/font/font_sources.hpp"
#include "core/print/lines/line_finder.hpp"
#include "gpu/print/learning.hpp"
#include "gpu/print/reader.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {
namespace {

print::Font drawn_font(const std::string& characters) {
  Notes notes;
  return font_from_faces(std::array{print::Typeface(print::Typeface::BuiltIn::serif)},
                         print::characters_of(characters), Progress(), notes);
}

print::Page page_of(print::GreyImage image) {
  const auto scan = std::make_shared<const print::Scan>(std::move(image));
  return {"", scan, print::find_lines(scan->darkness, false, Progress())};
}

print::PageReading reading_of(const print::Page& page, const print::Font& font,
                              const std::vector<std::string>& text = {}) {
  Notes notes;
  const auto lines =
      print::Reader(*open_chosen_device(), font, text, Progress(), notes).read(page, Progress());
  return {lines.begin(), lines.end()};
}

print::Learned learned_from(const std::filesystem::path& folder, const print::Font& start, Notes& notes) {
  Progress progress;
  return learn_font(*open_chosen_device(), print::read_training_set(folder, progress, notes).lines, start,
                    progress, notes);
}

std::string in_one(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

}  // namespace

class ReadingTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void the_starter_font_reads_the_sample() {
    QCOMPARE_LT(percent_wrong(text_of(reading_of(print::sample_page(Progress()), print::starter_font())),
                              in_one(print::sample_text())),
                0.5);
  }

  void every_step_of_reading_one_line_can_be_cancelled() {
    const print::Font font = drawn_font(few_characters);
    const print::Page page = page_of(printed({"the hare"}));
    const print::Strip strip = cut_strip(page.scan->darkness, page.lines.at(0));
    const print::Scorer scorer(*open_chosen_device(), font, Progress());
    const RawVector<print::RunKey> keys = scorer.best_of_runs(strip).download();
    const print::Emissions emissions(scorer.runs(), keys, strip, Progress());
    const print::Ngram ngram(font, {}, Progress());
    const std::array text{font.find("h").value_or(0)};
    Progress stop;
    stop.cancel();
    QVERIFY_THROWS_EXCEPTION(Cancelled, static_cast<void>(scorer.best_of_runs(strip, stop)));
    QVERIFY_THROWS_EXCEPTION(Cancelled, print::Emissions(scorer.runs(), keys, strip, stop));
    QVERIFY_THROWS_EXCEPTION(Cancelled, static_cast<void>(decode(emissions, font, ngram, stop)));
    QVERIFY_THROWS_EXCEPTION(Cancelled, static_cast<void>(print::align(emissions, font, text, stop)));
  }

  void a_line_of_capitals_is_read_at_its_true_size() {
    QCOMPARE(text_of(reading_of(page_of(printed({"THE NORTH SHORE"})), drawn_font("THENORSthenors"))),
             "THE NORTH SHORE\n");
  }

  void a_final_stop_is_kept_and_a_poor_fit_is_remarked_on() {
    const print::Font font = drawn_font(std::string(few_characters) + '.');
    const print::GreyImage image = printed({"the hen rested."});
    Notes notes;
    const print::PageReading upright = reading_of(page_of(image), font);
    QCOMPARE(text_of(upright), "the hen rested.\n");
    note_poor_fit(upright, notes);
    QVERIFY(notes.empty());
    note_poor_fit(reading_of(page_of(printed({"WAVY XYZ 247"})), font), notes);
    QCOMPARE(notes.size(), 1U);
  }

  void the_text_settles_what_the_ink_cannot() {
    print::Font font = drawn_font(few_characters);
    font.glyphs.push_back({"x", font.glyphs[font.find("h").value_or(0)].forms});
    const print::Page page = page_of(printed({"the hare"}));
    QCOMPARE(text_of(reading_of(page, font, {"the xare", "the xare"})), "the xare\n");
    QCOMPARE(text_of(reading_of(page, font, {"txe hare", "txe hare"})), "txe hare\n");
  }

  void occurrences_begin_with_the_true_ones() {
    const print::Font font = drawn_font(few_characters);
    const print::PageReading reading = reading_of(page_of(printed(three_lines(), {.wear = 0.5})), font);
    QCOMPARE(text_of(reading), in_one(three_lines()));
    const std::vector<print::Occurrence> found = occurrences_of(reading, font.find("n").value_or(0), 10);
    QCOMPARE(found.size(), 10U);
    QCOMPARE(std::ranges::find(found, false, &print::Occurrence::was_read) - found.begin(), 4);
    QVERIFY(std::ranges::is_sorted(std::span(found).first(4), std::greater(),
                                   [](const auto& own) { return own.placed.fit.heat; }));
  }

  void learning_finds_two_forms_and_new_characters_and_leaves_out_a_wrong_line() {
    const std::vector<std::string> lines{"ſhe ſees the hares", "the hens ſtand ¶ so", "ſo ¶ the horses reſt",
                                         "ſand and ſtones ¶",  "the roads to ſhores", "theſe ſeas ¶ are red"};
    const auto with_round_s = [](const std::string& text) {
      return QString::fromStdString(text).replace("ſ", "s").replace("¶", "ꝗ").toStdString();
    };
    Scratch scratch;
    const auto folder = write_transcribed_lines(scratch, "book", lines);
    for (std::size_t index = 0; index < lines.size(); ++index)
      scratch.write(std::format("book/{:02}.gt.txt", index), with_round_s(lines[index]));
    std::filesystem::copy(folder / "00.png", folder / "wrong.png");
    scratch.write("book/wrong.gt.txt", "do no dodo");
    Notes notes;
    const print::Learned learned = learned_from(folder, drawn_font("adehnorstZ"), notes);
    QCOMPARE(learned.lines, lines.size());
    QCOMPARE(notes, Notes{"left out wrong.png, which its transcription does not fit"});
    const auto glyph = [&learned](const char* text) {
      return learned.font.glyphs.at(learned.font.find(text).value_or(999));
    };
    QCOMPARE_GE(glyph("s").forms.size(), 2U);
    QCOMPARE(glyph("ꝗ").samples(), 4U);
    QCOMPARE(glyph("Z").samples(), 0U);
    const std::string unseen = "ſad ¶ horns ſend";
    QCOMPARE(text_of(reading_of(page_of(printed({unseen}, {.wear = 0.6, .seed = 99})), learned.font)),
             with_round_s(unseen) + '\n');
  }

  void every_stage_can_be_cancelled_and_leaks_nothing() {
    Scratch scratch;
    Notes notes;
    const print::TrainingSet training =
        print::read_training_set(write_transcribed_lines(scratch, "book", three_lines()), Progress(), notes);
    const auto device = open_chosen_device();
    for (const int patience : {1, 2, 5}) {
      int calls = 0;
      Progress progress([&](std::string_view /*stage*/, double /*fraction*/) {
        if (++calls == patience) progress.cancel();
      });
      QVERIFY_THROWS_EXCEPTION(
          Cancelled, static_cast<void>(
                         learn_font(*device, training.lines, drawn_font(few_characters), progress, notes)));
      QCOMPARE(device->bytes_in_use(), 0U);
    }
  }
};

const auto reading_suite = Registration::of<ReadingTest>("reading");

class RealReadingTest : public DataSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_book_of_1550_is_learned_from_one_page_and_read_from_another() {
    const std::filesystem::path book = data_folder() / "print";
    Notes notes;
    const print::Reader reader(*open_chosen_device(),
                               learned_from(book / "train", print::starter_font(), notes).font, {},
                               Progress(), notes);
    const auto read = [&](const std::filesystem::path& image) {
      const auto lines = reader.read(read_page(image, print::LineSource::ink, Progress(), notes), Progress());
      return print::text_of({lines.begin(), lines.end()});
    };
    std::string text;
    std::string truth;
    for (std::filesystem::path path : print::files_in(book / "test")) {
      if (!print::is_image_name(path)) continue;
      text += read(path);
      truth += contents_of(path.replace_extension(".gt.txt"));
    }
    QCOMPARE(std::ranges::count(text, '\n'), 27);
    QCOMPARE_LT(percent_wrong(text, truth), 3.2);
    const std::string whole = read(book / "pages/p21.jpg");
    QCOMPARE(std::ranges::count(whole, '\n'), 29);
    QCOMPARE_LT(percent_wrong(whole, contents_of(book / "pages/p21.txt")), 3.2);
  }
};

const auto reading_data_suite = Registration::of<RealReadingTest>("reading_data");

}  // namespace urchin::test

#include "reading_test.moc"
