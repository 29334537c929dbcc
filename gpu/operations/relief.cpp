#include <algorithm>

#include "gpu/project/command_text.hpp"
#include "gpu/project/option_values.hpp"
#include "gpu/project/relief_fields.hpp"

namespace urchin::project {
namespace {

class Relief : public Operation {
  std::vector<Option> options() override {
    return {{.name = "extra",
             .label = "Fields",
             .help = "Any of slope,dip,dip_direction,roughness; by default all",
             .form = "LIST",
             .take = [this](std::string_view text) { take_names(text); },
             .repeats = true},
            {.name = "up",
             .label = "Up",
             .help = "The vertical; by default 0,0,1",
             .form = "X,Y,Z",
             .take = [this](std::string_view text) { up_ = unit_vector(cloud::parse_up(text)); }}};
  }

  void take_names(std::string_view text) {
    for (const std::string_view name : list_in(text)) {
      if (std::ranges::count(relief_names, name) == 0)
        throw Error(excerpt(name) + " is not one of slope, dip, dip_direction and roughness");
      names_.emplace_back(name);
    }
  }

  void apply(Work& work) const override {
    const std::vector<std::string> names =
        names_.empty() ? std::vector<std::string>(relief_names.begin(), relief_names.end()) : names_;
    if (std::ranges::count(names, "roughness") < std::ssize(names))
      compute_missing_normals(work, {{"up", text_of(Position{up_.x, up_.y, up_.z})}});
    add_relief_fields(names, up_, work);
    work.title = "Measure the relief";
    work.summary["points"] = work.item.kept_rows();
  }

  std::vector<std::string> names_;
  Vec3 up_{0, 0, 1};
};

}  // namespace

Declaration declare_relief() {
  return {.name = "relief",
          .title = "Slope and Roughness",
          .help =
              "Add each point's slope, dip, dip direction and roughness, after computing normals if there "
              "are none",
          .make = make<Relief>,
          .uses_device = true};
}

}  // namespace urchin::project
