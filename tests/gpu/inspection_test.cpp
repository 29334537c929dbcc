#include <set>

#include "gpu/cloud/graphs.hpp"
#include "tests/gpu/drafts.hpp"

namespace urchin::test {

class InspectionTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_click_finds_the_front_point_under_it() {
    const SampledSurface ball = sphere(20'000, {0, 0, 0}, 1, 1);
    const cloud::Draft draft = draft_of(ball.positions);
    for (const bool perspective : {true, false}) {
      for (std::uint32_t row = 0; row < 300; ++row) {
        if (ball.positions[row].z < 0.5F) continue;
        const Spot spot = from_above(perspective).spot_of(ball.positions[row]);
        QCOMPARE(probe(draft, pick(draft, from_above(perspective), spot.x, spot.y).value_or(0)).point.row,
                 row);
      }
      QVERIFY(!pick(draft, from_above(perspective), 20, 20));
    }
    Sight away = from_above();
    away.forward = {0, 0, 1};
    QVERIFY(!pick(draft, away, 200, 200));
  }

  void the_forest_hangs_from_anchors_data() { add_distribution_rows(); }
  void the_forest_hangs_from_anchors() {
    const cloud::Draft draft =
        draft_of(fetch_distribution(3000, 2), {.k = 5, .orientation = cloud::Orientation::mst});
    const auto forks = draft.model->forks.download();
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    std::vector<std::uint32_t> sizes(forks.size(), 1);
    for (std::uint32_t slot = 0; slot < forks.size(); ++slot) {
      if (forks[slot].parent != slot) edges.insert(std::minmax(slot, forks[slot].parent));
      for (std::uint32_t above = slot; forks[above].parent != above;) {
        above = forks[above].parent;
        QVERIFY(forks[above].bears(forks[slot]) && !forks[slot].bears(forks[above]));
        ++sizes[above];
      }
    }
    const auto tree = download_graph(*draft.model, cloud::Graph::tree, Progress());
    QCOMPARE(edges.size(), tree.size());
    const auto points = draft.model->points.download();
    for (const auto& [a, b] : edges) {
      QVERIFY(std::ranges::binary_search(tree, cloud::RowLink{points[a].row, points[b].row}) ||
              std::ranges::binary_search(tree, cloud::RowLink{points[b].row, points[a].row}));
    }
    for (std::uint32_t slot = 0; slot < forks.size(); slot += 97) {
      if (forks[slot].parent == slot) continue;
      QCOMPARE(forks[slot].branch_size(), sizes[slot]);
      QCOMPARE(tally_of(select(draft, cloud::part::Branch{slot})).selected, sizes[slot]);
    }
  }

  void a_path_leads_to_the_anchor_and_names_its_weakest_link() {
    const cloud::Draft draft = draft_of(sphere(4000, {0, 0, 0}, 1, 1).positions, classic);
    const auto forks = draft.model->forks.download();
    const auto planes = draft.model->planes.download();
    for (std::uint32_t slot = 0; slot < 4000; slot += 333) {
      std::size_t links = 0;
      float weakest = 1;
      for (std::uint32_t step = slot; forks[step].parent != step; step = forks[step].parent, ++links)
        weakest = std::min(weakest, dot(planes[step].normal, planes[forks[step].parent].normal));
      const cloud::Probe found = probe(draft, slot);
      QCOMPARE(found.path.links.size(), links);
      QCOMPARE_LT(std::abs(found.path.weakest_cosine - weakest), 1e-6F);
      QCOMPARE(found.neighbours.size(), 16U);
    }
    // Flipping a branch makes the link that it hangs on the weakest of all below it.
    const std::uint32_t stem = forks[forks[100].parent].parent;
    const cloud::Path path = probe(flipped(select(draft, cloud::part::Branch{stem})), 100).path;
    QCOMPARE(path.weakest, stem);
    QCOMPARE_LT(path.weakest_cosine, -0.9F);
  }

