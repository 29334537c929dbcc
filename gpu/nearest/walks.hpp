#pragma once

#include <cstdint>

#include "gpu/nearest/anchor.hpp"

// The walks of a batch of queries. Each takes turns of so many leaves, and nearly all end in their first.
// Between turns the search can be cancelled, and the slow queries can be given an anchor.

namespace urchin::nearest {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// The state of all walks, as kernels read it. Walk i is that of the query `order[i]`.
template <class Real, std::uint32_t width>
struct WalkArrays {
  KdArrays<Real, width> tree;
  const Real* queries;
  std::uint32_t dimensions;
  const std::uint32_t* order;
  std::uint32_t k;
  std::uint32_t* next_nodes;  ///< Before the first turn, the homes. With `pending`, each walk's place.
  std::uint32_t* pending;
  Real* listed_distances;
  std::uint32_t* listed_rows;
  /// The results. While a walk is paused, the first of its query's is the worst of its shortlist.
  Real* squared_distances;
  std::uint32_t* rows;

  [[nodiscard]] constexpr Position<Real, width> query_of(std::uint32_t walk) const {
    return padded<Real, width>(queries, dimensions, order[walk]);
  }

  [[nodiscard]] constexpr Candidate<Real> worst_of(std::uint32_t walk) const {
    const std::size_t first = std::size_t{order[walk]} * k;
    return {squared_distances[first], rows[first]};
  }

  constexpr void write(std::size_t match, Candidate<Real> candidate) const {
    squared_distances[match] = candidate.squared_distance;
    rows[match] = candidate.row;
  }

  template <class Bound>
  URCHIN_PORTABLE void take_turn(std::uint32_t walk, gpu::WalkPlace place, const Shortlist<Real>& best,
                                 const Bound& bound, std::uint32_t leaves) const {
    KdSearcher<Real, width, Bound> searcher{tree.points, tree.shape, query_of(walk), best, bound};
    place = searcher.query[0] < far_away<Real> ? gpu::walk_on(
                                                     tree.nodes, tree.shape.first_leaf(), place, searcher,
                                                     [&leaves] { return leaves-- == 0; })
                                               : gpu::WalkPlace{0, 0};
    next_nodes[walk] = place.node;
    const std::size_t first = std::size_t{order[walk]} * k;
    if (place.node != 0) {
      pending[walk] = place.pending;
      write(first, searcher.best.worst());
      return;
    }
    for (std::uint32_t rank = k; rank-- > 0; searcher.best.drop_worst())
      write(first + rank, searcher.best.worst());
  }
};

/// Turns are flattened, or the searcher would live in memory and the CPU take up to twice as long.
template <class Real, std::uint32_t width>
struct FirstTurn {
  WalkArrays<Real, width> walks;
  std::uint32_t leaves;

  [[gnu::flatten]] URCHIN_PORTABLE void operator()(std::uint32_t walk) const {
    walks.take_turn(walk, gpu::WalkPlace::at_home(walks.tree.shape.first_leaf(), walks.next_nodes[walk]),
                    Shortlist<Real>(walks.listed_distances, walks.listed_rows, walk, walks.k),
                    BoxBound<Real, width>(), leaves);
  }
};

template <class Real, std::uint32_t width, class Bound>
struct LaterTurn {
  WalkArrays<Real, width> walks;
  const std::uint32_t* chosen;
  Bound bound;
  std::uint32_t leaves;

  [[gnu::flatten]] URCHIN_PORTABLE void operator()(std::uint32_t index) const {
    const std::uint32_t walk = chosen[index];
    walks.take_turn(
        walk, gpu::WalkPlace{walks.next_nodes[walk], walks.pending[walk]},
        Shortlist<Real>(walks.listed_distances, walks.listed_rows, walk, walks.k, walks.worst_of(walk)),
        bound, leaves);
  }
};

struct IsPaused {
  const std::uint32_t* next_nodes;

  constexpr bool operator()(std::uint32_t walk) const { return next_nodes[walk] != 0; }
};

enum class Whereabouts : std::uint8_t { near_anchor, elsewhere };

/// A query is near the anchor within a quarter of the distance that it still searches.
template <class Real, std::uint32_t width>
struct IsPausedAt {
  WalkArrays<Real, width> walks;
  Position<Real, width> anchor;
  Whereabouts whereabouts;

