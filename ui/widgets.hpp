#pragma once

#include <QAction>
#include <QCheckBox>
#include <QDockWidget>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QString>
#include <QToolBar>
#include <QTreeWidget>
#include <QVBoxLayout>
#include <filesystem>
#include <functional>
#include <string_view>

#include "ui/file_names.hpp"

// Small things that every workspace needs.

namespace urchin::ui {

/// For showing. A file's name that must come back as it was goes through `from_path`.
[[nodiscard]] inline QString to_qt(std::string_view text) { return QString::fromUtf8(text); }

/// A label that never takes its text for markup, so it is safe for names from files.
/// The style sheet and the tests know it by `name`.
[[nodiscard]] QLabel* plain_label(const QString& text, const char* name = "");

/// A tooltip that shows `text` as it is.
[[nodiscard]] QString plain_tooltip(const QString& text);

/// A label that wraps, and never widens its panel.
[[nodiscard]] QLabel* paragraph(const QString& text, const char* name);

/// Makes a panel's title the name of a file, shortened to about `width`, with its path as the tooltip.
void name_file(QLabel& title, const std::filesystem::path& path, int width);

/// An action's text without its mnemonic or its ellipsis.
[[nodiscard]] QString plain_name(const QAction& action);

/// Adds an action to a menu. `id` names it to the tests and in the settings.
QAction* command(QMenu& menu, const char* id, const char* name, const char* keys, const char* tip,
                 const char* icon = nullptr);

void enable(bool on, std::initializer_list<QAction*> actions);

/// Adds a group of buttons, each with a word under its icon. One whose action has a menu opens that.
void add_buttons(QToolBar& bar, std::initializer_list<std::pair<QAction*, const char*>> buttons);

/// A button that triggers `action`, and is enabled when that is.
[[nodiscard]] QPushButton* button_for(QAction& action, const QString& text, const char* name);

/// A dot of that colour.
[[nodiscard]] QIcon swatch(const QColor& colour);

/// A check box that is one with a checkable `action`, beside a dot of the colour that it stands for.
[[nodiscard]] QCheckBox* switch_for(QAction& action, const QString& text, const QColor& colour);

/// A table of which one row can be chosen, and nothing edited.
[[nodiscard]] QTreeWidget* figure_table(const QStringList& titles, const char* name);
/// Aligned as numbers are.
QTreeWidgetItem* add_figure_row(QTreeWidget& table, const QStringList& cells);

/// Adds a row with a quiet `title`, and returns the label for its value.
QLabel* add_figure(QVBoxLayout& column, const QString& title, const char* name);

/// Calls `apply` with the switch's state: now, and whenever it changes while `owner` lives.
void follow_switch(const QAction& action, QObject& owner, const std::function<void(bool)>& apply);

/// A dock with a quiet title, by which it can be dragged. Its place is kept under `name`.
[[nodiscard]] QDockWidget* dock_for(QWidget* panel, const QString& title, const char* name);

/// Makes `area` a dock's scrolling column, and returns the column.
QVBoxLayout* panel_column(QScrollArea& area);

/// The text of a built-in resource, such as ":/style.qss".
[[nodiscard]] QString resource_text(const QString& path);

}  // namespace urchin::ui
