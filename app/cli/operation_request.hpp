#pragma once

#include <map>

#include "app/cli/batch.hpp"
#include "gpu/cloud/graphs.hpp"
#include "gpu/project/operation.hpp"

namespace urchin::cli {

/// What the command of one operation was asked for.
struct OperationRequest : Batch {
  project::Arguments arguments;
  project::RowSet rows;
  std::string reference;
  std::string reference_item;
  cloud::ReadOptions reference_reading;        ///< In place of `reading`, if it names columns.
  std::map<cloud::Graph, std::string> graphs;  ///< For `normals`: the files to write them to.

  [[nodiscard]] const cloud::ReadOptions& reading_of_reference() const {
    return reference_reading.columns.empty() ? reading : reference_reading;
  }
};

}  // namespace urchin::cli
