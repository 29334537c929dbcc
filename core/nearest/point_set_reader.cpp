#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/io/gzip.hpp"
#include "core/io/input_file.hpp"
#include "core/io/npy.hpp"
#include "core/nearest/point_set.hpp"

namespace urchin::nearest {

PointSet read_point_set(const std::filesystem::path& path, const Progress& progress, Notes& notes,
                        const cloud::ReadOptions& options) {
  return about_file(path, [&] {
    RawVector<char> file = read_file(path, progress);
    if (is_gzip({file.data(), file.size()})) file = gunzip({file.data(), file.size()}, progress);
    const std::string_view bytes(file.data(), file.size());
    if (!bytes.starts_with(npy_magic) && extension_of(without_gz(path)) != ".npy")
      return set_of(cloud::parse_cloud(path, bytes, progress, notes, options));
    Table table = parse_npy(bytes, most_dimensions, progress, notes);
    if (table.rows == 0) throw Error("the table has no rows");
    const bool is_named = options.columns.size() == table.fields.size() && table.fields.size() >= 3;
    if (is_named || (!options.units.empty() && table.fields.size() == 3)) {
      cloud::ReadOptions own = options;
      if (!is_named) own.columns.clear();
      return set_of(cloud::parse_cloud(path, bytes, progress, notes, own));
    }
    return set_of(std::move(table));
  });
}

}  // namespace urchin::nearest
