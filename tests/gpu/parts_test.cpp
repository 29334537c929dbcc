#include <thread>

#include "core/error.hpp"
#include "gpu/cloud/graphs.hpp"
#include "gpu/cloud/model.hpp"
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

/// What differs, of all that can be written.
QString differences(const cloud::NormalsResult& a, const cloud::NormalsResult& b) {
  using enum cloud::Extra;
  const Progress progress;
  const auto same_graph = [&](cloud::Graph graph) {
    return download_graph(a, graph, progress) == download_graph(b, graph, progress);
  };
  const auto same_extra = [&](cloud::Extra extra) {
    return download_extras(a, {extra}, progress) == download_extras(b, {extra}, progress);
  };
  QStringList found;
  for (const auto& [name, same] :
       {std::pair{"neighbours", same_graph(cloud::Graph::neighbours)},
        {"normals", download_normals(a, progress) == download_normals(b, progress)},
        {"curvature", same_extra(curvature)},
        {"tree", !a.forest || same_graph(cloud::Graph::tree)},
        {"components", !a.forest || same_extra(component)},
        {"confidence", !a.forest || same_extra(confidence)},
        {"counts",
         a.doubtful_links.size() == b.doubtful_links.size() && a.invalid_normals == b.invalid_normals}}) {
    if (!same) found << name;
  }
  return found.join(' ');
}

/// A ball with a cavity, a plate, outliers, a repeated point and one without a position.
SampledSurface awkward_scene(float noise) {
  SampledSurface scene = joined(sphere(3500, zero, 1, 1), inside_out(sphere(1500, zero, 0.6F, 2)));
  scene = disturbed(joined(scene, cuboid(3000, {{1.5F, -1, 0}, {3, 1, 0.1F}}, 3)), noise, 4);
  scene = joined(scene, sphere(12, zero, 30, 5));
  return joined(scene, {{scene.positions.front(), {NAN, 0, 0}}, {zero, zero}});
}

}  // namespace

class PartsTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void every_mode_gives_in_parts_what_it_gives_in_one_data() {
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
  void every_mode_gives_in_parts_what_it_gives_in_one() {
    QFETCH(const cloud::NormalsOptions, options);
    QFETCH(const float, noise);
    const SampledSurface scene = awkward_scene(noise);
    cloud::Guides guides;
    if (options.viewpoint) guides.eyes = {{0, static_cast<std::uint32_t>(scene.positions.size()), {0, 0, 9}}};
    if (options.orientation == cloud::Orientation::existing)
      guides.normals.assign(scene.normals.begin(), scene.normals.end());
    const auto whole = compute_with(crew_of(1), scene.positions, options, guides);
    QVERIFY(!whole.split);
    for (const std::size_t workers : {2U, 4U, 8U}) {
      const auto parted = compute_with(crew_of(workers), scene.positions, options, guides);
      QCOMPARE(parts_of(parted), workers);
      QCOMPARE(differences(whole, parted), "");
    }
  }

  void a_scanner_is_found_in_parts() {
    const SampledSurface room = scanned_room({0.5F, 0.3F, 1.4F});
    const auto parted = compute_with(crew_of(3), room.positions, {});
    QVERIFY(parted.reasoning && parted.reasoning->scanner);
    QCOMPARE(differences(compute(room.positions), parted), "");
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
      QCOMPARE(differences(compute(positions, options), parted), "");
    }
  }

  void large_parts_merge_for_longer_and_agree() {
    const SampledSurface surface = cloud::samples().front().generate(1'000'000);
    const cloud::NormalsOptions options{4, cloud::Orientation::up};
    const auto parted = compute_with(crew_of(2), surface.positions, options, {}, cloud::Tables::drop);
    QCOMPARE_GT(percent_agreeing(normals_of(parted), normals_of(compute(surface.positions, options))),
                99.999);
  }

  void clouds_smaller_than_the_crew_are_done() {
    for (const std::size_t count : {0U, 1U, 2U, 17U, 33U, 100U}) {
      Positions positions = sphere(count, zero, 1, 1).positions;
      positions.push_back({NAN, 0, 0});
      QCOMPARE(differences(compute(positions), compute_with(crew_of(8), positions, {})), "");
    }
  }

  void a_budget_too_small_for_any_part_is_refused_with_both_figures() {
    const gpu::Crew crew = crew_of(1, 200'000);
    const QString message =
        error_from([&] { static_cast<void>(compute_with(crew, sphere(50'000, zero, 1, 1).positions, {})); });
    VERIFY_CONTAINS(message, "the smallest part of this cloud needs at least 1.");
    VERIFY_CONTAINS(message, "a budget of 195 KiB");
    QCOMPARE(crew.peak_bytes(), 0U);
  }

  void what_was_dropped_is_not_made_up() {
    auto parted = compute_with(crew_of(2), sphere(500, zero, 1, 1).positions, {}, {}, cloud::Tables::drop);
    VERIFY_CONTAINS(
        error_from([&] { static_cast<void>(download_graph(parted, cloud::Graph::neighbours, Progress())); }),
        "not kept");
    VERIFY_CONTAINS(error_from([&] { static_cast<void>(model_of(std::move(parted), Progress())); }),
                    "not kept");
  }

  void every_stage_can_be_cancelled_and_leaks_nothing() {
    const Positions positions = sphere(3000, zero, 1, 1).positions;
    const gpu::Crew crew = crew_of(2);
    for (const std::string_view last :
         {"parts", "neighbours", "normals", "forest", "patches", "field", "solids", "confidence"}) {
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

const auto parts_suite = Registration::of<PartsTest>("parts");

}  // namespace urchin::test

#include "parts_test.moc"
