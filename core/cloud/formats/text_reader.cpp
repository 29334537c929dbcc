#include <limits>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/text_columns.hpp"
#include "core/cloud/formats/text_marks.hpp"
#include "core/io/cells.hpp"
#include "core/io/numbers.hpp"
#include "core/io/text_rows.hpp"

namespace urchin::cloud {
namespace {

/// The table's rows. After a count line come that many, and then perhaps another count, as in PTS.
std::vector<TextRows> find_blocks(const TextLayout& layout, TextRows::Skip skip, const Progress& progress) {
  TextLines lines = layout.body;
  std::vector<TextRows> blocks;
  if (!layout.promised_rows) {
    blocks.emplace_back(lines, most_points + 1, skip, progress);
    return blocks;
  }
  for (std::size_t promised = *layout.promised_rows;;) {
    const TextRows& block = blocks.emplace_back(lines, promised, skip, progress);
    if (block.count() < promised) fail_promise(promised, block.count());
    auto line = lines.next();
    while (line && skip(*line)) line = lines.next();
    if (!line) return blocks;
    const auto count = parse_count(trimmed(*line));
    if (!count) lines.fail("more rows than the " + grouped(promised) + " that the count above them promises");
    promised = *count;
  }
}

/// Takes rows from several threads at once.
class RowParser {
 public:
  RowParser(const TextLayout& layout, std::span<const TextColumn> columns, std::size_t rows)
      : layout_(layout) {
    require_host_memory(rows, columns.size() * sizeof(double), "the points");
    for (const TextColumn& column : columns) {
      const bool numeric = column.kind == ColumnKind::coordinate || column.kind == ColumnKind::number;
      targets_.push_back({column.kind, Field::unwritten(column.name, column.type, numeric ? rows : 0),
                          std::vector<std::string_view>(column.kind == ColumnKind::text ? rows : 0)});
    }
  }

  void parse(const TextLines& at, std::string_view line, std::size_t row) {
    CellCursor cursor(line, layout_.separator);
    for (Target& target : targets_) {
      if (cursor.done() && target.kind == ColumnKind::text) continue;
      if (cursor.done()) fail_width(at, line);
      if (!target.field.bytes.empty() &&
          cursor.take_real(target.field.type, &target.field.bytes[row * sizeof(double)],
                           layout_.decimal_mark))
        continue;
      const std::string_view cell = cursor.take();
      if (target.kind == ColumnKind::text) {
        target.cells[row] = cell;
      } else if (target.kind != ColumnKind::skipped &&
                 !parse_value(target.field.type, cell, &target.field.bytes[row * sizeof(double)],
                              layout_.decimal_mark)) {
        take_non_number(at, cell, target, row);
      }
    }
    while (!cursor.done() && !layout_.ignores_tails) {
      if (!cursor.take().empty()) fail_width(at, line);
    }
  }

  std::vector<Field> finish() {
    std::vector<Field> fields;
    for (Target& target : targets_) {
      if (target.kind == ColumnKind::text) gather_text(target);
      if (target.kind != ColumnKind::skipped) fields.push_back(std::move(target.field));
    }
    return fields;
  }

 private:
  struct Target {
    ColumnKind kind;
    Field field;  ///< Of an eight-byte type.
    std::vector<std::string_view> cells;
  };

  [[noreturn]] void fail_width(const TextLines& at, std::string_view line) const {
    at.fail(counted(cells_of(line, layout_.separator).size(), "value") + " where the table has " +
            counted(targets_.size(), "column") + ": " + excerpt(line) +
            "; if rows differ in length, name the columns that all have and end with three dots, as with "
            "--columns x,y,z,...");
  }

  void take_non_number(const TextLines& at, std::string_view cell, Target& target, std::size_t row) const {
    const bool may_lack = target.kind == ColumnKind::number || !cell.empty();
    if (may_lack && is_missing(cell) && is_real(target.field.type)) {
      target.field.set(row, std::numeric_limits<double>::quiet_NaN());
      return;
    }
    const std::string where = excerpt(cell) + " in column " + std::to_string(&target - targets_.data() + 1);
    // One of the two marks may group thousands, and nothing says which.
    if (is_real(target.field.type) && (parse_number(cell) || parse_number(cell, ',')))
      at.fail("with " + where + ", numbers have both points and commas in them");
    at.fail(
        where +
        (is_real(target.field.type) ? " is not a number" : " is not a 64-bit integer like those above it") +
        (target.kind == ColumnKind::number ? "; if the column holds text, name it NAME:text in --columns"
                                           : ""));
  }

