#include <cmath>

#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

class Side : public Operation {
  std::vector<Option> options() override {
    Option word = option_of(cloud::seen_from_parameter(seen_from_));
    word.required = true;
    return {word};
  }

  void validate() const override {
    if (seen_from_ == cloud::SeenFrom::unknown) throw Error("the side is either inside or outside");
  }

  void apply(Work& work) const override {
    Item& item = work.item;
    if (!item.normals || item.normals->answers.empty()) {
      throw Error(
          "the side of these normals was not left in doubt, so there is no answer to apply; compute them "
          "with "
          "seen-from instead");
    }
    const bool inside = seen_from_ == cloud::SeenFrom::inside;
    const Field& answer = item.normals->answers[inside ? 0 : 1].values(work.context.progress);
    const RowSet turned = item.chosen.complement(item.rows()).those_where([&answer](std::size_t row) {
      return std::signbit(answer.at(row));
    });
    item.flipped = (item.flipped & item.chosen) | turned;
    item.seen_from = seen_from_;
    work.title = inside ? "Seen from inside" : "Seen from outside";
    work.summary["flipped"] = turned.count();
    work.findings = {{"flipped", grouped(turned.count())}};
  }

  cloud::SeenFrom seen_from_ = cloud::SeenFrom::unknown;
};

}  // namespace

Declaration declare_side() {
  return {.name = "side",
          .title = "Settle a Doubtful Side",
          .help = "Say where a project's cloud was scanned from, if its normals left that in doubt",
          .make = make<Side>,
          .instant = true,
          .needs_records = true};
}

}  // namespace urchin::project
