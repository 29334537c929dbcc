#pragma once

#include <array>
#include <cstdint>

#include "ui/lts/lts_document.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {

class GraphView;
class SystemPanel;

/// Open a transition system, see it beside its quotient, compare it with another, and follow traces.
class LtsWorkspace : public Workspace {
  Q_OBJECT

 public:
  LtsWorkspace(JobRunner& runner, const Settings& given);
  ~LtsWorkspace() override;

  [[nodiscard]] QString subject() const override { return tr("Transition systems"); }
  [[nodiscard]] QStringList extensions() const override { return {".aut"}; }
  [[nodiscard]] std::vector<SampleCard> samples() override;
  void open(const std::filesystem::path& path) override;
  void open_all(const std::vector<std::filesystem::path>& paths) override;
  [[nodiscard]] QList<QMenu*> own_menus() const override { return {check_menu_}; }
  [[nodiscard]] MouseHelp mouse_help() const override;
  [[nodiscard]] bool drawn() const override { return !document_.busy(); }

  [[nodiscard]] const LtsDocument& document() const { return document_; }

 private:
  enum class Export : std::uint8_t { quotient, system, classes, picture };

  void add_commands(QToolBar& bar);
  void add_trace_commands(QToolBar& bar);
  using Files = std::vector<std::shared_ptr<const SystemFile>>;
  /// Shows those, and those that are read from `paths`. Two are compared.
  void show_systems(const Files& files, const std::vector<std::filesystem::path>& paths,
                    const LtsMethod& method);
  void reduce_again();
  void ask_to_export(Export what, const QString& title);

  LtsDocument document_;
  GraphView* view_;
  SystemPanel* panel_;
  QMenu* check_menu_ = new QMenu(tr("&Check"), this);
};

}  // namespace urchin::ui
