#include "ui/print/print_saver.hpp"

#include "core/print/font/font_file.hpp"
#include "core/print/page/alto.hpp"
#include "core/print/page/heat_export.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

std::vector<ExportFormat> formats_of(PrintExport what) {
  if (what == PrintExport::alto) return {{"ALTO", "xml"}};
  if (what == PrintExport::text) return {{PrintSaver::tr("Text"), "txt"}};
  const QString extension = what == PrintExport::heatmap ? "png" : "npy";
  return {{PrintSaver::tr("The chosen line"), extension}, {PrintSaver::tr("Every line"), extension}};
}

/// Without its extension. Beside other ALTO, the name is the one that is looked for first.
std::filesystem::path suggested_name(const print::Page& page, PrintExport what) {
  constexpr std::array endings{"", "-read", "-heatmap", "-scores"};
  const bool taken = what == PrintExport::alto && !print::altos_beside(page.path).empty();
  return std::filesystem::path(page.path).replace_extension() +=
         taken ? ".urchin" : endings.at(static_cast<std::size_t>(what));
}

}  // namespace

PrintSaver::PrintSaver(Workspace& owner, const PrintDocument& document, const PrintActions& actions)
    : owner_(owner), document_(document), actions_(actions) {
  for (std::size_t index = 0; index < actions_.exports.size(); ++index)
    connect(actions_.exports.at(index), &QAction::triggered, this,
            [this, index] { ask_to_export(static_cast<PrintExport>(index)); });
  connect(actions_.save_font, &QAction::triggered, this, [this] { ask_to_save_font(); });
}

void PrintSaver::set_unsaved(bool& which, bool unsaved) {
  if (std::exchange(which, unsaved) || unsaved) Q_EMIT owner_.unsaved_work_changed();
}

void PrintSaver::secure_lines(const std::function<void()>& proceed) {
  if (!unsaved_lines_) {
    proceed();
    return;
  }
  owner_.jobs().cancel_replaceable();
  ask_about_unsaved_work(
      owner_, tr("Your corrections to the lines of %1 have not been exported.").arg(document_.state().title),
      tr("Export…"), [this, proceed] { ask_to_export(PrintExport::alto, proceed); }, proceed);
}

void PrintSaver::secure_font(const std::function<void()>& proceed) {
  if (!unsaved_font_) {
    proceed();
    return;
  }
  ask_about_unsaved_work(
      owner_,
      tr("The templates that were learned from %1 have not been saved.").arg(to_qt(document_.font().name)),
      tr("Save…"), [this, proceed] { ask_to_save_font(proceed); }, proceed);
}

void PrintSaver::save(const std::filesystem::path& path,
                      const std::function<void(OutputFile&, const Progress&)>& write,
                      const std::function<void()>& afterwards) {
  const auto write_if_safe = [write, image = document_.state().page.path](OutputFile& file,
                                                                          const Progress& progress) {
    print::require_safe_output(file.path(), image);
    write(file, progress);
  };
  owner_.export_file(path, {language_text_}, write_if_safe, afterwards);
}

void PrintSaver::ask_to_export(PrintExport what, const std::function<void()>& afterwards) {
  const auto export_to = [this, what, afterwards, state = document_.state(),
                          line = document_.chosen_reading()](const std::filesystem::path& path,
                                                             std::size_t format) {
    print::PageReading reading =
        what >= PrintExport::heatmap && format == 0 ? print::PageReading{line} : state.reading();
    // If a reading was cancelled, corrected lines are still kept, without their text.
    for (std::size_t index = state.lines.size(); index < state.page.lines.size(); ++index)
      reading.push_back(std::make_shared<const print::LineReading>(
          print::LineReading{state.page.lines[index], {}, {}, {}, {}}));
    const auto write = [what, state, reading](OutputFile& file, const Progress& progress) {
      const print::Font& font = state.reader->font();
      if (what == PrintExport::alto) file.write(alto_text(state.page, font, reading));
      if (what == PrintExport::text) file.write(text_of(reading));
      if (what == PrintExport::heatmap)
        file.write(encode_png(heat_picture(state.page.scan->grey, font, reading, progress)));
      if (what == PrintExport::scores) write_heat_npy(file, font, reading, progress);
    };
    save(path, write, [this, what, afterwards, path, image = state.page.path, lines = state.page.lines] {
      const auto beside = print::altos_beside(image);
      if (what == PrintExport::alto && unsaved_lines_ &&
          (beside.empty() || !same_file(beside.front(), path))) {
        Q_EMIT owner_.said(
            tr("Exported %1. To have these lines back with the page, export them as %2 beside it")
                .arg(to_qt(path.filename().string()), to_qt(image.stem().string() + ".urchin.xml")));
      }
      if (what == PrintExport::alto && lines == document_.state().page.lines)
        set_unsaved(unsaved_lines_, false);
      if (afterwards) afterwards();
    });
  };
  ask_where_to_save(owner_, plain_name(*actions_.exports.at(static_cast<std::size_t>(what))),
                    suggested_name(document_.state().page, what), formats_of(what), export_to);
}

void PrintSaver::ask_to_save_font(const std::function<void()>& afterwards) {
  const auto save_to = [this, afterwards, reader = document_.state().reader](
                           const std::filesystem::path& path, std::size_t /*format*/) {
    save(
        path,
        [reader](OutputFile& file, const Progress& /*progress*/) { file.write(font_text(reader->font())); },
        [this, reader, afterwards] {
          if (reader == document_.state().reader) set_unsaved(unsaved_font_, false);
          if (afterwards) afterwards();
        });
  };
  ask_where_to_save(owner_, plain_name(*actions_.save_font),
                    document_.folder() / std::filesystem::path(document_.font().name).filename(),
                    {{tr("Urchin font"), to_qt(print::font_extension.substr(1))}}, save_to);
}

}  // namespace urchin::ui
