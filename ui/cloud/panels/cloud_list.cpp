#include "ui/cloud/panels/cloud_list.hpp"

#include <QHeaderView>
#include <QMenu>
#include <QMouseEvent>
#include <format>

#include "core/cloud/coordinate_system.hpp"
#include "core/text.hpp"
#include "ui/cloud/colours/cloud_style.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

enum ListColumn : std::uint8_t { name_column, size_column };

project::ItemId id_of(const QTreeWidgetItem& row) { return row.data(name_column, Qt::UserRole).toUInt(); }

QString tip_for(const project::Item& item) {
  QStringList lines{to_qt(printable(item.name))};
  if (!item.source.is_sample && item.source.path.has_filename())
    lines << CloudList::tr("From %1").arg(to_qt(printable(item.source.path.string())));
  lines << CloudList::tr("Coordinate system: %1")
               .arg(item.header.crs.empty() ? CloudList::tr("not given")
                                            : to_qt(cloud::crs_name(item.header)));
  if (item.transform.is_identity()) return plain_tooltip(lines.join('\n'));
  lines << CloudList::tr("Transform:");
  for (std::size_t row = 0; row < 3; ++row) {
    const std::span entries = std::span(item.transform.matrix).subspan(4 * row, 4);
    lines << to_qt(
        std::format("{:.6g}  {:.6g}  {:.6g}  {:.12g}", entries[0], entries[1], entries[2], entries[3]));
  }
  return plain_tooltip(lines.join('\n'));
}

}  // namespace

CloudList::CloudList(ProjectSession& session, const CloudActions& actions)
    : session_(session), actions_(actions) {
  setObjectName("clouds");
  setColumnCount(2);
  setHeaderHidden(true);
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setAllColumnsShowFocus(true);
  setTextElideMode(Qt::ElideMiddle);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setEditTriggers(NoEditTriggers);
  setContextMenuPolicy(Qt::CustomContextMenu);
  setFocusPolicy(Qt::TabFocus);  // a click leaves the keys with the view
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(name_column, QHeaderView::Stretch);
  header()->setSectionResizeMode(size_column, QHeaderView::ResizeToContents);

  connect(&session, &ProjectSession::project_changed, this, &CloudList::list_clouds);
  connect(this, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* row) { take_edit(*row); });
  connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
    if (selectedItems().empty() || session_.busy()) {
      list_clouds();
      return;
    }
    Visibility wanted = session_.visibility();
    wanted.current = id_of(*selectedItems().front());
    wanted.hidden.erase(wanted.current);
    session_.show(wanted);
  });
  connect(this, &QTreeWidget::itemDoubleClicked, this, &CloudList::fit_requested);
  connect(this, &QWidget::customContextMenuRequested, this, &CloudList::show_menu);
  connect(actions.rename, &QAction::triggered, this, [this] {
    if (auto* const dock = parentWidget()) dock->show();
    editItem(currentItem(), name_column);
  });
}

QItemSelectionModel::SelectionFlags CloudList::selectionCommand(const QModelIndex& index,
                                                                const QEvent* event) const {
  const auto* const click = dynamic_cast<const QMouseEvent*>(event);
  const int box_width = style()->pixelMetric(QStyle::PM_IndicatorWidth, nullptr, this) + 8;
  if (click != nullptr && click->position().x() < box_width) return QItemSelectionModel::NoUpdate;
  return QTreeWidget::selectionCommand(index, event);
}

void CloudList::list_clouds() {
  if (!session_.is_open()) return;
  const QSignalBlocker quiet(this);
  const auto& items = session_.project().items;
  while (topLevelItemCount() > std::ssize(items)) delete topLevelItem(topLevelItemCount() - 1);
  for (int place = 0; place < std::ssize(items); ++place) {
    const project::Item& item = *items[static_cast<std::size_t>(place)];
    QTreeWidgetItem* const row =
        place < topLevelItemCount() ? topLevelItem(place) : new QTreeWidgetItem(this);
    const bool is_current = item.id == session_.visibility().current;
    row->setFlags(row->flags() | Qt::ItemIsEditable);
    row->setData(name_column, Qt::UserRole, item.id);
    row->setText(name_column, to_qt(printable(item.name)));
    row->setCheckState(name_column, session_.is_shown(item.id) ? Qt::Checked : Qt::Unchecked);
    row->setIcon(name_column, swatch(is_current ? cloud_colours::front : cloud_colours::of_item(item.id)));
    row->setText(size_column, to_qt(grouped(item.kept_rows())));
    row->setTextAlignment(size_column, Qt::AlignRight | Qt::AlignVCenter);
    row->setForeground(size_column, QColor(0x808A9B));
    for (const int column : {name_column, size_column}) row->setToolTip(column, tip_for(item));
    if (is_current)
      setCurrentItem(row, name_column, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  }
  constexpr int most_without_scrolling = 5;
  setMinimumHeight(std::min(topLevelItemCount(), most_without_scrolling) * sizeHintForRow(0) + 4);
}

void CloudList::take_edit(const QTreeWidgetItem& row) {
  const auto item = session_.project().find(id_of(row));
  const bool shown = row.checkState(name_column) == Qt::Checked;
  if (item && !session_.busy() && shown != session_.is_shown(item->id)) {
    Visibility wanted = session_.visibility();
    if (shown) {
      wanted.hidden.erase(item->id);
    } else {
      wanted.hidden.insert(item->id);
    }
    // The tools should work on something that can be seen.
    for (const auto& other : session_.project().items) {
      if (wanted.hidden.contains(wanted.current) && !wanted.hidden.contains(other->id))
        wanted.current = other->id;
    }
    session_.show(wanted);
  } else if (item && !session_.busy()) {
    session_.attempt([&] {
      session_.perform(project::call_of("rename", {{"name", row.text(name_column).toStdString()}}),
                       {item->id});
    });
  }
  if (!session_.busy()) list_clouds();
}

void CloudList::show_menu(QPoint place) {
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addActions({actions_.rename, actions_.duplicate, actions_.remove});
  menu->addSeparator();
  menu->addMenu(actions_.reference_menu);
  menu->popup(viewport()->mapToGlobal(place));
}

}  // namespace urchin::ui
