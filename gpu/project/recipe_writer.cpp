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
      subjects.insert(step->others.begin(), step->others.end());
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
  for (const ItemId other : step.others) json["with"].push_back(names.number_of(other));
  if (step.reference != no_item && !names.has_one_subject()) {
    json["reference"] = names.number_of(step.reference);
  } else if (const Step& reader = step.reference != no_item ? names.origin_of(step.reference) : step;
             !reader.file.empty()) {
    json["reference"] = json_of_bytes(reader.file.string());
    for (const auto& [name, text] : reader.file_options) json["reference-" + name] = json_of_bytes(text);
  }
  add_parameters(step, edits, json);
  if (!step.rows.empty()) json["rows"] = step.rows.text();
  if (edits == HandEdits::include && !step.fingerprint.empty()) json["fingerprint"] = step.fingerprint;
  return json;
}

}  // namespace

std::string recipe_text(const Project& project, HandEdits edits) {
  // A cloud that was removed, and that nothing else came of, might as well never have been there.
  const auto mattered = [&project](ItemId id) {
    return project.find(id) || std::ranges::any_of(project.steps, [id](const auto& step) {
             if (std::ranges::count(step->others, id) > 0 || (step->item == id && !step->others.empty()))
               return true;
             return step->reference == id || step->added == id ? step->operation != opening
                                                               : step->item == id && step->added != no_item;
           });
  };
  std::vector<std::shared_ptr<const Step>> steps;
  std::ranges::copy_if(project.steps, std::back_inserter(steps),
                       [&](const auto& step) { return mattered(step->item); });
  std::vector<const Step*> taken;
  for (const auto& step : steps) {
    if (step->operation == opening) continue;
    const bool is_by_hand =
        (!step->rows.empty() && !step->rows.is_all()) || declaration_of(step->operation).needs_records;
    if (edits == HandEdits::include || !is_by_hand) taken.push_back(step.get());
  }
  if (taken.empty()) throw Error("the history has no step that a recipe could repeat");
  const CloudNames names(steps, taken);
  std::string text = "{\n  \"steps\": [";
  for (const Step* const step : taken)
    text += (step == taken.front() ? "\n    " : ",\n    ") + json_of_step(*step, names, edits).dump();
  return text + "\n  ]\n}\n";
}

}  // namespace urchin::project
