#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/placement.hpp"
#include "gpu/cloud/draft.hpp"
#include "gpu/mesh/mesh.hpp"
#include "gpu/project/context.hpp"

// The cache beside an item that lets it be drawn, picked and explained. Only this knows the order of the
// curve.

namespace urchin::project {

/// An even sample, without the points that lie well outside the middle 98% along any axis.
[[nodiscard]] std::vector<Vec3> outline_of(std::span<const Vec3> positions);

/// The item's local positions, NaN in the rows that are `left_out`. `known` may be null, or of another item.
[[nodiscard]] std::shared_ptr<const cloud::LocalPositions> local_positions_of(
    const Item& item, const std::shared_ptr<const Geometry>& known, const RowSet& left_out,
    const Progress& progress);

/// One version of an item on a device. It is cheap to copy.
struct Display {
  std::shared_ptr<const Item> item;
  std::shared_ptr<const Geometry> geometry;
  cloud::Draft draft;
  Notes notes;  ///< On where it is held.
  /// Of a mesh, by the slots of its model; null for a cloud.
  std::shared_ptr<const gpu::Buffer<mesh::Triangle>> faces{};

  /// Whether its model can show that item too, which then differs only in its edits and other fields.
  [[nodiscard]] bool fits(const Item& other) const { return same_normals(*item, other); }
  /// For an item that it `fits`. It is quick, and keeps the selection of the same cloud.
  [[nodiscard]] Display showing(std::shared_ptr<const Item> other) const;
};

/// Makes displays on the placement's first device, or on the CPU if that has too little room.
class Displayer {
 public:
  /// Is handed the work of freeing something large, which it may leave to another thread.
  using Disposer = std::function<void(std::function<void()>)>;

  /// It takes what it can from the `known` displays.
  Displayer(Placement placement, std::vector<Display> known, Disposer dispose = {});

  /// `job` may be null. If it made the item's normals, it is used up, and the display is analysed.
  [[nodiscard]] Display display_of(const std::shared_ptr<const Item>& item, NormalsJob* job,
                                   Progress& progress);

  /// With neighbours, the forest and patches for the normals as they are, and the same selection.
  [[nodiscard]] Display analysed(const Display& display, Progress& progress) const;

 private:
  template <class T>
  [[nodiscard]] std::shared_ptr<const T> shared(std::unique_ptr<T> large) const;
  [[nodiscard]] std::shared_ptr<const Geometry> geometry_of(const Item& item, Progress& progress) const;
  [[nodiscard]] std::shared_ptr<gpu::Device> device_for(std::size_t bytes, Notes& notes) const;

  Placement placement_;
  std::vector<Display> known_;
  Disposer dispose_;
};

/// On a card, frees the table of neighbours, which is made again when it is next needed.
void release_cache(const Display& display);

/// By slot and in the display's frame, each point's nearest in the `reference` of its last comparison; NaN
/// where there is none.
[[nodiscard]] gpu::Buffer<Vec3> nearest_points_by_slot(const Display& display, const Item& reference,
                                                       const Progress& progress);

}  // namespace urchin::project
