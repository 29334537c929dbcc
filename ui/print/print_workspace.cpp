#include "ui/print/print_workspace.hpp"

#include <QClipboard>
#include <QGuiApplication>

#include "core/io/extension.hpp"
#include "core/print/font/font_file.hpp"
#include "core/print/page/sample_page.hpp"
#include "core/text.hpp"
#include "ui/print/font_panel.hpp"
#include "ui/print/line_view.hpp"
#include "ui/print/page_view.hpp"
#include "ui/print/print_lists.hpp"
#include "ui/print/print_pictures.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

PrintWorkspace::PrintWorkspace(JobRunner& runner, const Settings& given)
    : Workspace("print", runner, given),
      actions_(*this),
      page_view_(new PageView(document_)),
      line_view_(new LineView(document_, given.interop)),
      font_panel_(new FontPanel(document_)),
      saver_(*this, document_, actions_),
      fonts_(*this, document_, actions_, *font_panel_, saver_),
      lines_(*this, document_, actions_, *page_view_, fonts_, saver_) {
  lay_out();
}

PrintWorkspace::~PrintWorkspace() { dismantle(document_); }

QStringList PrintWorkspace::extensions() const {
  QStringList all;
  for (const std::string_view extension : print::image_extensions) all << to_qt(extension);
  return all << to_qt(print::font_extension);
}

std::vector<SampleCard> PrintWorkspace::samples() {
  const QString title = tr("A printed page");
  const auto generate = [title](PrintState state, Progress& progress) {
    print::Page page = progress.stage("lines", [&] { return print::sample_page(progress); });
    state = with_page(std::move(state), std::move(page), {});
    state.title = title;
    state.is_sample = true;
    return state;
  };
  return {{title, tr("Where each letter's template fits, and the text that it reads"), print_sample_picture,
           [this, title, generate] { open_page(title, generate); }}};
}

void PrintWorkspace::secure_work(const std::function<void()>& proceed) {
  saver_.secure_lines([this, proceed] { saver_.secure_font(proceed); });
}

bool PrintWorkspace::drawn() const { return line_view_->complete(); }

void PrintWorkspace::open(const std::filesystem::path& path) {
  if (extension_of(path) == print::font_extension) {
    fonts_.open_font(path);
    return;
  }
  open_page(to_qt(path.filename().string()), [path](PrintState state, Progress& progress) {
    Notes notes;
    print::Page page = progress.stage(
        "lines", [&] { return print::read_page(path, print::LineSource::automatic, progress, notes); });
    return with_page(std::move(state), std::move(page), notes);
  });
}

void PrintWorkspace::open_page(const QString& title,
                               const std::function<PrintState(PrintState, Progress&)>& load) {
  const auto finish = [this](const PrintState& state) {
    lines_.forget_history();
    document_.show(state);
    Q_EMIT opened(state.title, state.is_sample ? std::filesystem::path() : state.page.path);
    fonts_.read();
  };
  saver_.secure_lines([this, title, load, finish] {
    jobs().start(tr("Opening %1").arg(title), JobRunner::Kind::replaceable,
                 [load, finish, before = document_.state()](Progress& progress) {
                   return [finish, state = load(before, progress)] { finish(state); };
                 });
  });
}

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

void PrintWorkspace::update_actions() {
  const bool has_line = document_.line().has_value();
  for (QAction* const action : actions_.exports) action->setEnabled(!busy() && document_.is_read());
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
          {tr("Drag the chosen line"), tr("Move it; its dots set its ends and its size")},
          {tr("Drag elsewhere"), tr("Move the page or the heatmap")},
          {tr("Wheel"), tr("Zoom towards the pointer")},
          {tr("Point at the heatmap"), tr("Lay that template over the ink")},
          {tr("Click there"), tr("Choose that template")},
          {tr("Double-click"), tr("Fit")}};
}

}  // namespace urchin::ui
