#pragma once

#include <algorithm>
#include <vector>

namespace urchin::print {

struct Weighted {
  double value;
  double weight = 1;
};

/// Zero if there are no items.
[[nodiscard]] inline double weighted_median(std::vector<Weighted> items) {
  std::ranges::sort(items, {}, &Weighted::value);
  double rest = 0;
  for (const Weighted& item : items) rest += item.weight / 2;
  for (const Weighted& item : items) {
    rest -= item.weight;
    if (rest <= 0) return item.value;
  }
  return 0;
}

}  // namespace urchin::print
