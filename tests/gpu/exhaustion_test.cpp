#include "core/error.hpp"
#include "core/hash/sample_vectors.hpp"
#include "gpu/cloud/graphs.hpp"
#include "gpu/cloud/inspection.hpp"
#include "gpu/cloud/shape_similarity.hpp"
#include "gpu/hash/scatter.hpp"
#include "gpu/hash/search.hpp"
#include "gpu/lts/comparison.hpp"
#include "gpu/lts/reduction.hpp"
#include "gpu/mesh/mesh.hpp"
#include "gpu/nearest/nearest.hpp"
#include "gpu/print/bank.hpp"
#include "tests/gpu/drafts.hpp"
#include "tests/support/projects.hpp"
#include "tests/support/surveys.hpp"
#include "tests/support/templates.hpp"

namespace urchin::test {
namespace {

/// Lets the last worker's first allocation fail, then its second, and so on until `job` gets through. Every
/// failure must be an OutOfMemory that leaks nothing, and the result must be that of an undisturbed run.
template <class Job>
void exhaust(const gpu::Crew& crew, const Job& job) {
  const auto held = [&crew] {
    std::size_t bytes = 0;
    for (std::size_t worker = 0; worker < crew.size(); ++worker) bytes += crew.device(worker).bytes_in_use();
    return bytes;
  };
  const auto progress = std::make_unique<Progress>();
  const auto expected = job(*progress);
  const std::size_t before = held();
  gpu::Device& device = crew.device(crew.size() - 1);
  for (std::int64_t allowed = 0;; ++allowed) {
    device.limit_allocations(allowed);
    try {
      QVERIFY(job(*progress) == expected);
      QCOMPARE_GT(allowed, 0);
      qInfo("%lld allocations", static_cast<long long>(allowed));
      break;
    } catch (const OutOfMemory& error) {
      VERIFY_CONTAINS(QString(error.what()), "ran out of memory");
      QCOMPARE(held(), before);
    }
  }
  device.limit_allocations(INT64_MAX);
}

/// Noisy, and with a repeated point, so that no stage is passed over.
Positions rough_ball() {
  Positions points = sphere(400, zero, 1, 1).positions;
  for (std::size_t index = 0; index < points.size(); ++index)
    points[index] = points[index] * (1 + 0.02F * static_cast<float>(index % 7));
  points.push_back(points.front());
  return points;
}

}  // namespace

class ExhaustionTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void normals_in_each_mode() {
    using enum cloud::Orientation;
    const gpu::Crew crew({chosen_backend()});
    const Positions points = rough_ball();
    for (const cloud::Orientation mode : {automatic, vote, winding, mst, up}) {
      exhaust(crew, [&](Progress& progress) {
        const auto result = cloud::compute_normals(crew.device(0), points,
                                                   {.orientation = mode, .pins = {{5, {0, 0, 1}}}}, progress);
        return std::pair(normals_of(result), download_graph(result, cloud::Graph::tree, progress));
      });
    }
  }

  void meshing() {
    const gpu::Crew crew({chosen_backend()});
    const Positions ball = sphere(150, zero, 1, 1).positions;
    const mesh::OrientedPoints points{
        gpu::Buffer<Vec3>::upload(crew.device(0), ball), gpu::Buffer<Vec3>::upload(crew.device(0), ball), {}};
    exhaust(crew, [&](Progress& progress) {
      return compute_mesh(points, {.triangles = 400}, progress).mesh.triangles.download();
    });
  }

  void surveying() {
    const gpu::Crew crew({chosen_backend()});
    project::Project all = project_of(lump_scan(60, 1));
    all.merge(project_of(lump_scan(50, 2), "b.ply"));
    all.merge(project_of(round_mesh(4, on_lump), "c.ply"));
    all = after(all, "normals", {{"orient", "mst"}});
    all.items[0]->bring_to_host(Progress());
    for (const auto& [name, arguments, reference] :
         std::vector<std::tuple<const char*, project::Arguments, project::ItemId>>{
             {"thin", {{"points", "20"}}, 0},
             {"clean", {{"cluster", "5"}}, 0},
             {"relief", {}, 0},
             {"align", {}, 2},
             {"change", {}, 2},
             {"nearest", {{"to", "surface"}}, 3}}) {
      const project::Call call = project::call_of(name, arguments);
      const project::Operands operands{1, all.find(reference)};
      exhaust(crew, [&](Progress& progress) {
        project::Context context{progress, [&crew]() -> const gpu::Crew& { return crew; }};
        return perform(all, call, operands, context).summary;
      });
    }
  }

