#include "ui/cloud/cloud_panel.hpp"

#include <QActionGroup>
#include <QHBoxLayout>
#include <QSlider>
#include <cmath>

#include "core/text.hpp"
#include "ui/cloud/cloud_layers.hpp"
#include "ui/cloud/cloud_legend.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

constexpr int panel_width = 300;
constexpr int panel_margin = 18;

QString thinning_text(std::size_t stride) {
  return stride > 1 ? CloudPanel::tr("1 in %1").arg(stride) : QString();
}

/// What the job decided by itself.
QString choices_text(const cloud::NormalsResult& result, const cloud::LocalFrame& frame) {
  QStringList sentences;
  if (result.reasoning)
    sentences << CloudPanel::tr("Normals face %1.").arg(to_qt(describe(*result.reasoning, frame)));
  if (result.sampling) {
    const QString found = CloudPanel::tr("Found %1").arg(to_qt(describe(*result.sampling, frame)));
    const QString k = CloudPanel::tr("; used about %1").arg(to_qt(counted(result.typical_k(), "neighbour")));
    sentences << found + (result.options.k == cloud::automatic_k ? k : QString()) + '.';
  }
  return sentences.join(' ');
}

}  // namespace

CloudPanel::CloudPanel(CloudStyle& style)
    : column_(new QVBoxLayout),
      form_(new NormalsForm),
      choices_(plain_label({}, "choices")),
      title_(plain_label({}, "title")),
      contents_(plain_label({}, "muted")),
      notes_(plain_label({}, "notes")),
      columns_(new QPushButton(tr("Columns…"))) {
  auto* content = new QWidget;
  content->setLayout(column_);
  setObjectName("panel");
  setWidget(content);
  setWidgetResizable(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFixedWidth(panel_width);
  column_->setContentsMargins(panel_margin, 16, panel_margin, 16);
  column_->setSpacing(8);

  for (QLabel* const label : {title_, contents_, choices_, notes_})
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  notes_->setWordWrap(true);
  column_->addWidget(title_);
  columns_->setObjectName("columns");
  columns_->setToolTip(tr("See how this text file was read, and change it"));
  connect(columns_, &QPushButton::clicked, this, &CloudPanel::columns_requested);
  auto* contents_row = new QHBoxLayout;
  contents_row->addWidget(contents_, 1);
  contents_row->addWidget(columns_);
  column_->addLayout(contents_row);

  add_heading(tr("NORMALS"));
  column_->addWidget(form_);
  connect(form_, &NormalsForm::submitted, this, [this] { compute_->click(); });
  add_buttons();

  add_heading(tr("RESULT"));
  choices_->setWordWrap(true);
  column_->addWidget(choices_);
  components_ = add_figure(tr("Components"), "components");
  doubts_ = add_figure(tr("Doubtful links"), "doubts");
  invalid_ = add_figure(tr("Points without a normal"), "invalid");
  time_ = add_figure(tr("Time"), "time");
  column_->addWidget(notes_);

  add_heading(tr("LAYERS"));
  points_ =
      add_layer(tr("Points"), "points", swatch({cloud_colours::front, cloud_colours::back}), style.points);
  normals_ = add_layer(tr("Normals"), "normals", swatch({cloud_colours::normal}), style.normals);
  links_ = add_layer(tr("Neighbour links"), "links", swatch({cloud_colours::link}), style.links);
  tree_ = add_layer(tr("Spanning tree"), "tree", swatch({cloud_colours::tree}), style.tree);
  component_colours_ =
      add_layer(tr("Component colours"), "componentColours",
                swatch({QColor(0xE98AC0), QColor(0x9ED36A), QColor(0x8F9BF5)}), style.component_colours);
  confidence_colours_ =
      add_layer(tr("Confidence colours"), "confidenceColours",
                swatch({cloud_colours::sure, cloud_colours::unsure, cloud_colours::doubtful}),
                style.confidence_colours);
  doubtful_links_ = add_layer(tr("Doubtful links"), "doubtfulLinks", swatch({cloud_colours::doubtful}),
                              style.doubtful_links);
  auto* colourings = new QActionGroup(this);
  colourings->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
  for (const LayerRow& row : {component_colours_, confidence_colours_}) colourings->addAction(row.action);
  add_point_size(style);
  side_legend_ = side_legend();
  confidence_legend_ = confidence_legend();
  column_->addWidget(side_legend_);
  column_->addWidget(confidence_legend_);
  column_->addStretch();
  QLabel* const hint =
      plain_label(tr("Drag to turn, Shift-drag to move, scroll to zoom, F to fit."), "muted");
  hint->setWordWrap(true);
  column_->addWidget(hint);
  connect(this, &CloudPanel::style_changed, this, [this, &style] {
    const bool oriented = tree_.action->isEnabled();
    side_legend_->setVisible(has_result_ &&
                             !(oriented && (style.component_colours || style.confidence_colours)));
    confidence_legend_->setVisible(oriented && style.confidence_colours);
  });
}

void CloudPanel::add_heading(const QString& text) {
  column_->addSpacing(14);
  column_->addWidget(plain_label(text, "heading"));
}

void CloudPanel::add_buttons() {
  compute_ = new QPushButton(tr("Compute"));
  compute_->setObjectName("compute");
  compute_->setShortcut(Qt::Key_F5);
  compute_->setToolTip(tr("Estimate and orient the normals (F5)"));
  export_ = new QPushButton(tr("Export…"));
  export_->setToolTip(tr("Save the cloud, with its normals once they are computed (Ctrl+E)"));
  connect(compute_, &QPushButton::clicked, this, &CloudPanel::compute_requested);
  connect(export_, &QPushButton::clicked, this, &CloudPanel::export_requested);
  auto* row = new QHBoxLayout;
  row->addWidget(compute_);
  row->addWidget(export_);
  column_->addSpacing(4);
  column_->addLayout(row);
  extras_ = new QCheckBox(tr("Export extra fields"));
  extras_->setObjectName("extras");
  extras_->setToolTip(tr("Write each point's component, confidence and curvature too"));
  column_->addWidget(extras_);
}

QLabel* CloudPanel::add_figure(const QString& name, const char* id) {
  QLabel* const value = plain_label({}, id);
  auto* row = new QHBoxLayout;
  row->addWidget(plain_label(name, "muted"), 1);
  row->addWidget(value);
  column_->addLayout(row);
  return value;
}

CloudPanel::LayerRow CloudPanel::add_layer(const QString& name, const char* id, const QIcon& swatch,
                                           bool& shown) {
  auto* action = new QAction(name, this);
  action->setCheckable(true);
  action->setChecked(shown);
  commands_ << action;
  action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(commands_.size())));

  auto* box = new QCheckBox(name);
  box->setObjectName(id);
  box->setIcon(swatch);
  box->setChecked(shown);
  connect(box, &QCheckBox::toggled, action, &QAction::setChecked);
  connect(action, &QAction::enabledChanged, box, &QWidget::setEnabled);
  connect(action, &QAction::toggled, this, [this, box, &shown](bool checked) {
    box->setChecked(checked);
    shown = checked;
    Q_EMIT style_changed();
  });

  QLabel* const thinning = plain_label({}, "muted");
  thinning->setToolTip(tr("Only so many are drawn. The result and the export are complete."));
  auto* row = new QHBoxLayout;
  row->addWidget(box, 1);
  row->addWidget(thinning);
  column_->addLayout(row);
  return {action, thinning};
}

