#include "ui/hash/match_panel.hpp"

#include <QHeaderView>
#include <format>

#include "ui/parameter_form.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

MatchPanel::MatchPanel(HashDocument& document)
    : document_(document),
      row_(number_box(0, 0)),
      code_(paragraph({}, "muted")),
      table_(figure_table({"#", tr("Vector"), tr("Hamming"), tr("Distance")}, "matches")) {
  constexpr int most_listed = 1000;
  auto* rows = new QWidget;
  QFormLayout& form = *parameter_form(*rows);
  add_form_row(form, "vector", tr("Vector"), tr("The one to find matches for, counting from 0"), row_);
  const std::vector<Parameter> parameters = parameters_of(options_);
  for (const Parameter& parameter : std::span(parameters).first(2)) add_parameter_row(form, parameter);
  rows->findChild<QSpinBox*>("k")->setMaximum(most_listed);
  for (QSpinBox* const box : rows->findChildren<QSpinBox*>()) {
    box->setKeyboardTracking(false);
    connect(box, &QSpinBox::valueChanged, this, [this, rerank = rows->findChild<QSpinBox*>("rerank")] {
      // There are at least as many candidates as matches.
      if (options_.rerank > 0 && options_.rerank < options_.k) rerank->setValue(options_.k);
      Q_EMIT search_wanted(static_cast<std::uint32_t>(row_->value()));
    });
  }
  code_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  table_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  table_->setToolTip(
      tr("Hamming counts the bits in which two codes differ; the distance is Euclidean. Double-click a match "
         "to go on from it"));

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(14, 4, 14, 0);
  column->setSpacing(8);
  column->addWidget(rows);
  column->addWidget(code_);
  column->addWidget(table_, 1);
  setMinimumWidth(20 * fontMetrics().height());

  connect(table_, &QTreeWidget::itemSelectionChanged, this, [this] {
    const QList<QTreeWidgetItem*> chosen = table_->selectedItems();
    document_.choose_match(chosen.empty() ? std::nullopt
                                          : std::optional(static_cast<std::size_t>(
                                                table_->indexOfTopLevelItem(chosen.front()))));
  });
  connect(table_, &QTreeWidget::itemActivated, this,
          [this](const QTreeWidgetItem* item) { Q_EMIT search_wanted(item->text(1).toUInt()); });
  connect(&document, &HashDocument::changed, this, &MatchPanel::list_matches);
}

void MatchPanel::list_matches() {
  const HashState& state = document_.state();
  const QSignalBlocker quiet_row(row_);
  const QSignalBlocker quiet_table(table_);
  row_->setMaximum(static_cast<int>(state.collection->base.size()) - 1);
  table_->clear();
  if (!state.result) {
    code_->setText(tr("Click a vector, or type its number."));
    return;
  }
  row_->setValue(static_cast<int>(state.result->row));
  code_->setText(tr("Its code is %1.")
                     .arg(to_qt(std::format("0x{:016X}", state.hashing->index.codes[state.result->row]))));
  for (const hash::Match& match : state.result->matches) {
    add_figure_row(*table_,
                   {QString::number(table_->topLevelItemCount() + 1), QString::number(match.hit.row),
                    QString::number(match.hit.hamming), to_qt(std::format("{:#.5g}", match.distance))});
  }
}

}  // namespace urchin::ui
