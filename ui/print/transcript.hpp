#pragma once

#include <QLineEdit>
#include <QListWidget>

#include "ui/print/book_session.hpp"

namespace urchin::ui {

/// Each line of the page with its text beneath it, where it can be corrected.
class Transcript : public QListWidget {
  Q_OBJECT

 public:
  Transcript(PrintDocument& document, BookSession& session);

  /// Opens a line for typing, with that word selected.
  void edit_line(std::size_t line, std::optional<std::size_t> word = std::nullopt);
  /// Keeps what has been typed.
  void finish_editing();
  void abandon_editing();

 Q_SIGNALS:
  /// The user pressed Enter on the line that was open.
  void line_confirmed(std::size_t line);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void scrollContentsBy(int across, int down) override;

 private:
  struct Editing {
    std::size_t page;
    std::size_t row;
    print::TextLine line;
  };

  void fill();
  void place_editor();
  void commit();

  PrintDocument& document_;
  BookSession& session_;
  QLineEdit* editor_;
  std::optional<Editing> editing_;
};

}  // namespace urchin::ui
