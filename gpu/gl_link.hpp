#pragma once

#include <cstddef>
#include <functional>

#include "gpu/device.hpp"

namespace urchin::gpu {

/// Copies so many bytes from a card's memory into one OpenGL buffer, without passing through the host. The
/// buffer stays registered with CUDA while the link lasts, so it may not be resized or deleted meanwhile.
/// Using it and dropping it need the buffer's context to be current.
using GlLink = std::function<void(Device& device, const void* source, std::size_t bytes)>;

/// Throws an Error that says why the card cannot reach that buffer of the current context.
[[nodiscard]] GlLink link_to_gl_buffer(Device& device, unsigned handle);

}  // namespace urchin::gpu
