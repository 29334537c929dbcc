#include "ui/cloud/panels/region_panel.hpp"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <algorithm>

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

RegionPanel::RegionPanel(CloudDocument& document, CloudView& view, const CloudActions& actions)
    : document_(document),
      view_(view),
      levels_(new QTabBar),
      table_(new QTableView),
      absent_(paragraph({}, "muted")),
      find_(button_for(*actions.find_regions, tr("Find the regions"), "findButton")) {
  levels_->setObjectName("levels");
  levels_->setDrawBase(false);
  levels_->setUsesScrollButtons(false);
  levels_->setElideMode(Qt::ElideRight);
  levels_->setTabToolTip(levels_->addTab({}),
                         tr("Pieces whose normals agree firmly. Doubtful ones are pink"));
  levels_->setTabToolTip(levels_->addTab({}), tr("Pieces that no neighbour link joins"));
  table_->setObjectName("regions");
  table_->setModel(&regions_);
  table_->setShowGrid(false);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setTabKeyNavigation(false);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setMinimumSectionSize(0);
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
  QHeaderView& header = *table_->horizontalHeader();
  header.setHighlightSections(false);

  header.setSectionResizeMode(QHeaderView::Fixed);
  header.setSectionResizeMode(RegionTable::points, QHeaderView::Stretch);
  for (const auto& [column, widest] : {std::pair{RegionTable::number, "00000"},
                                       {RegionTable::confidence, "Confidence"},
                                       {RegionTable::seam, "00,000"}})
    header.resizeSection(
        column, fontMetrics().horizontalAdvance(widest) + (column == RegionTable::confidence ? 20 : 10));
  table_->setSortingEnabled(true);
  header.setSortIndicatorShown(false);  // the table puts it in the title, where it has room
  table_->sortByColumn(RegionTable::points, Qt::DescendingOrder);
  absent_->setAlignment(Qt::AlignTop);
  absent_->setContentsMargins(0, 4, 0, 0);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 0, 8, 0);
  column->setSpacing(2);
  auto* invitation = new QVBoxLayout;
  invitation->setContentsMargins(6, 0, 6, 0);
  invitation->setSpacing(8);
  invitation->setAlignment(Qt::AlignTop);
  invitation->addWidget(absent_);
  invitation->addWidget(find_);
  column->addLayout(invitation);
  column->addWidget(levels_);
  column->addWidget(table_, 1);

  connect(levels_, &QTabBar::currentChanged, this, [this] {
    drop_highlights();
    list_regions();
  });
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &RegionPanel::select_rows);
  connect(&document.reviewer, &Reviewer::review_changed, this, &RegionPanel::list_regions);
  connect(&document.session, &ProjectSession::model_changed, this, [this] { stop_.reset(); });
  connect(&document.session, &ProjectSession::marks_changed, this, [this] {
    if (!selecting_) drop_highlights();
  });
}

/// Without a signal, which would change the selection in the cloud; and so the table must be told to paint.
void RegionPanel::drop_highlights() {
  table_->selectionModel()->reset();
  table_->viewport()->update();
}

cloud::Level RegionPanel::level() const {
  return levels_->currentIndex() == 0 ? cloud::Level::patch : cloud::Level::component;
}

void RegionPanel::list_regions() {
  static const cloud::Review none;
  const cloud::Review& review = document_.reviewer.review() ? *document_.reviewer.review() : none;
  const cloud::Model& model = document_.session.model();
  absent_->setText(model.oriented
                       ? tr("The patches and components of these normals show where they may be wrong.")
                       : tr("Once the normals are oriented, their patches and components are listed here."));
  absent_->setVisible(!model.has_regions());
  find_->setVisible(model.oriented && !model.has_regions());
  levels_->setVisible(model.has_regions());
  table_->setVisible(model.has_regions());
  levels_->setTabText(0, tr("Patches  %1").arg(to_qt(grouped(review.patches.size()))));
  levels_->setTabText(1, tr("Components  %1").arg(to_qt(grouped(review.components.size()))));
  const int scrolled = table_->verticalScrollBar()->value();
  regions_.set_doubtful((level() == cloud::Level::patch ? review : none).doubtful_patches);
  regions_.set_regions(level() == cloud::Level::patch ? review.patches : review.components);
  table_->verticalScrollBar()->setValue(scrolled);
}

void RegionPanel::select_rows() {
  const QScopedValueRollback own_doing(selecting_, true);
  cloud::part::Regions chosen{level(), {}};
  for (const QItemSelectionRange& range : table_->selectionModel()->selection()) {
    for (int row = range.top(); row <= range.bottom(); ++row)
      chosen.numbers.push_back(regions_.at(row).number);
  }
  document_.selector.inspect(std::nullopt);
  document_.selector.select(chosen);
  view_.frame_selection(approach_);
}

void RegionPanel::visit_doubt(int step) {
  const std::vector<std::uint32_t>& doubtful = document_.reviewer.review()->doubtful_patches;
  if (doubtful.empty()) {
    Q_EMIT document_.session.said(tr("No patch is in doubt"));
    return;
  }
  levels_->setCurrentIndex(0);
  // Past either end, the tour starts again with the doubts that are left.
  do {
    const bool at_end = !stop_ || *stop_ == (step > 0 ? tour_.size() - 1 : 0);
    if (at_end) tour_ = doubtful;
    const std::size_t first = step > 0 ? 0 : tour_.size() - 1;
    stop_ = at_end ? first : stop_.value_or(0) + static_cast<std::size_t>(step);
  } while (!regions_.is_doubtful(tour_[*stop_]));

  const int row = regions_.row_of(tour_[*stop_]);
  drop_highlights();
  const QScopedValueRollback on_tour(approach_, Approach::from_behind);
  table_->selectionModel()->setCurrentIndex(regions_.index(row, 0),
                                            QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  const cloud::Region& patch = regions_.at(row);
  Q_EMIT document_.session.said(
      tr("Doubt %1 of %2: %3, confidence %4. If the scanner saw their orange side, X flips them")
          .arg(to_qt(grouped(stop_.value_or(0) + 1)), to_qt(grouped(tour_.size())),
               to_qt(counted(patch.points, "point")), QString::number(patch.confidence, 'f', 2)));
}

}  // namespace urchin::ui
