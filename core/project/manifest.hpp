#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/project/project.hpp"

// A project as one JSON document, the manifest, and the arrays that it names. docs/projects.md has the
// format.

namespace urchin::project {

inline constexpr std::string_view manifest_name = "project.json";
inline constexpr int format_version = 1;

/// What a project file holds.
struct SavedProject {
  Project project{};
  std::string view = "{}";  ///< A JSON object that only the window reads.
};

/// A `.npy` file of one axis.
struct NamedArray {
  std::string name;
  Column column;
};

struct Manifest {
  std::string json;
  std::vector<NamedArray> arrays;  ///< Each once, however many items share it.
};

enum class ArrayNumbers : std::uint8_t {
  in_order,  ///< The same project gives the same names.
  by_serial  ///< The same values give the same name in every version of a project, within one process.
};

[[nodiscard]] Manifest manifest_of(const SavedProject& saved, ArrayNumbers numbers, const Progress& progress);

/// Reads the arrays of these names, in that order.
using ArrayReader = std::function<std::vector<Field>(const std::vector<std::string>& names)>;

/// Throws an Error that gives the cause if the project is damaged or of a later version.
[[nodiscard]] SavedProject restore_project(std::string_view json, const ArrayReader& read_arrays);

/// What makes an Error of any fault in a project file.
[[nodiscard]] std::string damage(const std::string& cause);

}  // namespace urchin::project
