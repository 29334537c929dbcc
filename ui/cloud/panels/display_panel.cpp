#include "ui/cloud/panels/display_panel.hpp"

#include <QAbstractItemView>
#include <QPushButton>
#include <QSettings>
#include <algorithm>
#include <cmath>

#include "core/io/numbers.hpp"
#include "ui/cloud/panels/class_switches.hpp"
#include "ui/parameter_form.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

constexpr int slider_steps = 200;

enum ClipChoice : std::uint8_t { no_clip, facing_me, across_x, across_y, across_z, through_place };

QSlider* slider_between(int lowest, int highest, int value) {
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setRange(lowest, highest);
  slider->setValue(value);
  return slider;
}

}  // namespace

DisplayPanel::DisplayPanel(CloudDocument& document, CloudView& view, const CloudActions& actions)
    : document_(document),
      view_(view),
      actions_(actions),
      colourings_(new QComboBox),
      range_row_(new QWidget),
      low_(new QLineEdit),
      high_(new QLineEdit),
      clip_axes_(new QComboBox),
      clip_position_(slider_between(0, slider_steps, slider_steps / 2)),
      clip_thickness_(slider_between(1, slider_steps, slider_steps)) {
  QVBoxLayout* const column = panel_column(*this);
  auto* rows = new QWidget;
  form_ = parameter_form(*rows);
  add_colour_rows();
  add_point_size();
  add_clip_rows();
  column->addWidget(rows);
  column->addSpacing(2);
  column->addLayout(layer_switches());
  column->addStretch();
}

void DisplayPanel::add_colour_rows() {
  add_form_row(*form_, "colouring", tr("Colour by"), tr("What the points' colours show"), colourings_);
  colourings_->setMaxVisibleItems(24);
  const auto colour_by = [this](const Colouring& colouring) {
    document_.looks.colour_by(colouring);
    QSettings().setValue("cloud/colouring", static_cast<int>(colouring.kind));
    QSettings().setValue("cloud/colouringField", to_qt(colouring.field));
  };
  colour_by({static_cast<Colouring::Kind>(QSettings().value("cloud/colouring").toInt()),
             QSettings().value("cloud/colouringField").toString().toStdString()});
  connect(colourings_, &QComboBox::currentIndexChanged, this,
          [this, colour_by](int index) { colour_by(offered_.at(static_cast<std::size_t>(index))); });
  for (const auto& [action, kind] : {std::pair{actions_.component_colours, Colouring::Kind::component},
                                     {actions_.confidence_colours, Colouring::Kind::confidence},
                                     {actions_.patch_colours, Colouring::Kind::patch}}) {
    connect(action, &QAction::triggered, this,
            [colour_by, own = kind](bool on) { colour_by({on ? own : Colouring::Kind::side}); });
    connect(&document_.looks, &CloudLooks::changed, action, [this, shown = action, own = kind] {
      shown->setChecked(document_.looks.colour_map().colouring.kind == own);
    });
  }

  auto* select = new QPushButton(tr("Select"));
  select->setObjectName("selectRange");
  select->setProperty("small", true);
  select->setToolTip(tr("Select the points whose value is within the range"));
  connect(select, &QPushButton::clicked, this, [this] {
    document_.selector.select(cloud::part::Values{document_.looks.colour_map().values.get(),
                                                  document_.looks.range().low, document_.looks.range().high});
  });
  auto* row = new QHBoxLayout(range_row_);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(4);
  for (QWidget* const widget : std::initializer_list<QWidget*>{low_, high_, select}) {
    widget->setSizePolicy(widget->sizePolicy().horizontalPolicy(), QSizePolicy::Expanding);
    row->addWidget(widget);
  }
  low_->setObjectName("low");
  high_->setObjectName("high");
  for (const QLineEdit* const end : {low_, high_})
    connect(end, &QLineEdit::editingFinished, this, &DisplayPanel::take_range);
  add_form_row(*form_, "range", tr("Range"),
               tr("The values at the two ends of the colours. Empty one for the usual range"), range_row_);

  form_->addRow(new ClassSwitches(document_));

  connect(&document_.looks, &CloudLooks::colourings_changed, this, &DisplayPanel::list_colourings);
  connect(&document_.looks, &CloudLooks::changed, this, &DisplayPanel::show_colouring);
}

