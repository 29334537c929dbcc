#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/project/item.hpp"
#include "gpu/columns/columns.hpp"

// Columns that are resident: a device holds them, and the host has not asked for them yet.

namespace urchin::project {

/// Where a resident column's values are. They stay there while a copy of this lasts.
struct Resident {
  std::shared_ptr<const void> owner;
  gpu::Device* device;
  columns::Strided values;
};

/// The buffer's bytes are numbers of that type.
template <class T>
[[nodiscard]] Column resident_column(std::string_view name, ScalarType type, gpu::Buffer<T> values) {
  const auto held = std::make_shared<const gpu::Buffer<T>>(std::move(values));
  const auto fetch = [name = std::string(name), type, held](const Progress& progress) {
    Field field = Field::unwritten(name, type, held->bytes() / size_of(type));
    held->download_to(field.bytes.data(), progress);
    return field;
  };
  return {std::string(name), held->bytes(), fetch,
          Resident{held, held->device(), columns::Strided::of(held->data(), type)}};
}

/// Absent once the host has it.
[[nodiscard]] std::optional<Resident> resident_of(const Column& column);

/// It fetches nothing.
[[nodiscard]] ScalarType type_of(const Column& column);

/// A resident column of `rows` values that are yet to be written through `resident_of`.
[[nodiscard]] Column unwritten_column(gpu::Device& device, std::string_view name, ScalarType type,
                                      std::size_t rows);

/// Three resident columns, with all earlier work on them done.
struct ResidentVectors : columns::Vectors {
  std::vector<Resident> owners;
};

/// Absent unless the columns are resident together, and are the item's points as they are: nothing is to be
/// moved, stretched or left out.
[[nodiscard]] std::optional<ResidentVectors> resident_points(const Item& item);

/// Likewise: nothing is to be turned or flipped.
[[nodiscard]] std::optional<ResidentVectors> resident_normals(const Item& item);

/// Does for an item made of arrays what a reader does for a file, on the device if its columns are resident:
/// it finds the gaps, and says what is odd.
void inspect_new_item(Item& item, Notes& notes);

/// Whether an export would differ from its columns.
[[nodiscard]] bool has_edits(const Item& item);

/// The item with its edits and its transform in its columns, as an export has them. Columns that are all
/// resident stay so, unless there are flips or faces to deal with.
[[nodiscard]] Item with_edits_applied(Item item, const Progress& progress, Notes& notes);

}  // namespace urchin::project
