#include "ui/lts/trace_panel.hpp"

#include <QHeaderView>

#include "ui/lts/graph_drawing.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

TracePanel::TracePanel(LtsDocument& document)
    : document_(document),
      caption_(paragraph({}, "verdict")),
      formula_(paragraph({}, "formula")),
      steps_(figure_table({tr("Step"), tr("Label"), tr("To")}, "trace")) {
  formula_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  steps_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  steps_->header()->setSectionResizeMode(1, QHeaderView::Stretch);
  steps_->headerItem()->setTextAlignment(1, Qt::AlignCenter);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(14, 4, 14, 6);
  column->setSpacing(8);
  column->addWidget(caption_);
  column->addWidget(formula_);
  column->addWidget(steps_, 1);
  connect(steps_, &QTreeWidget::currentItemChanged, this, [&document](const QTreeWidgetItem* row) {
    if (row != nullptr) document.choose(document.scene().path().at(row->text(0).toUInt()));
  });
  connect(&document, &LtsDocument::layout_changed, this, &TracePanel::describe);
}

void TracePanel::describe() {
  constexpr std::size_t most_listed = 2000;
  const LtsScene& scene = document_.scene();
  const ShownTrace& trace = scene.trace;
  if (listed_.first.lock() == scene.reduced && listed_.second == trace.caption) return;
  listed_ = {scene.reduced, trace.caption};
  caption_->setText(
      trace.caption.empty()
          ? tr("Look for a deadlock, click a label, or compare with another system, to see a trace here.")
          : to_qt(trace.caption));
  formula_->setText(to_qt(trace.formula));
  formula_->setVisible(!trace.formula.empty());
  const QSignalBlocker quiet(steps_);
  steps_->clear();
  for (std::size_t index = trace.steps.size() - std::min(trace.steps.size(), most_listed);
       index < trace.steps.size(); ++index) {
    const QString label = label_text(trace.steps[index].label);
    QTreeWidgetItem& row = *add_figure_row(
        *steps_, {QString::number(index + 1), label, QString::number(trace.steps[index].target)});
    row.setTextAlignment(1, Qt::AlignCenter);
    row.setToolTip(1, plain_tooltip(label));
  }
  steps_->scrollToBottom();
  if (!trace.caption.empty()) Q_EMIT trace_shown();
}

}  // namespace urchin::ui
