#pragma once

#include <optional>

#include "app/cli/crewed_job.hpp"
#include "app/cli/operation_request.hpp"

// Operations in tiles: on several files as one, or on one that is too large for memory.

namespace urchin::cli {

/// Adds `--as-one`, `--scratch` and `--scheduler`.
void add_survey_options(CLI::App& command, OperationRequest& request);

/// For `--as-one`. Prints the summary.
void take_survey_step(const OperationRequest& request, const project::Call& call);

/// Does the task in tiles, if it must be or a scheduler is named.
[[nodiscard]] std::optional<Summary> take_step_in_tiles(const OperationRequest& request,
                                                        const project::Call& call, const Task& task,
                                                        CrewedJob& job);

}  // namespace urchin::cli
