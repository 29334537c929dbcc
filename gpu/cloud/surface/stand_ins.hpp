#pragma once

#include <cstdint>

#include <thrust/scan.h>

#include "gpu/cloud/surface/surface.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

template <class Rule>
struct ChooseStandIn {
  Rule rule;
  std::uint32_t* chosen;

  /// The candidates are the first points of the runs along the curve that a slot is in, the longest first.
  URCHIN_PORTABLE std::uint32_t operator()(std::uint32_t slot) const {
    if (!rule.takes_part(slot)) return no_row;
    std::uint32_t found = slot;
    for (std::uint32_t run = Rule::longest_run, tried = slot; run > 1 && found == slot; run /= 2) {
      const std::uint32_t candidate = slot & ~(run - 1);
      if (candidate != tried && rule.takes_part(candidate) && rule.may_stand_in(candidate, slot))
        found = candidate;
      tried = candidate;
    }
    gpu::store_shared(chosen[found], 1);
    return found;
  }
};

/// `rule` has `takes_part(slot)`, `may_stand_in(candidate, slot)` and a `longest_run`, which is a power of
/// two.
template <class Rule>
StandIns choose_stand_ins(Device& device, std::size_t count, Rule rule) {
  Buffer<std::uint32_t> before_buffer = gpu::filled(device, count + 1, 0U);
  std::uint32_t* before = before_buffer.data();
  StandIns stand_ins{{}, gpu::tabulate<std::uint32_t>(device, count, ChooseStandIn<Rule>{rule, before})};
  thrust::exclusive_scan(gpu::on(device), before, before_buffer.end(), before);
  stand_ins.slots = {device, before_buffer.download_at(count)};
  std::uint32_t* slots = stand_ins.slots.data();
  std::uint32_t* of = stand_ins.of.data();
  gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(std::uint32_t slot) {
    if (of[slot] == no_row) return;
    const bool is_chosen = before[slot + 1] > before[slot];
    if (is_chosen) slots[before[slot]] = slot;
    of[slot] = before[is_chosen ? slot : of[slot]];
  });
  return stand_ins;
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
