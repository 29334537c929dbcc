#pragma once

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/document/cloud_document.hpp"

namespace urchin::ui {

class NormalsPanel;

enum class Exported : std::uint8_t { cloud, selection, neighbours, tree, matches, recipe };

/// The commands that write something of the project in another format.
class CloudExporter : public QObject {
  Q_OBJECT

 public:
  CloudExporter(CloudDocument& document, const CloudActions& actions, JobRunner& jobs, NormalsPanel& panel);

  /// The path's extension decides the format. `format` is the place of the dialog's filter, which decides
  /// between binary and text, and between a recipe with hand edits and one without.
  void export_to(const std::filesystem::path& path, Exported what = Exported::cloud, std::size_t format = 0);

  /// Enables those that apply now.
  void offer() const;

 Q_SIGNALS:
  /// The whole of the current cloud, as that version of the project has it.
  void cloud_exported(const project::Project& version);

 private:
  void ask_to_export(Exported what);
  void start_export(const std::filesystem::path& path, Exported what, std::size_t format);

  CloudDocument& document_;
  ProjectSession& session_;
  const CloudActions& actions_;
  JobRunner& jobs_;
  NormalsPanel& panel_;
};

}  // namespace urchin::ui
