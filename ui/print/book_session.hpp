#pragma once

#include <atomic>

#include "core/print/book/book_file.hpp"
#include "ui/job_runner.hpp"
#include "ui/print/print_document.hpp"

namespace urchin::ui {

/// The book whose page the document shows. It reads the other pages in the background, and saves each change
/// at once.
class BookSession : public QObject {
  Q_OBJECT

 public:
  explicit BookSession(const PrintDocument& document);

  [[nodiscard]] const print::Book& book() const { return book_; }
  [[nodiscard]] std::size_t page_number() const { return page_; }
  [[nodiscard]] const print::BookPage& page() const { return book_.pages.at(page_); }
  /// Empty for the sample.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::size_t pages_to_read() const;
  [[nodiscard]] bool busy() const { return reading_.busy() || saving_.busy(); }
  /// Whether changes could not be saved.
  [[nodiscard]] bool has_unsaved_work() const { return save_failed_; }

  /// The document is about to show that page, with the book's font if it has one.
  void open(print::Book book, const std::filesystem::path& path, std::size_t page,
            std::shared_ptr<const print::Reader> reader);
  /// The document is about to show that page.
  void turn_to(std::size_t page) { page_ = page; }
  void correct(std::size_t page, const print::TextLine& line, const std::string& text);
  /// From now on, it is kept in its file.
  void keep();
  void save_as(const std::filesystem::path& path, const std::function<void()>& afterwards);
  /// Calls `next` once no save is under way, in place of any call that still waits.
  void after_saving(const std::function<void()>& next);

 Q_SIGNALS:
  void changed();
  void failed(const QString& message);
  void saved_state_changed();

 private:
  void follow_document();
  void read_on();
  void save(const std::function<void()>& afterwards = {});

  const PrintDocument& document_;
  print::Book book_{{{}}};
  std::size_t page_ = 0;
  std::filesystem::path path_;
  std::shared_ptr<const print::Reader> reader_;  ///< That pages are up to date with.
  bool is_kept_ = false;
  bool save_failed_ = false;
  std::shared_ptr<std::atomic<std::size_t>> saves_ =
      std::make_shared<std::atomic<std::size_t>>(0);  ///< Asked for, to this path.
  std::function<void()> after_saving_;
  JobRunner reading_;
  JobRunner saving_;
};

}  // namespace urchin::ui
