#include "ui/print/font_commands.hpp"

#include <QInputDialog>

#include "core/print/font/font_file.hpp"
#include "core/print/font/font_sources.hpp"
#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

QString reading_report(const PrintState& state) {
  if (!state.page.scan) return FontCommands::tr("The font is ready. Open a page to read with it");
  if (state.lines.empty()) return FontCommands::tr("This page is blank");
  if (state.page.alto.empty() && state.page.sizes_are_given)
    return FontCommands::tr("Read %1 in %2")
        .arg(to_qt(counted(state.lines.size(), "line")), to_qt(duration_text(state.milliseconds)));
  const QString source =
      state.page.alto.empty()
          ? FontCommands::tr("found at a skew of %1°").arg(std::abs(state.page.skew()), 0, 'f', 1)
          : FontCommands::tr("taken from %1").arg(to_qt(state.page.alto.filename().string()));
  return FontCommands::tr("Read %1, %2, in %3")
      .arg(to_qt(counted(state.lines.size(), "line")), source, to_qt(duration_text(state.milliseconds)));
}

}  // namespace

FontCommands::FontCommands(Workspace& owner, PrintDocument& document, const PrintActions& actions,
                           const FontPanel& font_panel, PrintSaver& saver)
    : owner_(owner), document_(document), actions_(actions), font_panel_(font_panel), saver_(saver) {
  using Path = std::filesystem::path;
  const auto on = [this](QAction* action, const std::function<void(const QString&)>& ask) {
    connect(action, &QAction::triggered, this, [action, ask] { ask(plain_name(*action)); });
  };
  const auto draw = [this](const Path& path) { change_font(tr("Making a font"), font_drawn_from(path)); };
  connect(&font_panel_, &FontPanel::backend_changed, this, [this] {
    if (document_.state().reader) read();
  });
  on(actions_.open_font, [this](const QString& title) {
    ask_which_to_open(owner_, title, document_.folder(),
                      {name_filter(tr("Urchin fonts"), {to_qt(print::font_extension)})},
                      [this](const Path& path) { open_font(path); });
  });
  on(actions_.learn, [this](const QString& title) {
    ask_for_folder(owner_, title, document_.folder(), [this](const Path& path) {
      change_font(tr("Learning"), font_learned_from(path), FontOrigin::learned);
    });
  });
  on(actions_.from_images,
     [this, draw](const QString& title) { ask_for_folder(owner_, title, document_.folder(), draw); });
  on(actions_.from_typeface, [this, draw](const QString& title) {
    ask_which_to_open(owner_, title, document_.folder(),
                      {name_filter(tr("Typefaces"), {".ttf", ".otf", ".ttc", ".pfb"})}, draw);
  });
  connect(actions_.from_family, &QAction::triggered, this, &FontCommands::choose_family);
  connect(actions_.starter, &QAction::triggered, this, [this] {
    change_font(tr("Making a font"), [](gpu::Device& /*device*/, Progress& /*progress*/, Notes& /*notes*/) {
      return print::starter_font();
    });
  });
  on(actions_.add_text, [this](const QString& title) {
    ask_which_to_open(
        owner_, title, document_.folder(), {name_filter(tr("Text"), {".txt"})},
        [this](const Path& path) { change_font(tr("Counting the text"), {}, FontOrigin::at_hand, path); });
  });
  connect(actions_.read, &QAction::triggered, this, [this] { read(); });
}

void FontCommands::choose_family() {
  const auto ask = [this](const QStringList& families) {
    Q_EMIT owner_.said({});
    auto* dialog = new QInputDialog(owner_.window());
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
  owner_.jobs().start(tr("Listing the typefaces"), JobRunner::Kind::replaceable,
                      [ask](const Progress& /*progress*/) {
                        QStringList families;
                        for (const print::InstalledFace& face : print::installed_faces())
                          families << to_qt(face.family);
                        return [ask, families] { ask(families); };
                      });
}

void FontCommands::open_font(const std::filesystem::path& path) {
  owner_.settings().font.clear();
  change_font(tr("Opening %1").arg(to_qt(path.filename().string())), font_in(path));
}

void FontCommands::change_font(const QString& title, const FontMaker& maker, FontOrigin origin,
                               const std::filesystem::path& text) {
  const auto finish = [this, is_new = maker != nullptr, origin, text](const PrintState& state) {
    if (!text.empty()) saver_.set_language_text(text);
    if (is_new && origin != FontOrigin::improved) saver_.set_font_unsaved(origin == FontOrigin::learned);
    document_.show(state);
    read();
  };
  const auto start = [this, title, maker, text, finish] {
    owner_.jobs().start(
        title, JobRunner::Kind::replaceable,
        [maker, text, finish, before = document_.state(), where = placement()](Progress& progress) {
          const std::vector<std::string> lines =
              text.empty() ? std::vector<std::string>() : print::read_sample_text(text, progress);
          return [finish, state = with_reader(before, where, maker, lines, progress)] { finish(state); };
        });
  };
  maker&& origin != FontOrigin::improved ? saver_.secure_font(start) : start();
}

void FontCommands::read() {
  const PrintState& now = document_.state();
  if (!owner_.settings().font.empty()) {
    open_font(std::filesystem::path(owner_.settings().font));
  } else if (now.page.lines.empty() && (now.reader || !now.page.scan)) {
    Q_EMIT owner_.said(reading_report(now));
  } else if (!now.reader || now.backend != font_panel_.backend()) {
    change_font(tr("Preparing the templates"), {});
  } else {
    owner_.jobs().start(tr("Reading"), JobRunner::Kind::replaceable,
                        [this, before = now](Progress& progress) {
                          PrintState state = before;
                          state.lines.clear();
                          return [this, state = with_lines_read(std::move(state), progress)] {
                            document_.show(state);
                            Q_EMIT owner_.said(reading_report(state));
                          };
                        });
  }
}

}  // namespace urchin::ui
