#include "core/cloud/formats/scan_joiner.hpp"

#include <algorithm>
#include <limits>

#include "core/cloud/formats/codecs.hpp"
#include "core/memory.hpp"

namespace urchin::cloud {

void ScanJoiner::add(std::vector<Field> fields, Scan scan) {
  if (scan.rows == 0) return;
  scan.first_row = rows_;
  rows_ += scan.rows;
  require_point_count(rows_);
  parts_.push_back(std::move(fields));
  scans_.push_back(scan);
}

PointCloud ScanJoiner::finish(Notes& notes) {
  std::vector<Field> joined;
  if (parts_.size() == 1) {
    joined = std::move(parts_.front());
  } else {
    for (const auto& part : parts_) {
      for (const Field& field : part) {
        const auto known = std::ranges::find(joined, field.name, &Field::name);
        if (known == joined.end()) {
          joined.push_back({.name = field.name, .type = field.type});
        } else if (known->type != field.type) {
          known->type = ScalarType::float64;
        }
      }
      if (joined.size() > most_fields)
        throw Error("the scans have more than the limit of " + counted(most_fields, "field"));
    }
    require_host_memory(rows_, joined.size() * sizeof(float), "the points");
    for (Field& field : joined) gather(field, notes);
  }
  PointCloud cloud = cloud_from_fields(std::move(joined), rows_);
  if (scans_.size() > 1 || (!scans_.empty() && scans_[0] != Scan{.rows = rows_})) cloud.scans = scans_;
  return cloud;
}

void ScanJoiner::gather(Field& field, Notes& notes) {
  const double filler = is_real(field.type) ? std::numeric_limits<double>::quiet_NaN() : 0;
  field.bytes.resize(rows_ * size_of(field.type));
  std::size_t lacking = 0;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const Scan& scan = scans_[index];
    const auto own = std::ranges::find(parts_[index], field.name, &Field::name);
    if (own == parts_[index].end()) {
      ++lacking;
      for (std::size_t row = 0; row < scan.rows; ++row) field.set(scan.first_row + row, filler);
      continue;
    }
    if (own->type != field.type) *own = own->converted(field.type);
    std::ranges::copy(own->bytes, &field.bytes[scan.first_row * size_of(field.type)]);
    own->bytes = RawVector<std::byte>();
  }
  if (lacking > 0) {
    notes.push_back("The field " + excerpt(field.name) + " is missing from " + counted(lacking, "scan") +
                    ", and is " + (is_real(field.type) ? "NaN" : "0") + " there.");
  }
}

}  // namespace urchin::cloud
