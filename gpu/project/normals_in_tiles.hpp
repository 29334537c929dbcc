#pragma once

#include "gpu/project/tiled_work.hpp"

namespace urchin::project {

/// `relief` names fields that follow from each normal alone. `notes` go into the report.
[[nodiscard]] std::unique_ptr<TiledWork> normals_in_tiles(const TileContext& context,
                                                          cloud::NormalsOptions options,
                                                          std::vector<cloud::Extra> extras,
                                                          std::vector<std::string> relief, Notes notes);

}  // namespace urchin::project
