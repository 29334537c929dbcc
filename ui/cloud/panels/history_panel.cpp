#include "ui/cloud/panels/history_panel.hpp"

#include <algorithm>
#include <format>

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

QString tip_for(const project::Step& step) {
  std::string tip = printable(step.title) + '\n' + printable(step.item_name);
  for (const auto& [name, text] : step.arguments)
    tip += std::format("\n{}: {}", printable(name), printable(text));
  for (const auto& [name, text] : step.findings)
    tip += std::format("\n{}: {}", printable(name), printable(text));
  return plain_tooltip(to_qt(tip).left(1000));
}

}  // namespace

HistoryPanel::HistoryPanel(ProjectSession& session) : session_(session) {
  setObjectName("history");
  setUniformItemSizes(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFocusPolicy(Qt::TabFocus);
  setMinimumHeight(2 * fontMetrics().height());
  connect(&session, &ProjectSession::project_changed, this, &HistoryPanel::list_steps);
  connect(this, &QListWidget::currentRowChanged, this, &HistoryPanel::go_to_step);
}

void HistoryPanel::list_steps() {
  if (!session_.is_open()) return;
  const QSignalBlocker quiet(this);
  const project::Project& latest = session_.history().versions().back();
  const auto taken = std::ssize(session_.project().steps);
  while (count() > std::ssize(latest.steps)) delete takeItem(count() - 1);
  for (int place = 0; place < std::ssize(latest.steps); ++place) {
    const project::Step& step = *latest.steps[static_cast<std::size_t>(place)];
    QListWidgetItem* const row = place < count() ? item(place) : new QListWidgetItem(this);
    row->setText(to_qt(step.caption(latest.last_id > 1)));
    row->setToolTip(tip_for(step));
    row->setForeground(place < taken ? QBrush() : QBrush(QColor(0x808A9B)));
  }
  setCurrentRow(static_cast<int>(taken) - 1);
}

void HistoryPanel::go_to_step(int row) {
  const std::vector<project::Project>& versions = session_.history().versions();
  if (row >= 0 && !session_.busy()) {
    const auto version =
        std::ranges::find_if(versions, [row](const auto& one) { return std::ssize(one.steps) > row; });
    session_.go_to(static_cast<std::size_t>(version - versions.begin()));
    if (std::ssize(version->steps) > row + 1) {
      Q_EMIT session_.said(version == versions.begin()
                               ? tr("The project cannot go back that far: only its later versions are kept")
                               : tr("Those steps were taken together, and are undone together"));
    }
  }
  // Not within the click, which would choose its row again.
  if (!session_.busy()) QMetaObject::invokeMethod(this, &HistoryPanel::list_steps, Qt::QueuedConnection);
}

}  // namespace urchin::ui
