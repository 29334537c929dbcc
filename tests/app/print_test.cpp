#include <QImage>
#include <QJsonArray>
#include <QXmlStreamReader>

#include "core/io/npy.hpp"
#include "tests/app/programs.hpp"
#include "tests/support/pages.hpp"

namespace urchin::test {
namespace {

constexpr const char* hare_text = "the hen and the hare\nran to the other shore\nand there rested\n";

Finished run_print(const Scratch& scratch, const QString& arguments) {
  return run_in(scratch, "urchin-cli print " + arguments + " --backend " + backend_word());
}

/// page.png, and a font for it as f.
void prepare_print(Scratch& scratch) {
  scratch.write("page.png", encode_png(printed(three_lines(), {.skew = 0.02, .wear = 0.5})));
  const QString face = QString::fromStdString(
      std::filesystem::absolute(cases_folder() / "../../../resources/typefaces/serif.ttf").string());
  run_in(scratch,
         QString("urchin-cli print font --from \"%1\" --characters %2&< -o f").arg(face, few_characters));
}

}  // namespace

class PrintTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_book_is_written_with_its_transcriptions() {
    Scratch scratch;
    prepare_print(scratch);
    scratch.write("page2.png", contents_of(scratch.path("page.png")));
    scratch.write("page3.png", "no image");
    const std::string typed = "the hen and the hart\nran to the other shore\nand there rested\n";
    scratch.write("page2.txt", typed);
    const Finished done = run_print(scratch, "book . --font f -o all.txt --alto all.xml --json");
    QCOMPARE(done.status, 1);
    VERIFY_CONTAINS(done.err, "page3.png");
    QCOMPARE(done.json()["outputs"].toArray(), (QJsonArray{"all.txt", "all.xml"}));
    QCOMPARE(contents_of(scratch.path("all.txt")), hare_text + ("\f" + typed) + "\f");
    QCOMPARE(QString::fromStdString(contents_of(scratch.path("all.xml"))).count("<Page "), 3);
    QCOMPARE(run_print(scratch, "book page2.png --font f --learn -o all.txt --json").json()["font"],
             "This book");
    VERIFY_CONTAINS(run_print(scratch, "book page.png --font f --learn -o all.txt").err,
                    "nothing to learn from");
    VERIFY_CONTAINS(run_print(scratch, "book page.png --font f -o all.pdf").err, "plain text");
    VERIFY_CONTAINS(run_print(scratch, "book mistyped --font f -o all.txt").err,
                    "mistyped: cannot be opened");
    QCOMPARE(contents_of(scratch.path("all.txt")), typed);
    VERIFY_CONTAINS(run_print(scratch, "book . --font f -o page.txt").err, "for the page's transcription");
    QCOMPARE(run_print(scratch, "book . --font f -o page2.txt").status, 1);
    QCOMPARE(contents_of(scratch.path("page2.txt")), typed);
  }

  void scores_peak_where_the_letter_is() {
    Scratch scratch;
    prepare_print(scratch);
    const QJsonObject summary =
        run_print(scratch, "score page.png --font f -o s.npy --heatmap h.png --json").json();
    const QJsonArray last = summary["lines"].toArray();
    const int start = last[2].toObject()["first_column"].toInt();
    Notes notes;
    const Table scores = parse_npy(contents_of(scratch.path("s.npy")), 4000, Progress(), notes);
    QCOMPARE(scores.rows, 12U);
    QCOMPARE(std::ssize(scores.fields), start + last[2].toObject()["columns"].toInt());
    QCOMPARE(summary["characters"][1], "a");
    const auto in_last_line = std::span(scores.fields).subspan(static_cast<std::size_t>(start));
    QCOMPARE_LT(std::ranges::max_element(in_last_line, {}, [](const auto& column) { return column->at(1); }) -
                    in_last_line.begin(),
                8);
    QCOMPARE(scores.fields.back()->at(1), -INFINITY);
    QCOMPARE_GT(QImage(QString::fromStdString(scratch.path("h.png").string())).height(), 3 * 12 * 12);

    VERIFY_CONTAINS(run_print(scratch, "score page.png --font f -o s.npy --every-template").err,
                    "choose one with --line");
    const QJsonObject one =
        run_print(scratch, "score page.png --font f -o s.npy --every-template --line 3 --json").json();
    std::size_t widths = 0;
    for (const QJsonValue glyph : one["widths"].toArray())
      widths += static_cast<std::size_t>(glyph[0][1].toInt() - glyph[0][0].toInt() + 1);
    QCOMPARE(parse_npy(contents_of(scratch.path("s.npy")), 1, Progress(), notes).rows,
             33 * widths * in_last_line.size());
  }

