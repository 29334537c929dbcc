#include "ui/cloud/actions/cloud_actions.hpp"

#include <QActionGroup>
#include <QSettings>

#include <QVector3D>

#include "ui/cloud/view/cloud_view.hpp"
#include "ui/theme.hpp"
#include "ui/view/camera.hpp"
#include "ui/widgets.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {
namespace {

QString text(const char* source) { return QMenu::tr(source); }

/// Makes it a switch, which is as the user last left it.
QAction* remembered(QAction* action, bool at_first) {
  const QString key = "cloud/" + action->objectName();
  action->setCheckable(true);
  action->setChecked(QSettings().value(key, at_first).toBool());
  QObject::connect(action, &QAction::toggled, action, [key](bool on) { QSettings().setValue(key, on); });
  return action;
}

}  // namespace

CloudActions::CloudActions(Workspace& owner)
    : project_menu(new QMenu(&owner)),
      edit_menu(new QMenu(text("&Edit"), &owner)),
      select_menu(new QMenu(text("&Select"), &owner)),
      operations_menu(new QMenu(text("&Operations"), &owner)),
      compare_menu(new QMenu(text("&Compare"), &owner)),
      reference_menu(new QMenu(text("Compare &With"), &owner)),
      viewpoint_menu(new QMenu(text("&Look From"), &owner)),
      more_tools_menu(new QMenu(text("More"), &owner)) {
  add_file_actions(*owner.export_menu());
  add_edit_actions();
  add_select_actions();
  add_operation_actions();
  add_compare_actions();
  add_view_actions(*owner.view_menu());
  add_layer_actions(*owner.view_menu()->addMenu(text("La&yers and Colours")));
  auto* one_tool = new QActionGroup(&owner);
  for (QAction* const tool : tools) one_tool->addAction(tool)->setCheckable(true);
  tools.front()->setChecked(true);
}

void CloudActions::add_file_actions(QMenu& menu) {
  new_project =
      command(*project_menu, "newProject", "&New Project…", "Ctrl+N", "Start afresh with other clouds");
  save = command(*project_menu, "save", "Sa&ve the Project", "Ctrl+S",
                 "Every cloud, result and edit, the steps and the view", "save");
  save->setIconText(text("Save"));
  save_as = command(*project_menu, "saveAs", "Save the Project &As…", "Ctrl+Alt+S", "Under another name");
  exports = {
      command(menu, "export", "Export the &Cloud…", "Ctrl+E", "With its normals and your edits", "export"),
      command(menu, "exportSelection", "Export the &Selection…", "Ctrl+Shift+E", "Only the selected points"),
      command(menu, "exportNeighbours", "Export the &Neighbour Graph…", "",
              "Each point's links to its nearest others"),
      command(menu, "exportTree", "Export the Spanning &Tree…", "",
              "The forest of most nearly parallel neighbours"),
      command(menu, "exportMatches", "Export the Nearest &Links…", "",
              "Each row's nearest in the second cloud, and the distance"),
      command(menu, "exportRecipe", "Export the History as a &Recipe…", "",
              "To take the same steps again, here or with urchin-cli run")};
  export_picture =
      command(menu, "exportPicture", "Export a &Picture…", "Ctrl+P", "The view, with its legend, as PNG");
  export_report = command(menu, "exportReport", "Export a Picture &for a Report…", "Ctrl+Shift+P",
                          "At any size, on white, with a title, the legend and a scale bar");
}

