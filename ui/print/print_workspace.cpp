// The workspace's jobs: opening, changing the font, reading, and changing lines.

#include "ui/print/print_workspace.hpp"

#include "core/io/extension.hpp"
#include "core/print/font/font_file.hpp"
#include "core/print/page/sample_page.hpp"
#include "core/text.hpp"
#include "ui/print/font_panel.hpp"
#include "ui/print/line_view.hpp"
#include "ui/print/page_view.hpp"
#include "ui/print/print_pictures.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

QString reading_report(const PrintState& state) {
  if (!state.page.scan) return PrintWorkspace::tr("The font is ready. Open a page to read with it");
  if (state.lines.empty()) return PrintWorkspace::tr("This page is blank");
  const QString source =
      state.page.alto.empty()
          ? PrintWorkspace::tr("found at a skew of %1°").arg(std::abs(state.page.skew()), 0, 'f', 1)
          : PrintWorkspace::tr("taken from %1").arg(to_qt(state.page.alto.filename().string()));
  return PrintWorkspace::tr("Read %1, %2, in %3")
      .arg(to_qt(counted(state.lines.size(), "line")), source, to_qt(duration_text(state.milliseconds)));
}

}  // namespace

PrintWorkspace::PrintWorkspace(JobRunner& runner, const Settings& given)
    : Workspace("print", runner, given),
      actions_(*this),
      page_view_(new PageView(document_)),
      line_view_(new LineView(document_, given.interop)),
      font_panel_(new FontPanel(document_)) {
  lay_out();
  connect_line_commands();
  connect_font_commands();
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

bool PrintWorkspace::drawn() const { return line_view_->complete(); }

void PrintWorkspace::open(const std::filesystem::path& path) {
  if (extension_of(path) == print::font_extension) {
    open_font(path);
    return;
  }
  open_page(to_qt(path.filename().string()), [path](PrintState state, Progress& progress) {
    Notes notes;
    print::Page page = progress.stage(
        "lines", [&] { return print::read_page(path, print::LineSource::automatic, progress, notes); });
    return with_page(std::move(state), std::move(page), notes);
  });
}

void PrintWorkspace::open_font(const std::filesystem::path& path) {
  settings().font.clear();
  change_font(tr("Opening %1").arg(to_qt(path.filename().string())), font_in(path));
}

void PrintWorkspace::open_page(const QString& title,
                               const std::function<PrintState(PrintState, Progress&)>& load) {
  const auto finish = [this](const PrintState& state) {
    done_.clear();
    undone_.clear();
    set_unsaved(unsaved_lines_, false);
    document_.show(state);
    Q_EMIT opened(state.title, state.is_sample ? std::filesystem::path() : state.page.path);
    read();
  };
  secure_lines([this, title, load, finish] {
    jobs().start(tr("Opening %1").arg(title), JobRunner::Kind::replaceable,
                 [load, finish, before = document_.state()](Progress& progress) {
                   return [finish, state = load(before, progress)] { finish(state); };
                 });
  });
}

void PrintWorkspace::change_font(const QString& title, const FontMaker& maker, FontOrigin origin,
                                 const std::filesystem::path& text) {
  const auto finish = [this, is_new = maker != nullptr, origin, text](const PrintState& state) {
    if (!text.empty()) language_text_ = text;
    if (is_new) set_unsaved(unsaved_font_, origin == FontOrigin::learned);
    document_.show(state);
    read();
  };
  const auto start = [this, title, maker, text, finish] {
    jobs().start(title, JobRunner::Kind::replaceable,
                 [maker, text, finish, before = document_.state(),
                  where = settings().one_worker_on(font_panel_->backend())](Progress& progress) {
                   const std::vector<std::string> lines =
                       text.empty() ? std::vector<std::string>() : print::read_sample_text(text, progress);
                   return [finish, state = with_reader(before, where, maker, lines, progress)] {
                     finish(state);
                   };
                 });
  };
  maker ? secure_font(start) : start();
}

void PrintWorkspace::read() {
  const PrintState& now = document_.state();
  if (!settings().font.empty()) {
    open_font(std::filesystem::path(settings().font));
  } else if (now.page.lines.empty()) {
    Q_EMIT said(reading_report(now));
  } else if (!now.reader || now.backend != font_panel_->backend()) {
    change_font(tr("Preparing the templates"), {});
  } else {
    jobs().start(tr("Reading"), JobRunner::Kind::replaceable, [this, before = now](Progress& progress) {
      PrintState state = before;
      state.lines.clear();
      return [this, state = with_lines_read(std::move(state), progress)] {
        document_.show(state);
        Q_EMIT said(reading_report(state));
      };
    });
  }
}

/// The change appears together with its reading, so what is on show always agrees with itself.
void PrintWorkspace::change_lines(const LineEdit& edit, Step step) {
  const auto finish = [this, step](const PrintState& state, std::optional<std::size_t> chosen) {
    (step == Step::undo ? undone_ : done_).push_back(document_.state().page.lines);
    if (step == Step::edit) {
      undone_.clear();
    } else {
      (step == Step::undo ? done_ : undone_).pop_back();
    }
    document_.show(state, chosen);
    set_unsaved(unsaved_lines_, true);
    Q_EMIT said(tr("Export ALTO beside the image to keep these lines"));
  };
  jobs().start(tr("Reading"), JobRunner::Kind::replaceable,
               [edit, finish, before = document_.state(),
                where = settings().one_worker_on(font_panel_->backend())](Progress& progress) {
                 PrintState state = before.reader ? before : with_reader(before, where, {}, {}, progress);
                 state.page.sizes_are_given = true;
                 state.found_lines.clear();
                 const std::optional<std::size_t> chosen =
                     progress.stage("lines", [&] { return edit(state.page, progress); });
                 return [finish, chosen, state = with_lines_read(std::move(state), progress)] {
                   finish(state, chosen);
                 };
               });
}

}  // namespace urchin::ui
