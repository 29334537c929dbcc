#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "gpu/project/perform.hpp"

// A chain of operations as data. docs/projects.md has the format.

namespace urchin::project {

/// How a recipe names a cloud: not at all; by its place among the inputs, from 1; or by its name.
using CloudName = std::variant<std::monostate, std::size_t, std::string>;

struct RecipeStep {
  Call call;
  CloudName item{};
  std::optional<std::vector<CloudName>> others{};  ///< For an operation that takes several.
  CloudName reference{};                           ///< A name that no cloud has is that of a file.
  cloud::ReadOptions reference_reading{};
  std::string reference_item{};  ///< If that file is a project.
  RowSet rows{};
  std::string fingerprint{};  ///< If not empty, the step is refused for any other cloud.
};

struct Recipe {
  std::vector<RecipeStep> steps{};
  std::filesystem::path folder{};  ///< Where the files that it names are looked for.

  /// Reads the files that the options name. Call it once, before `follow`.
  void prepare(Progress& progress) const;
  /// Those that it may read.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
  /// Whether any step's declaration has that property.
  [[nodiscard]] bool any(bool Declaration::* property) const;
};

/// Throws an Error that names the step and the cause, for an unknown operation or parameter too.
[[nodiscard]] Recipe parse_recipe(std::string_view text, const std::filesystem::path& folder);
[[nodiscard]] Recipe read_recipe(const std::filesystem::path& path);

struct FollowedRecipe {
  Project project;
  std::vector<Json> summaries;  ///< One for each step that the project has gained.
};

/// A step that names no cloud is taken on `subject`; or, if that is `no_item`, on each but its reference.
/// A result, such as a mesh, then takes the place of the clouds that it was made of.
[[nodiscard]] FollowedRecipe follow(const Recipe& recipe, Project project, ItemId subject, Context& context);

enum class HandEdits : std::uint8_t { include, leave_out };

/// The project's steps as a recipe. Hand edits are the steps and the options that name rows, and the answer
/// for a doubtful side.
[[nodiscard]] std::string recipe_text(const Project& project, HandEdits edits);

}  // namespace urchin::project
