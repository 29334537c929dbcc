#include <numbers>
#include <numeric>

#include "core/project/distances.hpp"
#include "core/project/positions.hpp"
#include "tests/core/helpers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/projects.hpp"
#include "tests/support/surveys.hpp"

namespace urchin::test {
namespace {

/// The query is the project's first cloud.
project::Project measured(const char* operation, cloud::PointCloud reference, const Positions& query,
                          const project::Arguments& arguments) {
  project::Project all = project_of(query);
  all.merge(project_of(std::move(reference), "b.ply"));
  return after(all, operation, arguments, {1, all.items[1]});
}

std::vector<double> field_of(const project::Project& all, const char* name) {
  return values_of(exported(all).points, name);
}

double size_of(Vec3d vector) { return std::sqrt(dot(vector, vector)); }

/// Corners are offsets from the query.
double plain_distance(const std::array<Vec3d, 3>& corners) {
  const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  double least = std::numeric_limits<double>::infinity();
  bool is_over = size_of(normal) > 0;
  for (std::size_t side = 0; side < 3; ++side) {
    const Vec3d from = corners[side];
    const Vec3d along = corners[(side + 1) % 3] - from;
    least = std::min(
        least, size_of(from + along * (size_of(along) == 0
                                           ? 0
                                           : std::clamp(-dot(from, along) / dot(along, along), 0.0, 1.0))));
    is_over = is_over && dot(cross(from, along), normal) >= 0;
  }
  return is_over ? std::abs(dot(corners[0], normal)) / size_of(normal) : least;
}

double solid_angle(const std::array<Vec3d, 3>& corners) {
  const auto [a, b, c] = corners;
  return 2 * std::atan2(dot(a, cross(b, c)), size_of(a) * size_of(b) * size_of(c) + dot(a, b) * size_of(c) +
                                                 dot(b, c) * size_of(a) + dot(c, a) * size_of(b));
}

/// The mean along the axis of the points in a cylinder, and the variance of that mean.
std::pair<double, double> plain_cylinder(const Positions& points, Vec3 centre, Vec3d axis, double radius,
                                         double depth) {
  std::vector<double> heights;
  for (const Vec3 point : points) {
    const Vec3d offset = Vec3d::of(point) - Vec3d::of(centre);
    if (std::abs(dot(offset, axis)) <= depth && size_of(cross(offset, axis)) <= radius)
      heights.push_back(dot(offset, axis));
  }
  const auto count = static_cast<double>(heights.size());
  const double mean = std::accumulate(heights.begin(), heights.end(), 0.0) / count;
  double squares = 0;
  for (const double height : heights) squares += (height - mean) * (height - mean);
  return {mean, squares / (count - 1) / count};
}

bool agree(double a, double b) { return std::abs(a - b) < 1e-8 || (std::isnan(a) && std::isnan(b)); }

float hillside(float x, float y) { return 0.5F * x + 0.05F * std::sin(6 * y); }

}  // namespace

class MeasuringTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void surface_distances_are_those_of_brute_force_and_negative_inside() {
    Random random(1);
    for (const std::uint32_t rings : {2U, 5U, 12U}) {
      // Spikes have the edges and the saddles at which a face's own normal gives the wrong sign.
      const cloud::PointCloud mesh = round_mesh(rings, [&random](Vec3 direction) {
        return direction * (std::abs(direction.z) > 0.999F ? 1 : 0.2F + 1.5F * random.uniform());
      });
      const RawVector<Vec3d> vertices = project::precise_positions(mesh, {}, {});
      Positions queries(1500);
      for (Vec3& query : queries) query = random.direction() * (2 * random.uniform());
      const std::vector<double> distances =
          field_of(measured("nearest", mesh, queries, {{"to", "surface"}}), "distance");
      for (std::size_t row = 0; row < queries.size(); ++row) {
        double least = std::numeric_limits<double>::infinity();
        double winding = 0;
        const Vec3d query = Vec3d::of(queries[row]);
        for (const auto [a, b, c] : triangles_of(mesh)) {
          const std::array corners{vertices[a] - query, vertices[b] - query, vertices[c] - query};
          least = std::min(least, plain_distance(corners));
          winding += solid_angle(corners);
        }
        QCOMPARE_LT(std::abs(distances[row] - (winding > 2 * std::numbers::pi ? -least : least)), 1e-13);
      }
    }
  }

