#include "app/window/command_line.hpp"

#include <array>
#include <span>

#include "core/error.hpp"
#include "ui/file_names.hpp"

namespace urchin::window {
namespace {

// What QGuiApplication, QApplication and the X11 plugin take.
constexpr std::array qt_switches{"dograb", "nograb", "reverse", "testability", "widgetcount"};
constexpr std::array qt_options{"display",         "geometry",           "icon",          "name",
                                "platform",        "platformpluginpath", "platformtheme", "plugin",
                                "qwindowgeometry", "qwindowicon",        "qwindowtitle",  "session",
                                "style",           "stylesheet",         "title",         "visual"};

}  // namespace

const char* const CommandLine::usage = R"(Usage: urchin [FILE...] [OPTIONS]
Opens point clouds, a project, a printed page, descriptors, a transition system, or the start page.

  --compute             compute as soon as a file has loaded
  --compare REFERENCE   or measure its distances to a second cloud
  --font FONT           read a page with this font
  --screenshot OUT.png  save a picture of the window once it is idle, and exit
  --columns LIST        what a text file's columns hold, as in _,x,y,z,intensity
  --devices LIST        one worker on each of these cards, as in 0,1
  --memory-budget SIZE  the most that a job uses on each, as in 8GiB
  --no-interop          send results to the screen through the host
  --draw-with PATH      rasteriser or opengl, for every cloud
  -h, --help            print this
  --version             print the version

Qt's own options, such as -platform, -style and -display, are passed on to it.
)";

CommandLine::CommandLine(int argc, char** argv) : program_(argv[0]) {
  parser_.setSingleDashWordOptionMode(QCommandLineParser::ParseAsLongOptions);
  parser_.addOptions({{"compute", ""},
                      {"screenshot", "", "OUT"},
                      {"columns", "", "LIST"},
                      {"compare", "", "REFERENCE"},
                      {"font", "", "FONT"},
                      {"devices", "", "LIST"},
                      {"memory-budget", "", "SIZE"},
                      {"no-interop", ""},
                      {"draw-with", "", "PATH"},
                      {{"h", "help"}, ""},
                      {"version", ""}});
  for (const char* name : qt_switches) parser_.addOption({name, ""});
  for (const char* name : qt_options) parser_.addOption({name, "", "VALUE"});
  QStringList words;
  for (const char* word : std::span(argv, static_cast<std::size_t>(argc))) words << ui::from_path(word);
  if (!parser_.parse(words)) throw Error(ui::to_path(parser_.errorText()).string() + " See --help.");
}

std::vector<std::string> CommandLine::words_for_qt() const {
  std::vector<std::string> words{program_};
  for (const char* name : qt_switches) {
    if (has(name)) words.push_back(std::string("-") + name);
  }
  for (const char* name : qt_options) {
    for (const QString& given : parser_.values(name))
      words.insert(words.end(), {std::string("-") + name, ui::to_path(given).string()});
  }
  return words;
}

}  // namespace urchin::window
