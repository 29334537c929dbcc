#pragma once

#include <QObject>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "core/project/history.hpp"
#include "gpu/project/display.hpp"
#include "gpu/project/perform.hpp"
#include "ui/job_runner.hpp"

namespace urchin::ui {

/// Which clouds are on show. It is part of the view, and no step.
struct Visibility {
  project::ItemId current = project::no_item;  ///< The cloud that the tools and the panels work on.
  std::set<project::ItemId> hidden{};
};

/// A version of the project, and what to show of it.
struct Target {
  project::Project project;
  Visibility visibility;
};

/// With the step's result on show, and without what would cover it.
[[nodiscard]] Target target_after(project::Outcome outcome, Visibility visibility);

/// For `nearest`: the window measures to a mesh's surface, and not to its corners.
[[nodiscard]] project::Argument target_in(const project::Item& reference);

/// The open project: its history, and a display of each cloud on show. Once open, it has at least one cloud.
/// A change takes effect whole or not at all, and a failure is reported through `failed` or the runner.
class ProjectSession : public QObject {
  Q_OBJECT

 public:
  using Done = std::function<void()>;
  /// Runs on the worker. If it returns nothing, nothing changes.
  using Plan = std::function<std::optional<Target>(project::Context&)>;
  enum class Entry : std::uint8_t { next_version, instead_of_last, new_project };

  explicit ProjectSession(JobRunner& jobs) : jobs_(jobs) {}

  /// Where jobs run; it is asked as each starts.
  std::function<Placement()> placement = [] { return Placement{BackendChoice::cpu}; };

  [[nodiscard]] bool is_open() const { return !displays_.empty(); }
  /// A job works from the version that it started with, so nothing may change that meanwhile.
  [[nodiscard]] bool busy() const { return jobs_.busy(); }
  [[nodiscard]] JobRunner& jobs() const { return jobs_; }
  [[nodiscard]] const project::History& history() const { return history_; }
  [[nodiscard]] const project::Project& project() const { return history_.current(); }
  [[nodiscard]] const Visibility& visibility() const { return visibility_; }
  [[nodiscard]] bool is_shown(project::ItemId id) const {
    return displays_.contains(id) && !visibility_.hidden.contains(id);
  }
  /// Of the current cloud, and of all that are shown.
  [[nodiscard]] const std::map<project::ItemId, project::Display>& displays() const { return displays_; }

  // The current cloud.
  [[nodiscard]] const project::Display& display() const { return displays_.at(visibility_.current); }
  [[nodiscard]] const project::Item& item() const { return *display().item; }
  /// For the current cloud's exports, without an extension. One that a step made goes beside the first file.
  [[nodiscard]] std::filesystem::path suggested_path() const;
  [[nodiscard]] const cloud::LocalPositions& local() const { return display().geometry->local; }
  [[nodiscard]] const cloud::Draft& draft() const { return display().draft; }
  [[nodiscard]] const cloud::Model& model() const { return *draft().model; }

  /// Follows the plan as a job. `done` runs unless that fails or is cancelled.
  void run(const QString& title, Plan plan, Entry entry, Done done = {});
  /// Opens a project at once, on this thread.
  void start_with(const Target& target);
  /// Takes one step: at once if the operation is instant, and else as a job.
  void perform(const project::Call& call, const project::Operands& operands, const Done& done = {});
  /// Undoes or redoes as far as that version.
  void go_to(std::size_t place);
  /// Undoes the last step for good.
  void forget_last();
  void show(Visibility visibility, Done done = {});
  /// Finds the current cloud's neighbours, forest and patches, unless it has them.
  void analyse(Done done = {});
  /// `draft` differs from the current one only in what is selected and hidden.
  void set_selection(cloud::Draft draft);

  /// For other work on the device. Says whether it succeeded.
  bool attempt(const std::function<void()>& work);

 Q_SIGNALS:
  // A change emits those that apply, in this order.
  /// For what holds slots of the current model: it must let go, and tell no one yet.
  void model_replaced();
  void model_changed();
  /// The steps, the clouds, or which are shown.
  void project_changed();
  /// The selection or the edits.
  void marks_changed();

  void said(const QString& message);
  void failed(const QString& message);

 private:
  /// Records a target in the history.
  using Record = std::function<void(const project::Project&)>;

  [[nodiscard]] std::vector<project::Display> known_displays() const;
  /// At once if the displays that there are will do.
  void move_to(const Target& target, const Record& record, Done done);
  void start_job(const QString& title, Plan plan, Record record, Done done);
  void commit(const Target& target, std::vector<project::Display> made, const Record& record);
  [[nodiscard]] Record recording(Entry entry);

  JobRunner& jobs_;
  project::History history_;
  Visibility visibility_;
  std::map<project::ItemId, project::Display> displays_;
  /// The analysed display that was last replaced, if it is small and on the CPU, so that one undo is instant.
  std::optional<project::Display> spare_;
};

}  // namespace urchin::ui
