#pragma once

#include "ui/print/line_commands.hpp"

namespace urchin::ui {

class LineView;

/// Open a scan, correct its lines, see where each template fits, and read it.
class PrintWorkspace : public Workspace {
  Q_OBJECT

 public:
  PrintWorkspace(JobRunner& runner, const Settings& given);
  ~PrintWorkspace() override;

  [[nodiscard]] QString subject() const override { return tr("Printed pages and fonts"); }
  [[nodiscard]] QStringList extensions() const override;
  [[nodiscard]] std::vector<SampleCard> samples() override;
  void open(const std::filesystem::path& path) override;
  [[nodiscard]] bool has_unsaved_work() const override { return saver_.has_unsaved_work(); }
  void secure_work(const std::function<void()>& proceed) override;
  [[nodiscard]] QList<QMenu*> own_menus() const override { return {actions_.edit_menu, actions_.font_menu}; }
  [[nodiscard]] MouseHelp mouse_help() const override;
  [[nodiscard]] bool drawn() const override;

  [[nodiscard]] const PrintDocument& document() const { return document_; }

 private:
  void lay_out();
  void update_actions();
  void open_page(const QString& title, const std::function<PrintState(PrintState, Progress&)>& load);

  PrintDocument document_;
  PrintActions actions_;
  PageView* page_view_;
  LineView* line_view_;
  FontPanel* font_panel_;
  PrintSaver saver_;
  FontCommands fonts_;
  LineCommands lines_;
};

}  // namespace urchin::ui
