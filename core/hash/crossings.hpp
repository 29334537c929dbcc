#pragma once

#include "core/hash/weighted_hamming.hpp"

namespace urchin::hash {

/// The name by which gpu/cloud knows it.
using Crossings = WeightedHamming;

}  // namespace urchin::hash
