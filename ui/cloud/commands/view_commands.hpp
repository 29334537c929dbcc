#pragma once

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/document/shape_finder.hpp"
#include "ui/cloud/panels/region_panel.hpp"

namespace urchin::ui {

/// The commands that select and look, which change nothing in the project. Those that need the neighbours,
/// the forest or the patches have them found first.
class ViewCommands : public QObject {
  Q_OBJECT

 public:
  ViewCommands(CloudDocument& document, const CloudActions& actions, CloudView& view, ShapeFinder& finder,
               RegionPanel& regions);

  /// Enables those that apply now.
  void offer() const;

 private:
  void connect_selecting();
  void connect_looking();
  void choose_tool(Tool tool);
  void visit_doubt(int step);
  void analyse_if_needed();

  CloudDocument& document_;
  ProjectSession& session_;
  const CloudActions& actions_;
  CloudView& view_;
  RegionPanel& regions_;
  bool needed_analysis_ = false;  ///< When last asked; one that failed or was cancelled is not tried again.
  int due_visit_ = 0;             ///< The step to take through the doubts, once they are known.
};

}  // namespace urchin::ui
