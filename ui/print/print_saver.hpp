#pragma once

#include "ui/print/print_actions.hpp"
#include "ui/print/print_document.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {

enum class PrintExport : std::uint8_t { alto, text, heatmap, scores };

/// The exports of a page and its font, and the questions before work on either is lost.
class PrintSaver : public QObject {
  Q_OBJECT

 public:
  PrintSaver(Workspace& owner, const PrintDocument& document, const PrintActions& actions);

  [[nodiscard]] bool has_unsaved_work() const { return unsaved_lines_ || unsaved_font_; }
  void set_lines_unsaved(bool unsaved) { set_unsaved(unsaved_lines_, unsaved); }
  void set_font_unsaved(bool unsaved) { set_unsaved(unsaved_font_, unsaved); }
  /// What the n-gram last counted, which no export may replace.
  void set_language_text(const std::filesystem::path& path) { language_text_ = path; }

  // These call `proceed` once that work has been saved or given up, which may be never.
  void secure_lines(const std::function<void()>& proceed);
  void secure_font(const std::function<void()>& proceed);

 private:
  void set_unsaved(bool& which, bool unsaved);
  void ask_to_save_font(const std::function<void()>& afterwards = {});
  void ask_to_export(PrintExport what, const std::function<void()>& afterwards = {});
  void save(const std::filesystem::path& path, const std::function<void(OutputFile&, const Progress&)>& write,
            const std::function<void()>& afterwards = {});

  Workspace& owner_;
  const PrintDocument& document_;
  const PrintActions& actions_;
  std::filesystem::path language_text_;
  bool unsaved_lines_ = false;
  bool unsaved_font_ = false;  ///< It was learned here.
};

}  // namespace urchin::ui
