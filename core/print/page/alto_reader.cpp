#include <cmath>
#include <format>

#include <pugixml.hpp>

#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/print/characters.hpp"
#include "core/print/lines/line_finder.hpp"
#include "core/print/page/alto.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

std::string_view local_name(const pugi::xml_node& node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

std::vector<pugi::xml_node> all_named(const pugi::xml_node& root, std::string_view name) {
  std::vector<pugi::xml_node> found;
  static_cast<void>(root.find_node([&](const pugi::xml_node& node) {
    if (local_name(node) == name) found.push_back(node);
    return false;
  }));
  return found;
}

/// Separated by blanks, commas or brackets. None if the attribute is absent.
std::vector<double> numbers_in(const pugi::xml_node& node, const char* attribute) {
  std::string text = node.attribute(attribute).value();
  std::ranges::replace_if(
      text, [](char letter) { return letter == ',' || letter == '(' || letter == ')'; }, ' ');
  std::vector<double> numbers;
  for (const std::string_view word : words(text)) {
    const std::optional<double> number = parse_number(word);
    if (!number || !(std::abs(*number) < 1e9))
      throw Error(std::format("{} of a {} is {}, not a length", attribute, local_name(node), excerpt(word)));
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<double> length_in(const pugi::xml_node& node, const char* attribute) {
  const std::vector<double> numbers = numbers_in(node, attribute);
  if (numbers.size() > 1)
    throw Error(std::format("{} of a {} is more than one number", attribute, local_name(node)));
  return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

/// Strings are words, whether or not an SP stands between them.
std::string transcription_of(const pugi::xml_node& line) {
  std::string text;
  for (const pugi::xml_node& part : line.children()) {
    if (local_name(part) == "String" && !text.empty()) text += ' ';
    if (local_name(part) == "String" || local_name(part) == "HYP") text += part.attribute("CONTENT").value();
  }
  require_utf8(text);
  return text;
}

/// The polyline's points at even steps of x.
std::vector<Point> evenly_spaced(std::vector<Point> points) {
  constexpr int pieces = 8;
  std::ranges::stable_sort(points, {}, &Point::x);
  std::vector<Point> even;
  for (int knot = 0; knot <= pieces; ++knot) {
    const double x = std::lerp(points.front().x, points.back().x, 1.0 * knot / pieces);
    const auto after = std::ranges::lower_bound(points.begin() + 1, points.end() - 1, x, {}, &Point::x);
    const Point before = *(after - 1);
    even.push_back({x, after->x > before.x
                           ? std::lerp(before.y, after->y, (x - before.x) / (after->x - before.x))
                           : before.y});
  }
  return even;
}

/// Nothing if it has no extent. Only Urchin's own files say what the x-height is, as a share of a word's
/// height.
std::optional<TextLine> line_of(const pugi::xml_node& node, Point scale, bool is_ours, double usual_height) {
  const std::vector<double> numbers = numbers_in(node, "BASELINE");
  const auto left = length_in(node, "HPOS");
  const auto top = length_in(node, "VPOS");
  const auto width = length_in(node, "WIDTH");
  const double height = length_in(node, "HEIGHT").value_or(usual_height);
  if (numbers.size() > 1 && numbers.size() % 2 == 1) throw Error("a BASELINE has an odd count of numbers");
  std::vector<Point> points;
  for (std::size_t index = 0; numbers.size() >= 4 && index < numbers.size(); index += 2)
    points.push_back({numbers[index], numbers[index + 1]});
  if (height <= 0) return std::nullopt;
  if (points.empty()) {
    if (!left || !top || !width) return std::nullopt;
    const bool stated = numbers.size() == 1 && numbers.front() > *top && numbers.front() <= *top + height;
    const double y = stated ? numbers.front() : *top + 0.74 * height;
    points = {{*left, y}, {*left + *width, y}};
  }
  const auto [highest, lowest] = std::ranges::minmax(points, {}, &Point::y);
  const double own_height = std::max(height - (lowest.y - highest.y), height / 8) * scale.y;
  for (Point& point : points) point = {point.x * scale.x, point.y * scale.y};
  TextLine line{is_ours ? points : evenly_spaced(points),
                std::max(own_height * (is_ours ? x_height_rows / strip_rows : 0.4), least_x_height),
                transcription_of(node)};
  const Point chord = line.baseline.back() - line.baseline.front();
  if (chord.x < 1) return std::nullopt;
  if (!is_ours) {  // people stop a baseline at the ink, or a little short
    const Point margin = chord * (0.3 * line.x_height / line.length());
    line.baseline.insert(line.baseline.begin(), line.baseline.front() - margin);
    line.baseline.push_back(line.baseline.back() + margin);
    line.baseline = evenly_spaced(line.baseline);
  }
  return line;
}

/// From the file's lengths to the image's pixels. The page's stated size serves for any unit, and for an
/// image that has been scaled since.
Point scale_of(const pugi::xml_node& root, const pugi::xml_node& page, int width, int height) {
  const double stated_width = length_in(page, "WIDTH").value_or(0);
  const double stated_height = length_in(page, "HEIGHT").value_or(0);
  if (stated_width < 1 || stated_height < 1) {
    const std::vector<pugi::xml_node> units = all_named(root, "MeasurementUnit");
    if (units.empty() || std::string_view(units.front().text().get()).find("pixel") != std::string_view::npos)
      return {1, 1};
    throw Error("the lengths are not in pixels, and the Page has no WIDTH and HEIGHT to scale them by");
  }
  const Point scale{width / stated_width, height / stated_height};
  if (std::abs(scale.x / scale.y - 1) > 0.05) {
    throw Error(std::format("it describes a page of {} by {}, and the image is {} by {}", stated_width,
                            stated_height, width, height));
  }
  return scale;
}

bool names_only_urchin(const pugi::xml_node& root) {
  const std::vector<pugi::xml_node> makers = all_named(root, "softwareName");
  return makers.size() == 1 && makers.front().text().get() == std::string_view("Urchin");
}

}  // namespace

std::string text_checksum(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
  for (const char byte : text) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001B3;
  return std::format("text checksum {:016x}", hash);
}

bool holds_transcription(std::string_view bytes) {
  pugi::xml_document document;
  if (!document.load_buffer(bytes.data(), bytes.size()))
    return bytes.find("TextLine") != std::string_view::npos;
  const pugi::xml_node root = document.document_element();
  if (local_name(root) != "alto") return local_name(root) == "PcGts";
  std::string text;
  for (const pugi::xml_node& word : all_named(root, "String"))
    text += word.attribute("CONTENT").value() + std::string(" ");
  const std::vector<pugi::xml_node> checksums = all_named(root, "processingStepSettings");
  return !names_only_urchin(root) || checksums.size() != 1 ||
         checksums.front().text().get() != text_checksum(text);
}

std::optional<AltoLines> parse_alto(std::string_view bytes, int width, int height, Notes& notes) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size()); !result) {
    const auto line = 1 + std::ranges::count(bytes.substr(0, static_cast<std::size_t>(result.offset)), '\n');
    throw Error(std::format("line {}: the XML is damaged: {}", line, lower_case(result.description())));
  }
  const pugi::xml_node root = document.document_element();
  if (local_name(root) != "alto") return std::nullopt;
  const std::vector<pugi::xml_node> pages = all_named(root, "Page");
  if (pages.empty()) return AltoLines();
  if (pages.size() > 1) notes.emplace_back("only the first of its pages was read");
  AltoLines alto{.lines = {}, .is_ours = names_only_urchin(root)};
  const Point scale = scale_of(root, pages.front(), width, height);
  const std::vector<pugi::xml_node> nodes = all_named(pages.front(), "TextLine");
  if (nodes.size() > most_lines)
    throw Error("it has " + counted(nodes.size(), "line") + ", and the limit is " + grouped(most_lines));
  // For a line that has only a baseline: as if the lines filled most of the page.
  const double usual_height = 0.8 * height / scale.y / std::max(static_cast<double>(nodes.size()), 25.0);
  for (const pugi::xml_node& node : nodes) {
    std::optional<TextLine> line = line_of(node, scale, alto.is_ours, usual_height);
    if (line && line->is_usable_in(width, height)) alto.lines.push_back(std::move(*line));
  }
  if (alto.lines.size() < nodes.size())
    notes.push_back("left out " + counted(nodes.size() - alto.lines.size(), "line") +
                    " with no size, off the page, or running up or down it");
  return alto;
}

}  // namespace urchin::print
