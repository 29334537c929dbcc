// Collapses edges by their quadric error (Garland and Heckbert, 1997), many at a time. The quadrics are those
// of the mesh as it is in each round (Lindstrom and Turk, 1998), so a float holds them however large it is.

#include <cuda/std/bit>
#include <thrust/sort.h>

#include "gpu/mesh/portable.hpp"

namespace urchin::mesh {
namespace {

/// A symmetric matrix. About a vertex, it gives the sum of the squared distances to the planes there.
struct Quadric {
  Vec3 squares{};
  Vec3 products{};  ///< xy, yz and zx.

  [[nodiscard]] static constexpr Quadric of(Vec3 normal, float weight) {
    const Vec3 scaled = normal * weight;
    return {{scaled.x * normal.x, scaled.y * normal.y, scaled.z * normal.z},
            {scaled.x * normal.y, scaled.y * normal.z, scaled.z * normal.x}};
  }
  constexpr Quadric operator+(const Quadric& other) const {
    return {squares + other.squares, products + other.products};
  }
  constexpr Vec3 operator*(Vec3 v) const {
    return {squares.x * v.x + products.x * v.y + products.z * v.z,
            products.x * v.x + squares.y * v.y + products.y * v.z,
            products.z * v.x + products.y * v.y + squares.z * v.z};
  }
  [[nodiscard]] constexpr float trace() const { return squares.x + squares.y + squares.z; }

  /// The v for which (this / trace + damping) v = right / trace.
  [[nodiscard]] constexpr Vec3 solve(Vec3 right, float damping) const {
    const Vec3 s = squares * (1 / trace()) + Vec3{damping, damping, damping};
    const Vec3 p = products * (1 / trace());
    const Quadric cofactors{{s.y * s.z - p.y * p.y, s.z * s.x - p.z * p.z, s.x * s.y - p.x * p.x},
                            {p.y * p.z - p.x * s.z, p.z * p.x - p.y * s.x, p.x * p.y - p.z * s.y}};
    const float determinant =
        s.x * cofactors.squares.x + p.x * cofactors.products.x + p.z * cofactors.products.z;
    return cofactors * (right * (1 / trace())) * (1 / determinant);
  }
};

/// A triangle as one of its corners sees it.
struct alignas(8) Wedge {
  uint32_t next;
  uint32_t last;
};

/// The triangles around each vertex.
struct Fans {
  const uint32_t* starts;
  const Wedge* wedges;

  [[nodiscard]] constexpr std::span<const Wedge> of(uint32_t vertex) const {
    return {wedges + starts[vertex], wedges + starts[vertex + 1]};
  }

  /// How many triangles the edge has.
  [[nodiscard]] constexpr uint32_t uses(uint32_t vertex, uint32_t other) const {
    uint32_t count = 0;
    for (const Wedge wedge : of(vertex)) count += wedge.next == other || wedge.last == other ? 1 : 0;
    return count;
  }
};

struct alignas(16) Collapse {
  Vec3 position;
  uint32_t other;  ///< The vertex that goes.
};

/// The cost above the bits that tell collapses apart; all ones for none.
using Bid = uint64_t;
constexpr Bid no_bid = ~Bid{0};

struct Planner {
  const Vec3* positions;
  const uint32_t* borders;
  Fans fans;
  Quadric* quadrics;

  [[nodiscard]] URCHIN_PORTABLE Quadric quadric_at(uint32_t vertex) const {
    Quadric sum;
    for (const Wedge wedge : fans.of(vertex)) {
      const Vec3 twice = area_vector(positions, {vertex, wedge.next, wedge.last});
      sum = sum + Quadric::of(direction_of(twice), std::sqrt(dot(twice, twice)));
      for (uint32_t side = 0; side < 2 && borders[vertex] != 0; ++side) {
        const uint32_t other = side == 0 ? wedge.next : wedge.last;
        const Vec3 edge = positions[other] - positions[vertex];
        if (fans.uses(vertex, other) == 1)
          sum = sum + Quadric::of(direction_of(cross(edge, twice)), border_stiffness * dot(edge, edge));
      }
    }
    return sum;
  }

