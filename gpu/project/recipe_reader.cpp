#include <algorithm>

#include "core/io/input_file.hpp"
#include "core/io/text_encoding.hpp"
#include "core/text.hpp"
#include "gpu/project/recipe.hpp"

namespace urchin::project {
namespace {

constexpr std::size_t largest_recipe = std::size_t{256} << 20U;

bool is_list_of_numbers(const Json& value) {
  return value.is_array() && !value.empty() && std::ranges::all_of(value, &Json::is_number);
}

/// As the command line spells it: [0, 0, 1] gives "0,0,1", and so do rows of a matrix.
std::string text_of_value(const Json& value) {  // NOLINT(misc-no-recursion): `parse_json` bounds the depth
  if (value.is_string() || (value.is_object() && value.contains("hex"))) return bytes_of_json(value);
  if (value.is_number_float() && std::abs(value.get<double>()) < 1e9 && value == value.get<int>())
    return std::to_string(value.get<int>());
  if (value.is_number()) return value.dump();
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (!value.is_array() || value.empty())
    throw Error(excerpt(value.dump()) + " is not a number, a text or a list of them");
  std::string text;
  for (const Json& part : value) text += (text.empty() ? "" : ",") + text_of_value(part);
  return text;
}

CloudName cloud_name_of(const Json& value) {
  if (value.is_number_unsigned() && value > 0) return value.get<std::size_t>();
  if (value.is_object() || (value.is_string() && !value.get<std::string>().empty()))
    return bytes_of_json(value);
  throw Error(excerpt(value.dump()) + " is neither a cloud's name nor its number, counted from 1");
}

std::string flag_of(std::string key) {
  std::ranges::replace(key, '_', '-');
  return key;
}

/// Says whether the key is one that steps have besides their operations' options.
bool take_operand(const std::string& key, const Json& value, const Declaration& declaration,
                  RecipeStep& step) {
  for (const cloud::ReadOption& option : cloud::read_options()) {
    if (!declaration.takes_reference || key != "reference-" + std::string(option.name)) continue;
    option.take(step.reference_reading, text_of_value(value));
    return true;
  }
  if (key == "item") {
    step.item = cloud_name_of(value);
  } else if (key == "with" && declaration.takes_several) {
    std::ranges::transform(value.is_array() ? value : Json::array({value}),
                           std::back_inserter(step.others.emplace()), cloud_name_of);
  } else if (key == "reference" && declaration.takes_reference) {
    step.reference = cloud_name_of(value);
  } else if (key == "reference-item" && declaration.takes_reference) {
    step.reference_item = text_of_value(value);
  } else if (key == "rows" && declaration.takes_rows) {
    step.rows = RowSet::parse(text_of_value(value));
  } else if (key == "fingerprint") {
    step.fingerprint = text_of_value(value);
  } else {
    return key == "operation";
  }
  return true;
}

void add_arguments(const std::vector<Option>& options, std::string name, const Json& value,
                   const std::filesystem::path& folder, Arguments& arguments) {
  const std::string flag = flag_of(name);
  const auto option = std::ranges::find(options, flag, &Option::name);
  if (option == options.end()) {
    arguments.push_back({std::move(name), {}});  // for `call_of` to refuse
    return;
  }
  if (value.is_null()) return;
  const bool has_several = option->repeats && value.is_array() && !is_list_of_numbers(value);
  for (const Json& one : has_several ? value : Json::array({value})) {
    const std::string text = text_of_value(one);
    arguments.push_back({flag, option->is_file ? (folder / text).string() : text});
  }
}

RecipeStep step_of(const Json& json, const std::filesystem::path& folder) {
  if (!json.is_object() || !json.value("operation", Json()).is_string())
    throw Error(R"(it names no "operation", as {"operation": "normals"} does)");
  const Declaration& declaration = declaration_of(json["operation"].get<std::string>());
  const auto unset = declaration.make();
  const std::vector<Option> options = unset->options();
  RecipeStep step{};
  Arguments arguments;
  for (const auto& [key, value] : json.items()) {
    try {
      if (!take_operand(flag_of(key), value, declaration, step))
        add_arguments(options, key, value, folder, arguments);
    } catch (const Error& error) {
      throw Error(key + ": " + error.what());
    }
  }
  step.call = call_of(declaration.name, std::move(arguments));
  if (declaration.takes_reference && step.reference == CloudName())
    throw Error(std::string(declaration.name) +
                R"( needs a "reference": a cloud's name or number, or a file)");
  if (declaration.takes_rows && step.rows.empty())
    throw Error(std::string(declaration.name) + R"( needs "rows", as in "0-99,150")");
  return step;
}

const Json& steps_in(const Json& document) {
  if (!document.is_object() || !document.contains("steps") || !document["steps"].is_array())
    throw Error(R"(a recipe is an object with a list of steps, as in {"steps": [{"operation": "normals"}]})");
  if (document.value("version", Json(1)) != 1)
    throw Error("the recipe is of version " + excerpt(document["version"].dump()) +
                ", and this Urchin follows version 1");
  for (const auto& [key, value] : document.items()) {
    if (key != "steps" && key != "version")
      throw Error("a recipe has no key " + excerpt(key) + "; it has steps and version");
  }
  if (document["steps"].empty()) throw Error("the recipe has no steps");
  return document["steps"];
}

}  // namespace

Recipe parse_recipe(std::string_view text, const std::filesystem::path& folder) {
  const std::optional<std::string> decoded = decode_utf16(text);
  const Json document = parse_json(decoded ? *decoded : text);
  Recipe recipe{.folder = folder};
  for (const Json& json : steps_in(document)) {
    const std::string place = "step " + grouped(recipe.steps.size() + 1) + ": ";
    try {
      recipe.steps.push_back(step_of(json, folder));
    } catch (const OptionError& error) {
      throw Error(place + std::string(error.option) + ": " + error.what());
    } catch (const Error& error) {
      throw Error(place + error.what());
    } catch (const Json::exception& error) {
      throw Error(place + cause_of(error));
    }
  }
  return recipe;
}

Recipe read_recipe(const std::filesystem::path& path) {
  return about_file(path, [&] {
    if (InputFile(path).size() > largest_recipe)
      throw Error("a recipe may have " + byte_size(largest_recipe) + " at most");
    const RawVector<char> text = read_file(path, Progress());
    return parse_recipe({text.data(), text.size()}, path.parent_path());
  });
}

}  // namespace urchin::project
