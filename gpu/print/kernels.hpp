#pragma once

#include <cstdint>
#include <span>

#include "gpu/print/bank.hpp"

namespace urchin::print {

/// The kernels may read this many columns past a strip's end, and one step past a bank's.
inline constexpr std::uint32_t strip_padding = 128;

/// The CPU takes a step's weights as they are: row by row, sixteen templates each.
void score_on_cpu(const Bank::View& bank, const DeviceStrip& strip, float* scores, const Progress& progress);
void score_on_cpu(const Bank::View& bank, const DeviceStrip& strip, std::span<RunKey> best,
                  const Progress& progress);

/// Turns a step's weights into the tensor cores' operands, in place.
void arrange_for_tensor_cores(std::span<std::int32_t, Tile::step_words> step);
void score_on_cuda(gpu::Device& device, const Bank::View& bank, const DeviceStrip& strip, float* scores);
void score_on_cuda(gpu::Device& device, const Bank::View& bank, const DeviceStrip& strip,
                   std::span<RunKey> best);

}  // namespace urchin::print
