#include "core/cloud/simulation/places.hpp"
#include "core/cloud/simulation/scanner.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/cloud/surface/sharpening.hpp"
#include "tests/gpu/helpers.hpp"
#include "tests/support/accuracy.hpp"
#include "tests/support/scenes.hpp"

namespace urchin::test {

/// Where a plain fit to the nearest neighbours points the wrong way.
class DirectionsTest : public BackendSuite {
  Q_OBJECT

  static double degrees_off(const SampledSurface& surface, const cloud::NormalsOptions& options = {}) {
    return rms_degrees(normals_of(compute(surface.positions, options)), surface.normals);
  }

 private Q_SLOTS:
  void the_tuned_arcs_are_the_portable_ones() {
    for (const std::size_t count : {7U, 3003U}) {
      const cloud::NormalsResult result =
          compute(joined(sphere(count, zero, 1, 1), cuboid(count, {{2, 0, 0}, {3, 1, 1}}, 2)).positions,
                  {.orientation = cloud::Orientation::vote});
      result.evidence->attach(result.points, result.neighbours);
      const auto sharpened = [&result](cloud::Search search) {
        auto planes = gpu::Buffer<cloud::Plane>::upload(*result.device, result.planes.download());
        URCHIN_DISPATCH(*result.device, cloud::sharpen, result.evidence->surface, {}, planes, search,
                        Progress());
        return planes.download();
      };
      QVERIFY(sharpened(cloud::Search::tuned) == sharpened(cloud::Search::portable));
      QVERIFY(count < 100 || sharpened(cloud::Search::tuned) != result.planes.download());
    }
  }

  void a_spinning_lidars_noisy_rings_get_the_plane_of_the_ground() {
    using namespace cloud::simulation;
    World world;
    world.add({{block({-50, -50, -3}, {50, 50, -1.8F})}});
    Scanner lidar = Scanner::spinning_lidar(16);
    lidar.most_range = 22;
    const std::array<Station, 1> station{};
    for (const float noise : {0.01F, 0.03F, 0.06F}) {
      Dice dice(1);
      lidar.noise = noise;
      const SampledSurface ground = scan(world, lidar, station, 28'800, dice);
      QCOMPARE_GT(degrees_off(ground, classic), 9.0);
      QCOMPARE_LT(degrees_off(ground), 1.5);
      QCOMPARE(percent_right(ground, {.up = {{0, 0, 1}}}), 100.0);
    }
  }

  void a_profile_scanners_rings_get_the_wall_of_the_tunnel() {
    using namespace cloud::simulation;
    constexpr Axes across{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
    World world;
    world.add({{block({-20, -5, -5}, {20, 5, 5}), {Shape::cylinder, {}, {3, 3, 30}, across, true}}});
    std::vector<Station> path;
    path.reserve(20);
    for (int step = 0; step < 20; ++step)
      path.push_back({{0.4F * static_cast<float>(step), 0.5F, -1}, across});
    Scanner profiler = Scanner::profiler();
    for (const float noise : {0.004F, 0.02F}) {
      Dice dice(1);
      profiler.noise = noise;
      const SampledSurface tunnel = scan(world, profiler, path, 30'000, dice);
      QCOMPARE_GT(degrees_off(tunnel, classic), 89.0);
      QCOMPARE_LT(degrees_off(tunnel), 7.0);
      QCOMPARE_GT(percent_right(tunnel, {.seen_from = cloud::SeenFrom::inside}), 99.4);
    }
  }

  void a_machined_part_keeps_its_faces_and_edges() {
    const SampledSurface part = disturbed(cuboid(20'000, {zero, {3, 2, 1}}, 1), 0, 1);
    QCOMPARE_GT(degrees_off(part, classic), 9.0);
    QCOMPARE_LT(degrees_off(part), 2.0);
  }

  void slight_noise_is_not_magnified() {
    for (const float noise : {0.0002F, 0.0005F, 0.001F}) {
      const SampledSurface ball = disturbed(sphere(10'000, zero, 1, 1), noise, 1);
      QCOMPARE_LE(degrees_off(ball), 1.01 * degrees_off(ball, {.orientation = cloud::Orientation::none}));
    }
  }

  void loosely_registered_scans_are_one_surface_and_no_wall() {
    using namespace cloud::simulation;
    // About one such scan in six is half wrong, and small changes decide which.
    constexpr unsigned scans = 8;
    double sum = 0;
    for (unsigned seed = 1; seed <= scans; ++seed) {
      Dice dice(seed);
      World world;
      world.add(figure(dice));
      std::vector<Station> turntable;
      for (int view = 0; view < 12; ++view) {
        const Vec3 place = Axes::yawed(full_turn * static_cast<float>(view) / 12).x * 4 + Vec3{0, 0, 2};
        turntable.push_back({place, Axes::facing(place * -1)});
      }
      const Scanner camera{
          .width = 0.6F, .lowest = -0.3F, .highest = 0.3F, .noise = 0.004F, .misregistration = 0.012F};
      sum += percent_right(thinned(scan(world, camera, turntable, 500'000, dice), 25'000));
    }
    QCOMPARE_GT(sum / scans, 84.0);
  }
};

const auto directions_suite = Registration::of<DirectionsTest>("directions");

}  // namespace urchin::test

#include "directions_test.moc"
