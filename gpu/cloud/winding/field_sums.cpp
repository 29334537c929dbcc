#include "gpu/cloud/winding/field_sums.hpp"

#include <array>
#include <type_traits>
#include <utility>
#include <vector>

#include <thrust/scan.h>
#ifndef __CUDACC__
#include <xmmintrin.h>
#endif

#include "gpu/cloud/search/clusters.hpp"
#include "gpu/cloud/surface/surface.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;
using std::uint64_t;

// A packet is a warp on the GPU. On the CPU it is four vectors, compiled for AVX2 and for older
// processors. All round alike, since none fuses a multiplication with an addition.
constexpr uint32_t packet_size = 32;
#ifdef __CUDACC__
#define URCHIN_VECTORISED URCHIN_PORTABLE
using Reals = float;
using Words = uint32_t;
#else
#ifdef __clang__  // which cannot flatten a clone
#define URCHIN_VECTORISED
#else
#define URCHIN_VECTORISED [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#endif
using Reals [[gnu::vector_size(32)]] = float;
using Words [[gnu::vector_size(32)]] = uint32_t;
struct Halves {
  __m128 low;
  __m128 high;
};
#endif
constexpr uint32_t lanes = sizeof(Reals) / sizeof(uint32_t);

// Vectors pass by reference, because their calling convention differs between the two compilations.
URCHIN_PORTABLE inline std::array<float, lanes> unpacked(const Reals& values) {
  return __builtin_bit_cast(std::array<float, lanes>, values);
}

/// A lane for each of the targets from `first`. Lanes past the end repeat the last.
struct Targets {
  Reals x{};
  Reals y{};
  Reals z{};
  Reals squared_width{};

  Targets() = default;
  URCHIN_PORTABLE Targets(const Ball* targets, uint32_t first, uint32_t count, float widening) {
    std::array<std::array<float, lanes>, 4> columns{};
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const Ball target = targets[std::min(first + lane, count - 1)];
      columns[0][lane] = target.centre.x;
      columns[1][lane] = target.centre.y;
      columns[2][lane] = target.centre.z;
      columns[3][lane] = (target.radius * widening) * (target.radius * widening);
    }
    *this = __builtin_bit_cast(Targets, columns);
  }
};

/// From the targets to a source.
struct Steps {
  Reals x;
  Reals y;
  Reals z;
  Reals squared_length;  ///< With the width.
  Reals inverse_length;

  URCHIN_PORTABLE Steps(const Targets& from, Vec3 to)
      : x(to.x - from.x),
        y(to.y - from.y),
        z(to.z - from.z),
        squared_length(x * x + y * y + z * z + from.squared_width) {
    // To within 0.07%, by a guess from the exponent and one tuned Newton step. Unlike the hardware's
    // estimates it is the same everywhere, and it is several times faster than a root and a division.
    const auto guess =
        __builtin_bit_cast(Reals, 0x5F1FFFF9U - (__builtin_bit_cast(Words, squared_length) >> 1U));
    inverse_length = guess * (0.703952253F * (2.38924456F - squared_length * guess * guess));
  }
};

using Packet = std::array<Targets, packet_size / lanes>;

URCHIN_PORTABLE inline bool is_too_near(const Packet& packet, const Ball& cluster) {
  Reals nearest = Steps(packet[0], cluster.centre).squared_length;
  for (std::size_t part = 1; part < packet.size(); ++part) {
    const Steps steps(packet[part], cluster.centre);
    nearest = steps.squared_length < nearest ? steps.squared_length : nearest;
  }
  const float bound = (field_opening * cluster.radius) * (field_opening * cluster.radius);
#ifdef __CUDACC__
  return nearest < bound;
#else
  const auto [low, high] = __builtin_bit_cast(Halves, nearest < bound);
  return _mm_movemask_ps(_mm_or_ps(low, high)) != 0;  // NOLINT(portability-simd-intrinsics)
#endif
}

