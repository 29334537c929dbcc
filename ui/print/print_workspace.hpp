#pragma once

#include "ui/print/book_commands.hpp"

namespace urchin::ui {

class LineView;

/// Open a book, read it, correct its lines and their text, and see where each template fits.
class PrintWorkspace : public Workspace {
  Q_OBJECT

 public:
  PrintWorkspace(JobRunner& runner, const Settings& given);
  ~PrintWorkspace() override;

  [[nodiscard]] QString subject() const override { return tr("Printed pages and fonts"); }
  [[nodiscard]] QStringList extensions() const override;
  [[nodiscard]] bool claims(const std::filesystem::path& path) const override;
  [[nodiscard]] std::vector<SampleCard> samples() override;
  void open(const std::filesystem::path& path) override;
  [[nodiscard]] bool has_unsaved_work() const override { return saver_.has_unsaved_work(); }
  void secure_work(const std::function<void()>& proceed) override;
  [[nodiscard]] QList<QMenu*> own_menus() const override {
    return {actions_.edit_menu, actions_.book_menu, actions_.font_menu};
  }
  [[nodiscard]] MouseHelp mouse_help() const override;
  [[nodiscard]] bool drawn() const override;

  [[nodiscard]] const PrintDocument& document() const { return document_; }
  [[nodiscard]] const BookSession& session() const { return session_; }

 private:
  void lay_out();
  void update_actions();

  PrintDocument document_;
  BookSession session_;
  PrintActions actions_;
  Transcript* transcript_;
  PageView* page_view_;
  LineView* line_view_;
  FontPanel* font_panel_;
  PrintSaver saver_;
  FontCommands fonts_;
  LineCommands lines_;
  BookCommands books_;
};

}  // namespace urchin::ui
