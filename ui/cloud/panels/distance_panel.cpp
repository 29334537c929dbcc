#include "ui/cloud/panels/distance_panel.hpp"

#include <QHBoxLayout>
#include <format>

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

DistancePanel::DistancePanel(const CloudEditor& editor, const CloudActions& actions)
    : editor_(editor),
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
  page->addWidget(
      paragraph(tr("Open a second cloud to see how far each of these points lies from it."), "muted"));
  page->addWidget(button_for(*actions.compare, tr("Compare with…"), "compareButton"));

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
  row->addWidget(switch_for(*actions.reference_points, tr("Reference"), cloud_colours::reference), 1);
  page->addLayout(row);
  page->addSpacing(5);
  row = new QHBoxLayout;
  row->setSpacing(4);
  for (QPushButton* const button : {button_for(*actions.swap_clouds, tr("Swap"), "swapButton"),
                                    button_for(*actions.compare, tr("Another…"), "anotherButton"),
                                    button_for(*actions.stop_comparing, tr("Close"), "stopButton")}) {
    button->setProperty("small", true);
    row->addWidget(button);
  }
  page->addLayout(row);
  column->addWidget(notes_);
  column->addStretch();

  for (const auto change : {&CloudEditor::comparison_changed, &CloudEditor::gauge_changed})
    connect(&editor, change, this, &DistancePanel::describe);
  describe();
}

void DistancePanel::describe() {
  const Comparison* const comparison = editor_.comparison().get();
  invitation_->setVisible(comparison == nullptr);
  findings_->setVisible(comparison != nullptr);
  notes_->setVisible(comparison != nullptr && !comparison->notes.empty());
  if (comparison == nullptr) return;

  const CloudDocument& reference = *comparison->reference;
  const QString name = fontMetrics().elidedText(to_qt(reference.title), Qt::ElideMiddle, minimumWidth() - 60);
  subject_->setText(tr("To %1, of %2.").arg(name, to_qt(counted(reference.cloud.size(), "point"))));
  subject_->setToolTip(plain_tooltip(
      tr("%1\nFound in %2")
          .arg(to_qt(reference.path.string()), to_qt(duration_text(comparison->milliseconds)))));
  const nearest::Statistics found = editor_.gauge() ? editor_.gauge()->statistics : nearest::Statistics();
  const auto figure = [&found](double value) { return found.count > 0 ? distance_text(value) : "–"; };
  mean_->setText(figure(found.mean));
  rms_->setText(figure(found.rms));
  maximum_->setText(figure(found.maximum));
  signed_mean_->setText(comparison->is_signed() ? figure(found.signed_mean) : tr("no reference normals"));
  signed_mean_->setToolTip(tr("A distance has a sign if the reference has normals: negative behind them"));
  QStringList notes;
  for (const std::string& note : comparison->notes) notes << to_qt(note);
  notes_->setText(notes.join("\n\n"));
}

}  // namespace urchin::ui