void CloudActions::add_edit_actions() {
  QMenu& menu = *edit_menu;
  undo = command(menu, "undo", "&Undo", "Ctrl+Z", "Take back the last step", "undo");
  redo = command(menu, "redo", "&Redo", "", "Do again what was undone", "redo");
  redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
  menu.addSeparator();
  flip = command(menu, "flip", "&Flip", "X", "Turn the selected normals over", "flip");
  face_camera = command(menu, "faceCamera", "Face the &Camera", "C",
                        "Turn over those of the selected normals that point away from you", "face");
  delete_points = command(menu, "delete", "&Delete", "Del",
                          "Leave the selected points out of exports and computations", "delete");
  menu.addSeparator();
  pin_facing = command(
      menu, "pin", "&Pin Facing the Camera", "P",
      "Fix the clicked point's normal towards you, and propagate again: all that is connected to it follows, "
      "as far as another pin");
  pin_locally = command(menu, "pinLocally", "Pin &Locally", "Alt+P",
                        "Turn the clicked point towards you, with its patch and nothing else", "pin");
  pin_as_it_is = command(menu, "pinAsItIs", "Pin &as It Is", "Shift+P",
                         "Fix the clicked point's normal as it is now, and propagate again");
  menu.addSeparator();
  compute = command(menu, "computeNormals", "C&ompute", "F5",
                    "Estimate and orient the normals. Sides that you chose are kept");
  compute_afresh = command(menu, "computeAfresh", "Compute Afres&h", "Shift+F5",
                           "Compute, and forget the sides that you chose");
  copy_command = command(menu, "copyCommand", "Copy as Co&mmand", "Ctrl+Shift+C",
                         "Copy the urchin-cli line that has these parameters");
}

void CloudActions::add_select_actions() {
  QMenu& menu = *select_menu;
  tools = {
      command(menu, "pointTool", "&Point", "1", "Click a point to inspect and select it", "point"),
      command(menu, "patchTool", "P&atch", "2", "Click to select a piece whose normals agree firmly",
              "patch"),
      command(menu, "componentTool", "&Component", "3", "Click to select all that is connected", "component"),
      command(menu, "branchTool", "Tree &Branch", "4",
              "Click to select all that hangs on the weakest link of a point's path", "branch"),
      command(menu, "similarTool", "&Find Similar", "5",
              "Click a bolt, an edge or a dent to see all that is shaped like it", "similar"),
      command(menu, "rectangleTool", "&Rectangle", "R", "Drag a rectangle; the right button turns",
              "rectangle"),
      command(menu, "lassoTool", "&Lasso", "L", "Draw around points; the right button turns", "lasso"),
      command(*edit_menu, "viewpointTool", "Place a &Viewpoint", "V",
              "Click a floor or a wall on the side that was scanned, and what is seen from there faces it",
              "viewpoint")};
  through = command(menu, "through", "Select &Through", "T",
                    "Let the rectangle and the lasso take hidden points too", "through");
  through->setCheckable(true);
  menu.addSeparator();
  select_all =
      command(menu, "selectAll", "Select All", "Ctrl+A", "Every point that is not hidden, clipped or not");
  select_none = command(menu, "selectNone", "Select N&one", "Esc", "And stop inspecting");
  invert = command(menu, "invert", "&Invert the Selection", "Ctrl+I", "Select the other points");
  select_outliers = command(menu, "selectOutliers", "Select &Outliers", "Ctrl+Shift+S",
                            "Those that the Normals panel counts");
  menu.addSeparator();
  next_doubt = command(menu, "nextDoubt", "&Next Doubtful Region", "N",
                       "Select and frame the next patch that may be wrong", "doubt");
  previous_doubt =
      command(menu, "previousDoubt", "Pre&vious Doubtful Region", "Shift+N", "Go back through those patches");
  find_regions = command(menu, "findRegions", "Find the Re&gions", "",
                         "The patches, components and doubts of the normals as they are");
}

/// The operations that have no command of their own go before these.
void CloudActions::add_operation_actions() {
  QMenu& menu = *operations_menu;
  menu.addSeparator();
  mesh = command(menu, "mesh", "Make the &Mesh", "F6",
                 "With the options of the Mesh panel; normals are computed if there are none");
  mesh_preview =
      command(menu, "meshPreview", "&Preview the Mesh", "M",
              "Show a coarse mesh in place of the points, which follows each flip and pin", "mesh");
  mesh_preview->setCheckable(true);
  menu.addSeparator();
  rename = command(menu, "rename", "Re&name the Cloud", "F2", "In the list of clouds");
  duplicate = command(menu, "duplicate", "D&uplicate the Cloud", "",
                      "The copy takes no memory until one of the two changes");
  remove = command(menu, "remove", "Remo&ve the Cloud", "", "From the project; its file stays");
  menu.addSeparator();
  apply_recipe = command(menu, "applyRecipe", "Apply a &Recipe…", "", "Take its steps on the current cloud");
}

