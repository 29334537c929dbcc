#include "gpu/align/alignment.hpp"

#include <numbers>

#include "tests/support/files.hpp"
#include "tests/support/projects.hpp"
#include "tests/support/surveys.hpp"

namespace urchin::test {
namespace {

using project::Transform;

Transform any_motion(Random& random) {
  const Vec3 turn = random.in_cube() * 360;
  const Vec3 shift = random.direction() * 5;
  return project::shift_by({shift.x, shift.y, shift.z}) * project::turn_by({turn.x, turn.y, turn.z});
}

/// The fixed cloud is the project's first, and all the others move.
project::Project aligned(cloud::PointCloud fixed, const std::vector<Positions>& moving,
                         const project::Arguments& arguments = {}) {
  project::Project all = project_of(std::move(fixed));
  for (const Positions& scan : moving) all.merge(project_of(scan, "b.ply"));
  project::Operands operands{2, all.items[0]};
  for (project::ItemId id = 3; id <= all.last_id; ++id) operands.others.push_back(id);
  return after(all, "align", arguments, operands);
}

project::Project aligned(const Positions& fixed, const std::vector<Positions>& moving,
                         const project::Arguments& arguments = {}) {
  return aligned(cloud::cloud_from_positions(fixed), moving, arguments);
}

/// The furthest that a point within 1 of the origin is left from its place.
double error_of(const project::Project& all, const Transform& away, std::size_t place = 1) {
  double most = 0;
  for (const Vec3 point : sphere(50, {0, 0, 0}, 1, 1).positions)
    most = std::max<double>(most, length(moved({point}, all.items.at(place)->transform * away)[0] - point));
  return most;
}

QString notes_of(const project::Project& all) {
  QString text;
  for (const std::string& note : all.steps.back()->notes) text += QString::fromStdString(note);
  return text;
}

Positions tube(unsigned seed) {
  Positions points = terrain_scan(6000, seed, 0.002F, [](float /*x*/, float /*y*/) { return 0.2F; });
  for (Vec3& point : points) {
    const float angle = 2 * std::numbers::pi_v<float> * point.y;
    point = {point.x, point.z * std::cos(angle), point.z * std::sin(angle)};
  }
  return points;
}

}  // namespace

class AlignmentTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void scans_that_half_overlap_are_aligned_from_anywhere() {
    Random random(1);
    for (unsigned seed = 0; seed < 4; ++seed) {
      const Transform away = any_motion(random);
      const project::Project all = aligned(lump_scan(9000, seed, {0, 0, 1}, 0),
                                           {moved(lump_scan(7000, 9 + seed, {1, 0, 0}, 0), away)});
      QCOMPARE_LT(error_of(all, away), 0.001);
      QCOMPARE(notes_of(all), "");
    }
  }

  void a_given_start_is_refined_and_a_far_one_refused() {
    const Positions fixed = lump_scan(8000, 1, {0, 0, 1}, 0);
    const Positions moving = lump_scan(8000, 2, {0.6F, 0, 0.8F}, 0);
    const Transform near = project::shift_by({0.1, -0.05, 0.05}) * project::turn_by({6, -7, 4});
    QCOMPARE_LT(error_of(aligned(fixed, {moved(moving, near)}, {{"start", "given"}}), near), 0.001);
    VERIFY_CONTAINS(error_from([&] {
                      aligned(fixed, {moved(moving, project::shift_by({9, 0, 0}))}, {{"start", "given"}});
                    }),
                    "do not overlap where they lie");
    VERIFY_CONTAINS(error_from([&] { aligned(fixed, {moved(moving, project::scale_by(1000))}); }),
                    "If their units differ");
    VERIFY_CONTAINS(error_from([&] { aligned(fixed, {Positions(100, Vec3{1, 2, 3})}); }),
                    "at least 30 distinct");
  }

  void the_fixed_cloud_may_be_a_mesh_and_the_scale_unknown() {
    Random random(2);
    const Transform away = any_motion(random) * project::scale_by(37);
    const project::Project all = aligned(
        round_mesh(100, on_lump), {moved(lump_scan(3000, 1, {0, 1, 0}, -0.3F), away)}, {{"scale", "yes"}});
    QCOMPARE_LT(error_of(all, away), 0.001);
    QCOMPARE(notes_of(all), "");
  }

