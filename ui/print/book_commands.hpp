#pragma once

#include <set>

#include "ui/print/line_commands.hpp"
#include "ui/print/transcript.hpp"

namespace urchin::ui {

/// The commands that open a book, turn its pages, lead to its doubtful words, and learn from its corrections.
class BookCommands : public QObject {
  Q_OBJECT

 public:
  BookCommands(Workspace& owner, PrintDocument& document, BookSession& session, const PrintActions& actions,
               Transcript& transcript, FontCommands& fonts, LineCommands& lines, PrintSaver& saver);

  /// A folder, an image, or a book's file. With no path, the sample.
  void open(const std::filesystem::path& source);
  void turn_to(std::size_t page);

 private:
  void show_page(const PrintState& state);
  void go_to_doubt();
  void open_wanted_word();
  void learn();
  /// Whether the corrections have grown enough, and outnumber what the font was learned from.
  [[nodiscard]] bool is_worth_learning() const;

  Workspace& owner_;
  PrintDocument& document_;
  BookSession& session_;
  Transcript& transcript_;
  FontCommands& fonts_;
  LineCommands& lines_;
  PrintSaver& saver_;
  std::size_t learned_lines_ = 0;
  std::optional<print::WordPlace> wanted_word_;            ///< Once its page is on show.
  std::set<std::pair<std::size_t, std::size_t>> visited_;  ///< Pages and lines with doubtful words.
  bool reviewing_ = false;  ///< Enter goes on to the next doubt, and not the next line.
};

}  // namespace urchin::ui
