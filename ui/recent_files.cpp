#include "ui/recent_files.hpp"

#include <QSettings>

#include "ui/file_names.hpp"

namespace urchin::ui {

std::vector<std::filesystem::path> recent_files() {
  std::vector<std::filesystem::path> paths;
  for (const QString& stored : QSettings().value("recent").toStringList())
    paths.push_back(path_of_stored(stored));
  return paths;
}

void remember_file(const std::filesystem::path& path) {
  constexpr qsizetype most = 8;
  QStringList files = QSettings().value("recent").toStringList();
  files.prepend(stored_form(std::filesystem::absolute(path).lexically_normal()));
  files.removeDuplicates();
  QSettings().setValue("recent", files.mid(0, most));
}

void forget_recent_files() { QSettings().remove("recent"); }

}  // namespace urchin::ui
