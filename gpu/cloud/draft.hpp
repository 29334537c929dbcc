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
/// Out of the view, and out of reach of every selection. It is no edit.
inline constexpr std::uint8_t hidden = 64;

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

/// The draft with just these rows hidden, which leave the selection. They are as in `Edits`.
[[nodiscard]] Draft with_hidden(const Draft& draft, std::span<const std::uint64_t> rows);

/// Whether the two differ at most in what is selected and hidden.
[[nodiscard]] bool have_same_edits(const Draft& a, const Draft& b);

/// Numbers of rows. Those that are deleted count as nothing else.
struct Tally {
  std::size_t selected = 0;
  std::size_t flipped = 0;
  std::size_t decided = 0;
  std::size_t deleted = 0;
  std::size_t hidden = 0;
};

[[nodiscard]] Tally tally_of(const Draft& draft);
[[nodiscard]] Box bounds_of_selection(const Draft& draft);
[[nodiscard]] RowBits rows_marked(const Draft& draft, std::uint8_t bit);
[[nodiscard]] inline RowBits selected_rows(const Draft& draft) { return rows_marked(draft, mark::selected); }

/// A point with its normal, as edited.
struct Surfel {
  std::uint32_t slot;
  Vec3 position;
  Vec3 normal;
};

enum class Among : std::uint8_t { shown, selected };

/// An even sample of `most` such points at most.
[[nodiscard]] RawVector<Surfel> sample_of(const Draft& draft, Among among, std::size_t most);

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
/// Points on no surface, as a job counts them. Without oriented normals, those far from all their neighbours.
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
  bool closes_gaps = false;  ///< Dots too hide what is behind their whole share of the surface.
};
}  // namespace part

using Part = std::variant<part::All, part::Unselected, part::Outliers, part::Point, part::Branch,
                          part::Regions, part::Rows, part::Values, part::Area>;

enum class Selecting : std::uint8_t { replace, add, subtract };

[[nodiscard]] Draft select(const Draft& draft, const Part& part, Selecting how = Selecting::replace);

/// The whole of what `sight` shows.
[[nodiscard]] part::Area all_within(const Sight& sight);

/// The draft with each normal flipped that one of the viewpoints plainly sees from behind, and none from in
/// front.
[[nodiscard]] Draft facing(const Draft& draft, std::span<const Vec3> viewpoints);

}  // namespace urchin::cloud
