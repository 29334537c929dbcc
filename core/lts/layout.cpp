#include "core/lts/layout.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace urchin::lts {
namespace {

/// The states that are drawn, in the order in which they were reached.
struct Reached {
  std::vector<Layout::Node> nodes;
  std::unordered_map<std::uint32_t, std::uint32_t> node_of;

  void add(std::uint32_t state, int depth) {
    if (node_of.try_emplace(state, nodes.size()).second) nodes.push_back({state, depth});
  }
};

/// What cannot be reached starts from the first column too.
Reached all_by_depth(const Graph& graph) {
  Reached reached;
  std::size_t done = 0;
  for (std::uint32_t turn = 0; turn < graph.system.states; ++turn) {
    reached.add((graph.system.initial + turn) % graph.system.states, 0);
    for (; done < reached.nodes.size(); ++done) {
      const Layout::Node node = reached.nodes[done];
      for (const Transition& step : graph.from(node.state)) reached.add(step.target, node.depth + 1);
    }
  }
  return reached;
}

Reached neighbourhood_of(const Graph& graph, std::uint32_t centre, std::span<const std::uint32_t> path) {
  constexpr int farthest = 3;
  constexpr std::size_t most_transitions_followed = 4096;
  Reached reached;
  reached.add(centre, 0);
  const auto place = std::ranges::find(path, centre) - path.begin();
  for (int depth = -farthest - 1; depth <= farthest && place < std::ssize(path); ++depth) {
    if (place + depth >= 0 && place + depth < std::ssize(path))
      reached.add(*(path.begin() + place + depth), depth);
  }
  std::map<int, std::size_t> in_column;
  const auto add = [&](std::uint32_t state, int depth) {
    // The centre's own neighbours matter most.
    if (reached.node_of.contains(state) || in_column[depth] == (std::abs(depth) == 1 ? 24U : 12U)) return;
    ++in_column[depth];
    reached.add(state, depth);
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t done = 0; done < reached.nodes.size(); ++done) {
    const Layout::Node node = reached.nodes[done];
    if (std::abs(node.depth) >= farthest) continue;
    const auto out = graph.from(node.state);
    const auto in = graph.incoming.to(node.state);
    for (const Transition& step :
         out.first(node.depth >= 0 ? std::min(out.size(), most_transitions_followed) : 0))
      add(step.target, node.depth + 1);
    for (const std::uint32_t index :
         in.first(node.depth <= 0 ? std::min(in.size(), most_transitions_followed) : 0))
      add(graph.marks.transitions[index].source, node.depth - 1);
  }
  return reached;
}

std::vector<Layout::Link> links_among(const Graph& graph, Reached& reached) {
  std::vector<Layout::Link> links;
  std::vector<std::size_t> arriving(reached.nodes.size());
  for (std::uint32_t from = 0; from < reached.nodes.size(); ++from) {
    std::map<std::uint32_t, std::vector<std::uint32_t>> labels_to;
    for (const Transition& step : graph.from(reached.nodes[from].state)) {
      const auto to = reached.node_of.find(step.target);
      if (to == reached.node_of.end()) {
        reached.nodes[from].has_more = true;
        continue;
      }
      ++arriving[to->second];
      std::vector<std::uint32_t>& labels = labels_to[to->second];
      if (labels.empty() || labels.back() != step.label) labels.push_back(step.label);
    }
    for (auto& [to, labels] : labels_to) links.push_back({from, to, std::move(labels)});
  }
  for (std::size_t node = 0; node < arriving.size(); ++node)
    reached.nodes[node].has_more |= arriving[node] < graph.incoming.to(reached.nodes[node].state).size();
  return links;
}

/// Sorts each column by the mean height of its nodes' neighbours, to and fro, which undoes most crossings.
void arrange_columns(Layout& layout) {
  constexpr int sweeps = 8;
  std::vector<Layout::Node>& nodes = layout.nodes;
  std::map<int, std::vector<std::uint32_t>> columns;
  for (std::uint32_t node = 0; node < nodes.size(); ++node) columns[nodes[node].depth].push_back(node);
  std::vector<std::vector<std::uint32_t>> neighbours(nodes.size());
  for (const Layout::Link& link : layout.links) {
    neighbours[link.from].push_back(link.to);
    neighbours[link.to].push_back(link.from);
  }
  std::vector<float> barycentres(nodes.size());
  const auto mean_height = [&](std::uint32_t node, int side) {
    float sum = 0.01F * nodes[node].y;
    float count = 0.01F;
    for (const std::uint32_t other : neighbours[node]) {
      if ((nodes[other].depth - nodes[node].depth) * side <= 0) continue;
      sum += nodes[other].y;
      ++count;
    }
    return sum / count;
  };
  const auto sort_column = [&](std::vector<std::uint32_t>& column, int side) {
    for (const std::uint32_t node : column) barycentres[node] = mean_height(node, side);
    std::ranges::stable_sort(column, {}, [&](std::uint32_t node) { return barycentres[node]; });
    for (std::size_t rank = 0; rank < column.size(); ++rank)
      nodes[column[rank]].y = static_cast<float>(rank) - static_cast<float>(column.size() - 1) / 2;
  };
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (auto column = columns.rbegin(); sweep > 0 && column != columns.rend(); ++column)
      sort_column(column->second, 1);
    for (auto& [depth, column] : columns) sort_column(column, -1);
  }

  // About as wide as high: columns leave room for labels, and short ones spread out.
  float tallest = 1;
  for (const auto& [depth, column] : columns) tallest = std::max(tallest, static_cast<float>(column.size()));
  const auto gaps = static_cast<float>(std::max<std::size_t>(columns.size(), 2) - 1);
  const float across = std::max(2.4F, 1.1F * tallest / gaps);
  const float down = std::clamp(0.75F * across * gaps / tallest, 1.0F, 1.9F);
  for (Layout::Node& node : nodes) {
    node.x = across * static_cast<float>(node.depth);
    node.y *= down;
  }
}

bool can_be_drawn_whole(const Graph& graph) {
  return graph.system.states <= Layout::most_states &&
         graph.marks.transitions.size() <= Layout::most_transitions;
}

}  // namespace

Graph::Graph(const System& whole, Marks sorted)
    : system{whole.states, whole.initial, whole.labels},
      marks(std::move(sorted)),
      incoming(marks.transitions, whole.states) {}

std::span<const Transition> Graph::from(std::uint32_t state) const {
  return std::ranges::equal_range(marks.transitions, state, {}, &Transition::source);
}

Layout lay_out(const Graph& graph, std::uint32_t centre, std::span<const std::uint32_t> path) {
  const bool whole = can_be_drawn_whole(graph);
  Reached reached = whole ? all_by_depth(graph) : neighbourhood_of(graph, centre, path);
  std::vector<Layout::Link> links = links_among(graph, reached);
  Layout layout{std::move(reached.nodes), std::move(links), whole};
  arrange_columns(layout);
  return layout;
}

}  // namespace urchin::lts
