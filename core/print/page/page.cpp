#include "core/print/page/page.hpp"

#include <cmath>
#include <format>
#include <numbers>

#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/io/input_file.hpp"
#include "core/io/output_file.hpp"
#include "core/print/image/ink.hpp"
#include "core/print/lines/line_finder.hpp"
#include "core/print/lines/line_fit.hpp"
#include "core/print/page/alto.hpp"
#include "core/print/page/companions.hpp"
#include "core/print/weighted_median.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

/// False if the file is other XML, or has no lines.
bool take_lines_from(const std::filesystem::path& path, Page& page, const Progress& progress, Notes& notes) {
  const GreyImage& darkness = page.scan->darkness;
  const RawVector<char> bytes = read_file(path, progress);
  const std::string name = printable(path.filename().string());
  Notes own_notes;
  std::optional<AltoLines> alto =
      parse_alto({bytes.data(), bytes.size()}, darkness.width, darkness.height, own_notes);
  if (!alto) own_notes.emplace_back("this is not ALTO, so the lines were found in the image");
  if (alto && alto->lines.empty())
    own_notes.emplace_back("this has no lines, so they were found in the image");
  for (const std::string& note : own_notes) notes.push_back(std::format("{}: {}", name, note));
  if (!alto || alto->lines.empty()) return false;

  page.lines = std::move(alto->lines);
  page.alto = path;
  page.sizes_are_given = alto->is_ours;
  if (alto->is_ours) return true;  // as they were left, perhaps by hand
  for (TextLine& line : page.lines) {
    progress.throw_if_cancelled();
    line = fitted_to_ink(darkness, line);
  }
  even_out_sizes(page.lines);
  return true;
}

}  // namespace

Scan::Scan(GreyImage image) : grey(std::move(image)), darkness(darkness_of(grey)) {}

Parameter lines_parameter(LineSource& source) {
  return bind_parameter(
      source, "lines", "Lines",
      "From an ALTO file beside the image if there is one; found in the ink; just one, found "
      "in the ink; or one that is the whole image, scaled to 30 rows",
      Choices{{"auto", "From ALTO, or the ink"},
              {"find", "From the ink"},
              {"one", "One line"},
              {"whole", "The whole image"}});
}

double Page::skew() const {
  std::vector<Weighted> angles;
  for (const TextLine& line : lines) {
    const Point chord = line.baseline.back() - line.baseline.front();
    angles.push_back({std::atan2(chord.y, chord.x) * 180 / std::numbers::pi, line.length()});
  }
  return weighted_median(angles);
}

std::size_t Page::add_line(Point from, Point to) {
  if (to.x < from.x) std::swap(from, to);

  const double guess = std::min(scan->grey.width / 50.0, scan->grey.height / 2.5);
  const TextLine rough{{from, to}, std::max(lines.empty() ? guess : usual_x_height(lines), least_x_height)};
  if (!rough.is_usable_in(scan->grey.width, scan->grey.height))
    throw Error("a line has to run across the page");

  // Among the lines of its own column.
  std::size_t place = lines.size();
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const TextLine& line = lines[index];
    if (line.baseline.back().x < from.x || line.baseline.front().x > to.x) continue;
    place = index;
    if (line.in_strip((from + to) * 0.5).y < baseline_row) break;
    ++place;
  }
  lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(place), fitted_to_ink(scan->darkness, rough));
  return place;
}

std::vector<std::filesystem::path> altos_beside(const std::filesystem::path& image) {
  return Companions(image.parent_path()).altos_of(image);
}

bool is_transcription(const std::filesystem::path& path) {
  std::error_code absent;
  if (extension_of(path) != ".xml" || !std::filesystem::is_regular_file(path, absent)) return false;
  const RawVector<char> bytes = read_file(path, Progress());
  return holds_transcription({bytes.data(), bytes.size()});
}

void require_safe_output(const std::filesystem::path& output, const std::filesystem::path& image) {
  require_apart(output, image);
  std::error_code absent;
  if (is_transcription(output) || same_file(output, Companions(image.parent_path()).text_of(image)) ||
      (lower_case(output.string()).ends_with(".gt.txt") && std::filesystem::exists(output, absent)))
    throw FileError(
        output,
        "the output would replace a transcription that Urchin did not write, or that was corrected since");
}

Page read_page(const std::filesystem::path& path, LineSource source, const Progress& progress, Notes& notes,
               std::filesystem::path alto) {
  if (alto.empty() && source == LineSource::automatic) {
    if (const auto beside = altos_beside(path); !beside.empty()) alto = beside.front();
  }
  return about_file(path, [&] {
    Page page{path, std::make_shared<const Scan>(read_image(path, progress, notes))};
    if (source == LineSource::whole) {
      page.lines = {line_over(page.scan->grey)};
      page.sizes_are_given = true;
    } else if (alto.empty() ||
               !about_file(alto, [&] { return take_lines_from(alto, page, progress, notes); })) {
      page.lines = find_lines(page.scan->darkness, source == LineSource::one, progress);
    }
    return page;
  });
}

}  // namespace urchin::print
