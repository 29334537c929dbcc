#include "gpu/project/resident.hpp"

#include "gpu/project/inputs.hpp"
#include "tests/support/projects.hpp"

namespace urchin::test {
namespace {

using project::Item;
using project::Project;

/// A lumpy ball with a field of large integers. By `seed` it has floats or far doubles, NaNs and gaps.
Item scan_of(std::uint32_t seed, std::size_t rows = 9000) {
  Random dice(seed);
  const bool is_far = seed % 2 == 0;
  cloud::PointCloud points{.points = {.name = "vertex", .rows = rows}};
  std::array<Field, 3> axes;
  for (std::size_t axis = 0; axis < 3; ++axis)
    axes[axis] = {std::string(cloud::position_names[axis]),
                  is_far ? ScalarType::float64 : ScalarType::float32};
  Field serial = Field::unwritten("serial", ScalarType::uint64, rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const Vec3 way = dice.direction();
    const Vec3 point = way * (3 + std::sin(3 * way.x + 1) * way.y + way.z * way.x);
    const bool is_gap = seed % 3 == 0 && dice.below(20) == 0;
    const bool is_missing = seed % 4 < 2 && dice.below(20) == 0;
    const std::array<double, 3> position{point.x * 1.0000001 + (is_far ? 694000.123 : 9), point.y,
                                         point.z - 70};
    for (std::size_t axis = 0; axis < 3; ++axis) axes[axis].push_back(is_gap ? 0 : position[axis]);
    if (is_missing) axes[row % 3].set(row, std::nan(""));
    const std::uint64_t number = ~std::uint64_t{row};
    std::memcpy(&serial.bytes[sizeof(number) * row], &number, sizeof(number));
  }
  for (Field& axis : axes) points.points.add(std::move(axis));
  points.points.add(std::move(serial));
  return project::item_of(std::move(points), {"scan.ply"});
}

Item on_device(Item item) {
  const auto device = gpu::open_device(chosen_backend());
  for (project::Column& column : item.columns) {
    const Field& field = column.values();
    column = project::resident_column(column.name(), field.type,
                                      gpu::Buffer<std::byte>::upload(*device, field.bytes));
  }
  return item;
}

/// The same item on the host and on the device.
std::array<Project, 2> both_of(const Item& item) {
  std::array<Project, 2> projects;
  std::array<Notes, 2> notes;
  for (std::size_t side = 0; side < 2; ++side) {
    Item own = side == 0 ? item : on_device(item);
    project::inspect_new_item(own, notes[side]);
    projects[side].open(std::move(own), notes[side]);
  }
  return projects;
}

bool is_resident(const Item& item) {
  return std::ranges::none_of(item.columns, &project::Column::is_on_host);
}

std::vector<Field> fields_of(const Item& item) {
  Notes notes;
  std::vector<Field> fields;
  for (const auto& field : exported_cloud(item, Progress(), notes).points.fields) fields.push_back(*field);
  return fields;
}

Item applied(const Project& project) {
  Notes notes;
  return with_edits_applied(*project.items.back(), Progress(), notes);
}

}  // namespace

/// Columns that a device holds give what the host's do, and stay where they are.
class ResidentTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void the_frame_the_gaps_and_the_positions_are_the_hosts() {
    for (std::uint32_t seed = 0; seed < 36; ++seed) {
      const auto [host, device] =
          both_of(scan_of(seed, std::array<std::size_t, 3>{1, 4095, 12'287}.at(seed / 12)));
      QCOMPARE(device.steps[0]->notes, host.steps[0]->notes);
      Progress progress;
      const project::Context context{progress, {}};
      const project::LocalPoints expected = local_points_of(*host.items[0], context);
      const project::LocalPoints found = local_points_of(*device.items[0], context);
      QVERIFY(!found.on_host && found.frame.origin == expected.frame.origin &&
              found.frame.unit == expected.frame.unit);
      QCOMPARE(std::memcmp(found.for_host()->data(), expected.on_host->data(), found.on_device.bytes()), 0);
      QCOMPARE_LE(std::abs(found.rounding - expected.rounding), 1e-15);
      QCOMPARE(count_void_rows(*device.items[0], progress), count_void_rows(*host.items[0], progress));
      QVERIFY(is_resident(*device.items[0]));
    }
  }

  void operations_give_the_same_bytes_and_fetch_nothing() {
    using Step = std::pair<const char*, project::Arguments>;
    for (const std::uint32_t seed : {0U, 1U, 3U}) {
      auto [host, device] = both_of(scan_of(seed));
      for (const auto& [operation, arguments] :
           {Step{"clean", {}}, Step{"thin", {{"spacing", "0.08"}}},
            Step{"normals", {{"extra", "confidence"}}},
            Step{"transform", {{"turn", "10,20,30"}, {"scale", "1.5"}}}, Step{"mesh", {}}}) {
        const Item earlier = *device.items[0];
        for (Project* const project : {&host, &device}) {
          const Item next = applied(after(*project, operation, arguments));
          *project = {};
          project->open(next, {});
        }
        QVERIFY2(is_resident(earlier), operation);
      }
      QVERIFY(fields_of(*device.items[0]) == fields_of(*host.items[0]));
    }
  }

  void applying_edits_gives_what_an_export_has() {
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
      std::array<std::vector<Field>, 2> fields;
      const auto projects = both_of(
          applied(after(both_of(scan_of(seed, 3000))[0], "normals", {{"k", "8"}, {"orient", "mst"}})));
      for (std::size_t side = 0; side < 2; ++side) {
        Item edited =
            *after(projects[side], "transform", {{"matrix", "1,2,0,5, 0,-1,0.3,6, 0,0,7,1e6"}}).items[0];
        edited.deleted = project::RowSet::parse("0,17-900");
        Notes notes;
        if (side == 1) edited = with_edits_applied(edited, Progress(), notes);
        QCOMPARE(is_resident(edited), side == 1);
        fields[side] = fields_of(edited);
        for (Field& field : fields[side]) {  // a NaN's sign and payload mean nothing
          for (std::size_t row = 0; row < field.value_count(); ++row) {
            if (std::isnan(field.at(row))) field.set(row, std::nan(""));
          }
        }
      }
      QVERIFY(fields[0] == fields[1]);
    }
  }

  void alignment_finds_the_same_pose() {
    const Item moving = applied(after(both_of(scan_of(7))[0], "transform", {{"turn", "40,0,100"}}));
    std::vector<project::Transform> poses;
    for (std::size_t side = 0; side < 2; ++side) {
      const Project fixed = both_of(scan_of(11))[side];
      const Project moved = after(both_of(moving)[side], "align", {},
                                  {.reference = outside_project(*fixed.items[0], "fixed.ply")});
      QCOMPARE(is_resident(*moved.items[0]) && is_resident(*fixed.items[0]), side == 1);
      poses.push_back(moved.items[0]->transform);
    }
    QVERIFY(poses[0] == poses[1] && !poses[0].is_identity());
  }

  void normals_that_are_all_zero_are_none() {
    Item item = scan_of(7, 100);
    for (const std::string_view name : cloud::normal_names)
      item.columns.emplace_back(
          Field{std::string(name), ScalarType::float32, RawVector<std::byte>(400, std::byte{0})});
    QVERIFY(!both_of(item)[1].items[0]->has_normals());
  }
};

const auto resident_suite = Registration::of<ResidentTest>("resident");

}  // namespace urchin::test

#include "resident_test.moc"
