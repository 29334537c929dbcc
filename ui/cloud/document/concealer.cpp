#include "ui/cloud/document/concealer.hpp"

#include "core/text.hpp"
#include "ui/cloud/colours/point_classes.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

Concealer::Concealer(ProjectSession& session, Selector& selector) : session_(session), selector_(selector) {
  connect(&session, &ProjectSession::model_replaced, this, [this] { is_new_model_ = true; });
  connect(&session, &ProjectSession::marks_changed, this, [this] {
    if (!std::exchange(is_new_model_, false)) return;
    const Hidden& hidden = current();
    if (!hidden.rows.empty() || !hidden.classes.empty() || selector_.tally().hidden > 0) apply();
    Q_EMIT changed();
  });
}

Concealer::Hidden& Concealer::current() {
  Hidden& hidden = hidden_[session_.item().id];
  const auto serial = session_.item().find("x")->serial();
  if (hidden.serial != serial) hidden = {serial, {}, {}};
  return hidden;
}

std::set<int> Concealer::hidden_classes() const {
  const auto hidden = hidden_.find(session_.item().id);
  return hidden == hidden_.end() ? std::set<int>() : hidden->second.classes;
}

void Concealer::apply() {
  session_.attempt([this] {
    const Hidden& hidden = current();
    project::RowSet rows = hidden.rows;
    const project::Column* const column = class_column_of(session_.item());
    if (column != nullptr && !hidden.classes.empty()) {
      const Field& field = column->values();
      rows = rows | rows.complement(session_.item().rows()).those_where([&](std::size_t row) {
        return hidden.classes.contains(class_number_of(field.at(row)).value_or(-1));
      });
    }
    RowBits room;
    session_.set_selection(cloud::with_hidden(session_.draft(), rows.leading_bits(room)));
    selector_.inspect(std::nullopt);
  });
}

void Concealer::report() {
  apply();
  Q_EMIT changed();
  const std::size_t hidden = selector_.tally().hidden;
  Q_EMIT session_.said(
      hidden == 0
          ? tr("Every point is shown")
          : tr("%1 hidden, but still in the cloud; Ctrl+H shows them").arg(to_qt(counted(hidden, "point"))));
}

void Concealer::hide_selection() {
  if (session_.attempt([this] { current().rows = current().rows | selector_.rows(); })) report();
}

void Concealer::isolate_selection() {
  if (!session_.attempt([this] { current().rows = selector_.rows().complement(session_.item().rows()); }))
    return;
  selector_.select(cloud::part::All(), cloud::Selecting::subtract);
  report();
}

void Concealer::hide_classes(std::set<int> numbers) {
  if (std::exchange(current().classes, std::move(numbers)) != current().classes) report();
}

void Concealer::show_all() {
  current().rows = {};
  current().classes.clear();
  report();
}

}  // namespace urchin::ui
