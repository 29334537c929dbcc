#include "ui/cloud/panels/normals_panel.hpp"

#include <QHBoxLayout>
#include <QSettings>

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// What the job decided by itself.
QString choices_text(const cloud::NormalsResult& result, const cloud::LocalFrame& frame) {
  QStringList sentences;
  if (result.reasoning)
    sentences << NormalsPanel::tr("Normals face %1.").arg(to_qt(describe(*result.reasoning, frame)));
  if (result.sampling) {
    const QString found = NormalsPanel::tr("Found %1").arg(to_qt(describe(*result.sampling, frame)));
    const QString k =
        NormalsPanel::tr("; used about %1").arg(to_qt(counted(result.typical_k(), "neighbour")));
    sentences << found + (result.options.k == cloud::automatic_k ? k : QString()) + '.';
  }
  if (result.split)
    sentences << NormalsPanel::tr("Computed in %1; the CPU holds the result.")
                     .arg(to_qt(counted(result.split->parts, "part")));
  return sentences.join(' ');
}

}  // namespace

NormalsPanel::NormalsPanel(const CloudEditor& editor, const CloudActions& actions)
    : editor_(editor),
      column_(panel_column(*this)),
      form_(new NormalsForm),
      title_(plain_label({}, "title")),
      contents_(paragraph({}, "muted")),
      choices_(paragraph({}, "choices")),
      edits_(paragraph({}, "edits")),
      notes_(paragraph({}, "notes")),
      columns_(new QPushButton(tr("Columns…"))),
      figures_(new QWidget) {
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  column_->addWidget(title_);
  columns_->setObjectName("columns");
  columns_->setToolTip(tr("See how this text file was read, and change it"));
  connect(columns_, &QPushButton::clicked, this, &NormalsPanel::columns_requested);
  connect(actions.compute, &QAction::enabledChanged, columns_, &QWidget::setEnabled);
  auto* contents_row = new QHBoxLayout;
  contents_row->addWidget(contents_, 1);
  contents_row->addWidget(columns_);
  column_->addLayout(contents_row);
  column_->addSpacing(2);
  column_->addWidget(form_);
  connect(form_, &NormalsForm::submitted, actions.compute, &QAction::trigger);
  add_buttons(actions);

  column_->addSpacing(4);
  column_->addWidget(choices_);
  auto* figures = new QVBoxLayout(figures_);
  figures->setContentsMargins(0, 0, 0, 0);
  figures->setSpacing(3);
  components_ = add_figure(*figures, tr("Components"), "components");
  doubts_ = add_figure(*figures, tr("Doubtful links"), "doubts");
  invalid_ = add_figure(*figures, tr("Points without a normal"), "invalid");
  time_ = add_figure(*figures, tr("Time"), "time");
  for (QWidget* const widget : std::initializer_list<QWidget*>{figures_, edits_, notes_})
    column_->addWidget(widget);
  column_->addStretch();

  connect(&editor, &CloudEditor::model_changed, this, &NormalsPanel::describe_document);
  connect(&editor, &CloudEditor::model_changed, this, &NormalsPanel::describe_result);
  connect(&editor, &CloudEditor::marks_changed, this, &NormalsPanel::describe_edits);
  connect(&editor, &CloudEditor::review_changed, this, [this] {
    const auto& review = editor_.review();
    const cloud::NormalsResult& result = editor_.model().normals;
    components_->setText(
        result.forest ? to_qt(grouped(review ? review->components.size() : result.forest->component_count))
                      : "–");
    doubts_->setText(result.forest
                         ? to_qt(grouped((review ? review->doubtful_links : result.doubtful_links).size()))
                         : "–");
  });
}

