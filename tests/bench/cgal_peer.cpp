// CGAL's PCA normals, on all threads, and its MST orientation, timed without the reading of the file.

#include <iostream>
#include <tuple>
#include <utility>
#include <vector>

#include <CGAL/Simple_cartesian.h>
#include <CGAL/mst_orient_normals.h>
#include <CGAL/pca_estimate_normals.h>
#include <CGAL/property_map.h>

#include "core/cloud/formats.hpp"

namespace {

using Kernel = CGAL::Simple_cartesian<double>;
using Oriented = std::tuple<Kernel::Point_3, Kernel::Vector_3, std::size_t>;

/// In the input's order, which CGAL does not keep.
void write_normals(const urchin::cloud::PointCloud& cloud, const std::vector<Oriented>& points,
                   const std::string& path) {
  std::array<urchin::Field, 3> fields;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    fields[axis] = urchin::Field::unwritten(std::string(urchin::cloud::normal_names[axis]),
                                            urchin::ScalarType::float64, points.size());
    for (const auto& [position, normal, row] : points) fields[axis].set(row, normal[static_cast<int>(axis)]);
  }
  urchin::Notes notes;
  urchin::cloud::CloudWriter(path).write(urchin::cloud::with_normals(cloud, std::move(fields), notes),
                                         urchin::Progress(), notes);
}

double time_cgal(const std::string& path, unsigned k, const std::string& output) {
  urchin::Notes notes;
  const auto cloud = urchin::cloud::read_cloud(path, urchin::Progress(), notes);
  const auto [x, y, z] = cloud.coordinates();
  std::vector<Oriented> points(cloud.size());
  for (std::size_t row = 0; row < points.size(); ++row)
    points[row] = {Kernel::Point_3(x->at(row), y->at(row), z->at(row)), CGAL::NULL_VECTOR, row};

  const auto maps = CGAL::parameters::point_map(CGAL::Nth_of_tuple_property_map<0, Oriented>())
                        .normal_map(CGAL::Nth_of_tuple_property_map<1, Oriented>());
  const auto start = std::chrono::steady_clock::now();
  CGAL::pca_estimate_normals<CGAL::Parallel_tag>(points, k, maps);
  CGAL::mst_orient_normals(points, k, maps);
  const double milliseconds = urchin::milliseconds_since(start);
  if (!output.empty()) write_normals(cloud, points, output);
  return milliseconds;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    std::cerr << "Usage: urchin-bench-cgal CLOUD K [OUT]\n";
    return 2;
  }
  try {
    const double milliseconds =
        time_cgal(argv[1], static_cast<unsigned>(std::stoul(argv[2])), argc == 4 ? argv[3] : "");
    std::cout << R"({"version": ")" << CGAL_VERSION_STR << R"(", "total": )" << milliseconds << "}\n";
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-cgal: " << error.what() << '\n';
    return 1;
  }
}
