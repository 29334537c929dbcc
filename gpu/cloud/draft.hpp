#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "core/row_bits.hpp"
#include "core/sight.hpp"
#include "gpu/cloud/model.hpp"

// A model with a byte of marks for each point: the selection, and the edits as the project has them. A draft
// never changes, so it is cheap to copy, and any thread may read one at any time.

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

/// The rows that the user has edited. They are as in `RowBits`, and may end after their last row.
struct Edits {
  std::span<const std::uint64_t> flipped{};
  std::span<const std::uint64_t> chosen{};
  std::span<const std::uint64_t> deleted{};
  SeenFrom seen_from = SeenFrom::unknown;  ///< For a model that `has_answers`.
};

/// The draft with these edits in place of its own. Deleted points leave the selection.
[[nodiscard]] Draft with_edits(const Draft& draft, const Edits& edits);

/// Whether the two differ in their selections at most.
[[nodiscard]] bool have_same_edits(const Draft& a, const Draft& b);

/// Numbers of rows. Those that are deleted count as nothing else.
struct Tally {
  std::size_t selected = 0;
  std::size_t flipped = 0;
  std::size_t decided = 0;
  std::size_t deleted = 0;
};

[[nodiscard]] Tally tally_of(const Draft& draft);
[[nodiscard]] Box bounds_of_selection(const Draft& draft);
[[nodiscard]] RowBits selected_rows(const Draft& draft);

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
struct Rows {
  RowBits bits;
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
                          part::Regions, part::Rows, part::Values, part::Area>;

enum class Selecting : std::uint8_t { replace, add, subtract };

[[nodiscard]] Draft select(const Draft& draft, const Part& part, Selecting how = Selecting::replace);

}  // namespace urchin::cloud
