#include "gpu/project/work.hpp"

namespace urchin::project {
namespace {

class Rename : public Operation {
  std::vector<Option> options() override {
    return {{.name = "name",
             .label = "Name",
             .help = "The cloud's new name",
             .form = "TEXT",
             .take = [this](std::string_view text) { name_ = trimmed(text); },
             .required = true}};
  }

  void validate() const override {
    if (name_.empty()) throw Error("a cloud's name cannot be empty");
  }

  void apply(Work& work) const override {
    if (name_ != work.item.name && work.project.unused_name(name_) != name_)
      throw Error("another cloud is called " + excerpt(name_));
    work.title = "Rename " + work.item.name + " to " + name_;
    work.summary["name"] = work.item.name = name_;
  }

  std::string name_;
};

}  // namespace

Declaration declare_rename() {
  return {.name = "rename",
          .title = "Rename",
          .help = "Rename a project's cloud",
          .make = make<Rename>,
          .instant = true};
}

}  // namespace urchin::project
