// How the workspace is laid out, what its commands do, and when each is on offer.

#include <QClipboard>
#include <QGuiApplication>
#include <QInputDialog>

#include "core/print/font/font_file.hpp"
#include "core/print/font/font_sources.hpp"
#include "core/print/lines/line_finder.hpp"
#include "core/print/lines/line_fit.hpp"
#include "ui/print/font_panel.hpp"
#include "ui/print/line_view.hpp"
#include "ui/print/page_view.hpp"
#include "ui/print/print_lists.hpp"
#include "ui/print/print_workspace.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

void PrintWorkspace::lay_out() {
  setCentralWidget(line_view_);
  const QToolBar& bar = add_toolbar([this](QToolBar& empty) { actions_.fill(empty); });
  const QList docks{dock_for(page_view_, tr("Page"), "pageDock"),
                    dock_for(new TextList(document_), tr("Text"), "textDock"),
                    dock_for(font_panel_, tr("Font"), "fontDock"),
                    dock_for(new OccurrencePanel(document_), tr("Occurrences"), "occurrencesDock")};
  for (QDockWidget* const dock : docks)
    addDockWidget(docks.indexOf(dock) < 2 ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea, dock);
  const int narrow = font_panel_->minimumWidth();
  resizeDocks(docks, {380, 380, narrow, narrow}, Qt::Horizontal);
  resizeDocks(docks, {530, 220, 400, 350}, Qt::Vertical);
  list_panels(docks, bar);

  connect(&document_, &PrintDocument::changed, this, &PrintWorkspace::update_actions);
  connect(line_view_, &GlView::failed, this, &Workspace::failed);
  connect(line_view_, &GlView::completed, this, [this] {
    const auto [summary, detail] =
        line_view_->describe_route(document_.state().reader->scorer().bank().device(), tr("The heatmap"));
    Q_EMIT path_changed(summary, detail);
  });
  follow_jobs([this] {
    page_view_->set_busy(busy());
    line_view_->set_busy(busy());
    font_panel_->set_busy(busy());
    update_actions();
  });

  for (std::size_t index = 0; index < actions_.exports.size(); ++index)
    connect(actions_.exports.at(index), &QAction::triggered, this,
            [this, index] { ask_to_export(static_cast<PrintExport>(index)); });
  connect(actions_.copy_text, &QAction::triggered, this, [this] {
    QGuiApplication::clipboard()->setText(to_qt(text_of(document_.state().reading())));
    Q_EMIT said(tr("Copied the text"));
  });
  connect(actions_.fit, &QAction::triggered, page_view_, &PageView::fit);
  connect(actions_.fit, &QAction::triggered, line_view_, &LineView::fit);
  connect(actions_.next_line, &QAction::triggered, this,
          [this] { document_.choose_line(document_.line().value_or(0) + 1); });
  connect(actions_.previous_line, &QAction::triggered, this,
          [this] { document_.choose_line(document_.line().value_or(0) - 1); });
  connect(actions_.no_glyph, &QAction::triggered, this, [this] {
    actions_.draw_line->setChecked(false);
    document_.choose_glyph(std::nullopt);
  });
}

void PrintWorkspace::connect_line_commands() {
  using print::Page;
  connect(actions_.read, &QAction::triggered, this, [this] { read(); });
  for (const auto& [action, step] : {std::pair{actions_.undo, Step::undo}, {actions_.redo, Step::redo}}) {
    connect(action, &QAction::triggered, this, [this, direction = step] {
      const auto restore = [lines = (direction == Step::undo ? done_ : undone_).back()](
                               Page& page, const Progress& /*progress*/) {
        const auto changed =
            static_cast<std::size_t>(std::ranges::mismatch(lines, page.lines).in1 - lines.begin());
        page.lines = lines;
        return changed;
      };
      change_lines(restore, direction);
    });
  }
  connect(page_view_, &PageView::line_moved, this, [this](std::size_t index, const print::TextLine& line) {
    change_lines([index, line](Page& page, const Progress& /*progress*/) {
      page.lines.at(index) = line;
      return index;
    });
  });
  connect(actions_.draw_line, &QAction::toggled, this, [this](bool on) {
    page_view_->set_drawing(on);
    Q_EMIT said(on ? tr("Drag along the feet of the line's letters") : QString());
  });
  connect(page_view_, &PageView::line_drawn, this, [this](print::Point from, print::Point to) {
    actions_.draw_line->setChecked(false);
    change_lines([from, to](Page& page, const Progress& /*progress*/) { return page.add_line(from, to); });
  });
  connect(actions_.refit_line, &QAction::triggered, this, [this] {
    change_lines([index = document_.line().value_or(0)](Page& page, const Progress& /*progress*/) {
      page.lines.at(index) = fitted_to_ink(page.scan->darkness, page.lines.at(index));
      return index;
    });
  });
  connect(actions_.delete_line, &QAction::triggered, this, [this] {
    change_lines([index = document_.line().value_or(0)](Page& page, const Progress& /*progress*/) {
      page.lines.erase(page.lines.begin() + static_cast<std::ptrdiff_t>(index));
      return index;
    });
  });
  connect(actions_.find_lines, &QAction::triggered, this, [this] {
    change_lines([](Page& page, const Progress& progress) {
      page.lines = print::find_lines(page.scan->darkness, false, progress);
      page.sizes_are_given = false;
      return std::nullopt;
    });
  });
}

