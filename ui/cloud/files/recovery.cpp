#include "ui/cloud/files/recovery.hpp"

#include <QDir>
#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>
#include <chrono>

#include "core/error.hpp"
#include "core/io/output_file.hpp"
#include "core/project/recovery_folder.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// Beside the project: what the offer to recover it says, and where it is to be saved.
constexpr const char* label_name = "label.json";

/// In milliseconds since 1970; nothing if there is no such file.
std::optional<qint64> modified_at(const std::filesystem::path& path) {
  std::error_code absent;
  const auto time = std::filesystem::last_write_time(path, absent);
  if (absent) return std::nullopt;
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::file_clock::to_sys(time))
      .time_since_epoch()
      .count();
}

void keep(const UnsavedWork& work, const std::filesystem::path& folder, const Progress& progress) {
  OutputFile label(folder / label_name);
  label.write(QJsonDocument(QJsonObject{{"title", work.title},
                                        {"path", stored_form(work.file.path)},
                                        {"modified", work.file.modified}})
                  .toJson()
                  .toStdString());
  label.commit();
  project::keep_for_recovery(folder, work.saved, progress);
}

}  // namespace

ProjectFile ProjectFile::as_it_is(const std::filesystem::path& path) {
  return {std::filesystem::absolute(path), modified_at(path).value_or(0)};
}

bool ProjectFile::has_changed() const { return modified_at(path).value_or(modified) != modified; }

LockedFolder::LockedFolder(std::filesystem::path path)
    : path_(std::move(path)), lock_(to_qt(path_.string() + ".lock")) {
  lock_.setStaleLockTime(0);  // it holds for as long as its process lives
}

void LockedFolder::remove() const {
  std::error_code left;  // then it is offered, or tried again, at the next start
  std::filesystem::remove(path_ / project::manifest_name, left);
  std::filesystem::remove_all(path_, left);
}

Recovery::Recovery(std::filesystem::path root, Source source)
    : root_(std::move(root)), source_(std::move(source)) {
  due_.setSingleShot(true);
  due_.setInterval(300);  // after the frame that shows the change
  connect(&due_, &QTimer::timeout, this, &Recovery::update);
  connect(worker_.get(), &JobRunner::failed, this, [this](const QString& cause) {
    if (!std::exchange(has_failed_, true))
      Q_EMIT failed(tr("Unsaved work cannot be kept against a crash. %1").arg(cause));
  });
}

Recovery::~Recovery() {
  worker_.reset();
  if (std::uncaught_exceptions() > 0) return;
  for (const auto& folder : {own_, taken_over_}) {
    if (folder) folder->remove();
  }
}

void Recovery::update_soon() {
  if (!root_.empty() && !due_.isActive()) due_.start();
}

void Recovery::update() {
  std::optional<UnsavedWork> work = source_();
  if (work && !own_) {
    const auto folder =
        std::make_shared<LockedFolder>(root_ / QUuid::createUuid().toString(QUuid::Id128).toStdString());
    if (QDir().mkpath(to_qt(root_.string())) && folder->lock()) own_ = folder;
  }
  worker_->start({}, JobRunner::Kind::replaceable,
                 [this, work = std::move(work), root = root_, own = own_,
                  taken_over = taken_over_](const Progress& progress) {
                   if (work && !own) throw FileError(root, "cannot be written");
                   if (work) {
                     std::filesystem::create_directory(own->path());
                     std::filesystem::permissions(own->path(), std::filesystem::perms::owner_all);
                     keep(*work, own->path(), progress);
                   } else if (own) {
                     own->remove();
                   }
                   if (taken_over) taken_over->remove();
                   return [this, taken_over] {
                     has_failed_ = false;
                     if (taken_over_ == taken_over) taken_over_.reset();
                   };
                 });
}

std::optional<AbandonedWork> Recovery::find_abandoned() const {
  if (root_.empty()) return std::nullopt;
  for (const QFileInfo& entry :
       QDir(to_qt(root_.string())).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
    const auto folder = std::make_shared<LockedFolder>(to_path(entry.filePath()));
    if (!folder->lock()) continue;
    if (!project::holds_project(folder->path())) {
      folder->remove();  // its first version was never whole
      continue;
    }
    QFile file(folder->path() / label_name);
    const QJsonObject label =
        file.open(QFile::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
    return AbandonedWork{folder,
                         label["title"].toString(),
                         {path_of_stored(label["path"].toString()), label["modified"].toInteger()},
                         entry.lastModified()};
  }
  return std::nullopt;
}

}  // namespace urchin::ui
