// The workspace's exports, and its questions before work is lost.

#include "core/print/font/font_file.hpp"
#include "core/print/page/alto.hpp"
#include "core/print/page/heat_export.hpp"
#include "ui/print/print_workspace.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

std::vector<ExportFormat> formats_of(PrintExport what) {
  if (what == PrintExport::alto) return {{"ALTO", "xml"}};
  if (what == PrintExport::text) return {{PrintWorkspace::tr("Text"), "txt"}};
  const QString extension = what == PrintExport::heatmap ? "png" : "npy";
  return {{PrintWorkspace::tr("The chosen line"), extension}, {PrintWorkspace::tr("Every line"), extension}};
}

/// Without its extension. Beside other ALTO, the name is the one that is looked for first.
std::filesystem::path suggested_name(const print::Page& page, PrintExport what) {
  constexpr std::array endings{"", "-read", "-heatmap", "-scores"};
  const bool taken = what == PrintExport::alto && !print::altos_beside(page.path).empty();
  return std::filesystem::path(page.path).replace_extension() +=
         taken ? ".urchin" : endings.at(static_cast<std::size_t>(what));
}

}  // namespace

void PrintWorkspace::set_unsaved(bool& which, bool unsaved) {
  if (std::exchange(which, unsaved) || unsaved) Q_EMIT unsaved_work_changed();
}

void PrintWorkspace::secure_lines(const std::function<void()>& proceed) {
  if (!unsaved_lines_) {
    proceed();
    return;
  }
  jobs().cancel_replaceable();
  ask_about_unsaved_work(
      *this, tr("Your corrections to the lines of %1 have not been exported.").arg(document_.state().title), tr("Export…"),
      [this, proceed] { ask_to_export(PrintExport::alto, proceed); }, proceed);
}

void PrintWorkspace::secure_font(const std::function<void()>& proceed) {
  if (!unsaved_font_) {
    proceed();
    return;
  }
  ask_about_unsaved_work(
      *this,
      tr("The templates that were learned from %1 have not been saved.").arg(to_qt(document_.font().name)), tr("Save…"),
      [this, proceed] { ask_to_save_font(proceed); }, proceed);
}

void PrintWorkspace::secure_work(const std::function<void()>& proceed) {
  secure_lines([this, proceed] { secure_font(proceed); });
}

void PrintWorkspace::save(const std::filesystem::path& path,
                          const std::function<void(OutputFile&, const Progress&)>& write,
                          const std::function<void()>& afterwards) {
  const auto write_if_safe = [write, image = document_.state().page.path](OutputFile& file,
                                                                           const Progress& progress) {
    print::require_safe_output(file.path(), image);
    write(file, progress);
  };
  export_file(path, {language_text_}, write_if_safe, afterwards);
}

void PrintWorkspace::ask_to_export(PrintExport what, const std::function<void()>& afterwards) {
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
        Q_EMIT said(tr("Exported %1. To have these lines back with the page, export them as %2 beside it")
                        .arg(to_qt(path.filename().string()), to_qt(image.stem().string() + ".urchin.xml")));
      }
      if (what == PrintExport::alto && lines == document_.state().page.lines)
        set_unsaved(unsaved_lines_, false);
      if (afterwards) afterwards();
    });
  };
  ask_where_to_save(*this, plain_name(*actions_.exports.at(static_cast<std::size_t>(what))),
                    suggested_name(document_.state().page, what), formats_of(what), export_to);
}

void PrintWorkspace::ask_to_save_font(const std::function<void()>& afterwards) {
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
  ask_where_to_save(*this, plain_name(*actions_.save_font),
                    folder() / std::filesystem::path(document_.font().name).filename(),
                    {{tr("Urchin font"), to_qt(print::font_extension.substr(1))}}, save_to);
}

}  // namespace urchin::ui
