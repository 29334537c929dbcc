#include <algorithm>

#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

void drop_normals(Item& item) {
  for (const std::string_view axis : cloud::normal_names) {
    if (const Column* const column = item.find(axis)) item.drop(std::string(column->name()));
  }
  item.normals.reset();
  item.normals_transform = {};
  item.flipped = item.chosen = {};
  item.seen_from = cloud::SeenFrom::unknown;
}

class Drop : public Operation {
  std::vector<Option> options() override {
    return {{.name = "field",
             .label = "Fields",
             .help = "A field to drop; nx, ny and nz go together",
             .form = "NAME",
             .take = [this](std::string_view text) { names_.emplace_back(text); },
             .repeats = true,
             .required = true}};
  }

  void apply(Work& work) const override {
    const Item before = work.item;
    Item& item = work.item;
    std::string dropped;
    for (const std::string& name : names_) {
      const Column* const column = before.find(name);
      if (column == nullptr) throw Error("the cloud has no field " + excerpt(name));
      const auto is_this = [&](std::string_view role) { return before.find(role) == column; };
      if (std::ranges::any_of(cloud::position_names, is_this))
        throw Error("a cloud cannot do without its coordinates");
      if (std::ranges::any_of(cloud::normal_names, is_this)) drop_normals(item);
      item.drop(column->name());
      dropped += (dropped.empty() ? "" : ", ") + printable(column->name());
    }
    work.title = "Drop " + dropped;
    work.summary["dropped"] = before.columns.size() - item.columns.size();
    work.findings = {{"dropped", dropped}};
  }

  std::vector<std::string> names_;
};

}  // namespace

Declaration declare_drop() {
  return {.name = "drop",
          .title = "Drop Fields",
          .help = "Remove fields from a cloud",
          .make = make<Drop>,
          .instant = true};
}

}  // namespace urchin::project
