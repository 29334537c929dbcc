#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "gpu/cloud/orientation/votes.hpp"
#include "gpu/cloud/parts/plan.hpp"
#include "gpu/cloud/parts/shelf.hpp"

namespace urchin::cloud {

/// A part on its worker's device. Arrays are by local slot, and the neighbours of the own slots are exact.
struct Slice {
  const Portion& part;
  Buffer<Point> points;
  Neighbours neighbours;

  [[nodiscard]] Device& device() const { return *points.device(); }

  template <class T>
  [[nodiscard]] Buffer<T> of(const Buffer<T>& whole) const {
    return part.gather(device(), whole);
  }
  [[nodiscard]] Surface of(const Surface& whole) const;
  /// For this slice of their surface.
  [[nodiscard]] Votes of(const Votes& whole, const Surface& surface, const Progress& progress) const;
};

/// Where a job in parts takes place: the cloud on the host, its parts, and the workers.
class Site {
 public:
  /// `points` are on the host, and must outlive this.
  Site(const gpu::Crew& crew, std::size_t room, const Buffer<Point>& points, Plan plan,
       const Progress& progress)
      : crew_(crew),
        room_(room),
        points_(points),
        plan_(std::move(plan)),
        progress_(progress),
        shelves_(crew.size()) {}

  [[nodiscard]] Device& host() const { return *points_.device(); }
  [[nodiscard]] const Buffer<Point>& points() const { return points_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const gpu::Crew& crew() const { return crew_; }
  [[nodiscard]] std::size_t room() const { return room_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }

  [[nodiscard]] Shelf& shelf_of(const gpu::Worker& worker) { return shelves_.at(worker.index); }
  /// For things other than slices.
  [[nodiscard]] std::size_t new_kind() { return ++last_kind_; }

  /// Runs `work` on each part, with `k` neighbours for each point. Finding those again costs less than
  /// fetching them from the host would.
  void for_each_slice(std::uint32_t k, gpu::Report report,
                      const std::function<void(const Slice&, const Progress&)>& work);

  /// By slot, on the host: what `stage(slice, progress)` gives by local slot.
  template <class T, class Stage>
  [[nodiscard]] Buffer<T> collect(std::uint32_t k, const Stage& stage) {
    Buffer<T> whole(host(), points_.size());
    for_each_slice(k, gpu::Report::nothing, [&](const Slice& slice, const Progress& progress) {
      slice.part.scatter(stage(slice, progress), whole);
    });
    return whole;
  }

 private:
  const gpu::Crew& crew_;
  std::size_t room_;
  const Buffer<Point>& points_;
  Plan plan_;
  const Progress& progress_;
  std::vector<Shelf> shelves_;
  std::size_t last_kind_ = k_range.maximum;  ///< A slice's kind is its k.
};

}  // namespace urchin::cloud
