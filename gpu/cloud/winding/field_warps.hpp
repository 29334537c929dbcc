#pragma once

// A field's sums on a card, where a packet is a warp.

#include <thrust/scan.h>

#include "gpu/cloud/winding/field_terms.hpp"
#include "gpu/runtime/warps.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

struct OneLane {
  using Reals = float;
  using Words = std::uint32_t;
  static constexpr std::uint32_t count = 1;
};

inline constexpr std::uint32_t packets_per_block = 4;

/// Calls `take(entry, count)` for the packet's entries, 32 at a time: each of the first `count` lanes has
/// one.
template <class Take>
__device__ void walk_packet(const FieldArrays& field, std::uint32_t target, const Take& take) {
  const FieldTargets<OneLane> own(field, target, 1);
  const auto judge = [&](const Ball& ball) {
    const bool is_near = FieldSteps(own, ball.centre).squared_length < squared_opening(ball);
    return __any_sync(gpu::whole_warp, is_near ? 1 : 0) != 0 ? Visit::open : Visit::take;
  };
  std::uint32_t held = 0;
  std::uint32_t count = 0;
  walk_depth_first(field.tree, by_ball(field.tree, judge), [&](std::uint32_t entry) {
    if (count == target % packet_size) held = entry;
    if (++count < packet_size) return;
    take(held, count);
    count = 0;
  });
  take(held, count);
}

/// Without `lists`, puts their lengths into `starts`.
template <bool writes>
__global__ void list_packets(const FieldArrays field, std::uint32_t first, std::uint32_t end,
                             std::uint64_t* starts, std::uint32_t* lists) {
  const std::uint32_t target = first * packet_size + blockIdx.x * blockDim.x + threadIdx.x;
  if (target / packet_size >= end) return;
  const std::uint32_t lane = target % packet_size;
  std::uint64_t place = writes ? starts[target / packet_size] : 0;
  walk_packet(field, target, [&](std::uint32_t entry, std::uint32_t count) {
    if (writes && lane < count) lists[place + lane] = entry;
    place += count;
  });
  if (!writes && lane == 0) starts[target / packet_size] = place;
}

template <class Result>
__global__ void sum_packets(const FieldArrays field, std::uint32_t first, std::uint32_t end,
                            Result* results) {
  struct Term {
    Ball ball;
    Source source;
  };
  __shared__ std::array<std::array<Term, packet_size>, packets_per_block> tiles;
  const std::uint32_t target = first * packet_size + blockIdx.x * blockDim.x + threadIdx.x;
  if (target / packet_size >= end) return;
  const std::uint32_t lane = target % packet_size;
  Term* const tile = tiles[threadIdx.x / packet_size].data();
  const FieldTargets<OneLane> own(field, target, field.widening);
  FieldSums<OneLane, Result> sums;
  // Each lane loads one term for all, so that the warp waits for memory once in 32.
  const auto add = [&](std::uint32_t entry, std::uint32_t count) {
    if (lane < count) tile[lane] = {field.tree.balls[entry], field.sources[entry]};
    __syncwarp();
#pragma unroll 4
    for (std::uint32_t index = 0; index < count; ++index) {
      const Term term = tile[index];
      sums.add({own, term.ball.centre}, term.source.moment);
    }
    __syncwarp();
  };
  if (field.list_starts == nullptr) {
    walk_packet(field, target, add);
  } else {
    const std::uint64_t* const starts = field.list_starts + target / packet_size;
    const std::uint32_t* const list = field.lists + starts[0];
    const auto length = static_cast<std::uint32_t>(starts[1] - starts[0]);
    for (std::uint32_t done = 0; done < length; done += packet_size)
      add(list[min(done + lane, length - 1)], min(length - done, packet_size));
  }
  if (target < field.count) results[target] = sums.at(0);
}

template <class... Outputs>
void launch_packets(Device& device, const Progress& progress,
                    void (*kernel)(FieldArrays, std::uint32_t, std::uint32_t, Outputs...),
                    const FieldArrays& field, std::type_identity_t<Outputs>... outputs) {
  gpu::in_batches(device, packets_for(field.count), 32 * packet_size, progress, gpu::Report::nothing,
                  [&](std::uint32_t first, std::uint32_t count) {
                    kernel<<<(count + packets_per_block - 1) / packets_per_block,
                             packets_per_block * packet_size, 0, gpu::stream_of(device)>>>(
                        field, first, first + count, outputs...);
                    gpu::check(cudaGetLastError(), "summing a field");
                  });
}

/// It walks twice, to count and to write.
inline void fill_lists(Device& device, const FieldArrays& field, Interactions& lists,
                       const Progress& progress) {
  launch_packets(device, progress, list_packets<false>, field, lists.starts.data(), nullptr);
  thrust::exclusive_scan(gpu::on(device), lists.starts.data(), lists.starts.end(), lists.starts.data());
  lists.places = {device, lists.starts.download_at(packets_for(field.count))};
  launch_packets(device, progress, list_packets<true>, field, lists.starts.data(), lists.places.data());
}

template <class Result>
void fill_sums(Device& device, const FieldArrays& field, Result* results, const Progress& progress) {
  launch_packets(device, progress, sum_packets<Result>, field, results);
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
