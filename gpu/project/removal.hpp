#pragma once

#include <string>

#include "gpu/project/work.hpp"

namespace urchin::project {

/// Deletes all but the `kept` rows of the item, and reports how many. `deed` starts the step's title.
inline void keep_only(const RowSet& kept, const std::string& deed, Work& work) {
  const std::size_t before = work.item.kept_rows();
  work.item.deleted = work.item.deleted | kept.complement(work.item.rows());
  const std::size_t left = work.item.kept_rows();
  work.title = deed + " to " + counted(left, "point");
  work.summary.update({{"input_points", before}, {"points", left}, {"removed", before - left}});
  work.findings.insert(work.findings.begin(),
                       {{"kept", counted(left, "point")}, {"removed", counted(before - left, "point")}});
}

}  // namespace urchin::project
