#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QTimer>
#include <filesystem>
#include <optional>

#include "core/project/manifest.hpp"
#include "ui/job_runner.hpp"

namespace urchin::ui {

/// A project's file, as this program last read or wrote it.
struct ProjectFile {
  std::filesystem::path path{};  ///< Empty if the project has none.
  qint64 modified = 0;           ///< In milliseconds since 1970.

  [[nodiscard]] static ProjectFile as_it_is(const std::filesystem::path& path);
  /// Whether something else has written to it since.
  [[nodiscard]] bool has_changed() const;
};

struct UnsavedWork {
  project::SavedProject saved;
  QString title;
  ProjectFile file;
};

/// A folder of unsaved work, and the lock that says that a running program looks after it.
class LockedFolder {
 public:
  explicit LockedFolder(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// False if a running program has it.
  [[nodiscard]] bool lock() { return lock_.tryLock(); }
  void remove() const;

 private:
  std::filesystem::path path_;
  QLockFile lock_;
};

/// What a program that crashed, or was killed, has left.
struct AbandonedWork {
  std::shared_ptr<LockedFolder> folder;
  QString title;
  ProjectFile file;
  QDateTime time;
};

/// Keeps unsaved work in a folder of its own under `root`, on a worker of its own, and removes that when the
/// program ends in good order.
class Recovery : public QObject {
  Q_OBJECT

 public:
  /// Gives the work as it is now, or nothing if all is saved.
  using Source = std::function<std::optional<UnsavedWork>()>;

  /// With an empty `root` it does nothing.
  Recovery(std::filesystem::path root, Source source);
  ~Recovery() override;

  void update_soon();
  [[nodiscard]] bool is_up_to_date() const { return !due_.isActive() && !worker_->busy(); }

  /// The most recent, if there is any. No other program is offered it while the result lives.
  [[nodiscard]] std::optional<AbandonedWork> find_abandoned() const;
  /// That folder's work is open here. It goes once this program has a copy, or has no more need of one.
  void take_over(std::shared_ptr<LockedFolder> folder) { taken_over_ = std::move(folder); }

 Q_SIGNALS:
  void failed(const QString& message);

 private:
  void update();

  std::filesystem::path root_;
  Source source_;
  std::shared_ptr<LockedFolder> own_;
  std::shared_ptr<LockedFolder> taken_over_;
  bool has_failed_ = false;  ///< The user has been told, and need not be again after every edit.
  QTimer due_;
  std::unique_ptr<JobRunner> worker_ = std::make_unique<JobRunner>();
};

}  // namespace urchin::ui
