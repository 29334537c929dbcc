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
  source_->addItems({tr("The base"), tr("Your queries")});
  add_form_row(form, "source", tr("From"), tr("Where the vector to search for is"), source_);
  form.setRowVisible(source_, false);
  connect(source_, &QComboBox::activated, this, [this](int index) { Q_EMIT search_wanted(0, index == 1); });
  connect(&document, &HashDocument::trial_changed, this,
          [this, &form] { form.setRowVisible(source_, document_.trial().queries.has_value()); });
  add_form_row(form, "vector", tr("Vector"), tr("The one to find matches for, counting from 0"), row_);
  const std::vector<Parameter> parameters = parameters_of(options_);
  for (const Parameter& parameter : std::span(parameters).first(2)) add_parameter_row(form, parameter);
  rows->findChild<QSpinBox*>("k")->setMaximum(most_listed);
  for (QSpinBox* const box : rows->findChildren<QSpinBox*>()) {
    box->setKeyboardTracking(false);
    connect(box, &QSpinBox::valueChanged, this, [this, rerank = rows->findChild<QSpinBox*>("rerank")] {
      // There are at least as many candidates as matches.
      if (options_.rerank > 0 && options_.rerank < options_.k) rerank->setValue(options_.k);
      Q_EMIT search_wanted(static_cast<std::uint32_t>(row_->value()), source_->currentIndex() == 1);
    });
  }
  code_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  table_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  table_->setToolTip(
      tr("Hamming counts the bits in which two codes differ; the distance is by the metric. Double-click a "
         "match "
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
          [this](const QTreeWidgetItem* item) { Q_EMIT search_wanted(item->text(1).toUInt(), false); });
  connect(&document, &HashDocument::changed, this, &MatchPanel::list_matches);
}

void MatchPanel::list_matches() {
  const HashState& state = document_.state();
  const QSignalBlocker quiet_row(row_);
  const QSignalBlocker quiet_table(table_);
  const std::optional<hash::VectorSet>& queries = document_.trial().queries;
  const bool is_query = queries && state.result && state.result->is_query;
  source_->setCurrentIndex(is_query ? 1 : 0);
  row_->setMaximum(static_cast<int>((is_query ? *queries : state.collection->base).size()) - 1);
  const bool by_product = state.hashing->index.metric == hash::Metric::inner_product;
  table_->headerItem()->setText(3, by_product ? tr("Product") : tr("Distance"));
  table_->clear();
  if (!state.result) {
    code_->setText(tr("Click a vector, or type its number."));
    return;
  }
  row_->setValue(static_cast<int>(state.result->row));
  QStringList words;
  for (const hash::Code word : state.result->code) words << to_qt(std::format("0x{:016X}", word));
  code_->setText(tr("Its code is %1.").arg(words.join(' ')));
  for (const hash::Match& match : state.result->matches) {
    add_figure_row(*table_,
                   {QString::number(table_->topLevelItemCount() + 1), QString::number(match.hit.row),
                    QString::number(match.hit.hamming), to_qt(std::format("{:#.5g}", match.distance))});
  }
}

}  // namespace urchin::ui
