#include <map>
#include <numbers>

#include "gpu/mesh/cube_cases.hpp"
#include "gpu/mesh/preview.hpp"
#include "tests/gpu/drafts.hpp"

namespace urchin::test {
namespace {

struct HostMesh {
  RawVector<Vec3> positions;
  RawVector<Vec3> normals;
  RawVector<mesh::Support> support;
  RawVector<mesh::Triangle> triangles;
  double area;
  std::optional<double> volume;

  friend bool operator==(const HostMesh&, const HostMesh&) = default;
};

HostMesh on_host(const mesh::MeshResult& result) {
  return {result.mesh.positions.download(), result.normals.download(), result.mesh.support.download(),
          result.mesh.triangles.download(), result.measures.area,      result.measures.volume};
}

HostMesh mesh_on(gpu::Device& device, const SampledSurface& surface, const mesh::MeshOptions& options = {},
                 std::span<const std::uint32_t> colours = {}) {
  Progress progress;
  return on_host(mesh::compute_mesh({gpu::Buffer<Vec3>::upload(device, surface.positions),
                                     gpu::Buffer<Vec3>::upload(device, surface.normals),
                                     gpu::Buffer<std::uint32_t>::upload(device, colours)},
                                    options, progress));
}

HostMesh mesh_of(const SampledSurface& surface, const mesh::MeshOptions& options = {}) {
  return mesh_on(*open_chosen_device(), surface, options);
}

struct Topology {
  bool is_sound = true;  ///< No side of a triangle is another's too, in the same direction.
  std::size_t border_edges = 0;
  std::ptrdiff_t euler = 0;  ///< 2 for each ball, less 2 for each handle and 1 for each hole.
};

Topology topology_of(const HostMesh& mesh) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> sides;
  for (const auto [a, b, c] : mesh.triangles) sides.insert(sides.end(), {{a, b}, {b, c}, {c, a}});
  std::ranges::sort(sides);
  Topology topology{std::ranges::adjacent_find(sides) == sides.end()};
  for (const auto& [from, to] : sides) {
    topology.is_sound =
        topology.is_sound && from != to && from < mesh.positions.size() && is_finite(mesh.positions[from]);
    topology.border_edges += std::ranges::binary_search(sides, std::pair(to, from)) ? 0U : 1U;
  }
  topology.euler = std::ssize(mesh.positions) + std::ssize(mesh.triangles) -
                   static_cast<std::ptrdiff_t>((sides.size() + topology.border_edges) / 2);
  return topology;
}

template <class Distance>
float furthest(const HostMesh& mesh, const Distance& distance) {
  float most = 0;
  for (const Vec3 position : mesh.positions) most = std::max(most, std::abs(distance(position)));
  return most;
}

float off_the_ball(Vec3 position) { return length(position) - 1; }

template <class Test>
SampledSurface those_of(const SampledSurface& surface, const Test& keeps) {
  SampledSurface part;
  for (std::size_t row = 0; row < surface.positions.size(); ++row) {
    if (!keeps(surface.positions[row], row)) continue;
    part.positions.push_back(surface.positions[row]);
    part.normals.push_back(surface.normals[row]);
  }
  return part;
}

/// Of a box around the origin with those half sides.
SampledSurface box_surface(std::size_t count, Vec3 half) {
  Random random(2);
  SampledSurface box;
  const Vec3 areas{half.y * half.z, half.z * half.x, half.x * half.y};
  while (box.positions.size() < count) {
    const float pick = random.uniform() * (areas.x + areas.y + areas.z);
    const Vec3 axis = pick < areas.x
                          ? Vec3{1, 0, 0}
                          : Vec3{0, pick < areas.x + areas.y ? 1.0F : 0, pick < areas.x + areas.y ? 0 : 1.0F};
    const Vec3 normal = axis * (random.below(2) == 0 ? 1.0F : -1.0F);
    const Vec3 within = random.in_cube() * 2 - Vec3{1, 1, 1};
    const Vec3 unit = within - axis * dot(within, axis) + normal;
    box.positions.push_back({unit.x * half.x, unit.y * half.y, unit.z * half.z});
    box.normals.push_back(normal);
  }
  return box;
}

SampledSurface unit_square(std::size_t count) {
  Random random(3);
  SampledSurface square{Positions(count), Positions(count, Vec3{0, 0, 1})};
  for (Vec3& position : square.positions) position = {random.uniform(), random.uniform(), 0};
  return square;
}

/// Balls that cut each other, with noise and some normals the wrong way round.
SampledSurface jumble(unsigned seed) {
  Random random(seed);
  SampledSurface all;
  for (int ball = 0; ball < 4; ++ball)
    all = joined(all, sphere(200 + random.below(1500), random.in_cube(), 0.1F + random.uniform() / 2, seed));
  for (std::size_t row = 0; row < all.positions.size(); ++row) {
    all.positions[row] = all.positions[row] + random.direction() * (0.01F * static_cast<float>(seed % 4));
    if (random.below(10) < seed % 5) all.normals[row] = random.direction();
  }
  return all;
}

}  // namespace

class MeshingTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_ball_is_closed_and_has_its_area_and_volume() {
    const HostMesh ball = mesh_of(sphere(20'000, zero, 1, 1));
    const Topology topology = topology_of(ball);
    QVERIFY(topology.is_sound);
    QCOMPARE(topology.euler, 2);
    QCOMPARE_LT(furthest(ball, off_the_ball), 0.002F);
    QCOMPARE_LT(std::abs(ball.area / (4 * std::numbers::pi) - 1), 0.0005);
    QCOMPARE_LT(std::abs(ball.volume.value_or(0) / (4 * std::numbers::pi / 3) - 1), 0.0005);
    double density = 0;
    for (std::size_t vertex = 0; vertex < ball.positions.size(); ++vertex) {
      QCOMPARE_GT(dot(ball.normals[vertex], ball.positions[vertex]), 0.95F);
      density += ball.support[vertex].density / static_cast<double>(ball.positions.size());
    }
    QCOMPARE_LT(std::abs(density * 4 * std::numbers::pi / 20'000 - 1), 0.1);
  }

  void a_hole_in_an_object_is_closed_unless_it_is_trimmed() {
    const SampledSurface holed =
        those_of(sphere(10'000, zero, 1, 1), [](Vec3 position, std::size_t) { return position.z > -0.85F; });
    QCOMPARE(topology_of(mesh_of(holed)).euler, 2);
    const HostMesh trimmed = mesh_of(holed, {.trim = mesh::Trim::distance, .trim_distance = 0.1F});
    QVERIFY(!trimmed.volume);
    QCOMPARE(topology_of(trimmed).euler, 1);
  }

  void an_open_surface_ends_where_its_points_do() {
    const HostMesh square = mesh_of(unit_square(10'000));
    QCOMPARE(topology_of(square).euler, 1);
    QCOMPARE_LT(std::abs(square.area - 1), 0.06);
    QCOMPARE_LT(furthest(square, [](Vec3 position) { return position.z; }), 0.001F);
    QCOMPARE_GT(mesh_of(unit_square(10'000), {.trim = mesh::Trim::none}).area, 1.6);
  }

  void a_room_keeps_its_doorway_open() {
    SampledSurface room = those_of(box_surface(20'000, {1, 0.8F, 0.5F}), [](Vec3 position, std::size_t) {
      return position.x < 1 || std::abs(position.y) > 0.2F || std::abs(position.z) > 0.35F;
    });
    for (Vec3& normal : room.normals) normal = normal * -1;
    const HostMesh mesh = mesh_of(room);
    QCOMPARE(topology_of(mesh).euler, 1);
    QCOMPARE_LT(furthest(mesh, [](Vec3 position) { return position.x; }), 1.02F);
  }

  void a_thin_plate_and_an_uneven_ball_are_closed() {
    const HostMesh plate = mesh_of(box_surface(20'000, {1, 1, 0.02F}));
    QCOMPARE(topology_of(plate).euler, 2);
    QCOMPARE_LT(std::abs(plate.volume.value_or(0) / 0.16 - 1), 0.02);
    const HostMesh uneven = mesh_of(those_of(sphere(60'000, zero, 1, 1), [](Vec3 position, std::size_t row) {
      return position.z > 0 || row % 50 == 0;
    }));
    QCOMPARE(topology_of(uneven).euler, 2);
    QCOMPARE_LT(furthest(uneven, off_the_ball), 0.03F);
  }

  void noise_and_outliers_leave_one_smooth_ball() {
    Random random(4);
    SampledSurface ball = sphere(30'000, zero, 1, 1);
    for (Vec3& position : ball.positions) position = position + random.direction() * 0.025F;
    for (int outlier = 0; outlier < 30; ++outlier)
      ball = joined(ball, {{random.direction() * (1.5F + random.uniform())}, {random.direction()}});
    const HostMesh mesh = mesh_of(ball);
    QCOMPARE(topology_of(mesh).euler, 2);
    QCOMPARE_LT(furthest(mesh, off_the_ball), 0.02F);
  }

  void vertices_take_the_colours_of_their_points() {
    const SampledSurface ball = sphere(3000, zero, 1, 1);
    std::vector<std::uint32_t> colours;
    colours.reserve(ball.positions.size());
    for (const Vec3 position : ball.positions) colours.push_back(position.x > 0 ? 0x0A14C8 : 0xFF0000);
    const HostMesh mesh = mesh_on(*open_chosen_device(), ball, {}, colours);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      const float x = mesh.positions[vertex].x;
      if (std::abs(x) > 0.2F) QCOMPARE(mesh.support[vertex].colour, x > 0 ? 0x0A14C8U : 0xFF0000U);
    }
  }

  void simplifying_keeps_edges_and_borders() {
    const HostMesh box = mesh_of(box_surface(20'000, {1, 0.8F, 0.5F}), {.triangles = 200});
    QCOMPARE(box.triangles.size(), 200U);
    QCOMPARE(topology_of(box).euler, 2);
    QCOMPARE_LT(std::abs(box.volume.value_or(0) / 3.2 - 1), 0.003);
    const HostMesh square = mesh_of(unit_square(10'000), {.triangles = 300});
    QCOMPARE_LE(square.triangles.size(), 300U);
    QCOMPARE(topology_of(square).euler, 1);
    QCOMPARE_LT(std::abs(square.area / mesh_of(unit_square(10'000)).area - 1), 0.005);
    QCOMPARE(
        topology_of(mesh_of(joined(sphere(300, zero, 1, 1), sphere(300, {5, 0, 0}, 1, 2)), {.triangles = 4}))
            .euler,
        4);
  }

  void any_jumble_gives_a_sound_mesh_with_the_bytes_of_the_cpu() {
    const auto cpu = gpu::open_device(BackendChoice::cpu);
    for (unsigned seed = 0; seed < 12; ++seed) {
      const mesh::MeshOptions options{
          .trim = static_cast<mesh::Trim>(seed % 3), .trim_distance = 0.03F, .triangles = seed % 2 * 1500UL};
      const HostMesh mesh = mesh_of(jumble(seed), options);
      const Topology topology = topology_of(mesh);
      QVERIFY(topology.is_sound);
      QCOMPARE(mesh.volume.has_value(), topology.border_edges == 0);
      QVERIFY(mesh == mesh_on(*cpu, jumble(seed), options));
    }
  }

  void awkward_clouds_give_a_sound_mesh_or_a_cause() {
    for (const Distribution& distribution : distributions()) {
      Random random(5);
      SampledSurface cloud{distribution.generate(2000, 1), {}};
      while (cloud.normals.size() < cloud.positions.size()) cloud.normals.push_back(random.direction());
      const QString cause =
          error_from([&] { QVERIFY2(topology_of(mesh_of(cloud)).is_sound, distribution.name); });
      QVERIFY2(cause.isEmpty() || cause.contains("a line") || cause.contains("at least 20"),
               qPrintable(cause + distribution.name));
    }
  }

  void each_case_of_a_cube_uses_just_its_cut_edges() {
    for (unsigned inside = 0; inside < 256; ++inside) {
      const mesh::CubeCase& own = mesh::cube_cases().at(inside);
      const std::span used = std::span(own.edges).first(std::size_t{3} * own.triangles);
      for (unsigned edge = 0; edge < 32; ++edge) {
        const unsigned along = 1U << edge % 4;
        const bool is_cut = along < 8 && (edge / 4 & along) == 0 &&
                            (inside >> edge / 4 & 1U) != (inside >> (edge / 4 + along) & 1U);
        QCOMPARE(std::ranges::count(used, edge) > 0, is_cut);
      }
    }
  }

  void a_cell_that_is_too_fine_is_refused_with_one_that_fits() {
    const auto device = open_chosen_device();
    const SampledSurface ball = sphere(2000, zero, 1, 1);
    device->limit_memory(std::size_t{64} << 20U);
    float finest = 0;
    try {
      mesh_on(*device, ball, {.cell = 1e-5F});
    } catch (const mesh::CellTooFine& error) {
      finest = error.finest_cell;
    }
    QCOMPARE_GT(finest, 0);
    QVERIFY(mesh_on(*device, ball, {.cell = finest}).volume);
    QCOMPARE_GT(device->peak_bytes(), std::size_t{24} << 20U);
  }

  void the_job_holds_a_few_hundred_bytes_a_point() {
    const auto device = open_chosen_device();
    mesh_on(*device, sphere(50'000, zero, 1, 1));
    QCOMPARE_LT(device->peak_bytes() / 50'000, 400U);
  }

  void a_preview_follows_a_flip() {
    const cloud::Draft draft = draft_of(sphere(3000, zero, 1, 1).positions);
    Progress progress;
    QCOMPARE_GT(mesh::preview_mesh(draft, {}, progress).measures.volume.value_or(0), 4.15);
    QCOMPARE_LT(mesh::preview_mesh(flipped(cloud::select(draft, cloud::part::All())), {}, progress)
                    .measures.volume.value_or(0),
                -4.15);
  }
};

const auto meshing_suite = Registration::of<MeshingTest>("meshing");

}  // namespace urchin::test

#include "meshing_test.moc"
