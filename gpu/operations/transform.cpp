#include <algorithm>
#include <cmath>

#include "core/cloud/coordinate_system.hpp"
#include "gpu/project/option_values.hpp"
#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

double parse_scale(std::string_view text) {
  const std::vector<double> numbers = finite_numbers_in(text);
  if (numbers.size() != 1 || numbers[0] <= 0)
    throw Error(excerpt(text) + " is not a number above zero, as in 0.001");
  return numbers[0];
}

Transform parse_matrix(std::string_view text) {
  const std::vector<double> numbers = finite_numbers_in(text);
  if (numbers.size() != 12 && numbers.size() != 16)
    throw Error(excerpt(text) + " is not a matrix: give 12 or 16 finite numbers, row by row");
  if (numbers.size() == 16 && !std::ranges::equal(std::span(numbers).last(4), std::array{0.0, 0.0, 0.0, 1.0}))
    throw Error(
        "the matrix's last row is not 0,0,0,1; give it row by row, with the shift in its last column");
  Transform transform;
  std::copy_n(numbers.begin(), transform.matrix.size(), transform.matrix.begin());
  return transform;
}

/// False if it changes a length, or mixes axes that are in different units.
bool keeps_units(const Transform& transform, const cloud::Units& units) {
  constexpr double rounding = 1e-4;  // of a matrix that was printed with few digits
  for (std::size_t from = 0; from < units.size(); ++from) {
    Position axis{};
    axis.at(from) = 1;
    const Position image = transform.of_direction(axis);
    if (std::abs(std::hypot(image[0], image[1], image[2]) - 1) > rounding) return false;
    for (std::size_t to = 0; to < units.size() && !are_uniform(units); ++to) {
      const bool are_alike = to == from || (same_unit(units[from], units[to]) && !units[to].is_angle());
      if (!are_alike && std::abs(image.at(to)) > rounding) return false;
    }
  }
  return true;
}

class Move : public Operation {
  std::vector<Option> options() override {
    return {{.name = "scale",
             .label = "Scale",
             .help = "First, a factor about the origin",
             .form = "FACTOR",
             .take = [this](std::string_view text) { scale_ = scale_by(parse_scale(text)); }},
            {.name = "turn",
             .label = "Turn, in degrees",
             .help = "Then, degrees about the x, y and z axes in that order, anticlockwise from their tips",
             .form = "X,Y,Z",
             .take = [this](std::string_view text) { turn_ = turn_by(parse_triple(text, "0,0,90")); }},
            {.name = "shift",
             .label = "Shift",
             .help = "Then, an offset",
             .form = "X,Y,Z",
             .take = [this](std::string_view text) { shift_ = shift_by(parse_triple(text, "10,0,-2.5")); }},
            {.name = "matrix",
             .label = "Matrix",
             .help = "Last, a 4 by 4 matrix or its first three rows, row by row",
             .form = "NUMBERS",
             .take = [this](std::string_view text) { matrix_ = parse_matrix(text); }}};
  }

  [[nodiscard]] Transform whole() const { return matrix_ * shift_ * turn_ * scale_; }

  void validate() const override {
    if (!whole().is_invertible()) throw Error("that transform would flatten the cloud, or overflow");
  }

  void apply(Work& work) const override {
    Item& item = work.item;
    item.transform = whole() * item.transform;
    item.normals_transform = whole() * item.normals_transform;
    if (!item.transform.is_invertible() || !item.normals_transform.is_invertible())
      throw Error("with the cloud's earlier transform, that would flatten it or overflow");
    if (whole().is_identity()) work.notes.emplace_back("That transform leaves every point where it was.");
    if (!keeps_units(whole(), item.header.units)) {
      if (!are_uniform(item.header.units)) {
        work.notes.push_back("The cloud had " + text_of(item.header.units) +
                             "; now its three axes are taken to be in one unit.");
      }
      if (!item.header.crs.empty()) {
        work.notes.push_back("Its lengths are no longer those of the coordinate system " +
                             crs_name(item.header) + ", so that is dropped.");
        drop_system(item.header);
      }
      item.header.units = {};
    }
    if (!item.header.crs.empty() && !whole().is_identity())
      work.notes.emplace_back("The cloud has moved, and still names the coordinate system that it had.");
    work.summary["transform"] = item.transform.matrix;
  }

  Transform scale_;
  Transform turn_;
  Transform shift_;
  Transform matrix_;
};

}  // namespace

Declaration declare_transform() {
  return {.name = "transform",
          .title = "Transform",
          .help = "Scale and turn a cloud about the origin, and shift it; its normals and sensors follow",
          .make = make<Move>,
          .instant = true};
}

}  // namespace urchin::project
