// A spin image, after Johnson and Hebert, in a form that distances can compare. The surface about a point is
// cut into eight shells. Each has a histogram of how steeply its points lie above the tangent plane, and one
// of how their normals lean from the centre. Each histogram adds up to one, so the density of points does not
// count, and is stored cumulated, so that a small change of shape is a small distance whichever bins it
// crosses.

#include <array>
#include <cmath>

#include "gpu/cloud/search/traversal.hpp"
#include "gpu/cloud/search/tree_walk.hpp"
#include "gpu/cloud/shapes/kernels.hpp"

#ifndef __CUDACC__
#include <span>

#include "gpu/runtime/lanes.hpp"
#endif

namespace urchin::cloud {
namespace {

using std::uint32_t;

constexpr uint32_t shells = 8;
constexpr uint32_t levels = 8;  ///< Between nine bins, from -1 to 1.
/// Denser surfaces are thinned to about so many points in a disc of the radius.
constexpr float points_in_a_disc = 400;

static_assert(std::size_t{shells} * 2 * levels == descriptor_size);

struct alignas(16) Facet {
  Vec3 normal;
  float area;
};

/// The thinned cloud.
struct Support : BoxArrays {
  const Facet* facets;
};

/// Calls `visit(offset, squared distance, facet)` for the points within a ball, in curve order.
template <class Visitor>
URCHIN_PORTABLE void visit_ball(const Support& support, Vec3 centre, float radius, const Visitor& visit) {
  const float squared_radius = radius * radius;
  const auto judge = [&](uint32_t node) {
    return distance_of(least_key(support.nodes[node], centre)) < squared_radius ? Visit::open : Visit::skip;
  };
  walk_depth_first(support, judge, [&](uint32_t entry) {
    const uint32_t slot = support.point_of(entry);
    const Vec3 offset = support.points[slot].position - centre;
    if (dot(offset, offset) < squared_radius) visit(offset, dot(offset, offset), support.facets[slot]);
  });
}

class Histograms {
 public:
  /// `shell` runs from 0 to `shells`, where it fades out. Shares go to the bins on either side.
  URCHIN_PORTABLE void add(float shell, uint32_t kind, float value, float weight) {
    const float place = (clamped(value, -1, 0.9999F) + 1) * (0.5F * levels);
    const auto bin = static_cast<uint32_t>(place);
    const auto inner = static_cast<uint32_t>(shell);
    const float upper = place - static_cast<float>(bin);
    const float outer_weight = weight * (shell - static_cast<float>(inner));
    const float inner_weight = weight - outer_weight;
    bins_[inner][kind][bin] += inner_weight * (1 - upper);
    bins_[inner][kind][bin + 1] += inner_weight * upper;
    bins_[inner + 1][kind][bin] += outer_weight * (1 - upper);
    bins_[inner + 1][kind][bin + 1] += outer_weight * upper;
  }

  /// By shell, kind and bin, for a caller that works out the shares itself.
  [[nodiscard]] float* bins() { return reinterpret_cast<float*>(&bins_); }

  /// A shell with next to nothing in it counts as flat.
  [[nodiscard]] URCHIN_PORTABLE std::uint64_t cumulated(uint32_t shell, uint32_t kind) const {
    constexpr float prior = 0.1F / points_in_a_disc;
    float total = prior;
    for (const float weight : bins_[shell][kind]) total += weight;
    std::uint64_t bytes = 0;
    float sum = 0;
    for (uint32_t level = 0; level < levels; ++level) {
      sum += bins_[shell][kind][level] + (level == levels / 2 ? prior : 0);
      bytes |= static_cast<std::uint64_t>(std::rint(std::min(sum / total, 1.0F) * 255)) << (8 * level);
    }
    return bytes;
  }

 private:
  std::array<std::array<std::array<float, levels + 1>, 2>, shells + 1> bins_{};
};

struct Frame {
  Vec3 origin;
  Vec3 axis;
};

struct SpinImage {
  DraftView view;
  Support support;
  float radius;
  std::uint64_t* words;

