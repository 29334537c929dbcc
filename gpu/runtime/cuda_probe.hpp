#pragma once

#include <cuda_runtime_api.h>

namespace urchin::gpu {

/// Loads a kernel that does nothing onto the current card. All kernels are built for the same
/// architectures, so this fails just where they would.
[[nodiscard]] cudaError_t load_a_kernel();

}  // namespace urchin::gpu
