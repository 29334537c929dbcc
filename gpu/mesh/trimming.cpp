// Poisson's surface goes on where there are no points. This takes away what is made up, unless it closes a
// small gap, or a hole in a solid object.

#include "gpu/mesh/portable.hpp"
#include "gpu/runtime/disjoint_sets.hpp"

namespace urchin::mesh {
namespace {

constexpr bool is_made_up(const Support& support, float cell) {
  return support.gap > std::max(support_in_spacings * support.spacing, cell);
}

/// By vertex, the lowest that is connected to it; with `only_made_up`, through such vertices alone.
Buffer<uint32_t> label_sets(const Mesh& mesh, float cell, bool only_made_up) {
  Device& device = *mesh.positions.device();
  Buffer<uint32_t> parents = gpu::numbered(device, mesh.positions.size());
  const gpu::DisjointSets sets{parents.data()};
  const Triangle* triangles = mesh.triangles.data();
  const Support* support = mesh.support.data();
  gpu::for_each_index(device, mesh.triangles.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const auto join = [&](uint32_t a, uint32_t b) {
      if (!only_made_up || (is_made_up(support[a], cell) && is_made_up(support[b], cell))) sets.join(a, b);
    };
    join(triangles[index].a, triangles[index].b);
    join(triangles[index].b, triangles[index].c);
    join(triangles[index].c, triangles[index].a);
  });
  return gpu::names_of_sets(std::move(parents));
}

/// Whole numbers, so that they add up alike in any order.
struct SetSums {
  static constexpr float steps_a_point = 4096;

  uint64_t points;  ///< That its area would hold, at the spacings nearby.
  uint64_t volume;  ///< Only its sign is of use.
  uint32_t triangles;
  uint32_t made_up;
  uint32_t on_border;
  uint32_t padding;
};

/// Adds runs of triangles to the sums of their sets, which seldom change within a run.
struct SumSets {
  static constexpr uint32_t run_length = 32;

  const Vec3* positions;
  const Support* support;
  const Triangle* triangles;
  uint32_t count;
  const uint32_t* borders;
  const uint32_t* labels;
  const uint32_t* numbers;  ///< By label: its place among the sums.
  float cell;
  bool only_made_up;
  SetSums* sums;

  URCHIN_PORTABLE void add(uint32_t label, const SetSums& own) const {
    if (label == absent) return;
    SetSums& all = sums[numbers[label]];
    gpu::add_to(all.points, own.points);
    gpu::add_to(all.volume, own.volume);
    gpu::add_to(all.triangles, own.triangles);
    gpu::add_to(all.made_up, own.made_up);
    gpu::add_to(all.on_border, own.on_border);
  }

  URCHIN_PORTABLE void operator()(uint32_t run) const {
    uint32_t label = absent;
    SetSums own{};
    for (uint32_t index = run * run_length; index < std::min((run + 1) * run_length, count); ++index) {
      const Triangle triangle = triangles[index];
      uint32_t vertex = triangle.a;
      if (!is_made_up(support[vertex], cell)) vertex = triangle.b;
      if (!is_made_up(support[vertex], cell)) vertex = triangle.c;
      const bool made_up = is_made_up(support[vertex], cell);
      if (only_made_up && !made_up) continue;
      if (labels[vertex] != label) {
        add(label, own);
        label = labels[vertex];
        own = {};
      }
      const Vec3 twice = area_vector(positions, triangle);
      const float points =
          std::sqrt(dot(twice, twice)) / 2 / (support[vertex].spacing * support[vertex].spacing);
      own.points += made_up == only_made_up ? fixed_point(std::min(points, 1e3F), SetSums::steps_a_point) : 0;
      own.volume += fixed_point(
          dot((positions[vertex] - positions[label]) * (1 / cell), twice * (1 / (cell * cell))), 256);
      own.triangles += 1;
      own.made_up += made_up ? 1 : 0;
      own.on_border += (borders[triangle.a] | borders[triangle.b] | borders[triangle.c]) != 0 ? 1 : 0;
    }
    add(label, own);
  }
};

/// The connected parts of a mesh, or its made-up patches.
struct SetTable {
  Buffer<uint32_t> labels;
  Buffer<uint32_t> numbers;
  Buffer<SetSums> sums;

