// `print score` and `print read`, which lay a font over a page.

#include <format>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "app/cli/crewed_job.hpp"
#include "app/cli/options.hpp"
#include "app/cli/print_commands.hpp"
#include "app/cli/summary.hpp"
#include "core/error.hpp"
#include "core/io/binary_rows.hpp"
#include "core/io/extension.hpp"
#include "core/io/npy.hpp"
#include "core/print/book/alto_writer.hpp"
#include "core/print/font/font_file.hpp"
#include "core/print/font/font_sources.hpp"
#include "core/print/lines/line_finder.hpp"
#include "core/print/page/heat_export.hpp"
#include "core/text.hpp"
#include "gpu/print/reader.hpp"

namespace urchin::cli {
namespace {

struct PageRequest {
  std::string image;
  std::string font;
  std::string text;
  std::string scores;
  std::string heatmap;
  std::string alto;
  print::LineSource lines = print::LineSource::automatic;
  int only_line = 0;  ///< From 1.
  bool every_template = false;
  Placement placement;
  bool json = false;
};

struct PageOutcome {
  print::Page page;
  print::Font font;
  print::PageReading reading;
  JobReport report;
};

/// Those that were asked for, open from the start so that one that cannot be written fails early.
struct PageOutputs {
  explicit PageOutputs(const PageRequest& request) {
    for (const auto& [file, path] :
         {std::pair{&scores, &request.scores}, {&heatmap, &request.heatmap}, {&alto, &request.alto}}) {
      if (path->empty()) continue;
      for (const std::string& input : {request.font, request.text}) require_apart(*path, input);
      print::require_safe_output(*path, request.image);
      *file = std::make_unique<OutputFile>(*path);
    }
    if (same_file(request.heatmap, request.scores))
      throw FileError(request.heatmap, "the heatmap would replace the scores");
    if (heatmap && extension_of(request.heatmap) != ".png")
      throw FileError(request.heatmap, "a heatmap is written as .png");
  }

