#include "gpu/mesh/cube_cases.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <stdexcept>
#include <vector>

namespace urchin::mesh {
namespace {

using CubeEdge = std::uint8_t;

CubeEdge edge_between(unsigned a, unsigned b) {
  return static_cast<CubeEdge>(4 * (a & b) + static_cast<unsigned>(std::countr_zero(a ^ b)));
}

bool share_a_face(CubeEdge a, CubeEdge b) {
  const unsigned across_both = 7U & ~(1U << a % 4U) & ~(1U << b % 4U);
  return (~(a / 4U ^ b / 4U) & across_both) != 0;
}

/// For each cut edge, the next along the surface's outline on the cube. Each run of corners that are outside
/// is cut off by itself, so that where a face is ambiguous a thin solid stays in one piece.
std::map<CubeEdge, CubeEdge> outline_of(unsigned inside) {
  std::map<CubeEdge, CubeEdge> next;
  for (unsigned face = 0; face < 6; ++face) {
    const unsigned u = 1U << (face / 2 + 1) % 3;
    const unsigned v = 1U << (face / 2 + 2) % 3;
    const unsigned base = face % 2 << face / 2;
    // Anticlockwise, as seen from outside the cube.
    const std::array corners = face % 2 == 1 ? std::array{base, base | u, base | u | v, base | v}
                                             : std::array{base, base | v, base | u | v, base | u};
    const auto corner = [&corners](unsigned index) { return corners.at(index % 4); };
    const auto is_inside = [&](unsigned index) { return (inside >> corner(index) & 1U) != 0; };
    for (unsigned first = 0; first < 4; ++first) {
      if (!is_inside(first) || is_inside(first + 1)) continue;
      unsigned last = first + 1;
      while (!is_inside(last + 1)) ++last;
      next[edge_between(corner(last), corner(last + 1))] = edge_between(corner(first), corner(first + 1));
    }
  }
  return next;
}

/// As a fan, from a vertex whose diagonals all pass through the cube and not along a face.
void add_loop(std::vector<CubeEdge> loop, CubeCase& own) {
  for (std::size_t turns = 0; std::any_of(loop.begin() + 2, loop.end() - 1,
                                          [&](CubeEdge other) { return share_a_face(loop[0], other); });
       ++turns) {
    if (turns == loop.size()) throw std::logic_error("a loop of marching cubes has no fan");
    std::ranges::rotate(loop, loop.begin() + 1);
  }
  for (std::size_t index = 2; index < loop.size(); ++index) {
    std::size_t place = std::size_t{3} * own.triangles++;
    for (const CubeEdge edge : {loop[0], loop[index - 1], loop[index]}) own.edges.at(place++) = edge;
  }
}

}  // namespace

const std::array<CubeCase, 256>& cube_cases() {
  static const auto cases = [] {
    std::array<CubeCase, 256> all{};
    for (unsigned inside = 0; inside < all.size(); ++inside) {
      for (std::map<CubeEdge, CubeEdge> next = outline_of(inside); !next.empty();) {
        std::vector<CubeEdge> loop;
        for (CubeEdge edge = next.begin()->first; next.contains(edge); edge = next.extract(edge).mapped())
          loop.push_back(edge);
        add_loop(std::move(loop), all.at(inside));
      }
    }
    return all;
  }();
  return cases;
}

}  // namespace urchin::mesh
