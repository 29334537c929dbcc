#pragma once

#include <cstddef>
#include <vector>

#include "core/memory.hpp"
#include "core/project/project.hpp"

namespace urchin::project {

/// The versions that a project has been through, for undo and redo. Going back computes nothing.
class History {
 public:
  /// The oldest versions are forgotten once what only they hold passes `most_bytes`.
  explicit History(Project first = {}, std::size_t most_bytes = physical_memory() / 4);

  [[nodiscard]] const Project& current() const { return versions_[place_]; }
  /// Oldest first. Those after `place()` have been undone.
  [[nodiscard]] const std::vector<Project>& versions() const { return versions_; }
  [[nodiscard]] std::size_t place() const { return place_; }
  [[nodiscard]] bool can_undo() const { return place_ > 0; }
  [[nodiscard]] bool can_redo() const { return place_ + 1 < versions_.size(); }

  /// Takes the place of all that has been undone.
  void push(Project next);
  void move_to(std::size_t place);
  /// Goes back by one version, which cannot then be redone.
  void forget_last();

  /// The bytes of the columns that other versions hold and the current one does not.
  [[nodiscard]] std::size_t stored_bytes() const;

 private:
  std::vector<Project> versions_;
  std::size_t place_ = 0;
  std::size_t most_bytes_;
};

// Earlier versions of an item, in the same place, whose normals it can be compared with. Null if none is
// kept.

/// With the normals that its last computation replaced, if those had been computed or mended.
[[nodiscard]] std::shared_ptr<const Item> with_previous_normals(const History& history, const Item& item);
/// With the normals that its file had.
[[nodiscard]] std::shared_ptr<const Item> with_file_normals(const History& history, const Item& item);

}  // namespace urchin::project
