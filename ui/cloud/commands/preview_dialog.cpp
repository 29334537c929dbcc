#include "ui/cloud/commands/preview_dialog.hpp"

#include <QLineEdit>
#include <cmath>

#include "core/project/contents.hpp"
#include "core/text.hpp"
#include "gpu/project/command_text.hpp"
#include "gpu/project/option_values.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// To about a ten-thousandth of its size, and never smaller.
QString text_of(const BoxHandles::Corners& box) {
  const double size = std::max({box[1][0] - box[0][0], box[1][1] - box[0][1], box[1][2] - box[0][2], 1e-9});
  const int decimals = std::max(3 - static_cast<int>(std::floor(std::log10(size))), 0);
  const double factor = std::pow(10, decimals);
  QStringList numbers;
  for (const double low : box[0])
    numbers << QString::number(std::floor(low * factor) / factor, 'f', decimals);
  for (const double high : box[1])
    numbers << QString::number(std::ceil(high * factor) / factor, 'f', decimals);
  return numbers.join(", ");
}

/// One line for each cloud, where there are several. Their findings are then named as "CLOUD: NAME".
QString text_of(const std::vector<project::Finding>& findings) {
  QString text;
  QString last_cloud;
  for (const project::Finding& finding : findings) {
    const QString cloud = to_qt(printable(finding.name)).section(": ", 0, -2);
    const QString name = to_qt(printable(finding.name)).section(": ", -1);
    if (!text.isEmpty()) text += cloud == last_cloud ? " · " : "\n";
    if (cloud != std::exchange(last_cloud, cloud)) text += cloud + ": ";
    if (finding.text == "yes") {
      text += name;
    } else {
      text += finding.text == "no" ? PreviewDialog::tr("not %1").arg(name)
                                   : name + ' ' + to_qt(printable(finding.text));
    }
  }
  if (last_cloud.isEmpty() && !text.isEmpty()) text[0] = text[0].toUpper();
  return text;
}

}  // namespace

PreviewDialog::PreviewDialog(CloudView& view, const project::Declaration& declaration,
                             ProjectSession& session)
    : OperationDialog(view.window(), declaration, session),
      view_(view),
      trial_(session),
      outcome_(paragraph({}, "outcome")) {
  const auto unset = declaration.make();
  for (const project::Option& option : unset->options()) {
    if (option.form == project::box_form) offer_box(std::string(option.name));
    if (option.form == project::pair_form) offer_pairs(std::string(option.name));
  }
  add_part(outcome_);
  connect(this, &OperationDialog::changed, this, &PreviewDialog::propose);
  connect(&trial_, &Trial::ended, this, &PreviewDialog::report);
  connect(&trial_, &Trial::overtaken, this, &QDialog::accept);
  propose();
  if (!trial_.is_pending()) show_fault({});  // nothing has been typed yet
  move(view.mapToGlobal(
      QPoint(std::max(-minimumWidth() - 4, 12 - view.mapTo(view.window(), QPoint()).x()), 120)));
}

void PreviewDialog::offer_box(const std::string& option) {
  auto* handles = new BoxHandles(view_, this);
  auto* line = form().findChild<QLineEdit*>(to_qt(option));
  connect(line, &QLineEdit::textChanged, handles, [handles](const QString& text) {
    const std::vector<double> numbers = project::finite_numbers_in(text.toStdString());
    BoxHandles::Corners box{};
    for (std::size_t axis = 0; axis < 3 && numbers.size() == 6; ++axis)
      std::tie(box[0][axis], box[1][axis]) = std::minmax(numbers[axis], numbers[axis + 3]);
    if (!handles->is_held()) handles->show(numbers.size() == 6 ? std::optional(box) : std::nullopt);
  });
  connect(handles, &BoxHandles::dragged, line, [line](const BoxHandles::Corners& box) {
    line->setText(text_of(box));
    line->setCursorPosition(0);
  });
  connect(this, &QDialog::finished, handles, [handles] { handles->show(std::nullopt); });
  Notes on_faces;  // which are of no use here
  const project::Item& item = session().item();
  if (item.kept_rows() == 0) return;
  const cloud::FiniteBounds bounds = finite_bounds(
      measurable(without_deleted(project::placed_points(item), item, on_faces), cloud::no_stretch));
  Q_EMIT handles->dragged({bounds.low, bounds.high});
  view_.frame_box(bounds.low, bounds.high);
}