void DisplayPanel::list_colourings() {
  if (offered_ == document_.looks.colourings()) return;
  offered_ = document_.looks.colourings();
  const QSignalBlocker quiet(colourings_);
  colourings_->clear();
  for (const Colouring& colouring : offered_) colourings_->addItem(name_of(colouring));
  colourings_->view()->setMinimumWidth(std::min(colourings_->view()->sizeHintForColumn(0) + 24, 640));
  show_colouring();
}

void DisplayPanel::show_colouring() {
  const ColourMap& colour_map = document_.looks.colour_map();
  const QSignalBlocker quiet(colourings_);
  colourings_->setCurrentIndex(
      static_cast<int>(std::ranges::find(offered_, colour_map.colouring) - offered_.begin()));
  colourings_->setToolTip(plain_tooltip(colourings_->currentText()));
  form_->setRowVisible(range_row_, colour_map.has_scale());
  const ValueRange range = document_.looks.range();
  for (const auto& [end, value] : {std::pair{low_, range.low}, {high_, range.high}}) {
    end->setText(
        value_text(colour_map, value, range).replace("e-0", "e-").replace("e+0", "e"));  // room is short
    end->setCursorPosition(0);
  }
}

void DisplayPanel::take_range() {
  if (!low_->isModified() && !high_->isModified()) return;
  std::optional<ValueRange> range;
  if (!low_->text().trimmed().isEmpty() && !high_->text().trimmed().isEmpty()) {
    const auto value_in = [this](const QLineEdit* end) {
      return static_cast<float>(parse_number(end->text().trimmed().toStdString()).value_or(NAN) -
                                document_.looks.colour_map().offset);
    };
    range = {value_in(low_), value_in(high_)};
    if (!std::isfinite(range->low) || !std::isfinite(range->high)) {
      show_colouring();
      Q_EMIT document_.session.failed(tr("A range needs two finite numbers, as in 0.5 and 20."));
      return;
    }
    // The end that was typed pushes the other along, so that either may be typed first.
    if (range->low > range->high) range->low = range->high = low_->isModified() ? range->low : range->high;
  }
  document_.looks.restyle([&range](CloudStyle& style) { style.range = range; });
}

void DisplayPanel::add_point_size() {
  QSlider* const slider = point_size_ = slider_between(-30, 15, QSettings().value("cloud/pointSize").toInt());
  const auto resize_points = [this](int step) {
    QSettings().setValue("cloud/pointSize", step);
    document_.looks.restyle(
        [step](CloudStyle& style) { style.point_scale = std::exp2(static_cast<float>(step) / 10); });
  };
  resize_points(slider->value());
  connect(slider, &QSlider::valueChanged, this, resize_points);
  add_form_row(*form_, "pointSize", tr("Point size"),
               tr("At first, each point is as large as its share of the surface"), slider);
}

void DisplayPanel::add_clip_rows() {
  clip_axes_->addItems(
      {tr("Off"), tr("Facing me"), tr("Across X"), tr("Across Y"), tr("Across Z"), tr("Through a place")});
  add_form_row(*form_, "clipAxis", tr("Clip"), tr("Cut away the side nearer to you, to look inside"),
               clip_axes_);
  add_form_row(*form_, "clipPosition", tr("Position"), tr("Where the cut lies"), clip_position_);
  add_form_row(*form_, "clipThickness", tr("Thickness"), tr("Less than all leaves a slab"), clip_thickness_);
  connect(clip_axes_, &QComboBox::currentIndexChanged, this, &DisplayPanel::choose_clip);
  for (const QSlider* const slider : {clip_position_, clip_thickness_})
    connect(slider, &QSlider::valueChanged, this, &DisplayPanel::apply_clip);
  connect(actions_.clip, &QAction::toggled, this, [this](bool on) {
    if (on == (clip_axes_->currentIndex() == no_clip)) clip_axes_->setCurrentIndex(on ? facing_me : no_clip);
  });
  connect(&view_, &CloudView::clip_requested, this, &DisplayPanel::take_clip);
  choose_clip(no_clip);
}

