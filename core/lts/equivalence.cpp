#include "core/lts/equivalence.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/lts/multi_actions.hpp"
#include "core/text.hpp"

namespace urchin::lts {
namespace {

constexpr std::array<Choice, 4> equivalence_names{{{"strong", "Strong"},
                                                   {"branching", "Branching"},
                                                   {"divergence-branching", "Branching, with divergence"},
                                                   {"weak", "Weak"}}};

/// Data follows a name as in `send(1)`, `SEND !1` or `send @ 2`.
bool is_named(std::string_view action, std::string_view name) {
  if (!action.starts_with(name)) return false;
  const std::string_view rest = trimmed(action.substr(name.size()));
  return rest.empty() ||
         (!name.empty() && std::string_view("(!?@").find(rest.front()) != std::string_view::npos);
}

/// What is left of a label without the hidden actions.
std::string visible_part(std::string_view label, std::span<const std::string> names,
                         const std::string& internal) {
  const auto is_hidden = [&](std::string_view action) {
    return is_internal(action) ||
           std::ranges::any_of(names, [&](const std::string& name) { return is_named(action, name); });
  };
  const auto [actions, time] = multi_action_of(label);
  if (std::ranges::count(names, label) > 0 || std::ranges::all_of(actions, is_hidden)) return internal;
  if (std::ranges::none_of(actions, is_hidden)) return std::string(label);
  std::string left;
  for (const std::string_view action : actions) {
    if (!is_hidden(action)) left.append(left.empty() ? "" : "|").append(action);
  }
  return time.empty() ? left : left.append(" @ ").append(time);
}

}  // namespace

const Choice& name_of(Equivalence equivalence) {
  return equivalence_names.at(static_cast<std::size_t>(equivalence));
}

Parameter equivalence_parameter(Equivalence& equivalence) {
  return bind_parameter(equivalence, "equivalence", "Bisimilarity",
                        "Which states count as the same. All but strong take i and tau for internal steps",
                        Choices(equivalence_names.begin(), equivalence_names.end()));
}

std::uint32_t internal_label(const System& system, Equivalence equivalence) {
  if (equivalence == Equivalence::strong) return no_label;
  for (const char* const text : {"tau", "i"}) {
    const auto found = std::ranges::find(system.labels, text);
    if (found != system.labels.end()) return static_cast<std::uint32_t>(found - system.labels.begin());
  }
  return no_label;
}

std::vector<std::string> action_names(std::string_view list) {
  std::vector<std::string> names;
  int depth = 0;
  for (std::size_t end = 0, first = 0; end <= list.size(); ++end) {
    if (end < list.size() && (list[end] != ',' || depth > 0)) {
      depth += static_cast<int>(list[end] == '(') - static_cast<int>(list[end] == ')');
      continue;
    }
    std::string_view name = trimmed(list.substr(first, end - first));
    if (name.size() > 2 && name.starts_with('"') && name.ends_with('"'))
      name = name.substr(1, name.size() - 2);
    if (!name.empty()) names.emplace_back(name);
    first = end + 1;
  }
  return names;
}

bool has_action(std::string_view label, std::string_view name) {
  return label == name ||
         std::ranges::any_of(multi_action_of(label).actions,
                             [name](std::string_view action) { return is_named(action, name); });
}

void hide(std::span<System* const> systems, std::span<const std::string> names) {
  if (names.empty()) return;
  const auto occurs = [&](std::string_view name) {
    return std::ranges::any_of(systems, [name](const System* system) {
      return std::ranges::any_of(system->labels,
                                 [name](const std::string& label) { return has_action(label, name); });
    });
  };
  for (const std::string& name : names) {
    if (!is_internal(name) && !occurs(name)) throw Error("there is no action " + excerpt(name) + " to hide");
  }
  const std::string internal = occurs("i") && !occurs("tau") ? "i" : "tau";
  for (System* const system : systems) {
    for (std::string& label : system->labels) label = visible_part(label, names, internal);
    system->sort_labels();
    merge_multi_actions(*system);
  }
}

}  // namespace urchin::lts
