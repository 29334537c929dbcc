#include "gpu/cloud/raster.hpp"

#include <numbers>

#include "tests/gpu/drafts.hpp"
#include "tests/support/projects.hpp"
#include "tests/support/scenes.hpp"

namespace urchin::test {
namespace {

cloud::Draft plain_draft(const Positions& positions, const Positions& normals = {},
                         BackendChoice backend = chosen_backend()) {
  return cloud::fresh_draft(cloud::model_of(*gpu::open_device(backend), {positions, normals}, Progress()));
}

std::ptrdiff_t covered(const cloud::Draft& draft, const cloud::RasterView& view) {
  return std::ranges::count_if(cloud::rasterise(draft, view).download(),
                               [](const cloud::Fragment& own) { return own.marks >= 0; });
}

/// In per cent.
double share_with(const Positions& positions, std::initializer_list<cloud::Cover> covers) {
  const auto footprints = plain_draft(positions).model->footprints.download();
  const auto count = std::ranges::count_if(
      footprints, [covers](cloud::Footprint own) { return std::ranges::count(covers, own.cover()) > 0; });
  return 100 * static_cast<double>(count) / static_cast<double>(positions.size());
}

}  // namespace

/// Drawing without OpenGL, how large points are drawn, and what a viewpoint sees.
class RasterTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_footprint_keeps_its_radius_its_direction_and_its_cover() {
    Random random(1);
    for (int trial = 0; trial < 20'000; ++trial) {
      const float radius = std::exp2(-27 + 30 * random.uniform());
      const Vec3 normal = trial % 100 == 0 ? Vec3{0, -1, 0} : random.direction();
      const auto cover = static_cast<cloud::Cover>(random.below(4));
      const auto footprint = cloud::Footprint::of(radius, normal, cover);
      QCOMPARE_LT(std::abs(footprint.radius() / radius - 1), 0.063);
      QCOMPARE_GT(std::abs(dot(footprint.normal(), normal)), 0.9997);
      QCOMPARE(footprint.cover(), cover);
    }
    QVERIFY(cloud::Footprint::of(0, {0, 0, 0}, cloud::Cover::random).normal() == (Vec3{0, 0, 0}));
  }

