#pragma once

#include <cstddef>
#include <string>

namespace urchin {

/// The computer's memory, or the limit of the process's container if that is less.
[[nodiscard]] std::size_t physical_memory();

/// What is left of that beside what the process holds now. A block counts once it has been written to.
/// Mapped files do not count, since the system can drop them.
[[nodiscard]] std::size_t spare_memory();

/// The most that the process has held at any time.
[[nodiscard]] std::size_t peak_resident_memory();

/// Throws OutOfMemory, with the figures, unless `count` more things of `size` bytes fit in the spare memory.
void require_host_memory(std::size_t count, std::size_t size, const std::string& what);

/// Asks the system to back a large, untouched block with huge pages. Filling it then takes a
/// five-hundredth of the page faults, which otherwise cost more than reading a file does.
void prefer_huge_pages(void* block, std::size_t bytes) noexcept;

/// `std::memcpy` on all cores.
void copy_in_parallel(void* target, const void* source, std::size_t bytes);

}  // namespace urchin
