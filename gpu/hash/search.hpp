#pragma once

#include <span>

#include "core/hash/matches.hpp"
#include "gpu/hash/hasher.hpp"

// Every search is exact in its Hamming distances, and gives ties to the lower row.

namespace urchin::hash {

/// The `count` nearest codes to each query, in order; `count` is at most the number of codes. The device is
/// to hold no more than its `share`, in bytes, where other workers use the same card.
[[nodiscard]] RawVector<Hit> nearest_codes(const gpu::Buffer<Code>& codes, std::span<const Code> queries,
                                           std::size_t count, const Progress& progress,
                                           std::size_t share = SIZE_MAX);

/// The same from the host, in as many batches as the device's memory asks for.
[[nodiscard]] RawVector<Hit> nearest_codes(gpu::Device& device, std::span<const Code> codes,
                                           std::span<const Code> queries, std::size_t count,
                                           const Progress& progress, std::size_t share = SIZE_MAX);

/// The devices find the shortlists, and the host, which has the base, ranks them.
[[nodiscard]] Matches search(const gpu::Crew& crew, const Index& index, const VectorSet& base,
                             const VectorSet& queries, const SearchOptions& options,
                             const Progress& progress);

}  // namespace urchin::hash
