#include "core/print/font/font_sources.hpp"

#include <cmath>
#include <format>
#include <map>
#include <set>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "core/print/characters.hpp"
#include "core/print/font/glyph_fit.hpp"
#include "core/print/font/glyph_images.hpp"
#include "core/print/lines/text_line.hpp"
#include "core/print/weighted_median.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

constexpr double drawn_x_height = 52;

/// Adds the impression as a scan might show it: at several places within a pixel, and lean and bold.
void add_bitmap(GlyphStatistics& statistics, const GlyphBitmap& bitmap, double x_height) {
  const GreyImage& ink = bitmap.coverage;
  const int margin = static_cast<int>(x_height / 4) + 2;
  GreyImage sheet(ink.width + 2 * margin, ink.height + 2 * margin, 0);
  for (int y = 0; y < ink.height; ++y) {
    for (int x = 0; x < ink.width; ++x) {
      // What overhangs the body, as the hook of f does, lies in the next letter's columns.
      const bool overhangs = bitmap.advance > 0 && std::abs(bitmap.left + x - bitmap.advance / 2) >
                                                       bitmap.advance / 2 + 0.08 * x_height;
      sheet(x + margin, y + margin) = overhangs ? 0 : ink(x, y);
    }
  }
  const double pixel = x_height / x_height_rows;
  for (const Point phase : {Point{0, 0.125}, {0.25, -0.375}, {0.5, 0.375}, {0.75, -0.125}}) {
    const double y = margin + bitmap.top + phase.y * pixel;
    const TextLine line{{{phase.x * pixel, y}, {1.0 * sheet.width, y}}, x_height};
    const GreyImage levels = straightened(sheet, line, 1);
    for (const double threshold : {0.18, 0.5}) {
      Strip strip = thresholded(levels, 255 * threshold);
      while (!strip.empty() && strip.back().black == 0) strip.pop_back();
      strip.erase(strip.begin(), std::ranges::find_if(strip, &Column::black));
      if (strip.empty()) continue;
      Strip narrowed;
      const std::size_t width = std::min<std::size_t>(strip.size(), widest_template);
      for (std::size_t index = 0; index < width; ++index)
        narrowed.push_back(strip[(2 * index + 1) * strip.size() / (2 * width)]);
      statistics.add(narrowed);
    }
  }
}

Glyph glyph_from(const std::string& character, const GlyphStatistics& statistics) {
  return {
      character,
      {Form{.width_mean = statistics.width_mean(),
            .width_variance = statistics.width_variance() + std::pow(0.06 * statistics.width_mean(), 2) + 0.1,
            .logits = statistics.fit({}, 0.0007 * statistics.count())}}};
}

std::vector<Typeface> built_in_faces() {
  return {Typeface(Typeface::BuiltIn::old_style), Typeface(Typeface::BuiltIn::serif),
          Typeface(Typeface::BuiltIn::sans)};
}

GlyphStatistics statistics_from(std::span<const Typeface> faces, const std::string& character) {
  GlyphStatistics statistics;
  for (const Typeface& face : faces) {
    if (const std::optional<GlyphBitmap> bitmap = face.draw(character, drawn_x_height))
      add_bitmap(statistics, *bitmap, drawn_x_height);
  }
  return statistics;
}

Font font_from(const std::vector<std::pair<std::string, GlyphStatistics>>& all, const Progress& progress) {
  if (all.size() > most_glyphs)
    throw Error("there are " + counted(all.size(), "character") + ", and the limit is " +
                grouped(most_glyphs));
  Font font;
  font.glyphs.resize(1 + all.size());
  tbb::parallel_for(std::size_t{0}, all.size(), [&](std::size_t index) {
    progress.throw_if_cancelled();
    font.glyphs[1 + index] = glyph_from(all[index].first, all[index].second);
  });
  return font;
}

}  // namespace

std::vector<std::string> usual_characters() {
  return characters_of(
      "abcdefghijklmnopqrsſtuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,;:!?'’()-/&"
      "æœßàáâäãçèéêëẽíîïñóôöõùúûüũ");
}

