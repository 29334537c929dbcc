#pragma once

#include "core/project/contents.hpp"
#include "core/project/json_text.hpp"
#include "core/text.hpp"
#include "gpu/project/context.hpp"
#include "gpu/project/operation.hpp"

namespace urchin::project {

/// What an operation works on, and where it leaves its results.
struct Work {
  Context& context;
  const Project& project;  ///< As it was before this step.
  const Item* reference;   ///< Null unless the operation takes one.
  const RowSet& rows;      ///< The selection, without deleted rows.

  Item item;                   ///< A copy, to change.
  std::vector<Item> others{};  ///< Likewise, for an operation that takes several.
  std::optional<Item> added{};
  bool removes_item = false;

  std::string title{};  ///< For the history; at first the operation's own, with its arguments.
  Json summary = Json::object();
  std::vector<Finding> findings{};  ///< The summary for people.
  Notes notes{};

  /// The place that this step will have among the project's.
  [[nodiscard]] std::size_t step() const { return project.steps.size(); }
  /// The item, and then the others.
  [[nodiscard]] std::vector<Item*> items();
};

/// Gives an item that has no normals those of `normals` with these arguments, and puts their summary under
/// `normals`.
void compute_missing_normals(Work& work, const Arguments& arguments);
/// The same, and throws if the normals have no sides.
void require_oriented_normals(Work& work, const Arguments& arguments = {});

}  // namespace urchin::project
