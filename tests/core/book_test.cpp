#include <cstring>

#include <tiffio.h>

#include "core/print/book/alto_writer.hpp"
#include "core/print/book/book_file.hpp"
#include "core/print/book/transcription.hpp"
#include "tests/core/helpers.hpp"

namespace urchin::test {
namespace {

std::filesystem::path released_book() { return cases_folder() / "../../released/version-1.urchinbook"; }

/// Blank images of these widths. A width of 1 marks a thumbnail.
void write_tiff_pages(const std::filesystem::path& path, std::initializer_list<int> widths) {
  TIFF* const file = TIFFOpen(path.c_str(), "w");
  for (const int width : widths) {
    for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, width},
                                     {TIFFTAG_IMAGELENGTH, 1},
                                     {TIFFTAG_BITSPERSAMPLE, 8},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                     {TIFFTAG_SUBFILETYPE, width == 1 ? FILETYPE_REDUCEDIMAGE : 0}})
      TIFFSetField(file, static_cast<std::uint32_t>(tag), value);
    std::string row(static_cast<std::size_t>(width), '\xFF');
    TIFFWriteScanline(file, row.data(), 0, 0);
    TIFFWriteDirectory(file);
  }
  TIFFClose(file);
}

}  // namespace

class BookTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_version_1_book_opens_whole() {
    const print::SavedBook saved = print::open_book(released_book(), Progress());
    QCOMPARE(saved.book.text(), "the hcn\nſat <&>\n\f");
    QCOMPARE(saved.book.pages.at(0).name(), "scans.tif, page 2");
    QCOMPARE(saved.book.pages.at(1).image.filename().string(), "\xE9.png");
    QVERIFY(saved.book.doubtful_words() == (std::vector<print::WordPlace>{{0, 0, 1}}));
    QCOMPARE(saved.font.value_or(print::Font()).name, "EB Garamond");
    const std::string stored = contents_of(released_book());
    const std::string again = book_text(saved.book, nullptr, released_book().parent_path());
    QCOMPARE(again.substr(0, again.find("\"font\"")), stored.substr(0, stored.find("\"font\"")));
    VERIFY_CONTAINS(QString::fromStdString(alto_text(saved.book)), "CONTENT=\"&lt;&amp;>\"");
  }

  void a_damaged_or_later_book_is_refused() {
    const std::string stored = contents_of(released_book());
    for (const auto& [part, other, cause] :
         {std::array{"\"version\": 1", "\"version\": 2", "reads version 1"},
          {"[250.0,31.0]", "[2500,31]", "not on its page"},
          {"\"width\":400", "\"width\":-4", "damaged"},
          {"\"corrections\"", "\"other\"", "corrections"}}) {
      const std::string changed = std::string(stored).replace(stored.find(part), std::strlen(part), other);
      VERIFY_CONTAINS(error_from([&] { std::ignore = print::parse_book(changed, "."); }), cause);
    }
  }

  void a_correction_outlasts_a_change_to_the_lines() {
    print::Book book = print::open_book(released_book(), Progress()).book;
    std::vector<print::BookLine>& lines = book.pages.at(0).lines;
    lines.erase(lines.begin());
    lines.at(0).place.baseline = {{30, 73}, {200, 72}};
    QCOMPARE(book.text(), "ſat <&>\n\f");
  }

  void pages_go_by_number_and_frame() {
    Scratch scratch;
    write_tiff_pages(scratch.path("p10.tif"), {20, 1, 30});
    write_tiff_pages(scratch.path("p9.TIF"), {40});
    scratch.write("notes.txt", "no page");
    std::vector<std::pair<std::string, int>> found;
    const print::Book book = print::open_book(scratch.path(""), Progress()).book;
    found.reserve(book.pages.size());
    for (Notes notes; const print::BookPage& page : book.pages)
      found.emplace_back(page.name(), page.load(Progress(), notes).scan->grey.width);
    QVERIFY(found == (decltype(found){{"p9.TIF", 40}, {"p10.tif, page 1", 20}, {"p10.tif, page 3", 30}}));
  }

  void a_transcription_is_matched_with_the_lines_that_were_read() {
    Scratch scratch;
    print::BookPage page{.image = scratch.path("a.png"), .width = 300, .height = 300};
    for (double y = 30;
         const char* read : {"thc hen and thc hare", "#", "ran to the other shorc", "a stain"}) {
      page.lines.push_back({{{{0, y}, {200, y}}, 12}, print::corrected_words(read, {}, 200)});
      y += 40;
    }
    scratch.write("a.txt",
                  "\xEF\xBB\xBF"
                  "HEADING\r\n\r\nthe hen and the hare\r\nI\r\nran to the other shore");
    take_transcription(page, {}, Progress());
    QCOMPARE(print::Book{{page}}.text(), "the hen and the hare\nI\nran to the other shore\na stain\n");
    VERIFY_CONTAINS(joined_notes(page.notes), "found for 1 of them");
  }
};

const auto book_suite = Registration::of<BookTest>("book");

}  // namespace urchin::test

#include "book_test.moc"
