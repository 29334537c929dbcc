#include "ui/cloud/panels/normals_panel.hpp"

#include <QHBoxLayout>
#include <QSettings>
#include <algorithm>

#include "core/cloud/coordinate_system.hpp"
#include "core/text.hpp"
#include "ui/parameter_form.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// Empty if the step has none of that name.
QString finding_of(const project::Step& step, std::string_view name) {
  const auto match = std::ranges::find(step.findings, name, &project::Finding::name);
  return match == step.findings.end() ? QString() : to_qt(match->text);
}

/// What the job decided by itself.
QString choices_text(const project::Step& step) {
  QStringList sentences;
  if (const QString side = finding_of(step, "normals face"); !side.isEmpty())
    sentences << NormalsPanel::tr("Normals face %1.").arg(side);
  if (const QString sampling = finding_of(step, "sampling"); !sampling.isEmpty()) {
    const QString k = finding_of(step, "k");
    sentences << NormalsPanel::tr("Found %1%2.")
                     .arg(sampling, k.isEmpty() ? k : NormalsPanel::tr("; used %1 neighbours").arg(k));
  }
  if (const QString parts = finding_of(step, "parts"); !parts.isEmpty() && !step.times.empty())
    sentences
        << NormalsPanel::tr("Computed in %1 tiles; the CPU holds the result.").arg(parts.section(", ", 0, 0));
  return sentences.join(' ');
}

}  // namespace

