// Wavefront OBJ: its vertices and faces.

#include "core/cloud/faces.hpp"
#include "core/cloud/formats/codecs.hpp"
#include "core/io/numbers.hpp"
#include "core/io/text_rows.hpp"

namespace urchin::cloud {
namespace {

class ObjReader {
 public:
  explicit ObjReader(const Input& input) : input_(input), lines_(input.contents) {}

  PointCloud read() {
    while (auto line = next_statement()) {
      const std::string keyword = lower_case(take_word(*line));
      if (keyword == "v") add_vertex(*line);
      if (keyword == "vn") add_normal(*line);
      if (keyword == "f") add_face(*line);
      has_textures_ = has_textures_ || keyword == "vt" || keyword == "usemtl";
      has_lines_ = has_lines_ || keyword == "l" || keyword == "curv" || keyword == "surf";
    }
    if (rows_ > 0 && highest_corner_ > rows_)
      throw Error("a face names vertex " + grouped(highest_corner_) + ", and the last is " + grouped(rows_));
    PointCloud cloud = cloud_from_fields(finish_fields(), rows_);
    faces_.attach_to(cloud);
    if (has_textures_) input_.notes.emplace_back("The mesh's textures and materials were not read.");
    if (has_lines_) input_.notes.emplace_back("The mesh's lines and curves were not read.");
    return cloud;
  }

 private:
  /// A backslash at the end of a line joins the next to it.
  std::optional<std::string_view> next_statement() {
    auto line = lines_.next_content();
    report_lines(lines_, input_.progress);
    if (!line || !line->ends_with('\\')) return line;
    for (joined_ = *line; joined_.ends_with('\\'); joined_ += lines_.next_content().value_or(""))
      joined_.back() = ' ';
    return joined_;
  }

  double take_number(std::string_view& line, std::string_view name) const {
    double value = 0;
    take_value(lines_, line, ScalarType::float64, name, &value);
    return value;
  }

  /// The objects of one file need not all have colours.
  void add_vertex(std::string_view line) {
    const std::size_t count = words(line).size();
    if (count != 3 && count != 4 && count != 6 && count != 7)
      lines_.fail("a vertex has 3, 4, 6 or 7 values, not " + grouped(count));
    require_point_count(++rows_);
    for (std::size_t index = 0; index < count; ++index) {
      Field& field = count == 4 && index == 3 ? vertex_fields_.back() : vertex_fields_[index];
      pad(field, rows_ - 1);
      field.push_back(take_number(line, field.name));
    }
    is_coloured_.push_back(count >= 6);
  }

  /// A missing weight or alpha is 1, and a missing colour white.
  static void pad(Field& field, std::size_t rows) {
    while (field.value_count() < rows) field.push_back(1);
  }

  void add_normal(std::string_view line) {
    for (Field& field : normals_) field.push_back(take_number(line, field.name));
    if (!is_blank_line(line)) lines_.fail("a normal has more than 3 values: " + excerpt(trimmed(line)));
  }

  /// Counted from 1. The file counts back from its latest vertex where a number is negative.
  [[nodiscard]] std::size_t number_in(std::string_view text, std::size_t so_far) const {
    std::int64_t number = 0;
    const bool is_whole = parse_value(ScalarType::int64, text, &number);
    if (number < 0) number += static_cast<std::int64_t>(so_far) + 1;
    if (!is_whole || number < 1 || std::cmp_greater(number, most_points))
      lines_.fail(excerpt(text) + " in a face is not the number of a vertex or a normal");
    return static_cast<std::size_t>(number);
  }

  /// A corner is written v, v/vt, v//vn or v/vt/vn.
  void add_face(std::string_view line) {
    for (const std::string_view corner : words(line)) {
      const std::size_t vertex = number_in(corner.substr(0, corner.find('/')), rows_);
      highest_corner_ = std::max(highest_corner_, vertex);
      faces_.add_corner(static_cast<std::uint32_t>(vertex - 1));
      if (std::ranges::count(corner, '/') < 2 || corner.ends_with('/') || normals_[0].bytes.empty()) continue;
      normals_follow_vertices_ = normals_follow_vertices_ && number_in(corner.substr(corner.rfind('/') + 1),
                                                                       normals_[0].value_count()) == vertex;
    }
    faces_.end_face();
  }

  void whiten_uncoloured() {
    const auto lacking = static_cast<std::size_t>(std::ranges::count(is_coloured_, false));
    if (lacking == 0 || lacking == rows_) return;
    const std::span channels = std::span(vertex_fields_).subspan(3, 3);
    double white = 1;
    for (const Field& channel : channels) {
      for (std::size_t row = 0; row < rows_; ++row) white = channel.at(row) > 1 ? 255 : white;
    }
    for (Field& channel : channels) {
      for (std::size_t row = 0; row < rows_; ++row)
        channel.set(row, is_coloured_[row] ? channel.at(row) : white);
    }
    input_.notes.push_back("The file gives no colour for " + counted(lacking, "point") +
                           ", so that is white there.");
  }

  std::vector<Field> finish_fields() {
    for (Field& field : vertex_fields_) pad(field, field.bytes.empty() ? 0 : rows_);
    whiten_uncoloured();
    std::erase_if(vertex_fields_, [](const Field& field) { return field.bytes.empty(); });
    if (normals_follow_vertices_ && normals_[0].value_count() == rows_) {
      std::ranges::move(normals_, std::back_inserter(vertex_fields_));
    } else if (!normals_[0].bytes.empty()) {
      input_.notes.emplace_back(
          "The mesh's normals belong to its faces, not one to each vertex, so they were not read.");
    }
    return std::move(vertex_fields_);
  }

  static constexpr std::array<std::string_view, 8> vertex_names{"x",     "y",    "z",     "red",
                                                                "green", "blue", "alpha", "w"};

  const Input& input_;
  TextLines lines_;
  std::string joined_;
  std::size_t rows_ = 0;
  std::vector<Field> vertex_fields_ = fields_named(vertex_names, ScalarType::float64);
  std::vector<Field> normals_ = fields_named(normal_names, ScalarType::float64);
  std::vector<bool> is_coloured_;
  FaceList faces_;
  std::size_t highest_corner_ = 0;
  bool normals_follow_vertices_ = true;
  bool has_textures_ = false;
  bool has_lines_ = false;
};

}  // namespace

PointCloud read_obj(const Input& input) { return ObjReader(input).read(); }

}  // namespace urchin::cloud
