#include "ui/print/book_commands.hpp"

#include "core/error.hpp"
#include "core/print/characters.hpp"
#include "core/print/font/font_sources.hpp"
#include "core/print/page/sample_page.hpp"
#include "core/text.hpp"
#include "gpu/print/book_reading.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

PrintState with_book_page(const PrintState& before, const print::BookPage& page, Progress& progress) {
  Notes notes;
  print::Page loaded = progress.stage("lines", [&] { return page.load(progress, notes); });
  PrintState state = with_page(before, std::move(loaded), notes);
  state.title = to_qt(page.name());
  return state;
}

/// The first page that is not wholly corrected and can be read. Throws if none can.
std::pair<std::size_t, PrintState> first_page(const PrintState& before, print::Book& book,
                                              Progress& progress) {
  const auto is_done = [](const print::BookPage& page) {
    return page.was_read() && page.corrected_lines() == page.lines.size();
  };
  const auto first =
      static_cast<std::size_t>(std::ranges::find_if_not(book.pages, is_done) - book.pages.begin());
  for (std::size_t step = 0;; ++step) {
    const std::size_t index = (first + step) % book.pages.size();
    try {
      return {index, with_book_page(before, book.pages[index], progress)};
    } catch (const FileError& error) {
      if (step + 1 == book.pages.size()) throw;
      book.pages[index].failure = error.what();
    }
  }
}

std::size_t corrected_lines(const print::Book& book) {
  std::size_t count = 0;
  for (const print::BookPage& page : book.pages) count += page.corrected_lines();
  return count;
}

}  // namespace

BookCommands::BookCommands(Workspace& owner, PrintDocument& document, BookSession& session,
                           const PrintActions& actions, Transcript& transcript, FontCommands& fonts,
                           LineCommands& lines, PrintSaver& saver)
    : owner_(owner),
      document_(document),
      session_(session),
      transcript_(transcript),
      fonts_(fonts),
      lines_(lines),
      saver_(saver) {
  connect(actions.open_folder, &QAction::triggered, this, [this, title = plain_name(*actions.open_folder)] {
    ask_for_folder(owner_, title, document_.folder(),
                   [this](const std::filesystem::path& folder) { open(folder); });
  });
  connect(actions.next_page, &QAction::triggered, this, [this] { turn_to(session_.page_number() + 1); });
  connect(actions.previous_page, &QAction::triggered, this, [this] { turn_to(session_.page_number() - 1); });
  connect(actions.next_doubt, &QAction::triggered, this, &BookCommands::go_to_doubt);
  connect(actions.correct_line, &QAction::triggered, this, [this] {
    reviewing_ = false;
    transcript_.edit_line(document_.line().value_or(0));
  });
  connect(actions.learn_corrections, &QAction::triggered, this, [this] {
    transcript_.finish_editing();
    learn();
  });
  connect(&transcript, &Transcript::clicked, this, [this] { reviewing_ = false; });
  connect(&transcript, &Transcript::line_confirmed, this,
          [this](std::size_t line) { reviewing_ ? go_to_doubt() : transcript_.edit_line(line + 1); });
}

