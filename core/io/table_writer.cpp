#include "core/io/table_writer.hpp"

#include <algorithm>

#include "core/io/cells.hpp"
#include "core/io/numbers.hpp"
#include "core/io/write_in_pieces.hpp"
#include "core/text.hpp"

namespace urchin {
namespace {

/// The fast case: with no lists, every value's place is known, and a field is one strided copy.
void interleave(const Table& table, std::size_t begin, std::size_t end, std::string& out) {
  std::size_t stride = 0;
  for (const auto& field : table.fields) stride += size_of(field->type);
  out.resize((end - begin) * stride);
  char* column = out.data();
  for (const auto& field : table.fields) {
    visit_type(field->type, [&](auto zero) {
      const std::byte* const source = field->bytes.data();
      char* target = column;
      for (std::size_t row = begin; row < end; ++row, target += stride) {
        std::memcpy(target, source + row * sizeof(zero), sizeof(zero));
      }
      column += sizeof(zero);
    });
  }
}

void append_cell(std::string& out, const RowStyle& style, ScalarType type, const void* value) {
  if (style.encoding == Encoding::binary) {
    out.append(static_cast<const char*>(value), size_of(type));
  } else {
    append_value(out, type, value);
    out += style.separator;
  }
}

void append_row(std::string& out, const RowStyle& style, const Table& table, std::size_t row) {
  for (const auto& field : table.fields) {
    if (field->is_text()) {
      out += quoted_cell(field->text_at(row)) + style.separator;
      continue;
    }
    std::size_t begin = row;
    std::size_t end = row + 1;
    if (const auto& list = field->list) {
      begin = list->starts[row];
      end = list->starts[row + 1];
      const std::uint64_t length = end - begin;  // its low bytes are the value in any narrower type
      if (style.list_lengths) append_cell(out, style, list->length_type, &length);
    }
    for (std::size_t index = begin; index < end; ++index) {
      append_cell(out, style, field->type, &field->bytes[index * size_of(field->type)]);
    }
  }
  if (style.encoding == Encoding::text) out.back() = '\n';
}

void encode(const Table& table, const RowStyle& style, std::size_t begin, std::size_t end, std::string& out) {
  const auto is_list = [](const auto& field) { return field->list.has_value(); };
  if (style.encoding == Encoding::binary && std::ranges::none_of(table.fields, is_list)) {
    interleave(table, begin, end, out);
    return;
  }
  for (std::size_t row = begin; row < end; ++row) append_row(out, style, table, row);
}

}  // namespace

void write_rows(OutputFile& file, const Table& table, const RowStyle& style, const Progress& progress) {
  if (table.fields.empty()) return;
  write_in_pieces(file, table.rows, 16384, progress,
                  [&](std::string& bytes, std::size_t begin, std::size_t end) {
                    encode(table, style, begin, end, bytes);
                  });
}

std::string renaming_note(std::string_view from, std::string_view to) {
  return "The field " + excerpt(from) + " is written as " + excerpt(to) + ".";
}

std::vector<std::string> single_word_names(const Table& table, Notes& notes) {
  std::vector<std::string> names;
  names.reserve(table.fields.size());
  for (const auto& field : table.fields) names.push_back(field->name);
  const auto parts_words = [](char character) {
    return is_blank(character) || character == '\r' || character == '\n';
  };
  for (std::string& name : names) {
    if (std::ranges::none_of(name, parts_words)) continue;
    std::string word = name;
    std::ranges::replace_if(word, parts_words, '_');
    while (std::ranges::find(names, word) != names.end()) word += '_';
    notes.push_back(renaming_note(name, word));
    name = word;
  }
  return names;
}

}  // namespace urchin
