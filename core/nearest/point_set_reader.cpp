#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/io/input_file.hpp"
#include "core/io/npy.hpp"
#include "core/nearest/point_set.hpp"

namespace urchin::nearest {

PointSet read_point_set(const std::filesystem::path& path, const Progress& progress, Notes& notes,
                        const cloud::ReadOptions& options) {
  return about_file(path, [&] {
    const RawVector<char> file = read_file(path, progress);
    const std::string_view bytes(file.data(), file.size());
    if (!bytes.starts_with(npy_magic) && extension_of(path) != ".npy")
      return set_of(cloud::parse_cloud(path, bytes, progress, notes, options));
    Table table = parse_npy(bytes, most_dimensions, progress, notes);
    if (table.rows == 0) throw Error("the table has no rows");
    return set_of(std::move(table));
  });
}

}  // namespace urchin::nearest
