#pragma once

#include "ui/cloud/commands/cloud_exporter.hpp"
#include "ui/cloud/commands/operation_commands.hpp"
#include "ui/cloud/commands/tool_commands.hpp"
#include "ui/cloud/commands/view_commands.hpp"
#include "ui/cloud/files/project_opener.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {

class CloudList;
class HistoryPanel;
class SideQuestion;

/// A project of point clouds. This lays out the view and the panels, and joins them to the commands.
class CloudWorkspace : public Workspace {
  Q_OBJECT

 public:
  CloudWorkspace(JobRunner& runner, const Settings& given);
  ~CloudWorkspace() override;

  [[nodiscard]] QString subject() const override { return tr("Point clouds and projects"); }
  [[nodiscard]] QStringList extensions() const override;
  [[nodiscard]] bool claims(const std::filesystem::path& path) const override;
  [[nodiscard]] std::vector<SampleCard> samples() override;
  void open(const std::filesystem::path& path) override { open_all({path}); }
  void open_all(const std::vector<std::filesystem::path>& paths) override;
  [[nodiscard]] bool has_unsaved_work() const override { return keeper_.has_unsaved_work(); }
  void secure_work(const std::function<void()>& proceed) override { keeper_.secure_work(proceed); }
  [[nodiscard]] QList<QAction*> file_actions() const override { return actions_.project_menu->actions(); }
  [[nodiscard]] QList<QMenu*> own_menus() const override;
  [[nodiscard]] MouseHelp mouse_help() const override;
  [[nodiscard]] bool drawn() const override;

  [[nodiscard]] const CloudDocument& document() const { return document_; }
  [[nodiscard]] ProjectOpener& opener() { return opener_; }
  [[nodiscard]] ProjectKeeper& keeper() { return keeper_; }
  [[nodiscard]] CloudExporter& exporter() { return exporter_; }

 private:
  void lay_out();
  void connect_files();
  void connect_document();
  void ask_for_report();
  /// What the settings and a sample ask for, once a cloud has opened.
  void follow_opening();
  void offer_commands();
  void report_path();

  CloudDocument document_;
  ShapeFinder finder_;
  CloudActions actions_;
  CloudView* view_;
  CloudList* list_;
  HistoryPanel* history_;
  NormalsPanel* panel_;
  DisplayPanel* display_;
  RegionPanel* regions_;
  SideQuestion* question_;
  SavedView saved_view_;
  ProjectKeeper keeper_;
  ProjectOpener opener_;
  CloudExporter exporter_;
  OperationCommands operations_;
  ViewCommands view_commands_;
  ToolCommands tool_commands_;
};

}  // namespace urchin::ui
