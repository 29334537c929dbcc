#include "core/project/recovery_folder.hpp"

#include <set>

#include "core/error.hpp"
#include "core/io/input_file.hpp"
#include "core/project/arrays.hpp"

namespace urchin::project {
namespace {

void write_whole(const std::filesystem::path& folder, const ZipEntry& entry) {
  OutputFile file(folder / entry.name);
  file.write(entry.head);
  file.write(entry.body);
  file.commit();
}

Field read_kept_array(const std::filesystem::path& folder, const std::string& name,
                      const Progress& progress) {
  const InputFile file(folder / std::filesystem::path(name).filename());
  std::size_t done = 0;
  const auto read_next = [&](std::span<char> target) {
    file.read(done, target);
    done += target.size();
  };
  return read_array(file.size(), read_next, progress);
}

}  // namespace

void keep_for_recovery(const std::filesystem::path& folder, const SavedProject& saved,
                       const Progress& progress) {
  const Manifest manifest = manifest_of(saved, ArrayNumbers::by_serial, progress);
  std::set<std::filesystem::path> wanted;
  for (const NamedArray& array : manifest.arrays) {
    progress.throw_if_cancelled();
    wanted.insert(array.name);
    if (!std::filesystem::exists(folder / array.name)) write_whole(folder, npy_file_of(array));
  }
  write_whole(folder, {std::string(manifest_name), manifest.json});
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() == ".npy" && !wanted.contains(file.path().filename()))
      std::filesystem::remove(file);
  }
}

bool holds_project(const std::filesystem::path& folder) {
  std::error_code unreachable;
  return std::filesystem::exists(folder / manifest_name, unreachable);
}

SavedProject recover_project(const std::filesystem::path& folder, const Progress& progress) {
  return about_file(folder, [&] {
    const RawVector<char> json = read_file(folder / manifest_name, progress);
    return restore_project({json.data(), json.size()}, [&](const std::vector<std::string>& names) {
      std::vector<Field> fields;
      fields.reserve(names.size());
      for (const std::string& name : names) fields.push_back(read_kept_array(folder, name, progress));
      return fields;
    });
  });
}

}  // namespace urchin::project