/// Calls `take(entry)` for each that the packet from `first` takes from the tree.
template <class Take>
URCHIN_PORTABLE void walk_packet(const ClusterArrays& tree, const Ball* targets, uint32_t first,
                                 uint32_t count, const Take& take) {
  Packet packet;
  for (uint32_t part = 0; part < packet.size(); ++part)
    packet[part] = Targets(targets, first + part * lanes, count, 1);
  const auto judge = [&](const Ball& ball) { return is_too_near(packet, ball) ? Visit::open : Visit::take; };
  walk_clusters(tree, judge, take);
}

#ifdef __CUDACC__
/// Without `lists`, puts their lengths into `starts`.
struct ListEntries {
  ClusterArrays tree;
  const Ball* targets;
  uint32_t count;
  uint64_t* starts;
  uint32_t* lists;

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    uint32_t* const list = lists == nullptr ? nullptr : lists + starts[index];
    uint32_t length = 0;
    walk_packet(tree, targets, index * packet_size, count, [&](uint32_t entry) {
      if (list != nullptr) list[length] = entry;
      ++length;
    });
    if (lists == nullptr) starts[index] = length;
  }
};
#else
URCHIN_VECTORISED void append_entries(const ClusterArrays& tree, const Buffer<Ball>& targets, uint32_t first,
                                      std::vector<uint32_t>& list) {
  walk_packet(tree, targets.data(), first, static_cast<uint32_t>(targets.size()),
              [&list](uint32_t entry) { list.push_back(entry); });
}
#endif

struct FieldArrays {
  const Ball* balls;
  const Source* sources;
  const Ball* targets;
  uint32_t count;
  const uint64_t* list_starts;
  const uint32_t* lists;
  float widening;
};

constexpr float over_4_pi = 0.25F / pi_f;

URCHIN_VECTORISED void sum_dipoles(const FieldArrays& field, uint32_t first, Reading* readings) {
  const Targets targets(field.targets, first, field.count, field.widening);
  Reals x{};
  Reals y{};
  Reals z{};
  Reals winding{};
  const uint64_t* list = field.list_starts + first / packet_size;
  for (const uint32_t *entry = field.lists + list[0], *end = field.lists + list[1]; entry != end; ++entry) {
    const Ball ball = field.balls[*entry];
    const Source source = field.sources[*entry];
    const Steps steps(targets, ball.centre);
    const Reals squared = steps.inverse_length * steps.inverse_length;
    const Reals cubed = squared * steps.inverse_length;
    const Reals along = steps.x * source.moment.x + steps.y * source.moment.y + steps.z * source.moment.z;
    const Reals pull = along * (3 * squared);
    x += (source.moment.x - steps.x * pull) * cubed;
    y += (source.moment.y - steps.y * pull) * cubed;
    z += (source.moment.z - steps.z * pull) * cubed;
    winding += along * cubed;
  }
  for (uint32_t lane = 0; lane < lanes && first + lane < field.count; ++lane) {
    readings[first + lane] = {Vec3{unpacked(x)[lane], unpacked(y)[lane], unpacked(z)[lane]} * over_4_pi,
                              unpacked(winding)[lane] * over_4_pi};
  }
}

URCHIN_VECTORISED void sum_charges(const FieldArrays& field, uint32_t first, Vec3* pulls) {
  const Targets targets(field.targets, first, field.count, field.widening);
  Reals x{};
  Reals y{};
  Reals z{};
  const uint64_t* list = field.list_starts + first / packet_size;
  for (const uint32_t *entry = field.lists + list[0], *end = field.lists + list[1]; entry != end; ++entry) {
    const Ball ball = field.balls[*entry];
    const Steps steps(targets, ball.centre);
    const Reals pull = (field.sources[*entry].moment.x * steps.inverse_length) *
                       (steps.inverse_length * steps.inverse_length);
    x -= steps.x * pull;
    y -= steps.y * pull;
    z -= steps.z * pull;
  }
  for (uint32_t lane = 0; lane < lanes && first + lane < field.count; ++lane)
    pulls[first + lane] = Vec3{unpacked(x)[lane], unpacked(y)[lane], unpacked(z)[lane]} * over_4_pi;
}