  /// A point's own place and normal are too noisy to measure everything from.
  [[nodiscard]] URCHIN_PORTABLE Frame frame_at(uint32_t slot) const {
    const Vec3 own = view.normal(slot);
    const float to_share = 4 / (radius * radius);
    Vec3 axis = own * 1e-5F;
    Vec3 shift{0, 0, 0};
    float total = 1e-5F;
    visit_ball(support, view.position(slot), radius / 2, [&](Vec3 offset, float square, const Facet& facet) {
      if (dot(facet.normal, own) < 0) return;
      const float share = square * to_share;
      const float near = facet.area * std::max(1 - 4 * share, 0.0F);
      axis = axis + facet.normal * (facet.area * (1 - share));
      shift = shift + offset * near;
      total += near;
    });
    axis = axis * (1 / std::sqrt(dot(axis, axis)));
    return {view.position(slot) + axis * (dot(shift, axis) / total), axis};
  }

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    std::uint64_t* const own = words + std::size_t{slot} * 2 * shells;
    if (!view.exists(slot) || !view.has_plane(slot)) {
      for (uint32_t word = 0; word < 2 * shells; ++word) own[word] = 0;
      return;
    }
    const Frame frame = frame_at(slot);
    const float to_shell = (shells + 0.5F) / radius;
    Histograms histograms;
    visit_ball(support, frame.origin, radius, [&](Vec3 offset, float square, const Facet& facet) {
      if (dot(facet.normal, frame.axis) < -0.5F) return;  // the back of a wall
      const float distance = std::sqrt(square);
      const float shell = clamped(distance * to_shell - 0.5F, 0, shells - 0.001F);
      const Vec3 direction = offset * (1 / std::max(distance, radius / 4));
      histograms.add(shell, 0, dot(direction, frame.axis), facet.area);
      histograms.add(shell, 1, dot(direction, facet.normal), facet.area);
    });
    for (uint32_t word = 0; word < 2 * shells; ++word) own[word] = histograms.cumulated(word / 2, word % 2);
  }
};

#ifndef __CUDACC__
/// `SpinImage` for eight slots at a time, which share their walks. A lane whose ball lacks a point adds
/// zeros.
class LaneImages {
  using Floats = gpu::lanes::Floats;
  using Integers = gpu::lanes::Integers;
  using Vectors = gpu::lanes::Vectors;
  static constexpr uint32_t lanes = gpu::lanes::count;

 public:
  [[gnu::flatten]] URCHIN_AVX2 static void describe(const SpinImage& image, uint32_t first, uint32_t slots) {
    LaneImages own(image);
    for (uint32_t lane = 0; lane < std::min(+lanes, slots - first); ++lane) {
      if (!image.view.exists(first + lane) || !image.view.has_plane(first + lane)) continue;
      own.is_live_[lane] = -1;
      own.centre_.set(lane, image.view.position(first + lane));
      own.normal_.set(lane, image.view.normal(first + lane));
    }
    own.find_frames();
    own.walk<&LaneImages::add_to_histograms>(image.radius);
    for (uint32_t lane = 0; lane < std::min(+lanes, slots - first); ++lane) {
      for (uint32_t word = 0; word < 2 * shells; ++word) {
        image.words[std::size_t{first + lane} * 2 * shells + word] =
            own.is_live_[lane] == 0 ? 0 : own.histograms_[lane].cumulated(word / 2, word % 2);
      }
    }
  }

 private:
  explicit LaneImages(const SpinImage& image) : image_(image) {}

