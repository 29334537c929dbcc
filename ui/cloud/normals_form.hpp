#pragma once

#include <QFormLayout>
#include <QLineEdit>
#include <QToolButton>
#include <QWidget>
#include <filesystem>

#include "core/cloud/normals_options.hpp"

namespace urchin::ui {

/// The options of the normals job, as the user is editing them.
class NormalsForm : public QWidget {
  Q_OBJECT

 public:
  NormalsForm();

  /// Throws an Error for a viewpoint, a vertical or a pin that cannot be read. A file of viewpoints is only
  /// named.
  [[nodiscard]] cloud::NormalsOptions options() const;
  [[nodiscard]] BackendChoice backend() const { return backend_; }

  /// Shows the options of a result. Without any, clears the pins and the hints, which are of another cloud.
  /// `folder` is the cloud's, where a file of viewpoints is looked for.
  void show_options(const std::optional<cloud::NormalsOptions>& options, const std::filesystem::path& folder);
  void show_seen_from(cloud::SeenFrom word);

 Q_SIGNALS:
  void submitted();

 private:
  void add_hint_rows();
  void show_relevant_rows();
  void unfold_given_hints();
  void show_pins(const std::vector<cloud::Pin>& pins);

  cloud::NormalsOptions options_;
  BackendChoice backend_ = BackendChoice::automatic;
  std::filesystem::path folder_;
  QFormLayout* form_;
  QToolButton* hints_;  ///< Unfolds the rows for what the user knows.
  QLineEdit* viewpoint_;
  QLineEdit* viewpoints_;
  QLineEdit* up_;
  QLineEdit* pins_;
};

}  // namespace urchin::ui
