#pragma once

#include "ui/print/book_session.hpp"
#include "ui/print/print_actions.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {

enum class PrintExport : std::uint8_t { alto, text, heatmap, scores, book_text, book_alto };

/// The exports of a page, a book and a font, and the questions before work is lost.
class PrintSaver : public QObject {
  Q_OBJECT

 public:
  PrintSaver(Workspace& owner, const PrintDocument& document, BookSession& session,
             const PrintActions& actions);

  [[nodiscard]] bool has_unsaved_work() const { return session_.has_unsaved_work() || unsaved_font_; }
  void set_font_unsaved(bool unsaved);
  /// What the n-gram last counted, which no export may replace.
  void set_language_text(const std::filesystem::path& path) { language_text_ = path; }

  // These call `proceed` once that work has been saved or given up, which may be never.
  void secure_book(const std::function<void()>& proceed);
  void secure_font(const std::function<void()>& proceed);

 private:
  void ask_to_save_book(const std::function<void()>& afterwards = {});
  void ask_to_save_font(const std::function<void()>& afterwards = {});
  void export_book(PrintExport what, const std::filesystem::path& path);
  void ask_to_export(PrintExport what);
  void save(const std::filesystem::path& path, const std::function<void(OutputFile&, const Progress&)>& write,
            const std::function<void()>& afterwards = {});

  Workspace& owner_;
  const PrintDocument& document_;
  BookSession& session_;
  const PrintActions& actions_;
  std::filesystem::path language_text_;
  bool unsaved_font_ = false;  ///< It was learned here.
};

}  // namespace urchin::ui
