#pragma once

#include <QAction>
#include <QMenu>
#include <QToolBar>
#include <array>

namespace urchin::ui {

class Workspace;

/// The print workspace's commands and menus, which `owner` owns.
struct PrintActions {
  explicit PrintActions(Workspace& owner);

  void fill(QToolBar& bar) const;

  QMenu* edit_menu;
  QMenu* book_menu;
  QMenu* font_menu;

  std::array<QAction*, 6> exports{};  ///< By `PrintExport`.
  QAction* open_folder = nullptr;
  QAction* save_book = nullptr;
  QAction* previous_page = nullptr;
  QAction* next_page = nullptr;
  QAction* correct_line = nullptr;
  QAction* next_doubt = nullptr;
  QAction* learn_corrections = nullptr;
  QAction* undo = nullptr;
  QAction* redo = nullptr;
  QAction* draw_line = nullptr;
  QAction* refit_line = nullptr;
  QAction* delete_line = nullptr;
  QAction* find_lines = nullptr;
  QAction* copy_text = nullptr;
  QAction* read = nullptr;
  QAction* open_font = nullptr;
  QAction* save_font = nullptr;
  QAction* learn = nullptr;
  QAction* starter = nullptr;
  QAction* from_family = nullptr;
  QAction* from_typeface = nullptr;
  QAction* from_images = nullptr;
  QAction* add_text = nullptr;
  QAction* fit = nullptr;
  QAction* next_line = nullptr;
  QAction* previous_line = nullptr;
  QAction* no_glyph = nullptr;
};

}  // namespace urchin::ui