  constexpr bool operator()(std::uint32_t walk) const {
    if (walks.next_nodes[walk] == 0) return false;
    const bool is_near =
        squared_distance(walks.query_of(walk), anchor) <= walks.worst_of(walk).squared_distance / 16;
    return is_near == (whereabouts == Whereabouts::near_anchor);
  }
};

/// Only the speed of a search depends on what this decides.
template <class Real, std::uint32_t width>
class Turns {
 public:
  Turns(gpu::Device& device, const WalkArrays<Real, width>& walks, std::size_t count,
        const Progress& progress)
      : device_(device), walks_(walks), count_(count), progress_(progress) {}

  /// Brings every walk to its end. Returns the sum of the turns' lengths, in leaves.
  [[nodiscard]] std::size_t run() {
    gpu::for_each_in_batches(device_, count_, usual_steps + walks_.k, progress_, gpu::Report::progress,
                             FirstTurn<Real, width>{walks_, leaves_});
    const IsPaused is_paused{walks_.next_nodes};
    while (true) {
      List paused = gpu::indices_where(device_, count_, is_paused);
      if (paused.empty()) return leaves_given_;
      const Position<Real, width> anchor = any_query_of(paused);
      const List around = paused_at(Whereabouts::near_anchor, anchor);
      if (repays_an_anchor(around.size())) {
        const auto nearest = nearest_in_nodes<Real, width>(device_, walks_.tree, anchor);
        give_turn(around, AnchorBound<Real, width>{walks_.tree.nodes, nearest.data(), anchor});
        // If so many have ended, the others may lie in other shells, and do better with anchors of their own.
        if (repays_an_anchor(paused.size() - gpu::count_where(device_, count_, is_paused))) continue;
        paused = {};
        paused = paused_at(Whereabouts::elsewhere, anchor);
      }
      give_turn(paused, BoxBound<Real, width>());
      leaves_ = std::min(2 * leaves_, +longest_turn);
    }
  }

 private:
  using List = gpu::Buffer<std::uint32_t>;

  static constexpr std::uint32_t usual_steps = width == 3 ? 4 : width * width;
  /// On a card each further turn costs launches and waits, so the first is long.
  static constexpr std::uint32_t first_turn =
      gpu::this_backend == gpu::Backend::cuda ? 64 * usual_steps : 16 * width;
  static constexpr std::uint32_t longest_turn = 1U << 14U;

  [[nodiscard]] List paused_at(Whereabouts whereabouts, const Position<Real, width>& anchor) const {
    return gpu::indices_where(device_, count_, IsPausedAt<Real, width>{walks_, anchor, whereabouts});
  }

  /// From another part of the list each time, by steps of the golden ratio, so that a bad anchor is not kept.
  [[nodiscard]] Position<Real, width> any_query_of(const List& paused) {
    const std::uint32_t fraction = ++draws_ * 0x9E3779B9U;
    const std::uint32_t walk = paused.download_at(paused.size() * fraction >> 32U);
    std::uint32_t query = 0;
    device_.download(&query, walks_.order + walk, sizeof query);
    Position<Real, width> position{};
    device_.download(position.data(), walks_.queries + std::size_t{query} * walks_.dimensions,
                     walks_.dimensions * sizeof(Real));
    return position;
  }

  /// Whether a turn of so many walks takes longer than a pass over the tree and the queries.
  [[nodiscard]] bool repays_an_anchor(std::size_t walks) const {
    return walks * leaves_ > std::size_t{2} * walks_.tree.shape.first_leaf() + count_ / 16;
  }

  template <class Bound>
  void give_turn(const List& chosen, const Bound& bound) {
    leaves_given_ += chosen.size() * leaves_;
    gpu::for_each_in_batches(device_, chosen.size(), leaves_ / 64 * width + walks_.k, progress_,
                             gpu::Report::nothing,
                             LaterTurn<Real, width, Bound>{walks_, chosen.data(), bound, leaves_});
  }

  gpu::Device& device_;
  WalkArrays<Real, width> walks_;
  std::size_t count_;
  const Progress& progress_;
  std::uint32_t leaves_ = first_turn;
  std::size_t leaves_given_ = count_ * first_turn;
  std::uint32_t draws_ = 0;
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::nearest
