#pragma once

#include <QMenuBar>
#include <QString>
#include <filesystem>
#include <functional>
#include <vector>

// Questions to the user. None blocks: each calls back, or does not if it is cancelled.

namespace urchin::ui {

struct ExportFormat {
  QString name;
  QString extension;  ///< Without the dot.
};

/// `extensions` have their dots.
[[nodiscard]] QString name_filter(const QString& subject, const QStringList& extensions);

/// Offers all files after the `filters`.
void ask_which_to_open(QWidget& parent, const QString& title, const std::filesystem::path& folder,
                       QStringList filters, const std::function<void(const std::filesystem::path&)>& open);

/// The same for any number of files.
void ask_for_files(QWidget& parent, const QString& title, const std::filesystem::path& folder,
                   QStringList filters,
                   const std::function<void(const std::vector<std::filesystem::path>&)>& open);

void ask_for_folder(QWidget& parent, const QString& title, const std::filesystem::path& folder,
                    const std::function<void(const std::filesystem::path&)>& open);

/// `suggestion` has no extension. `save` gets the path, and the place of the chosen format.
void ask_where_to_save(QWidget& parent, const QString& title, const std::filesystem::path& suggestion,
                       const std::vector<ExportFormat>& formats,
                       const std::function<void(const std::filesystem::path&, std::size_t)>& save);

/// Offers to save what `warning` names before it is lost.
void ask_about_unsaved_work(QWidget& parent, const QString& warning, const QString& save_label,
                            const std::function<void()>& save, const std::function<void()>& discard);

/// What the mouse does, and to what effect.
using MouseHelp = std::vector<std::pair<QString, QString>>;

/// Lists every command in the menus that has a key.
void show_shortcuts(QWidget& parent, const QMenuBar& menus, const MouseHelp& mouse);

}  // namespace urchin::ui