void PreviewDialog::offer_pairs(const std::string& option) {
  pick_ = new QPushButton(tr("Pick three pairs of points"));
  pick_->setObjectName("pickPairs");
  pick_->setCheckable(true);
  pick_->setAutoDefault(false);
  add_part(pick_);
  connect(pick_, &QPushButton::toggled, this, [this, option](bool on) {
    if (!on) {
      picker_.reset();
      propose();
      return;
    }
    trial_.withdraw();
    const project::Operands clouds = operands();
    if (!clouds.reference) return;
    Visibility visibility{clouds.item, session().visibility().hidden};
    for (const project::ItemId id : {clouds.item, clouds.reference->id}) visibility.hidden.erase(id);
    if (!session().busy()) session().show(visibility, [&view = view_] { view.fit(); });
    picker_ = std::make_unique<PairPicker>(view_, clouds.item, clouds.reference->id);
    connect(
        picker_.get(), &PairPicker::picked, this, [this, option] { follow_picks(option); },
        Qt::QueuedConnection);
    follow_picks(option);
  });
  connect(this, &QDialog::finished, this, [this] { picker_.reset(); });
}

void PreviewDialog::follow_picks(const std::string& option) {
  if (!picker_) return;
  const std::vector<project::Position> places = picker_->places();
  const project::Operands clouds = operands();
  const auto next = places.size() % 2 == 0 ? session().project().find(clouds.item) : clouds.reference;
  if (places.size() < 6 && next) {
    outcome_->setText((places.size() % 2 == 0 ? tr("Pair %1 of 3: click a clear spot on %2.")
                                              : tr("Pair %1 of 3: click the same spot on %2."))
                          .arg(places.size() / 2 + 1)
                          .arg(to_qt(printable(next->name))));
    show_fault({});
    return;
  }
  form().findChild<QLineEdit*>(to_qt(option))->clear();
  form().list(option, {});
  for (std::size_t index = 1; index < places.size(); index += 2)
    form().show_argument(
        {option, project::text_of(places[index - 1]) + ':' + project::text_of(places[index])});
  pick_->setChecked(false);
}

void PreviewDialog::propose() {
  if (picker_) return;
  const std::optional<project::Call> call = checked_call();
  outcome_->setText(call ? tr("Working…") : QString());
  if (!call) {
    trial_.withdraw();
    return;
  }
  project::Operands clouds = operands();
  if (std::ranges::count(call->arguments, "pair", &project::Argument::name) > 0) clouds.others.clear();
  trial_.propose(*call, std::move(clouds));
}

void PreviewDialog::report(const QString& failure) {
  const project::Step* const step = trial_.step();
  if (std::exchange(is_submitted_, false) && step != nullptr) {
    submit();
    return;
  }
  QStringList notes;
  if (step != nullptr) {
    for (const std::string& note : step->notes) notes << to_qt(printable(note));
  }
  outcome_->setText(step != nullptr ? text_of(step->findings) : QString());
  if (step != nullptr && step->reference != project::no_item) view_.fit();  // clouds have moved
  show_fault(failure.isEmpty() ? notes.join("\n\n") : failure);
}

void PreviewDialog::submit() {
  if (picker_ || !checked_call()) return;
  if (!trial_.is_pending() && trial_.step() != nullptr) {
    Q_EMIT session().said(to_qt(printable(trial_.step()->title)));
    accept();
    return;
  }
  if (!trial_.is_pending()) propose();
  is_submitted_ = true;
}

void PreviewDialog::reject() {
  trial_.withdraw();
  OperationDialog::reject();
}

}  // namespace urchin::ui