void NormalsPanel::add_buttons(const CloudActions& actions) {
  compute_ = button_for(*actions.compute, tr("Compute"), "compute");
  export_ = button_for(*actions.exports.front(), tr("Export…"), "exportButton");
  auto* row = new QHBoxLayout;
  row->addWidget(compute_);
  row->addWidget(export_);
  column_->addSpacing(2);
  column_->addLayout(row);

  extras_ = new QCheckBox(tr("Extra fields"));
  extras_->setObjectName("extras");
  extras_->setToolTip(tr("Export each point's component, confidence and curvature too"));
  extras_->setChecked(QSettings().value("cloud/extras").toBool());
  connect(extras_, &QCheckBox::toggled, this, [](bool on) { QSettings().setValue("cloud/extras", on); });
  QPushButton* const copy = button_for(*actions.copy_command, tr("Copy as command"), "copyButton");
  copy->setProperty("small", true);
  row = new QHBoxLayout;
  row->addWidget(extras_, 1);
  row->addWidget(copy);
  column_->addLayout(row);
}

void NormalsPanel::describe_document() {
  const CloudDocument& document = *editor_.document();
  title_->ensurePolished();
  title_->setText(
      title_->fontMetrics().elidedText(to_qt(document.title), Qt::ElideMiddle, minimumWidth() - 36));
  title_->setToolTip(plain_tooltip(to_qt(document.path.string())));
  const Table& points = document.cloud.points;
  const std::size_t scans = document.cloud.scans.size();
  QStringList fields;
  for (const auto& field : points.fields) fields << to_qt(field->name);
  contents_->setText(to_qt(counted(points.rows, "point") + ", " + counted(points.fields.size(), "field") +
                           (scans > 1 ? ", " + counted(scans, "scan") : "")));
  contents_->setToolTip(plain_tooltip(fields.join(", ")));
  columns_->setVisible(cloud::is_delimited_text(document.path));
  notes_->clear();
  add_notes(document.notes);
}

void NormalsPanel::describe_result() {
  const CloudResult& result = *editor_.state().result;
  const cloud::Model& model = *result.model;
  const QString as_read =
      editor_.document()->has_normals ? tr("These are the file's own normals.") : QString();
  choices_->setText(model.computed ? choices_text(model.normals, editor_.document()->local) : as_read);
  choices_->setVisible(!choices_->text().isEmpty());
  figures_->setVisible(model.computed);
  // The next step stands out.
  compute_->setDefault(!model.computed);
  export_->setDefault(model.computed);
  add_notes(result.notes);
  if (!model.computed) return;

  invalid_->setText(to_qt(grouped(model.normals.invalid_normals - result.recipe->left_out.size())));
  double total = 0;
  QStringList stages;
  for (const StageTime& stage : result.times) {
    total += stage.milliseconds;
    stages << to_qt(stage.name + ": " + duration_text(stage.milliseconds));
  }
  time_->setText(to_qt(duration_text(total)));
  time_->setToolTip(stages.join('\n'));
}

void NormalsPanel::describe_edits() {
  const cloud::Tally& tally = editor_.tally();
  QStringList parts;
  if (tally.decided > 0) parts << tr("chose the side of %1").arg(to_qt(counted(tally.decided, "point")));
  if (tally.deleted > 0) parts << tr("deleted %1").arg(to_qt(counted(tally.deleted, "point")));
  if (tally.seen_from != cloud::SeenFrom::unknown)
    parts.prepend(tally.seen_from == cloud::SeenFrom::inside ? tr("turned the normals to the inside")
                                                             : tr("turned the normals to the outside"));
  edits_->setText(parts.empty() ? QString() : tr("You %1.").arg(parts.join(tr(" and "))));
  edits_->setVisible(!parts.empty());
}

void NormalsPanel::add_notes(const Notes& notes) {
  QStringList all = notes_->text().split("\n\n", Qt::SkipEmptyParts);
  for (const std::string& note : notes) all << to_qt(note);
  all.removeDuplicates();
  notes_->setText(all.join("\n\n"));
  notes_->setVisible(!all.isEmpty());
}

}  // namespace urchin::ui
