#pragma once

#include "gpu/project/work.hpp"

// What the operations that measure one cloud against another share.

namespace urchin::project {

[[nodiscard]] Option tolerance_option(std::optional<double>& tolerance);

/// Gives the item `fields`, of which the first holds the distances, in the place of any earlier ones to the
/// same reference. With a tolerance, it adds the fields that show who is within it. `record` need only say
/// what is particular to the method.
void store_distances(std::vector<Field> fields, DistancesRecord record, Work& work);

}  // namespace urchin::project
