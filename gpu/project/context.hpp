#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/cloud/local_positions.hpp"
#include "core/project/item.hpp"
#include "gpu/cloud/normals.hpp"

namespace urchin::project {

/// An item's points as the algorithms and the view take them.
struct Geometry {
  Item item;  ///< With its coordinates and its transform alone, to tell which items this fits.
  cloud::LocalPositions local;
  std::vector<Vec3> outline;  ///< A few thousand local positions, without outliers, to fit a view to.
};

/// What the last `normals` step left on its device.
struct NormalsJob {
  std::shared_ptr<const NormalsRecord> record;
  cloud::NormalsResult result;
};

/// What a front end lends to the steps of one job, and what it wants back besides the project.
struct Context {
  Progress& progress;
  /// Called outside any stage, and only by steps that use a device.
  std::function<const gpu::Crew&()> crew;
  /// Whether steps are to record what only the window and a saved project have a use for.
  bool keeps_records = true;
  std::shared_ptr<const Geometry> geometry{};  ///< Of any item, to save making it again; may be null.
  /// If present, `last_job` is to be kept, with its tables or without.
  std::optional<cloud::Tables> keeps_job{};
  std::optional<NormalsJob> last_job{};
  /// Whether a mesh is to stay on its device. Its item then lacks its faces, and `last_corners` has them.
  bool keeps_mesh = false;
  std::optional<Column> last_corners{};
};

/// For `Context::crew`: opens the devices when first called.
[[nodiscard]] inline std::function<const gpu::Crew&()> crew_on_demand(Placement placement) {
  return [placement = std::move(placement),
          crew = std::shared_ptr<const gpu::Crew>()]() mutable -> const gpu::Crew& {
    if (!crew) crew = std::make_shared<const gpu::Crew>(placement);
    return *crew;
  };
}

}  // namespace urchin::project
