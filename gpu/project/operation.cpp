#include "gpu/project/operation.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "gpu/project/tiled_work.hpp"

namespace urchin::project {

std::unique_ptr<TiledWork> Operation::in_tiles(const TileContext& /*context*/) const {
  throw Error("the operation cannot run in tiles");
}
namespace {

template <class Named>
std::string list_of_names(std::span<const Named> all) {
  std::string names;
  for (const Named& one : all) names += (names.empty() ? "" : ", ") + std::string(one.name);
  return names;
}

}  // namespace

Option option_of(const Parameter& parameter, Relevance relevance) {
  return {.name = parameter.flag,
          .label = parameter.label,
          .help = parameter.help,
          .take = [parameter](std::string_view text) { parameter.parse(text); },
          .parameter = parameter,
          .relevance = relevance};
}

const Declaration& declaration_of(std::string_view name) {
  const auto match = std::ranges::find(catalogue(), name, &Declaration::name);
  if (match == catalogue().end())
    throw Error("there is no operation " + excerpt(name) + "; there are " + list_of_names(catalogue()));
  return *match;
}

std::vector<std::filesystem::path> Call::files() const {
  std::vector<std::filesystem::path> paths;
  for (const Option& option : operation->options()) {
    for (const Argument& argument : arguments) {
      if (option.is_file && argument.name == option.name) paths.emplace_back(argument.text);
    }
  }
  return paths;
}

Arguments moved_arguments(const Step& step, const Transform& transform) {
  Arguments arguments = step.arguments;
  if (transform.is_identity()) return arguments;
  const auto unset = declaration_of(step.operation).make();
  for (const Option& option : unset->options()) {
    for (Argument& argument : arguments) {
      if (argument.name == option.name && option.moved != nullptr)
        argument.text = option.moved(argument.text, transform);
    }
  }
  std::erase_if(arguments, [](const Argument& argument) { return argument.text.empty(); });
  return arguments;
}

Call call_of(std::string_view operation, Arguments arguments) {
  const Declaration& declaration = declaration_of(operation);
  Call call{&declaration, std::move(arguments), declaration.make()};
  const std::vector<Option> options = call.operation->options();
  for (const Argument& argument : call.arguments) {
    const auto option = std::ranges::find(options, argument.name, &Option::name);
    if (option == options.end()) {
      throw Error(std::string(operation) + " has no parameter " + excerpt(argument.name) + "; it has " +
                  (options.empty() ? "none" : list_of_names<Option>(options)));
    }
    if (!option->repeats && std::ranges::count(call.arguments, argument.name, &Argument::name) > 1)
      throw OptionError(option->name, "it takes one value");
    try {
      option->take(argument.text);
    } catch (const Error& error) {
      throw OptionError(option->name, error.what());
    }
  }
  for (const Option& option : options) {
    if (option.required && std::ranges::count(call.arguments, option.name, &Argument::name) == 0)
      throw Error(std::string(operation) + " needs a value for " + std::string(option.name));
  }
  call.operation->validate();
  return call;
}

}  // namespace urchin::project