  std::unique_ptr<OutputFile> scores;
  std::unique_ptr<OutputFile> heatmap;
  std::unique_ptr<OutputFile> alto;
};

print::Page page_for(const PageRequest& request, const Progress& progress, Notes& notes) {
  print::Page page = print::read_page(request.image, request.lines, progress, notes);
  if (page.lines.empty()) {
    if (!request.scores.empty())
      throw FileError(request.image, "the page is blank, so there is nothing to score");
    notes.emplace_back("the page is blank, or its print is too faint or small: no lines were found");
  }
  if (std::cmp_greater(request.only_line, page.lines.size()))
    throw FileError(request.image, std::format("there is no line {}: the page has {}", request.only_line,
                                               page.lines.size()));
  if (request.only_line > 0) page.lines = {page.lines[static_cast<std::size_t>(request.only_line - 1)]};
  if (request.every_template && page.lines.size() > 1)
    throw FileError(request.image, "--every-template is for one line, and the page has " +
                                       grouped(page.lines.size()) + "; choose one with --line");
  return page;
}

void write_every_score(OutputFile& file, const print::Bank& bank, const print::Strip& strip,
                       const Progress& progress) {
  const RawVector<float> scores = bank.scores(print::DeviceStrip(bank.device(), strip), progress).download();
  file.write(npy_header(ScalarType::float32, {scores.size()}));
  file.write(bytes_of<float>(scores));
}

PageOutcome run_page(const PageRequest& request) {
  CrewedJob job(request.placement);
  Progress& progress = job.progress();
  const PageOutputs outputs(request);
  PageOutcome outcome;
  Notes notes;
  if (!request.font.empty()) outcome.font = print::read_font(request.font, progress);
  const std::vector<std::string> text =
      request.text.empty() ? std::vector<std::string>() : print::read_sample_text(request.text, progress);
  outcome.page = progress.stage("lines", [&] { return page_for(request, progress, notes); });
  const print::Page& page = outcome.page;
  const gpu::Crew& crew = job.crew();

  if (!page.lines.empty()) {
    const print::Reader reader = progress.stage("templates", [&] {
      if (request.font.empty()) outcome.font = print::starter_font();
      return print::Reader(crew.device(0), outcome.font, text, progress, notes);
    });
    const auto lines = progress.stage(
        "read", [&] { return about_file(request.image, [&] { return reader.read(page, progress); }); });
    outcome.reading.assign(lines.begin(), lines.end());
    note_poor_fit(outcome.reading, notes);
    if (request.every_template)
      progress.stage("write", [&] {
        write_every_score(*outputs.scores, reader.scorer().bank(), lines.front()->strip, progress);
      });
  }
  progress.stage("write", [&] {
    if (outputs.scores && !request.every_template)
      write_heat_npy(*outputs.scores, outcome.font, outcome.reading, progress);
    if (outputs.heatmap)
      outputs.heatmap->write(
          encode_png(heat_picture(page.scan->grey, outcome.font, outcome.reading, progress)));
    if (outputs.alto) outputs.alto->write(alto_text(page, outcome.font, outcome.reading));
    commit_together({outputs.scores.get(), outputs.heatmap.get(), outputs.alto.get()}, progress);
  });
  outcome.report = job.finish(notes);
  return outcome;
}

void print_page_json(const PageRequest& request, const PageOutcome& outcome) {
  using Summary = nlohmann::ordered_json;
  Summary summary{{"image", request.image},
                  {"font", outcome.font.name},
                  {"lines_from", outcome.page.alto.empty() ? Summary() : Summary(outcome.page.alto.string())},
                  {"skew_degrees", outcome.page.skew()},
                  {"outputs", outputs_json({request.scores, request.heatmap, request.alto})},
                  {"lines", Summary::array()}};
  std::size_t first_column = 0;
  for (const auto& line : outcome.reading) {
    Summary baseline;
    for (const print::Point knot : line->line.baseline) baseline.push_back({knot.x, knot.y});
    summary["lines"].push_back({{"text", line->text},
                                {"first_column", first_column},
                                {"columns", line->strip.size()},
                                {"fit", heat_per_ink(line->strip, line->glyphs)},
                                {"x_height", line->line.x_height},
                                {"baseline", baseline}});
    first_column += line->strip.size();
  }
  if (!request.scores.empty()) {
    summary["output"] = request.scores;
    for (const print::Glyph& glyph : outcome.font.glyphs) {
      summary["characters"].push_back(glyph.text);
      Summary ranges;
      for (const print::Form& form : glyph.forms)
        ranges.push_back({widths_of(form).front().width, widths_of(form).back().width});
      summary["widths"].push_back(ranges);
    }
  }
  outcome.report.add_to(summary);
  print_json(summary);
}

void print_score_text(const PageRequest& request, const PageOutcome& outcome) {
  std::size_t columns = 0;
  for (const auto& line : outcome.reading) columns += line->strip.size();
  print_line("wrote", request.scores + (request.heatmap.empty() ? "" : " and " + request.heatmap));
  print_line("font", printable(outcome.font.name));
  print_line("lines", grouped(outcome.reading.size()) +
                          (outcome.page.alto.empty() ? "" : ", from " + outcome.page.alto.string()));
  print_line("scored",
             counted(outcome.font.glyphs.size(), "character") + " at " + counted(columns, "column"));
  outcome.report.print();
}

void add_page_options(CLI::App& command, PageRequest& request) {
  command.add_option("IMAGE", request.image, "A page or one line, as PNG, JPEG or TIFF")
      ->required()
      ->type_name("");
  command
      .add_option("--font", request.font,
                  "A font from `print learn` or `print font`, in place of the starter font")
      ->type_name("FONT");
  command
      .add_option("--text", request.text,
                  "Text like the book's, which the n-gram counts beside the font's own")
      ->type_name("FILE");
  add_parameter(command, lines_parameter(request.lines));
  add_parameter(command, bind_parameter(request.only_line, "line", "", "Only this line of the page",
                                        IntegerRange{1, print::most_lines}));
  command.get_option("--line")->default_str("all");
  add_parameter(command, backend_parameter(request.placement.backend));
  add_json_flag(command, request.json);
}

}  // namespace

void add_score_command(CLI::App& parent) {
  const auto request = std::make_shared<PageRequest>();
  CLI::App& command =
      *parent.add_subcommand("score", "Score every template at every column of a page's lines");
  add_page_options(command, *request);
  command
      .add_option("-o,--output", request->scores,
                  "The best score of each character at each column, above blank paper's")
      ->required()
      ->type_name("SCORES.npy")
      ->check([](const std::string& path) { return path.empty() ? "the name is empty" : ""; });
  command.add_option("--heatmap", request->heatmap, "Also draw them")->type_name("OUT.png");
  command.add_flag("--every-template", request->every_template,
                   "Write the raw score of every template instead, for one line");
  command.callback([request] {
    const PageOutcome outcome = run_page(*request);
    request->json ? print_page_json(*request, outcome) : print_score_text(*request, outcome);
  });
}

void add_read_command(CLI::App& parent) {
  const auto request = std::make_shared<PageRequest>();
  CLI::App& command = *parent.add_subcommand("read", "Print a page's text, a line for each line");
  add_page_options(command, *request);
  command.add_option("--alto", request->alto, "Also write it as ALTO, with a box for each glyph")
      ->type_name("OUT.xml")
      ->excludes("--line");
  command.callback([request] {
    const PageOutcome outcome = run_page(*request);
    if (request->json) {
      print_page_json(*request, outcome);
      return;
    }
    std::cout << text_of(outcome.reading);
    print_notes(outcome.report.notes);
  });
}

}  // namespace urchin::cli
