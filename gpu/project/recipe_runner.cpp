#include <algorithm>
#include <map>

#include "core/project/project_file.hpp"
#include "core/text.hpp"
#include "gpu/project/recipe.hpp"

namespace urchin::project {
namespace {

class RecipeRunner {
 public:
  RecipeRunner(const Recipe& recipe, Project project, ItemId subject, Context& context)
      : recipe_(recipe), followed_{std::move(project), {}}, subject_(subject), context_(context) {
    for (const auto& item : followed_.project.items) numbered_.push_back(item->id);
    subjects_ = subject == no_item ? numbered_ : std::vector{subject};
  }

  FollowedRecipe run() && {
    for (std::size_t index = 0; index < recipe_.steps.size(); ++index) {
      const RecipeStep& step = recipe_.steps[index];
      const std::string place =
          "step " + grouped(index + 1) + ", " + std::string(step.call.declaration->name) + ": ";
      try {
        take(step);
      } catch (const OutOfMemory& error) {
        throw OutOfMemory(place + error.what());
      } catch (const Error& error) {
        throw Error(place + error.what());
      }
    }
    return std::move(followed_);
  }

 private:
  [[nodiscard]] std::shared_ptr<const Item> numbered(std::size_t number) const {
    if (number > numbered_.size())
      throw Error("it is for cloud " + grouped(number) + ", and there " +
                  (numbered_.size() == 1 ? "is " : "are ") + grouped(numbered_.size()));
    auto item = followed_.project.find(numbered_[number - 1]);
    if (!item) throw Error("cloud " + grouped(number) + " has been removed");
    return item;
  }

  std::shared_ptr<const Item> reference_of(const RecipeStep& step) {
    if (const auto* const number = std::get_if<std::size_t>(&step.reference)) return numbered(*number);
    const auto* const name = std::get_if<std::string>(&step.reference);
    if (name == nullptr) return nullptr;
    const std::filesystem::path path = recipe_.folder / *name;
    std::error_code unreachable;
    const bool is_file = std::filesystem::exists(path, unreachable);
    if (auto item = followed_.project.find(*name)) {
      // An input may happen to have the name of the file that all are compared with.
      if (item->id != subject_ && followed_.project.items.size() > 1) return item;
      if (!is_file) throw Error("its reference, " + excerpt(*name) + ", is the very cloud that it works on");
    }
    if (!is_file)
      throw Error("its reference, " + excerpt(*name) + ", is neither one of the clouds nor a file");
    Progress& progress = context_.progress;
    Notes own;
    const SavedProject saved =
        progress.stage("read", [&] { return read_as_project(path, step.reference_reading, progress, own); });
    for (const std::string& note : own) notes_.push_back(printable(*name) + ": " + note);
    return about_file(path, [&] {
      return outside_project(saved.project.choose(step.reference_item, "reference-item"), path);
    });
  }

  [[nodiscard]] ItemId id_of(const CloudName& name) const {
    const auto* const number = std::get_if<std::size_t>(&name);
    return number != nullptr ? numbered(*number)->id
                             : followed_.project.choose(std::get<std::string>(name)).id;
  }

  [[nodiscard]] std::vector<ItemId> items_of(const RecipeStep& step, const Item* reference) const {
    if (step.item != CloudName()) return {id_of(step.item)};
    std::vector<ItemId> ids;
    std::ranges::copy_if(subjects_, std::back_inserter(ids), [&](ItemId id) {
      return subject_ != no_item ||
             (followed_.project.find(id) && followed_.project.find(id).get() != reference);
    });
    if (ids.empty()) throw Error("there is no cloud to take it on");
    return ids;
  }

  /// One for each time that the step is to be taken.
  [[nodiscard]] std::vector<Operands> operands_of(const RecipeStep& step) {
    const std::shared_ptr<const Item> reference = reference_of(step);
    std::vector<Operands> all;
    for (const ItemId id : items_of(step, reference.get())) {
      if (all.empty() || !step.call.declaration->takes_several) {
        all.push_back({id, reference, step.rows});
      } else if (!step.others) {
        all.front().others.push_back(id);
      }
    }
    for (const CloudName& name : step.others.value_or(std::vector<CloudName>()))
      all.front().others.push_back(id_of(name));
    return all;
  }

  void follow_result(const Declaration& declaration, const Operands& operands, ItemId added) {
    numbered_.push_back(added);
    const auto replaced =
        declaration.adds_result
            ? std::erase_if(subjects_,
                            [&](ItemId id) { return std::ranges::count(operands.items(), id) > 0; })
            : 0;
    if (replaced > 0 || subject_ == no_item) subjects_.push_back(added);
  }

  void take(const RecipeStep& step) {
    for (const Operands& operands : operands_of(step)) {
      const auto item = followed_.project.find(operands.item);
      if (item && !step.fingerprint.empty() && step.fingerprint != fingerprint_of(*item)) {
        throw Error("it names rows of another cloud than " + printable(item->name) +
                    "; save the recipe without hand edits to use it on other clouds");
      }
      Outcome outcome = perform(followed_.project, step.call, operands, context_);
      if (!notes_.empty()) {
        auto noted = std::make_shared<Step>(outcome.step());
        noted->notes.insert(noted->notes.begin(), notes_.begin(), notes_.end());
        outcome.project.steps.back() = std::move(noted);
        notes_.clear();
      }
      if (outcome.step().added != no_item)
        follow_result(*step.call.declaration, operands, outcome.step().added);
      followed_.summaries.push_back(std::move(outcome.summary));
      followed_.project = std::move(outcome.project);
    }
  }

  const Recipe& recipe_;
  FollowedRecipe followed_;
  ItemId subject_;
  Context& context_;
  std::vector<ItemId> numbered_;  ///< The inputs, and then what steps have added.
  std::vector<ItemId> subjects_;  ///< For the steps that name none.
  Notes notes_;                   ///< On a reference that has just been read.
};

}  // namespace

void Recipe::prepare(Progress& progress) const {
  for (const RecipeStep& step : steps) step.call.operation->prepare(progress);
}

std::vector<std::filesystem::path> Recipe::files() const {
  std::vector<std::filesystem::path> paths;
  for (const RecipeStep& step : steps) {
    std::ranges::move(step.call.files(), std::back_inserter(paths));
    if (const auto* const name = std::get_if<std::string>(&step.reference)) paths.push_back(folder / *name);
  }
  return paths;
}

bool Recipe::any(bool Declaration::* property) const {
  return std::ranges::any_of(steps,
                             [property](const RecipeStep& step) { return step.call.declaration->*property; });
}

FollowedRecipe follow(const Recipe& recipe, Project project, ItemId subject, Context& context) {
  return RecipeRunner(recipe, std::move(project), subject, context).run();
}

}  // namespace urchin::project
