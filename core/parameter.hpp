#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace urchin {

struct IntegerRange {
  /// The value that leaves the choice to the job.
  static constexpr int automatic = 0;

  int minimum = 0;
  int maximum = 0;
  bool may_be_automatic = false;  ///< Then the minimum is above zero.
};

/// One value of an enumeration: its word on the command line and its label in the window.
struct Choice {
  std::string_view word;
  std::string_view label;
};

/// The choices of an enumeration, in the order of its values.
using Choices = std::vector<Choice>;

/// An option of a job, declared once for the command line and the window, and bound to the
/// variable that holds it. The variable's initial value is the default.
struct Parameter {
  std::string_view flag;
  std::string_view label;
  std::string_view help;
  std::variant<IntegerRange, Choices> domain;
  std::function<int()> get;
  std::function<void(int)> set;

  /// The current value, as the command line spells it.
  [[nodiscard]] std::string text() const;
  /// The values that it takes: "auto|3..128", "float|double".
  [[nodiscard]] std::string spelling() const;
  /// Sets the variable from such a text. Throws an Error that says what was expected.
  void parse(std::string_view word) const;
};

/// Completes a declaration with access to `variable`, which must outlive the result.
template <class Value>
[[nodiscard]] Parameter bind_parameter(Value& variable, std::string_view flag, std::string_view label,
                                       std::string_view help,
                                       const std::variant<IntegerRange, Choices>& domain) {
  return {.flag = flag,
          .label = label,
          .help = help,
          .domain = domain,
          .get = [&variable] { return static_cast<int>(variable); },
          .set = [&variable](int value) { variable = static_cast<Value>(value); }};
}

/// Where the user wants jobs to run.
enum class BackendChoice : std::uint8_t { automatic, cuda, cpu };

[[nodiscard]] Parameter backend_parameter(BackendChoice& choice);

}  // namespace urchin
