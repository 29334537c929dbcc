#pragma once

#include <cstdint>

#include "gpu/cloud/drawing.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/cloud/raster.hpp"
#include "gpu/cloud/stages/stages.hpp"

// The portable side of model.hpp, draft.hpp, inspection.hpp and drawing.hpp.
#include "gpu/cloud/orientation/votes.hpp"

namespace urchin::cloud {

/// What kernels read of a Draft.
struct DraftView {
  const Point* points;
  const Plane* planes;  ///< Null without normals.
  const Footprint* footprints;
  const std::uint8_t* marks;

  explicit DraftView(const Draft& draft)
      : points(draft.model->points.data()),
        planes(draft.model->has_normals ? draft.model->planes.data() : nullptr),
        footprints(draft.model->footprints.data()),
        marks(draft.marks->data()) {}

  [[nodiscard]] constexpr bool has(std::uint32_t slot, std::uint8_t bit) const {
    return mark::has(marks[slot], bit);
  }
  [[nodiscard]] constexpr bool exists(std::uint32_t slot) const { return !has(slot, mark::deleted); }
  [[nodiscard]] constexpr bool is_shown(std::uint32_t slot) const {
    return !has(slot, mark::deleted | mark::hidden);
  }
  [[nodiscard]] constexpr Vec3 position(std::uint32_t slot) const { return points[slot].position; }
  [[nodiscard]] constexpr float radius(std::uint32_t slot) const { return footprints[slot].radius(); }
  /// As edited; for a cloud without normals, a rough guess of either sign. Zero where there is none.
  [[nodiscard]] constexpr Vec3 normal(std::uint32_t slot) const {
    if (planes == nullptr) return footprints[slot].normal();
    return planes[slot].normal * (has(slot, mark::flipped) ? -1.0F : 1.0F);
  }
  [[nodiscard]] constexpr bool has_plane(std::uint32_t slot) const { return normal(slot) != Vec3{0, 0, 0}; }
  /// With a scale of zero for a point that is deleted, hidden, clipped away or culled.
  [[nodiscard]] constexpr Spot spot(std::uint32_t slot, const Sight& sight) const {
    const Vec3 place = position(slot);
    const bool is_culled =
        sight.hides_backs && planes != nullptr && dot(normal(slot), sight.towards_eye(place)) < 0;
    return is_shown(slot) && !is_culled && sight.slab.holds(place) ? sight.spot_of(place) : Spot{0, 0, 0, 0};
  }
  [[nodiscard]] constexpr Stroke stroke(std::uint32_t from, std::uint32_t to) const {
    return {position(from), radius(from), position(to), radius(to)};
  }
};

/// Where a point's confidence is kept depends on its marks.
struct ConfidenceView {
  const float* computed;
  const float* if_inside;  ///< These two are null without answers, and their signs are not of the confidence.
  const float* if_outside;

  explicit ConfidenceView(const Model& model)
      : computed(model.confidence.data()),
        if_inside(model.answers[answer_index(SeenFrom::inside)].data()),
        if_outside(model.answers[answer_index(SeenFrom::outside)].data()) {}

