#pragma once

#include <cstdint>

#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// Follows `hooks` to a slot that hooks onto itself, halving the path on the way. Threads race
/// here, but every hook that any of them writes is a true one, so all get the same answer.
URCHIN_PORTABLE inline Link follow_to_root(Link* hooks, Link link) {
  while (true) {
    const std::uint32_t node = target_of(link);
    const Link up = gpu::load_shared(hooks[node]);
    if (target_of(up) == node) return link;
    const Link further = chained(up, gpu::load_shared(hooks[target_of(up)]));
    if (further != up) gpu::store_shared(hooks[node], further);
    link = chained(link, further);
  }
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
