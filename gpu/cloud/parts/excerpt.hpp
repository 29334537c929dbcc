#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gpu/cloud/parts/portion.hpp"
#include "gpu/cloud/search/cluster_arrays.hpp"

namespace urchin::cloud {

/// Which nodes a walk for a Ball opens.
enum class Walk : std::uint8_t {
  fit,   ///< Those that reach into the ball, and are not small beside it. None for a radius of zero.
  field  ///< Those that are too near its centre to stand in for their sources.
};

/// The pages of a cluster tree that some walks read: fine nearby, and coarse far away. On these alone the
/// walks take the same steps, and add the same terms, as on the whole tree.
class Excerpt {
 public:
  /// `tree` is on the host. The points of `near` are likely to be needed, and are taken without a test.
  Excerpt(const ClusterArrays& tree, Slots near, Walk walk, std::span<const Ball> balls);

  /// From an array of the whole tree that has `entries`: all, or the nodes alone.
  template <class T>
  [[nodiscard]] Buffer<T> gather(Device& device, const T* whole, std::uint32_t entries) const {
    std::vector<Slots> runs;
    for (const Slots& run : runs_) {
      if (run.first < entries) runs.push_back({run.first, std::min(run.count, entries - run.first)});
    }
    return upload_runs(device, whole, runs);
  }

  /// For `ClusterArrays::pages`.
  [[nodiscard]] Buffer<std::uint32_t> page_table(Device& device) const;

 private:
  std::size_t pages_;
  std::vector<Slots> runs_;  ///< Of entries.
};

}  // namespace urchin::cloud