  void a_tolerance_gives_a_share_and_colours_the_rest() {
    const cloud::PointCloud square = parse("a.obj", "v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n");
    const Positions scan{{0, 0, 0.03125F}, {1, 2, -0.5F}, {3, 3, 0}, {2, 1, 0.25F}};
    const project::Project all = measured("nearest", square, scan, {{"to", "surface"}, {"tolerance", "0.1"}});
    QCOMPARE(field_of(all, "distance"), (std::vector{0.03125, -0.5, 0.0, 0.25}));
    QCOMPARE(field_of(all, "within_tolerance"), (std::vector<double>{1, 0, 1, 0}));
    QCOMPARE(field_of(all, "red"), (std::vector<double>{190, 47, 190, 217}));
    QCOMPARE(project::distance_statistics(*all.items[0]).share_within(), 0.5);
    const project::Project to_corners = after(all, "nearest", {}, {1, all.items[1]});
    QCOMPARE(names_of(exported(to_corners).points), "x y z distance");
    VERIFY_CONTAINS(QString::fromStdString(to_corners.steps.back()->notes.at(0)), "--to surface");
    VERIFY_CONTAINS(error_from([&] {
                      measured("nearest", cloud::cloud_from_positions(scan), scan, {{"to", "surface"}});
                    }),
                    "no faces");
  }

  void change_is_that_of_a_plain_m3c2() {
    Positions before = terrain_scan(1500, 1, 0.004F, hillside);
    std::erase_if(before, [](Vec3 point) { return point.y > 0.8F; });
    const Positions later =
        terrain_scan(2000, 2, 0.004F, [](float x, float y) { return hillside(x, y) + 0.06F * x; });
    const project::Project all =
        measured("change", cloud::cloud_from_positions(before), later,
                 {{"radius", "0.04"}, {"depth", "0.05"}, {"registration-error", "0.001"}});
    const std::vector<Vec3> normals = normals_of(exported(all));
    const std::array fields{field_of(all, "distance"), field_of(all, "uncertainty"),
                            field_of(all, "significant")};
    for (std::size_t row = 0; row < later.size(); ++row) {
      const Vec3d axis = Vec3d::of(normals[row]) * (1 / size_of(Vec3d::of(normals[row])));
      const auto [from, first] = plain_cylinder(before, later[row], axis, 0.04, 0.05);
      const auto [to, second] = plain_cylinder(later, later[row], axis, 0.04, 0.05);
      const double uncertainty = 1.96 * (std::sqrt(first + second) + 0.001);
      QVERIFY(agree(fields[0][row], to - from) && agree(fields[1][row], uncertainty));
      QCOMPARE(fields[2][row], std::abs(to - from) > uncertainty ? 1 : 0);
    }
  }

  void with_no_options_a_slide_is_significant_and_little_else() {
    const auto in_slide = [](float x, float y) { return std::hypot(x - 0.5F, y - 0.5F); };
    const cloud::PointCloud before = cloud::cloud_from_positions(terrain_scan(12'000, 1, 0.002F, hillside));
    const Positions later = terrain_scan(12'000, 2, 0.002F, [&](float x, float y) {
      return hillside(x, y) - 0.5F * std::max(0.2F - in_slide(x, y), 0.0F);
    });
    for (const project::Arguments& arguments : {project::Arguments{}, {{"normal-radius", "0.05"}}}) {
      const project::Project all = measured("change", before, later, arguments);
      const std::vector<double> distances = field_of(all, "distance");
      const std::vector<double> significant = field_of(all, "significant");
      double false_alarms = 0;
      for (std::size_t row = 0; row < later.size(); ++row) {
        const float from_middle = in_slide(later[row].x, later[row].y);
        if (from_middle < 0.15F) QVERIFY(significant[row] == 1 && distances[row] < -0.015);
        if (from_middle > 0.25F) false_alarms += significant[row];
      }
      QCOMPARE_LT(false_alarms / 9600, 0.08);
    }
    VERIFY_CONTAINS(
        error_from([&] { measured("change", before, moved(later, project::shift_by({50, 0, 0})), {}); }),
        "do not overlap");
  }

  void a_plane_has_its_slope_dip_direction_and_roughness() {
    // It falls by 30 degrees towards the south-east.
    const Positions plane =
        moved(terrain_scan(4000, 1, 0.001F, [](float /*x*/, float /*y*/) { return 0.0F; }),
              project::turn_by({0, 30, -45}));
    const auto mean_of = [](const project::Project& all, const char* name) {
      const std::vector<double> values = field_of(all, name);
      return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    };
    const project::Project all =
        after(project_of(plane), "normals", {{"extra", "slope,dip,curvature,dip_direction,roughness"}});
    QCOMPARE(names_of(exported(all).points), "x y z nx ny nz curvature slope dip dip_direction roughness");
    QCOMPARE_LT(std::abs(mean_of(all, "slope") - 30) + std::abs(mean_of(all, "dip") - 30) +
                    std::abs(mean_of(all, "dip_direction") - 135),
                0.2);
    QCOMPARE_LT(std::abs(mean_of(all, "roughness") / 0.001 - 1), 0.03);
    const project::Project overhang =
        after(after(after(project_of(plane), "normals"), "flip", {}, rows("all")), "relief");
    QCOMPARE_LT(std::abs(mean_of(overhang, "slope") - 150) + std::abs(mean_of(overhang, "dip") - 30) +
                    std::abs(mean_of(overhang, "dip_direction") - 135),
                0.2);
  }
};

const auto measuring_suite = Registration::of<MeasuringTest>("measuring");

}  // namespace urchin::test

#include "measuring_test.moc"
