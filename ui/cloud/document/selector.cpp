#include "ui/cloud/document/selector.hpp"

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

Selector::Selector(ProjectSession& session) : session_(session) {
  connect(&session, &ProjectSession::model_replaced, this, [this] {
    probe_.reset();
    tally_ = {};
  });
  connect(&session, &ProjectSession::project_changed, this,
          [this] { inspect(probe_ ? std::optional(probe_->slot) : std::nullopt); });
  connect(&session, &ProjectSession::marks_changed, this, [this] {
    tally_ = {};
    session_.attempt([this] { tally_ = cloud::tally_of(session_.draft()); });
    tally_.deleted = session_.item().deleted.count();  // the model may have been made without some
  });
}

project::RowSet Selector::rows() const { return project::RowSet(cloud::selected_rows(session_.draft())); }

void Selector::inspect(std::optional<std::uint32_t> slot) {
  session_.attempt([&] {
    probe_ = slot ? std::make_shared<const cloud::Probe>(cloud::probe(session_.draft(), *slot)) : nullptr;
    if (probe_ && cloud::mark::has(probe_->marks, cloud::mark::deleted)) probe_.reset();
    Q_EMIT probe_changed();
  });
}

void Selector::select(const cloud::Part& part, cloud::Selecting how) {
  session_.attempt([&] { reselect(cloud::select(session_.draft(), part, how)); });
}

void Selector::reselect(cloud::Draft draft) {
  session_.set_selection(std::move(draft));
  Q_EMIT session_.said(tally_.selected == 0
                           ? tr("Nothing is selected")
                           : tr("%1 selected").arg(to_qt(counted(tally_.selected, "point"))));
}

}  // namespace urchin::ui
