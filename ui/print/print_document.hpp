#pragma once

#include <QObject>
#include <optional>

#include "ui/print/print_state.hpp"

namespace urchin::ui {

/// The state on show, and what the user has chosen in it. The views and panels follow its signals.
class PrintDocument : public QObject {
  Q_OBJECT

 public:
  [[nodiscard]] const PrintState& state() const { return state_; }
  [[nodiscard]] std::filesystem::path folder() const { return state().page.path.parent_path(); }
  [[nodiscard]] bool is_read() const { return !state_.lines.empty(); }
  /// Needs a reader.
  [[nodiscard]] const print::Font& font() const { return state_.reader->font(); }

  /// Nothing only on a page without lines.
  [[nodiscard]] std::optional<std::size_t> line() const;
  /// Null while it has not been read.
  [[nodiscard]] std::shared_ptr<const print::ReadLine> chosen_reading() const {
    return is_read() ? state_.lines[line_] : nullptr;
  }
  [[nodiscard]] std::optional<std::size_t> glyph() const { return glyph_; }

  /// The chosen character stays chosen if the new font has it.
  void show(PrintState state, std::optional<std::size_t> line = std::nullopt);
  void choose_line(std::size_t line);
  void choose_glyph(std::optional<std::size_t> glyph);
  /// Chooses its line, and has the views bring it into sight.
  void point_out(const print::Occurrence& occurrence);

 Q_SIGNALS:
  void scan_changed();
  void font_changed();
  /// After those two, and whenever the lines or their readings have changed.
  void changed();
  void line_chosen();
  void glyph_chosen();
  void pointed_out(const print::PlacedGlyph& placed);

 private:
  PrintState state_;
  std::size_t line_ = 0;
  std::optional<std::size_t> glyph_;
};

}  // namespace urchin::ui
