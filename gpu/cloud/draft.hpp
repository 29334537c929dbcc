#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "core/sight.hpp"
#include "gpu/cloud/model.hpp"

// Selecting and editing, on the model's device. An edit changes no array: it makes a new byte of
// marks for each point. So a draft is cheap to copy, and any thread may read one at any time.

namespace urchin::cloud {

/// The bits of a point's mark. The shaders know their values.
namespace mark {
inline constexpr std::uint8_t selected = 1;
inline constexpr std::uint8_t flipped = 2;  ///< Its normal is the opposite of the model's.
inline constexpr std::uint8_t decided = 4;  ///< The user has chosen its side.
inline constexpr std::uint8_t deleted = 8;
/// The user's answer for a doubtful side. Every point has the same.
inline constexpr std::uint8_t seen_inside = 16;
inline constexpr std::uint8_t seen_outside = 32;

[[nodiscard]] constexpr bool has(std::uint8_t marks, std::uint8_t bit) { return (marks & bit) != 0; }
}  // namespace mark

using Marks = gpu::Buffer<std::uint8_t>;

/// A model as the user has edited it.
struct Draft {
  std::shared_ptr<const Model> model;
  std::shared_ptr<const Marks> marks;

  friend bool operator==(const Draft&, const Draft&) = default;
};

[[nodiscard]] Draft fresh_draft(const std::shared_ptr<const Model>& model);

/// A draft of a model with `earlier` normals, in which the rows that `marks` has as decided keep their sides.
[[nodiscard]] Draft inherit_sides(const std::shared_ptr<const Model>& model,
                                  std::span<const std::uint8_t> marks);

/// Zero for a row that has no slot.
[[nodiscard]] RawVector<std::uint8_t> marks_by_row(const Draft& draft);

/// As the edits and the answer have left it. Zero for a row without a normal.
[[nodiscard]] gpu::Buffer<float> confidence_by_row(const Draft& draft);

/// Numbers of rows. Those that are deleted count as nothing else.
struct Tally {
  std::size_t selected = 0;
  std::size_t flipped = 0;
  std::size_t decided = 0;
  std::size_t deleted = 0;
  SeenFrom seen_from = SeenFrom::unknown;
};

[[nodiscard]] Tally tally_of(const Draft& draft);
[[nodiscard]] Box bounds_of_selection(const Draft& draft);

/// A part of a picture: a byte for each pixel of a rectangle, not zero inside.
struct Stencil {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> inside{};
};

enum class Level : std::uint8_t { patch, component };

/// What can be selected.
namespace part {
struct All {};
struct Unselected {};
/// Points on no surface, or far from all their neighbours.
struct Outliers {};
struct Point {
  std::uint32_t slot;
};
/// A point and all that hangs from it in the forest.
struct Branch {
  std::uint32_t slot;
};
struct Regions {
  Level level;
  std::vector<std::uint32_t> numbers;
};
struct Values {
  const gpu::Buffer<float>* values;  ///< By slot.
  float low;
  float high;
};
/// What appears within a stencil and is not clipped away.
struct Area {
  Sight sight;
  Stencil stencil;
  bool through = false;  ///< Hidden points too.
  float point_scale = 1;
};
}  // namespace part

using Part = std::variant<part::All, part::Unselected, part::Outliers, part::Point, part::Branch,
                          part::Regions, part::Values, part::Area>;

enum class Selecting : std::uint8_t { replace, add, subtract };

[[nodiscard]] Draft select(const Draft& draft, const Part& part, Selecting how = Selecting::replace);

enum class Edit : std::uint8_t { flip, face_camera, remove };

/// Edits the selection.
[[nodiscard]] Draft edit(const Draft& draft, Edit kind, const Sight& sight = {});

/// For a model that `has_answers`: gives each point the side that the job found for this answer, unless
/// the user has chosen it.
[[nodiscard]] Draft answer(const Draft& draft, SeenFrom word);

/// From `first` to the next run, these bits differ.
struct Run {
  std::uint32_t first;
  std::uint32_t bits;
};

/// What edits lie between two drafts of one model; the selection is no edit. Empty if there are none.
using Difference = std::vector<Run>;

[[nodiscard]] Difference difference(const Draft& before, const Draft& after);

/// Turns either of the two drafts into the other.
[[nodiscard]] Draft toggle(const Draft& draft, const Difference& runs);

}  // namespace urchin::cloud
