#pragma once

#include "gpu/cloud/normals_report.hpp"
#include "gpu/project/work.hpp"

// What a normals job leaves in a project.

namespace urchin::project {

/// Puts these normals, and the record's `extras`, in the place of the item's earlier ones.
void put_normals(std::vector<Column> axes, NormalsRecord record, const std::vector<cloud::Extra>& extras,
                 Work& work);

/// The same for what a job has found. The columns stay on its device until something reads them.
void store_normals(const cloud::NormalsResult& result, const std::vector<cloud::Extra>& extras, Work& work);

/// Fills in a step's summary and findings. Lengths go from `frame` to the cloud's own units. The `deleted`
/// rows do not count.
void report_normals(const cloud::NormalsFigures& figures, cloud::NormalsOptions options,
                    const cloud::LocalFrame& frame, std::size_t deleted, Json& summary,
                    std::vector<Finding>& lines);

}  // namespace urchin::project