  void surfaces_get_discs_and_scan_lines_and_foliage_do_not() {
    using enum cloud::Cover;
    Random dice(2);
    Positions rings;
    Positions bush;
    for (int step = 0; step < 20'000; ++step) {
      const float angle = static_cast<float>(step % 2000) * std::numbers::pi_v<float> / 1000;
      const int ring = step / 2000;
      rings.push_back(Vec3{std::cos(angle), std::sin(angle), 0} * (1 + 0.04F * static_cast<float>(ring)));
      bush.push_back(dice.in_cube());
    }
    QCOMPARE_GT(share_with(sphere(20'000, {0, 0, 0}, 1, 1).positions, {even, random}), 99);
    QCOMPARE_GT(share_with(cuboid(20'000, {{0, 0, 0}, {1, 1, 1}}, 1).positions, {even, random}), 99);
    QCOMPARE_GT(share_with(rings, {dot}), 99.5);
    QCOMPARE_GT(share_with(bush, {dot, grain}), 99.5);
  }

  void a_cloud_that_is_only_looked_at_takes_20_bytes_a_point() {
    const cloud::Draft draft = plain_draft(sphere(50'000, {0, 0, 0}, 1, 1).positions);
    QCOMPARE(draft.model->device().bytes_in_use(), 20 * 50'000U);
  }

  void each_pixel_of_a_dense_cloud_has_its_nearest_point() {
    const Positions points = sphere(200'003, {0, 0, 0}, 1, 3).positions;
    for (const bool perspective : {true, false}) {
      Sight sight = from_above(perspective);
      sight.focal /= 8;
      sight.width = 31;
      sight.height = 20;
      std::vector<float> depths(std::size_t{31} * 20, infinity);
      for (const Vec3 point : points) {
        const Spot spot = sight.spot_of(point);
        if (spot.x < 0 || spot.y < 0 || spot.x >= 31 || spot.y >= 20) continue;
        float& depth = depths[static_cast<std::size_t>(spot.y) * 31 + static_cast<std::size_t>(spot.x)];
        depth = std::min(depth, spot.depth);
      }
      const auto fragments = cloud::rasterise(plain_draft(points), {sight}).download();
      for (std::size_t pixel = 0; pixel < depths.size(); ++pixel)
        QCOMPARE(fragments[pixel].marks < 0 ? infinity : fragments[pixel].depth, depths[pixel]);
    }
  }

  void discs_close_a_surface_at_any_zoom_and_alike_on_both_back_ends() {
    const SampledSurface ball = sphere(20'000, {0, 0, 0}, 1, 4);
    const cloud::Draft draft = plain_draft(ball.positions, ball.normals);
    const cloud::Draft reference = plain_draft(ball.positions, ball.normals, BackendChoice::cpu);
    for (const float focal : {20.0F, 60.0F, 280.0F, 2000.0F}) {
      Sight sight = from_above(false);
      sight.focal = focal;
      sight.width = sight.height = std::min(focal, 400.0F);
      const auto fragments = cloud::rasterise(draft, {sight}).download();
      const auto on_front = std::ranges::count_if(
          fragments, [](const cloud::Fragment& own) { return own.marks >= 0 && own.depth < 4.35F; });
      QCOMPARE_GT(static_cast<double>(on_front), 0.99 * static_cast<double>(fragments.size()));
      QVERIFY(fragments == cloud::rasterise(reference, {sight}).download());
    }
  }

  void what_is_deleted_hidden_clipped_or_culled_is_neither_drawn_nor_picked() {
    const SampledSurface ball = sphere(20'000, {0, 0, 0}, 1, 5);
    const cloud::Draft draft = plain_draft(ball.positions, ball.normals);
    Sight sight = from_above();
    const cloud::Draft left = select(draft, rectangle(sight, 0, 0, 200, 400, true));
    const auto whole = static_cast<double>(covered(draft, {sight}));
    const cloud::Draft hidden = with_hidden(left, selected_rows(left));
    for (const cloud::Draft& half : {deleted(left), hidden}) {
      QCOMPARE_LT(std::abs(static_cast<double>(covered(half, {sight})) / whole - 0.53), 0.01);
      QVERIFY(!pick(half, sight, 150, 200));
      QCOMPARE(tally_of(select(half, cloud::part::All())).selected, 20'000 - tally_of(left).selected);
    }
    QVERIFY(have_same_edits(hidden, draft));
    QCOMPARE(tally_of(with_edits(hidden, {})).hidden, tally_of(left).selected);
    QCOMPARE_LT(
        std::abs(static_cast<double>(covered(left, {.sight = sight, .only_selected = true})) / whole - 0.53),
        0.01);

    const auto height_picked = [&sight](const cloud::Draft& own) {
      return probe(own, pick(own, sight, 200, 200).value_or(0)).point.position.z;
    };
    sight.hides_backs = true;
    QCOMPARE_GT(height_picked(draft), 0.99);
    QCOMPARE_LT(height_picked(flipped(select(draft, cloud::part::All()))), -0.99);
    sight.slab.high = -0.5F;
    QCOMPARE(covered(draft, {sight}), 0);
  }

  void a_viewpoint_turns_its_own_room_and_not_the_next() {
    // Both face outward, so the second shows the viewpoint its front and its back.
    const SampledSurface rooms =
        joined(cuboid(8000, {{0, 0, 0}, {4, 3, 2.5F}}, 1), cuboid(8000, {{4.3F, 0, 0}, {8, 3, 2.5F}}, 2));
    const cloud::Draft lit =
        cloud::facing(plain_draft(rooms.positions, rooms.normals), std::array{Vec3{2, 1.5F, 1.2F}});
    const std::vector<std::uint32_t> turned = project::RowSet(rows_marked(lit, cloud::mark::flipped)).rows();
    const auto in_first = std::ranges::count_if(turned, [](std::uint32_t row) { return row < 8000; });
    QCOMPARE_GT(in_first, 7950);
    QCOMPARE_LT(std::ssize(turned) - in_first, 10);
  }

  void stations_settle_a_side_move_with_their_cloud_and_need_auto() {
    const SampledSurface room = cuboid(8000, {{0, 0, 0}, {4, 3, 2.5F}}, 1);
    const project::Project lit =
        after(project_of(room.positions), "normals", {{"station", "1,1,1"}, {"station", "3,2,1"}});
    QCOMPARE_LT(percent_agreeing(normals_of(exported(lit)), room.normals), 0.1);
    QCOMPARE(moved_arguments(*lit.steps.back(), project::shift_by({1, 0, 0})).back().text, "4,2,1");
    VERIFY_CONTAINS(error_from([&lit] { after(lit, "normals", {{"station", "1,1,1"}, {"orient", "mst"}}); }),
                    "only the orientation auto");
    VERIFY_CONTAINS(error_from([&lit] { after(lit, "normals", {{"station", "1e9,1,1"}}); }), "too far");
  }
};

const auto raster_suite = Registration::of<RasterTest>("raster");

}  // namespace urchin::test

#include "raster_test.moc"