template <class Result>
struct SumAtTargets {
  FieldArrays field;
  Result* results;

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    if constexpr (std::is_same_v<Result, Reading>) {
      sum_dipoles(field, index * lanes, results);
    } else {
      sum_charges(field, index * lanes, results);
    }
  }
};

template <class Result>
Buffer<Result> sum_at_targets(const FieldTerms& terms, const Progress& progress) {
  Device& device = *terms.targets->device();
  const auto count = static_cast<uint32_t>(terms.targets->size());
  const FieldArrays field{terms.balls,
                          terms.sources,
                          terms.targets->data(),
                          count,
                          terms.lists->starts.data(),
                          terms.lists->places.data(),
                          terms.widening};
  Buffer<Result> results(device, count);
  gpu::for_each_in_batches(device, (count + lanes - 1) / lanes, std::size_t{8} * lanes, progress,
                           gpu::Report::nothing, SumAtTargets<Result>{field, results.data()});
  return results;
}

}  // namespace

template <>
Interactions list_interactions<gpu::this_backend>(const ClusterArrays& tree, const Buffer<Ball>& targets,
                                                  const Progress& progress) {
  Device& device = *targets.device();
  const std::size_t packets = (targets.size() + packet_size - 1) / packet_size;
  Interactions lists{gpu::filled(device, packets + 1, uint64_t{0}), {}};
#ifdef __CUDACC__
  ListEntries lister{tree, targets.data(), static_cast<uint32_t>(targets.size()), lists.starts.data(),
                     nullptr};
  constexpr std::size_t steps = 256;
  gpu::for_each_in_batches(device, packets, steps, progress, gpu::Report::nothing, lister);
  thrust::exclusive_scan(gpu::on(device), lists.starts.data(), lists.starts.end(), lists.starts.data());
  lists.places = {device, lists.starts.download_at(packets)};
  lister.lists = lists.places.data();
  if (!lists.places.empty())
    gpu::for_each_in_batches(device, packets, steps, progress, gpu::Report::nothing, lister);
#else
  // A card walks twice, to count and to write. The CPU can let a list grow.
  constexpr std::size_t run_length = 64;
  std::vector<std::vector<uint32_t> > runs((packets + run_length - 1) / run_length);
  uint64_t* const starts = lists.starts.data();
  gpu::for_each_in_batches(
      device, runs.size(), 256 * run_length, progress, gpu::Report::nothing, [&](uint32_t run) {
        for (std::size_t packet = run * run_length; packet < std::min((run + 1) * run_length, packets);
             ++packet) {
          const std::size_t before = runs[run].size();
          append_entries(tree, targets, static_cast<uint32_t>(packet * packet_size), runs[run]);
          starts[packet] = runs[run].size() - before;
        }
        runs[run].shrink_to_fit();
      });
  thrust::exclusive_scan(gpu::on(device), starts, lists.starts.end(), starts);
  lists.places = {device, starts[packets]};
  gpu::for_each_index(device, runs.size(), [&](uint32_t run) {
    std::ranges::copy(std::exchange(runs[run], {}), lists.places.data() + starts[run * run_length]);
  });
#endif
  return lists;
}

template <>
Buffer<Reading> sum_field<gpu::this_backend, Reading>(const FieldTerms& terms, const Progress& progress) {
  return sum_at_targets<Reading>(terms, progress);
}

template <>
Buffer<Vec3> sum_field<gpu::this_backend, Vec3>(const FieldTerms& terms, const Progress& progress) {
  return sum_at_targets<Vec3>(terms, progress);
}

}  // namespace urchin::cloud
