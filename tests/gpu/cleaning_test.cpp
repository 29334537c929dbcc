#include "gpu/clean/outliers.hpp"
#include "gpu/clean/thinning.hpp"
#include "tests/core/helpers.hpp"
#include "tests/support/projects.hpp"
#include "tests/support/surveys.hpp"

namespace urchin::test {
namespace {

using clean::Verdict;

RawVector<std::uint32_t> thinned_on(gpu::Device& device, std::span<const Vec3d> points, double spacing) {
  return URCHIN_DISPATCH(device, clean::thin_to_spacing, gpu::Buffer<Vec3d>::upload(device, points), spacing,
                         Progress())
      .rows.download();
}

RawVector<Verdict> verdicts_on(gpu::Device& device, const Positions& points,
                               const clean::OutlierOptions& options) {
  return URCHIN_DISPATCH(device, clean::find_outliers, gpu::Buffer<Vec3>::upload(device, points), options,
                         Progress())
      .download();
}

/// Of the rows from `first` up to `end`, after the default cleaning.
std::size_t removed_among(const project::Project& cleaned, std::size_t first, std::size_t end) {
  return cleaned.items[0]
      ->deleted.those_where([=](std::size_t row) { return row >= first && row < end; })
      .count();
}

}  // namespace

class CleaningTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void thinning_keeps_its_spacing_and_leaves_no_gap_with_the_bytes_of_the_cpu() {
    const auto device = open_chosen_device();
    const auto cpu = gpu::open_device(BackendChoice::cpu);
    for (const Distribution& distribution : distributions()) {
      std::vector<Vec3d> points;
      std::ranges::transform(distribution.generate(1200, 1), std::back_inserter(points), Vec3d::of);
      for (const double spacing : {1e-7, 0.03, 0.25, 1.0, 1e9}) {
        const RawVector<std::uint32_t> kept = thinned_on(*device, points, spacing);
        QVERIFY(kept == thinned_on(*cpu, points, spacing));
        for (std::uint32_t row = 0; row < points.size(); ++row) {
          const auto is_close = [&](std::uint32_t other) {
            return other != row && squared_distance(points[row], points[other]) < spacing * spacing;
          };
          QVERIFY2(std::ranges::binary_search(kept, row) ==
                       (is_finite(points[row]) && std::ranges::none_of(kept, is_close)),
                   distribution.name);
        }
      }
    }
  }

  void thinning_is_exact_far_from_the_origin() {
    const cloud::PointCloud line = parse(
        "a.xyz", "0 0 0\n5400000 1 0\n5400000.00099 1 0\n5400000.00101 1 0\n5400000.0021 1 0\nnan 0 0\n");
    const project::RowSet deleted = after(project_of(line), "thin", {{"spacing", "0.001"}}).items[0]->deleted;
    QVERIFY2(deleted.text() == "2,5" || deleted.text() == "1,3,5" || deleted.text() == "3,5",
             deleted.text().c_str());
  }

  void thinning_to_a_number_gives_just_that_many() {
    for (const Distribution& distribution : distributions()) {
      const project::Project all = project_of(distribution.generate(3000, 1));
      for (const std::size_t count : {1U, 30U, 1000U, 2999U}) {
        const project::Project thinned = after(all, "thin", {{"points", std::to_string(count)}});
        const bool has_too_few =
            !thinned.steps.back()->notes.empty() && thinned.items[0]->kept_rows() < count;
        QVERIFY2(thinned.items[0]->kept_rows() == count || has_too_few, distribution.name);
      }
    }
  }

  void outliers_and_floating_clusters_go_and_the_surface_stays() {
    Random random(2);
    Positions points = lump_scan(20'000, 1);
    while (points.size() < 21'000) {
      const Vec3 place = random.in_cube() * 4 - Vec3{2, 2, 2};
      if (std::abs(length(place) - length(on_lump(normalised(place)))) > 0.2F) points.push_back(place);
    }
    for (const std::size_t size : {5U, 14U, 150U})
      std::ranges::copy(sphere(size, random.direction() * 1.7F, 0.03F, 3).positions,
                        std::back_inserter(points));
    const project::Project cleaned = after(project_of(points), "clean");
    QCOMPARE_LE(removed_among(cleaned, 0, 20'000), 2U);
    QCOMPARE(removed_among(cleaned, 20'000, points.size()), points.size() - 20'000);
    QCOMPARE(removed_among(after(project_of(points), "clean", {{"cluster", "100"}}), points.size() - 150,
                           points.size()),
             0U);
  }

  void the_sparse_far_rings_of_a_scan_stay() {
    Positions rings;
    for (int ring = 0; ring < 32; ++ring) {
      const float range = 1 / std::tan(0.5F - 0.015F * static_cast<float>(ring));
      for (int step = 0; step < 900; ++step) {
        const float angle = 0.00698F * static_cast<float>(step);
        if (step % 100 > 4) rings.push_back({range * std::cos(angle), range * std::sin(angle), 0});
      }
    }
    QCOMPARE(after(project_of(rings), "clean").items[0]->deleted.count(), 0U);
  }

  void awkward_clouds_are_cleaned_with_the_bytes_of_the_cpu() {
    const auto device = open_chosen_device();
    const auto cpu = gpu::open_device(BackendChoice::cpu);
    for (const Distribution& distribution : distributions()) {
      for (const std::size_t count : {1U, 19U, 4000U}) {
        const Positions points = distribution.generate(count, 1);
        QVERIFY2(verdicts_on(*device, points, {1.5F, 100}) == verdicts_on(*cpu, points, {1.5F, 100}),
                 distribution.name);
      }
    }
  }

  void a_crop_takes_boxes_ranges_and_classes() {
    const project::Project all = project_of(
        parse("a.csv", "x,y,z,Classification,intensity\n0,0,0,2,10\n1,1,1,6,20\n2,2,2,2,30\n3,3,3,5,nan\n"));
    const auto deleted_by = [](const project::Project& project, const project::Arguments& arguments) {
      return after(project, "crop", arguments).items[0]->deleted.text();
    };
    QCOMPARE(deleted_by(all, {{"box", "2,2,2,1,1,1"}}), "0,3");
    QCOMPARE(deleted_by(all, {{"box", "1,1,1,2,2,2"}, {"keep", "outside"}}), "1-2");
    QCOMPARE(deleted_by(all, {{"range", "intensity:20,"}}), "0,3");
    QCOMPARE(deleted_by(all, {{"class", "Ground, 5"}, {"range", "z:,2.5"}}), "1,3");
    QCOMPARE(deleted_by(after(all, "transform", {{"shift", "10,0,0"}}), {{"range", "x:0,11"}}), "2-3");
    VERIFY_CONTAINS(error_from([&] { deleted_by(all, {{"range", "z:7,8"}}); }),
                    "leaves no point: z runs from 0 to 3");
    VERIFY_CONTAINS(error_from([&] { deleted_by(all, {{"range", "time:7,8"}}); }), "it has x, y, z");
  }
};

const auto cleaning_suite = Registration::of<CleaningTest>("cleaning");

}  // namespace urchin::test

#include "cleaning_test.moc"