void CloudPanel::add_point_size(CloudStyle& style) {
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setRange(-30, 15);
  slider->setValue(0);
  connect(slider, &QSlider::valueChanged, this, [this, &style](int step) {
    style.point_scale = std::exp2(static_cast<float>(step) / 10);
    Q_EMIT style_changed();
  });
  auto* row = new QHBoxLayout;
  row->setSpacing(16);
  row->addWidget(plain_label(tr("Point size")));
  row->addWidget(slider, 1);
  column_->addSpacing(4);
  column_->addLayout(row);
}

void CloudPanel::describe(const CloudDocument& document, const CloudResult* result) {
  title_->ensurePolished();
  title_->setText(title_->fontMetrics().elidedText(to_qt(document.title), Qt::ElideMiddle,
                                                   panel_width - 2 * panel_margin));
  title_->setToolTip(plain_tooltip(to_qt(document.path.string())));
  const Table& points = document.cloud.points;
  const std::size_t scans = document.cloud.scans.size();
  QStringList fields;
  for (const auto& field : points.fields) fields << to_qt(field->name);
  contents_->setText(to_qt(counted(points.rows, "point") + ", " + counted(points.fields.size(), "field") +
                           (scans > 1 ? ", " + counted(scans, "scan") : "")));
  columns_->setVisible(cloud::is_delimited_text(document.path));
  contents_->setToolTip(plain_tooltip(fields.join(", ")));
  notes_->clear();
  add_notes(document.notes);

  has_result_ = result != nullptr;
  const bool has_forest = has_result_ && result->normals.forest.has_value();
  for (const LayerRow& row : {normals_, links_}) row.action->setEnabled(has_result_);
  for (const LayerRow& row : {tree_, component_colours_, confidence_colours_, doubtful_links_})
    row.action->setEnabled(has_forest);
  for (const LayerRow& row : {normals_, links_, tree_, doubtful_links_}) row.thinning->clear();
  for (QLabel* const figure : {components_, doubts_, invalid_, time_}) figure->setText("–");
  time_->setToolTip({});
  points_.thinning->setText(thinning_text(DrawingBudget::current().point_stride(points.rows)));
  choices_->setText(has_result_ ? choices_text(result->normals, document.frame) : QString());
  choices_->setVisible(!choices_->text().isEmpty());
  if (has_result_) describe_result(*result);
  update_buttons();
  Q_EMIT style_changed();
}

