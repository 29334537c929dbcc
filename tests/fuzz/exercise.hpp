#pragma once

#include <stdexcept>

#include "core/cloud/formats.hpp"
#include "core/cloud/formats/las_header.hpp"
#include "core/cloud/local_positions.hpp"
#include "core/error.hpp"
#include "core/io/npy.hpp"

namespace urchin::test {

inline void check_shape(const Table& table) {
  for (const auto& field : table.fields) {
    const auto& list = field->list;
    const bool sound =
        list ? list->starts.size() == table.rows + 1 && list->starts.back() == field->value_count()
             : field->value_count() == table.rows;
    if (!sound) throw std::logic_error("a field is not as long as its table");
  }
}

/// Gives the bytes to every parser of clouds and tables. Each must return a sound cloud or throw an Error.
/// Returns how many took them.
inline int exercise_parsers(std::string_view bytes) {
  int accepted = 0;
  const auto attempt = [&accepted](const auto& parse) {
    try {
      parse();
      ++accepted;
    } catch (const Error&) {
      return;
    }
  };
  // Past their headers, these two are the work of LASzip and libE57Format.
  if (bytes.starts_with("ASTM-E57")) return 0;
  if (bytes.starts_with("LASF")) {
    attempt([bytes] { static_cast<void>(cloud::las_extras(cloud::parse_las_header(ByteSource(bytes)))); });
    return accepted;
  }
  attempt([bytes] {
    Notes notes;
    check_shape(parse_npy(bytes, most_fields, Progress(), notes));
  });
  for (const char* name : {"a.ply", "a.pcd", "a.xyz", "a.pts", "a.ptx", "a.obj", "a.off", "a.stl", "a.npy"}) {
    attempt([&] {
      Notes notes;
      const cloud::PointCloud points = cloud::parse_cloud(name, bytes, Progress(), notes);
      check_shape(points.points);
      for (const Table& table : points.attachments) check_shape(table);
      check_shape(cloud::within_limits(points, {.name = "Anything"}, notes).points);
      static_cast<void>(cloud::localise(points, Progress()));
    });
  }
  return accepted;
}

}  // namespace urchin::test
