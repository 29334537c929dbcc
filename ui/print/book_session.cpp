#include "ui/print/book_session.hpp"

#include "core/io/output_file.hpp"
#include "gpu/print/book_reading.hpp"

namespace urchin::ui {
namespace {

bool awaits_reading(const print::BookPage& page) { return !page.is_up_to_date && page.failure.empty(); }

}  // namespace

BookSession::BookSession(const PrintDocument& document) : document_(document) {
  connect(&document, &PrintDocument::changed, this, &BookSession::follow_document);
  connect(&reading_, &JobRunner::failed, this, &BookSession::failed);
  connect(&saving_, &JobRunner::failed, this, [this](const QString& cause) {
    save_failed_ = true;
    Q_EMIT saved_state_changed();
    Q_EMIT failed(tr("Your corrections are not saved: %1. Choose Save the Book As.").arg(cause));
  });
  connect(&saving_, &JobRunner::idle, this, [this] {
    if (const auto next = std::exchange(after_saving_, nullptr)) next();
  });
}

std::size_t BookSession::pages_to_read() const {
  return static_cast<std::size_t>(std::ranges::count_if(book_.pages, awaits_reading));
}

void BookSession::open(print::Book book, const std::filesystem::path& path, std::size_t page,
                       std::shared_ptr<const print::Reader> reader) {
  std::error_code unknown;
  reading_.cancel_replaceable();
  book_ = std::move(book);
  path_ = path;
  page_ = page;
  reader_ = std::move(reader);
  is_kept_ = std::filesystem::exists(path, unknown);
  saves_ = std::make_shared<std::atomic<std::size_t>>(0);
  if (std::exchange(save_failed_, false)) Q_EMIT saved_state_changed();
}

void BookSession::follow_document() {
  const PrintState& state = document_.state();
  const bool has_new_font = std::exchange(reader_, state.reader) != state.reader;
  for (print::BookPage& page : book_.pages) page.is_up_to_date &= !has_new_font;
  // Only the first reading opens a file, the page's transcription, which is small.
  if (state.reader && state.page.scan && state.lines.size() == state.page.lines.size()) {
    book_.pages[page_].take_reading(
        as_read(page(), state.page, state.reader->font(), state.reading(), Progress()));
    save();
  }
  Q_EMIT changed();
  read_on();
}

void BookSession::read_on() {
  reading_.cancel_replaceable();
  if (!reader_ || awaits_reading(page())) return;  // the page on show comes first
  for (std::size_t step = 1; step < book_.pages.size(); ++step) {
    const std::size_t index = (page_ + step) % book_.pages.size();
    if (!awaits_reading(book_.pages[index])) continue;
    const auto finish = [this, index](const print::BookPage& read) {
      if (read.failure.empty()) book_.pages[index].take_reading(read);
      book_.pages[index].failure = read.failure;
      constexpr std::size_t pages_between_saves = 20;
      if (pages_to_read() % pages_between_saves == 0) save();
      Q_EMIT changed();
      read_on();
    };
    reading_.start({}, JobRunner::Kind::replaceable,
                   [finish, reader = reader_, page = book_.pages[index]](const Progress& progress) {
                     return [finish, read = read_book_page(*reader, page, progress)] { finish(read); };
                   });
    return;
  }
}

void BookSession::correct(std::size_t page, const print::TextLine& line, const std::string& text) {
  book_.pages.at(page).correct(line, text);
  keep();
  Q_EMIT changed();
}

void BookSession::keep() {
  is_kept_ = true;
  save();
}

void BookSession::save_as(const std::filesystem::path& path, const std::function<void()>& afterwards) {
  path_ = path;
  is_kept_ = true;
  saves_ = std::make_shared<std::atomic<std::size_t>>(0);
  save(afterwards);
}

void BookSession::after_saving(const std::function<void()>& next) {
  after_saving_ = saving_.busy() ? next : nullptr;
  if (!after_saving_) next();
}

void BookSession::save(const std::function<void()>& afterwards) {
  if (!is_kept_ || path_.empty()) return;
  const auto finish = [this, afterwards] {
    if (std::exchange(save_failed_, false)) Q_EMIT saved_state_changed();
    if (afterwards) afterwards();
  };
  saving_.start({}, JobRunner::Kind::must_finish,
                [finish, is_awaited = afterwards != nullptr, book = book_, path = path_, reader = reader_,
                 saves = saves_, number = ++*saves_](const Progress& /*progress*/) -> JobRunner::Completion {
                  if (*saves != number && !is_awaited) return {};  // a later one has all of this
                  OutputFile file(path);
                  file.write(book_text(book, reader ? &reader->font() : nullptr, path.parent_path()));
                  file.commit();
                  return finish;
                });
}

}  // namespace urchin::ui
