#include "gpu/cloud/visibility/adjacency.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <tbb/parallel_for.h>

#include "gpu/cloud/visibility/thresholds.hpp"

namespace urchin::cloud::visibility {
namespace {

using Joint = Adjacency::Joint;

/// A run of flat discs along the curve, and the ball that holds all their neighbours.
struct Block {
  std::span<const std::uint32_t> discs;
  Vec3 middle;
  float radius;
};

std::vector<Block> blocks_of(const Sketch& sketch) {
  constexpr std::size_t size = 16;
  const std::span flat(sketch.sightings.flat());
  std::vector<Block> blocks;
  for (std::size_t first = 0; first < flat.size(); first += size) {
    const auto discs = flat.subspan(first, std::min(size, flat.size() - first));
    Block block{discs, sketch.discs[discs[discs.size() / 2]].centre, 0};
    for (const std::uint32_t index : discs) {
      const Disc& disc = sketch.discs[index];
      block.radius =
          std::max(block.radius, length(disc.centre - block.middle) + joint_radii / 2 * disc.radius);
    }
    blocks.push_back(block);
  }
  return blocks;
}

void add_joint(const Sketch& sketch, std::uint32_t one, std::uint32_t other, std::vector<Joint>& joints) {
  const Disc& a = sketch.discs[one];
  const Disc& b = sketch.discs[other];
  const Vec3 step = b.centre - a.centre;
  const float reach = joint_radii / 2 * (a.radius + b.radius);
  if (other <= one || dot(step, step) > reach * reach) return;
  const float cosine = dot(a.normal, b.normal);
  const float above_a = dot(step, a.normal);
  const float above_b = -dot(step, b.normal);
  const float off_plane = joint_slope * length(step);
  if (std::abs(cosine) > smooth_cosine && std::max(std::abs(above_a), std::abs(above_b)) < off_plane) {
    joints.push_back({one, other, true, std::copysign(1.0F, cosine)});
  } else if (std::abs(cosine) < crease_cosine && std::min(std::abs(above_a), std::abs(above_b)) > off_plane) {
    joints.push_back({one, other, false, std::copysign(1.0F, above_a * above_b)});
  }
}

/// By block: the joints from its discs to later ones.
std::vector<std::vector<Joint>> find_joints(const Sketch& sketch) {
  const std::vector<Block> blocks = blocks_of(sketch);
  std::vector<std::vector<Joint>> joints(blocks.size());
  tbb::parallel_for(std::size_t{0}, blocks.size(), [&](std::size_t index) {
    const Block& own = blocks[index];
    for (const Block& later : std::span(blocks).subspan(index)) {
      if (length(later.middle - own.middle) > later.radius + own.radius) continue;
      for (const std::uint32_t one : own.discs) {
        const Disc& disc = sketch.discs[one];
        if (length(later.middle - disc.centre) > later.radius + joint_radii / 2 * disc.radius) continue;
        for (const std::uint32_t other : later.discs) add_joint(sketch, one, other, joints[index]);
      }
    }
  });
  return joints;
}

}  // namespace

Adjacency::Adjacency(const Sketch& sketch) : flat_count_(sketch.sightings.flat().size()) {
  for (std::uint32_t disc = 0; disc < sketch.discs.size(); ++disc) members_.push_back({disc, 1});
  for (const std::vector<Joint>& joints : find_joints(sketch)) {
    for (const Joint& joint : joints) {
      if (!joint.smooth) {
        creases_.push_back(joint);
        continue;
      }
      const Member one = root_of(joint.one);
      const Member other = root_of(joint.other);
      if (one.patch != other.patch)
        members_[other.patch] = {one.patch, one.match * joint.match * other.match};
    }
  }
  for (std::uint32_t disc = 0; disc < members_.size(); ++disc) members_[disc] = root_of(disc);
}

/// Union-find, with path halving.
Adjacency::Member Adjacency::root_of(std::uint32_t disc) {
  Member found{disc, 1};
  while (members_[found.patch].patch != found.patch) {
    Member& link = members_[found.patch];
    link = {members_[link.patch].patch, link.match * members_[link.patch].match};
    found = {link.patch, found.match * link.match};
  }
  return found;
}

float Adjacency::broken_creases(const Sides& sides) const {
  constexpr float few = 200;  // so that a few creases say little
  const auto broken = std::ranges::count_if(creases_, [&sides](const Joint& crease) {
    return crease.match * sides[crease.one] * sides[crease.other] < 0;
  });
  return static_cast<float>(broken) / (static_cast<float>(creases_.size()) + few);
}

float Adjacency::largest_patch() const {
  std::vector<float> sizes(members_.size());
  for (const Member& member : members_) sizes[member.patch] += 1;
  return std::ranges::max(sizes) / static_cast<float>(members_.size());
}

Sides Adjacency::pooled(const Sides& sides) const {
  Sides sums(sides.size());
  for (std::size_t disc = 0; disc < sides.size(); ++disc)
    sums[members_[disc].patch] += members_[disc].match * sides[disc];
  Sides spread(sides.size());
  std::ranges::transform(members_, spread.begin(),
                         [&sums](const Member& member) { return member.match * sums[member.patch]; });
  return spread;
}

Sides Adjacency::bulges(std::span<const Disc> discs) const {
  std::vector<Vec3> sums(discs.size());
  std::vector<float> sizes(discs.size());
  for (std::size_t disc = 0; disc < discs.size(); ++disc) {
    sums[members_[disc].patch] = sums[members_[disc].patch] + discs[disc].centre;
    sizes[members_[disc].patch] += 1;
  }
  Sides sides(discs.size());
  std::ranges::transform(discs, members_, sides.begin(), [&](const Disc& disc, const Member& member) {
    const Vec3 offset = disc.centre - sums[member.patch] * (1 / sizes[member.patch]);
    return dot(disc.normal, offset) / (length(offset) + disc.radius);
  });
  return sides;
}

float Adjacency::torn(const Sides& sides) const {
  Sides signs(sides.size());
  std::ranges::transform(sides, signs.begin(), sign_of);
  const Sides majority = pooled(signs);
  float against = 0;
  for (std::size_t disc = 0; disc < sides.size(); ++disc)
    against += signs[disc] * majority[disc] < 0 ? 1.0F : 0.0F;
  return against / static_cast<float>(flat_count_);
}

}  // namespace urchin::cloud::visibility
