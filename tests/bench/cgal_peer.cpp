// CGAL's PCA normals, on all threads, and its MST orientation, timed without the reading of the file.

#include <iostream>
#include <utility>
#include <vector>

#include <CGAL/Simple_cartesian.h>
#include <CGAL/mst_orient_normals.h>
#include <CGAL/pca_estimate_normals.h>
#include <CGAL/property_map.h>

#include "core/cloud/formats.hpp"

namespace {

using Kernel = CGAL::Simple_cartesian<double>;
using Oriented = std::pair<Kernel::Point_3, Kernel::Vector_3>;

double time_cgal(const std::string& path, unsigned k) {
  urchin::Notes notes;
  const auto cloud = urchin::cloud::read_cloud(path, urchin::Progress(), notes);
  const auto [x, y, z] = cloud.coordinates();
  std::vector<Oriented> points(cloud.size());
  for (std::size_t row = 0; row < points.size(); ++row)
    points[row].first = {x->at(row), y->at(row), z->at(row)};

  const auto maps = CGAL::parameters::point_map(CGAL::First_of_pair_property_map<Oriented>())
                        .normal_map(CGAL::Second_of_pair_property_map<Oriented>());
  const auto start = std::chrono::steady_clock::now();
  CGAL::pca_estimate_normals<CGAL::Parallel_tag>(points, k, maps);
  CGAL::mst_orient_normals(points, k, maps);
  return urchin::milliseconds_since(start);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: urchin-bench-cgal CLOUD K\n";
    return 2;
  }
  try {
    const double milliseconds = time_cgal(argv[1], static_cast<unsigned>(std::stoul(argv[2])));
    std::cout << R"({"version": ")" << CGAL_VERSION_STR << R"(", "total": )" << milliseconds << "}\n";
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-cgal: " << error.what() << '\n';
    return 1;
  }
}
