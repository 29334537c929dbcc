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
  cloud::ReadOptions reference_reading;  ///< What it gives takes the place of `reading`'s.
  bool as_one = false;
  std::string scratch;
  std::string scheduler;
  std::map<cloud::Graph, std::string> graphs;  ///< For `normals`: the files to write them to.

  [[nodiscard]] cloud::ReadOptions reading_of_reference() const {
    cloud::ReadOptions both = reading;
    both.format.clear();  // which is for a query that has no extension
    for (const cloud::ReadOption& option : cloud::read_options()) {
      if (const std::string own = option.text(reference_reading); !own.empty()) option.take(both, own);
    }
    return both;
  }
};

}  // namespace urchin::cli
