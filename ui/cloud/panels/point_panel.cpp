#include "ui/cloud/panels/point_panel.hpp"

#include <QHeaderView>
#include <QtMath>
#include <algorithm>
#include <format>

#include "core/project/contents.hpp"
#include "core/project/distances.hpp"
#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// With all the digits that the file has.
std::string exact_value(const Field& field, std::size_t index) {
  return visit_type(field.type, [&](auto value) {
    std::memcpy(&value, &field.bytes[index * sizeof(value)], sizeof(value));
    return std::format("{}", value);
  });
}

std::string cell_text(const Field& field, std::size_t row) {
  constexpr std::size_t longest_list = 16;
  if (field.is_text()) return printable(field.text_at(row));
  if (!field.list) return exact_value(field, row);
  const std::size_t first = field.list->starts[row];
  const std::size_t count = field.list->starts[row + 1] - first;
  std::string values;
  for (std::size_t index = 0; index < std::min(count, longest_list); ++index)
    values += exact_value(field, first + index) + ' ';
  return count > longest_list ? values + "…" : values;
}

QString degrees_text(float cosine) {
  return QString::number(qRadiansToDegrees(std::acos(std::clamp(cosine, -1.0F, 1.0F))), 'f', 1) + "°";
}

QString change_text(Vec3 now, Vec3 before) {
  return degrees_text(dot(now, before)) + (dot(now, before) < 0 ? PointPanel::tr(", flipped") : QString());
}

QString path_text(const cloud::Path& path) {
  if (path.links.empty())
    return PointPanel::tr("This is the anchor of its tree: the surest point of the largest patch.");
  return PointPanel::tr(
             "Its path through the tree has %1. At the weakest, ringed in pink, the normals differ by %2. It "
             "carries %3.")
      .arg(to_qt(counted(path.links.size(), "link")), degrees_text(path.weakest_cosine),
           to_qt(counted(path.beyond_weakest, "point")));
}

}  // namespace

PointPanel::PointPanel(const CloudDocument& document, CloudView& view)
    : document_(document),
      hint_(paragraph(
          tr("Click a point to see its fields, its neighbours, and why it faces as it does.\n\n"
             "Drag to turn, Shift-drag to move, scroll to zoom, double-click to turn around a point. "
             "F1 lists every key."),
          "muted")),
      path_(paragraph({}, "path")),
      buttons_(new QWidget),
      facts_(new QTreeWidget) {
  auto* row = new QHBoxLayout(buttons_);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(4);
  for (const auto& [tool, name, tip] :
       {std::tuple{Tool::patch, tr("Patch"), tr("Select this point's patch")},
        {Tool::branch, tr("Branch"), tr("Select all that hangs on the weakest link")},
        {Tool::component, tr("Component"), tr("Select all that is connected to this point")}}) {
    auto* button = new QPushButton(name);
    button->setObjectName("select" + name);
    button->setProperty("small", true);
    button->setToolTip(tip);
    button->setFocusPolicy(Qt::TabFocus);
    connect(button, &QPushButton::clicked, &view, [&view, own = tool] { view.select_around_probe(own); });
    row->addWidget(button);
  }
  facts_->setObjectName("facts");
  facts_->setColumnCount(2);
  facts_->setHeaderHidden(true);
  facts_->setRootIsDecorated(false);
  facts_->setUniformRowHeights(true);
  facts_->setTextElideMode(Qt::ElideMiddle);
  facts_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  facts_->setSelectionBehavior(QAbstractItemView::SelectItems);
  hint_->setAlignment(Qt::AlignTop);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(14, 4, 14, 6);
  column->setSpacing(8);
  column->addWidget(hint_, 1);
  column->addWidget(path_);
  column->addWidget(buttons_);
  column->addWidget(facts_, 1);
  connect(&document.selector, &Selector::probe_changed, this, &PointPanel::describe);
  connect(&document.looks, &CloudLooks::similarity_changed, this, &PointPanel::describe);
  describe();
}

