#include "ui/cloud/panels/region_table.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.hpp"
#include "ui/cloud/colours/cloud_style.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

double figure_of(const cloud::Region& region, int column) {
  return std::array<double, RegionTable::column_count>{static_cast<double>(region.number),
                                                       static_cast<double>(region.points), region.confidence,
                                                       static_cast<double>(region.seam)}
      .at(static_cast<std::size_t>(column));
}

constexpr Qt::Alignment figures_alignment = Qt::AlignRight | Qt::AlignVCenter;

}  // namespace

void RegionTable::set_regions(std::vector<cloud::Region> regions) {
  beginResetModel();
  regions_ = std::move(regions);
  const double sign = order_ == Qt::AscendingOrder ? 1 : -1;
  const auto key = [this, sign](const cloud::Region& region) { return sign * figure_of(region, sorted_by_); };
  if (!std::ranges::is_sorted(regions_, {}, key)) std::ranges::stable_sort(regions_, {}, key);
  endResetModel();
}

void RegionTable::set_doubtful(const std::vector<std::uint32_t>& regions) {
  doubtful_.assign(regions.empty() ? 0 : std::size_t{std::ranges::max(regions)} + 1, false);
  for (const std::uint32_t region : regions) doubtful_[region] = true;
}

bool RegionTable::is_doubtful(std::uint32_t region) const {
  return region < doubtful_.size() && doubtful_[region];
}

void RegionTable::sort(int column, Qt::SortOrder order) {
  sorted_by_ = column;
  order_ = order;
  set_regions(regions_);
}

int RegionTable::row_of(std::uint32_t region) const {
  const auto found = std::ranges::find(regions_, region, &cloud::Region::number);
  return found == regions_.end() ? -1 : static_cast<int>(found - regions_.begin());
}

int RegionTable::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(regions_.size());
}
int RegionTable::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : column_count; }

QVariant RegionTable::data(const QModelIndex& index, int role) const {
  const cloud::Region& region = at(index.row());
  if (role == Qt::TextAlignmentRole) return QVariant::fromValue(figures_alignment);
  if (role == Qt::ForegroundRole && is_doubtful(region.number))
    return shades().dark ? cloud_colours::doubtful.lighter(125) : cloud_colours::doubtful.darker(135);
  if (role != Qt::DisplayRole) return {};
  if (index.column() == confidence) return QString::number(region.confidence, 'f', 2);
  const auto figure = static_cast<std::size_t>(figure_of(region, index.column()));
  return index.column() == number ? QString::number(figure) : to_qt(grouped(figure));
}

QVariant RegionTable::headerData(int section, Qt::Orientation orientation, int role) const {
  const std::array names{tr("No."), tr("Points"), tr("Confidence"), tr("Seam")};
  const std::array tips{tr("Counted from 0"), tr("Those that are not deleted"),
                        tr("The mean, from 0 to 1. A side that you chose counts as 1"),
                        tr("Its points that a neighbour contradicts")};
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::TextAlignmentRole) return QVariant::fromValue(figures_alignment);
  if (role == Qt::ToolTipRole) return tips.at(static_cast<std::size_t>(section));
  const QString arrow = order_ == Qt::AscendingOrder ? "▴ " : "▾ ";
  return role == Qt::DisplayRole
             ? (section == sorted_by_ ? arrow : "") + names.at(static_cast<std::size_t>(section))
             : QVariant();
}

}  // namespace urchin::ui
