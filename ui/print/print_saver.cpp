#include "ui/print/print_saver.hpp"

#include "core/print/book/alto_writer.hpp"
#include "core/print/font/font_file.hpp"
#include "core/print/page/heat_export.hpp"
#include "core/text.hpp"
#include "gpu/print/book_reading.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

std::vector<ExportFormat> formats_of(PrintExport what) {
  if (what == PrintExport::alto || what == PrintExport::book_alto) return {{"ALTO", "xml"}};
  if (what == PrintExport::text || what == PrintExport::book_text) return {{PrintSaver::tr("Text"), "txt"}};
  const QString extension = what == PrintExport::heatmap ? "png" : "npy";
  return {{PrintSaver::tr("The chosen line"), extension}, {PrintSaver::tr("Every line"), extension}};
}

/// Without its extension. Beside other ALTO, the name is the one that is looked for first.
std::filesystem::path suggested_name(const print::Page& page, PrintExport what) {
  constexpr std::array endings{"", "-read", "-heatmap", "-scores"};
  if (what >= PrintExport::book_text) return page.path.parent_path() / "book-read";
  const bool taken = what == PrintExport::alto && !print::altos_beside(page.path).empty();
  return std::filesystem::path(page.path).replace_extension() +=
         taken ? ".urchin" : endings.at(static_cast<std::size_t>(what));
}

}  // namespace

PrintSaver::PrintSaver(Workspace& owner, const PrintDocument& document, BookSession& session,
                       const PrintActions& actions)
    : owner_(owner), document_(document), session_(session), actions_(actions) {
  for (std::size_t index = 0; index < actions_.exports.size(); ++index)
    connect(actions_.exports.at(index), &QAction::triggered, this,
            [this, index] { ask_to_export(static_cast<PrintExport>(index)); });
  connect(actions_.save_font, &QAction::triggered, this, [this] { ask_to_save_font(); });
  connect(actions_.save_book, &QAction::triggered, this, [this] { ask_to_save_book(); });
  connect(&session, &BookSession::saved_state_changed, &owner, &Workspace::unsaved_work_changed);
}

void PrintSaver::set_font_unsaved(bool unsaved) {
  if (std::exchange(unsaved_font_, unsaved) || unsaved) Q_EMIT owner_.unsaved_work_changed();
}

void PrintSaver::secure_book(const std::function<void()>& proceed) {
  session_.after_saving([this, proceed] {
    if (!session_.has_unsaved_work()) {
      proceed();
      return;
    }
    ask_about_unsaved_work(
        owner_, tr("Your corrections to this book could not be saved."), tr("Save…"),
        [this, proceed] { ask_to_save_book(proceed); }, proceed);
  });
}

void PrintSaver::ask_to_save_book(const std::function<void()>& afterwards) {
  ask_where_to_save(
      owner_, plain_name(*actions_.save_book), std::filesystem::path(session_.path()).replace_extension(),
      {{tr("Urchin book"), to_qt(print::book_extension.substr(1))}},
      [this, afterwards](const std::filesystem::path& path, std::size_t /*format*/) {
        session_.save_as(path, [this, path, afterwards] {
          Q_EMIT owner_.said(tr("Saved %1. Every change is now kept there").arg(to_qt(path.string())));
          if (afterwards) afterwards();
        });
      });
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
  const auto write_if_safe = [write, book = session_.book()](OutputFile& file, const Progress& progress) {
    book.require_safe_output(file.path());
    write(file, progress);
  };
  owner_.export_file(path, {language_text_, session_.path()}, write_if_safe, afterwards);
}

void PrintSaver::export_book(PrintExport what, const std::filesystem::path& path) {
  const auto failed = std::make_shared<std::size_t>(0);
  const auto write = [what, failed, reader = document_.state().reader, book = session_.book()](
                         OutputFile& file, const Progress& progress) {
    print::Book whole = book;
    *failed = read_pages(*reader, whole, progress);  // those that the background has not reached
    file.write(what == PrintExport::book_text ? whole.text() : alto_text(whole));
  };
  save(path, write, [this, failed, path] {
    if (*failed > 0)
      Q_EMIT owner_.failed(tr("%1 lacks the text of %2 that cannot be read, or has an earlier reading.")
                               .arg(to_qt(path.filename().string()), to_qt(counted(*failed, "page"))));
  });
}

void PrintSaver::ask_to_export(PrintExport what) {
  const auto export_to = [this, what](const std::filesystem::path& path, std::size_t format) {
    if (what >= PrintExport::book_text) {
      export_book(what, path);
      return;
    }
    const PrintState& state = document_.state();
    const print::PageReading reading = what >= PrintExport::heatmap && format == 0
                                           ? print::PageReading{document_.chosen_reading()}
                                           : state.reading();
    const auto write = [what, state, reading, page = session_.page()](OutputFile& file,
                                                                      const Progress& progress) {
      const print::Font& font = state.reader->font();
      if (what == PrintExport::alto) file.write(alto_text(state.page, font, reading, page));
      if (what == PrintExport::text) file.write(print::Book{{page}}.text());
      if (what == PrintExport::heatmap)
        file.write(encode_png(heat_picture(state.page.scan->grey, font, reading, progress)));
      if (what == PrintExport::scores) write_heat_npy(file, font, reading, progress);
    };
    save(path, write);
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
          if (reader == document_.state().reader) set_font_unsaved(false);
          if (afterwards) afterwards();
        });
  };
  ask_where_to_save(owner_, plain_name(*actions_.save_font),
                    document_.folder() / std::filesystem::path(document_.font().name).filename(),
                    {{tr("Urchin font"), to_qt(print::font_extension.substr(1))}}, save_to);
}

}  // namespace urchin::ui
