#include "ui/print/print_workspace.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QSplitter>

#include "core/io/extension.hpp"
#include "core/print/font/font_file.hpp"
#include "ui/print/book_panel.hpp"
#include "ui/print/font_panel.hpp"
#include "ui/print/line_view.hpp"
#include "ui/print/page_view.hpp"
#include "ui/print/print_lists.hpp"
#include "ui/print/print_pictures.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

PrintWorkspace::PrintWorkspace(JobRunner& runner, const Settings& given)
    : Workspace("print", runner, given),
      session_(document_),
      actions_(*this),
      transcript_(new Transcript(document_, session_)),
      page_view_(new PageView(document_)),
      line_view_(new LineView(document_, given.interop)),
      font_panel_(new FontPanel(document_)),
      saver_(*this, document_, session_, actions_),
      fonts_(*this, document_, actions_, *font_panel_, saver_),
      lines_(*this, document_, actions_, *page_view_, fonts_, session_),
      books_(*this, document_, session_, actions_, *transcript_, fonts_, lines_, saver_) {
  lay_out();
}

PrintWorkspace::~PrintWorkspace() {
  transcript_->finish_editing();
  session_.disconnect();
  dismantle(document_);
}

QStringList PrintWorkspace::extensions() const {
  QStringList all;
  for (const std::string_view extension : print::image_extensions) all << to_qt(extension);
  return all << to_qt(print::font_extension) << to_qt(print::book_extension);
}

bool PrintWorkspace::claims(const std::filesystem::path& path) const {
  std::error_code unknown;
  return Workspace::claims(path) || std::filesystem::is_directory(path, unknown);
}

std::vector<SampleCard> PrintWorkspace::samples() {
  return {{tr("A printed page"), tr("Where each letter's template fits, and the text that it reads"),
           print_sample_picture, [this] { books_.open({}); }}};
}

void PrintWorkspace::secure_work(const std::function<void()>& proceed) {
  transcript_->finish_editing();
  saver_.secure_book([this, proceed] { saver_.secure_font(proceed); });
}

bool PrintWorkspace::drawn() const { return line_view_->complete() && !session_.busy(); }

void PrintWorkspace::open(const std::filesystem::path& path) {
  extension_of(path) == print::font_extension ? fonts_.open_font(path) : books_.open(path);
}

void PrintWorkspace::lay_out() {
  auto* const middle = new QSplitter(Qt::Vertical);
  middle->addWidget(transcript_);
  middle->addWidget(line_view_);
  middle->setSizes({430, 330});
  middle->setStretchFactor(0, 1);
  setCentralWidget(middle);
  auto* const book_panel = new BookPanel(session_);
  connect(book_panel, &BookPanel::page_wanted, &books_, &BookCommands::turn_to);
  connect(&jobs(), &JobRunner::idle, book_panel, &BookPanel::describe);
  connect(&session_, &BookSession::failed, this, &Workspace::failed);
  connect(&session_, &BookSession::changed, this, &PrintWorkspace::update_actions);
  for (const QAction* const action : actions_.exports)
    connect(action, &QAction::triggered, transcript_, &Transcript::finish_editing);
  const QToolBar& bar = add_toolbar([this](QToolBar& empty) { actions_.fill(empty); });
  const QList docks{dock_for(page_view_, tr("Page"), "pageDock"),
                    dock_for(book_panel, tr("Book"), "bookDock"),
                    dock_for(font_panel_, tr("Font"), "fontDock"),
                    dock_for(new OccurrencePanel(document_), tr("Occurrences"), "occurrencesDock")};
  for (QDockWidget* const dock : docks)
    addDockWidget(docks.indexOf(dock) < 2 ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea, dock);
  const int narrow = font_panel_->minimumWidth();
  resizeDocks(docks, {330, 330, narrow, narrow}, Qt::Horizontal);
  resizeDocks(docks, {530, 220, 400, 350}, Qt::Vertical);
  list_panels(docks, bar);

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

  connect(actions_.copy_text, &QAction::triggered, this, [this] {
    QGuiApplication::clipboard()->setText(to_qt(print::Book{{session_.page()}}.text()));
    Q_EMIT said(tr("Copied the text"));
  });
  connect(actions_.fit, &QAction::triggered, page_view_, &PageView::fit);
  connect(actions_.fit, &QAction::triggered, line_view_, &LineView::fit);
  connect(actions_.next_line, &QAction::triggered, this,
          [this] { document_.choose_line(document_.line().value_or(0) + 1); });
  connect(actions_.previous_line, &QAction::triggered, this,
          [this] { document_.choose_line(document_.line().value_or(0) - 1); });
  connect(actions_.no_glyph, &QAction::triggered, this, [this] {
    transcript_->abandon_editing();
    actions_.draw_line->setChecked(false);
    document_.choose_glyph(std::nullopt);
  });
}

void PrintWorkspace::update_actions() {
  const bool has_line = document_.line().has_value();
  for (QAction* const action : actions_.exports) action->setEnabled(!busy() && document_.is_read());
  for (QAction* const action : std::span(actions_.exports).last(2))
    action->setEnabled(!busy() && document_.state().reader);
  actions_.save_book->setEnabled(!session_.path().empty());
  actions_.previous_page->setEnabled(session_.page_number() > 0);
  actions_.next_page->setEnabled(session_.page_number() + 1 < session_.book().pages.size());
  actions_.learn_corrections->setEnabled(!busy() && !session_.path().empty());
  actions_.copy_text->setEnabled(document_.is_read());
  actions_.save_font->setEnabled(document_.state().reader != nullptr);
  actions_.undo->setEnabled(!busy() && lines_.can_undo());
  actions_.redo->setEnabled(!busy() && lines_.can_redo());
  for (QAction* const action : {actions_.refit_line, actions_.delete_line, actions_.read})
    action->setEnabled(!busy() && has_line);
  for (QAction* const action :
       {actions_.draw_line, actions_.find_lines, actions_.add_text, actions_.no_glyph})
    action->setEnabled(!busy());
}

MouseHelp PrintWorkspace::mouse_help() const {
  return {{tr("Click a line"), tr("Choose it")},
          {tr("Click its text"), tr("Correct it")},
          {tr("Drag the chosen line"), tr("Move it; its dots set its ends and its size")},
          {tr("Drag elsewhere"), tr("Move the page or the heatmap")},
          {tr("Wheel"), tr("Zoom towards the pointer")},
          {tr("Point at the heatmap"), tr("Lay that template over the ink")},
          {tr("Click there"), tr("Choose that template")},
          {tr("Double-click"), tr("Fit")}};
}

}  // namespace urchin::ui
