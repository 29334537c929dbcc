#pragma once

#include <QPointer>

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/document/cloud_document.hpp"

namespace urchin::ui {

class CloudView;
class NormalsPanel;
class PreviewDialog;

/// The commands that take a step, or take one back.
class OperationCommands : public QObject {
  Q_OBJECT

 public:
  OperationCommands(CloudDocument& document, const CloudActions& actions, CloudView& view,
                    NormalsPanel& panel);
  ~OperationCommands() override;

  /// With the form's options, and `more`. A pin among those takes the place of any on its row.
  void compute(const project::Arguments& more = {}, const ProjectSession::Done& done = {});
  /// Measures the distances from a cloud to the reference.
  void compare(project::ItemId item, project::ItemId reference);
  void follow_recipe(const std::filesystem::path& path);

  /// Enables those that apply now.
  void offer() const;
  /// Whether a dialog is about to show its result.
  [[nodiscard]] bool is_previewing() const;

 private:
  void connect_history();
  void connect_edits();
  void connect_comparing();
  void list_operations();
  void ask_for(const project::Declaration& declaration);
  /// On the current cloud, and on the selection if the operation takes one.
  void take(std::string_view operation, const project::Arguments& arguments = {});
  void face_camera();
  void pin(bool facing_camera);
  void pin_locally();
  void report_normals();
  void copy_command();

  CloudDocument& document_;
  ProjectSession& session_;
  const CloudActions& actions_;
  CloudView& view_;
  NormalsPanel& panel_;
  std::vector<std::pair<QAction*, const project::Declaration*>> listed_;
  QPointer<PreviewDialog> preview_;
};

}  // namespace urchin::ui
