#pragma once

#include <vector>

#include "gpu/mesh/portable.hpp"

// A coarse level needs no single points. Runs of 4, 16, 64... points along the curve are summed, and each
// level takes the longest runs that are small against its cell.

namespace urchin::mesh {
inline namespace URCHIN_BACKEND_NAMESPACE {

struct alignas(16) Bundle {
  Vec3 centre;
  float area;
  Vec3 flux;         ///< The sum of area times normal.
  float least_cell;  ///< The finest cell for which it can stand in for its points.
  float radius;
};

/// Calls `visit(bundle, is_last)` if the level is to take this one of a tier's bundles. It `is_last` if no
/// finer level takes its points.
template <class Visit>
struct VisitBundle {
  const Sample* samples;  ///< Null but for the lowest tier, which is the points themselves.
  const Bundle* bundles;
  const Bundle* parents;  ///< Null for the highest tier.
  float cell;
  bool is_root;
  Visit visit;

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    if (parents != nullptr && parents[index / 4].least_cell <= cell) return;
    const Bundle bundle = samples != nullptr ? bundle_of(samples[index]) : bundles[index];
    if (bundle.area > 0 && (bundle.least_cell <= cell || (is_root && samples != nullptr)))
      visit(bundle, samples != nullptr && bundle.least_cell > cell / 2);
  }

  URCHIN_PORTABLE static Bundle bundle_of(const Sample& sample) {
    return {sample.position, sample.area, sample.normal * sample.area, least_cell_of(sample), 0};
  }
};

struct JoinBundles {
  const Sample* samples;
  const Bundle* bundles;
  uint32_t count;

  [[nodiscard]] URCHIN_PORTABLE Bundle child(uint32_t index) const {
    return samples != nullptr ? VisitBundle<int>::bundle_of(samples[index]) : bundles[index];
  }

  URCHIN_PORTABLE Bundle operator()(uint32_t parent) const {
    const uint32_t end = std::min(4 * parent + 4, count);
    Bundle all{};
    for (uint32_t index = 4 * parent; index < end; ++index) {
      const Bundle own = child(index);
      if (own.area == 0) continue;
      all.area += own.area;
      all.centre = all.centre + (own.centre - all.centre) * (own.area / all.area);
      all.flux = all.flux + own.flux;
      // A point's own last level takes it singly.
      all.least_cell = std::max(all.least_cell, own.least_cell * (samples != nullptr ? 2.0F : 1.0F));
    }
    for (uint32_t index = 4 * parent; index < end; ++index) {
      const Bundle own = child(index);
      if (own.area > 0)
        all.radius = std::max(all.radius, own.radius + std::sqrt(squared_distance(own.centre, all.centre)));
    }
    all.least_cell = std::max(all.least_cell, 1.5F * all.radius);
    return all;
  }
};

class Bundles {
 public:
  explicit Bundles(const Buffer<Sample>& samples) : samples_(samples) {
    for (std::size_t count = samples.size(); count > 64; count = tiers_.back().size()) {
      const JoinBundles join{tiers_.empty() ? samples.data() : nullptr,
                             tiers_.empty() ? nullptr : tiers_.back().data(), static_cast<uint32_t>(count)};
      tiers_.push_back(gpu::tabulate<Bundle>(*samples.device(), (count + 3) / 4, join));
    }
  }

  /// Covers, once each, the points that are fine enough for the level.
  template <class Visit>
  void for_each(const Lattice& lattice, int level, const Progress& progress, const Visit& visit) const {
    for (std::size_t tier = 0; tier <= tiers_.size(); ++tier) {
      const VisitBundle<Visit> each{tier == 0 ? samples_.data() : nullptr,
                                    tier == 0 ? nullptr : tiers_[tier - 1].data(),
                                    tier == tiers_.size() ? nullptr : tiers_[tier].data(),
                                    lattice.cell_at(level),
                                    level == lattice.root,
                                    visit};
      gpu::for_each_in_batches(*samples_.device(), tier == 0 ? samples_.size() : tiers_[tier - 1].size(), 2,
                               progress, gpu::Report::nothing, each);
    }
  }

 private:
  const Buffer<Sample>& samples_;
  std::vector<Buffer<Bundle>> tiers_;
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::mesh