  struct View {
    const uint32_t* labels;
    const uint32_t* numbers;
    const SetSums* sums;

    [[nodiscard]] constexpr const SetSums& of(uint32_t vertex) const { return sums[numbers[labels[vertex]]]; }
  };

  [[nodiscard]] View view() const { return {labels.data(), numbers.data(), sums.data()}; }
};

SetTable sum_sets(const Mesh& mesh, const Buffer<uint32_t>& borders, float cell, bool only_made_up) {
  Device& device = *mesh.positions.device();
  SetTable table{label_sets(mesh, cell, only_made_up), {}, {}};
  const uint32_t* labels = table.labels.data();
  const Support* support = mesh.support.data();
  table.numbers =
      gpu::tabulate<uint32_t>(device, mesh.positions.size(), [=] URCHIN_PORTABLE(uint32_t vertex) {
        return labels[vertex] == vertex && (!only_made_up || is_made_up(support[vertex], cell)) ? 1U : 0U;
      });
  table.sums = gpu::filled(device, counts_to_starts(table.numbers), SetSums{});
  const auto count = static_cast<uint32_t>(mesh.triangles.size());
  gpu::for_each_index(device, (count + SumSets::run_length - 1) / SumSets::run_length,
                      SumSets{mesh.positions.data(), support, mesh.triangles.data(), count, borders.data(),
                              labels, table.numbers.data(), cell, only_made_up, table.sums.data()});
  return table;
}

template <class Keeps>
struct StrikeUnless {
  Triangle* triangles;
  Keeps keeps;

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    const Triangle triangle = triangles[index];
    if (!keeps(triangle.a) || !keeps(triangle.b) || !keeps(triangle.c)) triangles[index].a = absent;
  }
};

/// Strikes each triangle that has a vertex which `keeps` does not.
template <class Keeps>
void strike_unless(Mesh& mesh, Keeps keeps) {
  gpu::for_each_index(*mesh.triangles.device(), mesh.triangles.size(),
                      StrikeUnless<Keeps>{mesh.triangles.data(), keeps});
}

void strike_made_up(Mesh& mesh, float cell) {
  const Buffer<uint32_t> borders = find_borders(mesh);
  const SetTable part_table = sum_sets(mesh, borders, cell, false);
  const SetTable patch_table = sum_sets(mesh, borders, cell, true);
  const SetTable::View parts = part_table.view();
  const SetTable::View patches = patch_table.view();
  const Support* support = mesh.support.data();
  strike_unless(mesh, [=] URCHIN_PORTABLE(uint32_t vertex) {
    if (!is_made_up(support[vertex], cell)) return true;
    const SetSums& part = parts.of(vertex);
    const SetSums& patch = patches.of(vertex);
    const bool is_solid =
        part.on_border == 0 && static_cast<std::int64_t>(part.volume) > 0 &&
        static_cast<float>(part.made_up) <= most_made_up * static_cast<float>(part.triangles);
    return is_solid ||
           (patch.on_border == 0 && patch.points <= fixed_point(largest_gap, SetSums::steps_a_point));
  });
}

void strike_bubbles(Mesh& mesh, float cell, std::size_t points) {
  const SetTable part_table = sum_sets(mesh, find_borders(mesh), cell, false);
  const SetTable::View parts = part_table.view();
  const uint64_t least =
      fixed_point(std::min(least_part, static_cast<float>(points) / 10), SetSums::steps_a_point);
  strike_unless(mesh, [=] URCHIN_PORTABLE(uint32_t vertex) { return parts.of(vertex).points >= least; });
}

void strike_further_than(Mesh& mesh, float distance) {
  const Support* support = mesh.support.data();
  strike_unless(mesh, [=] URCHIN_PORTABLE(uint32_t vertex) { return support[vertex].gap <= distance; });
}

}  // namespace

template <>
Mesh trim_mesh<gpu::this_backend>(Mesh mesh, const MeshOptions& options, float cell, std::size_t points) {
  if (options.trim == Trim::none) return mesh;
  if (options.trim == Trim::distance) {
    strike_further_than(mesh, options.trim_distance);
  } else {
    strike_made_up(mesh, cell);
    mesh = without_struck_triangles(mesh);
    strike_bubbles(mesh, cell, points);
  }
  return without_struck_triangles(mesh);
}

}  // namespace urchin::mesh
