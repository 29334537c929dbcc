#include <numeric>

#include "tests/gpu/drafts.hpp"

namespace urchin::test {

using cloud::Selecting;
namespace part = cloud::part;

class EditingTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_rectangle_takes_what_projects_into_it() {
    const SampledSurface ball = sphere(20'000, {0, 0, 0}, 1, 1);
    const cloud::Draft draft = draft_of(ball.positions);
    for (const bool perspective : {true, false}) {
      const Sight sight = from_above(perspective);
      std::vector<std::uint32_t> all;
      std::vector<std::uint32_t> near;
      for (std::uint32_t row = 0; row < ball.positions.size(); ++row) {
        const Spot spot = sight.spot_of(ball.positions[row]);
        if (spot.x < 150 || spot.x >= 260 || spot.y < 170 || spot.y >= 250) continue;
        all.push_back(row);
        if (ball.positions[row].z > 0) near.push_back(row);
      }
      QVERIFY(rows_selected(select(draft, rectangle(sight, 150, 170, 110, 80, true))) == all);
      QVERIFY(rows_selected(select(draft, rectangle(sight, 150, 170, 110, 80, false))) == near);
    }
    QCOMPARE(tally_of(select(draft, part::Area{from_above(), {}})).selected, 0U);
  }

  void the_visible_face_of_a_thin_wall_is_selected_alone() {
    const SampledSurface shell = joined(sphere(30'000, {0, 0, 0}, 1, 1), sphere(28'000, {0, 0, 0}, 0.94F, 2));
    const auto rows =
        rows_selected(select(draft_of(shell.positions), rectangle(from_above(), 150, 150, 100, 100, false)));
    QCOMPARE_GT(rows.size(), 1000U);
    QCOMPARE_LT(rows.back(), 30'000U);
  }

  void what_is_clipped_away_neither_hides_nor_is_selected() {
    const SampledSurface ball = sphere(10'000, {0, 0, 0}, 1, 1);
    const cloud::Draft draft = draft_of(ball.positions);
    Sight sight = from_above();
    sight.slab.high = 0;
    const auto rows = rows_selected(select(draft, rectangle(sight, 170, 170, 60, 60, false)));
    QCOMPARE_GT(rows.size(), 400U);
    for (const std::uint32_t row : rows) QCOMPARE_LT(ball.positions[row].z, 0);
    QCOMPARE_LT(probe(draft, pick(draft, sight, 200, 200).value_or(0)).point.position.z, -0.99F);
  }

  void selections_add_subtract_and_invert() {
    const cloud::Draft draft = draft_of(sphere(3000, {0, 0, 0}, 1, 1).positions);
    const auto left = rectangle(from_above(), 0, 0, 200, 400, true);
    const auto top = rectangle(from_above(), 0, 0, 400, 200, true);
    const auto count = [](const cloud::Draft& chosen) { return tally_of(chosen).selected; };
    const cloud::Draft first = select(draft, left);
    QCOMPARE(count(first) + count(select(first, part::Unselected())), 3000U);
    QCOMPARE(count(select(first, top, Selecting::add)),
             count(select(first, top, Selecting::subtract)) + count(select(first, top)));
    QCOMPARE_LT(bounds_of_selection(first).high.x, 0);
    QVERIFY(bounds_of_selection(draft).empty());
  }

  void marks_follow_the_edits_by_row_and_keep_the_selection() {
    const cloud::Draft blank = draft_of(sphere(5001, {0, 0, 0}, 1, 1).positions);
    const cloud::Draft left = select(blank, rectangle(from_above(), 0, 0, 200, 400, true));
    const project::RowSet gone = project::RowSet::parse("0-999,5000");
    const cloud::Draft edited = with_edits(
        left, {.flipped = project::RowSet::parse("900-1099").bits(5001), .deleted = gone.bits(5001)});
    QVERIFY(rows_selected(edited) == (project::RowSet(selected_rows(left)) - gone).rows());
    QCOMPARE(tally_of(edited).flipped, 100U);
    QCOMPARE(tally_of(edited).deleted, 1001U);
    QVERIFY(have_same_edits(blank, left) && !have_same_edits(left, edited) &&
            have_same_edits(blank, with_edits(edited, {})));
    QVERIFY(rows_selected(select(blank, part::Rows{gone.bits(5001)})) == gone.rows());
  }

  void repeated_rows_share_their_points_edits() {
    Positions positions = sphere(2000, {0, 0, 0}, 1, 1).positions;
    positions.insert(positions.end(), {positions[5], positions[5], {NAN, 0, 0}});
    const cloud::Draft draft = draft_of(positions);
    const auto points = draft.model->points.download();
    const auto slot =
        static_cast<std::uint32_t>(std::ranges::find(points, 5U, &cloud::Point::row) - points.begin());
    const cloud::Draft turned = flipped(select(draft, part::Point{slot}));
    QVERIFY(rows_selected(turned) == (std::vector{5U, 2000U, 2001U}));
    QCOMPARE(tally_of(turned).flipped, 3U);
    QCOMPARE(review(turned).components.at(0).points, 2002U);
  }

  void outliers_are_found_and_deleted_points_stay_out_of_everything() {
    Positions positions = sphere(8000, {0, 0, 0}, 1, 1).positions;
    Random random(3);
    for (int outlier = 0; outlier < 12; ++outlier)
      positions.push_back(random.direction() * (1.6F + random.uniform()));
    for (const cloud::NormalsOptions& options : {cloud::NormalsOptions(), classic}) {
      const cloud::Draft found = select(draft_of(positions, options), part::Outliers());
      const cloud::Draft cleaned = deleted(found);
      std::vector<std::uint32_t> outliers(12);
      std::iota(outliers.begin(), outliers.end(), 8000U);
      QVERIFY(rows_selected(found) == outliers);
      QCOMPARE(tally_of(select(cleaned, part::All())).selected, 8000U);
      const auto radius = [](Vec3 point) { return length(point); };
      for (const cloud::Lines lines : {cloud::Lines::links, cloud::Lines::tree}) {
        for (const cloud::Stroke& stroke : strokes_of(cleaned, lines, from_above(), 0, 1'000'000).download())
          QCOMPARE_LT(std::max(radius(stroke.from), radius(stroke.to)), 1.01F);
      }
    }
  }

  void a_cloud_without_normals_can_be_thinned_but_has_no_branches() {
    const auto device = open_chosen_device();
    const cloud::Draft all = select(
        cloud::fresh_draft(cloud::model_of(*device, {sphere(500, {0, 0, 0}, 1, 1).positions}, Progress())),
        part::All());
    QVERIFY(!probe(all, 3).plane.defined());
    VERIFY_CONTAINS(error_from([&] { static_cast<void>(select(all, part::Branch{3})); }),
                    "until normals are oriented");
    QCOMPARE(tally_of(deleted(all)).deleted, 500U);
  }

  void awkward_clouds_can_be_edited_data() { add_distribution_rows(); }
  void awkward_clouds_can_be_edited() {
    for (const std::size_t count : {1U, 2U, 33U, 1500U}) {
      const cloud::Draft whole = draft_of(fetch_distribution(count, 1));
      const cloud::Draft gone = deleted(select(whole, part::All()));
      QCOMPARE(tally_of(gone).deleted, whole.model->size() + whole.model->duplicates.size());
      QVERIFY(review(gone).patches.empty() && review(gone).doubtful_links.empty());
      QVERIFY(!pick(gone, from_above(), 200, 200));
      QCOMPARE(tally_of(with_edits(gone, {})).deleted, 0U);
      QCOMPARE_LE(tally_of(select(whole, rectangle(from_above(), 0, 0, 400, 400, false))).selected, count);
    }
  }
};

const auto editing_suite = Registration::of<EditingTest>("editing");

}  // namespace urchin::test

#include "editing_test.moc"
