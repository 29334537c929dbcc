#pragma once

#include <memory>

#include "ui/cloud/cloud_jobs.hpp"
#include "ui/cloud/cloud_style.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {

class CloudPanel;
class SceneView;

/// Open a point cloud, orient its normals, look at them, export them.
class CloudWorkspace : public Workspace {
  Q_OBJECT

 public:
  CloudWorkspace(JobRunner& jobs, const Settings& settings);

  [[nodiscard]] QString subject() const override { return tr("Point clouds"); }
  [[nodiscard]] QStringList extensions() const override;
  [[nodiscard]] std::vector<SampleCard> samples() override;
  void open(const std::filesystem::path& path) override;
  [[nodiscard]] std::vector<ExportFormat> export_formats() const override;
  [[nodiscard]] std::filesystem::path suggested_export() const override;
  void export_to(const std::filesystem::path& path, std::size_t format) override;
  [[nodiscard]] QList<QAction*> view_actions() const override;
  [[nodiscard]] bool drawn() const override;

  /// Null until the open cloud has been computed.
  [[nodiscard]] const CloudResult* result() const { return result_.get(); }

 private:
  using Document = std::shared_ptr<const CloudDocument>;

  void open_with(const std::filesystem::path& path, const cloud::ReadOptions& options);
  void open_sample(const cloud::Sample& sample);
  void review_columns();
  void show_chooser(const std::filesystem::path& path, const cloud::TextPreview& preview,
                    const cloud::ReadOptions& options, const QString& problem);
  void compute();
  void show_document(Document document);
  void show_result(std::shared_ptr<const CloudResult> result);
  void report_path();

  JobRunner& jobs_;
  Settings settings_;
  CloudStyle style_;
  Document document_;
  std::shared_ptr<const CloudResult> result_;
  SceneView* view_;
  CloudPanel* panel_;
  QAction* fit_;
};

}  // namespace urchin::ui