  /// Calls `add` with each leaf's points that lie in any of the balls.
  template <auto add>
  void walk(float radius) {
    const Support& support = image_.support;
    squared_radius_ = radius * radius;
    const auto judge = [&](uint32_t node) {
      if (!reaches(support.nodes[node].box)) return Visit::skip;
      return support.is_leaf(node) ? Visit::take : Visit::open;
    };
    walk_depth_first(support, judge, [&](uint32_t node) {
      std::array<uint32_t, leaf_size> slots;
      uint32_t count = 0;
      const IndexRange points = support.points_in(node - support.first_leaf);
      for (uint32_t slot = points.first; slot < points.end; ++slot) {
        slots[count] = slot;
        count += holds(support.points[slot].position) ? 1U : 0U;
      }
      (this->*add)(std::span(slots).first(count));
    });
  }

  [[nodiscard]] URCHIN_AVX2 bool holds(Vec3 point) const {
    const Vectors offset = gpu::lanes::all(point) - centre_;
    return gpu::lanes::any((dot(offset, offset) < squared_radius_) & is_live_);
  }

  [[nodiscard]] URCHIN_AVX2 bool reaches(const Box& box) const {
    using gpu::lanes::within;
    const Vectors step =
        Vectors{within(centre_.x, box.low.x, box.high.x), within(centre_.y, box.low.y, box.high.y),
                within(centre_.z, box.low.z, box.high.z)} -
        centre_;
    return gpu::lanes::any((dot(step, step) < squared_radius_) & is_live_);
  }

  URCHIN_AVX2 void find_frames() {
    axis_ = normal_ * gpu::lanes::all(1e-5F);
    total_ = gpu::lanes::all(1e-5F);
    walk<&LaneImages::add_to_frames>(image_.radius / 2);
    axis_ = axis_ * (1 / gpu::lanes::root(dot(axis_, axis_)));
    centre_ = centre_ + axis_ * (dot(shift_, axis_) / total_);
  }

  URCHIN_AVX2 void add_to_frames(std::span<const uint32_t> slots) {
    using gpu::lanes::all;
    for (const uint32_t slot : slots) {
      const Vectors offset = all(image_.support.points[slot].position) - centre_;
      const Floats square = dot(offset, offset);
      const Facet& facet = image_.support.facets[slot];
      const Integers counts = (square < squared_radius_) & ~(dot(all(facet.normal), normal_) < 0);
      const Floats share = square * (4 / (image_.radius * image_.radius));
      const Floats near = facet.area * gpu::lanes::greater(1 - 4 * share, all(0));
      axis_ = either(counts, axis_ + all(facet.normal) * (facet.area * (1 - share)), axis_);
      shift_ = either(counts, shift_ + offset * near, shift_);
      total_ = counts ? total_ + near : total_;
    }
  }

  /// What one point adds to one kind of histogram. A pair is for a bin and the next.
  struct Shares {
    Integers bins;  ///< Of the inner shell.
    gpu::lanes::Pairs inner;
    gpu::lanes::Pairs outer;
  };

