#include <thread>

#include "core/error.hpp"
#include "gpu/cloud/graphs.hpp"
#include "gpu/cloud/model.hpp"
#include "gpu/tiles/seams.hpp"
#include "tests/gpu/helpers.hpp"
#include "tests/support/accuracy.hpp"
#include "tests/support/scenes.hpp"

namespace urchin::test {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

gpu::Crew crew_of(std::size_t workers, std::optional<std::size_t> budget = {}) {
  return gpu::Crew({chosen_backend(), std::vector<int>(workers, 0), budget});
}

cloud::NormalsResult compute_with(const gpu::Crew& crew, std::span<const Vec3> positions,
                                  const cloud::NormalsOptions& options, const cloud::Guides& guides = {},
                                  cloud::Tables tables = cloud::Tables::keep) {
  Progress progress;
  return cloud::compute_normals(crew, positions, options, tables, progress, guides);
}

std::size_t parts_of(const cloud::NormalsResult& result) { return result.split ? result.split->parts : 0; }

double percent_alike(const cloud::NormalsResult& a, const cloud::NormalsResult& b) {
  const Positions one = normals_of(a);
  const Positions other = normals_of(b);
  std::size_t alike = 0;
  for (std::size_t row = 0; row < one.size(); ++row)
    alike += one[row] == other[row] || dot(one[row], other[row]) > 0 ? 1U : 0U;
  return 100 * static_cast<double>(alike) / static_cast<double>(one.size());
}

/// A ball with a cavity, a plate, outliers, a repeated point and one without a position.
SampledSurface awkward_scene(float noise) {
  SampledSurface scene = joined(sphere(3500, zero, 1, 1), inside_out(sphere(1500, zero, 0.6F, 2)));
  scene = disturbed(joined(scene, cuboid(3000, {{1.5F, -1, 0}, {3, 1, 0.1F}}, 3)), noise, 4);
  scene = joined(scene, sphere(12, zero, 30, 5));
  return joined(scene, {{scene.positions.front(), {NAN, 0, 0}}, {zero, zero}});
}

}  // namespace

class TilesTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void every_mode_gives_in_tiles_the_sides_of_one_piece_data() {
    using enum cloud::Orientation;
    QTest::addColumn<cloud::NormalsOptions>("options");
    QTest::addColumn<float>("noise");
    const auto add = [](const char* name, const cloud::NormalsOptions& options, float noise = 0) {
      QTest::newRow(name) << options << noise;
    };
    add("auto", {});
    add("auto, noise", {}, 0.008F);
    add("vote, k 8", {8, vote});
    add("winding", {.orientation = winding});
    add("mst", classic, 0.008F);
    add("mst, k 3", {3, mst});
    add("viewpoint, k 70", {.k = 70, .orientation = viewpoint, .viewpoint = std::array{0.0, 0.0, 9.0}});
    add("up", {.orientation = up});
    add("existing", {.orientation = existing});
    add("none", {.orientation = none}, 0.008F);
    add("pins", {.orientation = vote, .pins = {{5, {0, 0, 1}}, {900, {0, 1, 0}}, {2000, {1, 0, 0}}}});
  }
  void every_mode_gives_in_tiles_the_sides_of_one_piece() {
    QFETCH(const cloud::NormalsOptions, options);
    QFETCH(const float, noise);
    const SampledSurface scene = awkward_scene(noise);
    cloud::Guides guides;
    if (options.viewpoint) guides.eyes = {{0, static_cast<std::uint32_t>(scene.positions.size()), {0, 0, 9}}};
    if (options.orientation == cloud::Orientation::existing)
      guides.normals.assign(scene.normals.begin(), scene.normals.end());
    const auto whole = compute_with(crew_of(1), scene.positions, options, guides);
    QVERIFY(!whole.split);
    const auto tiled = compute_with(crew_of(1, 2 * mebibyte), scene.positions, options, guides);
    QCOMPARE_GE(parts_of(tiled), 3U);
    QCOMPARE_LE(tiled.invalid_normals,
                whole.invalid_normals + 2);  // outliers at a seam have other neighbours
    QVERIFY(download_graph(tiled, cloud::Graph::neighbours, Progress()) ==
            download_graph(whole, cloud::Graph::neighbours, Progress()));
    if (!whole.forest || !tiled.forest) {
      QVERIFY(!whole.forest && !tiled.forest);
      QCOMPARE_LT(rms_degrees(normals_of(tiled), scene.normals),
                  rms_degrees(normals_of(whole), scene.normals) + 0.3);
      return;
    }
    QCOMPARE_GT(percent_alike(whole, tiled), 99.8);
    QCOMPARE(tiled.forest->edges.size() + tiled.forest->component_count + tiled.invalid_normals,
             whole.forest->edges.size() + whole.forest->component_count + whole.invalid_normals);
    for (const cloud::Pin& pin : options.pins) QVERIFY(normals_of(tiled)[pin.row] == pin.normal);
  }

  void the_workers_and_the_back_end_change_no_byte() {
    const Positions positions = awkward_scene(0.004F).positions;
    const auto alone = compute_with(gpu::Crew({BackendChoice::cpu, {}, 2 * mebibyte}), positions, {});
    for (const std::size_t workers : {1U, 2U, 5U})
      QVERIFY(same_results(alone, compute_with(crew_of(workers, 2 * mebibyte), positions, {})));
    QVERIFY(same_results(compute(positions), compute_with(crew_of(3), positions, {})));
  }

  void a_scanner_is_found_in_tiles() {
    const SampledSurface room = scanned_room({0.5F, 0.3F, 1.4F});
    const auto tiled = compute_with(crew_of(1, 4 * mebibyte), room.positions, {});
    QVERIFY(tiled.split);
    QCOMPARE_LT(length(reasoning_of(tiled).scanner.value_or(zero) - Vec3{0.5F, 0.3F, 1.4F}), 0.2F);
    QCOMPARE_GT(percent_alike(compute(room.positions), tiled), 99.8);
  }

  void each_scan_faces_its_own_sensor_in_tiles() {
    const SampledSurface sheet = rectangle(12'000, zero, {1, 0, 0}, {0, 1, 0}, 1);
    const cloud::Guides guides{.eyes = {{0, 5000, {0, 0, 5}}, {5000, 7000, {0, 0, -5}}}};
    const auto tiled = compute_with(crew_of(1, 2 * mebibyte), sheet.positions, {}, guides);
    QVERIFY(tiled.split && reasoning_of(tiled).basis == cloud::Basis::sensors);
    QCOMPARE(reasoning_of(tiled).sensor_points, 12'000U);
    const Positions normals = normals_of(tiled);
    for (std::size_t row = 0; row < normals.size(); ++row)
      QCOMPARE(normals[row].z, row < 5000 ? 1.0F : -1.0F);
  }

  void a_doubtful_side_keeps_both_answers() {
    const SampledSurface box = cuboid(12'000, {zero, {2, 3, 1}}, 1);
    const auto model = model_of(compute_with(crew_of(1, 2 * mebibyte), box.positions, {}), Progress());
    QVERIFY(model->has_answers());
    const auto turned = [&model](std::size_t answer) {
      return std::ranges::count_if(model->answers.at(answer).download(),
                                   [](float value) { return std::signbit(value); });
    };
    QCOMPARE_GT(turned(0), 11'980);
    QCOMPARE_LT(turned(1), 20);
  }

  void a_budget_is_kept_on_awkward_clouds_data() { add_distribution_rows(); }
  void a_budget_is_kept_on_awkward_clouds() {
    constexpr std::size_t budget = 4 * mebibyte;
    const Positions positions = fetch_distribution(12'000, 1);
    for (const cloud::NormalsOptions& options : {cloud::NormalsOptions(), {40, cloud::Orientation::mst}}) {
      const gpu::Crew crew = crew_of(1, budget);
      const auto parted = compute_with(crew, positions, options);
      QVERIFY(parted.split);
      QCOMPARE_LE(crew.peak_bytes(), budget);
      QCOMPARE_LE(parted.device->peak_bytes(),
                  cloud::host_memory_for_parts(positions.size(), options, cloud::Tables::keep));
      QCOMPARE(crew.device(0).bytes_in_use(), 0U);
      const auto whole = compute(positions, options);
      QCOMPARE(parted.placed_rows(), whole.placed_rows());
      QCOMPARE(parted.invalid_normals, whole.invalid_normals);
    }
  }

  /// The sample has a third of the points, so the tiles and their seams do real work.
  void a_cloud_larger_than_its_sample_faces_outward_everywhere() {
    SampledSurface scene = joined(sphere(450'000, zero, 1, 1), inside_out(sphere(200'000, zero, 0.7F, 2)));
    scene = joined(scene, cuboid(150'000, {{1.5F, -1, 0}, {3, 1, 0.1F}}, 3));
    const auto tiled = compute_with(crew_of(1, 48 * mebibyte), scene.positions, {}, {}, cloud::Tables::drop);
    QCOMPARE_GE(parts_of(tiled), 8U);
    QCOMPARE_GT(percent_agreeing(normals_of(tiled), scene.normals), 99.99);
    QVERIFY(tiled.forest && tiled.forest->component_count == 3 &&
            tiled.forest->edges.size() == tiled.points.size() - 3);
  }

  /// A sheet in many tiles. Only one has a prior, and every other has its patch the wrong way round.
  void patches_without_evidence_take_their_side_across_the_seams() {
    const Positions sheet = rectangle(20'000, zero, {1, 0, 0}, {0, 1, 0}, 1).positions;
    tiles::Survey survey{.starts = {0, sheet.size()}, .tile_points = 3000};
    survey.read = [&sheet](std::size_t /*piece*/) {
      tiles::Points points;
      std::ranges::transform(sheet, std::back_inserter(points.positions), Vec3d::of);
      return points;
    };
    tiles::Scratch scratch;
    const gpu::Crew crew = crew_of(1);
    tiles::Workers workers(&crew);
    tiles::Cutting cutting([&survey]() -> const tiles::Survey& { return survey; }, {}, scratch, workers);
    tiles::Seams seams(cutting, scratch, workers);
    Progress progress;
    for (const tiles::Pass& pass : cutting.passes()) workers.run(pass, scratch, progress);
    const std::size_t count = cutting.layout().tiles();
    QCOMPARE_GE(count, 8U);
    std::size_t owned = 0;
    for (std::size_t tile = 0; tile < count; ++tile) {
      const tiles::Selection points = cutting.tile(tile);
      QCOMPARE_LE(points.ids.size(), survey.tile_points);
      owned += static_cast<std::size_t>(std::ranges::count_if(points.roles, tiles::is_own));
      tiles::TileSummary summary{.priors = {tile == 0 ? 1.0F : 0.0F}, .is_owned = {1}};
      for (std::size_t row = 0; row < points.ids.size(); ++row) {
        if (points.roles[row] != tiles::Role::shared && points.roles[row] != tiles::Role::halo) continue;
        summary.points.push_back({points.ids[row],
                                  {0, 0, tile % 2 == 0 ? 1.0F : -1.0F},
                                  0,
                                  0,
                                  cutting.layout().tile_of(points.positions[row])});
      }
      seams.put(tile, summary);
    }
    QCOMPARE(owned, sheet.size());
    for (const tiles::Pass& pass : seams.passes()) workers.run(pass, scratch, progress);
    QCOMPARE(seams.components(), 1U);
    for (std::size_t tile = 0; tile < count; ++tile)
      QCOMPARE(seams.joined(tile).flipped_patches.size(), tile % 2);
  }

  void rows_without_a_position_need_no_tile() {
    for (const std::size_t count : {0U, 1U, 2U, 17U, 100U}) {
      Positions positions = sphere(count, zero, 1, 1).positions;
      positions.resize(6000, {NAN, 0, 0});
      const auto tiled = compute_with(crew_of(1, mebibyte), positions, {});
      QVERIFY(tiled.split && normals_of(tiled) == normals_of(compute(positions)));
      QCOMPARE(tiled.invalid_normals, compute(positions).invalid_normals);
    }
  }

  void a_budget_too_small_for_any_tile_is_refused_with_both_figures() {
    const gpu::Crew crew = crew_of(1, 200'000);
    const QString message =
        error_from([&] { static_cast<void>(compute_with(crew, sphere(50'000, zero, 1, 1).positions, {})); });
    VERIFY_CONTAINS(message, "the smallest tile of this cloud needs at least 532 KiB");
    VERIFY_CONTAINS(message, "a budget of 195 KiB");
    QCOMPARE(crew.peak_bytes(), 0U);
  }

  void what_was_dropped_is_not_made_up() {
    auto parted =
        compute_with(crew_of(1, mebibyte), sphere(3000, zero, 1, 1).positions, {}, {}, cloud::Tables::drop);
    VERIFY_CONTAINS(
        error_from([&] { static_cast<void>(download_graph(parted, cloud::Graph::neighbours, Progress())); }),
        "not kept");
    VERIFY_CONTAINS(error_from([&] { static_cast<void>(model_of(std::move(parted), Progress())); }),
                    "not kept");
  }

  void every_stage_can_be_cancelled_and_leaks_nothing() {
    const Positions positions = sphere(3000, zero, 1, 1).positions;
    const gpu::Crew crew = crew_of(2, mebibyte);
    for (const std::string_view last :
         {"sample", "plan", "cut", "overview", "solve", "seams", "join", "gather"}) {
      std::jthread canceller;
      Progress stopping([&](std::string_view stage, double /*fraction*/) {
        if (canceller.joinable() && stage != last) canceller.join();
        if (stage == last && !stopping.cancelled() && !canceller.joinable())
          canceller = std::jthread([&stopping] { stopping.cancel(); });
      });
      QVERIFY_THROWS_EXCEPTION(Cancelled, static_cast<void>(cloud::compute_normals(
                                              crew, positions, {}, cloud::Tables::keep, stopping)));
      if (canceller.joinable()) canceller.join();
      QCOMPARE(crew.device(0).bytes_in_use() + crew.device(1).bytes_in_use(), 0U);
    }
  }

  void one_workers_failure_stops_the_others_and_is_the_one_reported() {
    const QString message = error_from([] {
      crew_of(3).share(6, Progress(), gpu::Report::nothing, [](const gpu::Worker& worker, std::size_t task) {
        if (task == 2) throw Error("the third failed");
        while (true) worker.progress.throw_if_cancelled();
      });
    });
    QCOMPARE(message, "the third failed");
  }

  void long_copies_arrive_whole() {
    const auto device = open_chosen_device();
    device->expect_long_copies();
    const Positions sent = distributions().front().generate(5'000'011, 1);
    const auto buffer = gpu::Buffer<Vec3>::upload(*device, sent);
    Positions received(sent.size());
    device->download(received.data(), buffer.data(), buffer.bytes());
    QVERIFY(received == sent);
  }
};

const auto tiles_suite = Registration::of<TilesTest>("tiles");

}  // namespace urchin::test

#include "tiles_test.moc"