  void normals_in_tiles() {
    const gpu::Crew crew({chosen_backend(), {0}, 1'000'000});
    const Positions points = sphere(2200, zero, 1, 1).positions;
    exhaust(crew, [&](Progress& progress) {
      return normals_of(cloud::compute_normals(crew, points, {}, cloud::Tables::keep, progress));
    });
  }

  void editing_drawing_and_finding() {
    const gpu::Crew crew({chosen_backend()});
    const Positions points = rough_ball();
    exhaust(crew, [&](Progress& progress) {
      const cloud::Draft fresh = cloud::fresh_draft(
          cloud::model_of(cloud::compute_normals(crew.device(0), points, classic, progress), progress));
      const Sight sight = from_above();
      const cloud::Draft draft = flipped(select(fresh, rectangle(sight, 0, 0, 200, 400, false)));
      fresh.model->cache(nullptr);
      const std::uint32_t slot = pick(draft, sight, 200, 200).value_or(0);
      const cloud::Shapes shapes = describe_shapes(draft, shape_radii(*draft.model).usual, progress);
      return std::tuple(selected_rows(draft), tally_of(draft).flipped, review(draft).doubtful_patches,
                        probe(draft, slot).neighbours,
                        strokes_of(draft, cloud::Lines::tree, sight, 4, 1000).size(),
                        values_of(draft, cloud::Quantity::patch).size(), find_similar(shapes, slot).sample);
    });
  }

  void distances() {
    const gpu::Crew crew({chosen_backend()});
    const nearest::PointSet set =
        nearest::set_of(cloud::cloud_from_positions(sphere(3000, zero, 1, 1).positions));
    exhaust(crew, [&](Progress& progress) {
      Notes notes;
      return find_nearest(crew, set, set, {.k = 3}, progress, notes).rows;
    });
    // Queries in the middle of a shell take further turns, and an anchor.
    const nearest::PointSet shell =
        nearest::set_of(cloud::cloud_from_positions(sphere(6000, zero, 1, 1).positions));
    const nearest::PointSet middle = nearest::set_of(cloud::cloud_from_positions(Positions(100, zero)));
    exhaust(crew, [&](Progress& progress) {
      Notes notes;
      return find_nearest(crew, shell, middle, {}, progress, notes).rows;
    });
  }

  void emission_scores() {
    const gpu::Crew crew({chosen_backend()});
    const print::Templates templates = random_templates([](int) { return print::offset_count; }, 6, 1);
    exhaust(crew, [&](const Progress& progress) {
      const print::Bank bank(crew.device(0), templates, progress);
      const print::DeviceStrip strip(crew.device(0), random_strip(100, 0.25, 0.05, 2));
      return std::pair(bank.scores(strip).download(), bank.best_of_runs(strip).size());
    });
  }

  void hashing_and_search() {
    const gpu::Crew crew({chosen_backend()});
    const hash::VectorSet base("base", hash::sample_vectors(300));
    Notes notes;
    const hash::Planes planes = planes_for(base, {.kind = hash::PlaneKind::centred}, Progress(), notes);
    const hash::VectorSet queries("queries", base.read(0, 5));
    exhaust(crew, [&](Progress& progress) {
      const hash::Index index = build_index(crew, base, planes, progress);
      return std::pair(search(crew, index, base, queries, {}, progress).all,
                       codes_of(scatter_of(crew.device(0), base, 100, progress), index).download());
    });
    const hash::Index blank = blank_index(
        base,
        {.kind = hash::PlaneKind::centred, .metric = hash::Metric::cosine, .size = hash::CodeSize::bits_256},
        Progress(), notes);
    exhaust(crew, [&](Progress& progress) {
      return search(crew, fill_index(crew, base, blank, progress), base, queries, {}, progress).all;
    });
  }

  void reduction() {
    const gpu::Crew crew({chosen_backend()});
    const lts::System system = lts::sample_system();
    exhaust(crew, [&](Progress& progress) {
      return std::pair(reduce(crew.device(0), system, progress, {.most_rounds = 100}).classes,
                       compute_marks(crew.device(0), system, progress).order);
    });
    lts::System hidden = system;
    lts::hide(std::array{&hidden}, lts::action_names("request"));
    exhaust(crew, [&](Progress& progress) {
      return reduce(crew.device(0), hidden, lts::Equivalence::divergence_branching, progress).classes;
    });
    exhaust(crew, [&](Progress& progress) {
      return verdict_of(compare(crew.device(0), system, hidden, lts::Equivalence::weak, progress),
                        {"A", "B"});
    });
  }
};

const auto exhaustion_suite = Registration::of<ExhaustionTest>("exhaustion");

}  // namespace urchin::test

#include "exhaustion_test.moc"
