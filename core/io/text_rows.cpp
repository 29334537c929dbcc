#include "core/io/text_rows.hpp"

#include <algorithm>
#include <exception>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin {
namespace {

constexpr std::size_t text_piece_rows = 4096;

}  // namespace

bool is_blank_line(std::string_view line) { return std::ranges::all_of(line, is_blank); }

TextRows::TextRows(TextLines& lines, std::size_t most, Skip skip, const Progress& progress)
    : skip_(skip), shortest_at_(lines) {
  while (count_ < most) {
    if (count_ == pieces_.size() * text_piece_rows) {
      progress.throw_if_cancelled();
      pieces_.push_back(lines);
    }
    const auto line = lines.next();
    if (!line) break;
    if (skip(*line)) continue;
    if (count_++ == 0 || line->size() < shortest_.size()) {
      shortest_ = *line;
      shortest_at_ = lines;
    }
  }
}

void TextRows::require_values(std::size_t values) const {
  if (count_ > 0 && shortest_.size() + 1 < values)
    shortest_at_.fail(excerpt(shortest_) + " is too short for " + counted(values, "value"));
}

void TextRows::parse(const Progress& progress, const Parse& parse_row) const {
  constexpr std::size_t batch = 128;
  std::vector<std::exception_ptr> failures(batch);
  const auto parse_piece = [&](std::size_t piece) {
    TextLines lines = pieces_[piece];
    const std::size_t end = std::min((piece + 1) * text_piece_rows, count_);
    try {
      for (std::size_t row = piece * text_piece_rows; row < end;) {
        const std::string_view line = lines.next().value_or("");
        if (!skip_(line)) parse_row(lines, line, row++);
      }
    } catch (const Error&) {
      failures[piece % batch] = std::current_exception();
    }
  };
  for (std::size_t first = 0; first < pieces_.size(); first += batch) {
    progress.advance(first, pieces_.size());
    tbb::parallel_for(first, std::min(first + batch, pieces_.size()), parse_piece);
    for (const std::exception_ptr& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
  }
}

void take_value(const TextLines& at, std::string_view& line, ScalarType type, std::string_view name,
                void* target) {
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
  const std::size_t length = parse_leading_real(type, line, target);
  if (length > 0 && (length == line.size() || is_blank(line[length]))) {
    line.remove_prefix(length);
    return;
  }
  const std::string_view word = take_word(line);
  if (word.empty()) at.fail("no value for " + excerpt(name));
  if (!parse_value(type, word, target))
    at.fail(excerpt(word) + " is not a valid " + std::string(name_of(type)) + " for " + excerpt(name));
}

void read_word_rows(const TextRows& rows, std::span<const Column> columns, const Progress& progress) {
  rows.parse(progress, [columns](const TextLines& at, std::string_view line, std::size_t row) {
    for (const Column& column : columns) take_value(at, line, column.type, column.name, column.at(row));
    if (!is_blank_line(line))
      at.fail("more values than the " + grouped(columns.size()) + " of a row: " + excerpt(trimmed(line)));
  });
}

}  // namespace urchin
