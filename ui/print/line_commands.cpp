#include "ui/print/line_commands.hpp"

#include "core/print/lines/line_finder.hpp"
#include "core/print/lines/line_fit.hpp"

namespace urchin::ui {

LineCommands::LineCommands(Workspace& owner, PrintDocument& document, const PrintActions& actions,
                           PageView& page_view, const FontCommands& fonts, BookSession& session)
    : owner_(owner),
      document_(document),
      actions_(actions),
      page_view_(page_view),
      fonts_(fonts),
      session_(session) {
  using print::Page;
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
  connect(&page_view_, &PageView::line_moved, this, [this](std::size_t index, const print::TextLine& line) {
    change_lines([index, line](Page& page, const Progress& /*progress*/) {
      page.lines.at(index) = line;
      return index;
    });
  });
  connect(actions_.draw_line, &QAction::toggled, this, [this](bool on) {
    page_view_.set_drawing(on);
    Q_EMIT owner_.said(on ? tr("Drag along the feet of the line's letters") : QString());
  });
  connect(&page_view_, &PageView::line_drawn, this, [this](print::Point from, print::Point to) {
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

/// The change appears together with its reading, so what is on show always agrees with itself.
void LineCommands::change_lines(const LineEdit& edit, Step step) {
  const auto finish = [this, step](const PrintState& state, std::optional<std::size_t> chosen) {
    (step == Step::undo ? undone_ : done_).push_back(document_.state().page.lines);
    if (step == Step::edit) {
      undone_.clear();
    } else {
      (step == Step::undo ? done_ : undone_).pop_back();
    }
    document_.show(state, chosen);
    session_.keep();
  };
  owner_.jobs().start(
      tr("Reading"), JobRunner::Kind::replaceable,
      [edit, finish, before = document_.state(), where = fonts_.placement()](Progress& progress) {
        PrintState state = before.reader ? before : with_reader(before, where, {}, {}, progress);
        state.page.sizes_are_given = true;
        state.found_lines.clear();
        const std::optional<std::size_t> chosen =
            progress.stage("lines", [&] { return edit(state.page, progress); });
        return
            [finish, chosen, state = with_lines_read(std::move(state), progress)] { finish(state, chosen); };
      });
}

void LineCommands::forget_history() {
  done_.clear();
  undone_.clear();
}

}  // namespace urchin::ui
