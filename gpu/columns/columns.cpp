#include "gpu/columns/columns.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/cloud/frame_sample.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::columns {
namespace {

using gpu::Buffer;
using gpu::Device;
using gpu::this_backend;
using std::uint32_t;
using std::uint64_t;

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
URCHIN_PORTABLE T& element(const Strided& values, uint32_t row) {
  return static_cast<T*>(values.data)[static_cast<std::ptrdiff_t>(row) * values.stride];
}

URCHIN_PORTABLE double number_at(const Strided& values, uint32_t row) {
  return visit_type(values.type,
                    [&](auto zero) { return static_cast<double>(element<decltype(zero)>(values, row)); });
}

URCHIN_PORTABLE void set_number(const Strided& values, uint32_t row, double number) {
  visit_type(values.type,
             [&](auto zero) { element<decltype(zero)>(values, row) = static_cast<decltype(zero)>(number); });
}

URCHIN_PORTABLE Vec3d vector_at(const Vectors& vectors, uint32_t row) {
  return {number_at(vectors.axes[0], row), number_at(vectors.axes[1], row), number_at(vectors.axes[2], row)};
}

URCHIN_PORTABLE void set_vector(const Axes& axes, uint32_t row, const project::Position& vector) {
  for (std::size_t axis = 0; axis < 3; ++axis) set_number(axes[axis], row, vector[axis]);
}

URCHIN_PORTABLE bool is_zero(Vec3d vector) { return vector.x == 0 && vector.y == 0 && vector.z == 0; }

/// NaN for a gap.
URCHIN_PORTABLE Vec3d point_at(const Vectors& points, uint32_t row) {
  const Vec3d point = vector_at(points, row);
  return points.zeros_are_gaps && is_zero(point) ? Vec3d{no_number, no_number, no_number} : point;
}

URCHIN_PORTABLE double largest_part(Vec3d vector) {
  return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

/// Orders the rows by their distance from the origin, and then by their number.
struct Nearness {
  double square = std::numeric_limits<double>::infinity();
  uint32_t row = 0;

  friend URCHIN_PORTABLE Nearness operator+(Nearness a, Nearness b) {
    return a.square < b.square || (a.square == b.square && a.row < b.row) ? a : b;
  }
};

struct Tally {
  uint64_t usable = 0;
  uint64_t rounding = 0;  ///< In steps of 2^-50, so that the sum is exact.

  friend URCHIN_PORTABLE Tally operator+(Tally a, Tally b) {
    return {a.usable + b.usable, a.rounding + b.rounding};
  }
};

/// Those of the `rows`, which the device holds; or if that is null, of every row at the sample's stride.
std::vector<Vec3d> sample_at(const Vectors& points, const uint32_t* rows, std::size_t count) {
  const auto stride = static_cast<uint32_t>(cloud::frame_sample_stride(points.rows));
  std::vector<Vec3d> sample(count);
  gpu::tabulate<Vec3d>(*points.device, count, [=] URCHIN_PORTABLE(uint32_t index) {
    return point_at(points, rows != nullptr ? rows[index] : index * stride);
  }).download_to(sample.data(), Progress());
  return sample;
}

}  // namespace

template <>
void copy_values<this_backend>(Device& device, Strided source, Strided target, std::size_t count,
                               const uint32_t* rows) {
  gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t index) {
    const uint32_t row = rows != nullptr ? rows[index] : index;
    if (source.type != target.type) {
      set_number(target, index, number_at(source, row));
      return;
    }
    // A double would round an integer of 64 bits.
    visit_type(source.type, [&](auto zero) {
      element<decltype(zero)>(target, index) = element<decltype(zero)>(source, row);
    });
  });
}

template <>
void rescale_values<this_backend>(Device& device, Strided source, Strided target, std::size_t count,
                                  Rescaling rescaling) {
  gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t row) {
    set_number(target, row,
               (rescaling.offset + rescaling.factor * number_at(source, row)) / rescaling.divisor);
  });
}

template <>
std::size_t count_zeros<this_backend>(const Vectors& points) {
  return gpu::count_where(*points.device, points.rows,
                          [=] URCHIN_PORTABLE(uint32_t row) { return is_zero(vector_at(points, row)); });
}

template <>
bool marks_gaps_with_zeros<this_backend>(const Vectors& points) {
  const std::size_t zeros = count_zeros<this_backend>(points);
  if (zeros < 3) return false;
  const auto next = gpu::sum_of<Nearness>(*points.device, points.rows, [=] URCHIN_PORTABLE(uint32_t row) {
    const Vec3d point = vector_at(points, row);
    return dot(point, point) > 0 ? Nearness{dot(point, point), row} : Nearness();
  });
  if (std::isinf(next.square)) return false;
  const uint32_t next_row = next.row;
  return zeros > 2 * gpu::count_where(*points.device, points.rows, [=] URCHIN_PORTABLE(uint32_t row) {
                   return is_zero(vector_at(points, row) - vector_at(points, next_row));
                 });
}

