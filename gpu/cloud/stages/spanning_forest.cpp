// Boruvka's algorithm, in place on the neighbour table. In each round every tree takes its
// lightest outgoing edge and hooks onto the tree at the other end. Each hook carries whether the
// two trees' normals disagree, so signs arrive with the labels and no walk of the forest is needed.

#include <cmath>

#include "gpu/cloud/stages/signed_links.hpp"
#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using gpu::for_each_index;
using std::uint32_t;
using std::uint64_t;

/// The weight 1 - |a.b| in units of 2^-24, above the edge's slot and rank. No two edges share
/// one, so the forest is unique and hooks cannot form cycles longer than two.
using EdgeKey = uint64_t;

constexpr EdgeKey no_edge = ~EdgeKey{0};
constexpr uint32_t rank_bits = 7;

URCHIN_PORTABLE uint32_t weight_of(Vec3 a, Vec3 b) {
  return static_cast<uint32_t>(std::max(1 - std::abs(dot(a, b)), 0.0F) * 0x1p24F);
}

URCHIN_PORTABLE EdgeKey edge_key(Vec3 a, Vec3 b, uint32_t slot, uint32_t rank) {
  return (EdgeKey{weight_of(a, b)} << 32U | slot) << rank_bits | rank;
}

constexpr uint32_t ranks_per_word = 32;

struct Boruvka {
  const uint32_t* neighbours;
  TiledLayout layout;
  const Plane* planes;
  TiledLayout open_layout;
  uint32_t* open;     ///< A bit for each of a slot's edges that may still join two trees.
  Link* labels;       ///< From each slot to its root, as of the start of the round.
  Link* hooks;        ///< From each root to the one that it joins, or to itself.
  EdgeKey* lightest;  ///< By root.
  Edge* taken;        ///< By slot: the edge by which it ceased to be a root.
  uint32_t* last_hooking_round;

  /// Opens every edge between two planes, but only one of the pair where two points list each other.
  URCHIN_PORTABLE void start(uint32_t slot, const Point* points, const float* squared_reach) const {
    labels[slot] = link_to(slot);
    hooks[slot] = link_to(slot);
    lightest[slot] = no_edge;
    taken[slot] = {slot, slot};
    const Vec3 position = points[slot].position;
    const uint32_t k = planes[slot].defined() ? layout.k : 0;
    for (uint32_t word = 0; word < open_layout.k; ++word) {
      uint32_t bits = 0;
      for (uint32_t rank = word * ranks_per_word; rank < std::min(k, (word + 1) * ranks_per_word); ++rank) {
        const uint32_t other = neighbours[layout.at(slot, rank)];
        const Point point = points[other];
        const Plane plane = planes[other];
        // At exactly its reach the other may not list this one. A doubled edge does no harm.
        const bool listed_there = squared_distance(point.position, position) < squared_reach[other];
        const bool doubled = other < slot && listed_there;
        bits |= static_cast<uint32_t>(plane.defined() && !doubled) << rank % ranks_per_word;
      }
      open[open_layout.at(slot, word)] = bits;
    }
  }

  /// Closes the slot's edges that now lie within a tree, and offers the others to both their trees.
  URCHIN_PORTABLE void offer_edges(uint32_t slot) const {
    for (uint32_t word = 0; word < open_layout.k; ++word) {
      const uint32_t bits = open[open_layout.at(slot, word)];
      if (bits == 0) continue;
      const uint32_t root = target_of(labels[slot]);
      const Plane plane = planes[slot];
      uint32_t still_open = 0;
      EdgeKey best = no_edge;
      for (uint32_t left = bits; left != 0; left &= left - 1) {
        const uint32_t bit = gpu::lowest_bit(left);
        const uint32_t rank = word * ranks_per_word + bit;
        const uint32_t other = neighbours[layout.at(slot, rank)];
        const uint32_t other_root = target_of(labels[other]);
        if (other_root == root) continue;
        still_open |= 1U << bit;
        const Plane other_plane = planes[other];
        const EdgeKey key = edge_key(plane.normal, other_plane.normal, slot, rank);
        best = std::min(best, key);
        gpu::lower_to(lightest[other_root], key);
      }
      if (still_open != 0) gpu::lower_to(lightest[root], best);
      if (still_open != bits) open[open_layout.at(slot, word)] = still_open;
    }
  }

  URCHIN_PORTABLE void hook(uint32_t root, uint32_t round) const {
    if (labels[root] != link_to(root)) return;
    const EdgeKey key = lightest[root];
    if (key == no_edge) return;
    const auto from = static_cast<uint32_t>(key >> rank_bits);
    const uint32_t to = neighbours[layout.at(from, static_cast<uint32_t>(key % (1U << rank_bits)))];
    const uint32_t other = target_of(labels[from]) ^ target_of(labels[to]) ^ root;
    // Where two trees chose each other, the lower stays a root.
    if (lightest[other] == key && root < other) return;
    const uint32_t opposed = dot(planes[from].normal, planes[to].normal) < 0 ? 1 : 0;
    hooks[root] = link_to(other) | ((labels[from] ^ labels[to] ^ opposed) & 1U);
    taken[root] = {from, to};
    if (gpu::load_shared(*last_hooking_round) != round) gpu::store_shared(*last_hooking_round, round);
  }

