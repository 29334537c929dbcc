// `print font` and `print learn`, which write fonts.

#include <format>
#include <memory>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "app/cli/crewed_job.hpp"
#include "app/cli/options.hpp"
#include "app/cli/print_commands.hpp"
#include "app/cli/summary.hpp"
#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/io/output_file.hpp"
#include "core/print/characters.hpp"
#include "core/print/font/font_file.hpp"
#include "core/print/font/font_sources.hpp"
#include "core/print/font/glyph_model.hpp"
#include "core/text.hpp"
#include "gpu/print/learning.hpp"

namespace urchin::cli {
namespace {

struct FontRequest {
  std::string output;
  std::string source;  ///< A typeface, or a folder of glyphs or of transcribed lines.
  std::vector<std::string> families;
  std::vector<std::string> characters = print::usual_characters();
  std::string start;
  std::string text;
  Placement placement;
  bool json = false;
};

std::vector<std::string> text_in(const std::string& path, const Progress& progress) {
  return path.empty() ? std::vector<std::string>() : print::read_sample_text(path, progress);
}

/// Under an image's name, it could replace one of the glyphs that it is made from.
OutputFile open_font_file(const FontRequest& request) {
  for (const std::string& input : {request.source, request.start, request.text})
    require_apart(request.output, input);
  if (std::ranges::count(print::image_extensions, extension_of(request.output)) > 0)
    throw FileError(request.output,
                    "that is a name for an image; give the font another, as in book.urchinfont");
  return OutputFile(request.output);
}

void save_font(OutputFile& file, print::Font& font, const std::vector<std::string>& text,
               Progress& progress) {
  font.text.insert(font.text.end(), text.begin(), text.end());
  progress.stage("write", [&] {
    file.write(print::font_text(font));
    commit_together({&file}, progress);
  });
}

nlohmann::ordered_json describe_font(const FontRequest& request, const print::Font& font) {
  const std::size_t templates = print::runs_of(font).size() * print::offset_count;
  if (!request.json) {
    print_line("wrote", request.output);
    print_line("font", std::format("{}: {}, {}", printable(font.name),
                                   counted(font.glyphs.size() - 1, "glyph"), counted(templates, "template")));
  }
  return {{"output", request.output},
          {"outputs", outputs_json({request.output})},
          {"name", font.name},
          {"glyphs", font.glyphs.size() - 1},
          {"templates", templates}};
}

void run_font(const FontRequest& request) {
  Notes notes;
  print::Font font;
  {
    TerminalJob job;
    OutputFile file = open_font_file(request);
    const std::vector<std::string> text = text_in(request.text, job.progress());
    font = job.progress().stage("draw", [&] {
      return request.source.empty()
                 ? print::font_from_families(request.families, request.characters, job.progress(), notes)
                 : print::font_from_path(request.source, request.characters, job.progress(), notes);
    });
    save_font(file, font, text, job.progress());
  }
  nlohmann::ordered_json summary = describe_font(request, font);
  summary["notes"] = notes;
  request.json ? print_json(summary) : print_notes(notes);
}

void run_learn(const FontRequest& request) {
  CrewedJob job(request.placement);
  Progress& progress = job.progress();
  Notes notes;
  OutputFile file = open_font_file(request);
  const std::vector<std::string> text = text_in(request.text, progress);
  const print::TrainingSet training =
      progress.stage("read", [&] { return print::read_training_set(request.source, progress, notes); });
  for (const std::filesystem::path& input : training.files) require_apart(request.output, input);
  const print::Font first = progress.stage("font", [&] {
    return request.start.empty() ? print::starter_font() : print::read_font(request.start, progress);
  });
  print::Learned learned = print::learn_font(job.crew().device(0), training.lines, first, progress, notes);
  learned.font.name = print::name_of_folder(request.source);
  save_font(file, learned.font, text, progress);
  const JobReport report = job.finish(std::move(notes));
  const auto seen =
      static_cast<std::size_t>(std::ranges::count_if(learned.font.glyphs, &print::Glyph::samples));
  nlohmann::ordered_json summary = describe_font(request, learned.font);
  summary["fit"] = learned.fit;
  summary["lines"] = learned.lines;
  summary["learned_glyphs"] = seen;
  report.add_to(summary);
  if (request.json) {
    print_json(summary);
    return;
  }
  print_line("learned", counted(seen, "glyph") + " from " + counted(learned.lines, "line"));
  report.print();
}

void add_font_options(CLI::App& command, FontRequest& request) {
  command
      .add_option("-o,--output", request.output,
                  "The font to write, as NAME" + std::string(print::font_extension))
      ->required()
      ->type_name("FONT");
  command.add_option("--text", request.text, "Text like the book's, to keep in the font for its n-gram")
      ->type_name("FILE");
  add_json_flag(command, request.json);
}

}  // namespace

void add_font_command(CLI::App& parent) {
  const auto request = std::make_shared<FontRequest>();
  CLI::App& command =
      *parent.add_subcommand("font", "Make a font of the installed typefaces, of one, or of glyph images");
  CLI::Option* const family =
      command
          .add_option("--family", request->families,
                      "An installed family; may be given again. By default, all of them")
          ->type_name("NAME")
          ->allow_extra_args(false);
  command
      .add_option("--from", request->source,
                  "A typeface's file, or a folder of images named as a.png, a_2.png or U+017F.png")
      ->type_name("PATH")
      ->excludes(family)
      ->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; });
  add_parsed_option(command, "--characters", "TEXT",
                    "The characters to draw, in place of the western European ones",
                    [request](std::string_view text) { request->characters = print::characters_of(text); });
  add_font_options(command, *request);
  command.callback([request] { run_font(*request); });
}

void add_learn_command(CLI::App& parent) {
  const auto request = std::make_shared<FontRequest>();
  CLI::App& command = *parent.add_subcommand("learn", "Learn a book's font from transcribed lines or pages");
  command
      .add_option("DIR", request->source,
                  "Images of lines with NAME.gt.txt, or of pages with NAME.txt or with ALTO as NAME.xml")
      ->required()
      ->type_name("");
  command.add_option("--font", request->start, "The font to begin from, in place of the starter font")
      ->type_name("FONT");
  add_font_options(command, *request);
  add_parameter(command, backend_parameter(request->placement.backend));
  command.callback([request] { run_learn(*request); });
}

}  // namespace urchin::cli
