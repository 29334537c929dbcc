#pragma once

#include "core/project/json_text.hpp"
#include "gpu/project/context.hpp"
#include "gpu/project/operation.hpp"

namespace urchin::project {

struct Operands {
  ItemId item = no_item;
  /// One of the project's items, or one with no id that was read from a file.
  std::shared_ptr<const Item> reference{};
  RowSet rows{};
  std::vector<ItemId> others{};

  /// The item, and then the others.
  [[nodiscard]] std::vector<ItemId> items() const;
};

struct Outcome {
  Project project;  ///< With the step as its last.
  Json summary;
  bool changed;  ///< Whether any item did.

  [[nodiscard]] const Step& step() const { return *project.steps.back(); }
};

/// Takes one step. The call must have been prepared.
[[nodiscard]] Outcome perform(const Project& project, const Call& call, const Operands& operands,
                              Context& context);

}  // namespace urchin::project
