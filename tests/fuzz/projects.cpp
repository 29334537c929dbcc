#include <algorithm>

#include "core/cloud/coordinate_system.hpp"
#include "core/io/npy.hpp"
#include "core/project/arrays.hpp"
#include "core/project/contents.hpp"
#include "core/project/distances.hpp"
#include "core/project/export.hpp"
#include "gpu/project/recipe.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/subjects.hpp"

namespace urchin::test {
namespace {

/// Removes all that comes before the next array, and returns it.
std::string_view take_part(std::string_view& bytes) {
  const std::string_view part = bytes.substr(0, bytes.find(npy_magic, 1));
  bytes.remove_prefix(part.size());
  return part;
}

Field array_in(std::string_view file) {
  const auto read_next = [&file](std::span<char> target) {
    expect(target.size() <= file.size(), "an array is read within its file");
    file.remove_prefix(file.copy(target.data(), target.size()));
  };
  return project::read_array(file.size(), read_next, Progress());
}

project::SavedProject unbundled(std::string_view bytes) {
  const std::string_view manifest = take_part(bytes);
  return project::restore_project(manifest, [&bytes](const std::vector<std::string>& names) {
    std::vector<Field> fields(names.size());
    for (Field& field : fields) field = array_in(take_part(bytes));
    return fields;
  });
}

void save_and_open(const project::SavedProject& saved) {
  const project::Manifest manifest = manifest_of(saved, project::ArrayNumbers::in_order, Progress());
  read_back([&] {
    return project::restore_project(manifest.json, [&](const std::vector<std::string>& /*names*/) {
      std::vector<Field> fields(manifest.arrays.size());
      std::ranges::transform(manifest.arrays, fields.begin(), [](const project::NamedArray& array) {
        const ZipEntry file = npy_file_of(array);
        return array_in(std::string(file.head) += file.body);
      });
      return fields;
    });
  });
}

void export_item(const project::Item& item) {
  Notes notes;
  const cloud::PointCloud points = exported_cloud(with_all_extras(item, notes), Progress(), notes);
  check_shape(points.points);
  for (const Table& table : points.attachments) check_shape(table);
  for (const char* extension : {".ply", ".pcd", ".laz"}) {
    const PassingFile file(extension);
    if (attempted([&] { cloud::CloudWriter(file.path()).write(points, Progress(), notes); }) == 0) continue;
    const cloud::PointCloud again =
        read_back([&] { return cloud::read_cloud(file.path(), Progress(), notes); });
    expect(again.size() <= points.size(), "an export gains no points");
  }
}

void use_item(const project::Project& whole, const project::Item& item) {
  attempted([&] { export_item(item); });
  attempted([&] { static_cast<void>(cloud::localise(placed_points(item), Progress())); });
  attempted([&] { static_cast<void>(edited_confidence(item, Progress())); });
  attempted([&] { static_cast<void>(distance_statistics(item)); });
  if (item.distances)
    attempted(
        [&] { static_cast<void>(exported_matches(item, whole.find(item.distances->reference).get())); });
  static_cast<void>(normal_at(item, item.rows() - 1));
  static_cast<void>(notes_on_stale_distances(whole, item));
  static_cast<void>(fingerprint_of(item) + cloud::crs_name(item.header) + suggested_path(item).string());
}

}  // namespace

int exercise_project(std::string_view bytes) {
  return attempted([bytes] {
    const project::SavedProject saved = unbundled(bytes);
    save_and_open(saved);
    for (const auto& item : saved.project.items) use_item(saved.project, *item);
    for (const auto& step : saved.project.steps) static_cast<void>(step->caption(true));
    attempted([&] { static_cast<void>(recipe_text(saved.project, project::HandEdits::include)); });
    attempted([&] { project::Project(saved.project).merge(saved.project); });
  });
}

int exercise_recipe(std::string_view bytes) {
  return attempted([bytes] {
    const project::Recipe recipe = project::parse_recipe(bytes, "folder");
    static_cast<void>(recipe.files());
    for (const project::RecipeStep& step : recipe.steps) {
      if (step.rows.empty()) continue;
      expect(read_back([&] { return project::RowSet::parse(step.rows.text()); }) == step.rows,
             "rows are written unchanged");
    }
  });
}

}  // namespace urchin::test