std::filesystem::path PrintWorkspace::folder() const { return document_.state().page.path.parent_path(); }

void PrintWorkspace::connect_font_commands() {
  using Path = std::filesystem::path;
  const auto on = [this](QAction* action, const std::function<void(const QString&)>& ask) {
    connect(action, &QAction::triggered, this, [action, ask] { ask(plain_name(*action)); });
  };
  const auto draw = [this](const Path& path) { change_font(tr("Making a font"), font_drawn_from(path)); };
  connect(font_panel_, &FontPanel::backend_changed, this, [this] {
    if (document_.state().reader) read();
  });
  on(actions_.open_font, [this](const QString& title) {
    ask_which_to_open(*this, title, folder(),
                      {name_filter(tr("Urchin fonts"), {to_qt(print::font_extension)})},
                      [this](const Path& path) { open_font(path); });
  });
  on(actions_.learn, [this](const QString& title) {
    ask_for_folder(*this, title, folder(), [this](const Path& path) {
      change_font(tr("Learning"), font_learned_from(path), FontOrigin::learned);
    });
  });
  on(actions_.from_images,
     [this, draw](const QString& title) { ask_for_folder(*this, title, folder(), draw); });
  on(actions_.from_typeface, [this, draw](const QString& title) {
    ask_which_to_open(*this, title, folder(),
                      {name_filter(tr("Typefaces"), {".ttf", ".otf", ".ttc", ".pfb"})}, draw);
  });
  connect(actions_.from_family, &QAction::triggered, this, &PrintWorkspace::choose_family);
  connect(actions_.starter, &QAction::triggered, this, [this] {
    change_font(tr("Making a font"), [](gpu::Device& /*device*/, Progress& /*progress*/, Notes& /*notes*/) {
      return print::starter_font();
    });
  });
  on(actions_.add_text, [this](const QString& title) {
    ask_which_to_open(*this, title, folder(), {name_filter(tr("Text"), {".txt"})}, [this](const Path& path) {
      change_font(tr("Counting the text"), {}, FontOrigin::at_hand, path);
    });
  });
  connect(actions_.save_font, &QAction::triggered, this, [this] { ask_to_save_font(); });
}

void PrintWorkspace::choose_family() {
  const auto ask = [this](const QStringList& families) {
    Q_EMIT said({});
    auto* dialog = new QInputDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(plain_name(*actions_.from_family));
    dialog->setLabelText(tr("Draw the templates from"));
    const QString all = tr("All of them, blended");
    dialog->setComboBoxItems(QStringList(all) + families);
    connect(dialog, &QInputDialog::textValueSelected, this, [this, all](const QString& family) {
      const auto chosen = family == all ? std::vector<std::string>() : std::vector{family.toStdString()};
      change_font(tr("Making a font"), [chosen](gpu::Device& /*device*/, Progress& progress, Notes& notes) {
        return progress.stage("draw", [&] {
          return print::font_from_families(chosen, print::usual_characters(), progress, notes);
        });
      });
    });
    dialog->open();
  };
  jobs().start(tr("Listing the typefaces"), JobRunner::Kind::replaceable,
               [ask](const Progress& /*progress*/) {
                 QStringList families;
                 for (const print::InstalledFace& face : print::installed_faces())
                   families << to_qt(face.family);
                 return [ask, families] { ask(families); };
               });
}

void PrintWorkspace::update_actions() {
  const bool has_line = document_.line().has_value();
  for (QAction* const action : actions_.exports) action->setEnabled(!busy() && document_.is_read());
  actions_.copy_text->setEnabled(document_.is_read());
  actions_.save_font->setEnabled(document_.state().reader != nullptr);
  actions_.undo->setEnabled(!busy() && !done_.empty());
  actions_.redo->setEnabled(!busy() && !undone_.empty());
  for (QAction* const action : {actions_.refit_line, actions_.delete_line, actions_.read})
    action->setEnabled(!busy() && has_line);
  for (QAction* const action :
       {actions_.draw_line, actions_.find_lines, actions_.add_text, actions_.no_glyph})
    action->setEnabled(!busy());
}

MouseHelp PrintWorkspace::mouse_help() const {
  return {{tr("Click a line"), tr("Choose it")},
          {tr("Drag the chosen line"), tr("Move it; its dots set its ends and its size")},
          {tr("Drag elsewhere"), tr("Move the page or the heatmap")},
          {tr("Wheel"), tr("Zoom towards the pointer")},
          {tr("Point at the heatmap"), tr("Lay that template over the ink")},
          {tr("Click there"), tr("Choose that template")},
          {tr("Double-click"), tr("Fit")}};
}

}  // namespace urchin::ui
