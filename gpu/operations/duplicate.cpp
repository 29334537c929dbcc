#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

class Duplicate : public Operation {
  void apply(Work& work) const override {
    Item& copy = work.added.emplace(work.item);
    copy.name = work.project.unused_name(copy.name);
    work.title = "Duplicate " + work.item.name;
    work.summary["name"] = copy.name;
    work.findings = {{"added", printable(copy.name)}};
  }
};

}  // namespace

Declaration declare_duplicate() {
  return {.name = "duplicate",
          .title = "Duplicate",
          .help = "Add a copy of a cloud to its project; the two share all that neither changes",
          .make = make<Duplicate>,
          .instant = true};
}

}  // namespace urchin::project
