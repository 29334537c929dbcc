#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/notes.hpp"
#include "core/progress.hpp"
#include "core/project/item.hpp"

namespace urchin::project {

/// An option of an operation and its value, both as the command line spells them.
struct Argument {
  std::string name;
  std::string text;

  friend bool operator==(const Argument&, const Argument&) = default;
};

/// An option that takes several values comes once for each.
using Arguments = std::vector<Argument>;

/// A line of a summary: "components" and "3".
struct Finding {
  std::string name;
  std::string text;

  friend bool operator==(const Finding&, const Finding&) = default;
};

/// The operation of a step that added a cloud from a file.
inline constexpr std::string_view opening = "open";

/// One thing that was done to a project: enough to list it, and to do it again in a recipe.
struct Step {
  std::string operation{};
  std::string title{};  ///< "Flip 1,204 points".
  ItemId item = no_item;
  std::string item_name{};       ///< At that time.
  std::vector<ItemId> others{};  ///< Taken together with the item.
  ItemId reference = no_item;
  ItemId added = no_item;  ///< The item that it made, if any.
  /// For `opening`, what was opened; else the reference, if that was a file outside the project.
  std::filesystem::path file{};
  Arguments file_options{};  ///< How that was read: `cloud::read_options`, or which `item` of a project.
  Arguments arguments{};
  RowSet rows{};
  std::string fingerprint{};  ///< Of the item, if the step names rows.
  std::vector<Finding> findings{};
  Notes notes{};
  std::vector<StageTime> times{};  ///< Not saved, so that the same work gives the same file.

  /// Its title, fit to print; for a project of several clouds, with the name of its own.
  [[nodiscard]] std::string caption(bool among_several) const;
};

/// Items, and the steps that made them. Copies share both, so each version of a project is a cheap value.
struct Project {
  std::vector<std::shared_ptr<const Item>> items{};
  std::vector<std::shared_ptr<const Step>> steps{};
  ItemId last_id = no_item;

  /// Null if there is none.
  [[nodiscard]] std::shared_ptr<const Item> find(ItemId id) const;
  /// By its name, or by that without its extension. Null if there is none; throws if several fit.
  [[nodiscard]] std::shared_ptr<const Item> find(std::string_view name) const;
  /// The same, but throws an Error that lists the names if there is none. An empty name means the only item.
  /// `flag` is how the user would give one.
  [[nodiscard]] const Item& choose(std::string_view name, std::string_view flag = "--item") const;
  /// `wanted`, numbered if an item has that name.
  [[nodiscard]] std::string unused_name(const std::string& wanted) const;

  /// Gives the item an id and a name of its own, and returns the id.
  ItemId add(Item item);
  /// The same, as a step with the reader's notes.
  ItemId open(Item item, Notes notes);
  /// Adds all the items and steps of another project. Returns the warnings on coordinate systems, which the
  /// steps that opened those items gain too.
  Notes merge(const Project& other);

  friend bool operator==(const Project&, const Project&) = default;
};

/// A note for each of the item's distance fields that was measured before it moved, or its reference changed.
[[nodiscard]] Notes notes_on_stale_distances(const Project& project, const Item& item);

/// For `Step::file_options`.
[[nodiscard]] Arguments file_options_of(const Item& item);

/// Passes over arguments that are not among `cloud::read_options`. Throws for a bad value.
[[nodiscard]] cloud::ReadOptions read_options_in(const Arguments& arguments);

}  // namespace urchin::project
