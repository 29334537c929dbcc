// Winding number normal consistency, after Lin, Shi and Liu (2024). Each round takes one step of
// steepest descent towards a winding number of 1/2 at every point, then turns each dipole along the
// field. Here points weigh their area and have their own widths, so that density does not matter.

#include "gpu/cloud/winding/winding_iteration.hpp"

#include <utility>

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// The weighted squared norms of a pull, and of the winding numbers that it causes.
struct Norms {
  double pull;
  double effect;
};

/// Adds runs of a fixed length in order, so that the sums round alike on every back end.
template <class Term>
Buffer<Norms> sum_runs(Device& device, std::size_t count, Term term) {
  constexpr std::size_t run = 32;
  return gpu::tabulate<Norms>(device, (count + run - 1) / run, [=] URCHIN_PORTABLE(uint32_t index) {
    Norms sum{0, 0};
    for (std::size_t item = index * run; item < count && item < (index + 1) * run; ++item) {
      const Norms next = term(item);
      sum = {sum.pull + next.pull, sum.effect + next.effect};
    }
    return sum;
  });
}

struct NormsAtPoint {
  const float* areas;
  const Vec3* pulls;
  const Reading* effects;

  constexpr Norms operator()(std::size_t point) const {
    const double area = areas[point];
    return area > 0 ? Norms{area * dot(pulls[point], pulls[point]),
                            area * effects[point].winding * effects[point].winding}
                    : Norms{0, 0};
  }
};

struct NormsOfRun {
  const Norms* runs;
  constexpr Norms operator()(std::size_t index) const { return runs[index]; }
};

/// The direction of steepest descent, and what a whole step along it does to the field.
struct Downhill {
  Buffer<Vec3> pulls;
  Buffer<Reading> effects;
  Buffer<Norms> norms;
};

Downhill find_downhill(const DipoleField& field, const Buffer<Reading>& readings, float widening,
                       const Progress& progress) {
  Device& device = *readings.device();
  Buffer<Vec3> pulls = field.pull(readings, widening, progress);
  Buffer<Reading> effects = field.read(pulls, widening, progress);
  Buffer<Norms> norms =
      sum_runs(device, readings.size(), NormsAtPoint{field.areas(), pulls.data(), effects.data()});
  while (norms.size() > 1) norms = sum_runs(device, norms.size(), NormsOfRun{norms.data()});
  return {std::move(pulls), std::move(effects), std::move(norms)};
}

struct TakeStep {
  const Ball* targets;
  const Reading* readings;
  const Norms* norms;
  const Vec3* pulls;
  const Reading* effects;
  float widening;
  Vec3* strengths;

  URCHIN_PORTABLE void operator()(uint32_t point) const {
    const float step = norms->effect > 0 ? static_cast<float>(std::min(norms->pull / norms->effect, 1e6)) : 0;
    const Vec3 strength = strengths[point] + pulls[point] * step;
    const Vec3 outward = readings[point].outward + effects[point].outward * step;
    const float width = targets[point].radius * widening;
    const Vec3 turned = direction_of(outward * width) * std::sqrt(dot(strength, strength));
    strengths[point] = is_finite(turned) ? turned : Vec3{0, 0, 0};
  }
};

}  // namespace

template <>
void iterate_winding<gpu::this_backend>(const DipoleField& field, Buffer<Vec3>& strengths,
                                        const Schedule& schedule, const Progress& progress) {
  Device& device = *strengths.device();
  for (int round = 0; round < schedule.rounds; ++round) {
    progress.advance(static_cast<std::size_t>(round), static_cast<std::size_t>(schedule.rounds));
    const float left = 1 - static_cast<float>(round) / static_cast<float>(std::max(schedule.rounds - 1, 1));
    const float widening = 1 + (schedule.first_widening - 1) * left;
    const Buffer<Reading> readings = field.read(strengths, widening, progress);
    const Downhill downhill = find_downhill(field, readings, widening, progress);
    gpu::for_each_index(device, strengths.size(),
                        TakeStep{field.targets().data(), readings.data(), downhill.norms.data(),
                                 downhill.pulls.data(), downhill.effects.data(), widening, strengths.data()});
    device.synchronize();  // or queued rounds could not be cancelled
  }
}

}  // namespace urchin::cloud