  void three_pairs_start_a_pose() {
    const Transform away = project::shift_by({7, 0, 0}) * project::turn_by({0, 0, 90});
    const auto with = [&](const char* last) {
      return aligned(lump_scan(5000, 1), {moved(lump_scan(5000, 2), away)},
                     {{"pair", "7,1.1,0:1,0,0"}, {"pair", "6,0,0:0,1,0.1"}, {"pair", last}});
    };
    QCOMPARE_LT(error_of(with("7,0,1:0,0,1"), away), 0.001);
    VERIFY_CONTAINS(error_from([&] { with("6,0,0:0,1,0.1"); }), "lie on a line");
  }

  void several_scans_are_joined_through_each_other() {
    Random random(3);
    std::vector<Positions> scans;
    std::vector<Transform> aways;
    for (const Vec3 facing : {Vec3{-1, 0, 0}, {0, 1, 0}, {0, -1, 0}})
      scans.push_back(moved(lump_scan(5000, 7 + static_cast<unsigned>(scans.size()), facing, 0),
                            aways.emplace_back(any_motion(random))));
    const project::Project all = aligned(lump_scan(5000, 1, {1, 0, 0}, 0), scans);
    for (std::size_t scan = 0; scan < 3; ++scan) QCOMPARE_LT(error_of(all, aways[scan], scan + 1), 0.002);
    QCOMPARE(notes_of(all), "");
  }

  void what_the_overlap_does_not_fix_is_doubted() {
    const auto flat = [](unsigned seed) {
      return terrain_scan(6000, seed, 0.003F, [](float /*x*/, float /*y*/) { return 0.0F; });
    };
    for (const char* start : {"anywhere", "given"}) {
      VERIFY_CONTAINS(notes_of(aligned(flat(1), {flat(2)}, {{"start", start}})), "leaves a motion free");
      VERIFY_CONTAINS(notes_of(aligned(tube(1), {tube(2)}, {{"start", start}})), "leaves a motion free");
    }
    const auto egg = [](unsigned seed) {
      return moved(sphere(6000, {0, 0, 0}, 1, seed).positions, {{1, 0, 0, 0, 0, 0.6, 0, 0, 0, 0, 0.3, 0}});
    };
    const project::Project eggs = aligned(egg(1), {egg(2)});
    VERIFY_CONTAINS(notes_of(eggs), "another pose fits nearly as well");
    QCOMPARE_LT(error_of(eggs, {}), 0.002);
    VERIFY_CONTAINS(notes_of(aligned(lump_scan(5000, 1), {tube(1)})), "not reliable");
  }

  void awkward_clouds_give_a_rigid_pose_or_a_cause_with_the_bytes_of_the_cpu() {
    const auto device = open_chosen_device();
    const auto cpu = gpu::open_device(BackendChoice::cpu);
    const auto align_on = [](gpu::Device& own, const std::array<Positions, 2>& clouds) {
      const std::array scans{align::Scan{gpu::Buffer<Vec3>::upload(own, clouds[0])},
                             align::Scan{gpu::Buffer<Vec3>::upload(own, clouds[1])}};
      Progress progress;
      return align::align_scans(scans, {}, progress).front().pose;
    };
    for (const Distribution& distribution : distributions()) {
      const std::array clouds{distribution.generate(500, 1), distribution.generate(400, 2)};
      const QString cause = error_from([&] {
        const align::Matrix pose = align_on(*device, clouds);
        QVERIFY2(
            std::abs(std::hypot(pose[0], pose[1], pose[2]) - 1) < 1e-12 && pose == align_on(*cpu, clouds),
            distribution.name);
      });
      QVERIFY2(cause.isEmpty() || cause.contains("at least 30"), qPrintable(cause + distribution.name));
    }
    const std::array lumps{lump_scan(20'000, 1),
                           moved(lump_scan(9000, 2, {1, 0, 0}, 0), project::turn_by({40, 50, 60}))};
    QVERIFY(align_on(*device, lumps) == align_on(*cpu, lumps));
  }
};

const auto alignment_suite = Registration::of<AlignmentTest>("alignment");

}  // namespace urchin::test

#include "alignment_test.moc"
