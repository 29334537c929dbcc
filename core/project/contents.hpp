#pragma once

#include <span>
#include <string_view>

#include "core/project/item.hpp"

// An item as an ordinary cloud, with its edits and its transform applied.

namespace urchin::project {

/// The item's header with those of the named columns that it has, just as they are stored.
[[nodiscard]] cloud::PointCloud fields_named(const Item& item, std::span<const std::string_view> names,
                                             const Progress& progress = Progress());

/// The coordinates and sensors in the project's space. Deleted rows are still there.
[[nodiscard]] cloud::PointCloud placed_points(const Item& item);

enum class Flips : std::uint8_t { ignore, apply };

/// The normals alone, in the project's space. Deleted rows are still there.
[[nodiscard]] cloud::PointCloud placed_normals(const Item& item, Flips flips, const Progress& progress);

/// One row of those, with its flip, and of unit length or zero.
[[nodiscard]] Vec3 normal_at(const Item& item, std::size_t row);

/// The coordinates and the normals together, with the flips.
[[nodiscard]] cloud::PointCloud placed_surface(const Item& item, const Progress& progress);

/// Every field as it is exported. Deleted rows are still there.
[[nodiscard]] cloud::PointCloud placed_cloud(const Item& item, const Progress& progress);

/// `cloud`, which has a row for each of the item's, without the deleted ones. Throws if none is left.
[[nodiscard]] cloud::PointCloud without_deleted(cloud::PointCloud cloud, const Item& item, Notes& notes);

/// The confidence in each sign as the user's answer has left it, and 1 where the user chose the side.
/// Throws unless the normals were computed and oriented.
[[nodiscard]] Field edited_confidence(const Item& item, const Progress& progress);

/// The item with the component, confidence and curvature among its fields, as far as it has them.
[[nodiscard]] Item with_all_extras(Item item, Notes& notes);

}  // namespace urchin::project
