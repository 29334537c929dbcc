#include <algorithm>
#include <array>
#include <utility>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/ply_header.hpp"
#include "core/error.hpp"
#include "core/io/binary_rows.hpp"
#include "core/io/text_rows.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

constexpr std::size_t rows_between_reports = 16384;

bool has_lists(const PlyElement& element) {
  return std::ranges::any_of(element.fields, [](const Field& field) { return field.list.has_value(); });
}

std::string promise_of(const PlyElement& element) {
  return "the header promises " + counted(element.rows, excerpt(element.name) + " row");
}

[[noreturn]] void fail_cut_short(const PlyElement& element, const std::string& found) {
  throw Error("the file is cut short: " + promise_of(element) + ", but " + found);
}

/// Refuses a count that the remaining bytes cannot hold, before memory is taken for it.
void reserve_rows(PlyElement& element, std::size_t least_row_bytes, std::size_t bytes_left) {
  const std::size_t room = bytes_left / least_row_bytes;
  if (element.rows > room) fail_cut_short(element, "there is room for " + grouped(room) + " at most");
  for (Field& field : element.fields) field.bytes.reserve(element.rows * size_of(field.type));
}

class BinaryBody {
 public:
  BinaryBody(std::string_view bytes, bool big_endian, const Progress& progress)
      : bytes_(bytes), big_endian_(big_endian), progress_(progress) {}

  void read(PlyElement& element) {
    std::size_t row_bytes = 0;
    for (const Field& field : element.fields) {
      row_bytes += size_of(field.list ? field.list->length_type : field.type);
    }
    reserve_rows(element, row_bytes, left());
    if (has_lists(element)) {
      read_ragged(element);
    } else {
      read_regular(element, row_bytes);
    }
  }

  void finish(Notes& notes) const {
    if (bytes_.find_first_not_of("\r\n", position_) == std::string_view::npos) return;
    notes.push_back(surplus_note(left()));
  }

 private:
  [[nodiscard]] std::size_t left() const { return bytes_.size() - position_; }

  void read_regular(PlyElement& element, std::size_t row_bytes) {
    read_binary_rows(bytes_.substr(position_), element.rows, allocate_columns(element.fields, element.rows),
                     big_endian_, progress_);
    position_ += element.rows * row_bytes;
  }

  void read_ragged(PlyElement& element) {
    for (std::size_t row = 0; row < element.rows; ++row) {
      if (row % rows_between_reports == 0) progress_.advance(position_, bytes_.size());
      const auto require = [&](std::size_t size) {
        if (size > left()) fail_cut_short(element, "it ends after " + grouped(row));
      };
      for (Field& field : element.fields) {
        std::size_t count = 1;
        if (auto& list = field.list) {
          require(size_of(list->length_type));
          count = take_length(list->length_type, element, row);
          list->starts.push_back(list->starts.back() + count);
        }
        const std::size_t size = size_of(field.type);
        require(count * size);
        const std::size_t first = field.bytes.size();
        field.bytes.resize(first + count * size);
        for (std::size_t index = 0; index < count; ++index) take(size, &field.bytes[first + index * size]);
      }
    }
  }

  void take(std::size_t size, void* target) {
    copy_value(&bytes_[position_], size, big_endian_, target);
    position_ += size;
  }

  std::size_t take_length(ScalarType type, const PlyElement& element, std::size_t row) {
    std::array<char, sizeof(double)> raw{};
    take(size_of(type), raw.data());
    const double length = load_number(type, raw.data());
    if (length < 0)
      throw Error(excerpt(element.name) + " row " + grouped(row + 1) + " has a list of negative length");
    return static_cast<std::size_t>(length);
  }

  std::string_view bytes_;
  std::size_t position_ = 0;
  bool big_endian_;
  const Progress& progress_;
};

class TextBody {
 public:
  TextBody(TextLines& lines, const Progress& progress) : lines_(lines), progress_(progress) {}

