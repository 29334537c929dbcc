#include "ui/print/print_document.hpp"

namespace urchin::ui {

std::optional<std::size_t> PrintDocument::line() const {
  return state_.page.lines.empty() ? std::nullopt : std::optional(line_);
}

void PrintDocument::show(PrintState state, std::optional<std::size_t> line) {
  const bool new_scan = state.page.scan != state_.page.scan;
  const bool new_font = state.reader != state_.reader;
  if (new_font && glyph_) glyph_ = state.reader->font().find(font().glyphs[*glyph_].text);
  state_ = std::move(state);
  const std::vector<print::TextLine>& lines = state_.page.lines;
  if (new_scan && !lines.empty()) {  // a running title makes a poor first sight
    const double longest = std::ranges::max(lines, {}, &print::TextLine::length).length();
    line_ = static_cast<std::size_t>(
        std::ranges::find_if(lines, [&](const auto& own) { return own.length() > 0.7 * longest; }) -
        lines.begin());
  }
  line_ = std::min(line.value_or(line_), std::max<std::size_t>(lines.size(), 1) - 1);
  if (new_scan) Q_EMIT scan_changed();
  if (new_font) Q_EMIT font_changed();
  Q_EMIT changed();
}

void PrintDocument::choose_line(std::size_t line) {
  if (line == line_ || line >= state_.page.lines.size()) return;
  line_ = line;
  Q_EMIT line_chosen();
}

void PrintDocument::choose_glyph(std::optional<std::size_t> glyph) {
  if (std::exchange(glyph_, glyph) != glyph) Q_EMIT glyph_chosen();
}

void PrintDocument::point_out(const print::Occurrence& occurrence) {
  choose_line(occurrence.line);
  Q_EMIT pointed_out(occurrence.placed);
}

}  // namespace urchin::ui
