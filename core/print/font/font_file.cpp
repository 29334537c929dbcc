#include "core/print/font/font_file.hpp"

#include <cmath>
#include <format>
#include <set>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/io/input_file.hpp"
#include "core/print/characters.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

using Json = nlohmann::json;

constexpr const char* font_format = "urchin-font";

const Json& member(const Json& object, const char* key, bool (Json::*is_right)() const noexcept,
                   const char* kind) {
  const auto found = object.find(key);
  if (found == object.end()) throw Error(std::format("\"{}\" is missing", key));
  if (!((*found).*is_right)()) throw Error(std::format("\"{}\" is not {}", key, kind));
  return *found;
}

double number_within(const Json& value, const char* key, double low, double high) {
  if (value.is_number() && value.get<double>() >= low && value.get<double>() <= high)
    return value.get<double>();
  throw Error(std::format("\"{}\" holds something other than a number from {} to {}", key, low, high));
}

double number_of(const Json& object, const char* key, double low, double high) {
  return number_within(member(object, key, &Json::is_number, "a number"), key, low, high);
}

template <class Number, std::size_t Size>
void take_numbers(const Json& object, const char* key, double low, double high,
                  std::array<Number, Size>& target) {
  const Json& list = member(object, key, &Json::is_array, "a list");
  if (list.size() != Size)
    throw Error(std::format("\"{}\" has {}, not {}", key, counted(list.size(), "number"), Size));
  for (std::size_t index = 0; index < Size; ++index)
    target[index] = static_cast<Number>(number_within(list[index], key, low, high));
}

Glyph glyph_of(const Json& object) {
  Glyph glyph{member(object, "character", &Json::is_string, "text").get<std::string>(), {}};
  if (characters_of(glyph.text) != std::vector{glyph.text})
    throw Error(excerpt(glyph.text) + " is not one printed character");
  const Json& forms = member(object, "forms", &Json::is_array, "a list");
  if (forms.empty() || forms.size() > most_forms)
    throw Error(std::format("it has {}, not 1 to {}", counted(forms.size(), "form"), most_forms));
  for (const Json& form : forms) {
    glyph.forms.push_back({.width_mean = number_of(form, "width_mean", 1, widest_template),
                           .width_variance = number_of(form, "width_variance", least_width_variance, 900),
                           .samples = static_cast<std::size_t>(number_of(form, "samples", 0, 1e15))});
    take_numbers(form, "logits", -largest_logit, largest_logit, glyph.forms.back().logits);
  }
  return glyph;
}

void require_glyph_count(std::size_t count) {
  if (count == 0) throw Error("the font has no glyphs");
  if (count > most_glyphs)
    throw Error("the font has " + counted(count, "glyph") + ", and the limit is " + grouped(most_glyphs));
}

void require_font_size(std::size_t bytes) {
  if (bytes > largest_font_file)
    throw Error("the font has " + byte_size(bytes) + ", and the limit is " + byte_size(largest_font_file));
}

Json font_document(std::string_view bytes) {
  const std::string not_ours =
      "this is not an Urchin font; `urchin-cli print font --from` makes one of a typeface";
  const auto shallow = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 8) throw Error(not_ours);
    return true;
  };
  if (bytes.empty()) throw Error("the file is empty");
  try {
    Json document = Json::parse(bytes, shallow);
    if (!document.is_object() || document.value("format", Json()) != font_format) throw Error(not_ours);
    return document;
  } catch (const Json::exception& error) {
    if (bytes.find(font_format) == std::string_view::npos) throw Error(not_ours);
    const auto* const syntax = dynamic_cast<const Json::parse_error*>(&error);
    throw Error("the font is damaged or cut short" +
                (syntax != nullptr ? " at byte " + grouped(syntax->byte) : ""));
  }
}

}  // namespace

Font parse_font(std::string_view bytes) {
  const Json document = font_document(bytes);
  if (const Json& version = member(document, "version", &Json::is_number_integer, "a whole number");
      version != font_version)
    throw Error(std::format("the font is of version {}, and this Urchin reads version {}", version.dump(),
                            font_version));
  Font font;
  font.name = member(document, "name", &Json::is_string, "text").get<std::string>();
  take_numbers(document, "gaps_in_words", 1e-30, 1, font.gaps_in_words);
  take_numbers(document, "gaps_between_words", 1e-30, 1, font.gaps_between_words);
  for (const Json& line : member(document, "text", &Json::is_array, "a list")) {
    if (!line.is_string()) throw Error("\"text\" holds something other than lines of text");
    font.text.push_back(line.get<std::string>());
  }
  const Json& glyphs = member(document, "glyphs", &Json::is_array, "a list");
  require_glyph_count(glyphs.size());
  std::set<std::string> seen;
  for (const Json& entry : glyphs) {
    try {
      Glyph glyph = glyph_of(entry);
      if (!seen.insert(composed(glyph.text)).second) throw Error(excerpt(glyph.text) + " is there twice");
      font.glyphs.push_back(std::move(glyph));
    } catch (const Error& error) {
      throw Error(std::format("glyph {}: {}", font.glyphs.size(), error.what()));
    }
  }
  return font;
}

Font read_font(const std::filesystem::path& path, const Progress& progress) {
  return about_file(path, [&] {
    std::error_code unknown;
    if (const auto size = std::filesystem::file_size(path, unknown); !unknown) require_font_size(size);
    const RawVector<char> bytes = read_file(path, progress);
    return parse_font({bytes.data(), bytes.size()});
  });
}

/// A glyph to a line, with the shortest digits that give back each float.
std::string font_text(const Font& font) {
  require_glyph_count(font.glyphs.size() - 1);
  std::string text = std::format(
      "{{\n\"format\": \"{}\",\n\"version\": {},\n\"name\": {},\n\"gaps_in_words\": "
      "{},\n\"gaps_between_words\": {},\n"
      "\"glyphs\": [",
      font_format, font_version, Json(sanitised_utf8(font.name)).dump(), Json(font.gaps_in_words).dump(),
      Json(font.gaps_between_words).dump());
  for (const Glyph& glyph : std::span(font.glyphs).subspan(1)) {
    text += "\n{\"character\": " + Json(glyph.text).dump() + ", \"forms\": [";
    for (const Form& form : glyph.forms) {
      text += std::format(R"({{"width_mean": {}, "width_variance": {}, "samples": {}, "logits": [)",
                          form.width_mean, form.width_variance, form.samples);
      for (const float logit : form.logits) text += std::format("{},", logit);
      text.back() = ']';
      text += "},";
    }
    text.back() = ']';
    text += "},";
  }
  text.back() = '\n';
  text += "],\n\"text\": " + Json(font.text).dump(0) + "\n}\n";
  require_font_size(text.size());
  return text;
}

}  // namespace urchin::print