  void read(PlyElement& element) {
    // A value takes a digit and a separator, and the last line may lack its ending.
    reserve_rows(element, 2 * element.fields.size(), lines_.rest().size() + 1);
    const std::size_t first_values = words(TextLines(lines_).next_content().value_or("")).size();
    is_wrapped_ = !has_lists(element) && first_values < element.fields.size();
    if (!has_lists(element) && !is_wrapped_) {
      const TextRows rows(lines_, element.rows, is_blank_line, progress_);
      if (rows.count() < element.rows) fail_cut_short(element, "it ends after " + grouped(rows.count()));
      read_word_rows(rows, allocate_columns(element.fields, element.rows), progress_);
      return;
    }
    for (std::size_t row = 0; row < element.rows; ++row) {
      if (row % rows_between_reports == 0) progress_.advance(lines_.position(), lines_.size());
      if (!next_line()) fail_cut_short(element, "it ends after " + grouped(row));
      for (Field& field : element.fields) read_field(field);
      if (!trimmed(line_).empty()) {
        lines_.fail("more values than the header declares for " + excerpt(element.name) + ": " +
                    excerpt(trimmed(line_)));
      }
    }
  }

  void finish(Notes& /*notes*/) {
    if (next_line()) lines_.fail("more rows than the header declares: " + excerpt(line_));
  }

 private:
  bool next_line() {
    while (const auto line = lines_.next()) {
      line_ = trimmed(*line);
      if (!line_.empty()) return true;
    }
    return false;
  }

  void read_field(Field& field) {
    if (is_wrapped_ && is_blank_line(line_)) static_cast<void>(next_line());
    std::size_t count = 1;
    if (auto& list = field.list) {
      std::uint64_t raw = 0;
      take_value(lines_, line_, list->length_type, field.name, &raw);
      const double length = load_number(list->length_type, &raw);
      if (length < 0) lines_.fail(excerpt(field.name) + " is a list of negative length");
      count = static_cast<std::size_t>(length);
      list->starts.push_back(list->starts.back() + count);
    }
    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t end = field.bytes.size();
      field.bytes.resize(end + size_of(field.type));
      take_value(lines_, line_, field.type, field.name, &field.bytes[end]);
    }
  }

  TextLines& lines_;
  std::string_view line_;
  bool is_wrapped_ = false;  ///< The first row goes on in a second line, so any may. Each starts a line.
  const Progress& progress_;
};

template <class Body>
void read_body(Body body, PlyHeader& header, Notes& notes) {
  for (PlyElement& element : header.elements) {
    if (!element.fields.empty()) body.read(element);
  }
  body.finish(notes);
}

}  // namespace

std::size_t binary_start(std::string_view contents, const TextLines& lines) {
  const std::size_t first_ending = contents.find_first_of("\r\n");
  const bool bare_cr = contents[first_ending] == '\r' && contents[first_ending + 1] != '\n';
  return lines.position() - (bare_cr && contents.substr(0, lines.position()).ends_with("\r\n") ? 1 : 0);
}

PointCloud read_ply(const Input& input) {
  const auto& [contents, options, progress, notes] = input;
  TextLines lines(contents);
  PlyHeader header = parse_ply_header(lines);
  const auto is_vertex = [](const PlyElement& element) { return lower_case(element.name) == "vertex"; };
  const auto vertex_elements = std::ranges::count_if(header.elements, is_vertex);
  if (vertex_elements == 0) throw Error("the header declares no vertex element");
  if (vertex_elements > 1) throw Error("the header declares more than one vertex element");

  if (header.format == PlyFormat::ascii) {
    read_body(TextBody(lines, progress), header, notes);
  } else {
    const std::string_view body = contents.substr(binary_start(contents, lines));
    read_body(BinaryBody(body, header.format == PlyFormat::big_endian, progress), header, notes);
  }

  PointCloud cloud{.comments = std::move(header.comments)};
  for (PlyElement& element : header.elements) {
    Table& table =
        is_vertex(element) ? cloud.points : cloud.attachments.emplace_back(Table{.name = element.name});
    table.rows = element.rows;
    for (Field& field : element.fields) table.add(std::move(field));
  }
  take_scan_comments(cloud, notes);
  return cloud;
}

}  // namespace urchin::cloud