  /// For a point whose side the user has not chosen.
  [[nodiscard]] constexpr const float* array_for(std::uint8_t marks) const {
    if (mark::has(marks, mark::seen_inside)) return if_inside;
    return mark::has(marks, mark::seen_outside) ? if_outside : computed;
  }
  [[nodiscard]] constexpr float at(std::uint32_t slot, std::uint8_t marks) const {
    if (mark::has(marks, mark::decided)) return 1;
    const float value = array_for(marks)[slot];
    return value > 0 ? value : 0 - value;
  }
};

// marks.cpp

template <Backend B>
Marks blank_marks(const Model& model);
template <Backend B>
Marks edited_marks(const Draft& draft, const Edits& edits);
template <Backend B>
Marks concealed_marks(const Draft& draft, std::span<const std::uint64_t> rows);
/// The points whose marks differ in more than what is selected and hidden.
template <Backend B>
std::size_t count_edited(const Marks& before, const Marks& after);
template <Backend B>
Tally count_marks(const Draft& draft);
template <Backend B>
Buffer<std::uint64_t> marked_bits(const Draft& draft, std::uint8_t bit);

// selection.cpp

template <Backend B>
Marks selected_marks(const Draft& draft, const Part& part, Selecting how);
template <Backend B>
Box selection_box(const Draft& draft);
template <Backend B>
Buffer<Surfel> sample_surfels(const Draft& draft, Among among, std::size_t most);
/// The slots of the points that lie apart from this one, and no farther than its farthest neighbour does.
template <Backend B>
Buffer<std::uint32_t> slots_around(const Model& model, std::uint32_t slot);

// sighting.cpp

/// `no_slot` if there is none.
template <Backend B>
std::uint32_t slot_at(const Draft& draft, const Sight& sight, float x, float y, float point_scale);
template <Backend B>
Buffer<bool> lie_in_area(const Draft& draft, const part::Area& area);

template <Backend B>
Marks turned_towards(const Draft& draft, std::span<const Vec3> viewpoints);

// raster.cpp

template <Backend B>
Buffer<Fragment> rasterise_tiles(const Draft& draft, const RasterView& view, const RasterTiles& tiles);

// patches.cpp

/// `oriented` are the surface's planes with their sides.
template <Backend B>
Grouping find_patches(const Surface& surface, const Votes& votes, const Buffer<Plane>& oriented,
                      const Progress& progress);

/// The doubtful links, and every region, even if it has no points left.
template <Backend B>
Review gather_review(const Draft& draft);

/// By component.
template <Backend B>
Buffer<std::uint32_t> find_anchors(const Model& model);

// rooted_forest.cpp

template <Backend B>
Buffer<Fork> root_forest(const Forest& forest, const Buffer<std::uint32_t>& anchors);
template <Backend B>
Path trace_path(const Draft& draft, std::uint32_t slot);

// splats.cpp

/// For a model that has no neighbours: the squared distance to the sixth nearest, as the curve suggests it.
template <Backend B>
Buffer<float> guess_reaches(const Buffer<Point>& points);
/// `curvatures` may be empty.
template <Backend B>
Buffer<Plane> planes_with(const Buffer<Vec3>& normals, const Buffer<float>& curvatures);
template <Backend B>
Buffer<Footprint> measure_footprints(const Model& model, const Buffer<float>& squared_reach, std::uint32_t k);
template <Backend B>
Buffer<Tile> cut_tiles(const Model& model);

// strokes.cpp

template <Backend B>
Buffer<Stroke> thinned_strokes(const Draft& draft, Lines lines, const Sight& sight, float gap,
                               std::size_t most);
template <Backend B>
Buffer<Stroke> reaching_strokes(const Draft& draft, const Buffer<Vec3>& ends, const Sight& sight, float gap,
                                std::size_t most);
template <Backend B>
Buffer<Stroke> edge_strokes(const Draft& draft, const Buffer<Edge>& edges, const Sight& sight,
                            std::size_t most);

// values.cpp

template <Backend B>
Buffer<float> quantity_values(const Draft& draft, Quantity quantity);
template <Backend B>
Buffer<float> copy_values(const Buffer<float>& values);
template <Backend B>
Buffer<std::uint32_t> gather_numbers(const Model& model, const Buffer<std::uint32_t>& by_row);
template <Backend B>
Buffer<float> gather_values(const Model& model, const Buffer<float>& by_row);
template <Backend B>
Buffer<Vec3> gather_vectors(const Model& model, const Buffer<Vec3>& by_row);
template <Backend B>
Buffer<float> angle_values(const Draft& draft, const Buffer<Vec3>& others);
template <Backend B>
std::size_t count_values_above(const Draft& draft, const Buffer<float>& values, float least);
/// NaN for a deleted point.
template <Backend B>
Buffer<float> strided_values(const Draft& draft, const Buffer<float>& values, std::size_t stride);

}  // namespace urchin::cloud