  /// First all the arithmetic, whose roots and divisions then overlap, and then all the sums.
  URCHIN_AVX2 void add_to_histograms(std::span<const uint32_t> slots) {
    constexpr int shell_bins = 2 * (levels + 1);
    using gpu::lanes::all;
    std::array<Shares, 2 * std::size_t{leaf_size}> terms;
    std::size_t count = 0;
    for (const uint32_t slot : slots) {
      const Vectors offset = all(image_.support.points[slot].position) - centre_;
      const Floats square = dot(offset, offset);
      const Facet& facet = image_.support.facets[slot];
      const Integers counts =
          (square < squared_radius_) & is_live_ & ~(dot(all(facet.normal), axis_) < -0.5F);
      const Floats distance = gpu::lanes::root(square);
      const Floats shell =
          gpu::lanes::within(distance * ((shells + 0.5F) / image_.radius) - 0.5F, 0, shells - 0.001F);
      const Vectors direction = offset * (1 / gpu::lanes::greater(distance, all(image_.radius / 4)));
      const Integers inner = __builtin_convertvector(shell, Integers);
      const Floats weight = counts ? all(facet.area) : all(0);
      const Floats outer_weight = weight * (shell - __builtin_convertvector(inner, Floats));
      const Floats inner_weight = weight - outer_weight;
      for (int kind = 0; kind < 2; ++kind) {
        const Floats value = dot(direction, kind == 0 ? axis_ : all(facet.normal));
        const Floats place = (gpu::lanes::within(value, -1, 0.9999F) + 1) * (0.5F * levels);
        const Integers bin = __builtin_convertvector(place, Integers);
        const Floats upper = place - __builtin_convertvector(bin, Floats);
        terms[count++] = {inner * shell_bins + kind * (shell_bins / 2) + bin,
                          gpu::lanes::paired(inner_weight * (1 - upper), inner_weight * upper),
                          gpu::lanes::paired(outer_weight * (1 - upper), outer_weight * upper)};
      }
    }
    for (const Shares& shares : std::span(terms).first(count)) {
      for (uint32_t lane = 0; lane < lanes; ++lane) {
        float* const bins = histograms_[lane].bins() + shares.bins[lane];
        shares.inner.add_to(bins, lane);
        shares.outer.add_to(bins + shell_bins, lane);
      }
    }
  }

  Vectors centre_{};  ///< The points, and then the origins of their frames.
  Vectors normal_{};
  Vectors axis_{};
  Vectors shift_{};
  Floats total_{};
  Integers is_live_{};
  const SpinImage& image_;
  float squared_radius_ = 0;
  std::array<Histograms, lanes> histograms_;
};
#endif

}  // namespace

template <>
Buffer<std::uint8_t> spin_images<gpu::this_backend>(const Draft& draft, float radius,
                                                    [[maybe_unused]] Search search,
                                                    const Progress& progress) {
  Device& device = draft.model->device();
  const DraftView view(draft);
  // A point's share of a disc of the radius.
  const float to_area = 1 / (points_per_splat * radius * radius);
  const auto area_of = [=]
      URCHIN_PORTABLE(uint32_t slot) { return view.radius(slot) * view.radius(slot) * to_area; };
  const Buffer<uint32_t> kept_buffer =
      gpu::indices_where(device, draft.model->size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        // Multiples of the golden ratio thin the curve evenly.
        const float lot = static_cast<float>((slot * 0x9E3779B9U) >> 8U) * 0x1p-24F;
        return view.exists(slot) && view.has_plane(slot) && lot < area_of(slot) * points_in_a_disc;
      });
  const uint32_t* kept = kept_buffer.data();
  const SpatialTree tree = build_tree<gpu::this_backend>(
      device,
      gpu::tabulate<Point>(device, kept_buffer.size(),
                           [=] URCHIN_PORTABLE(uint32_t index) { return view.points[kept[index]]; }),
      draft.model->rows);
  const auto facets = gpu::tabulate<Facet>(device, kept_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    return Facet{view.normal(kept[index]), clamped(area_of(kept[index]), 1 / points_in_a_disc, 0.05F)};
  });

  Buffer<std::uint8_t> descriptors(device, draft.model->size() * descriptor_size);
  const Support support{tree.arrays(), facets.data()};
  const SpinImage image{view, support, radius, reinterpret_cast<std::uint64_t*>(descriptors.data())};
  const auto slots = static_cast<uint32_t>(draft.model->size());
#ifndef __CUDACC__
  if (search == Search::tuned && gpu::lanes::has_avx2()) {
    constexpr uint32_t lanes = gpu::lanes::count;
    gpu::for_each_in_batches(
        device, (slots + lanes - 1) / lanes, 256, progress, gpu::Report::progress,
        [&image, slots](uint32_t packet) { LaneImages::describe(image, packet * lanes, slots); });
    return descriptors;
  }
#endif
  gpu::for_each_in_batches(device, slots, 128, progress, gpu::Report::progress, image);
  return descriptors;
}

}  // namespace urchin::cloud
