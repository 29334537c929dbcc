#pragma once

#include <vector>

#include "core/cloud/point_cloud.hpp"

namespace urchin::cloud {

/// Puts a file's scans one after another in a cloud that has all their fields.
class ScanJoiner {
 public:
  /// The fields are columns of numbers, `scan.rows` long. `scan.first_row` is filled in here.
  void add(std::vector<Field> fields, Scan scan);

  /// A field that some scans lack is NaN there, or zero if it is an integer.
  [[nodiscard]] PointCloud finish(Notes& notes);

 private:
  void gather(Field& field, Notes& notes);

  std::vector<std::vector<Field>> parts_;
  std::vector<Scan> scans_;
  std::size_t rows_ = 0;
};

}  // namespace urchin::cloud