void CloudActions::add_compare_actions() {
  QMenu& menu = *compare_menu;
  menu.addMenu(reference_menu);
  compare =
      command(menu, "compare", "&Compare With a File…", "Ctrl+D",
              "Open a second cloud, the reference, and colour this one by its distance from that", "compare");
  swap_clouds = command(menu, "swapClouds", "&Swap the Clouds", "Ctrl+Shift+D",
                        "Measure from the reference to this cloud, with the normals that it has now");
  stop_comparing =
      command(menu, "stopComparing", "&Drop the Distances", "", "Remove their field from this cloud");
  menu.addSeparator();
  nearest_links =
      remembered(command(menu, "nearestLinks", "Links to the &nearest", "Ctrl+9",
                         "Of an even sample, where they are long enough to see; zoom in for more"),
                 true);
  reference_points = command(menu, "referencePoints", "&Reference points", "Ctrl+0",
                             "Show the reference: as fine dots, or as discs if this cloud's are off");
  reference_points->setCheckable(true);
}

void CloudActions::add_view_actions(QMenu& menu) {
  fit = command(menu, "fit", "&Fit to Window", "F", "Show the whole cloud, but for far outliers", "fit");
  frame_selection =
      command(menu, "frameSelection", "Frame the &Selection", "Shift+F", "Move close to the selected points");
  menu.addMenu(viewpoint_menu)->setIcon(line_icon("views"));
  viewpoint_menu->menuAction()->setToolTip(text("Look from a side"));
  const std::array<std::pair<const char*, Vec3>, 7> sides{{{"Corner", home_direction},
                                                           {"Front", {0, -1, 0}},
                                                           {"Back", {0, 1, 0}},
                                                           {"Left", {-1, 0, 0}},
                                                           {"Right", {1, 0, 0}},
                                                           {"Top", {0, 0, 1}},
                                                           {"Bottom", {0, 0, -1}}}};
  for (std::size_t index = 0; index < sides.size(); ++index) {
    const auto [name, direction] = sides.at(index);
    QAction* const action = viewpoint_menu->addAction(text("%1 View").arg(text(name)),
                                                      QKeySequence(QString("Alt+%1").arg(index)));
    action->setObjectName(QString("from") + name);
    action->setData(QVector3D(direction.x, direction.y, direction.z));
    viewpoints.at(index) = action;
  }
  viewpoint_menu->addSeparator();
  orthographic = remembered(command(*viewpoint_menu, "orthographic", "&Orthographic", "O",
                                    "Draw without perspective", "orthographic"),
                            false);
  clip = command(menu, "clip", "&Clip", "S", "Cut away the near half, to look inside", "clip");
  clip->setCheckable(true);
  hide_backs = command(menu, "hideBacks", "Hide &Back Faces", "B",
                       "Look into a room as into a doll's house; it needs normals", "inside");
  walk = command(menu, "walk", "&Walk Inside", "G",
                 "Stand among the points: drag to look, and walk with the arrows or W, A, S and D", "walk");
  for (QAction* const action : {hide_backs, walk}) action->setCheckable(true);
  menu.addSeparator();
  hide = command(menu, "hide", "&Hide the Selection", "H", "From the view only");
  isolate = command(menu, "isolate", "&Isolate the Selection", "Shift+H", "Hide all else");
  show_all = command(menu, "showAll", "Show &All Points", "Ctrl+H", "Those hidden by hand, and every class");
  menu.addSeparator();
  tools.at(static_cast<std::size_t>(Tool::ruler)) = command(
      menu, "rulerTool", "&Ruler", "U", "Click two points for a distance, and three for an angle", "ruler");
  tools.at(static_cast<std::size_t>(Tool::section)) = command(
      menu, "sectionTool", "Sec&tion", "K", "Drag a line across the cloud to see its profile", "section");
  menu.addSeparator();
}

