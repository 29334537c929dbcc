#include "core/project/exportable.hpp"

#include <limits>
#include <set>

#include "core/cloud/formats/las_header.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::project {
namespace {

void require_sound_list(const std::string& name, const Field& field) {
  if (!field.list) return;
  const ListLayout& list = *field.list;
  if (list.is_text && field.type != ScalarType::uint8)
    throw Error("the text field " + excerpt(name) + " does not hold bytes");
  if (size_of(list.length_type) > 4)
    throw Error("the lengths of the list " + excerpt(name) + " have more than 32 bits");
  const double longest = visit_type(list.length_type, []<class T>(T /*zero*/) {
    return static_cast<double>(std::numeric_limits<T>::max());
  });
  for (std::size_t row = 1; row < list.starts.size(); ++row) {
    if (static_cast<double>(list.starts[row] - list.starts[row - 1]) > longest)
      throw Error("a row of the list " + excerpt(name) + " is longer than its type of length can say");
  }
}

void require_sound_fields(const std::vector<Column>& columns) {
  std::set<std::string_view> names;
  for (const Column& column : columns) {
    if (!names.insert(column.name()).second) throw Error("two fields are called " + excerpt(column.name()));
    require_sound_list(column.name(), column.values());
  }
}

/// It is written as a whole line of a PLY header.
void require_sound_comment(std::string_view comment) {
  const std::string_view keyword = comment.substr(0, comment.find_first_of(" \t"));
  if ((keyword != "comment" && keyword != "obj_info") ||
      comment.find_first_of("\r\n") != std::string_view::npos)
    throw Error("the comment " + excerpt(comment) + " is not one line that starts with comment or obj_info");
}

void require_sound_las(const cloud::LasHeader& las) {
  if (!las.identity.starts_with("LASF")) throw Error("the LAS header does not start with LASF");
  // Reading a LAS file leaves its waveforms out, and with them these formats.
  if (las.format == 4 || las.format == 5 || las.format > 8)
    throw Error("the LAS point format is " + std::to_string(las.format) + ", which needs waveforms");
}

}  // namespace

void require_exportable(const Item& item) {
  const cloud::PointCloud& header = item.header;
  if (lower_case(header.points.name) != "vertex")
    throw Error("the element of the points is called " + excerpt(header.points.name) + ", and not vertex");
  require_sound_fields(item.columns);
  if (header.las) require_sound_las(*header.las);
  for (const std::string& comment : header.comments) require_sound_comment(comment);
  for (const Table& table : header.attachments) {
    if (table.name.empty() || table.name.find_first_of(" \t\r\n") != std::string::npos ||
        lower_case(table.name) == "vertex")
      throw Error("an element cannot be called " + excerpt(table.name));
    require_sound_fields(std::vector<Column>(table.fields.begin(), table.fields.end()));
  }
}

}  // namespace urchin::project