void CloudPanel::describe_result(const CloudResult& result) {
  const cloud::NormalsResult& normals = result.normals;
  if (normals.forest) {
    components_->setText(to_qt(grouped(normals.forest->component_count)));
    doubts_->setText(to_qt(grouped(normals.doubtful_links.size())));
  }
  invalid_->setText(to_qt(grouped(normals.invalid_normals)));
  double total = 0;
  QStringList stages;
  for (const StageTime& stage : result.times) {
    total += stage.milliseconds;
    stages << to_qt(stage.name + ": " + duration_text(stage.milliseconds));
  }
  time_->setText(to_qt(duration_text(total)));
  time_->setToolTip(stages.join('\n'));
  normals_.thinning->setText(thinning_text(DrawingBudget::current().normal_stride(normals.points.size())));
  links_.thinning->setText(thinning_text(result.links.stride));
  tree_.thinning->setText(thinning_text(result.forest.stride));
  doubtful_links_.thinning->setText(thinning_text(result.doubts.stride));
  add_notes(result.notes);
}

void CloudPanel::add_notes(const Notes& notes) {
  QStringList all = notes_->text().split("\n\n", Qt::SkipEmptyParts);
  for (const std::string& note : notes) all << to_qt(note);
  all.removeDuplicates();
  notes_->setText(all.join("\n\n"));
  notes_->setVisible(!all.isEmpty());
}

void CloudPanel::set_busy(bool busy) {
  busy_ = busy;
  update_buttons();
}

/// The next step stands out.
void CloudPanel::update_buttons() {
  compute_->setEnabled(!busy_);
  export_->setEnabled(!busy_);
  columns_->setEnabled(!busy_);
  compute_->setDefault(!has_result_);
  export_->setDefault(has_result_);
}

}  // namespace urchin::ui
