#pragma once

#include <QColor>
#include <QIcon>
#include <QPalette>
#include <cstdint>

namespace urchin::ui {

enum class Theme : std::uint8_t { dark, light, system };

/// The colours that a palette has no role for.
struct Shades {
  bool dark;
  QColor sky;  ///< The top of a view's background.
  QColor ground;
};

[[nodiscard]] const Shades& shades();

/// For a picture that is to be printed: the light theme's, on white.
[[nodiscard]] QPalette paper_palette();

/// The theme that was last chosen; dark at first.
[[nodiscard]] Theme chosen_theme();
void choose_theme(Theme theme);
/// Gives the application the palette and the style sheet of the chosen theme.
void apply_theme();

/// The built-in line drawing of that name, in the colour that text has at the time.
[[nodiscard]] QIcon line_icon(const QString& name);

}  // namespace urchin::ui
