#pragma once

#include "app/cli/operation_request.hpp"
#include "core/project/manifest.hpp"

// What `nearest` does beyond clouds: it reads tables of any dimension, and writes a list of matches.

namespace urchin::cli {

[[nodiscard]] bool lists_matches(const OperationRequest& request);

/// Writes the CSV file of matches.
[[nodiscard]] Summary list_matches(const OperationRequest& request, const project::Call& call);

/// As `read_as_project`, but takes a table of three columns too, and notes name the file. `role` and `output`
/// are for the message about another table.
[[nodiscard]] project::SavedProject read_cloud_or_table(const std::string& path,
                                                        const cloud::ReadOptions& reading,
                                                        const std::string& role, const std::string& output,
                                                        const Progress& progress, Notes& notes);

}  // namespace urchin::cli
