#include <format>

#include "core/cloud/formats.hpp"
#include "core/cloud/guides.hpp"
#include "core/error.hpp"

namespace urchin::cloud {

Viewpoints read_viewpoints(const std::filesystem::path& path, Progress& progress, Notes& notes) {
  Notes own;
  const PointCloud cloud = read_cloud(path, progress, own);
  for (const std::string& note : own) notes.push_back("Of the viewpoints: " + note);
  if (cloud.size() == 0) throw FileError(path, "there are no viewpoints in it");
  const auto [x, y, z] = cloud.coordinates();
  Viewpoints viewpoints{path.string()};
  for (std::size_t row = 0; row < cloud.size(); ++row) {
    if (!is_finite_row(cloud.coordinates(), row))
      throw FileError(path, std::format("viewpoint {} has a NaN or infinite coordinate", row + 1));
    viewpoints.places.push_back({x->at(row), y->at(row), z->at(row)});
  }
  return viewpoints;
}

}  // namespace urchin::cloud
