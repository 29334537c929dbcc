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

  [[nodiscard]] std::vector<ItemId> items_of(const RecipeStep& step, const Item* reference) const {
    if (const auto* const number = std::get_if<std::size_t>(&step.item)) return {numbered(*number)->id};
    if (const auto* const name = std::get_if<std::string>(&step.item))
      return {followed_.project.choose(*name).id};
    if (subject_ != no_item) return {subject_};
    std::vector<ItemId> ids;
    for (const auto& item : followed_.project.items) {
      if (item.get() != reference) ids.push_back(item->id);
    }
    if (ids.empty()) throw Error("there is no cloud to take it on");
    return ids;
  }

  void take(const RecipeStep& step) {
    const std::shared_ptr<const Item> reference = reference_of(step);
    for (const ItemId id : items_of(step, reference.get())) {
      const auto item = followed_.project.find(id);
      if (item && !step.fingerprint.empty() && step.fingerprint != fingerprint_of(*item)) {
        throw Error("it names rows of another cloud than " + printable(item->name) +
                    "; save the recipe without hand edits to use it on other clouds");
      }
      Outcome outcome = perform(followed_.project, step.call, {id, reference, step.rows}, context_);
      if (!notes_.empty()) {
        auto noted = std::make_shared<Step>(outcome.step());
        noted->notes.insert(noted->notes.begin(), notes_.begin(), notes_.end());
        outcome.project.steps.back() = std::move(noted);
        notes_.clear();
      }
      if (outcome.step().added != no_item) numbered_.push_back(outcome.step().added);
      followed_.summaries.push_back(std::move(outcome.summary));
      followed_.project = std::move(outcome.project);
    }
  }

  const Recipe& recipe_;
  FollowedRecipe followed_;
  ItemId subject_;
  Context& context_;
  std::vector<ItemId> numbered_;  ///< The inputs, and then what steps have added.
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
