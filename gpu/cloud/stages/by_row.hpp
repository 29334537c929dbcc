#pragma once

#include <cstdint>

#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// `values`, which are by slot, in input order.
template <class T, class Values>
Buffer<T> by_row(Device& device, const Rows& rows, Values values, T absent) {
  Buffer<T> buffer = gpu::filled(device, rows.count, absent);
  T* column = buffer.data();
  const Point* points = rows.points->data();
  const Duplicate* duplicates = rows.duplicates->data();
  gpu::for_each_index(device, rows.points->size(),
                      [=] URCHIN_PORTABLE(std::uint32_t slot) { column[points[slot].row] = values[slot]; });
  gpu::for_each_index(device, rows.duplicates->size(), [=] URCHIN_PORTABLE(std::uint32_t index) {
    column[duplicates[index].row] = values[duplicates[index].slot];
  });
  return buffer;
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
