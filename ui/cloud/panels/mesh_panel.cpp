#include "ui/cloud/panels/mesh_panel.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/io/numbers.hpp"
#include "core/text.hpp"
#include "gpu/mesh/preview.hpp"
#include "ui/parameter_form.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// The slider starts at automatic and ends at none. Between them, the distance doubles every so many steps.
constexpr int trim_steps = 80;
constexpr double steps_to_double = 10;

}  // namespace

MeshPanel::MeshPanel(CloudDocument& document, const CloudActions& actions)
    : document_(document),
      actions_(actions),
      trim_text_(plain_label({}, "trimDistance")),
      notes_(paragraph({}, "notes")) {
  QVBoxLayout* const column = panel_column(*this);
  const auto column_in = [column](QWidget* page, int spacing) -> QVBoxLayout& {
    column->addWidget(page);
    auto* own = new QVBoxLayout(page);
    own->setContentsMargins(0, 0, 0, 0);
    own->setSpacing(spacing);
    return *own;
  };
  add_options(column_in(options_, 8));
  QVBoxLayout& figures = column_in(figures_, 3);
  findings_ = {{"triangles", add_figure(figures, tr("Triangles"), "meshTriangles")},
               {"vertices", add_figure(figures, tr("Vertices"), "meshVertices")},
               {"cell", add_figure(figures, tr("Cell"), "meshCell")},
               {"area", add_figure(figures, tr("Area"), "meshArea")},
               {"volume", add_figure(figures, tr("Volume"), "meshVolume")}};
  column->addWidget(switch_for(*actions.wireframe, plain_name(*actions.wireframe), QColor(0x566070)));
  column->addWidget(notes_);
  column->addStretch();

  ProjectSession& session = document.session;
  follow_switch(*actions.wireframe, *this, [this](bool on) {
    document_.looks.restyle([on](CloudStyle& style) { style.wireframe = on; });
  });
  connect(actions.mesh, &QAction::triggered, this, [this, &session] {
    session.attempt([&] { session.perform(project::call_of("mesh", arguments()), {session.item().id}); });
  });
  connect(actions.mesh_preview, &QAction::toggled, this, &MeshPanel::follow_options);
  connect(trim_, &QSlider::valueChanged, this, &MeshPanel::follow_options);
  connect(cell_, &QLineEdit::editingFinished, this, &MeshPanel::follow_options);
  connect(&session, &ProjectSession::model_changed, this, &MeshPanel::follow_options);
  connect(&session, &ProjectSession::project_changed, this, &MeshPanel::describe);
  connect(&document.previewer, &MeshPreviewer::changed, this, &MeshPanel::describe);
}

void MeshPanel::add_options(QVBoxLayout& page) {
  auto* rows = new QWidget;
  QFormLayout& form = *parameter_form(*rows);
  cell_->setPlaceholderText(tr("Automatic"));
  add_form_row(form, "meshCellSize", tr("Cell"), tr("The size of the finest detail, in the cloud's units"),
               cell_);
  triangles_->setPlaceholderText(tr("All"));
  add_form_row(form, "mostTriangles", tr("Triangles"), tr("Simplify to no more than so many"), triangles_);
  auto* trim_row = new QWidget;
  auto* beside = new QHBoxLayout(trim_row);
  beside->setContentsMargins(0, 0, 0, 0);
  trim_->setObjectName("trim");
  trim_->setRange(0, trim_steps);
  trim_text_->setMinimumWidth(fontMetrics().horizontalAdvance("0.0000"));
  trim_text_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  beside->addWidget(trim_, 1);
  beside->addWidget(trim_text_);
  add_form_row(form, "trimRow", tr("Trim"),
               tr("How far from the points the surface may go. Auto closes solid objects and small gaps"),
               trim_row);
  page.addWidget(rows);
  page.addWidget(button_for(*actions_.mesh, tr("Make the mesh"), "meshButton"));
  page.addWidget(switch_for(*actions_.mesh_preview, tr("Live preview"), cloud_colours::front));
}

std::optional<double> MeshPanel::trim_distance() const {
  if (trim_->value() == 0 || trim_->value() == trim_steps) return std::nullopt;
  const ProjectSession& session = document_.session;
  const double spacing = mesh::typical_spacing(session.model()) * session.local().unit;
  return parse_number(std::format("{:.2g}", spacing * std::exp2((trim_->value() - 1) / steps_to_double)));
}

project::Arguments MeshPanel::arguments() const {
  project::Arguments all;
  for (const auto& [name, editor] : {std::pair{"cell", cell_}, {"triangles", triangles_}}) {
    if (!editor->text().trimmed().isEmpty()) all.push_back({name, editor->text().trimmed().toStdString()});
  }
  const std::optional<double> distance = trim_distance();
  if (trim_->value() > 0) all.push_back({"trim", distance ? number_text(*distance) : "none"});
  return all;
}

void MeshPanel::follow_options() {
  if (!document_.session.is_open()) return;
  const double unit = document_.session.local().unit;
  const double cell = parse_number(cell_->text().trimmed().toStdString()).value_or(0) / unit;
  mesh::MeshOptions options{.cell = cell > 0 ? static_cast<float>(std::min(cell, 1e3)) : 0};
  if (const std::optional<double> distance = trim_distance()) {
    options.trim = mesh::Trim::distance;
    options.trim_distance = static_cast<float>(*distance / unit);
    trim_text_->setText(to_qt(number_text(*distance)));
  } else {
    options.trim = trim_->value() == 0 ? mesh::Trim::automatic : mesh::Trim::none;
    trim_text_->setText(trim_->value() == 0 ? tr("Auto") : tr("None"));
  }
  document_.previewer.set_options(actions_.mesh_preview->isChecked() ? std::optional(options) : std::nullopt);
}

void MeshPanel::describe() {
  const ProjectSession& session = document_.session;
  const auto& faces = session.display().faces;
  options_->setVisible(!faces);
  figures_->setVisible(faces != nullptr);
  QStringList notes;
  if (!document_.previewer.problem().isEmpty())
    notes << tr("There is no preview: %1.").arg(document_.previewer.problem());

  // The figures of the step that made the mesh hold until another changes it.
  std::vector<project::Finding> found;
  const auto& steps = session.project().steps;
  const auto step = std::ranges::find(steps, session.item().id, [](const auto& own) { return own->added; });
  if (faces && step != steps.end() && (*step)->operation == "mesh" && session.item().revision == 0) {
    found = (*step)->findings;
    for (const std::string& note : (*step)->notes) notes << to_qt(printable(note));
  } else if (faces) {
    found = {{"triangles", grouped(faces->size())}, {"vertices", grouped(session.item().kept_rows())}};
  }
  for (const auto& [name, label] : findings_) {
    const auto finding = std::ranges::find(found, name, &project::Finding::name);
    label->setText(finding == found.end() ? "–" : to_qt(printable(finding->text)));
  }
  notes_->setText(notes.join("\n\n"));
  notes_->setVisible(!notes.empty());
}

}  // namespace urchin::ui
