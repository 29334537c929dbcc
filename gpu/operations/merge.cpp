#include "core/cloud/merging.hpp"
#include "core/project/export.hpp"
#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

class Merge : public Operation {
  void apply(Work& work) const override {
    if (work.others.empty()) throw Error("merging needs at least two clouds");
    Progress& progress = work.context.progress;
    cloud::PointCloud whole = progress.stage("merge", [&] {
      std::vector<cloud::NamedCloud> clouds;
      for (const Item* const item : work.items()) {
        Notes own;
        if (item->kept_rows() == 0)
          throw Error("every point of " + printable(item->name) + " has been deleted");
        clouds.push_back({item->name, exported_cloud(*item, progress, own)});
        for (const std::string& note : own) work.notes.push_back(printable(item->name) + ": " + note);
      }
      return cloud::merged(std::move(clouds), work.notes);
    });
    const auto sensors = static_cast<std::size_t>(
        std::ranges::count_if(whole.scans, [](const cloud::Scan& scan) { return scan.sensor.has_value(); }));
    work.title = "Merge " + counted(work.others.size() + 1, "cloud");
    work.summary = {{"clouds", work.others.size() + 1}, {"points", whole.size()}, {"sensors", sensors}};
    work.findings = {{"points", grouped(whole.size())}, {"sensors", grouped(sensors)}};
    work.added = item_made_of(work.item, std::move(whole), "merged");
  }
};

}  // namespace

Declaration declare_merge() {
  return {.name = "merge",
          .title = "Merge",
          .help = "Join several clouds into one, with all their fields and each scan's sensor",
          .make = make<Merge>,
          .takes_several = true,
          .adds_result = true};
}

}  // namespace urchin::project