void DisplayPanel::choose_clip(int index) {
  const Vec3 towards_me = view_.camera().sight().forward * -1;
  const std::array<Vec3, 6> normals{towards_me, towards_me, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, towards_me};
  clip_normal_ = normals.at(static_cast<std::size_t>(index));
  if (dot(clip_normal_, towards_me) < 0) clip_normal_ = clip_normal_ * -1;
  // A section's thinness would surprise in the next cut.
  if (std::exchange(clip_through_, std::nullopt)) {
    clip_position_->setValue(slider_steps / 2);
    clip_thickness_->setValue(slider_steps);
  }
  if (index == through_place) clip_through_ = view_.world_pose().pivot;
  for (QSlider* const slider : {clip_position_, clip_thickness_})
    form_->setRowVisible(slider, index != no_clip);
  actions_.clip->setChecked(index != no_clip);
  apply_clip();
}

void DisplayPanel::take_clip(const std::optional<Clip>& clip) {
  if (!clip) {
    clip_axes_->setCurrentIndex(no_clip);
    return;
  }
  const auto step_of = [](float share) { return static_cast<int>(std::lround(share * slider_steps)); };
  set_sliders({point_size_->value(), through_place, clip->normal, step_of(clip->position),
               step_of(std::sqrt(clip->thickness)), clip->through});
}

void DisplayPanel::apply_clip() {
  const auto share = [](const QSlider* slider) { return static_cast<float>(slider->value()) / slider_steps; };
  const Clip clip{clip_normal_, share(clip_position_), share(clip_thickness_) * share(clip_thickness_),
                  clip_through_};
  view_.set_clip(clip_axes_->currentIndex() == no_clip ? std::nullopt : std::optional(clip));
}

DisplayPanel::Sliders DisplayPanel::sliders() const {
  return {point_size_->value(),    clip_axes_->currentIndex(), clip_normal_,
          clip_position_->value(), clip_thickness_->value(),   clip_through_};
}

void DisplayPanel::set_sliders(const Sliders& sliders) {
  point_size_->setValue(sliders.point_size);
  clip_axes_->setCurrentIndex(std::clamp<int>(sliders.clip_axis, no_clip, through_place));
  clip_position_->setValue(sliders.clip_position);
  clip_thickness_->setValue(sliders.clip_thickness);
  clip_through_ = sliders.clip_through;
  if (sliders.clip_normal != Vec3{0, 0, 0}) clip_normal_ = sliders.clip_normal;
  apply_clip();
}

QLayout* DisplayPanel::layer_switches() {
  auto* column = new QVBoxLayout;
  column->setSpacing(5);
  for (const auto& [action, colour, shown] :
       {std::tuple{actions_.points, cloud_colours::front, &CloudStyle::points},
        {actions_.normals, cloud_colours::normal, &CloudStyle::normals},
        {actions_.links, cloud_colours::link, &CloudStyle::links},
        {actions_.tree, cloud_colours::tree, &CloudStyle::tree},
        {actions_.doubtful_links, cloud_colours::doubtful, &CloudStyle::doubtful_links}}) {
    column->addWidget(switch_for(*action, plain_name(*action), colour));
    follow_switch(*action, *this, [this, member = shown](bool on) {
      document_.looks.restyle([=](CloudStyle& style) { style.*member = on; });
    });
  }
  column->addWidget(switch_for(*actions_.eye_dome, plain_name(*actions_.eye_dome), QColor(0x566070)));
  return column;
}

}  // namespace urchin::ui
