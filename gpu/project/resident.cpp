#include "gpu/project/resident.hpp"

#include <algorithm>

#include "core/project/contents.hpp"
#include "core/project/export.hpp"

namespace urchin::project {
namespace {

using Names = std::array<std::string_view, 3>;

std::optional<ResidentVectors> resident_vectors(const Item& item, const Names& names) {
  ResidentVectors vectors{{.device = nullptr, .axes = {}, .rows = item.rows()}, {}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Column* const column = item.find(names.at(axis));
    const std::optional<Resident> resident = column != nullptr ? resident_of(*column) : std::nullopt;
    if (!resident || (axis > 0 && !vectors.device->shares_memory(*resident->device))) return std::nullopt;
    if (resident->device != vectors.device) resident->device->synchronize();
    vectors.device = resident->device;
    vectors.axes.at(axis) = resident->values;
    vectors.owners.push_back(*resident);
  }
  return vectors;
}

/// Puts new columns of that type in the places of the named ones. `write` fills them.
template <class Write>
void rewrite(Item& item, const Names& names, const ResidentVectors& before, ScalarType type,
             const Write& write) {
  for (const std::string_view name : names) {
    Column& column = *std::ranges::find(item.columns, *item.find(name));
    column = unwritten_column(*before.device, column.name(), type, item.rows());
  }
  write(resident_vectors(item, names).value_or(before).axes);
  before.device->synchronize();
}

void apply_transforms(Item& item) {
  if (auto points = resident_vectors(item, cloud::position_names); points && !item.transform.is_identity()) {
    points->zeros_are_gaps = item.header.zeros_are_gaps;
    rewrite(item, cloud::position_names, *points, ScalarType::float64, [&](const columns::Axes& target) {
      URCHIN_DISPATCH(*points->device, columns::move_points, *points, item.transform, target);
    });
    move_sensors(item.header.scans, item.transform);
  }
  if (const auto normals = resident_vectors(item, cloud::normal_names);
      normals && item.normals_transform.turns()) {
    const ScalarType type = normals->axes[0].type;
    rewrite(item, cloud::normal_names, *normals, is_real(type) ? type : ScalarType::float32,
            [&](const columns::Axes& target) {
              URCHIN_DISPATCH(*normals->device, columns::turn_normals, *normals, item.normals_transform,
                              target);
            });
  }
}

void apply_deletions(Item& item, std::span<const Resident> residents, const Progress& progress,
                     Notes& notes) {
  if (item.deleted.empty()) return;
  gpu::Device& device = *residents.front().device;
  const std::vector<std::uint32_t> kept = item.deleted.complement(item.rows()).rows();
  const auto rows = gpu::Buffer<std::uint32_t>::to_read(device, kept, progress);
  item.header = without_deleted(item.header, item, notes);
  for (std::size_t index = 0; index < residents.size(); ++index) {
    const Resident& source = residents[index];
    Column& column = item.columns[index];
    column = unwritten_column(device, column.name(), source.values.type, kept.size());
    URCHIN_DISPATCH(device, columns::copy_values, device, source.values,
                    resident_of(column).value_or(source).values, kept.size(), rows.data());
  }
  device.synchronize();
}

/// Empty unless every column is resident, and all in one memory.
std::vector<Resident> residents_of(const Item& item) {
  std::vector<Resident> residents;
  for (const Column& column : item.columns) {
    const std::optional<Resident> resident = resident_of(column);
    if (!resident || (!residents.empty() && !residents[0].device->shares_memory(*resident->device)))
      return {};
    resident->device->synchronize();
    residents.push_back(*resident);
  }
  return residents;
}

bool has_chosen_sides(const Item& item) {
  return !item.flipped.empty() || !item.chosen.empty() || item.seen_from != cloud::SeenFrom::unknown;
}

Item bare_item(const Item& like, cloud::PointCloud cloud) {
  Item item = item_of(std::move(cloud), like.source);
  item.name = like.name;
  return item;
}

}  // namespace

std::optional<Resident> resident_of(const Column& column) {
  const std::any residence = column.residence();
  const auto* const resident = std::any_cast<Resident>(&residence);
  return resident != nullptr && resident->device != nullptr ? std::optional(*resident) : std::nullopt;
}

ScalarType type_of(const Column& column) {
  const std::optional<Resident> resident = resident_of(column);
  return resident ? resident->values.type : column.values().type;
}

Column unwritten_column(gpu::Device& device, std::string_view name, ScalarType type, std::size_t rows) {
  return resident_column(name, type, gpu::Buffer<std::byte>(device, rows * size_of(type)));
}

std::optional<ResidentVectors> resident_points(const Item& item) {
  if (!item.transform.is_identity() || !item.deleted.empty() || !are_uniform(item.header.units) ||
      item.find(cloud::withheld_name) != nullptr)
    return std::nullopt;
  std::optional<ResidentVectors> points = resident_vectors(item, cloud::position_names);
  if (points) points->zeros_are_gaps = item.header.zeros_are_gaps;
  return points;
}

std::optional<ResidentVectors> resident_normals(const Item& item) {
  if (item.normals_transform.turns() || !item.flipped.empty()) return std::nullopt;
  return resident_vectors(item, cloud::normal_names);
}

void inspect_new_item(Item& item, Notes& notes) {
  item.header.zeros_are_gaps = false;
  // The item takes resident normals on trust, so those that are none go to the host, where it can look.
  if (const auto normals = resident_normals(item);
      normals && !URCHIN_DISPATCH(*normals->device, columns::has_normals, *normals))
    static_cast<void>(fields_named(item, cloud::normal_names));

  std::optional<ResidentVectors> points = resident_points(item);
  if (!points) {
    item.header.zeros_are_gaps = marks_gaps_with_zeros(fields_named(item, cloud::position_names));
    add_measuring_notes(fields_named(item, placing_names), notes);
    return;
  }
  const gpu::Device& device = *points->device;
  points->zeros_are_gaps = item.header.zeros_are_gaps =
      item.header.attachments.empty() && URCHIN_DISPATCH(device, columns::marks_gaps_with_zeros, *points);
  if (points->zeros_are_gaps)
    notes.push_back(cloud::note_on_gaps(URCHIN_DISPATCH(device, columns::count_zeros, *points)));
  if (points->axes[0].type != ScalarType::float64) return;  // floats are too coarse for degrees
  std::vector<Vec3> sample;
  for (const Vec3d point : URCHIN_DISPATCH(device, columns::frame_sample, *points))
    sample.push_back(point.rounded());
  cloud::PointCloud sampled = cloud::cloud_from_positions(sample);
  sampled.units = item.header.units;
  add_measuring_notes(sampled, notes);
}

bool has_edits(const Item& item) {
  return has_chosen_sides(item) || !item.deleted.empty() || !item.transform.is_identity() ||
         !item.normals_transform.is_identity();
}

Item with_edits_applied(Item item, const Progress& progress, Notes& notes) {
  if (has_chosen_sides(item) || !item.header.attachments.empty() || residents_of(item).empty())
    return bare_item(item, exported_cloud(item, progress, notes));
  apply_transforms(item);
  apply_deletions(item, residents_of(item), progress, notes);
  Item applied = bare_item(item, item.header);
  applied.columns = item.columns;
  return applied;
}

}  // namespace urchin::project
