#include "core/project/project_file.hpp"

#include <libdeflate.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <zip.h>

#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/io/input_file.hpp"
#include "core/project/arrays.hpp"

namespace urchin::project {
namespace {

using Archive = std::shared_ptr<zip_t>;

/// Only one thread at a time may read through it.
Archive open_archive(const std::filesystem::path& path) {
  int code = 0;
  if (zip_t* const archive = zip_open(path.c_str(), ZIP_RDONLY, &code)) return {archive, zip_discard};
  if (code == ZIP_ER_NOZIP || code == ZIP_ER_TRUNCATED_ZIP)
    throw Error("it is cut short, or its list of contents is broken");
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  throw Error(cause);
}

/// One file of an archive, to be read once from its start to its end.
class ArchivedFile {
 public:
  ArchivedFile(const Archive& archive, const std::string& name) : name_(excerpt(name)) {
    if (zip_stat(archive.get(), name.c_str(), 0, &stat_) != 0) throw Error("it has no " + name_);
    // Reading a stored file raw passes over libzip's checksum, which is several times slower than ours.
    file_.reset(zip_fopen_index(archive.get(), stat_.index,
                                stat_.comp_method == ZIP_CM_STORE ? ZIP_FL_COMPRESSED : 0));
    if (!file_) throw Error(name_ + " cannot be read: " + zip_strerror(archive.get()));
  }

  [[nodiscard]] std::size_t size() const { return stat_.size; }

  /// Verifies the checksum with the last byte.
  void read_next(std::span<char> target) {
    if (zip_fread(file_.get(), target.data(), target.size()) != std::ssize(target))
      throw Error(name_ + " cannot be read to its end");
    checksum_ = libdeflate_crc32(checksum_, target.data(), target.size());
    done_ += target.size();
    if (done_ == size() && checksum_ != stat_.crc) throw Error(name_ + " does not match its checksum");
  }

 private:
  std::string name_;
  zip_stat_t stat_{};
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_{nullptr, zip_fclose};
  std::uint32_t checksum_ = 0;
  std::size_t done_ = 0;
};

void require_zip(const std::filesystem::path& path) {
  const InputFile file(path);
  if (file.size() == 0) throw Error("the file is empty");
  std::string start(std::min<std::size_t>(file.size(), 2), '\0');
  file.read(0, start);
  if (start != "PK") throw Error("this is not an Urchin project: it is no ZIP archive");
}

std::string read_manifest(const std::filesystem::path& path) {
  constexpr std::size_t largest = std::size_t{1} << 30U;
  try {
    const Archive archive = open_archive(path);
    ArchivedFile file(archive, std::string(manifest_name));
    if (file.size() > largest) throw Error("its manifest is larger than " + byte_size(largest));
    std::string json(file.size(), '\0');
    file.read_next(json);
    return json;
  } catch (const Error& error) {
    throw Error(damage(error.what()));
  }
}

std::vector<Field> read_archived_arrays(const std::filesystem::path& path,
                                        const std::vector<std::string>& names, const Progress& progress) {
  tbb::enumerable_thread_specific<Archive> archives([&] { return open_archive(path); });
  std::vector<Field> fields(names.size());
  tbb::parallel_for(std::size_t{0}, names.size(), [&](std::size_t index) {
    ArchivedFile file(archives.local(), names[index]);
    fields[index] =
        read_array(file.size(), [&file](std::span<char> target) { file.read_next(target); }, progress);
  });
  return fields;
}

}  // namespace

bool is_project_file(const std::filesystem::path& path) { return extension_of(path) == project_extension; }

void write_project(OutputFile& file, const SavedProject& saved, const Progress& progress) {
  const Manifest manifest = manifest_of(saved, ArrayNumbers::in_order, progress);
  std::vector<ZipEntry> entries{{std::string(manifest_name), manifest.json}};
  std::ranges::transform(manifest.arrays, std::back_inserter(entries), npy_file_of);
  write_zip(file, entries, progress);
}

SavedProject read_project(const std::filesystem::path& path, const Progress& progress) {
  return about_file(path, [&] {
    require_zip(path);
    return restore_project(read_manifest(path), [&](const std::vector<std::string>& names) {
      return read_archived_arrays(path, names, progress);
    });
  });
}

SavedProject read_as_project(const std::filesystem::path& path, const cloud::ReadOptions& reading,
                             const Progress& progress, Notes& notes) {
  if (is_project_file(path)) {
    if (!reading.columns.empty())
      notes.emplace_back("A project names its own fields, so the given columns were not used.");
    if (!reading.units.empty())
      notes.emplace_back("A project keeps its own units, so the given ones were not used.");
    return read_project(path, progress);
  }
  Notes own;
  cloud::PointCloud points = cloud::read_cloud(path, progress, own, reading);
  notes.insert(notes.end(), own.begin(), own.end());
  SavedProject saved;
  saved.project.open(item_of(std::move(points), {std::filesystem::absolute(path), false, reading}), own);
  return saved;
}

}  // namespace urchin::project
