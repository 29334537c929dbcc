#include "ui/dialogs.hpp"

#include <QFileDialog>
#include <QGridLayout>
#include <QHeaderView>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QTreeView>
#include <algorithm>

#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

MouseHelp shortcuts_in(const QMenu& menu) {
  MouseHelp rows;
  for (QList<QAction*> left = menu.actions(); !left.empty();) {
    const QAction* const action = left.takeFirst();
    if (const QMenu* const inner = action->menu()) left = inner->actions() + left;
    if (action->shortcut().isEmpty()) continue;
    rows.emplace_back(action->shortcut().toString(QKeySequence::NativeText), plain_name(*action));
  }
  return rows;
}

/// Where the desktop has no file dialog to lend, Qt's own comes up small, with its sizes and dates cut short.
void show_file_dialog(QFileDialog& dialog) {
  constexpr int name_column = 0;
  constexpr int type_column = 2;
  dialog.setAttribute(Qt::WA_DeleteOnClose);
  dialog.resize(QSize(880, 540).boundedTo(dialog.screen()->availableSize()));
  dialog.open();
  const QTreeView* const files = dialog.findChild<QTreeView*>();
  if (files == nullptr) return;
  QHeaderView& columns = *files->header();
  columns.setStretchLastSection(false);
  columns.setSectionResizeMode(QHeaderView::ResizeToContents);
  columns.setSectionResizeMode(name_column, QHeaderView::Stretch);
  columns.hideSection(type_column);
}

void ask_for_path(QWidget& parent, QFileDialog* dialog, QFileDialog::FileMode mode,
                  const std::function<void(const std::filesystem::path&)>& open) {
  dialog->setFileMode(mode);
  QObject::connect(dialog, &QFileDialog::fileSelected, &parent,
                   [open](const QString& file) { open(to_path(file)); });
  show_file_dialog(*dialog);
}

}  // namespace

QString name_filter(const QString& subject, const QStringList& extensions) {
  // Qt's own dialog ignores case, but GTK's does not.
  const QString patterns = '*' + extensions.join(" *");
  return QString("%1 (%2 %3)").arg(subject, patterns, patterns.toUpper());
}

void ask_which_to_open(QWidget& parent, const QString& title, const std::filesystem::path& folder,
                       QStringList filters, const std::function<void(const std::filesystem::path&)>& open) {
  filters << QFileDialog::tr("All files (*)");
  ask_for_path(parent, new QFileDialog(parent.window(), title, to_qt(folder.string()), filters.join(";;")),
               QFileDialog::ExistingFile, open);
}

void ask_for_files(QWidget& parent, const QString& title, const std::filesystem::path& folder,
                   QStringList filters,
                   const std::function<void(const std::vector<std::filesystem::path>&)>& open) {
  filters << QFileDialog::tr("All files (*)");
  auto* dialog = new QFileDialog(parent.window(), title, to_qt(folder.string()), filters.join(";;"));
  dialog->setFileMode(QFileDialog::ExistingFiles);
  QObject::connect(dialog, &QFileDialog::filesSelected, &parent,
                   [open](const QStringList& files) { open(to_paths(files)); });
  show_file_dialog(*dialog);
}

void ask_for_folder(QWidget& parent, const QString& title, const std::filesystem::path& folder,
                    const std::function<void(const std::filesystem::path&)>& open) {
  ask_for_path(parent, new QFileDialog(parent.window(), title, to_qt(folder.string())),
               QFileDialog::Directory, open);
}

void ask_where_to_save(QWidget& parent, const QString& title, const std::filesystem::path& suggestion,
                       const std::vector<ExportFormat>& formats,
                       const std::function<void(const std::filesystem::path&, std::size_t)>& save) {
  QStringList filters;
  for (const ExportFormat& format : formats)
    filters << QString("%1 (*.%2)").arg(format.name, format.extension);

  auto* dialog =
      new QFileDialog(parent.window(), title, to_qt(suggestion.string()) + '.' + formats.front().extension,
                      filters.join(";;"));
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(formats.front().extension);
  const auto chosen = [dialog, filters] {
    return static_cast<std::size_t>(std::max<qsizetype>(filters.indexOf(dialog->selectedNameFilter()), 0));
  };
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                   [dialog, formats, chosen] { dialog->setDefaultSuffix(formats[chosen()].extension); });
  QObject::connect(dialog, &QFileDialog::fileSelected, &parent,
                   [save, chosen](const QString& file) { save(to_path(file), chosen()); });
  show_file_dialog(*dialog);
}

void ask_about_unsaved_work(QWidget& parent, const QString& warning, const QString& save_label,
                            const std::function<void()>& save, const std::function<void()>& discard) {
  auto* box = new QMessageBox(parent.window());
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setWindowTitle(QMessageBox::tr("Unsaved work"));
  box->setTextFormat(Qt::PlainText);
  box->setText(warning);
  QPushButton* const keep = box->addButton(save_label, QMessageBox::AcceptRole);
  QPushButton* const drop = box->addButton(QMessageBox::tr("Discard"), QMessageBox::DestructiveRole);
  QPushButton* const back = box->addButton(QMessageBox::tr("Cancel"), QMessageBox::RejectRole);
  keep->setObjectName("keepEdits");
  drop->setObjectName("discardEdits");
  back->setObjectName("goBack");
  box->setDefaultButton(keep);
  // Queued, so that the box has closed before another dialog opens, or the window closes.
  QObject::connect(keep, &QPushButton::clicked, &parent, save, Qt::QueuedConnection);
  QObject::connect(drop, &QPushButton::clicked, &parent, discard, Qt::QueuedConnection);
  box->open();
}

void show_shortcuts(QWidget& parent, const QMenuBar& menus, const MouseHelp& mouse) {
  constexpr int rows_in_a_column = 25;
  std::vector<std::pair<QString, MouseHelp>> groups{{QDialog::tr("Mouse"), mouse}};
  for (const QAction* const entry : menus.actions())
    groups.emplace_back(plain_name(*entry), shortcuts_in(*entry->menu()));

  auto* list = new QWidget;
  auto* grid = new QGridLayout(list);
  grid->setContentsMargins(24, 8, 24, 20);
  grid->setHorizontalSpacing(16);
  int row = 0;
  int column = 0;
  for (const auto& [title, rows] : groups) {
    if (rows.empty()) continue;
    if (row > 0 && row + std::ssize(rows) >= rows_in_a_column) {
      grid->setColumnMinimumWidth(column + 2, 12);
      column += 3;
      row = 0;
    }
    QLabel* const heading = plain_label(title.toUpper(), "heading");
    heading->setAlignment(Qt::AlignBottom);
    grid->addWidget(heading, row++, column, 1, 2);
    for (const auto& [keys, effect] : rows) {
      grid->addWidget(plain_label(keys), row, column);
      grid->addWidget(plain_label(effect, "muted"), row, column + 1);
      grid->setRowMinimumHeight(row++, 20);
    }
  }
  auto* dialog = new QDialog(parent.window());
  dialog->setObjectName("shortcuts");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QDialog::tr("Mouse and keys"));
  auto* area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setWidget(list);
  auto* frame = new QVBoxLayout(dialog);
  frame->setContentsMargins(0, 0, 0, 0);
  frame->addWidget(area);
  dialog->resize(list->size().boundedTo(parent.screen()->availableSize()));
  dialog->show();
}

}  // namespace urchin::ui