void PointPanel::add_fact(const QString& name, const QString& value) {
  auto* item = new QTreeWidgetItem(facts_, {name, value});
  item->setForeground(0, QColor(0x808A9B));
  item->setToolTip(0, plain_tooltip(name));
  item->setToolTip(1, plain_tooltip(value));
}

void PointPanel::describe() {
  const std::shared_ptr<const cloud::Probe>& probe = document_.selector.probe();
  const bool in_tree = probe && probe->component != cloud::no_component;
  facts_->clear();
  hint_->setVisible(!probe);
  facts_->setVisible(probe != nullptr);
  path_->setVisible(in_tree && !document_.looks.shows_similarity());
  buttons_->setVisible(in_tree);
  if (!probe) return;
  if (in_tree) path_->setText(path_text(probe->path));
  add_fact(tr("Row"), QString::number(probe->point.row));
  add_position(probe->point.row);
  add_orientation(*probe);
  add_fields(probe->point.row);
  facts_->resizeColumnToContents(0);
  facts_->setColumnWidth(0, std::min(facts_->columnWidth(0) + 8, 3 * width() / 5));
}

void PointPanel::add_position(std::uint32_t row) {
  const project::Item& item = document_.session.item();
  const cloud::PointCloud stored = project::fields_named(item, cloud::position_names);
  const auto axes = stored.coordinates();
  const project::Position placed = item.transform.of({axes[0]->at(row), axes[1]->at(row), axes[2]->at(row)});
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    add_fact(to_qt(axes[axis]->name),
             to_qt(item.transform.is_identity() ? cell_text(*axes[axis], row)
                                                : std::format("{:.15g}", placed[axis])));
  }
  if (!item.distances) return;
  add_fact(tr("Distance"), distance_text(project::distances_of(item).at(row), 7));
  const std::optional<project::Column>& matches = item.distances->nearest_row;
  if (matches && matches->values().at(row) != nearest::no_match)
    add_fact(tr("Nearest row"), to_qt(cell_text(matches->values(), row)));
}

void PointPanel::add_orientation(const cloud::Probe& probe) {
  const Vec3 normal = probe.plane.normal;
  add_fact(tr("Normal"), probe.plane.defined()
                             ? to_qt(std::format("{:.3f}, {:.3f}, {:.3f}", normal.x, normal.y, normal.z))
                             : tr("None"));
  if (probe.confidence) {
    const bool chosen = cloud::mark::has(probe.marks, cloud::mark::decided);
    add_fact(tr("Confidence"), chosen ? tr("1, your choice") : QString::number(*probe.confidence, 'f', 2));
    if (probe.patch != cloud::no_component) add_fact(tr("Patch"), QString::number(probe.patch));
    if (probe.component != cloud::no_component) add_fact(tr("Component"), QString::number(probe.component));
  }
  if (document_.session.model().analysed())
    add_fact(tr("Neighbours"), QString::number(probe.neighbours.size()));
  if (!probe.plane.defined()) return;
  if (document_.session.model().computed)
    add_fact(tr("Curvature"), QString::number(probe.plane.curvature, 'g', 3));
  const ColourSource& source = document_.looks.source();
  for (const auto& [name, other] :
       {std::pair{tr("From previous"), source.previous}, {tr("From file"), source.as_read}}) {
    const Vec3 before = other ? project::normal_at(*other, probe.point.row) : Vec3{0, 0, 0};
    if (before != Vec3{0, 0, 0}) add_fact(name, change_text(normal, before));
  }
}

void PointPanel::add_fields(std::uint32_t row) {
  const project::Item& item = document_.session.item();
  for (const project::Column& column : item.columns) {
    const auto is_this = [&](std::string_view name) { return item.find(name) == &column; };
    const bool is_listed = std::ranges::any_of(cloud::position_names, is_this) ||
                           std::ranges::any_of(cloud::normal_names, is_this) ||
                           (item.distances && is_this(item.distances->fields.front()));
    if (!is_listed) add_fact(to_qt(printable(column.name())), to_qt(cell_text(column.values(), row)));
  }
}

}  // namespace urchin::ui
