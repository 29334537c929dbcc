#pragma once

#include "core/project/export.hpp"
#include "gpu/project/perform.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {

inline project::Project project_of(cloud::PointCloud points, const char* name = "a.ply") {
  project::Project project;
  project.open(project::item_of(std::move(points), {std::filesystem::absolute(name)}), {});
  return project;
}

inline project::Project project_of(const Positions& positions, const char* name = "a.ply") {
  return project_of(cloud::cloud_from_positions(positions), name);
}

/// One step on the chosen back end; by default on the first cloud.
inline project::Project after(const project::Project& before, const char* operation,
                              const project::Arguments& arguments = {}, project::Operands operands = {}) {
  Progress progress;
  project::Context context{progress, project::crew_on_demand({chosen_backend()})};
  if (operands.item == project::no_item) operands.item = before.items.front()->id;
  const project::Call call = project::call_of(operation, arguments);
  call.operation->prepare(progress);
  return perform(before, call, operands, context).project;
}

inline project::Operands rows(const char* list) { return {.rows = project::RowSet::parse(list)}; }

inline cloud::PointCloud exported(const project::Project& project, std::size_t place = 0) {
  Notes notes;
  return project::exported_cloud(*project.items.at(place), Progress(), notes);
}

}  // namespace urchin::test