  /// Whether the mesh stays a manifold of the same kind: the two ends may share no neighbour but those on the
  /// edge's own triangles.
  [[nodiscard]] URCHIN_PORTABLE bool keeps_topology(uint32_t vertex, uint32_t other) const {
    constexpr std::size_t most_triangles_around = 24;
    const uint32_t uses = fans.uses(vertex, other);
    const std::size_t left = fans.of(vertex).size() + fans.of(other).size() - std::size_t{2} * uses;
    if (left < (uses == 2 && borders[vertex] == 0 && borders[other] == 0 ? 3U : 1U) ||
        left > most_triangles_around)
      return false;
    if (uses == 2 && borders[vertex] != 0 && borders[other] != 0) return false;
    uint32_t shared = 0;
    for (const Wedge wedge : fans.of(vertex)) {
      shared += fans.uses(other, wedge.next) > 0 ? 1 : 0;
      const bool is_only_last = borders[vertex] != 0 && fans.uses(vertex, wedge.last) == 1;
      shared += is_only_last && fans.uses(other, wedge.last) > 0 ? 1 : 0;
    }
    return shared == uses;
  }

  /// Whether no triangle of `vertex` turns over if that moves to `target`. Those that have `partner` vanish.
  [[nodiscard]] URCHIN_PORTABLE bool keeps_sides(uint32_t vertex, uint32_t partner, Vec3 target) const {
    Vec3 facing{};
    for (const Wedge wedge : fans.of(vertex))
      facing = facing + area_vector(positions, {vertex, wedge.next, wedge.last});
    for (const Wedge wedge : fans.of(vertex)) {  // NOLINT(readability-use-anyofallof): device code
      if (wedge.next == partner || wedge.last == partner) continue;
      const Vec3 before = direction_of(area_vector(positions, {vertex, wedge.next, wedge.last}));
      const Vec3 after = direction_of(cross(positions[wedge.next] - target, positions[wedge.last] - target));
      // A sliver that was turned over may turn back.
      if (dot(before, after) < least_turn_cosine && (dot(before, facing) > 0 || dot(after, facing) <= 0))
        return false;
    }
    return true;
  }

  /// The cheapest that is allowed, among the vertex's edges.
  URCHIN_PORTABLE void plan(uint32_t vertex, Collapse* collapses, Bid* bids) const {
    constexpr float damping = 1e-3F;   // holds the result to the middle of the edge where the surface is flat
    constexpr float evenness = 1e-5F;  // makes short edges the cheapest there
    float least = +infinity;
    for (const Wedge wedge : fans.of(vertex)) {
      const Vec3 half = (positions[wedge.next] - positions[vertex]) * 0.5F;
      const Quadric& own = quadrics[vertex];
      const Quadric& theirs = quadrics[wedge.next];
      const Vec3 move = (own + theirs).solve(theirs * half - own * half, damping);
      const float cost = dot(move + half, own * (move + half)) + dot(move - half, theirs * (move - half)) +
                         evenness * (own + theirs).trace() * dot(half, half);
      const Vec3 target = positions[vertex] + half + move;
      if (!(cost < least) || !keeps_topology(vertex, wedge.next) ||
          !keeps_sides(vertex, wedge.next, target) || !keeps_sides(wedge.next, vertex, target))
        continue;
      least = cost;
      collapses[vertex] = {target, wedge.next};
    }
    // Costs within a quarter of each other count as equal, or a smooth slope of them would have few minima.
    bids[vertex] =
        least < infinity
            ? Bid{cuda::std::bit_cast<uint32_t>(std::max(least, 0.0F)) >> 21U} << 32U | scrambled(vertex)
            : no_bid;
  }
};

/// Finds collapses that touch no common triangle. Each bids for the vertices around its two ends, and wins if
/// nobody bids less for those ends.
struct Auction {
  Fans fans;
  const Collapse* collapses;
  Bid* bids;
  Bid* offers;  ///< By vertex: the lowest; 0 once a winner has taken it.
  Bid* won;

