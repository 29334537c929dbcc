#pragma once

#include <array>
#include <cstdint>

#include "core/progress.hpp"
#include "gpu/cloud/search/search.hpp"

// The stages of the normals job that follow the search. Each is defined for both back ends by one portable
// source.

namespace urchin::cloud {

/// Runs `work` as a stage, and waits for the device so that its time is true.
template <class Work>
void run_stage(Device& device, Progress& progress, std::string_view name, const Work& work) {
  progress.stage(name, [&] {
    work();
    device.synchronize();
  });
}

/// An ancestor's slot, above one bit that says whether to flip a normal to agree with that ancestor's.
using Link = std::uint32_t;

constexpr Link link_to(std::uint32_t slot) { return slot << 1U; }
constexpr std::uint32_t target_of(Link link) { return link >> 1U; }
constexpr bool flips(Link link) { return (link & 1U) != 0; }
constexpr Link chained(Link first, Link second) { return second ^ (first & 1U); }

/// Planes by principal components, with normals of arbitrary sign.
template <Backend B>
Buffer<Plane> fit_planes(Device& device, const Buffer<Point>& points, const Neighbours& neighbours,
                         const Progress& progress);

template <Backend B>
std::size_t count_defined(Device& device, const Buffer<Plane>& planes);

/// Finds the forest, and flips normals until the two ends of each of its edges agree.
template <Backend B>
Forest span_and_align(const Buffer<Point>& points, const Neighbours& neighbours, Buffer<Plane>& planes,
                      const Progress& progress);

/// Flips whole components so that they face outward. `areas` need only be in proportion.
template <Backend B>
void turn_outward(Device& device, const Buffer<Point>& points, const Buffer<float>& areas,
                  const Grouping& groups, Buffer<Plane>& planes, const Progress& progress);

/// Which slot each row of the input takes its values from.
struct Rows {
  const Buffer<Point>* points;
  const Buffer<Duplicate>* duplicates;
  std::size_t count;
};

// Fields by row. Where there is no plane, the component is -1 and all else 0.

template <Backend B>
std::array<Buffer<float>, 3> normals_by_row(Device& device, const Rows& rows, const Buffer<Plane>& planes);
template <Backend B>
Buffer<std::int32_t> components_by_row(Device& device, const Rows& rows, const Forest& forest);
template <Backend B>
Buffer<float> curvatures_by_row(Device& device, const Rows& rows, const Buffer<Plane>& planes);
template <Backend B>
Buffer<float> values_by_row(Device& device, const Rows& rows, const Buffer<float>& values);

/// Of the positive values, to within 6%; zero when there are none.
template <Backend B>
float geometric_mean(Device& device, const Buffer<float>& values);

}  // namespace urchin::cloud