  URCHIN_PORTABLE void relabel(uint32_t slot) const {
    const Link old_label = labels[slot];
    const Link label = follow_to_root(hooks, old_label);
    if (label != old_label) labels[slot] = label;
    if (label == link_to(slot)) lightest[slot] = no_edge;
  }
};

void open_edges(Device& device, Boruvka state, const Buffer<Point>& point_buffer,
                const Neighbours& neighbours, const Progress& progress) {
  const Point* points = point_buffer.data();
  const float* squared_reach = neighbours.squared_reach.data();
  gpu::for_each_in_batches(device, point_buffer.size(), state.layout.k / 4, progress, gpu::Report::nothing,
                           [=] URCHIN_PORTABLE(uint32_t slot) { state.start(slot, points, squared_reach); });
}

/// Runs rounds until no tree has an outgoing edge.
void run_rounds(Device& device, Boruvka state, std::size_t count, const Progress& progress) {
  Buffer<uint32_t> last_hooking_round = gpu::filled(device, 1, 0U);
  state.last_hooking_round = last_hooking_round.data();
  for (uint32_t round = 1;; ++round) {
    gpu::for_each_in_batches(device, count, state.layout.k / 4, progress, gpu::Report::nothing,
                             [=] URCHIN_PORTABLE(uint32_t slot) { state.offer_edges(slot); });
    for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t slot) { state.hook(slot, round); });
    if (last_hooking_round.download_at(0) != round) return;
    for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t slot) { state.relabel(slot); });
    // How many rounds there will be is not known, but each is shorter than the last.
    progress.advance(round, round + 2);
  }
}

struct RootedTrees {
  Buffer<Link> hooks;  ///< By slot, straight onto its root.
  Buffer<Edge> taken;  ///< By slot: the edge by which it ceased to be a root.
};

RootedTrees grow_trees(const Buffer<Point>& points, const Neighbours& neighbours, const Buffer<Plane>& planes,
                       const Progress& progress) {
  Device& device = *points.device();
  const TiledLayout open_layout{(neighbours.layout.k + ranks_per_word - 1) / ranks_per_word};
  RootedTrees trees{{device, points.size()}, {device, points.size()}};
  Buffer<uint32_t> open(device, open_layout.size_for(points.size()));
  Buffer<Link> hooks(device, points.size());
  Buffer<EdgeKey> lightest(device, points.size());
  const Boruvka state{
      neighbours.table.data(), neighbours.layout, planes.data(),   open_layout,        open.data(),
      trees.hooks.data(),      hooks.data(),      lightest.data(), trees.taken.data(), nullptr};
  open_edges(device, state, points, neighbours, progress);
  run_rounds(device, state, points.size(), progress);
  return trees;
}

/// Numbers the trees in the order of their first slots, and flips normals as the hooks say.
Forest finish_forest(RootedTrees trees, Buffer<Plane>& planes) {
  Device& device = *trees.hooks.device();
  const std::size_t count = planes.size();
  Plane* plane = planes.data();
  Link* hooks = trees.hooks.data();
  Buffer<uint64_t> first_buffer = gpu::filled(device, count, uint64_t{no_row});
  uint64_t* firsts = first_buffer.data();
  auto root_buffer = gpu::tabulate<uint32_t>(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    const Link root = follow_to_root(hooks, link_to(slot));
    if (flips(root)) plane[slot].normal = plane[slot].normal * -1;
    return target_of(root);
  });
  const uint32_t* roots = root_buffer.data();
  for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    if (slot == 0 || roots[slot - 1] != roots[slot]) gpu::lower_to(firsts[roots[slot]], slot);
  });
  const Buffer<uint32_t> head_buffer = gpu::indices_where(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    return firsts[roots[slot]] == slot && plane[slot].defined();
  });
  const uint32_t* heads = head_buffer.data();
  for_each_index(device, head_buffer.size(),
                 [=] URCHIN_PORTABLE(uint32_t index) { firsts[roots[heads[index]]] = index; });

  const auto has_edge = [=] URCHIN_PORTABLE(uint32_t slot) { return roots[slot] != slot; };
  Forest forest{{gpu::tabulate<uint32_t>(device, count,
                                         [=] URCHIN_PORTABLE(uint32_t slot) {
                                           return plane[slot].defined()
                                                      ? static_cast<uint32_t>(firsts[roots[slot]])
                                                      : +no_component;
                                         }),
                 head_buffer.size()},
                {device, gpu::count_where(device, count, has_edge)}};
  thrust::copy_if(gpu::on(device), trees.taken.data(), trees.taken.end(), gpu::Counter(0),
                  forest.edges.data(), has_edge);
  return forest;
}

}  // namespace

template <>
Forest span_and_align<gpu::this_backend>(const Buffer<Point>& points, const Neighbours& neighbours,
                                         Buffer<Plane>& planes, const Progress& progress) {
  return finish_forest(grow_trees(points, neighbours, planes, progress), planes);
}

}  // namespace urchin::cloud