  URCHIN_PORTABLE void offer_around(uint32_t vertex, Bid bid) const {
    for (uint32_t end = 0; end < 2; ++end) {
      for (const Wedge wedge : fans.of(end == 0 ? vertex : collapses[vertex].other)) {
        gpu::lower_to(offers[wedge.next], bid);
        gpu::lower_to(offers[wedge.last], bid);
      }
    }
  }

  URCHIN_PORTABLE void withdraw_if_taken(uint32_t vertex, Bid dearest) const {
    if (bids[vertex] == no_bid) return;
    if (bids[vertex] > dearest || offers[vertex] == 0 || offers[collapses[vertex].other] == 0)
      bids[vertex] = no_bid;
  }

  URCHIN_PORTABLE void judge(uint32_t vertex) const {
    const Bid bid = bids[vertex];
    if (bid != no_bid && offers[vertex] == bid + 1 && offers[collapses[vertex].other] == bid + 1)
      won[vertex] = bid;
  }
};

struct FanTable {
  Buffer<uint32_t> starts;
  Buffer<Wedge> wedges;
};

FanTable fans_of(const Mesh& mesh) {
  Device& device = *mesh.positions.device();
  FanTable table{gpu::filled(device, mesh.positions.size() + 1, 0U), {device, 3 * mesh.triangles.size()}};
  const auto* corners = reinterpret_cast<const uint32_t*>(mesh.triangles.data());
  uint32_t* starts = table.starts.data();
  Wedge* wedges = table.wedges.data();
  gpu::for_each_index(device, table.wedges.size(),
                      [=] URCHIN_PORTABLE(uint32_t corner) { gpu::add_to(starts[corners[corner]], 1); });
  counts_to_starts(table.starts);
  Buffer<uint32_t> cursor_buffer = gpu::copy_of(device, table.starts);
  uint32_t* cursors = cursor_buffer.data();
  gpu::for_each_index(device, table.wedges.size(), [=] URCHIN_PORTABLE(uint32_t corner) {
    uint32_t& cursor = cursors[corners[corner]];
    uint32_t place = gpu::load_shared(cursor);
    while (!gpu::replace_if(cursor, place, place + 1)) place = gpu::load_shared(cursor);
    const uint32_t first = corner - corner % 3;
    wedges[place] = {corners[first + (corner + 1) % 3], corners[first + (corner + 2) % 3]};
  });
  // Sums over a fan must not depend on which thread came first.
  gpu::for_each_index(device, mesh.positions.size(), [=] URCHIN_PORTABLE(uint32_t vertex) {
    for (uint32_t end = starts[vertex] + 1; end < starts[vertex + 1]; ++end) {
      const Wedge wedge = wedges[end];
      uint32_t place = end;
      for (; place > starts[vertex] && wedges[place - 1].next > wedge.next; --place)
        wedges[place] = wedges[place - 1];
      wedges[place] = wedge;
    }
  });
  return table;
}

/// The dearest bid that is among the cheap ones, by a sample.
Bid dearest_of(const Buffer<Bid>& bid_buffer, float share) {
  const Bid* bids = bid_buffer.data();
  const auto stride = static_cast<uint32_t>(bid_buffer.size() / 4096 + 1);
  RawVector<Bid> sample =
      gpu::tabulate<Bid>(*bid_buffer.device(), bid_buffer.size() / stride,
                         [=] URCHIN_PORTABLE(uint32_t index) { return bids[std::size_t{index} * stride]; })
          .download();
  std::erase(sample, no_bid);
  std::ranges::sort(sample);
  return sample.empty() ? no_bid
                        : sample[static_cast<std::size_t>(share * static_cast<float>(sample.size() - 1))];
}

/// By vertex, its bid if its collapse is to be made.
Buffer<Bid> choose_collapses(const Fans& fans, const Buffer<Collapse>& collapses, Buffer<Bid> bid_buffer,
                             float share) {
  constexpr int auctions = 3;
  Device& device = *bid_buffer.device();
  const std::size_t count = bid_buffer.size();
  const Bid dearest = dearest_of(bid_buffer, share);
  Buffer<Bid> offers = gpu::filled(device, count, +no_bid);
  Buffer<Bid> won = gpu::filled(device, count, +no_bid);
  const Auction auction{fans, collapses.data(), bid_buffer.data(), offers.data(), won.data()};
  for (int round = 0; round < auctions; ++round) {
    gpu::for_each_index(device, count,
                        [=] URCHIN_PORTABLE(uint32_t vertex) { auction.withdraw_if_taken(vertex, dearest); });
    gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t vertex) {
      if (auction.offers[vertex] != 0) auction.offers[vertex] = no_bid;
    });
    gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t vertex) {
      if (auction.bids[vertex] != no_bid) auction.offer_around(vertex, auction.bids[vertex] + 1);
    });
    gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t vertex) { auction.judge(vertex); });
    gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t vertex) {
      if (auction.bids[vertex] != no_bid && auction.won[vertex] != no_bid) auction.offer_around(vertex, 0);
    });
  }
  return won;
}

