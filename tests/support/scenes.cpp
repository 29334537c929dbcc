#include "tests/support/scenes.hpp"

#include <cmath>
#include <numbers>

namespace urchin::test {
namespace {

struct Face {
  Vec3 corner;
  Vec3 across;
  Vec3 along;

  [[nodiscard]] Vec3 area() const { return cross(across, along); }

  /// How many steps of `ray` lead from `eye` to the face; infinity for a miss.
  [[nodiscard]] float hit(Vec3 eye, Vec3 ray) const {
    const float steps = dot(corner - eye, area()) / dot(ray, area());
    const Vec3 place = eye + ray * steps - corner;
    const auto within = [place](Vec3 side) {
      return dot(place, side) >= 0 && dot(place, side) <= dot(side, side);
    };
    return steps > 0 && within(across) && within(along) ? steps : infinity;
  }
};

/// They face outward.
std::vector<Face> faces_of(const Box& box) {
  const Vec3 x{box.high.x - box.low.x, 0, 0};
  const Vec3 y{0, box.high.y - box.low.y, 0};
  const Vec3 z{0, 0, box.high.z - box.low.z};
  return {{box.low, y, x},     {box.low + z, x, y}, {box.low, z, y},
          {box.low + x, y, z}, {box.low, x, z},     {box.low + y, z, x}};
}

}  // namespace

SampledSurface rectangle(std::size_t count, Vec3 corner, Vec3 across, Vec3 along, unsigned seed) {
  Random random(seed);
  SampledSurface surface{{}, Positions(count, normalised(cross(across, along)))};
  for (std::size_t index = 0; index < count; ++index) {
    const Vec3 shares = random.in_cube();
    surface.positions.push_back(corner + across * shares.x + along * shares.y);
  }
  return surface;
}

SampledSurface cuboid(std::size_t count, const Box& box, unsigned seed) {
  float total = 0;
  for (const Face& face : faces_of(box)) total += length(face.area());
  SampledSurface surface;
  for (const Face& face : faces_of(box)) {
    const auto share = static_cast<std::size_t>(static_cast<float>(count) * length(face.area()) / total);
    surface = joined(surface, rectangle(share, face.corner, face.across, face.along, seed += 1000));
  }
  return surface;
}

SampledSurface inside_out(SampledSurface surface) {
  for (Vec3& normal : surface.normals) normal = normal * -1;
  return surface;
}

SampledSurface scanned_room(Vec3 eye) {
  std::vector<Face> faces = faces_of({{0, 0, 0}, {9, 6, 3}});
  faces.pop_back();
  for (const Box& box :
       {Box{{4, 1, 0}, {5, 2.5F, 0.8F}}, Box{{6, 3, 0}, {6.5F, 3.5F, 3}}, Box{{0, 4, 0}, {0.6F, 5.5F, 2}}})
    std::ranges::copy(faces_of(box), std::back_inserter(faces));

  constexpr int rings = 120;
  constexpr float step = std::numbers::pi_v<float> / rings;
  SampledSurface scan;
  for (int ring = 0; ring < rings; ++ring) {
    for (int spoke = 0; spoke < 2 * rings; ++spoke) {
      const float down = step * (static_cast<float>(ring) + 0.5F);
      const float around = step * static_cast<float>(spoke);
      const Vec3 ray{std::sin(down) * std::cos(around), std::sin(down) * std::sin(around), std::cos(down)};
      const Face& face =
          *std::ranges::min_element(faces, {}, [&](const Face& each) { return each.hit(eye, ray); });
      if (face.hit(eye, ray) == infinity) continue;
      scan.positions.push_back(eye + ray * face.hit(eye, ray));
      scan.normals.push_back(ray * -1);
    }
  }
  return scan;
}

}  // namespace urchin::test