void CloudActions::add_layer_actions(QMenu& menu) {
  points =
      command(menu, "points", "&Points", "Ctrl+1", "As discs where they make a surface, and else as dots");
  points->setCheckable(true);
  points->setChecked(true);
  normals = remembered(command(menu, "normals", "&Normals", "Ctrl+2", "Of an even sample; zoom in for more"),
                       false);
  links = remembered(
      command(menu, "links", "Ne&ighbour links", "Ctrl+3", "Of an even sample; zoom in for more"), false);
  tree = remembered(command(menu, "tree", "Spanning &tree", "Ctrl+4", "Its trunks; zoom in for the twigs"),
                    false);
  doubtful_links = remembered(
      command(menu, "doubtfulLinks", "&Doubtful links", "Ctrl+7", "Where neighbours contradict each other"),
      false);
  wireframe =
      remembered(command(menu, "wireframe", "&Wireframe", "W", "The edges of a mesh's triangles"), false);
  menu.addSeparator();
  component_colours =
      command(menu, "componentColours", "Colour by Component", "Ctrl+5", "Or back to the side facing you");
  confidence_colours =
      command(menu, "confidenceColours", "Colour by Confidence", "Ctrl+6", "Or back to the side facing you");
  patch_colours =
      command(menu, "patchColours", "Colour by Patch", "Ctrl+8", "Or back to the side facing you");
  for (QAction* const action : {component_colours, confidence_colours, patch_colours})
    action->setCheckable(true);
  menu.addSeparator();
  eye_dome = remembered(command(menu, "eyeDome", "E&ye-dome lighting", "E",
                                "Shade by depth, which brings out edges and needs no normals"),
                        true);
  axes = remembered(command(menu, "axes", "&Axes", "", "Which way x, y and z point"), true);
  legend = remembered(command(menu, "legend", "Le&gend", "", "What the colours mean"), true);
  scale_bar = remembered(
      command(menu, "scaleBar", "&Scale bar", "", "With the unit and the coordinate system"), true);
}

void CloudActions::fill(QToolBar& bar) const {
  const auto tool = [this](Tool which) { return tools.at(static_cast<std::size_t>(which)); };
  more_tools_menu->setIcon(line_icon("more"));
  more_tools_menu->setToolTipsVisible(true);
  more_tools_menu->menuAction()->setToolTip(text("More ways to select"));
  more_tools_menu->addActions({tool(Tool::component), tool(Tool::branch), tool(Tool::similar), through});
  add_buttons(bar, {{undo, "Undo"}, {redo, "Redo"}});
  add_buttons(bar, {{tool(Tool::point), "Point"},
                    {tool(Tool::patch), "Patch"},
                    {tool(Tool::rectangle), "Box"},
                    {tool(Tool::lasso), "Lasso"},
                    {more_tools_menu->menuAction(), "More"}});
  add_buttons(bar, {{next_doubt, "Doubt"},
                    {flip, "Flip"},
                    {tool(Tool::viewpoint), "Viewpoint"},
                    {pin_locally, "Pin"},
                    {delete_points, "Delete"}});
  add_buttons(bar, {{mesh_preview, "Mesh"},
                    {compare, "Compare"},
                    {tool(Tool::ruler), "Ruler"},
                    {tool(Tool::section), "Section"}});
  add_buttons(bar, {{fit, "Fit"},
                    {viewpoint_menu->menuAction(), "Views"},
                    {hide_backs, "Inside"},
                    {walk, "Walk"},
                    {clip, "Clip"}});
}

}  // namespace urchin::ui
