#include "core/project/arrays.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/io/npy.hpp"
#include "core/memory.hpp"

namespace urchin::project {

ZipEntry npy_file_of(const NamedArray& array) {
  const Field& field = array.column.values();
  return {array.name,
          npy_header(field.type, {field.value_count()}),
          {reinterpret_cast<const char*>(field.bytes.data()), field.bytes.size()}};
}

Field read_array(std::size_t size, const std::function<void(std::span<char>)>& read_next,
                 const Progress& progress) {
  constexpr std::size_t longest_header = 4096;
  constexpr std::size_t piece = std::size_t{1} << 20U;  // its checksum is taken while it is in the cache
  std::string head(std::min(size, longest_header), '\0');
  read_next(head);
  Notes surplus;
  const NpyLayout layout = npy_layout(head, size, 1, surplus);
  if (!layout.is_native() || !surplus.empty()) throw Error("an array is not as Urchin writes them");
  require_host_memory(layout.rows, size_of(layout.type), "an array");

  Field field = Field::unwritten("", layout.type, layout.rows);
  const std::span bytes(reinterpret_cast<char*>(field.bytes.data()), field.bytes.size());
  std::ranges::copy(std::string_view(head).substr(layout.start), bytes.begin());
  for (std::size_t first = head.size() - layout.start; first < bytes.size(); first += piece) {
    progress.throw_if_cancelled();
    read_next(bytes.subspan(first, std::min(piece, bytes.size() - first)));
  }
  return field;
}

}  // namespace urchin::project
