#pragma once

#include <QLabel>
#include <QString>
#include <filesystem>
#include <string_view>

// Small things that every workspace needs.

namespace urchin::ui {

[[nodiscard]] inline QString to_qt(std::string_view text) { return QString::fromUtf8(text); }
[[nodiscard]] inline std::filesystem::path to_path(const QString& text) { return text.toStdString(); }

/// A label that never takes its text for markup, so it is safe for names from files.
/// The style sheet and the tests know it by `name`.
[[nodiscard]] QLabel* plain_label(const QString& text, const char* name = "");

/// A tooltip that shows `text` as it is.
[[nodiscard]] QString plain_tooltip(const QString& text);

/// The text of a built-in resource, such as ":/style.qss".
[[nodiscard]] QString resource_text(const QString& path);

}  // namespace urchin::ui
