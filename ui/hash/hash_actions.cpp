#include "ui/hash/hash_actions.hpp"

#include "ui/widgets.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {

HashActions::HashActions(Workspace& owner) : codes_menu(new QMenu(QMenu::tr("&Codes"), &owner)) {
  QMenu& export_menu = *owner.export_menu();
  QMenu& view_menu = *owner.view_menu();
  exports = {command(export_menu, "exportIndex", "Export the &Index…", "Ctrl+E",
                     "The planes and the codes, for searches on the command line", "export"),
             command(export_menu, "exportCodes", "Export the &Codes…", "", "As uint64, for NumPy"),
             command(export_menu, "exportVectorMatches", "Export the &Matches…", "Ctrl+Shift+E",
                     "Those of all the queries, or else of the chosen vector"),
             command(export_menu, "exportScatter", "Export a &Picture…", "Ctrl+P",
                     "The view, with its legend, as PNG")};

  hash = command(*codes_menu, "hashAgain", "&Hash Again", "F5",
                 "With the planes and the back end that the form has");
  open_planes = command(*codes_menu, "openPlanes", "Use &Planes from a File…", "",
                        "A .npy array with a row for each of 64, 128 or 256 planes");
  open_index = command(*codes_menu, "openIndex", "Use an &Index…", "Ctrl+Shift+O",
                       "One that was made from these vectors");
  codes_menu->addSeparator();
  open_queries = command(*codes_menu, "openQueries", "Open &Queries…", "Ctrl+K",
                         "Your own vectors to search for", "similar");
  open_truth = command(*codes_menu, "openTruth", "Open a Ground &Truth…", "Ctrl+T",
                       "Each query's true nearest rows, to plot recall against time", "compare");

  fit = command(view_menu, "fitScatter", "&Fit to Window", "F", "Show all the vectors", "fit");
  frame_matches = command(view_menu, "frameMatches", "Frame the &Matches", "Shift+F",
                          "Move close to the chosen vector, and turn about it", "branch");
  clear = command(view_menu, "chooseNothing", "Choose &Nothing", "Esc",
                  "Leave the chosen plane, or else the chosen vector");
}

void HashActions::fill(QToolBar& bar) const {
  add_buttons(bar, {{open_queries, "Queries"}, {open_truth, "Truth"}});
  add_buttons(bar, {{fit, "Fit"}, {frame_matches, "Matches"}});
}

}  // namespace urchin::ui
