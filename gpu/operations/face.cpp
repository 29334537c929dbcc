#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

class Face : public Operation {
  std::vector<Option> options() override {
    return {{.name = "viewpoint",
             .label = "Viewpoint",
             .help = "The place that the normals are to face, in the cloud's coordinates",
             .form = "X,Y,Z",
             .take = [this](std::string_view text) { viewpoint_ = cloud::parse_viewpoint(text); }},
            {.name = "direction",
             .label = "Direction",
             .help = "In place of a viewpoint, the way that they are to point",
             .form = "X,Y,Z",
             .take = [this](std::string_view text) { direction_ = cloud::parse_up(text); }}};
  }

  void validate() const override {
    if (viewpoint_.has_value() == direction_.has_value())
      throw Error("face needs either a viewpoint or a direction");
  }

  void apply(Work& work) const override {
    Item& item = work.item;
    if (!item.has_normals()) throw Error("the cloud has no normals yet");
    const cloud::PointCloud points = placed_points(item);
    const cloud::PointCloud normals = placed_normals(item, Flips::ignore, work.context.progress);
    const auto position = points.coordinates();
    const RowBits flipped = item.flipped.bits(item.rows());
    const RowSet turning = work.rows.those_where([&](std::size_t row) {
      double facing = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double towards = viewpoint_ ? (*viewpoint_)[axis] - position[axis]->at(row)
                                          : direction_.value_or(Position())[axis];
        facing += towards * normals.points.fields[axis]->at(row);
      }
      return has_row(flipped.data(), row) ? facing > 0 : facing < 0;
    });
    item.flipped = item.flipped ^ turning;
    item.chosen = item.chosen | work.rows;
    work.title = "Turn " + counted(work.rows.count(), "point") + " to a viewpoint";
    work.summary["flipped"] = turning.count();
    work.findings = {{"flipped", grouped(turning.count())}};
  }

  std::optional<Position> viewpoint_;
  std::optional<Position> direction_;
};

}  // namespace

Declaration declare_face() {
  return {.name = "face",
          .title = "Face a Viewpoint",
          .help = "Turn over those normals of some rows that face away from a viewpoint",
          .make = make<Face>,
          .takes_rows = true,
          .instant = true};
}

}  // namespace urchin::project