  void alto_has_a_box_for_each_glyph_and_serves_for_reading_and_learning() {
    Scratch scratch;
    prepare_print(scratch);
    scratch.write("odd.png", encode_png(printed({"hen &< hare"})));
    QCOMPARE(run_print(scratch, "read odd.png --font f --alto odd.out").out, "hen &< hare\n");
    QXmlStreamReader xml(QByteArray::fromStdString(contents_of(scratch.path("odd.out"))));
    QString glyphs;
    double left = 0;
    while (!xml.atEnd()) {
      if (xml.readNext() != QXmlStreamReader::StartElement || xml.name() != u"Glyph") continue;
      glyphs += xml.attributes().value("CONTENT");
      QVERIFY(std::exchange(left, xml.attributes().value("HPOS").toDouble()) <
              xml.attributes().value("HPOS").toDouble());
      if (glyphs.endsWith('e')) QCOMPARE_LT(std::abs(xml.attributes().value("HEIGHT").toDouble() - 27), 1.5);
    }
    QVERIFY(!xml.hasError());
    QCOMPARE(glyphs, "hen&<hare");

    const QJsonObject first = run_print(scratch, "read page.png --font f --alto page.xml --json").json();
    const QJsonObject second = run_print(scratch, "read page.png --font f --alto page.xml --json").json();
    QCOMPARE(second["lines_from"], "page.xml");
    QCOMPARE_LT(
        std::abs(second["lines"][1]["x_height"].toDouble() - first["lines"][1]["x_height"].toDouble()), 0.02);
    const QJsonObject learned = run_print(scratch, "learn . --font f -o g --json").json();
    QCOMPARE(learned["lines"], 3);
    VERIFY_CONTAINS(learned["notes"][0].toString(), "left out odd.png");
    VERIFY_CONTAINS(learned["notes"][1].toString(), "page.xml is no one's transcription");
    QCOMPARE(run_print(scratch, "read page.png --font g").out, hare_text);

    const std::string corrected = QString::fromStdString(contents_of(scratch.path("page.xml")))
                                      .replace("\"hare\"", "\"here\"")
                                      .toStdString();
    scratch.write("page.xml", corrected);
    VERIFY_CONTAINS(run_print(scratch, "read odd.png --font f --alto page.xml").err, "corrected since");
    QCOMPARE(contents_of(scratch.path("page.xml")), corrected);
  }

  void fonts_come_from_installed_faces_and_none_is_needed() {
    Scratch scratch;
    prepare_print(scratch);
    QCOMPARE(run_print(scratch, "read page.png").out, hare_text);
    for (const char* source : {"", "--family sans-serif"})
      QCOMPARE(run_in(scratch, QString("urchin-cli print font -o g --characters abc --json ") + source)
                   .json()["glyphs"],
               3);
  }

  void a_blank_page_says_so() {
    Scratch scratch;
    scratch.write("blank.png", encode_png(print::GreyImage(600, 800, 240)));
    const Finished read = run_print(scratch, "read blank.png");
    QCOMPARE(read.status, 0);
    QCOMPARE(read.out, "");
    VERIFY_CONTAINS(read.err, "blank");
    VERIFY_CONTAINS(run_print(scratch, "score blank.png -o s.npy").err, "blank");
    QCOMPARE(scratch.names(), QStringList{"blank.png"});
  }

  void bad_input_is_named_and_nothing_is_lost() {
    Scratch scratch;
    prepare_print(scratch);
    const std::string page = contents_of(scratch.path("page.png"));
    scratch.write("cut.png", page.substr(0, page.size() / 2));
    scratch.write("cut.font", contents_of(scratch.path("f")).substr(0, 5000));
    scratch.write("page.xml", "<alto>someone's work</alto>");
    const QStringList before = scratch.names();
    for (const auto& [arguments, message] :
         {std::pair{"read cut.png", "cut.png: this PNG image is damaged"},
          {"read page.png --font cut.font", "cut.font: the font is damaged"},
          {"read page.png --font f --line 4", "there is no line 4"},
          {"read page.png --alto page.xml", "would replace a transcription"},
          {"score page.png -o s.npy --heatmap page.png", "would replace an input"},
          {"score page.png --font f -o f", "would replace an input"},
          {"score page.png -o s --heatmap ./s", "would replace the scores"},
          {"learn absent -o g", "absent: cannot be listed"},
          {"learn . -o g", "no image here can be learned from"}}) {
      const Finished finished = run_print(scratch, arguments);
      QCOMPARE(finished.status, 1);
      VERIFY_CONTAINS(finished.err, message);
    }
    VERIFY_CONTAINS(run_in(scratch, "urchin-cli print font --from page.png -o g").err, "not a TrueType");
    QCOMPARE(run_in(scratch, "urchin-cli print").status, 2);
    QCOMPARE(scratch.names(), before);
    QCOMPARE(contents_of(scratch.path("page.png")), page);
  }
};

const auto print_suite = Registration::of<PrintTest>("print");

}  // namespace urchin::test

#include "print_test.moc"
