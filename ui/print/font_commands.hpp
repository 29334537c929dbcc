#pragma once

#include "ui/print/font_panel.hpp"
#include "ui/print/print_saver.hpp"

namespace urchin::ui {

/// The commands that choose or make a font, and read the page with it.
class FontCommands : public QObject {
  Q_OBJECT

 public:
  FontCommands(Workspace& owner, PrintDocument& document, const PrintActions& actions,
               const FontPanel& font_panel, PrintSaver& saver);

  [[nodiscard]] Placement placement() const { return owner_.settings().one_worker_on(font_panel_.backend()); }
  void open_font(const std::filesystem::path& path);
  /// With a font that builds on the present one, so that nothing is lost.
  void improve_font(const QString& title, const FontMaker& maker) {
    change_font(title, maker, FontOrigin::improved);
  }
  void read();

 private:
  enum class FontOrigin : std::uint8_t { at_hand, learned, improved };

  void choose_family();
  /// Shows the font as soon as it is made, and then reads with it. `text` is a file to add for the n-gram.
  void change_font(const QString& title, const FontMaker& maker, FontOrigin origin = FontOrigin::at_hand,
                   const std::filesystem::path& text = {});

  Workspace& owner_;
  PrintDocument& document_;
  const PrintActions& actions_;
  const FontPanel& font_panel_;
  PrintSaver& saver_;
};

}  // namespace urchin::ui
