#pragma once

#include <QObject>

#include "ui/job_runner.hpp"
#include "ui/lts/lts_state.hpp"

namespace urchin::ui {

/// Holds the scene, and lays out the next on a worker of its own.
class LtsDocument : public QObject {
  Q_OBJECT

 public:
  LtsDocument();

  [[nodiscard]] const LtsScene& scene() const { return scene_; }
  [[nodiscard]] bool busy() const { return arranger_.busy(); }

  void show(LtsScene scene);
  /// A graph that is not drawn whole moves to that state's surroundings.
  void choose(std::optional<std::uint32_t> state);
  /// The choice follows: to its class, or to the state that it came from or else the least of the class.
  void turn_to(LtsSide side);
  void swap_systems();
  /// To a step with that label, or without one, to a deadlock.
  void trace_to(const std::optional<std::string>& label);
  void seek(const std::string& text);

 Q_SIGNALS:
  void layout_changed();
  /// Anything. It follows `layout_changed`.
  void changed();
  void failed(const QString& message);

 private:
  void arrange(const std::function<LtsScene(const Progress&)>& make);

  LtsScene scene_;
  std::uint32_t last_state_ = 0;  ///< Of the system.
  JobRunner arranger_;
};

}  // namespace urchin::ui
