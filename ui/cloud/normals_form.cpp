#include "ui/cloud/normals_form.hpp"

#include <QComboBox>
#include <QFormLayout>

#include "core/cloud/formats.hpp"
#include "ui/cloud/command_text.hpp"
#include "ui/dialogs.hpp"
#include "ui/parameter_form.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

std::string text_in(const QLineEdit& line) { return line.text().trimmed().toStdString(); }

QString text_if_any(const std::optional<std::array<double, 3>>& vector) {
  return vector ? to_qt(text_of(*vector)) : QString();
}

}  // namespace

NormalsForm::NormalsForm()
    : form_(parameter_form(*this)),
      hints_(new QToolButton),
      viewpoint_(new QLineEdit),
      viewpoints_(new QLineEdit),
      up_(new QLineEdit),
      pins_(new QLineEdit) {
  for (const Parameter& parameter : parameters_of(options_)) add_parameter_row(*form_, parameter);
  add_form_row(*form_, "pins", tr("Pins"),
               tr("Normals to fix, which all that is connected to them follows: a row, counted from 0, and a "
                  "direction, as in 12:0,0,1; 340:-1,0,0. Or click a point and press Pin"),
               pins_);
  add_backend_row(*form_, backend_, "cloud", [] {});  // like the others, it waits for Compute
  add_hint_rows();
  pins_->setMaxLength(1 << 24);
  pins_->setPlaceholderText(tr("row: x, y, z; …"));
  for (const QLineEdit* const line : {viewpoint_, viewpoints_, up_, pins_})
    connect(line, &QLineEdit::returnPressed, this, &NormalsForm::submitted);
  connect(findChild<QComboBox*>("orient"), &QComboBox::currentIndexChanged, this,
          &NormalsForm::unfold_given_hints);
  connect(hints_, &QToolButton::toggled, this, &NormalsForm::show_relevant_rows);
  show_relevant_rows();
}

void NormalsForm::add_hint_rows() {
  hints_->setObjectName("hints");
  hints_->setText(tr("What you know of the scan"));
  hints_->setCheckable(true);
  hints_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  hints_->setIconSize({10, 10});
  form_->addRow(hints_);
  add_parameter_row(*form_, cloud::seen_from_parameter(options_.seen_from));
  add_form_row(*form_, "viewpoint", tr("Viewpoint"),
               tr("A place where the scanner stood, in the cloud's coordinates"), viewpoint_);
  add_form_row(*form_, "viewpoints", tr("Viewpoints"),
               tr("A file of the scanner's stations or its trajectory, in any cloud format"), viewpoints_);
  add_form_row(*form_, "up", tr("Up"), tr("The vertical, in the cloud's coordinates"), up_);
  viewpoint_->setPlaceholderText("x, y, z");
  viewpoints_->setPlaceholderText(tr("a file"));
  up_->setPlaceholderText("x, y, z");
  QAction* const browse = viewpoints_->addAction(line_icon("open"), QLineEdit::TrailingPosition);
  browse->setObjectName("chooseViewpoints");
  browse->setToolTip(tr("Choose the file"));
  connect(browse, &QAction::triggered, this, [this] {
    QStringList extensions;
    for (const std::string_view extension : cloud::readable_extensions()) extensions << to_qt(extension);
    ask_which_to_open(
        *this, tr("Viewpoints"), folder_, {name_filter(tr("Point clouds"), extensions)},
        [this](const std::filesystem::path& path) { viewpoints_->setText(to_qt(path.string())); });
  });
}

void NormalsForm::show_relevant_rows() {
  const cloud::Orientation mode = options_.orientation;
  const bool automatic = mode == cloud::Orientation::automatic;
  const bool unfolded = automatic && hints_->isChecked();
  hints_->setIcon(line_icon(unfolded ? "down" : "right"));
  form_->setRowVisible(pins_, mode != cloud::Orientation::none);
  form_->setRowVisible(hints_, automatic);
  form_->setRowVisible(findChild<QComboBox*>("seen-from"), unfolded);
  form_->setRowVisible(viewpoint_, unfolded || mode == cloud::Orientation::viewpoint);
  form_->setRowVisible(viewpoints_, unfolded);
  form_->setRowVisible(up_, unfolded || mode == cloud::Orientation::up);
}

/// Or a place that was typed for another orientation would count unseen.
void NormalsForm::unfold_given_hints() {
  if (options_.orientation == cloud::Orientation::automatic &&
      !(text_in(*viewpoint_) + text_in(*up_)).empty())
    hints_->setChecked(true);
  show_relevant_rows();
}

cloud::NormalsOptions NormalsForm::options() const {
  cloud::NormalsOptions options = options_;
  const cloud::Orientation mode = options.orientation;
  const bool automatic = mode == cloud::Orientation::automatic;
  if (!automatic) options.seen_from = cloud::SeenFrom::unknown;
  if (mode == cloud::Orientation::viewpoint || (automatic && !text_in(*viewpoint_).empty()))
    options.viewpoint = cloud::parse_viewpoint(text_in(*viewpoint_));
  if (automatic && !text_in(*viewpoints_).empty())
    options.viewpoints = {.file = std::filesystem::absolute(folder_ / text_in(*viewpoints_)).string()};
  if ((automatic || mode == cloud::Orientation::up) && !text_in(*up_).empty())
    options.up = cloud::parse_up(text_in(*up_));
  if (mode == cloud::Orientation::none) return options;
  for (const QString& pin : pins_->text().split(';')) {
    if (!pin.trimmed().isEmpty()) options.pins.push_back(cloud::parse_pin(pin.trimmed().toStdString()));
  }
  return options;
}

void NormalsForm::show_pins(const std::vector<cloud::Pin>& pins) {
  QStringList texts;
  for (const cloud::Pin& pin : pins) texts << to_qt(text_of(pin));
  pins_->setText(texts.join("; "));
  pins_->setCursorPosition(0);
}

void NormalsForm::show_seen_from(cloud::SeenFrom word) {
  show_parameter(*this, cloud::seen_from_parameter(word));
}

void NormalsForm::show_options(const std::optional<cloud::NormalsOptions>& options,
                               const std::filesystem::path& folder) {
  folder_ = folder;
  cloud::NormalsOptions shown =
      options.value_or(cloud::NormalsOptions{.k = options_.k, .orientation = options_.orientation});
  if (shown.orientation == cloud::Orientation::automatic || shown.viewpoint)
    viewpoint_->setText(text_if_any(shown.viewpoint));
  up_->setText(text_if_any(shown.up));
  viewpoints_->setText(shown.viewpoints ? to_qt(shown.viewpoints->file) : QString());
  show_seen_from(shown.seen_from);
  for (const Parameter& parameter : parameters_of(shown)) show_parameter(*this, parameter);
  if (!options || shown.orientation != cloud::Orientation::none) show_pins(shown.pins);
}

}  // namespace urchin::ui
