#include "ui/lts/system_panel.hpp"

#include <QComboBox>
#include <QHeaderView>

#include "core/text.hpp"
#include "ui/lts/graph_drawing.hpp"
#include "ui/parameter_form.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

SystemPanel::SystemPanel(LtsDocument& document)
    : document_(document),
      title_(plain_label({}, "title")),
      contents_(paragraph({}, "muted")),
      sizes_(figure_table({"", tr("System"), tr("Quotient")}, "sizes")),
      labels_(figure_table({tr("Label"), tr("Transitions")}, "labels")) {
  auto* rows = new QWidget;
  QFormLayout& form = *parameter_form(*rows);
  add_parameter_row(form, equivalence_parameter(equivalence_));
  connect(rows->findChild<QComboBox*>(), &QComboBox::activated, this, &SystemPanel::options_changed);
  hidden_->setPlaceholderText(tr("No labels"));
  add_form_row(form, "hide", tr("Hide"), to_qt(lts::hide_help), hidden_);
  connect(hidden_, &QLineEdit::editingFinished, this, [this] {
    if (!hidden_->isModified()) return;
    hidden_->setModified(false);
    Q_EMIT options_changed();
  });
  add_backend_row(form, backend_, "lts", [this] { Q_EMIT options_changed(); });
  search_->setObjectName("labelSearch");
  search_->setPlaceholderText(tr("Search the labels"));
  search_->setClearButtonEnabled(true);
  connect(search_, &QLineEdit::textChanged, this, [this, &document](const QString& text) {
    document.seek(text.trimmed().toStdString());
    list_labels();
  });
  labels_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  labels_->headerItem()->setTextAlignment(0, Qt::AlignLeft | Qt::AlignVCenter);
  labels_->setToolTip(tr("Click a label for the shortest trace to it"));
  connect(search_, &QLineEdit::returnPressed, this, [this] {
    if (QTreeWidgetItem* const first = labels_->topLevelItem(0)) Q_EMIT labels_->itemActivated(first, 0);
  });
  for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
    connect(labels_, signal, this, [&document](const QTreeWidgetItem* row) {
      if (const QVariant label = row->data(0, Qt::UserRole); label.isValid())
        document.trace_to(document.scene().reduced->system.system.labels.at(label.toUInt()));
    });
  }
  sizes_->setSelectionMode(QAbstractItemView::NoSelection);
  sizes_->setFocusPolicy(Qt::NoFocus);
  sizes_->setFixedHeight(5 * (fontMetrics().height() + 7));
  QVBoxLayout& column = *panel_column(*this);
  column.addWidget(title_);
  column.addWidget(contents_);
  column.addSpacing(4);
  column.addWidget(rows);
  column.addWidget(sizes_);
  column.addWidget(search_);
  column.addWidget(labels_, 1);
  column.addWidget(paragraph(tr("States of one class have one colour. The chosen state's class is ringed, "
                                "and the initial state has a ring within."),
                             "muted"));
  connect(&document, &LtsDocument::layout_changed, this, &SystemPanel::describe);
}

LtsMethod SystemPanel::method() const {
  return {equivalence_, lts::action_names(hidden_->text().toStdString())};
}

void SystemPanel::start_search() {
  search_->setFocus();
  search_->selectAll();
}

void SystemPanel::list_labels() {
  constexpr std::size_t most_listed = 500;
  const LtsScene& scene = document_.scene();
  labels_->clear();
  std::size_t found = 0;
  for (std::uint32_t label = 0; label < label_counts_.size(); ++label) {
    const std::string& text = scene.reduced->system.system.labels[label];
    if ((!scene.sought.empty() && !is_sought(text, scene.sought)) || ++found > most_listed) continue;
    QTreeWidgetItem& row =
        *add_figure_row(*labels_, {label_text(text), to_qt(grouped(label_counts_[label]))});
    row.setTextAlignment(0, Qt::AlignLeft | Qt::AlignVCenter);
    row.setData(0, Qt::UserRole, label);
  }
  if (found > most_listed)
    add_figure_row(*labels_, {tr("and %1 more").arg(to_qt(grouped(found - most_listed)))})->setDisabled(true);
}

void SystemPanel::describe() {
  if (std::exchange(described_, document_.scene().reduced).lock() == document_.scene().reduced) return;
  const ReducedSystem& reduced = *document_.scene().reduced;
  if (reduced.method.hidden.empty()) hidden_->clear();
  label_counts_.assign(reduced.system.system.labels.size(), 0);
  for (const lts::Transition& step : reduced.system.marks.transitions) ++label_counts_[step.label];
  list_labels();
  name_file(*title_, reduced.file->path, minimumWidth() - 30);
  contents_->setText(tr("%1; reduced in %2")
                         .arg(to_qt(counted(reduced.system.system.labels.size(), "label")),
                              to_qt(duration_text(reduced.milliseconds))));
  sizes_->clear();
  const auto add = [&](const QString& name, const auto& count) {
    QTreeWidgetItem& row = *add_figure_row(
        *sizes_, {name, to_qt(grouped(count(reduced.system))), to_qt(grouped(count(reduced.quotient)))});
    row.setTextAlignment(0, Qt::AlignLeft | Qt::AlignVCenter);
  };
  add(tr("States"), [](const lts::Graph& graph) { return graph.system.states; });
  add(tr("Transitions"), [](const lts::Graph& graph) { return graph.marks.transitions.size(); });
  add(tr("Mark slots"), [](const lts::Graph& graph) { return graph.marks.length(); });
  add(tr("Deadlocks"), [](const lts::Graph& graph) {
    return static_cast<std::size_t>(std::ranges::count(graph.marks.mark_count, 0U));
  });
}

}  // namespace urchin::ui
