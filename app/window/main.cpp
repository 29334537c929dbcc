#include <QStandardPaths>
#include <QStyleFactory>
#include <QTimer>
#include <algorithm>
#include <array>
#include <exception>
#include <iostream>
#include <optional>

#include "app/window/command_line.hpp"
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
using window::CommandLine;

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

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
QString misfit_flags(const CommandLine& given, const ui::Workspace& opener) {
  if (opener.objectName() != "cloud" && (given.has("compare") || given.has("columns")))
    return "--compare and --columns are for point clouds";
  return opener.objectName() != "print" && given.has("font") ? "--font is for printed pages" : "";
}

/// Whether Qt has been told where to draw.
bool has_display(const CommandLine& given) {
  return given.has("platform") || given.has("display") ||
         !std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                              qEnvironmentVariableIsEmpty);
}

int run(const CommandLine& given) {
  if (given.has("help") || given.has("version")) {
    std::cout << (given.has("help") ? CommandLine::usage : "urchin " URCHIN_VERSION "\n");
    return 0;
  }
  const QStringList files = given.files();
  if (files.empty() && (given.has("compute") || given.has("columns")))
    return complain("--compute and --columns need a file", exit_usage);
  if (given.has("compare") && (files.empty() || given.has("compute")))
    return complain("--compare needs a file to open, and excludes --compute", exit_usage);
  Placement placement;
  try {
    if (given.has("devices")) placement.devices = parse_devices(given.value("devices").toStdString());
    if (given.has("memory-budget"))
      placement.memory_budget = parse_byte_size(given.value("memory-budget").toStdString());
  } catch (const Error& error) {
    return complain(error.what(), exit_usage);
  }
  if (given.has("screenshot") && !given.value("screenshot").endsWith(".png", Qt::CaseInsensitive)) {
    return complain("--screenshot needs a name that ends in .png", exit_usage);
  }
  // By ui::DrawingPath.
  const qsizetype path = given.has("draw-with")
                             ? QStringList{"auto", "rasteriser", "opengl"}.indexOf(given.value("draw-with"))
                             : 0;
  if (path < 0) return complain("--draw-with takes auto, rasteriser or opengl", exit_usage);
  if (!has_display(given)) {
    return complain("there is no display. Run it under xvfb-run, or use urchin-cli.", exit_failure);
  }

  std::vector<std::string> words = given.words_for_qt();
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  auto argc = static_cast<int>(words.size());
  const ui::Application application(
      argc, argv.data(),
      given.has("screenshot") ? ui::Application::Memory::none : ui::Application::Memory::users_settings);
  if (given.has("style") && QApplication::setStyle(given.value("style")) == nullptr) {
    return complain(QString("there is no style \"%1\"; there are %2")
                        .arg(given.value("style"), QStyleFactory::keys().join(", ")),
                    exit_usage);
  }
  if (ui::graphics().renderer.isEmpty())
    return complain("the window needs OpenGL 3.3, which this display does not offer", exit_failure);
  const ui::Settings settings{
      .compute_on_open = given.has("compute"),
      .columns = given.value("columns").toStdString(),
      .interop = !given.has("no-interop"),
      .drawing_path = static_cast<ui::DrawingPath>(path),
      .placement = placement,
      .reference = ui::to_path(given.value("compare")),
      .font = ui::to_path(given.value("font")),
      .recovery_folder =
          given.has("screenshot")
              ? std::filesystem::path()
              : ui::to_path(QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation)) /
                    "urchin/recovery"};
  ui::MainWindow window;
  auto* const clouds = new ui::CloudWorkspace(window.jobs(), settings);
  window.add_workspace(clouds);
  window.add_workspace(new ui::PrintWorkspace(window.add_runner(), settings));
  window.add_workspace(new ui::HashWorkspace(window.add_runner(), settings));
  window.add_workspace(new ui::LtsWorkspace(window.add_runner(), settings));
  if (const QString misfit =
          files.empty() ? QString() : misfit_flags(given, window.workspace_for(ui::to_path(files.front())));
      !misfit.isEmpty())
    return complain(misfit, exit_usage);
  window.show();
  // From the event loop, so that a refusal is heard.
  QTimer::singleShot(0, &window, [&] {
    window.open_all(ui::to_paths(files));
    clouds->opener().offer_recovery();
  });
  return given.has("screenshot") ? run_for_screenshot(window, ui::to_path(given.value("screenshot")))
                                 : QApplication::exec();
}

}  // namespace

int main(int argc, char** argv) {
  std::optional<CommandLine> given;
  try {
    return run(given.emplace(argc, argv));
  } catch (const std::exception& error) {
    return complain(error.what(), given ? exit_failure : exit_usage);
  }
}
