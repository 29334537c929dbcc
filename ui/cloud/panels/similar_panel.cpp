#include "ui/cloud/panels/similar_panel.hpp"

#include <QApplication>
#include <cmath>

#include "core/io/numbers.hpp"
#include "core/text.hpp"
#include "ui/parameter_form.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

constexpr int radius_steps = 40;

QWidget* slider_with(QSlider* slider, QWidget* figure) {
  auto* both = new QWidget;
  auto* row = new QHBoxLayout(both);
  row->setContentsMargins(0, 0, 0, 0);
  figure->setFixedSize(4 * figure->fontMetrics().height(), figure->fontMetrics().height() + 10);
  row->addWidget(slider, 1);
  row->addWidget(figure);
  return both;
}

QPushButton* small_button(const QString& text, const char* name, const QString& tip) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setProperty("small", true);
  button->setToolTip(tip);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

}  // namespace

SimilarPanel::SimilarPanel(CloudDocument& document, ShapeFinder& finder, CloudView& view)
    : document_(document),
      finder_(finder),
      radius_slider_(new QSlider(Qt::Horizontal)),
      radius_(new QLineEdit),
      threshold_(new QSlider(Qt::Horizontal)),
      percentage_(plain_label({})),
      invitation_(paragraph(
          tr("With Find Similar, click a bolt, an edge or a dent. The radius should reach a little past it."),
          "muted")),
      findings_(new QWidget),
      summary_(paragraph({}, "similarSummary")),
      places_(figure_table({tr("Place"), tr("Similarity")}, "places")) {
  QPushButton* const select = small_button(
      tr("Select"), "selectSimilar", tr("Select the points that are at least this similar; Ctrl adds them"));
  QPushButton* const close =
      small_button(tr("Close"), "closeSimilar", tr("Leave the heatmap, and free its memory"));
  auto* row = new QHBoxLayout;
  row->setSpacing(4);
  row->addWidget(summary_, 1);
  row->addWidget(select);
  row->addWidget(close);
  auto* found = new QVBoxLayout(findings_);
  found->setContentsMargins(0, 0, 0, 0);
  found->setSpacing(2);
  found->addLayout(row);
  found->addWidget(places_, 1);
  invitation_->setAlignment(Qt::AlignTop);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(14, 4, 14, 0);
  column->addWidget(make_form());
  column->addWidget(invitation_, 1);
  column->addWidget(findings_, 1);

  connect(select, &QPushButton::clicked, this, [this] {
    const bool adds = QApplication::keyboardModifiers().testFlag(Qt::ControlModifier);
    document_.selector.select(cloud::part::Values{&document_.looks.similarity()->similarities,
                                                  static_cast<float>(threshold_->value()), 100},
                              adds ? cloud::Selecting::add : cloud::Selecting::replace);
  });
  connect(close, &QPushButton::clicked, &finder, &ShapeFinder::close);
  connect(places_, &QTreeWidget::itemSelectionChanged, this, [this, &view] {
    if (places_->selectedItems().empty()) return;
    const cloud::ShapeSimilarity& similarity = *document_.looks.similarity();
    const cloud::Place& place = similarity.places.at(
        static_cast<std::size_t>(places_->indexOfTopLevelItem(places_->selectedItems().front())));
    view.visit(place, similarity.radius);
    document_.selector.inspect(place.slot);
  });
  connect(&document.looks, &CloudLooks::similarity_changed, this, &SimilarPanel::list_places);
  list_places();
}

QWidget* SimilarPanel::make_form() {
  auto* rows = new QWidget;
  QFormLayout& form = *parameter_form(*rows);
  form.setVerticalSpacing(2);
  radius_->setObjectName("shapeRadius");
  radius_slider_->setRange(0, radius_steps);
  radius_slider_->setPageStep(2);
  radius_slider_->setTracking(false);
  add_form_row(form, "radiusRow", tr("Radius"),
               tr("How far around a point its shape is measured, in the cloud's units"),
               slider_with(radius_slider_, radius_));
  threshold_->setObjectName("threshold");
  threshold_->setRange(1, 100);
  threshold_->setValue(document_.looks.style().least_similarity);
  percentage_->setIndent(5);
  add_form_row(form, "thresholdRow", tr("At least"),
               tr("100% is the same shape; 0% is about as unlike it as most of the cloud"),
               slider_with(threshold_, percentage_));

  connect(radius_slider_, &QSlider::sliderMoved, this, [this](int step) {
    radius_->setText(distance_text(radius_at(step) * document_.session.local().unit, 3));
  });
  connect(radius_slider_, &QSlider::valueChanged, this,
          [this](int step) { finder_.set_radius(radius_at(step)); });
  connect(radius_, &QLineEdit::editingFinished, this, &SimilarPanel::take_radius);
  connect(&finder_, &ShapeFinder::radius_changed, this, &SimilarPanel::show_radius);
  connect(threshold_, &QSlider::valueChanged, this, [this](int least) {
    document_.looks.restyle([least](CloudStyle& style) { style.least_similarity = least; });
    list_places();
  });
  return rows;
}

float SimilarPanel::radius_at(int step) const {
  const cloud::ShapeRadii& radii = finder_.radii();
  return radii.least * std::pow(radii.most / radii.least, static_cast<float>(step) / radius_steps);
}

void SimilarPanel::show_radius() {
  const cloud::ShapeRadii& radii = finder_.radii();
  const QSignalBlocker quiet(radius_slider_);
  const float share =
      std::log(finder_.radius() / radii.least) / std::max(std::log(radii.most / radii.least), 1.0F);
  radius_slider_->setValue(qRound(radius_steps * share));
  radius_->setText(distance_text(finder_.radius() * document_.session.local().unit, 3));
  radius_->setCursorPosition(0);
}

void SimilarPanel::take_radius() {
  if (!radius_->isModified()) return;
  const double unit = document_.session.local().unit;
  const double radius = parse_number(radius_->text().trimmed().toStdString()).value_or(0) / unit;
  const cloud::ShapeRadii& radii = finder_.radii();
  // The limits are shown to three digits, and may be typed as shown.
  if (radius >= 0.99 * radii.least && radius <= 1.01 * radii.most) {
    finder_.set_radius(static_cast<float>(radius));
    return;
  }
  show_radius();
  Q_EMIT document_.session.failed(
      tr("For this cloud, a shape's radius is a number from %1 to %2.")
          .arg(distance_text(radii.least * unit, 3), distance_text(radii.most * unit, 3)));
}

void SimilarPanel::list_places() {
  const std::shared_ptr<const cloud::ShapeSimilarity>& similarity = document_.looks.similarity();
  const QSignalBlocker quiet(places_);
  percentage_->setText(tr("%1%").arg(threshold_->value()));
  invitation_->setVisible(!similarity);
  findings_->setVisible(similarity != nullptr);
  places_->clear();
  if (!similarity) return;
  std::size_t count = 0;
  for (const cloud::Place& place : similarity->places) {
    if (place.similarity < static_cast<float>(threshold_->value())) break;
    ++count;
    add_figure_row(*places_, {count == 1 ? tr("Picked") : QString::number(count),
                              tr("%1%").arg(std::floor(place.similarity))});
  }
  summary_->setText(count == cloud::ShapeSimilarity::most_places ? tr("The best %1").arg(count)
                                                                 : to_qt(counted(count, "place")));
}

}  // namespace urchin::ui
