#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/cloud/local_positions.hpp"
#include "core/project/transform.hpp"
#include "core/vec3d.hpp"
#include "gpu/buffer.hpp"

// What `core` does to a cloud's fields on the host, for fields that a device holds. Each function gives the
// bytes of its namesake there, and the `resident` suite holds them to that.

namespace urchin::columns {

/// Numbers of one type in a device's memory, `stride` numbers apart. Only a target is written to.
struct Strided {
  void* data;
  ScalarType type;
  std::ptrdiff_t stride = 1;

  [[nodiscard]] static Strided of(const void* data, ScalarType type, std::ptrdiff_t stride = 1) {
    return {const_cast<void*>(data), type, stride};
  }
};

using Axes = std::array<Strided, 3>;

/// Three columns, and the device that is to read them.
struct Vectors {
  gpu::Device* device;
  Axes axes;
  std::size_t rows;
  bool zeros_are_gaps = false;
};

/// Takes a value to (offset + factor × value) / divisor.
struct Rescaling {
  double offset = 0;
  double factor = 1;
  double divisor = 1;
};

/// Copies `count` values: those of `rows`, which the device holds, or the first ones if that is null.
template <gpu::Backend B>
void copy_values(gpu::Device& device, Strided source, Strided target, std::size_t count,
                 const std::uint32_t* rows = nullptr);

template <gpu::Backend B>
void rescale_values(gpu::Device& device, Strided source, Strided target, std::size_t count,
                    Rescaling rescaling);

/// The rows at 0 0 0.
template <gpu::Backend B>
[[nodiscard]] std::size_t count_zeros(const Vectors& points);

template <gpu::Backend B>
[[nodiscard]] bool marks_gaps_with_zeros(const Vectors& points);

/// Whether any is neither zero nor NaN.
template <gpu::Backend B>
[[nodiscard]] bool has_normals(const Vectors& normals);

/// The few thousand rows that `cloud::frame_for` goes by. Only they come to the host.
template <gpu::Backend B>
[[nodiscard]] std::vector<Vec3d> frame_sample(const Vectors& points);

struct Localised {
  gpu::Buffer<Vec3> points;
  double rounding;  ///< As in `LocalPositions`, to about nine digits.
};

/// The frame must stretch nothing, here and in the next.
template <gpu::Backend B>
[[nodiscard]] Localised localise(const Vectors& points, const cloud::LocalFrame& frame);

template <gpu::Backend B>
[[nodiscard]] gpu::Buffer<Vec3d> precise_positions(const Vectors& points, const cloud::LocalFrame& frame);

template <gpu::Backend B>
[[nodiscard]] gpu::Buffer<Vec3> unit_normals(const Vectors& normals);

template <gpu::Backend B>
void move_points(const Vectors& points, const project::Transform& transform, const Axes& target);

template <gpu::Backend B>
void turn_normals(const Vectors& normals, const project::Transform& transform, const Axes& target);

}  // namespace urchin::columns
