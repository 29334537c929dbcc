#pragma once

#include <QJsonObject>
#include <string>

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/panels/display_panel.hpp"

namespace urchin::ui {

/// The view as a project file keeps it: the clouds on show, the camera, the colouring, the layers and the
/// cut. What a file does not give stays as it is.
class SavedView {
 public:
  SavedView(CloudDocument& document, const CloudActions& actions, CloudView& view, DisplayPanel& panel)
      : document_(document), actions_(actions), view_(view), panel_(panel) {}

  [[nodiscard]] QJsonObject capture() const;
  /// All but the visibility, which is needed sooner.
  void restore(const QJsonObject& saved) const;
  /// For a cloud that has just joined the project; the first starts the view afresh.
  void frame_new_cloud(bool is_first) const;

  [[nodiscard]] static Visibility visibility_in(const QJsonObject& saved);
  [[nodiscard]] static QJsonObject parse(const std::string& json);
  [[nodiscard]] static std::string text_of(const QJsonObject& view);

 private:
  [[nodiscard]] QList<QAction*> switches() const;

  CloudDocument& document_;
  const CloudActions& actions_;
  CloudView& view_;
  DisplayPanel& panel_;
};

}  // namespace urchin::ui
