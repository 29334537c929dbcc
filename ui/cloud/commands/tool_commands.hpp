#pragma once

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/tools/ruler.hpp"
#include "ui/cloud/tools/viewpoint_handles.hpp"
#include "ui/cloud/tools/walker.hpp"

namespace urchin::ui {

/// The commands for seeing into a scan and measuring it, the tools that draw over the view, and its menu.
class ToolCommands : public QObject {
  Q_OBJECT

 public:
  /// `compute` finds the normals with what `form` then has.
  ToolCommands(CloudDocument& document, const CloudActions& actions, CloudView& view, OptionForm& form,
               std::function<void()> compute);

  /// Enables those that apply now.
  void offer() const;

 private:
  void connect_seeing();
  void show_menu(QPointF place);

  CloudDocument& document_;
  const CloudActions& actions_;
  CloudView& view_;
  Ruler ruler_;
  Walker walker_;
  ViewpointHandles viewpoints_;
};

}  // namespace urchin::ui
