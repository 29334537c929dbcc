#pragma once

#include <QStringList>
#include <QUrl>
#include <filesystem>
#include <vector>

// A file's name is bytes, which need not be UTF-8, and Qt's own conversions lose those that are not. These
// keep them. Qt's file classes cannot reach such a file, so use std::filesystem on a user's files.

namespace urchin::ui {

/// Text that `to_path` turns back into the same bytes. A byte that is not part of a UTF-8 character becomes
/// the lone surrogate U+DC00 + byte, which no real text holds.
[[nodiscard]] QString from_path(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path to_path(const QString& text);
[[nodiscard]] std::vector<std::filesystem::path> to_paths(const QStringList& texts);

/// Empty unless the URL names a local file.
[[nodiscard]] std::filesystem::path path_of_url(const QUrl& url);

/// An absolute or empty path as text that survives a settings or JSON file: itself if it is UTF-8, and else
/// its `file:` URL.
[[nodiscard]] QString stored_form(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path path_of_stored(const QString& stored);

}  // namespace urchin::ui