  static void gather_text(Target& target) {
    Field& field = target.field;
    field.type = ScalarType::uint8;
    ListLayout& list = field.list.emplace(ListLayout{.length_type = ScalarType::uint32, .is_text = true});
    for (const std::string_view cell : target.cells) {
      for (const char character : text_of_cell(cell))
        field.bytes.push_back(static_cast<std::byte>(character));
      list.starts.push_back(field.bytes.size());
    }
  }

  const TextLayout& layout_;
  std::vector<Target> targets_;
};

std::vector<TextColumn> settle_columns(const TextLayout& layout, const ReadOptions& options, bool is_pts) {
  if (!options.columns.empty()) return given_columns(layout, options.columns);
  ColumnGuess guess = guess_columns(layout, is_pts);
  if (!guess.doubt.empty()) throw Error(guess.doubt);
  return std::move(guess.columns);
}

PointCloud read_table(const Input& input, bool is_pts) {
  const ReadOptions& options = input.options;
  const std::optional<std::string> plain = with_plain_numbers(input.contents, options.decimal_mark);
  TextLayout layout =
      sniff_layout(plain ? std::string_view(*plain) : input.contents, options.decimal_mark, input.notes);
  if (!layout.doubt.empty()) throw Error(layout.doubt);
  if (layout.ignores_tails) input.notes.emplace_back("The list that ends each row was not read.");
  layout.ignores_tails =
      layout.ignores_tails || (!options.columns.empty() && options.columns.back() == rest_of_row);
  const std::vector<TextColumn> columns = settle_columns(layout, options, is_pts);
  // Where rows start with a name, "#12" is one, and no comment.
  const TextRows::Skip skip = columns.front().kind == ColumnKind::text ? is_empty_row : holds_no_row;
  const std::vector<TextRows> blocks = find_blocks(layout, skip, input.progress);
  std::size_t rows = 0;
  for (const TextRows& block : blocks) {
    block.require_values(columns.size());
    rows += block.count();
  }
  require_point_count(rows);

  RowParser parser(layout, columns, rows);
  std::vector<Scan> scans;
  std::size_t first = 0;
  for (const TextRows& block : blocks) {
    block.parse(input.progress, [&](const TextLines& at, std::string_view line, std::size_t row) {
      parser.parse(at, line, first + row);
    });
    if (blocks.size() > 1) scans.push_back({.first_row = first, .rows = block.count()});
    first += block.count();
  }

  std::vector<Field> fields = parser.finish();
  name_by_content(fields);
  narrow_whole_fields(fields);
  PointCloud cloud = cloud_from_fields(std::move(fields), rows);
  cloud.scans = std::move(scans);
  std::array<std::string, 3> titles;
  for (std::size_t axis = 0; axis < titles.size(); ++axis) {
    const auto index = static_cast<std::size_t>(
        std::ranges::find(columns, position_names.at(axis), &TextColumn::name) - columns.begin());
    cloud.source_columns.at(axis) = index + 1;
    if (layout.titles.size() == layout.columns && index < layout.columns)
      titles.at(axis) = layout.titles[index];
  }
  cloud.units = units_of_titles(titles);
  return cloud;
}

}  // namespace

PointCloud read_text(const Input& input) { return read_table(input, false); }
PointCloud read_pts(const Input& input) { return read_table(input, true); }

TextPreview preview_table(std::string_view contents, bool is_pts) {
  Notes notes;
  const std::optional<std::string> plain = with_plain_numbers(contents, 0);
  const TextLayout layout = sniff_layout(plain ? std::string_view(*plain) : contents, 0, notes);
  const std::vector<TextColumn> columns = guess_columns(layout, is_pts).columns;
  TextPreview preview{.titles = layout.titles, .rows = {}, .guess = {}};
  preview.titles.resize(layout.columns);

  std::vector<Field> fields;
  for (const TextColumn& column : columns) {
    fields.push_back({.name = column.name, .type = ScalarType::float64});
    if (column.kind == ColumnKind::text) fields.back().list.emplace();
  }
  for (const auto& row : layout.sample) {
    preview.rows.emplace_back(row.begin(), row.end());
    for (std::size_t index = 0; index < row.size(); ++index)
      fields[index].push_back(parse_number(row[index], layout.decimal_mark).value_or(0));
  }
  name_by_content(fields);
  for (std::size_t index = 0; index < columns.size(); ++index) {
    preview.guess.push_back(fields[index].name + (columns[index].kind == ColumnKind::text ? ":text" : ""));
  }
  return preview;
}

}  // namespace urchin::cloud
