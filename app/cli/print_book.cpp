// `print book`, which reads every page of a folder or a TIFF file.

#include <format>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "app/cli/crewed_job.hpp"
#include "app/cli/options.hpp"
#include "app/cli/print_commands.hpp"
#include "app/cli/summary.hpp"
#include "core/io/extension.hpp"
#include "core/io/output_file.hpp"
#include "core/print/book/alto_writer.hpp"
#include "core/print/book/book_file.hpp"
#include "core/print/font/font_file.hpp"
#include "core/print/font/font_sources.hpp"
#include "core/text.hpp"
#include "gpu/print/book_reading.hpp"

namespace urchin::cli {
namespace {

struct BookRequest {
  std::string source;
  std::string output;
  std::string alto;
  std::string font;
  bool learn = false;
  Placement placement;
  bool json = false;
};

void read_with(print::Book& book, const print::Font& font, CrewedJob& job, Notes& notes) {
  gpu::Device& device = job.crew().device(0);
  Progress& progress = job.progress();
  const auto reader =
      progress.stage("templates", [&] { return print::Reader(device, font, {}, progress, notes); });
  progress.stage("read", [&] { read_pages(reader, book, progress); });
}

nlohmann::ordered_json pages_json(const print::Book& book) {
  nlohmann::ordered_json pages;
  for (const print::BookPage& page : book.pages) {
    pages.push_back({{"image", page.image.string()},
                     {"frame", page.frame ? nlohmann::ordered_json(*page.frame) : nullptr},
                     {"lines", page.lines.size()},
                     {"corrected_lines", page.corrected_lines()},
                     {"failure", page.failure.empty() ? nullptr : nlohmann::ordered_json(page.failure)}});
  }
  return pages;
}

void run_book(const BookRequest& request) {
  if (const std::string extension = extension_of(request.output); !extension.empty() && extension != ".txt")
    throw FileError(request.output, "a book is written as plain text, so name it .txt; --alto adds ALTO");
  CrewedJob job(request.placement);
  Progress& progress = job.progress();
  print::SavedBook saved = print::open_book(request.source, progress);
  print::Book& book = saved.book;
  for (const std::string& path : outputs_json({request.output, request.alto})) {
    book.require_safe_output(path);
    for (const std::filesystem::path& input : {saved.path, std::filesystem::path(request.font)})
      require_apart(path, input);
  }
  if (same_file(request.alto, request.output))
    throw FileError(request.alto, "the ALTO would replace the text");
  OutputFile output(request.output);
  const auto alto = request.alto.empty() ? nullptr : std::make_unique<OutputFile>(request.alto);
  print::Font font = request.font.empty() ? saved.font.value_or(print::starter_font())
                                          : print::read_font(request.font, progress);
  Notes notes;
  for (print::BookPage& page : book.pages) page.is_up_to_date &= request.font.empty();
  read_with(book, font, job, notes);
  if (std::ranges::none_of(book.pages, &print::BookPage::was_read)) throw Error(book.pages.front().failure);
  if (request.learn) {
    font = learn_from_corrections(job.crew().device(0), book, font, progress, notes);
    for (print::BookPage& page : book.pages)
      page.is_up_to_date = page.was_read() && page.corrected_lines() == page.lines.size();
    read_with(book, font, job, notes);
  }
  progress.stage("write", [&] {
    output.write(book.text());
    if (alto) alto->write(alto_text(book));
    commit_together({&output, alto.get()}, progress);
  });

  std::size_t corrected = 0;
  bool has_failed = false;
  for (const print::BookPage& page : book.pages) {
    add_notes_about(page.name(), page.notes, notes);
    corrected += page.corrected_lines();
    has_failed |= !page.failure.empty();
  }
  const JobReport report = job.finish(notes);
  for (const print::BookPage& page : book.pages) {
    if (!page.failure.empty()) std::cerr << "urchin-cli: " << page.failure << '\n';
  }
  if (request.json) {
    nlohmann::ordered_json summary{{"input", request.source},
                                   {"output", request.output},
                                   {"outputs", outputs_json({request.output, request.alto})},
                                   {"font", font.name},
                                   {"pages", pages_json(book)},
                                   {"doubtful_words", book.doubtful_words().size()}};
    report.add_to(summary);
    print_json(summary);
  } else {
    print_line("wrote", request.output + (alto ? " and " + request.alto : ""));
    print_line("book", std::format("{}, with {} transcribed or corrected", counted(book.pages.size(), "page"),
                                   counted(corrected, "line")));
    print_line("doubtful", counted(book.doubtful_words().size(), "word"));
    report.print();
  }
  if (has_failed) throw CLI::RuntimeError(1);
}

}  // namespace

void add_book_command(CLI::App& parent) {
  const auto request = std::make_shared<BookRequest>();
  CLI::App& command = *parent.add_subcommand(
      "book", "Write the text of a whole book, with its transcriptions and corrections");
  command.add_option("BOOK", request->source, "A folder of pages, a TIFF file of several, or a .urchinbook")
      ->required()
      ->type_name("");
  command.add_option("-o,--output", request->output, "The text, with a form feed between pages")
      ->required()
      ->type_name("OUT.txt");
  command.add_option("--alto", request->alto, "Also write it as ALTO, with a box for each word")
      ->type_name("OUT.xml");
  command.add_option("--font", request->font, "In place of the book's own, or the starter font")
      ->type_name("FONT");
  command.add_flag("--learn", request->learn,
                   "First learn the font from the lines that are transcribed or corrected");
  add_parameter(command, backend_parameter(request->placement.backend));
  add_json_flag(command, request->json);
  command.callback([request] { run_book(*request); });
}

}  // namespace urchin::cli
