#pragma once

// A field's sums on the CPU, where a packet is a few vectors. They are compiled for AVX-512, for AVX2 and for
// older processors, and chosen at run time.

#include <span>
#include <utility>
#include <vector>

#include <thrust/scan.h>
#include <xmmintrin.h>

#include "gpu/cloud/winding/field_terms.hpp"

#ifdef __clang__  // which cannot flatten a clone
#define URCHIN_VECTORISED
#else
#define URCHIN_VECTORISED [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#endif

namespace urchin::cloud {
namespace {  // NOLINT(misc-anonymous-namespace-in-header,cert-dcl59-cpp): clones cannot be inline

struct EightLanes {
  using Reals [[gnu::vector_size(32)]] = float;
  using Words [[gnu::vector_size(32)]] = std::uint32_t;
  static constexpr std::uint32_t count = 8;
};

struct SixteenLanes {
  using Reals [[gnu::vector_size(64)]] = float;
  using Words [[gnu::vector_size(64)]] = std::uint32_t;
  static constexpr std::uint32_t count = 16;
};

using EntryList = std::vector<std::uint32_t>;

URCHIN_VECTORISED void append_entries(const FieldArrays& field, std::size_t packet, EntryList& list) {
  std::array<FieldTargets<EightLanes>, packet_size / EightLanes::count> parts;
  for (std::size_t part = 0; part < parts.size(); ++part)
    parts[part] = {field, static_cast<std::uint32_t>(packet * packet_size + part * EightLanes::count), 1};
  const auto judge = [&](const Ball& ball) {
    EightLanes::Reals nearest = FieldSteps(parts[0], ball.centre).squared_length;
    for (std::size_t part = 1; part < parts.size(); ++part) {
      const FieldSteps steps(parts[part], ball.centre);
      nearest = steps.squared_length < nearest ? steps.squared_length : nearest;
    }
    struct Halves {
      __m128 low;
      __m128 high;
    };
    const auto [low, high] = __builtin_bit_cast(Halves, nearest < squared_opening(ball));
    // NOLINTNEXTLINE(portability-simd-intrinsics)
    return _mm_movemask_ps(_mm_or_ps(low, high)) != 0 ? Visit::open : Visit::take;
  };
  walk_depth_first(field.tree, by_ball(field.tree, judge),
                   [&list](std::uint32_t entry) { list.push_back(entry); });
}

template <class Lanes, class Result>
void sum_packet(const FieldArrays& field, std::uint32_t packet, std::span<const std::uint32_t> list,
                Result* results) {
  const std::uint32_t end = std::min((packet + 1) * packet_size, field.count);
  for (std::uint32_t first = packet * packet_size; first < end; first += Lanes::count) {
    const FieldTargets<Lanes> targets(field, first, field.widening);
    FieldSums<Lanes, Result> sums;
    for (const std::uint32_t entry : list)
      sums.add({targets, field.tree.balls[entry].centre}, field.sources[entry].moment);
    for (std::uint32_t lane = 0; lane < Lanes::count && first + lane < end; ++lane)
      results[first + lane] = sums.at(lane);
  }
}

template <class Result>
[[gnu::target("avx512f"), gnu::flatten]] void sum_in_sixteens(const FieldArrays& field, std::uint32_t packet,
                                                              std::span<const std::uint32_t> list,
                                                              Result* results) {
  sum_packet<SixteenLanes>(field, packet, list, results);
}

template <class Result>
URCHIN_VECTORISED void sum_in_eights(const FieldArrays& field, std::uint32_t packet,
                                     std::span<const std::uint32_t> list, Result* results) {
  sum_packet<EightLanes>(field, packet, list, results);
}

inline void fill_lists(Device& device, const FieldArrays& field, Interactions& lists,
                       const Progress& progress) {
  constexpr std::size_t run_length = 64;
  const std::size_t packets = packets_for(field.count);
  std::vector<EntryList> runs((packets + run_length - 1) / run_length);
  std::uint64_t* const starts = lists.starts.data();
  gpu::for_each_in_batches(device, runs.size(), 256 * run_length, progress, gpu::Report::nothing,
                           [&](std::uint32_t run) {
                             for (std::size_t packet = run * run_length;
                                  packet < std::min((run + 1) * run_length, packets); ++packet) {
                               const std::size_t before = runs[run].size();
                               append_entries(field, packet, runs[run]);
                               starts[packet] = runs[run].size() - before;
                             }
                             runs[run].shrink_to_fit();
                           });
  thrust::exclusive_scan(gpu::on(device), starts, lists.starts.end(), starts);
  lists.places = {device, starts[packets]};
  gpu::for_each_index(device, runs.size(), [&](std::uint32_t run) {
    std::ranges::copy(std::exchange(runs[run], {}), lists.places.data() + starts[run * run_length]);
  });
}

template <class Result>
void fill_sums(Device& device, const FieldArrays& field, Result* results, const Progress& progress) {
  const bool has_sixteen = __builtin_cpu_supports("avx512f");
  const auto sum = [&](std::uint32_t packet, std::span<const std::uint32_t> list) {
    has_sixteen ? sum_in_sixteens(field, packet, list, results) : sum_in_eights(field, packet, list, results);
  };
  gpu::for_each_in_batches(
      device, packets_for(field.count), std::size_t{8} * packet_size, progress, gpu::Report::nothing,
      [&](std::uint32_t packet) {
        if (field.list_starts != nullptr) {
          sum(packet, {field.lists + field.list_starts[packet], field.lists + field.list_starts[packet + 1]});
          return;
        }
        constexpr std::size_t usual_length = 1024;
        EntryList list;
        list.reserve(usual_length);
        append_entries(field, packet, list);
        sum(packet, list);
      });
}

}  // namespace
}  // namespace urchin::cloud
