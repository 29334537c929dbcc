#include <QListWidget>
#include <QMenu>

#include "core/print/font/font_file.hpp"
#include "core/print/font/font_sources.hpp"
#include "core/print/page/heat_export.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/pixels.hpp"
#include "tests/ui/driven_window.hpp"
#include "ui/print/line_view.hpp"
#include "ui/print/page_view.hpp"
#include "ui/print/print_lists.hpp"
#include "ui/print/print_pictures.hpp"
#include "ui/print/print_workspace.hpp"
#include "ui/view/graphics.hpp"

namespace urchin::test {

/// With three lines open, and a small font.
class PageWindow : public DrivenWindow {
 public:
  explicit PageWindow(bool interop = true) {
    Notes notes;
    const print::Font font = font_from_faces(std::array{print::Typeface(print::Typeface::BuiltIn::serif)},
                                             print::characters_of(few_characters), Progress(), notes);
    pages_ = new ui::PrintWorkspace(
        jobs(), {.interop = interop, .font = scratch.write("f.urchinfont", font_text(font))});
    pages_->findChild<QComboBox*>("backend")->setCurrentIndex(static_cast<int>(chosen_backend()));
    add_workspace(pages_);
    open_and_settle(scratch.write("page.png", encode_png(printed(three_lines(), {.wear = 0.5}))));
  }

  [[nodiscard]] const ui::PrintDocument& page_document() const { return pages_->document(); }
  [[nodiscard]] const std::vector<print::TextLine>& lines() const {
    return page_document().state().page.lines;
  }
  [[nodiscard]] std::string read_text() const { return text_of(page_document().state().reading()); }
  [[nodiscard]] const ui::BookSession& book_session() const { return pages_->session(); }
  ui::LineView& line_view() { return child<ui::LineView>(); }

  void drag(print::Point from, print::Point to) {
    auto& page = child<ui::PageView>();
    QTest::mousePress(&page, Qt::LeftButton, {}, page.on_screen(from).toPoint());
    QTest::mouseMove(&page, page.on_screen(to).toPoint());
    QTest::mouseRelease(&page, Qt::LeftButton, {}, page.on_screen(to).toPoint());
    settle();
  }

  void click_item(const char* name, int row) {
    auto& list = child<QListWidget>(name);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(row)).center());
    settle();
  }

  QPoint cell_of(const print::PlacedGlyph& placed) {
    return line_view()
        .chart()
        .cell(static_cast<double>(placed.column), static_cast<double>(placed.glyph))
        .center()
        .toPoint();
  }

  Scratch scratch;

 private:
  ui::PrintWorkspace* pages_;
};

constexpr const char* page_text = "the hen and the hare\nran to the other shore\nand there rested\n";

class PageTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void the_heatmap_shows_each_score_at_any_zoom() {
    PageWindow window;
    QCOMPARE(window.read_text(), page_text);
    const ui::LineChart& chart = window.line_view().chart();
    for (const int notches : {0, 5}) {
      const QPointF at = window.cell_of(chart.line->glyphs[4]);
      const QPointF before = chart.cell_at(at);
      QWheelEvent wheel(at, at, {}, {0, 120 * notches}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
      QCoreApplication::sendEvent(&window.line_view(), &wheel);
      QCOMPARE_LT(std::abs(chart.cell_at(at).x() - before.x()), 0.01);
      const QImage picture = window.line_view().image(false);
      const QRect area = chart.heat_area().toRect().adjusted(2, 2, -2, -2);
      for (int step = 0; step < 2000; ++step) {
        const QPoint pixel = area.topLeft() + QPoint(step * 37 % area.width(), step * 101 % area.height());
        const QPointF cell = chart.cell_at(QPointF(pixel) + QPointF(0.5, 0.5));
        if (std::abs(cell.x() - std::round(cell.x())) < 0.01 ||
            std::abs(cell.y() - std::round(cell.y())) < 0.01)
          continue;
        const QColor wanted(print::heat_colour(
            chart.line->fit(static_cast<std::size_t>(cell.y()), static_cast<std::size_t>(cell.x())).heat,
            chart.high));
        QCOMPARE_LE(std::abs(picture.pixelColor(pixel).red() - wanted.red()), 2);
      }
    }
    QCOMPARE_GT(chart.zoom, 2);
    QCOMPARE_GT(count_hue(window.line_view().image(), QColor(print::path_colour)), 560);
  }

