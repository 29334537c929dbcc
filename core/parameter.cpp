#include "core/parameter.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin {

std::string Parameter::text() const {
  if (const auto* choices = std::get_if<Choices>(&domain))
    return std::string(choices->at(static_cast<std::size_t>(get())).word);
  const bool automatic = std::get<IntegerRange>(domain).may_be_automatic && get() == IntegerRange::automatic;
  return automatic ? "auto" : std::to_string(get());
}

std::string Parameter::spelling() const {
  if (const auto* range = std::get_if<IntegerRange>(&domain))
    return std::format("{}{}..{}", range->may_be_automatic ? "auto|" : "", range->minimum, range->maximum);
  std::string all;
  for (const Choice& choice : std::get<Choices>(domain))
    all += (all.empty() ? "" : "|") + std::string(choice.word);
  return all;
}

void Parameter::parse(std::string_view word) const {
  if (const auto* choices = std::get_if<Choices>(&domain)) {
    const auto match = std::ranges::find(*choices, word, &Choice::word);
    if (match == choices->end()) throw Error(excerpt(word) + " is not one of " + spelling());
    set(static_cast<int>(match - choices->begin()));
    return;
  }
  const auto& range = std::get<IntegerRange>(domain);
  const auto value = parse_count(word);
  if (range.may_be_automatic && word == "auto") {
    set(IntegerRange::automatic);
  } else if (value && std::cmp_greater_equal(*value, range.minimum) &&
             std::cmp_less_equal(*value, range.maximum)) {
    set(static_cast<int>(*value));
  } else {
    throw Error(std::format("{} is not a whole number from {} to {}{}", excerpt(word), range.minimum,
                            range.maximum, range.may_be_automatic ? ", nor auto" : ""));
  }
}

Parameter backend_parameter(BackendChoice& choice) {
  return bind_parameter(choice, "backend", "Run on",
                        "Where to compute; auto takes an NVIDIA card if there is one, else the CPU",
                        Choices{{"auto", "Best available"}, {"cuda", "NVIDIA card"}, {"cpu", "CPU"}});
}

}  // namespace urchin
