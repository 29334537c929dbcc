#pragma once

#include <cstdint>

#include "ui/hash/hash_actions.hpp"
#include "ui/hash/hash_document.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {

class CodePanel;
class MatchPanel;
class ScatterView;

enum class HashExport : std::uint8_t { index, codes, matches, picture };

/// Open descriptors, hash them, and see what each one's code finds.
class HashWorkspace : public Workspace {
  Q_OBJECT

 public:
  HashWorkspace(JobRunner& runner, const Settings& given);
  ~HashWorkspace() override;

  [[nodiscard]] QString subject() const override { return tr("Descriptors and their indexes"); }
  [[nodiscard]] QStringList extensions() const override;
  [[nodiscard]] std::vector<SampleCard> samples() override;
  void open(const std::filesystem::path& path) override;
  [[nodiscard]] QList<QMenu*> own_menus() const override { return {actions_.codes_menu}; }
  [[nodiscard]] MouseHelp mouse_help() const override;
  [[nodiscard]] bool drawn() const override;

  [[nodiscard]] const HashDocument& document() const { return document_; }

 private:
  using Hash = std::function<std::shared_ptr<const Hashing>(const Collection&, Progress&)>;

  void lay_out();
  void connect_commands();
  void update_actions();

  void open_vectors(const QString& title, bool is_sample,
                    const std::function<hash::VectorSet(Progress&, Notes&)>& load);
  void open_index(const std::filesystem::path& path);
  void hash_with(const hash::PlaneOptions& options);
  /// With the form's planes, or those on show if they came from a file.
  void hash_again();
  void change_codes(const QString& title, const Hash& hash);
  void find_matches(std::uint32_t row, bool is_query);
  void open_queries(const std::filesystem::path& path);
  void open_truth(const std::filesystem::path& path);
  void ask_to_export(HashExport what);

  HashDocument document_;
  HashActions actions_;
  ScatterView* view_;
  CodePanel* code_panel_;
  MatchPanel* match_panel_;
  QString title_;
  JobRunner searcher_;
};

}  // namespace urchin::ui
