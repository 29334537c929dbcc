#include "ui/cloud/panels/distance_panel.hpp"

#include <QHBoxLayout>
#include <format>

#include "core/io/numbers.hpp"
#include "core/project/distances.hpp"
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

DistancePanel::DistancePanel(CloudDocument& document, const CloudActions& actions)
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
  signed_mean_ = add_figure(*page, tr("Signed mean"), "signedMean");
  mean_ = add_figure(*page, tr("Mean size"), "meanDistance");
  rms_ = add_figure(*page, tr("RMS"), "rmsDistance");
  maximum_ = add_figure(*page, tr("Maximum"), "maximumDistance");
  auto* of_change = new QWidget;
  auto* within_it = new QVBoxLayout(of_change);
  within_it->setContentsMargins(0, 0, 0, 0);
  page->addWidget(of_change);
  significant_ = add_figure(*within_it, tr("Significant"), "significantPoints");
  tolerance_->setObjectName("distanceTolerance");
  tolerance_->setPlaceholderText(tr("None"));
  tolerance_->setFixedWidth(70);
  connect(tolerance_, &QLineEdit::returnPressed, this, &DistancePanel::apply_tolerance);
  within_ = plain_label({}, "withinTolerance");
  auto* row = new QHBoxLayout;
  row->setSpacing(8);
  row->addWidget(plain_label(tr("Tolerance"), "muted"));
  row->addWidget(tolerance_);
  row->addWidget(within_, 1, Qt::AlignRight);
  page->addLayout(row);
  page->addSpacing(5);
  row = new QHBoxLayout;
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

void DistancePanel::apply_tolerance() {
  ProjectSession& session = document_.session;
  if (session.busy() || !session.item().distances) return;
  const project::Step& step = *session.project().steps.at(session.item().distances->step);
  project::Arguments arguments = step.arguments;
  std::erase_if(arguments, [](const project::Argument& argument) { return argument.name == "tolerance"; });
  const std::string typed = tolerance_->text().trimmed().toStdString();
  if (!typed.empty()) arguments.push_back({"tolerance", typed});
  tolerance_->setModified(false);
  session.attempt([&] {
    session.perform(project::call_of(step.operation, arguments), {step.item, document_.gauge.reference()});
  });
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
  signed_mean_->setText(record->is_signed ? (found.signed_mean > 0 ? "+" : "") + figure(found.signed_mean)
                                          : tr("no reference normals"));
  signed_mean_->setToolTip(tr("A distance has a sign if the reference has normals: negative behind them"));
  const std::vector<project::Finding>& findings = project.steps.at(record->step)->findings;
  const auto significant = std::ranges::find(findings, project::significant_name, &project::Finding::name);
  significant_->parentWidget()->setVisible(significant != findings.end());
  if (significant != findings.end()) significant_->setText(to_qt(printable(significant->text)));
  if (!tolerance_->isModified())
    tolerance_->setText(record->tolerance ? to_qt(number_text(*record->tolerance)) : "");
  tolerance_->setEnabled(reference != nullptr);
  within_->setText(found.tolerance ? tr("%1 within").arg(to_qt(project::share_within_text(found))) : "");
  QStringList notes;
  for (const std::string& note : notes_on_stale_distances(project, document_.session.item()))
    notes << to_qt(note);
  for (const std::string& note : project.steps.at(record->step)->notes) notes << to_qt(printable(note));
  notes_->setText(notes.join("\n\n"));
  notes_->setVisible(!notes.empty());
}

}  // namespace urchin::ui
