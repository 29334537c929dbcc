#pragma once

#include <QAbstractTableModel>
#include <vector>

#include "gpu/cloud/inspection.hpp"

namespace urchin::ui {

/// Components or patches, as rows that can be sorted. There may be a million.
class RegionTable : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column : std::uint8_t { number, points, confidence, seam, column_count };

  /// Keeps the order that was last asked for.
  void set_regions(std::vector<cloud::Region> regions);
  /// By number.
  void set_doubtful(const std::vector<std::uint32_t>& regions);
  [[nodiscard]] bool is_doubtful(std::uint32_t region) const;
  [[nodiscard]] const cloud::Region& at(int row) const { return regions_.at(static_cast<std::size_t>(row)); }
  /// -1 if it is not listed.
  [[nodiscard]] int row_of(std::uint32_t region) const;

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  std::vector<cloud::Region> regions_;
  std::vector<bool> doubtful_;
  int sorted_by_ = points;
  Qt::SortOrder order_ = Qt::DescendingOrder;
};

}  // namespace urchin::ui
