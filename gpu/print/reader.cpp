#include "gpu/print/reader.hpp"

#include <format>

#include "core/print/decoding/decoder.hpp"
#include "core/print/weighted_median.hpp"
#include "gpu/print/for_each_line.hpp"

namespace urchin::print {
namespace {

double fit_quality(const LineReading& line) { return heat_per_ink(line.strip, line.glyphs); }

/// A long line with ascenders, which leaves no doubt what its x-height is.
bool shows_its_size(const Strip& strip) {
  constexpr std::uint32_t high_rows = 0b11U << static_cast<unsigned>(baseline_row - 1.35 * x_height_rows);
  const auto tall = std::ranges::count_if(
      strip, [](const Column& column) { return (column.black & high_rows) == high_rows; });
  return strip.size() > 200 && tall > std::ssize(strip) / 40;
}

}  // namespace

Reader::Reader(gpu::Device& device, Font font, std::span<const std::string> text, const Progress& progress,
               Notes& notes)
    : font_(std::move(font)), ngram_(font_, text, progress), scorer_(device, font_, progress) {
  font_.text.insert(font_.text.end(), text.begin(), text.end());
  if (ngram_.unknown_share() >= 0.01)
    notes.push_back(std::format("the font has no glyphs for {:.0f}% of the characters in the given text",
                                100 * ngram_.unknown_share()));
}

std::shared_ptr<const ReadLine> Reader::read(const Scan& scan, const TextLine& line,
                                             const Progress& progress) const {
  require_strip_length(line.columns());
  auto result = std::make_shared<ReadLine>();
  result->line = line;
  result->strip = cut_strip(scan.darkness, line);
  const gpu::Buffer<RunKey> keys = scorer_.best_of_runs(result->strip, progress);
  result->device_fits = scorer_.best_of_glyphs(result->strip, keys);
  result->fits = result->device_fits.download();
  result->glyphs =
      decode(Emissions(scorer_.runs(), keys.download(), result->strip, progress), font_, ngram_, progress);
  result->text = text_of(font_, result->glyphs);
  return result;
}

std::vector<std::shared_ptr<const ReadLine>> Reader::read(const Page& page, const Progress& progress) const {
  std::size_t fits = 0;
  for (const TextLine& line : page.lines) fits += line.columns() * font_.glyphs.size();
  scorer_.bank().device().require_memory(fits * sizeof(Fit));
  require_host_memory(fits, 2 * sizeof(Fit), "the page's heat");
  std::vector<std::shared_ptr<const ReadLine>> lines(page.lines.size());
  for_each_line(lines.size(), progress,
                [&](std::size_t index) { lines[index] = read(*page.scan, page.lines[index], progress); });
  if (page.sizes_are_given) return lines;

  // In a line of capitals or figures, their height passes for the x-height.
  std::vector<Weighted> qualities;
  qualities.reserve(lines.size());
  for (const auto& line : lines) qualities.push_back({fit_quality(*line), line->line.length()});
  const double poor = std::max(0.9 * weighted_median(qualities), lines.size() < 4 ? poor_heat_per_ink : 0);
  for_each_line(lines.size(), Progress(), [&](std::size_t index) {
    if (qualities[index].value >= poor && (lines.size() >= 4 || shows_its_size(lines[index]->strip))) return;
    double best = qualities[index].value * 1.03;
    for (const double factor : {0.63, 0.72, 0.85, 1.2}) {
      TextLine resized = page.lines[index];
      resized.x_height = std::max(resized.x_height * factor, least_x_height);
      if (resized.columns() > longest_strip) continue;
      const auto trial = read(*page.scan, resized, progress);
      if (fit_quality(*trial) > best) std::tie(best, lines[index]) = std::pair{fit_quality(*trial), trial};
    }
  });
  return lines;
}

}  // namespace urchin::print
