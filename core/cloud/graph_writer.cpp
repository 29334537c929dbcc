#include "core/cloud/graph_writer.hpp"

#include <cmath>
#include <utility>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/measuring.hpp"
#include "core/error.hpp"
#include "core/io/extension.hpp"

namespace urchin::cloud {
namespace {

bool names_csv(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".csv" && extension != ".ply") throw FileError(path, "a graph is written as .ply or .csv");
  return extension == ".csv";
}

}  // namespace

PointCloud with_links(PointCloud cloud, std::span<const RowLink> links, const Progress& progress) {
  const auto coordinates = cloud.coordinates();
  const Stretch stretch = stretch_of(cloud);
  std::vector<const Field*> normals;
  for (const std::string_view name : normal_names) {
    if (const Field* const field = cloud.points.find(name)) normals.push_back(field);
  }
  std::array fields{Field::unwritten("vertex1", ScalarType::int32, links.size()),
                    Field::unwritten("vertex2", ScalarType::int32, links.size()),
                    Field::unwritten("length", ScalarType::float32, links.size()),
                    Field::unwritten("cosine", ScalarType::float32, links.size())};
  for (std::size_t index = 0; index < links.size(); ++index) {
    if (index % 65536 == 0) progress.advance(index, links.size());
    const auto [from, to] = links[index];
    const auto step = [&](std::size_t axis) {
      return (coordinates[axis]->at(to) - coordinates[axis]->at(from)) * stretch[axis];
    };
    double cosine = 0;
    for (const Field* const part : normals) cosine += part->at(from) * part->at(to);
    fields[0].set(index, from);
    fields[1].set(index, to);
    fields[2].set(index, std::hypot(step(0), step(1), step(2)));
    fields[3].set(index, std::clamp(cosine, -1.0, 1.0));
  }
  Table edges{.name = "edge", .rows = links.size()};
  for (Field& field : fields) edges.add(std::move(field));
  cloud.attachments = {std::move(edges)};
  return cloud;
}

GraphWriter::GraphWriter(const std::filesystem::path& path, Encoding encoding)
    : as_csv_(names_csv(path)), encoding_(encoding), file_(path) {}

OutputFile& GraphWriter::fill(const PointCloud& graph, const Progress& progress, Notes& notes) {
  about_file(file_.path(), [&] {
    if (as_csv_) {
      file_.write("from,to,length,cosine\n");
      write_rows(file_, graph.attachments.at(0), {.encoding = Encoding::text, .separator = ','}, progress);
    } else {
      write_ply(file_, within_limits(graph, ply_limits, notes), encoding_, progress, notes);
    }
  });
  return file_;
}

}  // namespace urchin::cloud
