#pragma once

#include <cstddef>
#include <string>

namespace urchin {

[[nodiscard]] std::size_t physical_memory();

/// Throws OutOfMemory, with both figures, if `count` things of `size` bytes could never fit.
void require_host_memory(std::size_t count, std::size_t size, const std::string& what);

/// Asks the system to back a large, untouched block with huge pages. Filling it then takes a
/// five-hundredth of the page faults, which otherwise cost more than reading a file does.
void prefer_huge_pages(void* block, std::size_t bytes) noexcept;

/// `std::memcpy` on all cores.
void copy_in_parallel(void* target, const void* source, std::size_t bytes);

}  // namespace urchin
