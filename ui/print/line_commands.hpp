#pragma once

#include "ui/print/font_commands.hpp"
#include "ui/print/page_view.hpp"

namespace urchin::ui {

/// The commands that correct a page's lines, and their undo.
class LineCommands : public QObject {
  Q_OBJECT

 public:
  LineCommands(Workspace& owner, PrintDocument& document, const PrintActions& actions, PageView& page_view,
               const FontCommands& fonts, BookSession& session);

  [[nodiscard]] bool can_undo() const { return !done_.empty(); }
  [[nodiscard]] bool can_redo() const { return !undone_.empty(); }
  /// For another page.
  void forget_history();

 private:
  using Lines = std::vector<print::TextLine>;
  /// Changes the page's lines on the worker, and says which to choose.
  using LineEdit = std::function<std::optional<std::size_t>(print::Page&, const Progress&)>;
  enum class Step : std::uint8_t { edit, undo, redo };

  void change_lines(const LineEdit& edit, Step step = Step::edit);

  Workspace& owner_;
  PrintDocument& document_;
  const PrintActions& actions_;
  PageView& page_view_;
  const FontCommands& fonts_;
  BookSession& session_;
  std::vector<Lines> undone_;
  std::vector<Lines> done_;  ///< The lines before each edit.
};

}  // namespace urchin::ui
