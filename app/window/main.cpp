#include <QCommandLineParser>
#include <QStandardPaths>
#include <QTimer>
#include <exception>
#include <iostream>

#include "core/error.hpp"
#include "ui/application.hpp"
#include "ui/cloud/cloud_workspace.hpp"
#include "ui/hash/hash_workspace.hpp"
#include "ui/lts/lts_workspace.hpp"
#include "ui/main_window.hpp"
#include "ui/png_writer.hpp"
#include "ui/print/print_workspace.hpp"
#include "ui/view/gl_view.hpp"
#include "ui/view/graphics.hpp"
#include "ui/widgets.hpp"

namespace {

using namespace urchin;

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

constexpr const char* usage = R"(Usage: urchin [FILE...] [OPTIONS]
Opens point clouds, a project, a printed page, descriptors, a transition system, or the start page.

  --compute             compute as soon as a file has loaded
  --compare REFERENCE   or measure its distances to a second cloud
  --font FONT           read a page with this font
  --screenshot OUT.png  save a picture of the window once it is idle, and exit
  --columns LIST        what a text file's columns hold, as in _,x,y,z,intensity
  --devices LIST        one worker on each of these cards, as in 0,1
  --memory-budget SIZE  the most that a job uses on each, as in 8GiB
  --no-interop          send results to the screen through the host
  -h, --help            print this
  --version             print the version
)";

int complain(const QString& message, int status) {
  std::cerr << "urchin: " << message.toStdString() << '\n';
  return status;
}

/// With no one to read the banner or answer a dialog, any failure ends the program.
int run_for_screenshot(ui::MainWindow& window, const std::filesystem::path& path) {
  QString failure;
  QTimer poll;
  for (const auto signal : {&ui::MainWindow::failed, &ui::MainWindow::asked}) {
    QObject::connect(&window, signal, &poll, [&failure](const QString& message) { failure = message; });
  }
  QObject::connect(&poll, &QTimer::timeout, [&] {
    if (window.settled() || !failure.isEmpty()) QApplication::exit();
  });
  poll.start(20);
  QApplication::exec();
  if (!failure.isEmpty()) return complain(failure, exit_failure);
  if (!window.settled()) throw FileError(path, "the window was closed before its picture was taken");
  QApplication::processEvents();  // layouts follow the last change of text
  ui::write_png(path, ui::grab_with_views(window));
  return 0;
}

/// Says which of the flags are for another subject than the file's, if any are.
QString misfit_flags(const QCommandLineParser& parser, const ui::Workspace& opener) {
  if (opener.objectName() != "cloud" && (parser.isSet("compare") || parser.isSet("columns")))
    return "--compare and --columns are for point clouds";
  return opener.objectName() != "print" && parser.isSet("font") ? "--font is for printed pages" : "";
}

int run(int argc, char** argv) {
  // Parsed before Qt looks for a display, so that --help works without one.
  QCommandLineParser parser;
  parser.addOptions({{"compute", ""},
                     {"screenshot", "", "OUT"},
                     {"columns", "", "LIST"},
                     {"compare", "", "REFERENCE"},
                     {"font", "", "FONT"},
                     {"devices", "", "LIST"},
                     {"memory-budget", "", "SIZE"},
                     {"no-interop", ""},
                     {{"h", "help"}, ""},
                     {"version", ""}});
  if (!parser.parse(QStringList(argv, argv + argc)))
    return complain(parser.errorText() + " See --help.", exit_usage);
  if (parser.isSet("help") || parser.isSet("version")) {
    std::cout << (parser.isSet("help") ? usage : "urchin " URCHIN_VERSION "\n");
    return 0;
  }
  const QStringList files = parser.positionalArguments();
  if (files.empty() && (parser.isSet("compute") || parser.isSet("columns")))
    return complain("--compute and --columns need a file", exit_usage);
  if (parser.isSet("compare") && (files.empty() || parser.isSet("compute")))
    return complain("--compare needs a file to open, and excludes --compute", exit_usage);
  Placement placement;
  try {
    if (parser.isSet("devices")) placement.devices = parse_devices(parser.value("devices").toStdString());
    if (parser.isSet("memory-budget"))
      placement.memory_budget = parse_byte_size(parser.value("memory-budget").toStdString());
  } catch (const Error& error) {
    return complain(error.what(), exit_usage);
  }
  if (parser.isSet("screenshot") && !parser.value("screenshot").endsWith(".png", Qt::CaseInsensitive)) {
    return complain("--screenshot needs a name that ends in .png", exit_usage);
  }
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
    return complain("there is no display. Run it under xvfb-run, or use urchin-cli.", exit_failure);
  }

  const ui::Application application(
      argc, argv,
      parser.isSet("screenshot") ? ui::Application::Memory::none : ui::Application::Memory::users_settings);
  if (ui::graphics().renderer.isEmpty())
    return complain("the window needs OpenGL 3.3, which this display does not offer", exit_failure);
  const ui::Settings settings{
      .compute_on_open = parser.isSet("compute"),
      .columns = parser.value("columns").toStdString(),
      .interop = !parser.isSet("no-interop"),
      .placement = placement,
      .reference = ui::to_path(parser.value("compare")),
      .font = ui::to_path(parser.value("font")),
      .recovery_folder =
          parser.isSet("screenshot")
              ? std::filesystem::path()
              : ui::to_path(QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation)) /
                    "urchin/recovery"};
  ui::MainWindow window;
  auto* const clouds = new ui::CloudWorkspace(window.jobs(), settings);
  window.add_workspace(clouds);
  window.add_workspace(new ui::PrintWorkspace(window.jobs(), settings));
  window.add_workspace(new ui::HashWorkspace(window.jobs(), settings));
  window.add_workspace(new ui::LtsWorkspace(window.jobs(), settings));
  if (const QString misfit =
          files.empty() ? QString() : misfit_flags(parser, window.workspace_for(ui::to_path(files.front())));
      !misfit.isEmpty())
    return complain(misfit, exit_usage);
  window.show();
  // From the event loop, so that a refusal is heard.
  QTimer::singleShot(0, &window, [&] {
    window.open_all(ui::to_paths(files));
    clouds->opener().offer_recovery();
  });
  return parser.isSet("screenshot") ? run_for_screenshot(window, ui::to_path(parser.value("screenshot")))
                                    : QApplication::exec();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    return complain(error.what(), exit_failure);
  }
}
