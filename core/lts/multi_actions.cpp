#include "core/lts/multi_actions.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>

#include <tbb/parallel_for.h>

#include "core/text.hpp"

namespace urchin::lts {
namespace {

/// Any byte beyond ASCII counts as a letter.
bool starts_name(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
         static_cast<std::uint8_t>(byte) >= 0x80;
}

bool continues_name(char byte) { return starts_name(byte) || (byte >= '0' && byte <= '9') || byte == '\''; }

/// The length of the `(...)` that `text` starts with; nothing if it is not closed.
std::optional<std::size_t> length_of_arguments(std::string_view text) {
  std::size_t depth = 0;
  bool is_quoted = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (text[index] == '(') ++depth;
    if (text[index] == ')' && --depth == 0) return index + 1;
  }
  return std::nullopt;
}

/// The length of the `name` or `name(...)` that `text` starts with.
std::optional<std::size_t> length_of_action(std::string_view text) {
  if (text.empty() || !starts_name(text.front())) return std::nullopt;
  const auto name = static_cast<std::size_t>(std::ranges::find_if_not(text, continues_name) - text.begin());
  if (!text.substr(name).starts_with('(')) return name;
  const std::optional<std::size_t> arguments = length_of_arguments(text.substr(name));
  return arguments ? std::optional(name + *arguments) : std::nullopt;
}

/// Nothing unless the label is two or more actions between bars. In other tools' labels, such as
/// `SEND !a|b`, a bar is data.
std::optional<MultiAction> multi_action_in(std::string_view label) {
  if (label.find('|') == std::string_view::npos) return std::nullopt;
  MultiAction found;
  for (bool has_more = true; has_more;) {
    label = trimmed(label);
    const std::optional<std::size_t> length = length_of_action(label);
    if (!length) return std::nullopt;
    found.actions.push_back(label.substr(0, *length));
    label = trimmed(label.substr(*length));
    has_more = label.starts_with('|');
    if (has_more) label.remove_prefix(1);
  }
  if (label.size() > 1 && label.starts_with('@')) found.time = trimmed(label.substr(1));
  if (found.actions.size() < 2 || label.empty() != found.time.empty()) return std::nullopt;
  return found;
}

/// For each label, the least that means the same. Empty if no two do.
std::vector<std::uint32_t> least_synonyms(const std::vector<std::string>& labels) {
  std::vector<std::uint32_t> least(labels.size());
  std::map<MultiAction, std::uint32_t> known;
  bool has_synonyms = false;
  for (std::uint32_t label = 0; label < labels.size(); ++label) {
    std::optional<MultiAction> meaning = multi_action_in(labels[label]);
    if (meaning) std::ranges::sort(meaning->actions);
    least[label] = meaning ? known.try_emplace(std::move(*meaning), label).first->second : label;
    has_synonyms = has_synonyms || least[label] != label;
  }
  if (!has_synonyms) least.clear();
  return least;
}

}  // namespace

MultiAction multi_action_of(std::string_view label) {
  return multi_action_in(label).value_or(MultiAction{{label}});
}

void merge_multi_actions(System& system) {
  const std::vector<std::uint32_t> least = least_synonyms(system.labels);
  if (least.empty()) return;
  // At the least label of each set of synonyms, the one to keep. Going backwards, the earliest use wins.
  std::vector<std::uint32_t> kept = least;
  for (std::size_t index = system.transitions.size(); index-- > 0;)
    kept[least[system.transitions[index].label]] = system.transitions[index].label;

  std::vector<std::string> labels;
  std::vector<std::uint32_t> numbers(least.size());
  for (std::uint32_t label = 0; label < least.size(); ++label) {
    if (kept[least[label]] != label) continue;
    numbers[least[label]] = static_cast<std::uint32_t>(labels.size());
    labels.push_back(std::move(system.labels[label]));
  }
  system.labels = std::move(labels);
  tbb::parallel_for(std::size_t{0}, system.transitions.size(), [&](std::size_t index) {
    std::uint32_t& label = system.transitions[index].label;
    label = numbers[least[label]];
  });
}

}  // namespace urchin::lts