  void a_wrong_part_is_a_patch_the_first_doubt_and_one_flip_from_right() {
    const SampledSurface ball = sphere(12'000, {0, 0, 0}, 1, 1);
    const cloud::Draft torn = draft_of(ball.positions, tearing_pins(ball));
    const cloud::Review before = review(torn);
    QVERIFY(before.doubtful_links.download() ==
            compute(ball.positions, tearing_pins(ball)).doubtful_links.download());
    QCOMPARE(before.patches.size(), 2U);
    const cloud::Region& smaller = before.patches[1];
    QCOMPARE(before.doubtful_patches.at(0), smaller.number);

    const cloud::Draft mended =
        flipped(select(torn, cloud::part::Regions{cloud::Level::patch, {smaller.number}}));
    QCOMPARE(tally_of(mended).flipped, smaller.points);
    const cloud::Review after = review(mended);
    QVERIFY(after.doubtful_links.empty() && after.doubtful_patches.empty());
    QCOMPARE(after.patches.at(1).confidence, 1.0F);
  }

  void half_of_a_long_tube_is_in_doubt_though_its_seam_is_short() {
    const SampledSurface knot = cloud::samples().front().generate(30'000);
    const cloud::Review found = review(draft_of(knot.positions, tearing_pins(knot)));
    QCOMPARE_GT(found.patches.at(1).points, 10'000U);
    QCOMPARE(found.doubtful_patches.at(0), found.patches.at(1).number);
  }

  void parts_that_touch_are_one_component_and_two_patches() {
    const SampledSurface balls = joined(sphere(8000, {-1, 0, 0}, 1, 1), sphere(8000, {1, 0, 0}, 1, 2));
    const cloud::Draft draft = draft_of(balls.positions);
    const cloud::Review found = review(draft);
    QCOMPARE(found.components.size(), 1U);
    for (const std::size_t index : {0U, 1U}) {
      const auto rows = rows_selected(
          select(draft, cloud::part::Regions{cloud::Level::patch, {found.patches.at(index).number}}));
      const auto on_first = std::ranges::count_if(rows, [](std::uint32_t row) { return row < 8000; });
      QCOMPARE_GT(std::max(on_first, std::ssize(rows) - on_first), 7800);
      QCOMPARE_LT(rows.size(), 8200U);
    }
  }

  void both_back_ends_find_the_same_patches_and_parents() {
    const SampledSurface parts = cloud::samples()[2].generate(20'000);
    const cloud::Draft here = draft_of(parts.positions);
    const cloud::Draft reference = draft_of(parts.positions, {}, BackendChoice::cpu);
    QVERIFY(here.model->patches.components.download() == reference.model->patches.components.download());
    QVERIFY(std::ranges::equal(here.model->forks.download(), reference.model->forks.download(), {},
                               &cloud::Fork::parent, &cloud::Fork::parent));
    QVERIFY(review(here).doubtful_patches == review(reference).doubtful_patches);
  }

  void lines_keep_their_distance_at_any_zoom() {
    const cloud::Draft draft = draft_of(sphere(60'000, {0, 0, 0}, 1, 1).positions, classic);
    for (const float focal : {60.0F, 120.0F, 480.0F}) {
      Sight sight = from_above(false);
      sight.focal = focal;
      const auto strokes = strokes_of(draft, cloud::Lines::normals, sight, 10, 1'000'000).download();
      const auto central = std::ranges::count_if(strokes, [](const cloud::Stroke& stroke) {
        return stroke.from.z > 0 && std::max(std::abs(stroke.from.x), std::abs(stroke.from.y)) < 0.4F;
      });
      const double per_square = static_cast<double>(central) / std::pow(0.08 * focal, 2);
      QVERIFY2(per_square > 0.35 && per_square < 1.3, qPrintable(QString::number(per_square)));
    }
    QCOMPARE(strokes_of(draft, cloud::Lines::links, from_above(), 0, 1'000'000).size(), 16 * 60'000U);
    QCOMPARE(strokes_of(draft, cloud::Lines::tree, from_above(), 0, 1'000'000).size(), 59'999U);
    for (const cloud::Lines lines : {cloud::Lines::normals, cloud::Lines::links, cloud::Lines::tree}) {
      const std::size_t count = strokes_of(draft, lines, from_above(), 1, 3000).size();
      QVERIFY2(count > 300 && count <= 3000, qPrintable(QString::number(count)));
    }
  }
};

const auto inspection_suite = Registration::of<InspectionTest>("inspection");

}  // namespace urchin::test

#include "inspection_test.moc"
