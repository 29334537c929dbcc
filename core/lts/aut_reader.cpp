#include "core/lts/aut_reader.hpp"

#include <algorithm>
#include <format>
#include <mutex>
#include <optional>
#include <unordered_map>

#include <tbb/enumerable_thread_specific.h>

#include "core/error.hpp"
#include "core/io/input_file.hpp"
#include "core/io/numbers.hpp"
#include "core/io/text_encoding.hpp"
#include "core/io/text_rows.hpp"
#include "core/lts/multi_actions.hpp"
#include "core/text.hpp"

namespace urchin::lts {
namespace {

struct Triple {
  std::string_view first;
  std::string_view middle;
  std::string_view last;
};

/// "(first, middle, last)", where only the middle may hold commas.
std::optional<Triple> triple_in(std::string_view text) {
  text = trimmed(text);
  if (!text.starts_with('(') || !text.ends_with(')')) return std::nullopt;
  text = text.substr(1, text.size() - 2);
  const std::size_t before = text.find(',');
  const std::size_t after = text.rfind(',');
  if (before == after) return std::nullopt;
  return Triple{trimmed(text.substr(0, before)), trimmed(text.substr(before + 1, after - before - 1)),
                trimmed(text.substr(after + 1))};
}

/// Digits too many to hold give the largest number.
std::size_t number_in(const TextLines& at, std::string_view text, std::string_view what) {
  if (const auto number = parse_count(text)) return *number;
  if (!text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos) return SIZE_MAX;
  const bool is_distribution = text.find('/') != std::string_view::npos && words(text).size() >= 3;
  at.fail(std::format("the {} is {}, {}", what, excerpt(text),
                      is_distribution ? "a probability distribution, and probabilistic systems cannot be read"
                                      : "which is not a whole number of 0 or more"));
}

std::uint32_t state_in(const TextLines& at, std::string_view text, std::string_view what,
                       std::size_t states) {
  const std::size_t state = number_in(at, text, what);
  if (state >= states)
    at.fail(std::format("the {} {} is out of range: the header has {}, numbered from 0", what, excerpt(text),
                        counted(states, "state")));
  return static_cast<std::uint32_t>(state);
}

std::size_t declared_count(const TextLines& at, std::string_view text, const std::string& what) {
  const std::size_t count = number_in(at, text, "number of " + what);
  if (count > largest_count)
    at.fail(std::format("the header promises {} {}, and the limit is {}", excerpt(text), what,
                        grouped(largest_count)));
  return count;
}

std::string_view label_in(const TextLines& at, std::string_view text) {
  if (text.empty()) at.fail("the label is missing");
  if (!text.starts_with('"')) return text;
  if (text.size() < 2 || !text.ends_with('"'))
    at.fail("the label starts with a quote, and lacks its closing quote");
  return text.substr(1, text.size() - 2);
}

/// Numbers labels as threads meet them.
class LabelNumbers {
 public:
  std::uint32_t operator()(std::string_view label) {
    Numbers& known = known_.local();
    if (const auto found = known.find(label); found != known.end()) return found->second;
    const std::scoped_lock alone(mutex_);
    const std::uint32_t number = all_.try_emplace(label, all_.size()).first->second;
    if (known.size() < most_known) known.emplace(label, number);
    return number;
  }

  [[nodiscard]] std::vector<std::string> labels() const {
    std::vector<std::string> texts(all_.size());
    for (const auto& [label, number] : all_) texts[number] = label;
    return texts;
  }

 private:
  using Numbers = std::unordered_map<std::string_view, std::uint32_t>;
  static constexpr std::size_t most_known = 1U << 16U;

  tbb::enumerable_thread_specific<Numbers> known_;
  std::mutex mutex_;
  Numbers all_;
};

std::optional<std::string_view> next_filled(TextLines& lines) {
  auto line = lines.next();
  while (line && is_blank_line(*line)) line = lines.next();
  return line;
}

}  // namespace

System parse_aut(std::string_view bytes, const Progress& progress) {
  if (bytes.starts_with("\x1F\x8B")) throw Error("line 1: the file is compressed with gzip; unpack it first");
  const std::optional<std::string> decoded = decode_utf16(bytes);
  TextLines lines(decoded ? std::string_view(*decoded) : bytes);
  const std::string_view first = trimmed(next_filled(lines).value_or(""));
  if (first.empty())
    throw Error("line 1: the file is empty, and should start with des (initial, transitions, states)");
  const auto header = first.starts_with("des") ? triple_in(first.substr(3)) : std::nullopt;
  if (!header) lines.fail(excerpt(first) + " is not a header of the form des (initial, transitions, states)");
  const TextLines at_header = lines;
  const std::size_t declared = declared_count(lines, header->middle, "transitions");
  System system{static_cast<std::uint32_t>(declared_count(lines, header->last, "states"))};
  if (system.states > 0 || header->first != "0")
    system.initial = state_in(lines, header->first, "initial state", system.states);

  const TextRows rows(lines, declared, is_blank_line, progress);
  system.transitions.resize(rows.count());
  LabelNumbers numbers;
  rows.parse(progress, [&](const TextLines& at, std::string_view line, std::size_t row) {
    const auto parts = triple_in(line);
    if (!parts) at.fail(excerpt(line) + " is not a transition of the form (source, label, target)");
    system.transitions[row] = {state_in(at, parts->first, "source", system.states),
                               numbers(label_in(at, parts->middle)),
                               state_in(at, parts->last, "target", system.states)};
  });
  if (rows.count() < declared) {
    at_header.fail(std::format("the header promises {}, and the file ends after {}, at line {}",
                               counted(declared, "transition"), grouped(rows.count()), lines.number()));
  }
  if (const auto more = next_filled(lines))
    lines.fail(excerpt(*more) + " follows the " + counted(declared, "transition") +
               " that the header promises");
  system.labels = numbers.labels();
  system.sort_labels();
  merge_multi_actions(system);
  return system;
}

System read_aut(const std::filesystem::path& path, const Progress& progress) {
  return about_file(path, [&] {
    const RawVector<char> bytes = read_file(path, progress);
    return parse_aut({bytes.data(), bytes.size()}, progress);
  });
}

}  // namespace urchin::lts