/// The dearest of the cheapest `most` winners.
Bid last_winner(const Buffer<Bid>& won_buffer, std::size_t most) {
  Device& device = *won_buffer.device();
  const Bid* won = won_buffer.data();
  if (gpu::count_where(device, won_buffer.size(),
                       [=] URCHIN_PORTABLE(uint32_t vertex) { return won[vertex] != no_bid; }) <= most)
    return no_bid - 1;
  Buffer<Bid> sorted = gpu::copy_of(device, won_buffer);
  thrust::sort(gpu::on(device), sorted.data(), sorted.end());
  return sorted.download_at(most - 1);
}

/// Makes no more than `most` collapses, and strikes the triangles that vanish.
void collapse_edges(Mesh& mesh, std::size_t most, const Progress& progress) {
  Device& device = *mesh.positions.device();
  const std::size_t count = mesh.positions.size();
  const FanTable table = fans_of(mesh);
  const Buffer<uint32_t> borders = find_borders(mesh);
  Buffer<Quadric> quadrics(device, count);
  Buffer<Collapse> collapse_buffer(device, count);
  Buffer<Bid> bid_buffer(device, count);
  const Planner planner{
      mesh.positions.data(), borders.data(), {table.starts.data(), table.wedges.data()}, quadrics.data()};
  Collapse* collapses = collapse_buffer.data();
  Bid* bids = bid_buffer.data();
  gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t vertex) {
    planner.quadrics[vertex] = planner.quadric_at(vertex);
  });
  gpu::for_each_in_batches(device, count, 8, progress, gpu::Report::nothing,
                           [=] URCHIN_PORTABLE(uint32_t vertex) { planner.plan(vertex, collapses, bids); });

  const Buffer<Bid> won_buffer =
      choose_collapses(planner.fans, collapse_buffer, std::move(bid_buffer), collapsing_share);
  const Bid* won = won_buffer.data();
  const Bid last = last_winner(won_buffer, most);
  Buffer<uint32_t> heir_buffer =
      gpu::tabulate<uint32_t>(device, count, [] URCHIN_PORTABLE(uint32_t vertex) { return vertex; });
  uint32_t* heirs = heir_buffer.data();
  Vec3* positions = mesh.positions.data();
  gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t vertex) {
    if (won[vertex] > last) return;
    positions[vertex] = collapses[vertex].position;
    heirs[collapses[vertex].other] = vertex;
  });
  Triangle* triangles = mesh.triangles.data();
  gpu::for_each_index(device, mesh.triangles.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const Triangle own{heirs[triangles[index].a], heirs[triangles[index].b], heirs[triangles[index].c]};
    triangles[index] = own.a == own.b || own.b == own.c || own.c == own.a ? Triangle{absent, 0, 0} : own;
  });
}

}  // namespace

template <>
Mesh simplify_mesh<gpu::this_backend>(Mesh mesh, std::size_t most_triangles, const Progress& progress) {
  const std::size_t at_first = mesh.triangles.size();
  for (std::size_t before = at_first + 1;
       mesh.triangles.size() > most_triangles && mesh.triangles.size() < before;) {
    before = mesh.triangles.size();
    progress.advance(at_first - before, at_first - most_triangles);
    collapse_edges(mesh, (before - most_triangles + 1) / 2, progress);
    mesh = without_struck_triangles(mesh);
  }
  return mesh;
}

}  // namespace urchin::mesh
