#pragma once

#include <QAction>
#include <QMenu>
#include <QToolBar>
#include <array>

namespace urchin::ui {

class Workspace;

/// Every command of the cloud workspace: its name, key, icon and tip, and its place in the menus and
/// on the toolbar. The classes in ui/cloud/commands connect what each does.
struct CloudActions {
  explicit CloudActions(Workspace& owner);

  void fill(QToolBar& bar) const;

  QMenu* project_menu;  ///< Never shown: its actions go into the File menu.
  QMenu* edit_menu;
  QMenu* select_menu;
  QMenu* operations_menu;
  QMenu* compare_menu;
  QMenu* reference_menu;
  QMenu* viewpoint_menu;
  QMenu* more_tools_menu;  ///< Those that the toolbar has no room for.

  QAction* new_project = nullptr;
  QAction* save = nullptr;
  QAction* save_as = nullptr;
  std::array<QAction*, 6> exports{};  ///< By Exported.
  QAction* export_picture = nullptr;
  QAction* export_report = nullptr;
  QAction* copy_command = nullptr;

  QAction* undo = nullptr;
  QAction* redo = nullptr;
  QAction* compute = nullptr;
  QAction* compute_afresh = nullptr;
  QAction* flip = nullptr;
  QAction* face_camera = nullptr;
  QAction* delete_points = nullptr;
  QAction* pin_facing = nullptr;
  QAction* pin_as_it_is = nullptr;
  QAction* pin_locally = nullptr;

  std::array<QAction*, 10> tools{};  ///< By Tool.
  QAction* through = nullptr;
  QAction* select_all = nullptr;
  QAction* select_none = nullptr;
  QAction* invert = nullptr;
  QAction* select_outliers = nullptr;
  QAction* next_doubt = nullptr;
  QAction* previous_doubt = nullptr;

  QAction* find_regions = nullptr;

  QAction* rename = nullptr;
  QAction* duplicate = nullptr;
  QAction* remove = nullptr;
  QAction* apply_recipe = nullptr;
  QAction* mesh = nullptr;
  QAction* mesh_preview = nullptr;

  QAction* compare = nullptr;
  QAction* swap_clouds = nullptr;
  QAction* stop_comparing = nullptr;
  QAction* nearest_links = nullptr;
  QAction* reference_points = nullptr;

  QAction* fit = nullptr;
  QAction* frame_selection = nullptr;
  std::array<QAction*, 7> viewpoints{};  ///< Each has its direction as its data.
  QAction* clip = nullptr;
  QAction* hide_backs = nullptr;
  QAction* walk = nullptr;
  QAction* hide = nullptr;
  QAction* isolate = nullptr;
  QAction* show_all = nullptr;
  QAction* orthographic = nullptr;
  QAction* points = nullptr;
  QAction* normals = nullptr;
  QAction* links = nullptr;
  QAction* tree = nullptr;
  QAction* doubtful_links = nullptr;
  QAction* wireframe = nullptr;
  QAction* eye_dome = nullptr;
  QAction* axes = nullptr;
  QAction* legend = nullptr;
  QAction* scale_bar = nullptr;
  QAction* component_colours = nullptr;
  QAction* confidence_colours = nullptr;
  QAction* patch_colours = nullptr;

 private:
  void add_file_actions(QMenu& menu);
  void add_edit_actions();
  void add_select_actions();
  void add_operation_actions();
  void add_compare_actions();
  void add_view_actions(QMenu& menu);
  void add_layer_actions(QMenu& menu);
};

}  // namespace urchin::ui