void BookCommands::open(const std::filesystem::path& source) {
  const auto finish = [this, source](print::SavedBook saved, std::size_t page, const PrintState& state) {
    transcript_.finish_editing();
    if (saved.font) saver_.set_font_unsaved(false);
    learned_lines_ = 0;
    visited_.clear();
    wanted_word_.reset();
    session_.open(std::move(saved.book), saved.path, page, saved.font ? state.reader : nullptr);
    show_page(state);
    Q_EMIT owner_.opened(state.title, source);
    fonts_.read();
  };
  const auto work = [source, finish](const PrintState& before, const Placement& where,
                                     Progress& progress) -> JobRunner::Completion {
    if (source.empty()) {
      PrintState state =
          with_page(before, progress.stage("lines", [&] { return print::sample_page(progress); }), {});
      state.title = tr("A printed page");
      return [finish, state] { finish({{{{.image = "The sample"}}}}, 0, state); };
    }
    print::SavedBook saved = print::open_book(source, progress);
    std::pair shown = first_page(before, saved.book, progress);
    if (saved.font) {
      const auto own = [font = *saved.font](gpu::Device& /*device*/, Progress& /*progress*/,
                                            Notes& /*notes*/) { return font; };
      shown.second = with_reader(shown.second, where, own, {}, progress);
    }
    return [finish, saved, shown] { finish(saved, shown.first, shown.second); };
  };
  transcript_.finish_editing();
  saver_.secure_book([this, source, work] {
    owner_.jobs().start(
        tr("Opening %1").arg(source.empty() ? tr("the sample") : to_qt(source.filename().string())),
        JobRunner::Kind::replaceable,
        [work, before = document_.state(), where = fonts_.placement()](Progress& progress) {
          return work(before, where, progress);
        });
  });
}

void BookCommands::show_page(const PrintState& state) {
  lines_.forget_history();
  document_.show(state);
  Q_EMIT owner_.retitled(state.title);
}

void BookCommands::turn_to(std::size_t page) {
  if (page >= session_.book().pages.size() || page == session_.page_number()) return;
  transcript_.finish_editing();
  const auto finish = [this, page](const PrintState& state) {
    session_.turn_to(page);
    show_page(state);
    open_wanted_word();
    is_worth_learning() ? learn() : fonts_.read();
  };
  owner_.jobs().start(
      tr("Opening %1").arg(to_qt(session_.book().pages[page].name())), JobRunner::Kind::replaceable,
      [finish, before = document_.state(), own = session_.book().pages[page]](Progress& progress) {
        return [finish, state = with_book_page(before, own, progress)] { finish(state); };
      });
}

void BookCommands::go_to_doubt() {
  transcript_.finish_editing();
  const std::vector<print::WordPlace> places = session_.book().doubtful_words();
  auto next = std::ranges::find_if(
      places, [this](const print::WordPlace& place) { return !visited_.contains({place.page, place.line}); });
  reviewing_ = !places.empty();
  if (places.empty()) {
    Q_EMIT owner_.said(tr("No doubtful word is left in the pages that have been read"));
    return;
  }
  if (next == places.end()) {
    visited_.clear();
    next = places.begin();
  }
  visited_.emplace(next->page, next->line);
  wanted_word_ = *next;
  Q_EMIT owner_.said(tr("%1 in the book. Enter accepts the line and goes on")
                         .arg(to_qt(counted(places.size(), "doubtful word"))));
  next->page == session_.page_number() ? open_wanted_word() : turn_to(next->page);
}

void BookCommands::open_wanted_word() {
  const std::optional<print::WordPlace> place = std::exchange(wanted_word_, std::nullopt);
  if (place && place->page == session_.page_number()) transcript_.edit_line(place->line, place->word);
}

bool BookCommands::is_worth_learning() const {
  constexpr std::size_t fewest_new_lines = 8;
  if (!document_.state().reader) return false;
  std::size_t written = 0;
  for (const print::BookPage& page : session_.book().pages) {
    for (const print::Correction& correction : page.corrections)
      written += static_cast<std::size_t>(std::ranges::count_if(
          print::characters_of(correction.text), [](const std::string& own) { return own != " "; }));
  }
  std::size_t known = 0;
  for (const print::Glyph& glyph : document_.font().glyphs) known += glyph.samples();
  return corrected_lines(session_.book()) >= learned_lines_ + fewest_new_lines && 10 * written > 11 * known;
}

void BookCommands::learn() {
  learned_lines_ = corrected_lines(session_.book());
  fonts_.improve_font(tr("Learning from the corrections"),
                      [book = session_.book(), reader = document_.state().reader](
                          gpu::Device& device, Progress& progress, Notes& notes) {
                        return learn_from_corrections(
                            device, book, reader ? reader->font() : print::starter_font(), progress, notes);
                      });
}

}  // namespace urchin::ui
