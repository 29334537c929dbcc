#include "tests/support/accuracy.hpp"

#include <cmath>
#include <numbers>
#include <set>

#include "core/cloud/formats.hpp"
#include "core/cloud/local_positions.hpp"

namespace urchin::test {

SampledSurface disturbed(SampledSurface surface, float noise, unsigned seed) {
  Box box;
  for (const Vec3 position : surface.positions) box = box | Box::around(position);
  const float deviation = noise * length(box.high - box.low);
  Random random(seed + 77);
  const auto gaussian = [&random] {
    const float radius = std::sqrt(-2 * std::log(1 - random.uniform()));
    return radius * std::cos(2 * std::numbers::pi_v<float> * random.uniform());
  };
  const Vec3 x = random.direction();
  const Vec3 y = normalised(cross(x, random.direction()));
  const auto turned = [x, y](Vec3 a) { return x * a.x + y * a.y + cross(x, y) * a.z; };
  for (Vec3& position : surface.positions)
    position = turned(position - box.centre() + Vec3{gaussian(), gaussian(), gaussian()} * deviation);
  for (Vec3& normal : surface.normals) normal = turned(normal);
  return surface;
}

SampledSurface bare_scene(const std::filesystem::path& path) {
  constexpr double ground = 2;
  Notes notes;
  const cloud::PointCloud points = cloud::read_cloud(path, Progress(), notes);
  const cloud::LocalPositions local = cloud::localise(points, Progress());
  const Field* const classes = points.points.find("classification");
  const auto [x, y, z] = points.coordinates();
  std::set<std::array<float, 3>> seen;
  SampledSurface scene;
  for (std::size_t row = 0; row < points.size(); ++row) {
    const Vec3 position = local.points[row];
    if (!is_finite(position) || !seen.insert({position.x, position.y, position.z}).second) continue;
    scene.positions.push_back(position + Vec3{0.3F, -0.4F, 0.2F});
    scene.normals.push_back(classes == nullptr ? unit_vector({-x->at(row), -y->at(row), -z->at(row)})
                                               : Vec3{0, 0, classes->at(row) == ground ? 1.0F : 0.0F});
  }
  return scene;
}

double percent_facing(std::span<const Vec3> normals, std::span<const Vec3> guides, float least_cosine) {
  double facing = 0;
  double counted = 0;
  for (std::size_t row = 0; row < guides.size(); ++row) {
    const float cosine = dot(normals[row], guides[row]);
    facing += cosine > least_cosine ? 1 : 0;
    counted += std::abs(cosine) > least_cosine ? 1 : 0;
  }
  return 100 * facing / counted;
}

double rms_degrees(std::span<const Vec3> normals, std::span<const Vec3> truth) {
  double sum = 0;
  for (std::size_t row = 0; row < truth.size(); ++row)
    sum += std::pow(std::acos(std::min(std::abs(dot(normals[row], truth[row])), 1.0F)), 2);
  return std::sqrt(sum / static_cast<double>(truth.size())) * 180 / std::numbers::pi;
}

}  // namespace urchin::test
