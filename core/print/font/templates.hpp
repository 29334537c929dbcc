#pragma once

#include <array>
#include <cstddef>

#include "core/print/strip.hpp"
#include "core/raw_vector.hpp"

namespace urchin::print {

inline constexpr int widest_template = 30;
inline constexpr int exposure_count = 3;
inline constexpr int largest_offset = 5;
inline constexpr int offset_count = 2 * largest_offset + 1;

/// The templates of one width w. Each is 30w natural logarithms of probabilities in each plane, at 30i + y.
struct TemplateGroup {
  RawVector<float> white;
  RawVector<float> black;
};

struct Templates {
  std::array<TemplateGroup, widest_template> groups;

  [[nodiscard]] TemplateGroup& of(int width) { return groups.at(static_cast<std::size_t>(width - 1)); }
  [[nodiscard]] const TemplateGroup& of(int width) const {
    return groups.at(static_cast<std::size_t>(width - 1));
  }
  [[nodiscard]] std::size_t count(int width) const {
    return of(width).white.size() / static_cast<std::size_t>(strip_rows * width);
  }
};

}  // namespace urchin::print
