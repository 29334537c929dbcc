#include <cmath>

#include "core/cloud/bumps.hpp"
#include "gpu/cloud/drawing.hpp"
#include "gpu/cloud/shape_similarity.hpp"
#include "gpu/cloud/shapes/kernels.hpp"
#include "tests/gpu/drafts.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/vectors.hpp"

namespace urchin::test {
namespace {

/// With normals from the job, as a user would have them.
cloud::Draft oriented_draft(std::span<const Vec3> positions, BackendChoice backend = chosen_backend()) {
  Progress progress;
  return cloud::fresh_draft(
      cloud::model_of(cloud::compute_normals(*gpu::open_device(backend), positions, {}, progress), progress));
}

cloud::Shapes shapes_of(const cloud::Draft& draft, float radius) {
  Progress progress;
  return describe_shapes(draft, radius, progress);
}

std::uint32_t slot_near(const cloud::Draft& draft, Vec3 place) {
  const RawVector<cloud::Point> points = draft.model->points.download();
  return static_cast<std::uint32_t>(std::ranges::min_element(points, {},
                                                             [place](const cloud::Point& point) {
                                                               return squared_distance(point.position, place);
                                                             }) -
                                    points.begin());
}

/// For each kind, whether picking its first ranks one place on each of its copies ahead of all else.
QString misranked(const cloud::BumpScene& scene, const cloud::Shapes& shapes) {
  QString faults;
  for (const cloud::Bump& picked : std::span(scene.bumps).first(cloud::bump_kinds)) {
    const cloud::ShapeSimilarity found = find_similar(shapes, slot_near(shapes.draft, picked.tip));
    const auto copies =
        static_cast<std::size_t>(std::ranges::count(scene.bumps, picked.kind, &cloud::Bump::kind));
    const auto first = std::span(found.places).first(std::min(copies, found.places.size()));
    for (const cloud::Bump& copy : scene.bumps) {
      const auto is_on_it = [&](const cloud::Place& place) {
        return length(place.position - copy.tip) < cloud::bump_radius / 2;
      };
      if (copy.kind == picked.kind && std::ranges::count_if(first, is_on_it) != 1)
        faults += QString("kind %1; ").arg(copy.kind);
    }
  }
  return faults;
}

}  // namespace

class SimilarityTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void the_tuned_descriptors_are_the_portable_ones_data() { add_distribution_rows(); }
  void the_tuned_descriptors_are_the_portable_ones() {
    const cloud::Draft draft = oriented_draft(fetch_distribution(1501, 1));
    const auto describe = [&draft](cloud::Search search) {
      return URCHIN_DISPATCH(draft.model->device(), cloud::spin_images, draft,
                             shape_radii(*draft.model).usual, search, Progress())
          .download();
    };
    QVERIFY(describe(cloud::Search::tuned) == describe(cloud::Search::portable));
  }

