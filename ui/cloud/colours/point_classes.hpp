#pragma once

#include <QColor>
#include <QString>
#include <optional>
#include <vector>

#include "core/project/item.hpp"

namespace urchin::ui {

/// A class that some of a cloud's points are in.
struct PointClass {
  int number;
  std::size_t points;
  QString name;  ///< As the ASPRS has it, if the field is that of LAS.
  QColor colour;

  friend bool operator==(const PointClass&, const PointClass&) = default;
};

/// The column that holds the item's classes; null if it has none.
[[nodiscard]] const project::Column* class_column_of(const project::Item& item);

/// Absent for a value that is not a whole number from 0 to 255.
[[nodiscard]] std::optional<int> class_number_of(double value);

/// By number, without the deleted points.
[[nodiscard]] std::vector<PointClass> classes_of(const project::Item& item);

}  // namespace urchin::ui
