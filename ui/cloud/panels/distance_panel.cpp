#include "ui/cloud/panels/distance_panel.hpp"

#include <QHBoxLayout>
#include <format>

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// A button that opens the menu below itself.
QPushButton* chooser(QMenu& menu, const QString& text, const char* name) {
  QPushButton* const button = button_for(*menu.menuAction(), text, name);
  QObject::connect(button, &QPushButton::clicked, &menu,
                   [&menu, button] { menu.popup(button->mapToGlobal(button->rect().bottomLeft())); });
  return button;
}

}  // namespace

DistancePanel::DistancePanel(const CloudDocument& document, const CloudActions& actions)
    : document_(document),
      invitation_(new QWidget),
      findings_(new QWidget),
      subject_(paragraph({}, "reference")),
      notes_(paragraph({}, "notes")) {
  QVBoxLayout* const column = panel_column(*this);
  const auto column_in = [column](QWidget* page, int spacing) {
    column->addWidget(page);
    auto* own = new QVBoxLayout(page);
    own->setContentsMargins(0, 0, 0, 0);
    own->setSpacing(spacing);
    return own;
  };
  QVBoxLayout* page = column_in(invitation_, 10);
  page->addWidget(paragraph(
      tr("Compare with a second cloud to see how far each of these points lies from it."), "muted"));
  page->addWidget(chooser(*actions.reference_menu, tr("Compare with…"), "compareButton"));

  page = column_in(findings_, 3);
  page->addWidget(subject_);
  page->addSpacing(3);
  mean_ = add_figure(*page, tr("Mean"), "meanDistance");
  rms_ = add_figure(*page, tr("RMS"), "rmsDistance");
  maximum_ = add_figure(*page, tr("Maximum"), "maximumDistance");
  signed_mean_ = add_figure(*page, tr("Signed mean"), "signedMean");
  page->addSpacing(5);
  auto* row = new QHBoxLayout;
  row->setSpacing(18);
  row->addWidget(switch_for(*actions.nearest_links, tr("Links"),
                            QColor(0x97A1B2) /* they are white or dark, by the theme */));
  row->addWidget(switch_for(*actions.reference_points, tr("Reference"), QColor(0x97A1B2)), 1);
  page->addLayout(row);
  page->addSpacing(5);
  row = new QHBoxLayout;
  row->setSpacing(4);
  for (QPushButton* const button : {button_for(*actions.swap_clouds, tr("Swap"), "swapButton"),
                                    chooser(*actions.reference_menu, tr("Another…"), "anotherButton"),
                                    button_for(*actions.stop_comparing, tr("Drop"), "stopButton")}) {
    button->setProperty("small", true);
    row->addWidget(button);
  }
  page->addLayout(row);
  column->insertWidget(0, notes_);  // what makes the figures doubtful comes before them
  column->addStretch();

  connect(&document.gauge, &DistanceGauge::changed, this, &DistancePanel::describe);
}

void DistancePanel::describe() {
  const project::Project& project = document_.session.project();
  const project::DistancesRecord* const record = document_.session.item().distances.get();
  invitation_->setVisible(record == nullptr);
  findings_->setVisible(record != nullptr);
  notes_->hide();
  if (record == nullptr) return;

  const auto reference = document_.gauge.reference();
  const QString name = to_qt(printable(reference ? reference->name : record->reference_name));
  subject_->setText(tr("To %1.").arg(fontMetrics().elidedText(name, Qt::ElideMiddle, minimumWidth() - 60)));
  subject_->setToolTip(plain_tooltip(name));
  const nearest::Statistics& found = document_.gauge.statistics();
  const auto figure = [&found](double value) { return found.count > 0 ? distance_text(value) : "–"; };
  mean_->setText(figure(found.mean));
  rms_->setText(figure(found.rms));
  maximum_->setText(figure(found.maximum));
  signed_mean_->setText(record->is_signed ? figure(found.signed_mean) : tr("no reference normals"));
  signed_mean_->setToolTip(tr("A distance has a sign if the reference has normals: negative behind them"));
  QStringList notes;
  for (const std::string& note : notes_on_stale_distances(project, document_.session.item()))
    notes << to_qt(note);
  for (const std::string& note : project.steps.at(record->step)->notes) notes << to_qt(printable(note));
  notes_->setText(notes.join("\n\n"));
  notes_->setVisible(!notes.empty());
}

}  // namespace urchin::ui