template <>
bool has_normals<this_backend>(const Vectors& normals) {
  return gpu::count_where(*normals.device, normals.rows, [=] URCHIN_PORTABLE(uint32_t row) {
           const Vec3d normal = vector_at(normals, row);
           return dot(normal, normal) > 0;
         }) > 0;
}

template <>
std::vector<Vec3d> frame_sample<this_backend>(const Vectors& points) {
  const std::size_t stride = cloud::frame_sample_stride(points.rows);
  std::vector<Vec3d> sample = sample_at(points, nullptr, (points.rows + stride - 1) / stride);
  if (std::ranges::all_of(sample, cloud::suits_frame_sample)) return sample;

  // Which row comes next now depends on the rows before it, so the host walks over a bit for each.
  const auto count = static_cast<uint32_t>(points.rows);
  const RawVector<uint32_t> bits =
      gpu::tabulate<uint32_t>(*points.device, (points.rows + 31) / 32, [=] URCHIN_PORTABLE(uint32_t word) {
        uint32_t suited = 0;
        for (uint32_t bit = 0; bit < 32 && 32 * word + bit < count; ++bit)
          suited |= cloud::suits_frame_sample(point_at(points, 32 * word + bit)) ? 1U << bit : 0U;
        return suited;
      }).download();
  const auto is_suited = [&bits](std::size_t row) { return (bits[row / 32] >> (row % 32) & 1U) != 0; };
  const auto rows =
      Buffer<uint32_t>::upload(*points.device, cloud::frame_sample_rows(points.rows, is_suited));
  return sample_at(points, rows.data(), rows.size());
}

template <>
Localised localise<this_backend>(const Vectors& points, const cloud::LocalFrame& frame) {
  const Vec3d origin = cloud::origin_of(frame);
  const double scale = 1 / frame.unit;
  Buffer<Vec3> local = gpu::tabulate<Vec3>(*points.device, points.rows, [=] URCHIN_PORTABLE(uint32_t row) {
    const Vec3d exact = (point_at(points, row) - origin) * scale;
    return (cloud::is_within(exact, cloud::usable_units) ? exact : Vec3d{no_number, no_number, no_number})
        .rounded();
  });
  const auto tally = gpu::sum_of<Tally>(*points.device, points.rows, [=] URCHIN_PORTABLE(uint32_t row) {
    const Vec3d exact = (point_at(points, row) - origin) * scale;
    if (!cloud::is_within(exact, cloud::bulk_units))
      return Tally{cloud::is_within(exact, cloud::usable_units) ? 1U : 0U, 0};
    return Tally{1, static_cast<uint64_t>(largest_part(exact - Vec3d::of(exact.rounded())) * 0x1p50)};
  });
  return {std::move(local), static_cast<double>(tally.rounding) * 0x1p-50 /
                                static_cast<double>(std::max<uint64_t>(tally.usable, 1))};
}

template <>
Buffer<Vec3d> precise_positions<this_backend>(const Vectors& points, const cloud::LocalFrame& frame) {
  const Vec3d origin = cloud::origin_of(frame);
  const double scale = 1 / frame.unit;
  return gpu::tabulate<Vec3d>(*points.device, points.rows, [=] URCHIN_PORTABLE(uint32_t row) {
    const Vec3d local = (point_at(points, row) - origin) * scale;
    return dot(local, local) <= cloud::usable_units * cloud::usable_units
               ? local
               : Vec3d{no_number, no_number, no_number};
  });
}

template <>
Buffer<Vec3> unit_normals<this_backend>(const Vectors& normals) {
  return gpu::tabulate<Vec3>(*normals.device, normals.rows, [=] URCHIN_PORTABLE(uint32_t row) {
    const Vec3d normal = vector_at(normals, row);
    const double largest = largest_part(normal);
    const Vec3 scaled = Vec3d{normal.x / largest, normal.y / largest, normal.z / largest}.rounded();
    return is_finite(scaled) ? scaled * (1 / std::sqrt(dot(scaled, scaled))) : Vec3{0, 0, 0};
  });
}

template <>
void move_points<this_backend>(const Vectors& points, const project::Transform& transform,
                               const Axes& target) {
  gpu::for_each_index(*points.device, points.rows, [=] URCHIN_PORTABLE(uint32_t row) {
    const Vec3d point = vector_at(points, row);
    const project::Position position{point.x, point.y, point.z};
    set_vector(target, row, points.zeros_are_gaps && is_zero(point) ? position : transform.of(position));
  });
}

template <>
void turn_normals<this_backend>(const Vectors& normals, const project::Transform& transform,
                                const Axes& target) {
  gpu::for_each_index(*normals.device, normals.rows, [=] URCHIN_PORTABLE(uint32_t row) {
    const Vec3d normal = vector_at(normals, row);
    set_vector(target, row, transform.of_normal({normal.x, normal.y, normal.z}));
  });
}

}  // namespace urchin::columns
