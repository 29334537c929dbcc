#pragma once

#include <QLabel>
#include <QPushButton>
#include <QTabBar>
#include <QTableView>
#include <optional>

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/panels/region_table.hpp"
#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

/// The list of patches or components. Choosing rows selects and frames them.
class RegionPanel : public QWidget {
  Q_OBJECT

 public:
  RegionPanel(CloudDocument& document, CloudView& view, const CloudActions& actions);

  /// Goes on through the doubtful patches, by +1 or -1.
  void visit_doubt(int step);

 private:
  [[nodiscard]] cloud::Level level() const;
  void list_regions();
  void select_rows();
  void drop_highlights();

  CloudDocument& document_;
  CloudView& view_;
  RegionTable regions_;
  QTabBar* levels_;
  QTableView* table_;
  QLabel* absent_;
  QPushButton* find_;
  /// The doubtful patches when the tour began. It keeps its order while they are mended.
  std::vector<std::uint32_t> tour_;
  std::optional<std::size_t> stop_;
  bool selecting_ = false;
  Approach approach_ = Approach::as_now;
};

}  // namespace urchin::ui