  void the_copies_of_a_bump_rank_first() {
    const cloud::BumpScene scene = cloud::bump_scene(150'000);
    const cloud::Draft draft = oriented_draft(scene.surface.positions);
    QCOMPARE(misranked(scene, shapes_of(draft, shape_radii(*draft.model).usual)), "");
    QCOMPARE(misranked(scene, shapes_of(draft, 1.5F * cloud::bump_radius)), "");
  }

  void they_do_with_noise_and_uneven_density() {
    cloud::BumpScene scene = cloud::bump_scene(260'000);
    std::vector<Vec3> positions;
    const RawVector<float> noise = random_values<float>(3 * scene.surface.positions.size(), 1);
    for (std::size_t row = 0; row < scene.surface.positions.size(); ++row) {
      const Vec3 position = scene.surface.positions[row];
      if (position.x > 0 || row % 3 == 0)
        positions.push_back(position + Vec3{noise[3 * row], noise[3 * row + 1], noise[3 * row + 2]} *
                                           (0.02F * cloud::bump_radius));
    }
    QCOMPARE(misranked(scene, shapes_of(oriented_draft(positions), 1.2F * cloud::bump_radius)), "");
  }

  void the_codes_turn_away_nothing_that_is_similar() {
    const cloud::BumpScene scene = cloud::bump_scene(30'000);
    const cloud::Shapes shapes = shapes_of(oriented_draft(scene.surface.positions), cloud::bump_radius);
    const RawVector<std::uint8_t> descriptors = shapes.descriptors.download();
    QVERIFY(shapes.codes.download() == plain_codes(descriptors, shapes.planes));
    for (const std::uint32_t picked :
         {0U, slot_near(shapes.draft, scene.bumps[0].tip), slot_near(shapes.draft, scene.bumps[1].tip)}) {
      const RawVector<float> similarities = find_similar(shapes, picked).similarities.download();
      QCOMPARE(similarities[picked], 100);
      std::vector<std::pair<int, float>> by_distance(similarities.size());
      for (std::size_t index = 0; index < descriptors.size(); ++index) {
        const int gap = descriptors[index] -
                        descriptors[picked * cloud::descriptor_size + index % cloud::descriptor_size];
        by_distance[index / cloud::descriptor_size].first += gap * gap;
        by_distance[index / cloud::descriptor_size].second = similarities[index / cloud::descriptor_size];
      }
      std::ranges::sort(by_distance);
      QVERIFY(std::ranges::is_sorted(by_distance, std::greater<>(), &std::pair<int, float>::second));
    }
  }

  void edits_count_and_selections_do_not() {
    const cloud::BumpScene scene = cloud::bump_scene(20'000);
    const cloud::Draft draft = oriented_draft(scene.surface.positions);
    const cloud::Shapes shapes = shapes_of(draft, cloud::bump_radius);
    const cloud::Draft all = select(draft, cloud::part::All());
    QVERIFY(shapes.describe(all));
    QVERIFY(!shapes.describe(flipped(all)));
    QVERIFY(shapes_of(flipped(all), cloud::bump_radius).descriptors.download() !=
            shapes.descriptors.download());

    const cloud::Shapes fewer = shapes_of(deleted(select(draft, cloud::part::Point{5})), cloud::bump_radius);
    QVERIFY(std::isnan(find_similar(fewer, 6).similarities.download_at(5)));
    VERIFY_CONTAINS(error_from([&] { std::ignore = find_similar(fewer, 5); }), "no shape to look for");
    VERIFY_CONTAINS(error_from([&] { shapes_of(deleted(all), 1); }), "too few points");
    VERIFY_CONTAINS(error_from([&] { shapes_of(draft, 0); }), "above zero");
    const cloud::Draft bare =
        cloud::fresh_draft(cloud::model_of(*open_chosen_device(), {scene.surface.positions}, Progress()));
    VERIFY_CONTAINS(error_from([&] { shapes_of(bare, 1); }), "compute those first");
  }

  void a_perfect_plane_is_alike_all_over() {
    std::vector<Vec3> grid;
    grid.reserve(3600);
    for (int index = 0; index < 3600; ++index)
      grid.push_back({static_cast<float>(index % 60), std::floor(static_cast<float>(index) / 60), 0});
    const cloud::Draft draft = oriented_draft(grid);
    for (const float radius : {1e-6F, 8.0F, 1e6F})
      QCOMPARE(cloud::count_above(draft, find_similar(shapes_of(draft, radius), 100).similarities, 99),
               grid.size());
  }

  void cuda_gives_the_bytes_of_the_cpu() {
    if (chosen_backend() != BackendChoice::cuda) QSKIP("this compares the card with the CPU");
    const std::vector<Vec3> positions = cloud::bump_scene(200'000).surface.positions;
    const cloud::Shapes on_card = shapes_of(oriented_draft(positions), cloud::bump_radius);
    const cloud::Shapes on_cpu = shapes_of(oriented_draft(positions, BackendChoice::cpu), cloud::bump_radius);
    QVERIFY(on_card.descriptors.download() == on_cpu.descriptors.download());
    QVERIFY(on_card.codes.download() == on_cpu.codes.download());
    QVERIFY(find_similar(on_card, 77).similarities.download() ==
            find_similar(on_cpu, 77).similarities.download());
  }
};

const auto similarity_suite = Registration::of<SimilarityTest>("similarity");

}  // namespace urchin::test

#include "similarity_test.moc"
