#include "core/lts/formula.hpp"

#include <format>

#include "core/lts/writers.hpp"

namespace urchin::lts {
namespace {

/// In quotes, if it could be taken for part of a formula.
std::string action_text(const std::string& label) {
  const std::string text = spelt_out(label, true);
  const bool is_plain = !text.empty() && text.find_first_of("<>.*!&\"") == std::string::npos &&
                        text.find(' ') >= text.find('(');
  return is_plain ? text : '"' + text + '"';
}

// NOLINTBEGIN(misc-no-recursion): a formula's depth is limited
std::string conjunction(std::span<const Formula> formulas, Equivalence equivalence) {
  std::string text;
  for (const Formula& formula : formulas)
    text += (text.empty() ? "" : " && ") + text_of(formula, equivalence);
  if (formulas.empty()) return "true";
  return formulas.size() > 1 ? '(' + text + ')' : text;
}

}  // namespace

std::string text_of(const Formula& formula, Equivalence equivalence) {
  const std::string after = conjunction(formula.after, equivalence);
  const std::string before = formula.before.empty() ? "" : conjunction(formula.before, equivalence) + " && ";
  if (formula.kind == Formula::Kind::negation) return '!' + after;
  if (formula.kind == Formula::Kind::divergence) return std::format("<tau*>(nu X.({}<tau>X))", before);
  const std::string action = action_text(formula.label);
  if (equivalence == Equivalence::strong) return std::format("<{}>{}", action, after);
  if (is_internal(formula.label))
    return before.empty() ? "<tau*>" + after : std::format("<tau*>({0}({1} || <tau>{1}))", before, after);
  if (!before.empty()) return std::format("<tau*>({}<{}>{})", before, action, after);
  const bool goes_on = equivalence == Equivalence::weak && !formula.after.empty();
  return std::format("<tau*.{}{}>{}", action, goes_on ? ".tau*" : "", after);
}
// NOLINTEND(misc-no-recursion)

std::string text_of(std::span<const std::string> trace, Equivalence equivalence) {
  std::string steps;
  for (const std::string& label : trace)
    steps.append(steps.empty() ? "" : ".")
        .append(equivalence == Equivalence::strong ? "" : "tau*.")
        .append(action_text(label));
  return '<' + steps + ">true";
}

}  // namespace urchin::lts
