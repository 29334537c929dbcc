#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "gpu/cloud/graphs.hpp"
#include "tests/gpu/helpers.hpp"

namespace urchin::test {
namespace {

using cloud::Edge;

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  std::uint32_t find(std::uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  /// False if its ends were joined already.
  bool join(Edge edge) {
    const std::uint32_t from = find(edge.from);
    const std::uint32_t to = find(edge.to);
    parents_[from] = to;
    return from != to;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

/// A result's graph on the host.
struct Graph {
  RawVector<cloud::Plane> planes;
  std::vector<Edge> edges;

  explicit Graph(const cloud::NormalsResult& result) : planes(result.planes.download()) {
    const auto table = flat_table(result.neighbours);
    for (std::uint32_t index = 0; index < table.size(); ++index) {
      const Edge edge{index / result.neighbours.layout.k, table[index]};
      if (planes[edge.from].defined() && planes[edge.to].defined()) edges.push_back(edge);
    }
  }

  [[nodiscard]] float agreement(Edge edge) const {
    return dot(planes[edge.from].normal, planes[edge.to].normal);
  }

  /// In the units of 2^-24 that the forest works in, so that sums are exact.
  [[nodiscard]] std::uint64_t weight(Edge edge) const {
    return static_cast<std::uint64_t>(std::max(1 - std::abs(agreement(edge)), 0.0F) * 0x1p24F);
  }

  [[nodiscard]] std::uint64_t total_weight(std::span<const Edge> some) const {
    std::uint64_t total = 0;
    for (const Edge edge : some) total += weight(edge);
    return total;
  }

  [[nodiscard]] std::vector<Edge> kruskal() const {
    std::vector<Edge> sorted = edges;
    std::ranges::sort(sorted, {}, [this](Edge edge) { return weight(edge); });
    DisjointSets trees(planes.size());
    std::vector<Edge> forest;
    for (const Edge edge : sorted) {
      if (trees.join(edge)) forest.push_back(edge);
    }
    return forest;
  }
};

const cloud::Forest& forest_of(const cloud::NormalsResult& result) {
  if (!result.forest) throw std::logic_error("the result has no forest");
  return *result.forest;
}

}  // namespace

class ForestTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void weighs_as_much_as_kruskals_data() { add_distribution_rows(); }
  void weighs_as_much_as_kruskals() {
    for (const int k : {3, 16, 33, 128}) {
      const auto result = compute(fetch_distribution(k > 32 ? 1500 : 8000, static_cast<unsigned>(k)),
                                  {.k = k, .orientation = cloud::Orientation::mst});
      const Graph graph(result);
      const auto edges = forest_of(result).edges.download();
      const auto expected = graph.kruskal();
      QCOMPARE(edges.size(), expected.size());
      QCOMPARE(graph.total_weight(edges), graph.total_weight(expected));
    }
  }

  void is_a_forest_of_the_graph_with_agreeing_ends_data() { add_distribution_rows(); }
  void is_a_forest_of_the_graph_with_agreeing_ends() {
    const auto result =
        compute(fetch_distribution(3000, 9), {.k = 6, .orientation = cloud::Orientation::mst});
    const Graph graph(result);
    DisjointSets trees(graph.planes.size());
    for (const Edge edge : forest_of(result).edges.download()) {
      QVERIFY(std::ranges::find(graph.edges, edge) != graph.edges.end());
      QVERIFY(trees.join(edge));
      QCOMPARE_GE(graph.agreement(edge), 0.0F);
    }

    const auto components = forest_of(result).components.download();
    std::set<std::uint32_t> ids;
    std::set<std::uint32_t> roots;
    for (std::uint32_t slot = 0; slot < components.size(); ++slot) {
      QCOMPARE(components[slot] != cloud::no_component, graph.planes[slot].defined());
      if (!graph.planes[slot].defined()) continue;
      QCOMPARE(components[slot], components[trees.find(slot)]);
      QCOMPARE_LT(components[slot], forest_of(result).component_count);
      ids.insert(components[slot]);
      roots.insert(trees.find(slot));
    }
    QCOMPARE(ids.size(), forest_of(result).component_count);
    QCOMPARE(roots.size(), ids.size());
  }

  void is_absent_without_orientation() {
    const auto result =
        compute(sphere(500, {0, 0, 0}, 1, 1).positions, {.orientation = cloud::Orientation::none});
    QVERIFY(!result.forest);
    VERIFY_CONTAINS(
        error_from([&] { static_cast<void>(download_graph(result, cloud::Graph::tree, Progress())); }),
        "no tree");
  }

  void the_neighbour_graph_is_listed_by_row() {
    const auto result =
        compute(sphere(1000, {0, 0, 0}, 1, 1).positions, {.k = 10, .orientation = cloud::Orientation::mst});
    const auto points = result.points.download();
    std::vector<cloud::RowLink> expected;
    expected.reserve(10'000);
    for (const Graph graph(result); const cloud::Edge edge : graph.edges)
      expected.push_back({points[edge.from].row, points[edge.to].row});
    std::ranges::stable_sort(expected, {}, &cloud::RowLink::from);
    QVERIFY(download_graph(result, cloud::Graph::neighbours, Progress()) == expected);
    // k points of 1000 cover a disc of area 4 pi k / 1000.
    QCOMPARE_LT(std::abs(cloud::typical_reach(result) - 0.2F), 0.01F);
  }
};

const auto forest_suite = Registration::of<ForestTest>("forest");

}  // namespace urchin::test

#include "forest_test.moc"
