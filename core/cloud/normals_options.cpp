#include "core/cloud/normals_options.hpp"

namespace urchin::cloud {

std::vector<Parameter> parameters_of(NormalsOptions& options) {
  return {bind_parameter(options.k, "k", "Neighbours",
                         "Neighbours of each point; more smooth out noise, fewer keep detail", k_range),
          bind_parameter(options.orientation, "orient", "Orientation",
                         "mst spreads signs along a minimum spanning forest and turns each component "
                         "outward; none leaves them arbitrary",
                         Choices{{"mst", "Spanning tree"}, {"none", "None"}})};
}

}  // namespace urchin::cloud