  void hovering_names_a_template_and_lays_it_over_the_ink() {
    PageWindow window;
    const ui::LineChart& chart = window.line_view().chart();
    const auto laid = [&] {
      return count_hue(window.line_view().image().copy(chart.ink_area().toRect()),
                       ui::print_colours::laid_template);
    };
    QCOMPARE(laid(), 0);
    const print::PlacedGlyph letter = chart.line->glyphs[1];
    QMouseEvent move(QEvent::MouseMove, window.cell_of(letter), QPointF(), Qt::NoButton, Qt::NoButton, {});
    QCoreApplication::sendEvent(&window.line_view(), &move);
    const print::Fit fit = chart.line->fit(letter.glyph, letter.column);
    VERIFY_CONTAINS(chart.probe_text(),
                    QString::asprintf("h   score %+.1f  ·  width %d", double{fit.heat}, fit.width));
    QCOMPARE_GT(laid(), 250);
  }

  void a_template_shows_its_heat_and_its_occurrences() {
    PageWindow window;
    const auto washed = [&] {
      return count_hue(window.child<ui::PageView>().grab().toImage(), QColor(255, 160, 50));
    };
    QCOMPARE(washed(), 0);
    window.click_item("gallery", 1);
    QCOMPARE(window.page_document().font().glyphs.at(window.page_document().glyph().value_or(0)).text, "d");
    QCOMPARE_GT(washed(), 650);
    const std::vector<print::Occurrence>& found = window.child<ui::OccurrencePanel>().occurrences();
    QCOMPARE(std::ranges::count_if(found, &print::Occurrence::was_read), 3);
    const int crop = window.child<QListWidget>("occurrences").item(0)->icon().availableSizes().at(0).height();
    QCOMPARE_LT(std::abs(crop - 26 * print::strip_rows / print::x_height_rows), 5);
    const auto last_line = std::ranges::find(found, 2U, &print::Occurrence::line) - found.begin();
    window.click_item("occurrences", static_cast<int>(last_line));
    QCOMPARE(window.page_document().line(), 2U);
    window.press("Esc");
    QCOMPARE(washed(), 0);
  }

  void lines_are_corrected_by_dragging_and_kept_in_alto() {
    PageWindow window;
    const print::TextLine first = window.lines()[0];
    const auto cut = static_cast<double>(window.page_document().state().lines[0]->glyphs[6].column) - 3;
    window.drag(first.baseline.back(), first.at(cut, print::baseline_row));
    QCOMPARE(window.page_document().state().lines[0]->text, "the hen");
    window.press("Ctrl+Z");
    QCOMPARE(window.read_text(), page_text);
    window.press("Ctrl+Y");

    const print::TextLine second = window.lines()[1];
    window.click_item("text", 1);
    window.press("Esc");
    window.press("Del");
    QCOMPARE(window.read_text(), "the hen\nand there rested\n");
    window.press("L");
    window.drag(second.baseline.back() + print::Point{0, 7}, second.baseline.front() - print::Point{0, 4});
    const std::string corrected = "the hen\nran to the other shore\nand there rested\n";
    QCOMPARE(window.read_text(), corrected);

    window.open_and_settle(window.scratch.path("page.png"));
    QCOMPARE(window.read_text(), corrected);

    window.scratch.write("page.alto.xml", "<alto>another program's</alto>");
    window.child<QAction>("exportAlto").trigger();
    VERIFY_CONTAINS(window.child<QLineEdit>("fileNameEdit").text(), "page.urchin.xml");
    window.choose_file(window.scratch.path("page.urchin.xml"));
    window.settle();
    QVERIFY(std::filesystem::remove(window.scratch.path("page.urchinbook")));
    window.open_and_settle(window.scratch.path("page.png"));
    QCOMPARE(window.page_document().state().page.alto, window.scratch.path("page.urchin.xml"));
    QCOMPARE(window.read_text(), corrected);
  }

  void a_book_is_read_corrected_reopened_and_exported() {
    PageWindow window;
    std::filesystem::create_directory(window.scratch.path("book"));
    const std::string image = contents_of(window.scratch.path("page.png"));
    for (const char* name : {"book/p10.png", "book/p2.png"}) window.scratch.write(name, image);
    window.scratch.write("book/p3.png", "no image");
    window.scratch.write("book/p10.txt",
                         "A heading that is not there\r\nthe hen and the hart\r\nran to the other shore\r\n");
    window.open_and_settle(window.scratch.path("book"));
    QCOMPARE(window.book_session().page().name(), "p2.png");
    QCOMPARE(window.book_session().pages_to_read(), 0U);
    QVERIFY(!window.book_session().book().pages[1].failure.empty());

    window.click_item("text", 1);
    auto& editor = window.child<QLineEdit>("lineEditor");
    QCOMPARE(editor.text(), "ran to the other shore");
    QTest::keyClicks(&editor, "s <&>\r");
    window.settle();
    QCOMPARE(editor.text(), "and there rested");
    QTest::keyClicks(&editor, " not");  // and no Enter
    window.open_and_settle(window.scratch.path("page.png"));
    QCOMPARE(window.book_session().page().name(), "page.png");
    window.open_and_settle(window.scratch.path("book"));
    window.press("Ctrl+E");
    window.choose_file(window.scratch.path("all.txt"));
    window.settle();
    QCOMPARE(contents_of(window.scratch.path("all.txt")),
             "the hen and the hare\nran to the other shores <&>\nand there rested not\n\f\f"
             "the hen and the hart\nran to the other shore\nand there rested\n");
    VERIFY_CONTAINS(window.text("bannerText"), "lacks the text of 1 page");
    window.press("Ctrl+Shift+L");
    window.settle();
    QCOMPARE(window.page_document().font().text.size(), 4U);
    QVERIFY(print::open_book(window.scratch.path("book"), Progress()).font.value_or(print::Font()).name ==
            "This book");
  }

