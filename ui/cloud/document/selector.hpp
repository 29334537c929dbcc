#pragma once

#include "gpu/cloud/inspection.hpp"
#include "ui/cloud/document/project_session.hpp"

namespace urchin::ui {

/// The selection in the current cloud, and the point under inspection. Both change at once, on the device; a
/// failure, such as a full device, is reported through the session and changes nothing.
class Selector : public QObject {
  Q_OBJECT

 public:
  explicit Selector(ProjectSession& session);

  [[nodiscard]] const cloud::Tally& tally() const { return tally_; }
  /// Null unless a point is under inspection.
  [[nodiscard]] const std::shared_ptr<const cloud::Probe>& probe() const { return probe_; }
  [[nodiscard]] project::RowSet rows() const;

  void inspect(std::optional<std::uint32_t> slot);
  void select(const cloud::Part& part, cloud::Selecting how = cloud::Selecting::replace);
  /// `draft` differs from the current one in its selection only.
  void reselect(cloud::Draft draft);

 Q_SIGNALS:
  void probe_changed();

 private:
  ProjectSession& session_;
  cloud::Tally tally_;
  std::shared_ptr<const cloud::Probe> probe_;
};

}  // namespace urchin::ui
