#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

class Delete : public Operation {
  void apply(Work& work) const override {
    work.item.deleted = work.item.deleted | work.rows;
    work.title = "Delete " + counted(work.rows.count(), "point");
    work.summary["deleted"] = work.rows.count();
    work.findings = {{"deleted", grouped(work.rows.count())}};
  }
};

}  // namespace

Declaration declare_delete() {
  return {.name = "delete",
          .title = "Delete",
          .help = "Leave some rows of a cloud out of every later step and export",
          .make = make<Delete>,
          .takes_rows = true,
          .instant = true};
}

}  // namespace urchin::project
