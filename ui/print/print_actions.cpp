#include "ui/print/print_actions.hpp"

#include "ui/widgets.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {

PrintActions::PrintActions(Workspace& owner)
    : edit_menu(new QMenu(QMenu::tr("&Edit"), &owner)),
      book_menu(new QMenu(QMenu::tr("&Book"), &owner)),
      font_menu(new QMenu(QMenu::tr("F&ont"), &owner)) {
  QMenu& export_menu = *owner.export_menu();
  QMenu& view_menu = *owner.view_menu();
  exports = {command(export_menu, "exportAlto", "Export the Page as &ALTO…", "",
                     "The lines as you left them, and the text with a box for each glyph"),
             command(export_menu, "exportText", "Export the Page as &Text…", "", "A line for each line"),
             command(export_menu, "exportHeatmap", "Export the &Heatmap…", "Ctrl+P",
                     "Of this line or of all, as PNG"),
             command(export_menu, "exportScores", "Export the &Scores…", "",
                     "Characters by columns, of this line or of all, for NumPy"),
             command(export_menu, "exportBookText", "Export the &Book as Text…", "Ctrl+E",
                     "Every page, with your corrections", "export"),
             command(export_menu, "exportBookAlto", "Export the Book as A&LTO…", "Ctrl+Shift+E",
                     "Every page, with a box for each word")};
  export_menu.insertActions(exports[0], {exports[4], exports[5]});
  export_menu.insertSeparator(exports[0]);

  open_folder = command(*book_menu, "openFolder", "&Open a Folder of Pages…", "", "As one book");
  save_book = command(*book_menu, "saveBook", "&Save the Book As…", "Ctrl+S",
                      "Corrections are saved as you make them; this chooses where");
  book_menu->addSeparator();
  previous_page = command(*book_menu, "previousPage", "&Previous Page", "Ctrl+PgUp", "Turn back", "left");
  next_page = command(*book_menu, "nextPage", "Ne&xt Page", "Ctrl+PgDown",
                      "Turn on, and learn from new corrections", "right");
  book_menu->addSeparator();
  correct_line = command(*book_menu, "correctLine", "&Correct the Line", "F2",
                         "Type its text; Enter accepts it and opens the next");
  next_doubt = command(*book_menu, "nextDoubtfulWord", "&Next Doubtful Word", "N",
                       "The least sure in the whole book", "doubt");
  learn_corrections = command(*book_menu, "learnCorrections", "&Learn from the Corrections", "Ctrl+Shift+L",
                              "And read the book again with that font", "learn");

  undo = command(*edit_menu, "undoLine", "&Undo", "Ctrl+Z", "Take back the last change to the lines", "undo");
  redo = command(*edit_menu, "redoLine", "&Redo", "", "Do again what was undone", "redo");
  redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
  edit_menu->addSeparator();
  draw_line = command(*edit_menu, "drawLine", "Draw a &New Line", "L", "Drag along the feet of its letters",
                      "rectangle");
  draw_line->setCheckable(true);
  refit_line = command(*edit_menu, "refitLine", "&Snap the Line to Its Ink", "S",
                       "Measure the chosen line's baseline and size again, from where it lies", "pin");
  delete_line =
      command(*edit_menu, "deleteLine", "&Delete the Line", "Del", "Leave the chosen line out", "delete");
  find_lines = command(*edit_menu, "findLines", "&Find the Lines Afresh", "Shift+F5",
                       "In the ink, whatever an ALTO file says");
  edit_menu->addSeparator();
  read = command(*edit_menu, "read", "R&ead the Page", "F5", "Score the templates and decode each line");
  copy_text = command(*edit_menu, "copyText", "&Copy the Text", "Ctrl+Shift+C", "Of the whole page");

  open_font = command(*font_menu, "openFont", "&Open a Font…", "Ctrl+Shift+O",
                      "One that Urchin made or learned", "type");
  learn = command(*font_menu, "learn", "&Learn from Transcriptions…", "Ctrl+L",
                  "A folder of lines with NAME.gt.txt, or of pages with NAME.txt or ALTO");
  save_font = command(*font_menu, "saveFont", "&Save the Font…", "Ctrl+Shift+S",
                      "With its text, for other pages and for the command line");
  font_menu->addSeparator();
  starter = command(*font_menu, "starter", "The S&tarter Font", "", "A blend of three roman faces");
  from_family = command(*font_menu, "fromFamily", "From an &Installed Family…", "",
                        "Draw templates from one of this computer's typefaces");
  from_typeface =
      command(*font_menu, "fromTypeface", "From a Typeface's &File…", "", "TrueType, OpenType or Type 1");
  from_images = command(*font_menu, "fromImages", "From &Glyph Images…", "",
                        "A folder of images named as a.png, a_2.png or U+017F.png");
  font_menu->addSeparator();
  add_text = command(*font_menu, "addText", "Use a Te&xt for the Language…", "",
                     "Text like the book's, which the n-gram counts beside the font's own");

  fit =
      command(view_menu, "fitPrint", "&Fit to Window", "F", "Show all of the page and of the heatmap", "fit");
  previous_line = command(view_menu, "previousLine", "&Previous Line", "PgUp", "Choose the line above");
  next_line = command(view_menu, "nextLine", "&Next Line", "PgDown", "Choose the line below");
  no_glyph = command(view_menu, "noGlyph", "Choose N&othing", "Esc",
                     "Clear the chosen template's heat from the page");
}

void PrintActions::fill(QToolBar& bar) const {
  add_buttons(bar, {{undo, "Undo"}, {redo, "Redo"}});
  add_buttons(bar, {{previous_page, "Back"}, {next_page, "Next"}});
  add_buttons(bar, {{next_doubt, "Doubt"}, {learn_corrections, "Learn"}, {open_font, "Font"}});
  add_buttons(bar, {{draw_line, "New line"}, {refit_line, "Snap"}, {delete_line, "Delete"}});
  add_buttons(bar, {{fit, "Fit"}});
}

}  // namespace urchin::ui
