#include <algorithm>
#include <set>

#include "core/io/numbers.hpp"
#include "gpu/project/recipe.hpp"

namespace urchin::project {
namespace {

/// How the steps of one project name their clouds.
class CloudNames {
 public:
  explicit CloudNames(const std::vector<std::shared_ptr<const Step>>& all,
                      const std::vector<const Step*>& taken) {
    for (const auto& step : all) {
      if (step->operation == opening) numbered_.push_back(step.get());
    }
    std::set<ItemId> subjects;
    for (const Step* const step : taken) {
      subjects.insert(step->item);
      if (step->added != no_item) numbered_.push_back(step);
    }
    has_one_subject_ =
        subjects.size() == 1 && std::ranges::none_of(taken, [&](const Step* step) {
          return step->added != no_item || subjects.contains(step->reference) ||
                 (step->reference != no_item && !origin_of(step->reference).file.is_absolute());
        });
  }

  /// Then the recipe is for any one cloud: it names none, and its references are files.
  [[nodiscard]] bool has_one_subject() const { return has_one_subject_; }

  [[nodiscard]] std::size_t number_of(ItemId id) const {
    const auto match = std::ranges::find(numbered_, id, &Step::added);
    if (match == numbered_.end()) throw Error("the history does not tell where one of its clouds came from");
    return static_cast<std::size_t>(match - numbered_.begin()) + 1;
  }

  [[nodiscard]] const Step& origin_of(ItemId id) const { return *numbered_[number_of(id) - 1]; }

 private:
  std::vector<const Step*> numbered_;  ///< The steps that added clouds: from files first, as `follow` counts.
  bool has_one_subject_ = false;
};

void add_parameters(const Step& step, HandEdits edits, Json& json) {
  const auto unset = declaration_of(step.operation).make();
  for (const Option& option : unset->options()) {
    if (option.names_rows && edits == HandEdits::leave_out) continue;
    for (const Argument& argument : step.arguments) {
      if (argument.name != option.name) continue;
      const auto number = option.parameter ? parse_count(argument.text) : std::nullopt;
      const Json value = number ? Json(*number) : json_of_bytes(argument.text);
      if (option.repeats) {
        json[argument.name].push_back(value);
      } else {
        json[argument.name] = value;
      }
    }
  }
}

Json json_of_step(const Step& step, const CloudNames& names, HandEdits edits) {
  Json json{{"operation", step.operation}};
  if (!names.has_one_subject()) json["item"] = names.number_of(step.item);
  if (step.reference != no_item) {
    json["reference"] = names.has_one_subject() ? json_of_bytes(names.origin_of(step.reference).file.string())
                                                : Json(names.number_of(step.reference));
  } else if (!step.file.empty()) {
    json["reference"] = json_of_bytes(step.file.string());
  }
  add_parameters(step, edits, json);
  if (!step.rows.empty()) json["rows"] = step.rows.text();
  if (edits == HandEdits::include && !step.fingerprint.empty()) json["fingerprint"] = step.fingerprint;
  return json;
}

}  // namespace

std::string recipe_text(const Project& project, HandEdits edits) {
  std::vector<const Step*> taken;
  for (const auto& step : project.steps) {
    if (step->operation != opening && (edits == HandEdits::include || step->rows.empty()))
      taken.push_back(step.get());
  }
  if (taken.empty()) throw Error("the history has no step that a recipe could repeat");
  const CloudNames names(project.steps, taken);
  std::string text = "{\n  \"steps\": [";
  for (const Step* const step : taken)
    text += (step == taken.front() ? "\n    " : ",\n    ") + json_of_step(*step, names, edits).dump();
  return text + "\n  ]\n}\n";
}

}  // namespace urchin::project
