#pragma once

#include <QCommandLineParser>
#include <string>
#include <vector>

namespace urchin::window {

/// The window's arguments: its own options, Qt's, and the files. It needs no display, so --help works
/// without one. Values keep the bytes that were given, for `ui::to_path`.
class CommandLine {
 public:
  static const char* const usage;

  /// Throws an Error for an unknown option, or one that lacks its value.
  CommandLine(int argc, char** argv);

  [[nodiscard]] bool has(const QString& option) const { return parser_.isSet(option); }
  [[nodiscard]] QString value(const QString& option) const { return parser_.value(option); }
  [[nodiscard]] QStringList files() const { return parser_.positionalArguments(); }

  /// The program's name and Qt's own options, and nothing else that QApplication might take for one.
  [[nodiscard]] std::vector<std::string> words_for_qt() const;

 private:
  std::string program_;
  QCommandLineParser parser_;
};

}  // namespace urchin::window
