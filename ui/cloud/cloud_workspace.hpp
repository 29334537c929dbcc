#pragma once

#include <memory>

#include "ui/cloud/cloud_actions.hpp"
#include "ui/cloud/cloud_editor.hpp"
#include "ui/cloud/cloud_export.hpp"
#include "ui/cloud/shape_finder.hpp"
#include "ui/cloud/view/cloud_view.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {

class NormalsPanel;
class RegionPanel;
class SideQuestion;

/// Open a point cloud, orient its normals, inspect and mend them, compare it with another, export it.
class CloudWorkspace : public Workspace {
  Q_OBJECT

 public:
  CloudWorkspace(JobRunner& runner, const Settings& given);
  ~CloudWorkspace() override;

  [[nodiscard]] QString subject() const override { return tr("Point clouds"); }
  [[nodiscard]] QStringList extensions() const override;
  [[nodiscard]] std::vector<SampleCard> samples() override;
  void open(const std::filesystem::path& path) override;
  [[nodiscard]] bool has_unsaved_work() const override { return editor_.history().has_unsaved_work(); }
  void secure_work(const std::function<void()>& proceed) override;
  [[nodiscard]] QList<QMenu*> own_menus() const override;
  [[nodiscard]] MouseHelp mouse_help() const override;
  [[nodiscard]] bool drawn() const override;

  [[nodiscard]] const CloudEditor& editor() const { return editor_; }

  /// Measures the distances from the open cloud to the one in that file.
  void compare(const std::filesystem::path& path);

  /// `afterwards` runs if the file has been written.
  void export_to(const std::filesystem::path& path, Exported what = Exported::cloud, std::size_t format = 0,
                 const std::function<void()>& afterwards = {});

 private:
  using Document = std::shared_ptr<const CloudDocument>;

  // cloud_commands.cpp
  void lay_out();
  void connect_file_commands();
  void connect_edit_commands();
  void connect_select_commands();
  void connect_view_commands();
  void choose_tool(Tool tool);
  void update_actions();
  void copy_command();
  void report_path();

  // cloud_comparing.cpp
  void connect_compare_commands();
  void swap_clouds();
  void show_comparison(const std::shared_ptr<const Comparison>& comparison);

  // cloud_workspace.cpp
  [[nodiscard]] Placement placement() const;
  /// What the settings and a sample ask for, once a cloud has opened.
  void follow_opening();
  void open_with(const std::filesystem::path& path, const cloud::ReadOptions& options);
  void open_sample(const cloud::Sample& sample);
  [[nodiscard]] JobRunner::Completion arrange(const Document& document, const Placement& where,
                                              Progress& progress);
  void review_columns();
  void show_chooser(const std::filesystem::path& path, const cloud::TextPreview& preview,
                    const cloud::ReadOptions& options, const QString& problem);
  /// With the form's options, and `new_pin` in place of any on its row.
  void compute(HandSides sides, const std::optional<cloud::Pin>& new_pin = std::nullopt);
  void pin(bool facing_camera);
  void step(EditHistory::Direction direction);
  void ask_to_export(Exported what, const std::function<void()>& afterwards = {});

  CloudEditor editor_;
  ShapeFinder finder_;
  CloudActions actions_;
  CloudView* view_;
  NormalsPanel* panel_;
  RegionPanel* regions_;
  SideQuestion* question_;
  QDockWidget* distances_dock_ = nullptr;
  QDockWidget* similar_dock_ = nullptr;
  std::filesystem::path due_reference_;  ///< For the file that is being opened.
};

}  // namespace urchin::ui
