#include <algorithm>

#include "core/cloud/xyz.hpp"
#include "core/text.hpp"

namespace urchin::cloud {

void write_xyz(OutputFile& file, const PointCloud& cloud, Encoding /*encoding*/, const Progress& progress,
               Notes& notes) {
  const auto note_dropped = [&notes](const std::string& what) {
    notes.push_back("XYZ text cannot hold " + what + ", so that is left out; PLY keeps it.");
  };
  for (const Table& table : cloud.attachments) {
    if (table.rows > 0) note_dropped("the element " + excerpt(table.name));
  }

  // Programs that ignore the header take the first six columns for position and normal.
  Table columns{.name = cloud.points.name, .rows = cloud.size()};
  for (const auto& names : {position_names, normal_names}) {
    for (const std::string_view name : names) {
      const auto& fields = cloud.points.fields;
      const auto field =
          std::ranges::find(fields, cloud.points.find(name), &std::shared_ptr<const Field>::get);
      if (field != fields.end() && !(*field)->list) columns.fields.push_back(*field);
    }
  }
  const std::size_t leading = columns.fields.size();
  for (const auto& field : cloud.points.fields) {
    if (field->list) {
      note_dropped("the list " + excerpt(field->name));
    } else if (std::ranges::find(columns.fields, field) == columns.fields.end()) {
      columns.fields.push_back(field);
    }
  }

  if (columns.fields.size() > leading) {
    std::string header = "#";
    for (const std::string& name : single_word_names(columns, notes)) header += ' ' + name;
    file.write(header + '\n');
  }
  write_rows(file, columns, Encoding::text, progress);
}

}  // namespace urchin::cloud
