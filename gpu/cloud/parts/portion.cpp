#include "gpu/cloud/parts/portion.hpp"

#include <algorithm>
#include <utility>

namespace urchin::cloud {

Portion::Portion(Slots own, std::vector<std::uint32_t> halo)
    : own_(own),
      halo_(std::move(halo)),
      before_(static_cast<std::uint32_t>(std::ranges::lower_bound(halo_, own.first) - halo_.begin())) {
  for (const std::uint32_t slot : this->halo().first(before_)) add_run(runs_, {slot, 1});
  add_run(runs_, own);
  for (const std::uint32_t slot : this->halo().subspan(before_)) add_run(runs_, {slot, 1});
}

Slots even_run(std::size_t total, std::size_t index, std::size_t runs) {
  const std::size_t leaves = (total + leaf_size - 1) / leaf_size;
  const auto start = [&](std::size_t run) {
    return static_cast<std::uint32_t>(std::min(leaves * run / runs * leaf_size, total));
  };
  return {start(index), start(index + 1) - start(index)};
}

}  // namespace urchin::cloud
