#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gpu/cloud/stages/stages.hpp"

namespace urchin::cloud {

/// `runs` of a host array, one after the other, on a device.
template <class T>
Buffer<T> upload_runs(Device& device, const T* source, std::span<const Slots> runs) {
  constexpr std::uint32_t long_run = 16384;
  std::size_t size = 0;
  for (const Slots& run : runs) size += run.count;
  Buffer<T> buffer(device, size);
  T* target = buffer.data();
  const auto send = [&](const void* values, std::size_t count) {
    if (count > 0) device.upload(target, values, count * sizeof(T));
    target += count;
  };
  std::vector<std::byte> short_runs;
  for (const Slots& run : runs) {
    if (run.count < long_run) {
      const auto bytes = std::as_bytes(std::span(source + run.first, run.count));
      short_runs.insert(short_runs.end(), bytes.begin(), bytes.end());
      continue;
    }
    send(short_runs.data(), short_runs.size() / sizeof(T));
    short_runs.clear();
    send(source + run.first, run.count);
  }
  send(short_runs.data(), short_runs.size() / sizeof(T));
  return buffer;
}

/// Appends a run, or lengthens the last if they touch.
inline void add_run(std::vector<Slots>& runs, Slots run) {
  if (!runs.empty() && runs.back().end() == run.first) {
    runs.back().count += run.count;
  } else {
    runs.push_back(run);
  }
}

/// A run of the curve, with the points around it that its stages read: its halo. A worker holds both in
/// the curve's order, and numbers them from 0: those are the local slots.
class Portion {
 public:
  /// `halo` is ascending.
  Portion(Slots own, std::vector<std::uint32_t> halo);

  [[nodiscard]] Slots own() const { return own_; }
  [[nodiscard]] Slots own_locally() const { return {before_, own_.count}; }
  [[nodiscard]] std::span<const std::uint32_t> halo() const { return halo_; }
  [[nodiscard]] std::uint32_t size() const { return own_.count + static_cast<std::uint32_t>(halo_.size()); }

  [[nodiscard]] std::uint32_t slot_of(std::uint32_t local) const {
    if (own_locally().holds(local)) return local - before_ + own_.first;
    return halo_[local < before_ ? local : local - own_.count];
  }

  /// From a host array by slot to one on `device` by local slot. An empty one stays empty.
  template <class T>
  [[nodiscard]] Buffer<T> gather(Device& device, const Buffer<T>& whole) const {
    return whole.empty() ? Buffer<T>() : upload_runs(device, whole.data(), runs_);
  }

  /// The reverse, for the own slots alone.
  template <class T>
  void scatter(const Buffer<T>& local, Buffer<T>& whole) const {
    local.device()->download(whole.data() + own_.first, local.data() + before_, own_.count * sizeof(T));
  }

 private:
  Slots own_;
  std::vector<std::uint32_t> halo_;
  std::uint32_t before_;  ///< How many of the halo's slots come before the own.
  std::vector<Slots> runs_;
};

/// The `index`th of `runs` nearly equal runs that cover `total` slots. Each starts at a leaf.
[[nodiscard]] Slots even_run(std::size_t total, std::size_t index, std::size_t runs);

/// The slots outside `own` that can be reached from it, ascending: by one step to any of a point's `k`
/// nearest, and then by `further_steps` to any of the 16 nearest. All arrays are on the host.
class HaloFinder {
 public:
  explicit HaloFinder(const SpatialTree& tree);

  [[nodiscard]] std::vector<std::uint32_t> halo_of(Slots own, std::uint32_t k, int further_steps,
                                                   const Progress& progress) const;

 private:
  [[nodiscard]] std::vector<std::uint32_t> rim_of(Slots own, std::uint32_t k) const;
  [[nodiscard]] std::vector<std::uint32_t> neighbours_outside(Slots own, std::span<const std::uint32_t> slots,
                                                              std::uint32_t k,
                                                              const Progress& progress) const;

  const SpatialTree& tree_;
  Buffer<std::uint32_t> slot_of_row_;
};

}  // namespace urchin::cloud