Font font_from_faces(std::span<const Typeface> faces, const std::vector<std::string>& characters,
                     const Progress& progress, Notes& notes) {
  std::vector<std::pair<std::string, GlyphStatistics>> all;
  std::set<std::string> seen{" "};
  std::string missing;
  for (const std::string& character : characters) {
    progress.advance(seen.size() - 1, characters.size());
    if (!seen.insert(composed(character)).second) continue;
    GlyphStatistics statistics = statistics_from(faces, character);
    if (statistics.count() > 0) {
      all.emplace_back(character, std::move(statistics));
    } else {
      missing += ' ' + character;
    }
  }
  if (all.empty()) throw Error("the typeface has none of the characters that were asked for");
  if (!missing.empty()) notes.push_back("left out what no typeface here has:" + missing);
  Font font = font_from(all, progress);
  font.name = faces.size() == 1 ? faces.front().name() : counted(faces.size(), "typeface");
  return font;
}

Font font_from_families(const std::vector<std::string>& families, const std::vector<std::string>& characters,
                        const Progress& progress, Notes& notes) {
  std::vector<Typeface> faces;
  for (const std::string& family : families) {
    const InstalledFace face = installed_face(family);
    faces.emplace_back(face.path, face.index);
  }
  for (const InstalledFace& face : families.empty() ? installed_faces() : std::vector<InstalledFace>()) {
    try {
      faces.emplace_back(face.path, face.index);
    } catch (const FileError& error) {
      notes.push_back(std::format("left out {}", error.what()));
    }
  }
  if (faces.empty()) throw Error("no typeface with the letters a to z is installed");
  return font_from_faces(faces, characters, progress, notes);
}

const Font& starter_font() {
  static const Font starter = [] {
    Notes none;
    std::vector<Typeface> faces = built_in_faces();
    faces.push_back(faces.front());  // most old books are nearer to this one
    Font font = font_from_faces(faces, usual_characters(), Progress(), none);
    font.name = "Starter";
    return font;
  }();
  return starter;
}

Font font_from_images(const std::filesystem::path& folder, const Progress& progress, Notes& notes) {
  const std::multimap<std::string, GreyImage> images = glyph_images_in(folder, progress, notes);
  const Typeface roman(Typeface::BuiltIn::serif);
  std::vector<Weighted> x_heights;
  for (const auto& [character, ink] : images) {
    const std::optional<GlyphBitmap> model = roman.draw(character, drawn_x_height);
    const double height = model ? std::max(model->coverage.height, 1) / drawn_x_height : 1;
    // Small letters give the x-height itself. Others give it only in proportion, and stops hardly at all.
    const double weight = std::abs(height - 1) < 0.15 ? 1 : 0.05 * height;
    x_heights.push_back({ink.height / height, model ? weight : 0.001});
  }
  const double x_height = weighted_median(x_heights);

  std::vector<std::pair<std::string, GlyphStatistics>> all;
  for (const auto& [character, ink] : images) {
    progress.throw_if_cancelled();
    if (all.empty() || all.back().first != character) all.emplace_back(character, GlyphStatistics());
    double top = ink.height;
    if (const std::optional<GlyphBitmap> model = roman.draw(character, drawn_x_height)) {
      const double depth = (model->coverage.height - model->top) / drawn_x_height;
      top = std::abs(depth) < 0.1 ? ink.height - depth * x_height : model->top / drawn_x_height * x_height;
    }
    add_bitmap(all.back().second, {.coverage = ink, .top = top}, x_height);
  }
  std::erase_if(all, [&notes](const auto& entry) {
    if (entry.second.count() == 0)
      notes.push_back("left out " + entry.first + ", which is too small beside the others");
    return entry.second.count() == 0;
  });
  Font font = font_from(all, progress);
  font.name = name_of_folder(folder);
  return font;
}

Font font_from_path(const std::filesystem::path& path, const std::vector<std::string>& characters,
                    const Progress& progress, Notes& notes) {
  return about_file(path, [&] {
    std::error_code unknown;
    if (std::filesystem::is_directory(path, unknown)) return font_from_images(path, progress, notes);
    return font_from_faces(std::array{Typeface(path)}, characters, progress, notes);
  });
}

Glyph guess_glyph(const std::string& character) {
  const std::vector<Typeface> faces = built_in_faces();
  for (const std::string& substitute : {character, utf8_of(code_points(character, true).front())}) {
    if (const GlyphStatistics statistics = statistics_from(faces, substitute); statistics.count() > 0)
      return glyph_from(character, statistics);
  }
  Form blur{.width_mean = x_height_rows, .width_variance = std::pow(x_height_rows / 3, 2)};
  for (std::size_t pixel = 0; pixel < blur.logits.size(); ++pixel) {
    const double above = baseline_row - static_cast<double>(pixel % strip_rows);
    blur.logits[pixel] = above > 0 && above <= x_height_rows ? -0.6F : -1.8F;
  }
  return {character, {blur}};
}

}  // namespace urchin::print
