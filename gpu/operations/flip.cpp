#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

class Flip : public Operation {
  void apply(Work& work) const override {
    Item& item = work.item;
    if (!item.has_normals()) throw Error("the cloud has no normals yet");
    item.flipped = item.flipped ^ work.rows;
    item.chosen = item.chosen | work.rows;
    work.title = "Flip " + counted(work.rows.count(), "point");
    work.summary["flipped"] = work.rows.count();
    work.findings = {{"flipped", grouped(work.rows.count())}};
  }
};

}  // namespace

Declaration declare_flip() {
  return {.name = "flip",
          .title = "Flip",
          .help = "Turn over the normals of some rows",
          .make = make<Flip>,
          .takes_rows = true,
          .instant = true};
}

}  // namespace urchin::project
