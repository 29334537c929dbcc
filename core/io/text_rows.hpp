#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/io/columns.hpp"
#include "core/io/text_lines.hpp"
#include "core/progress.hpp"

namespace urchin {

[[nodiscard]] bool is_blank_line(std::string_view line);

/// A run of lines that each hold a row, counted first so that they can be parsed in parallel,
/// straight into their places.
class TextRows {
 public:
  using Skip = bool (*)(std::string_view line);
  /// `at` is there to fail with, which names the line.
  using Parse = std::function<void(const TextLines& at, std::string_view line, std::size_t row)>;

  /// Takes up to `most` rows from `lines`, passing over the lines that `skip` accepts.
  TextRows(TextLines& lines, std::size_t most, Skip skip, const Progress& progress);

  [[nodiscard]] std::size_t count() const { return count_; }

  /// Throws about the shortest row if it cannot hold this many values, before memory is taken for them.
  void require_values(std::size_t values) const;

  /// If rows fail, the first one's error is thrown.
  void parse(const Progress& progress, const Parse& parse_row) const;

 private:
  Skip skip_;
  std::size_t count_ = 0;
  std::vector<TextLines> pieces_;
  TextLines shortest_at_;
  std::string_view shortest_;
};

/// Takes the next word of `line` as a value of `type` for the field `name`, or fails.
void take_value(const TextLines& at, std::string_view& line, ScalarType type, std::string_view name,
                void* target);

/// Reads rows of exactly one blank-separated word for each column.
void read_word_rows(const TextRows& rows, std::span<const Column> columns, const Progress& progress);

}  // namespace urchin
