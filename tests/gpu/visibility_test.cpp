#include "core/cloud/simulation/places.hpp"
#include "core/cloud/simulation/surveys.hpp"
#include "gpu/cloud/draft.hpp"
#include "tests/gpu/helpers.hpp"
#include "tests/support/accuracy.hpp"
#include "tests/support/scenes.hpp"

namespace urchin::test {
namespace {

namespace simulation = cloud::simulation;
using cloud::Basis;
using cloud::SeenFrom;

/// Of the points that have a true side.
struct Score {
  double right = 0;
  double misled = 0;  ///< Wrong, with a confidence of a half or more.
};

Score score_of(const cloud::NormalsResult& result, const Positions& truth) {
  const Positions normals = normals_of(result);
  const Field confidence = cloud::download_extras(result, {cloud::Extra::confidence}, Progress()).front();
  const double share = 100 / static_cast<double>(std::ssize(truth) - std::ranges::count(truth, zero));
  Score score;
  for (std::size_t row = 0; row < truth.size(); ++row) {
    const float cosine = dot(normals[row], truth[row]);
    score.right += cosine > 0 ? share : 0;
    score.misled += cosine < 0 && confidence.at(row) >= 0.5 ? share : 0;
  }
  return score;
}

cloud::NormalsResult compute_guided(const Positions& positions, const cloud::Guides& guides) {
  Progress progress;
  return cloud::compute_normals(*gpu::open_device(chosen_backend()), positions, {}, progress, guides);
}

SampledSurface bare_box() { return cuboid(6000, {zero, {5, 4, 2.7F}}, 1); }

}  // namespace

/// Orientation by what can be seen, on simulated scans with other seeds than those that it was fitted on.
class VisibilityTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void simulated_scans_come_out_right_in_any_pose() {
    constexpr unsigned seeds = 3;
    const double share = 1.0 / (seeds * simulation::subject_names.size());
    Score mean;
    double doubtful = 0;
    for (std::size_t subject = 0; subject < simulation::subject_names.size(); ++subject) {
      for (unsigned seed = 5000; seed < 5000 + seeds; ++seed) {
        const SampledSurface scan =
            disturbed(random_survey(static_cast<simulation::Subject>(subject), seed, 20'000), 0, seed);
        const auto result = compute(scan.positions);
        const Score score = score_of(result, scan.normals);
        mean = {mean.right + share * score.right, mean.misled + share * score.misled};
        doubtful += reasoning_of(result).doubtful ? 100 * share : 0;
        if (chosen_backend() == BackendChoice::cuda)
          QVERIFY(same_results(result, compute(scan.positions, {}, BackendChoice::cpu)));
      }
    }
    qInfo("%.1f%% right, %.1f%% misled; %.0f%% of the scans are doubtful", mean.right, mean.misled, doubtful);
    QCOMPARE_GT(mean.right, 97.2);
    QCOMPARE_LT(mean.misled, 1.3);
    QCOMPARE_LT(doubtful, 20.0);
  }

  void merged_rooms_face_inward_however_they_are_turned() {
    const SampledSurface rooms = simulation::furnished_rooms(30'000);
    for (const unsigned seed : {1U, 2U, 3U}) {
      const SampledSurface turned = disturbed(rooms, 0, seed);
      const auto result = compute(turned.positions);
      QCOMPARE_GT(score_of(result, turned.normals).right, 99.4);
      QCOMPARE(reasoning_of(result).basis, Basis::visibility);
      QVERIFY(!reasoning_of(result).doubtful && reasoning_of(result).inward);
    }
  }

  void a_bare_box_is_doubtful_until_it_is_told() {
    const SampledSurface box = disturbed(bare_box(), 0, 1);
    const auto unaided = compute(box.positions);
    QVERIFY(reasoning_of(unaided).doubtful);
    QCOMPARE(percent_agreeing(normals_of(unaided), box.normals), 100.0);
    QCOMPARE_LT(std::ranges::max(unaided.confidence.download()), 0.05F);
    VERIFY_CONTAINS(QString::fromStdString(cloud::notes_on(unaided, 0).at(0)),
                    "--seen-from inside or outside");

    const Positions inward = inside_out(box).normals;
    for (const auto& [told, truth] :
         {std::pair{compute(box.positions, {.seen_from = SeenFrom::outside}), box.normals},
          {compute(box.positions, {.seen_from = SeenFrom::inside}), inward},
          {compute_guided(box.positions, {.viewpoint = Vec3{0.5F, 0.2F, 0.3F}}), inward},
          {compute_guided(box.positions, {.viewpoint = Vec3{90, 20, 0}}), box.normals},
          {compute(box.positions, {.pins = {{7, inward[7]}}}), inward}}) {
      QCOMPARE_GT(percent_agreeing(normals_of(told), truth), 99.8);
      QVERIFY(!reasoning_of(told).doubtful && cloud::notes_on(told, 0).empty());
      QCOMPARE_GT(std::ranges::count_if(told.confidence.download(), [](float value) { return value > 0.5F; }),
                  5400);
    }
  }

  void the_users_word_overrules_plain_evidence() {
    const SampledSurface ball = sphere(3000, zero, 1, 1);
    QVERIFY(!reasoning_of(compute(ball.positions)).doubtful);
    QCOMPARE(percent_right(inside_out(ball), {.seen_from = SeenFrom::inside}), 100.0);
    const SampledSurface bowl = part_of(ball, [](Vec3 point) { return point.z < 0; });
    QCOMPARE(percent_right(inside_out(bowl), {.seen_from = SeenFrom::inside}), 100.0);
    QCOMPARE(percent_right(bowl, {.seen_from = SeenFrom::outside}), 100.0);
  }

  void a_street_that_is_said_to_be_outside_is_not_turned_over() {
    simulation::Dice dice(1);
    const std::array<simulation::Station, 3> stations{{{{-12, 0, 1.8F}}, {{0, 1, 1.8F}}, {{12, 0, 1.8F}}}};
    const SampledSurface street = thinned(
        cropped(scan(simulation::town(12, dice), {}, stations, 90'000, dice), {{-25, -14, -5}, {25, 14, 30}}),
        15'000);
    for (const SeenFrom word : {SeenFrom::unknown, SeenFrom::outside})
      QCOMPARE_GT(score_of(compute(street.positions, {.seen_from = word}), street.normals).right, 99.3);
  }

  void stations_turn_both_sides_of_a_house_towards_themselves() {
    simulation::Dice dice(2);
    const simulation::World house = building({.room = {6, 5, 3}, .furniture = 0.2F, .windows = false}, dice);
    const std::array<simulation::Station, 5> stations{
        {{{3, 2.5F, 2.3F}}, {{-4, -4, 1.6F}}, {{10, -4, 1.6F}}, {{10, 9, 1.6F}}, {{-4, 9, 1.6F}}}};
    const simulation::Survey survey =
        thinned(cropped(scan(house, {}, stations, 400'000, dice), {{-3, -3, -1}, {9, 8, 5}}), 20'000);
    const auto result = compute_guided(survey.positions, {.stations = survey.stations});
    QCOMPARE_GT(score_of(result, survey.normals).right, 96.0);
    QCOMPARE(reasoning_of(result).basis, Basis::viewpoints);
  }

  void a_long_trajectory_is_followed_where_it_passes_the_cloud() {
    const SampledSurface tube = part_of(cuboid(8000, {{-10, -1, -1}, {10, 1, 1}}, 1),
                                        [](Vec3 point) { return std::abs(point.x) < 10; });
    cloud::Guides guides;
    for (int step = -5000; step < 5000; ++step)
      guides.stations.push_back({0.1F * static_cast<float>(step), 0, 0});
    QCOMPARE_GT(
        percent_agreeing(normals_of(compute_guided(tube.positions, guides)), inside_out(tube).normals), 99.8);
  }

  void a_plane_is_doubtful_until_the_vertical_is_given() {
    const SampledSurface level = rectangle(2000, zero, {4, 0, 0}, {0, 4, 0}, 1);
    QCOMPARE(percent_right(level), 100.0);
    const SampledSurface tilted = disturbed(level, 0.0005F, 1);
    QVERIFY(reasoning_of(compute(tilted.positions)).doubtful);
    for (const SampledSurface& side : {tilted, inside_out(tilted)}) {
      const std::array<double, 3> up{7 * side.normals[0].x, 7 * side.normals[0].y, 7 * side.normals[0].z};
      const auto result = compute(side.positions, {.up = up});
      QCOMPARE(percent_agreeing(normals_of(result), side.normals), 100.0);
      QVERIFY(!reasoning_of(result).doubtful && reasoning_of(result).basis == Basis::above);
      QCOMPARE(percent_right(side, {.orientation = cloud::Orientation::up, .up = up}), 100.0);
    }
  }

  void a_bare_valley_faces_up_but_is_doubtful_in_any_pose() {
    SampledSurface valley = rectangle(3000, {-0.5F, -0.5F, 0}, {1, 0, 0}, {0, 1, 0}, 1);
    for (Vec3& point : valley.positions) point.z = point.x * point.x;
    QCOMPARE(percent_right(valley), 100.0);
    for (const unsigned seed : {1U, 2U})
      QVERIFY(reasoning_of(compute(disturbed(valley, 0, seed).positions)).doubtful);
  }

  void a_sparse_cloud_keeps_its_side_on_any_axes_and_with_an_outlier() {
    const SampledSurface dome = part_of(sphere(500, zero, 1, 1), [](Vec3 point) { return point.z > 0.2F; });
    for (const SampledSurface& sparse : {dome, sphere(120, zero, 1, 2)}) {
      for (unsigned seed = 0; seed < 6; ++seed) {
        SampledSurface turned = disturbed(sparse, 0, seed);
        if (seed % 2 == 1) turned.positions.push_back(Random(seed).direction() * 300);
        QCOMPARE(percent_agreeing(normals_of(compute(turned.positions)), turned.normals), 100.0);
      }
    }
  }
};

const auto visibility_suite = Registration::of<VisibilityTest>("visibility");

}  // namespace urchin::test

#include "visibility_test.moc"
