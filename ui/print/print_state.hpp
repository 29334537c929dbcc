#pragma once

#include <QImage>
#include <QString>
#include <functional>
#include <memory>
#include <vector>

#include "core/placement.hpp"
#include "gpu/print/reader.hpp"

// What the print workspace shows, and the work that makes it. Everything here may run on a worker.

namespace urchin::ui {

/// A scan for the screen: as it is, and halved again and again.
using Pyramid = std::vector<QImage>;

struct PrintState {
  QString title;
  print::Page page;  ///< Its scan is null until one has been opened.
  std::shared_ptr<const Pyramid> pyramid;
  Notes page_notes;
  /// The lines before a reader tried other sizes for them; none once they have been edited.
  std::vector<print::TextLine> found_lines;

  std::shared_ptr<const print::Reader> reader;  ///< Null until there has been a reading.
  BackendChoice backend = BackendChoice::automatic;
  Notes font_notes;

  /// One for each of the page's lines, or none.
  std::vector<std::shared_ptr<const print::ReadLine>> lines;
  double milliseconds = 0;

  [[nodiscard]] print::PageReading reading() const { return {lines.begin(), lines.end()}; }
};

/// Runs stages of its own.
using FontMaker = std::function<print::Font(gpu::Device&, Progress&, Notes&)>;

[[nodiscard]] FontMaker font_in(const std::filesystem::path& path);
/// From a typeface's file, or a folder of glyph images.
[[nodiscard]] FontMaker font_drawn_from(const std::filesystem::path& path);
[[nodiscard]] FontMaker font_learned_from(const std::filesystem::path& folder);

[[nodiscard]] QImage to_qt(const print::GreyImage& image);
[[nodiscard]] inline QPointF to_qt(print::Point place) { return {place.x, place.y}; }

/// `state` with another page, not yet read.
[[nodiscard]] PrintState with_page(PrintState state, print::Page page, Notes notes);

/// With a new reader in that place, and no lines read. Without a `maker` the font stays, or is the
/// starter.
[[nodiscard]] PrintState with_reader(PrintState state, const Placement& placement, const FontMaker& maker,
                                     std::span<const std::string> text, Progress& progress);

/// With every line read. Readings of lines that have not moved are kept.
[[nodiscard]] PrintState with_lines_read(PrintState state, Progress& progress);

}  // namespace urchin::ui
