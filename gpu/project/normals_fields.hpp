#pragma once

#include "gpu/cloud/normals.hpp"
#include "gpu/project/work.hpp"

// What a normals job leaves in a project.

namespace urchin::project {

/// Puts the job's normals and `extras` in the place of the item's earlier ones, and records the rest. The
/// columns stay on the device until something reads them.
void store_normals(const cloud::NormalsResult& result, const std::vector<cloud::Extra>& extras, Work& work);

/// Fills in the step's summary and findings. Lengths go from `frame` to the cloud's own units.
void report_normals(const cloud::NormalsResult& result, const cloud::LocalFrame& frame, Work& work);

}  // namespace urchin::project
