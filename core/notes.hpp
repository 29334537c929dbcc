#pragma once

#include <string>
#include <vector>

namespace urchin {

/// Things that the user should know about work that succeeded, a sentence each.
using Notes = std::vector<std::string>;

}  // namespace urchin