  void corrections_that_cannot_be_saved_are_not_lost_silently() {
    PageWindow window;
    std::filesystem::create_directory(window.scratch.path("page.urchinbook"));
    window.press("F2");
    QTest::keyClicks(&window.child<QLineEdit>("lineEditor"), "!\r");
    window.settle();
    VERIFY_CONTAINS(window.text("bannerText"), "not saved");
    window.open(window.scratch.path("page.png"));
    window.answer("keepEdits");
    window.choose_file(window.scratch.path("kept.urchinbook"));
    window.settle();
    QCOMPARE(print::open_book(window.scratch.path("kept.urchinbook"), Progress())
                 .book.pages.at(0)
                 .corrected_lines(),
             1U);
  }

  void a_font_is_learned_saved_and_survives_a_cancel_or_a_bad_file() {
    PageWindow window;
    const auto folder = write_transcribed_lines(window.scratch, "book", three_lines());
    const auto first = window.page_document().state().reader;
    window.press("Ctrl+L");
    window.choose_file(folder);
    window.press("Esc");
    window.open_and_settle(window.scratch.write("bad.urchinfont", "{"));
    VERIFY_CONTAINS(window.text("bannerText"), "not an Urchin font");
    QCOMPARE(window.page_document().state().reader, first);

    window.press("Ctrl+L");
    window.choose_file(folder);
    window.settle();
    QCOMPARE(window.read_text(), page_text);
    const auto learned = window.page_document().state().reader;
    window.open(window.scratch.path("f.urchinfont"));
    window.answer("goBack");
    QCOMPARE(window.page_document().state().reader, learned);
    for (const auto& [keys, name] :
         {std::pair{"Ctrl+Shift+S", "saved.urchinfont"}, {"Ctrl+E", "a.txt"}, {"Ctrl+P", "a.png"}}) {
      window.press(keys);
      window.choose_file(window.scratch.path(name));
      window.settle();
    }
    QCOMPARE(print::read_font(window.scratch.path("saved.urchinfont"), Progress()).text, three_lines());
    QVERIFY(!window.windowTitle().contains("edited"));
    QCOMPARE(contents_of(window.scratch.path("a.txt")), page_text);
    QVERIFY(contents_of(window.scratch.path("a.png")).starts_with("\x89PNG"));
  }

  void a_blank_page_says_so_and_a_cloud_keeps_its_place() {
    PageWindow window;
    window.open_and_settle(window.scratch.write(
        "ball.ply", cloud::cloud_from_positions(sphere(500, {0, 0, 0}, 1, 1).positions)));
    window.open_and_settle(window.scratch.write("blank.png", encode_png(print::GreyImage(300, 400, 240))));
    VERIFY_CONTAINS(window.line_view().chart().remark, "blank");
    auto& documents = window.child<QMenu>("documents");
    Q_EMIT documents.aboutToShow();
    documents.actions().at(0)->trigger();
    VERIFY_CONTAINS(window.windowTitle(), "ball.ply");
    QCOMPARE_GT(count_hue(window.picture(), ui::cloud_colours::front), 180'000);
  }

  void interop_draws_what_the_upload_draws() {
    if (chosen_backend() != BackendChoice::cuda || !ui::graphics().renderer.contains("NVIDIA"))
      QSKIP("this needs CUDA, and a window that the NVIDIA card draws");
    std::vector<QImage> pictures;
    for (const bool interop : {true, false}) {
      PageWindow window(interop);
      window.press("PgDown");
      pictures.push_back(window.line_view().image(false));
      QCOMPARE(window.line_view().route().uploaded_bytes == 0, interop);
      QCOMPARE(window.text("device").contains("interop"), interop);
    }
    QCOMPARE(pictures[0], pictures[1]);
  }
};

const auto page_suite = Registration::of<PageTest>("page");

}  // namespace urchin::test

#include "page_test.moc"
