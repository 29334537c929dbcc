#include <algorithm>
#include <cmath>
#include <map>

#include "gpu/cloud/search/hilbert.hpp"
#include "gpu/cloud/stages/stages.hpp"
#include "tests/gpu/helpers.hpp"

namespace urchin::test {
namespace {

using Rows = std::vector<std::uint32_t>;

Rows brute_force(const Positions& positions, std::uint32_t query, std::size_t k) {
  std::vector<std::pair<float, std::uint32_t>> others;
  for (std::uint32_t row = 0; row < positions.size(); ++row) {
    if (row != query && is_finite(positions[row]))
      others.emplace_back(squared_distance(positions[row], positions[query]), row);
  }
  const auto end = others.begin() + static_cast<std::ptrdiff_t>(std::min(k, others.size()));
  std::partial_sort(others.begin(), end, others.end());
  Rows rows;
  for (auto other = others.begin(); other != end; ++other) rows.push_back(other->second);
  return rows;
}

/// How many of every `stride`th point have other neighbours, or another reach, than brute force finds.
int count_wrong(const Positions& positions, int k, std::uint32_t stride = 1) {
  const auto result = compute(positions, {.k = k, .orientation = cloud::Orientation::none});
  const auto points = result.points.download();
  const auto reach = result.neighbours.squared_reach.download();
  const Rows table = flat_table(result.neighbours);
  const std::size_t found = result.neighbours.layout.k;
  int wrong = std::ssize(points) == std::ranges::count_if(positions, is_finite) ? 0 : 1;
  for (std::uint32_t slot = 0; slot < points.size(); slot += stride) {
    Rows rows;
    for (std::size_t rank = 0; rank < found; ++rank)
      rows.push_back(points.at(table[slot * found + rank]).row);
    const float farthest = rows.empty() ? 0 : squared_distance(positions[rows.back()], points[slot].position);
    if (rows != brute_force(positions, points[slot].row, static_cast<std::size_t>(k)) ||
        reach[slot] != farthest)
      ++wrong;
  }
  return wrong;
}

template <class Work>
auto with_tree(const Positions& positions, const Work& work) {
  const auto device = open_chosen_device();
  return gpu::dispatch(*device, [&]<gpu::Backend B> {
    const auto resident = gpu::Buffer<Vec3>::upload(*device, positions);
    const auto tree = cloud::build_tree<B>(
        *device, cloud::order_along_curve<B>(*device, resident, Progress()), positions.size());
    return work(tree, [&](std::uint32_t k, cloud::Search search) {
      return flat_table(cloud::find_neighbours<B>(*device, tree, k, search, Progress()));
    });
  });
}

}  // namespace

class NeighboursTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void equal_brute_force_data() { add_distribution_rows(); }
  void equal_brute_force() {
    for (const int k : {3, 8, 9, 16, 17, 32, 33, 128}) {
      const Positions positions =
          fetch_distribution(1100 + 3 * static_cast<std::size_t>(k), static_cast<unsigned>(k));
      QVERIFY2(count_wrong(positions, k) == 0, qPrintable(QString("k = %1").arg(k)));
    }
  }

  void equal_brute_force_in_a_deep_tree_data() { add_distribution_rows(); }
  void equal_brute_force_in_a_deep_tree() {
    QCOMPARE(count_wrong(fetch_distribution(150'000, 1), 16, 1499), 0);
  }

  void every_small_size_works() {
    for (std::size_t count = 0; count <= 70; ++count) {
      QCOMPARE(count_wrong(distributions()[1].generate(count, 5), 16), 0);
    }
  }

  void rows_without_a_position_are_passed_over() {
    Positions positions = distributions()[0].generate(500, 2);
    for (std::size_t row = 0; row < positions.size(); row += 3)
      positions[row].y = row % 2 == 0 ? NAN : -infinity;
    QCOMPARE(count_wrong(positions, 16), 0);
    QCOMPARE(count_wrong(Positions(40, {NAN, 0, 0}), 16), 0);
  }

  void tuned_search_equals_portable_data() { add_distribution_rows(); }
  void tuned_search_equals_portable() {
    if (chosen_backend() == BackendChoice::cpu) QSKIP("the CPU has only the portable search");
    QVERIFY(with_tree(fetch_distribution(30'001, 3), [](const auto& /*tree*/, const auto& search) {
      return std::ranges::all_of(Rows{5, 16, 30, 70}, [&](std::uint32_t k) {
        return search(k, cloud::Search::tuned) == search(k, cloud::Search::portable);
      });
    }));
  }

  /// What keeps the search fast, measured without a clock: a point lies inside few leaves' boxes.
  void leaves_hardly_overlap_data() { add_distribution_rows(); }
  void leaves_hardly_overlap() {
    const Positions positions = fetch_distribution(64'000, 4);
    const auto nodes =
        with_tree(positions, [](const auto& tree, const auto& /*search*/) { return tree.nodes.download(); });
    std::size_t hits = 0;
    constexpr std::size_t probes = 500;
    for (std::size_t probe = 0; probe < probes; ++probe) {
      for (const cloud::Node& leaf : std::span(nodes).subspan(nodes.size() / 2)) {
        const Box grown = leaf.box | Box::around(positions[probe * 127]);
        if (leaf.box.longest_side() > 0 && grown.low == leaf.box.low && grown.high == leaf.box.high) ++hits;
      }
    }
    QCOMPARE_LT(hits, 5 * probes);
  }

  void the_curve_steps_from_cell_to_adjacent_cell() {
    std::map<std::uint64_t, Vec3> cells;
    for (std::uint32_t cell = 0; cell < 4096; ++cell) {
      const std::uint32_t x = cell % 16;
      const std::uint32_t y = cell / 16 % 16;
      const std::uint32_t z = cell / 256;
      cells[cloud::hilbert_index(x, y, z)] = {static_cast<float>(x), static_cast<float>(y),
                                              static_cast<float>(z)};
    }
    for (std::uint64_t index = 1; index < 4096; ++index)
      QCOMPARE(squared_distance(cells.at(index), cells.at(index - 1)), 1.0F);
  }
};

const auto neighbours_suite = Registration::of<NeighboursTest>("neighbours");

}  // namespace urchin::test

#include "neighbours_test.moc"
