#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "core/lts/system.hpp"

namespace urchin::lts {

/// The transitions that leave each state. It refers to `sorted`.
class Outgoing {
 public:
  Outgoing(std::span<const Transition> sorted, std::size_t states) : sorted_(sorted), starts_(states + 1) {
    for (const Transition& step : sorted) ++starts_[std::size_t{step.source} + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  [[nodiscard]] std::uint32_t states() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
  [[nodiscard]] std::span<const Transition> all() const { return sorted_; }
  [[nodiscard]] std::span<const Transition> from(std::uint32_t state) const {
    return sorted_.subspan(starts_[state], starts_[state + 1] - starts_[state]);
  }
  [[nodiscard]] std::span<const Transition> from(std::uint32_t state, std::uint32_t label) const {
    return std::ranges::equal_range(from(state), label, {}, &Transition::label);
  }

 private:
  std::span<const Transition> sorted_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace urchin::lts
