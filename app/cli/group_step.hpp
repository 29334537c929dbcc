#pragma once

#include "app/cli/operation_request.hpp"

namespace urchin::cli {

/// Runs an operation that takes several clouds at once, and prints its summary. If it only moves them, it
/// needs no output.
void take_group_step(const OperationRequest& request, const project::Call& call);

}  // namespace urchin::cli
