#include <cmath>
#include <limits>

#include "gpu/cloud/shapes/kernels.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;
using std::uint8_t;

URCHIN_PORTABLE uint32_t squared_gap(const uint8_t* a, const uint8_t* b) {
  uint32_t sum = 0;
#ifdef __CUDA_ARCH__
  for (uint32_t chunk = 0; chunk < descriptor_size / sizeof(uint4); ++chunk) {
    const uint4 own = reinterpret_cast<const uint4*>(a)[chunk];
    const uint4 other = reinterpret_cast<const uint4*>(b)[chunk];
    for (const uint32_t gaps : {__vabsdiffu4(own.x, other.x), __vabsdiffu4(own.y, other.y),
                                __vabsdiffu4(own.z, other.z), __vabsdiffu4(own.w, other.w)})
      sum = __dp4a(gaps, gaps, sum);
  }
#else
  for (std::size_t index = 0; index < descriptor_size; ++index)
    sum += static_cast<uint32_t>((a[index] - b[index]) * (a[index] - b[index]));
#endif
  return sum;
}

/// The codes turn away what cannot be within reach, so the result is that of comparing every descriptor.
struct Similarity {
  DraftView view;
  const uint8_t* descriptors;
  const hash::Code* codes;
  const Pattern* pattern;

  URCHIN_PORTABLE float operator()(uint32_t slot) const {
    if (!view.exists(slot) || !view.has_plane(slot)) return std::numeric_limits<float>::quiet_NaN();
    if (pattern->least_square(codes[slot]) > pattern->reach * pattern->reach) return 0;
    const uint32_t square = squared_gap(descriptors + slot * descriptor_size, pattern->descriptor.data());
    return 100 * std::max(1 - std::sqrt(static_cast<float>(square)) / pattern->reach, 0.0F);
  }
};

}  // namespace

template <>
Buffer<uint8_t> strided_descriptors<gpu::this_backend>(const Buffer<uint8_t>& descriptors, std::size_t first,
                                                       std::size_t stride) {
  const std::size_t count = (descriptors.size() / descriptor_size - first + stride - 1) / stride;
  const uint8_t* values = descriptors.data();
  return gpu::tabulate<uint8_t>(
      *descriptors.device(), count * descriptor_size, [=] URCHIN_PORTABLE(uint32_t index) {
        return values[(first + index / descriptor_size * stride) * descriptor_size + index % descriptor_size];
      });
}

template <>
Buffer<float> similarities_to<gpu::this_backend>(const Shapes& shapes, const Buffer<Pattern>& pattern) {
  return gpu::tabulate<float>(
      *pattern.device(), shapes.codes.size(),
      Similarity{DraftView(shapes.draft), shapes.descriptors.data(), shapes.codes.data(), pattern.data()});
}

template <>
Buffer<Place> peaks_of<gpu::this_backend>(const Draft& draft, const Buffer<float>& similarities,
                                          uint32_t picked) {
  constexpr std::size_t most_runs = 32'768;
  const auto count = static_cast<uint32_t>(similarities.size());
  const auto length = static_cast<uint32_t>(stride_for(count, most_runs));
  const uint32_t runs = (count + length - 1) / length;
  const DraftView view(draft);
  const float* values = similarities.data();
  return gpu::tabulate<Place>(*similarities.device(), runs + 1, [=] URCHIN_PORTABLE(uint32_t run) {
    uint32_t best = run < runs ? run * length : picked;
    for (uint32_t slot = run * length; slot < std::min((run + 1) * length, count); ++slot) {
      if (values[slot] > 0 && !(values[slot] <= values[best])) best = slot;
    }
    return Place{best, values[best], view.position(best), view.normal(best)};
  });
}

}  // namespace urchin::cloud
