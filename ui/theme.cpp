#include "ui/theme.hpp"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSettings>
#include <QStyleHints>
#include <array>
#include <utility>

#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// A colour in the dark theme and in the light one.
struct Tone {
  QRgb dark;
  QRgb light;

  [[nodiscard]] QColor in(bool dark_theme) const { return {dark_theme ? dark : light}; }
};

constexpr Tone text_tone{0xE4E8EF, 0x1D2430};
constexpr Tone faint_tone{0x68717F, 0xA3ABB8};
constexpr Tone accent_tone{0x62B5F0, 0x1F6FC0};

QPalette palette_for(bool dark) {
  QPalette palette(Tone{0x2B313C, 0xE6EAF0}.in(dark), Tone{0x1B1F27, 0xF4F6F9}.in(dark));
  for (const auto& [role, tone] : {std::pair{QPalette::Base, Tone{0x14171D, 0xFFFFFF}},
                                   {QPalette::AlternateBase, {0x222731, 0xECEFF4}},
                                   {QPalette::Mid, {0x343B48, 0xCDD3DD}},
                                   {QPalette::PlaceholderText, {0x97A1B2, 0x5C6778}},
                                   {QPalette::Highlight, accent_tone},
                                   {QPalette::Accent, accent_tone},
                                   {QPalette::HighlightedText, {0x0C1420, 0xFFFFFF}}}) {
    palette.setColor(role, tone.in(dark));
  }
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, text_tone.in(dark));
    palette.setColor(QPalette::Disabled, role, faint_tone.in(dark));
  }
  return palette;
}

QString style_sheet_for(bool dark) {
  QString sheet = resource_text(":/style.qss");
  for (const auto& [name, tone] : {std::pair{"@faint", faint_tone},
                                   {"@chosen", {0x27415A, 0xD3E5F7}},
                                   {"@note_ground", {0x33301F, 0xFBF2CF}},
                                   {"@note_text", {0xEADFAE, 0x5A4A0C}},
                                   {"@error_ground", {0x4A2428, 0xFCE4E4}},
                                   {"@error_edge", {0x8C4048, 0xE2A3A3}},
                                   {"@error_text", {0xFFE1E1, 0x761B1B}}}) {
    sheet.replace(name, tone.in(dark).name());
  }
  return sheet.replace("@tick", dark ? "check" : "check-white");
}

class LineIcon : public QIconEngine {
 public:
  explicit LineIcon(QIcon drawing) : drawing_(std::move(drawing)) {}

  [[nodiscard]] QIconEngine* clone() const override { return new LineIcon(drawing_); }

  QPixmap scaledPixmap(const QSize& size, QIcon::Mode mode, QIcon::State state, qreal scale) override {
    QPixmap pixmap = drawing_.pixmap(size, scale);
    const Tone enabled = state == QIcon::On ? accent_tone : text_tone;
    QPainter painter(&pixmap);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(pixmap.rect(), (mode == QIcon::Disabled ? faint_tone : enabled).in(shades().dark));
    painter.end();
    return pixmap;
  }
  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    return scaledPixmap(size, mode, state, 1);
  }
  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(rect, scaledPixmap(rect.size(), mode, state, painter->device()->devicePixelRatio()));
  }

 private:
  QIcon drawing_;
};

constexpr std::array theme_words{"dark", "light", "system"};

}  // namespace

const Shades& shades() {
  static const Shades dark{true, QColor(0x181D26), QColor(0x0B0D11)};
  static const Shades light{false, QColor(0xFDFEFF), QColor(0xDDE3EB)};
  return QApplication::palette().color(QPalette::Window).lightness() < 128 ? dark : light;
}

QPalette paper_palette() {
  QPalette palette = palette_for(false);
  palette.setColor(QPalette::Window, Qt::white);
  return palette;
}

Theme chosen_theme() {
  const auto* const word = std::ranges::find(theme_words, QSettings().value("theme").toString());
  return word == theme_words.end() ? Theme::dark : static_cast<Theme>(word - theme_words.begin());
}

void choose_theme(Theme theme) {
  QSettings().setValue("theme", theme_words.at(static_cast<std::size_t>(theme)));
  apply_theme();
}

void apply_theme() {
  const Theme theme = chosen_theme();
  const bool dark = theme == Theme::system
                        ? QApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark
                        : theme == Theme::dark;
  QApplication::setPalette(palette_for(dark));
  // Qt keeps the file of its option -stylesheet as a URL in place of a sheet. That one stays.
  if (!qApp->styleSheet().startsWith("file:///")) qApp->setStyleSheet(style_sheet_for(dark));
}

QIcon line_icon(const QString& name) { return QIcon(new LineIcon(QIcon(":/icons/" + name + ".svg"))); }

}  // namespace urchin::ui