NormalsPanel::NormalsPanel(const CloudDocument& document, const CloudActions& actions)
    : document_(document),
      column_(panel_column(*this)),
      form_(new OptionForm(project::declaration_of("normals"), tr("What you know of the scan"),
                           [this](QFormLayout& rows) { add_backend_row(rows, backend_, "cloud", [] {}); })),
      contents_(paragraph({}, "muted")),
      choices_(paragraph({}, "choices")),
      edits_(paragraph({}, "edits")),
      notes_(paragraph({}, "notes")),
      columns_(new QPushButton(tr("Columns…"))),
      figures_(new QWidget) {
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
  connect(form_, &OptionForm::submitted, actions.compute, &QAction::trigger);
  connect(form_, &OptionForm::pruned, actions.compute, &QAction::trigger);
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

  connect(&document.session, &ProjectSession::project_changed, this, &NormalsPanel::follow_project);
  connect(&document.session, &ProjectSession::marks_changed, this, &NormalsPanel::describe_edits);
  connect(&document.reviewer, &Reviewer::review_changed, this, &NormalsPanel::count_doubts);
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

void NormalsPanel::follow_project() {
  const ProjectSession& session = document_.session;
  const project::Item& item = session.item();
  const auto before = std::exchange(described_, session.display().item);
  const bool is_other =
      !before || before->id != item.id || before->find("x")->serial() != item.find("x")->serial();
  const bool refills = is_other || before->normals != item.normals ||
                       (item.normals && before->normals_transform != item.normals_transform);
  if (refills) fill_form();
  // So that the next computation, and the copied command, keep to the answer.
  if (item.seen_from != (refills ? cloud::SeenFrom::unknown : before->seen_from)) {
    cloud::SeenFrom answer = item.seen_from;
    form_->show_argument({"seen-from", cloud::seen_from_parameter(answer).text()});
  }
  describe_cloud();
  describe_result();
}

void NormalsPanel::fill_form() {
  const ProjectSession& session = document_.session;
  const project::Item& item = session.item();
  form_->set_folder(item.source.path.parent_path());
  form_->clear_particulars();
  if (!item.normals) return;
  // A project from a later release may have values that this one does not know.
  try {
    form_->show_arguments(
        project::moved_arguments(*session.project().steps.at(item.normals->step), item.normals_transform));
  } catch (const Error&) {
    form_->show_arguments({});
  }
}

void NormalsPanel::describe_cloud() {
  const ProjectSession& session = document_.session;
  const project::Item& item = session.item();
  const std::size_t scans = item.header.scans.size();
  QStringList fields;
  for (const project::Column& column : item.columns) fields << to_qt(column.name());
  contents_->setText(to_qt(
      counted(item.kept_rows(), "point") + ", " + counted(item.columns.size(), "field") +
      (scans > 1 ? ", " + counted(scans, "scan") : "") +
      (item.transform.is_identity() ? "" : ", transformed") +
      (item.header.source_columns[0] == 0 ? "" : "\nx, y, z from " + source_columns_text(item.header)) +
      (item.header.crs.empty()
           ? ""
           : "\n" + fontMetrics()
                        .elidedText(to_qt(cloud::crs_name(item.header)), Qt::ElideRight, minimumWidth() - 40)
                        .toStdString())));
  contents_->setToolTip(plain_tooltip(fields.join(", ")));
  columns_->setVisible(cloud::takes_columns(item.source.path));

  notes_->clear();
  const auto& steps = session.project().steps;
  for (const auto& step : steps) {
    const bool made_normals = item.normals && step == steps.at(item.normals->step);
    const bool is_latest = step == steps.back() && step->item == item.id;
    if (step->added != item.id && !made_normals && !is_latest) continue;
    if (item.distances && step == steps.at(item.distances->step)) continue;  // the Distances panel has those
    Notes notes = step->notes;
    if (session.model().has_answers()) std::erase(notes, cloud::doubtful_side_note);  // the window asks
    add_notes(notes);
  }
  add_notes(session.display().notes);
}

void NormalsPanel::describe_result() {
  const ProjectSession& session = document_.session;
  const project::NormalsRecord* const record = session.item().normals.get();
  const bool is_from_file = session.item().source.path.has_filename();
  const QString as_read =
      is_from_file && session.model().has_normals ? tr("These are the file's own normals.") : QString();
  choices_->setText(record != nullptr ? choices_text(*session.project().steps.at(record->step)) : as_read);
  choices_->setVisible(!choices_->text().isEmpty());
  figures_->setVisible(record != nullptr);
  // The next step stands out.
  const bool is_finished = record != nullptr || (!is_from_file && session.model().has_normals);
  compute_->setDefault(!is_finished);
  export_->setDefault(is_finished);
  if (record == nullptr) return;

  const project::Step& step = *session.project().steps.at(record->step);
  const QString invalid = finding_of(step, "invalid normals");  // unknown if another operation computed them
  invalid_->setText(invalid.isEmpty() ? "–" : invalid);
  double total = 0;
  QStringList stages;
  for (const StageTime& stage : step.times) {
    total += stage.milliseconds;
    stages << to_qt(stage.name + ": " + duration_text(stage.milliseconds));
  }
  time_->setText(step.times.empty() ? "–" : to_qt(duration_text(total)));
  time_->setToolTip(stages.join('\n'));
}

/// As the edits have left them; or until they are known, as the job found them.
void NormalsPanel::count_doubts() {
  const ProjectSession& session = document_.session;
  const project::NormalsRecord* const record = session.item().normals.get();
  const auto& review = document_.reviewer.review();
  if (review && session.model().has_regions()) {
    components_->setText(to_qt(grouped(review->components.size())));
    doubts_->setText(to_qt(grouped(review->doubtful_links.size())));
  } else if (record != nullptr) {
    const project::Step& step = *session.project().steps.at(record->step);
    components_->setText(record->oriented ? finding_of(step, "components") : "–");
    doubts_->setText(record->oriented && session.item().flipped.empty() ? finding_of(step, "doubtful links")
                                                                        : "–");
  }
}

void NormalsPanel::describe_edits() {
  const cloud::Tally& tally = document_.selector.tally();
  QStringList parts;
  if (tally.decided > 0) parts << tr("chose the side of %1").arg(to_qt(counted(tally.decided, "point")));
  if (tally.deleted > 0) parts << tr("deleted %1").arg(to_qt(counted(tally.deleted, "point")));
  const cloud::SeenFrom answer = document_.session.item().seen_from;
  if (answer != cloud::SeenFrom::unknown)
    parts.prepend(answer == cloud::SeenFrom::inside ? tr("turned the normals to the inside")
                                                    : tr("turned the normals to the outside"));
  if (tally.hidden > 0) parts << tr("hid %1").arg(to_qt(counted(tally.hidden, "point")));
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
