#include "app/cli/adjoining.hpp"

#include <algorithm>

#include "core/cloud/measuring.hpp"
#include "core/cloud/pieces.hpp"
#include "core/text.hpp"
#include "core/vec3d.hpp"

namespace urchin::cli {
namespace {

bool adjoin(const cloud::FiniteBounds& a, const cloud::FiniteBounds& b) {
  constexpr double widest_gap = 0.05;   // of the larger one's size
  constexpr double most_overlap = 0.5;  // of the narrower one's width, along the axis that parts them
  double size = 0;
  for (std::size_t axis = 0; axis < 3; ++axis)
    size = std::max({size, a.high.at(axis) - a.low.at(axis), b.high.at(axis) - b.low.at(axis)});
  bool lie_beside = false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double overlap =
        std::min(a.high.at(axis), b.high.at(axis)) - std::max(a.low.at(axis), b.low.at(axis));
    if (overlap < -widest_gap * size) return false;
    lie_beside = lie_beside || overlap < most_overlap * std::min(a.high.at(axis) - a.low.at(axis),
                                                                 b.high.at(axis) - b.low.at(axis));
  }
  return lie_beside && a.count > 0 && b.count > 0;
}

}  // namespace

cloud::FiniteBounds box_of(const cloud::PointCloud& cloud) {
  return finite_bounds(cloud::measurable(cloud, cloud::no_stretch));
}

cloud::FiniteBounds box_in_pieces(const std::string& path, const cloud::ReadOptions& reading,
                                  const Progress& progress) {
  constexpr std::size_t piece_rows = 500'000;
  const auto reader = cloud::PieceReader::open(path, reading);
  std::vector<Vec3d> corners;
  Notes said;
  for (std::size_t first = 0; reader && first < reader->rows(); first += piece_rows) {
    const auto [count, low, high] =
        box_of(reader->read({first, std::min(piece_rows, reader->rows() - first)}, progress, said));
    if (count > 0) corners.insert(corners.end(), {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}});
  }
  cloud::FiniteBounds box{corners.size()};
  for (std::size_t axis = 0; axis < 3 && !corners.empty(); ++axis) {
    const auto member = std::array{&Vec3d::x, &Vec3d::y, &Vec3d::z}.at(axis);
    box.low.at(axis) = std::ranges::min(corners, {}, member).*member;
    box.high.at(axis) = std::ranges::max(corners, {}, member).*member;
  }
  return box;
}

std::vector<bool> adjoin_others(std::span<const cloud::FiniteBounds> boxes) {
  std::vector<bool> found;
  for (const cloud::FiniteBounds& box : boxes)
    found.push_back(
        std::ranges::any_of(boxes, [&box](const cloud::FiniteBounds& other) { return adjoin(box, other); }));
  return found;
}

std::string note_on_adjoining(std::size_t files) {
  return counted(files, "file") +
         " adjoin one another, and each was oriented alone, so a surface may change sides where they meet: "
         "pass --as-one to orient them together.";
}

}  // namespace urchin::cli
