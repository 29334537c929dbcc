#pragma once

#include <cstdint>

namespace urchin::gpu {

/// Numbers that lie close give bits that do not, and no two give the same.
constexpr std::uint32_t scrambled(std::uint32_t number) {
  number = (number ^ number >> 16U) * 0x45D9F3BU;
  number = (number ^ number >> 16U) * 0x45D9F3BU;
  return number ^ number >> 16U;
}

}  // namespace urchin::gpu
