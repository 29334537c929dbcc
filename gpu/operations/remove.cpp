#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

class Remove : public Operation {
  void apply(Work& work) const override {
    if (work.project.items.size() == 1) throw Error("a project needs at least one cloud");
    work.removes_item = true;
    work.title = "Remove " + work.item.name;
    work.summary["removed"] = work.item.name;
    work.findings = {{"removed", printable(work.item.name)}};
  }
};

}  // namespace

Declaration declare_remove() {
  return {.name = "remove",
          .title = "Remove",
          .help = "Take a cloud out of its project",
          .make = make<Remove>,
          .instant = true};
}

}  // namespace urchin::project
