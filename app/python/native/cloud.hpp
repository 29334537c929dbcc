#pragma once

#include <optional>

#include "core/project/item.hpp"

namespace urchin::python {

/// An item as Python holds it.
struct Cloud {
  std::shared_ptr<const project::Item> item;
  /// Of a mesh that has stayed on its device. The item then lacks its faces.
  std::optional<project::Column> corners{};

  /// With its faces.
  [[nodiscard]] project::Item whole(const Progress& progress) const;
};

}  // namespace urchin::python
