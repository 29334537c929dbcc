#include "gpu/project/work.hpp"

namespace urchin::project {

std::vector<Item*> Work::items() {
  std::vector all{&item};
  for (Item& other : others) all.push_back(&other);
  return all;
}

void compute_missing_normals(Work& work, const Arguments& arguments) {
  if (work.item.has_normals()) return;
  call_of("normals", arguments).operation->apply(work);
  if (work.summary["finite_points"] == 0) throw Error("no point has a position");
  if (work.summary["invalid_normals"] == work.summary["points"])
    throw Error("the points coincide or lie on a line, so they make no surface");
  work.summary = {{"normals", std::exchange(work.summary, {})}};
}

void require_oriented_normals(Work& work, const Arguments& arguments) {
  compute_missing_normals(work, arguments);
  if (work.item.normals && !work.item.normals->oriented)
    throw Error("the normals have no sides; compute them with an orientation other than none");
}

}  // namespace urchin::project
