#include "core/print/book/book_file.hpp"

#include <cmath>
#include <format>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/io/input_file.hpp"
#include "core/print/characters.hpp"
#include "core/print/font/font_file.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

using BookJson = nlohmann::ordered_json;

constexpr const char* book_format = "urchin-book";

/// A name that is not UTF-8 is a list of its bytes.
BookJson name_json(const std::string& name) {
  return sanitised_utf8(name) == name ? BookJson(name)
                                      : BookJson(std::vector<std::uint8_t>(name.begin(), name.end()));
}

const BookJson& list_in(const BookJson& object, const char* key) {
  if (!object.at(key).is_array()) throw Error(std::format("the book is damaged: \"{}\" is not a list", key));
  return object.at(key);
}

/// Within the range, as it must be to be converted.
double bounded(const BookJson& value, double low, double high) {
  const auto number = value.get<double>();
  if (number < low || number > high)
    throw Error(std::format("the book is damaged: {} is not from {} to {}", number, low, high));
  return number;
}

std::string name_in(const BookJson& name) {
  if (!name.is_array()) return name;
  std::string bytes;
  for (const BookJson& byte : name)
    bytes += static_cast<char>(static_cast<std::uint8_t>(bounded(byte, 1, 255)));
  return bytes;
}

BookJson page_json(const BookPage& page, const std::filesystem::path& folder) {
  BookJson json{
      {"image",
       name_json(
           std::filesystem::absolute(page.image).lexically_normal().lexically_relative(folder).string())},
      {"frame", page.frame ? BookJson(*page.frame) : BookJson()},
      {"width", page.width},
      {"height", page.height},
      {"up_to_date", page.is_up_to_date},
      {"lines", BookJson::array()},
      {"corrections", BookJson::array()}};
  for (const auto& [place, words] : page.lines) {
    BookJson line{
        {"baseline", BookJson::array()}, {"x_height", place.x_height}, {"words", BookJson::array()}};
    for (const Point knot : place.baseline) line["baseline"].push_back({knot.x, knot.y});
    for (const Word& word : words)
      line["words"].push_back(BookJson::array(
          {word.text, word.first_column, word.end_column, std::round(1000.0 * word.sureness) / 1000}));
    json["lines"].push_back(std::move(line));
  }
  for (const auto& [place, text] : page.corrections)
    json["corrections"].push_back({{"x", place.x}, {"y", place.y}, {"text", sanitised_utf8(text)}});
  return json;
}

BookLine line_in(const BookJson& json, const BookPage& page) {
  BookLine line{{{}, bounded(json.at("x_height"), least_x_height / 2, longest_side)}};
  for (const BookJson& knot : list_in(json, "baseline"))
    line.place.baseline.push_back({knot.at(0), knot.at(1)});
  if (line.place.baseline.size() < 2 || !line.place.is_usable_in(page.width, page.height))
    throw Error("the book is damaged: a line is not on its page");
  const auto column = [](const BookJson& value) { return static_cast<std::size_t>(bounded(value, 0, 1e6)); };
  for (const BookJson& word : list_in(json, "words"))
    line.words.push_back(
        {word.at(0), column(word.at(1)), column(word.at(2)), static_cast<float>(bounded(word.at(3), 0, 1))});
  return line;
}

BookPage page_in(const BookJson& json, const std::filesystem::path& folder) {
  BookPage page{(folder / name_in(json.at("image"))).lexically_normal()};
  if (!json.at("frame").is_null()) page.frame = static_cast<std::uint32_t>(bounded(json.at("frame"), 0, 1e9));
  page.width = static_cast<int>(bounded(json.at("width"), 0, longest_side));
  page.height = static_cast<int>(bounded(json.at("height"), page.was_read() ? 1 : 0, longest_side));
  page.is_up_to_date = json.at("up_to_date").get<bool>() && page.was_read();
  for (const BookJson& line : list_in(json, "lines")) page.lines.push_back(line_in(line, page));
  for (const BookJson& correction : list_in(json, "corrections"))
    page.corrections.push_back({{correction.at("x"), correction.at("y")}, correction.at("text")});
  return page;
}

}  // namespace

std::string book_text(const Book& book, const Font* font, const std::filesystem::path& folder) {
  const std::filesystem::path from = std::filesystem::absolute(folder / ".").lexically_normal();
  std::string text =
      std::format("{{\n\"format\": \"{}\",\n\"version\": {},\n\"pages\": [", book_format, book_version);
  for (const BookPage& page : book.pages)
    text += (&page == book.pages.data() ? "\n" : ",\n") + page_json(page, from).dump();
  return text + "\n],\n\"font\": " + (font == nullptr ? "null\n" : font_text(*font)) + "}\n";
}

SavedBook parse_book(std::string_view bytes, const std::filesystem::path& folder) {
  constexpr int deepest = 8;
  const auto refuse_depth = [](int depth, BookJson::parse_event_t /*event*/, const BookJson& /*value*/) {
    if (depth > deepest) throw Error("this is not an Urchin book");
    return true;
  };
  try {
    const BookJson json = BookJson::parse(bytes, refuse_depth);
    if (!json.is_object() || json.value("format", "") != book_format)
      throw Error("this is not an Urchin book");
    if (json.at("version") != book_version) {
      throw Error(std::format("the book is of version {}, and this Urchin reads version {}",
                              excerpt(json.at("version").dump()), book_version));
    }
    SavedBook saved;
    for (const BookJson& page : list_in(json, "pages")) saved.book.pages.push_back(page_in(page, folder));
    if (saved.book.pages.empty()) throw Error("the book is damaged: it has no pages");
    if (!json.at("font").is_null()) saved.font = parse_font(json.at("font").dump());
    return saved;
  } catch (const BookJson::exception& error) {
    const std::string_view cause = error.what();
    throw Error("this is not an Urchin book, or it is damaged: " +
                sanitised_utf8(printable(cause.substr(cause.find(' ') + 1))));
  }
}

SavedBook open_book(const std::filesystem::path& source, const Progress& progress) {
  std::error_code unknown;
  const bool is_book = extension_of(source) == book_extension;
  std::filesystem::path path = source;
  if (!is_book)
    (std::filesystem::is_directory(source, unknown) ? path /= "book" : path)
        .replace_extension(book_extension);
  SavedBook saved;
  if (is_book || std::filesystem::exists(path, unknown)) {
    saved = about_file(path, [&] {
      const RawVector<char> bytes = read_file(path, progress);
      return parse_book({bytes.data(), bytes.size()}, path.parent_path());
    });
  }
  if (!is_book) saved.book.add_pages_of(source);
  saved.path = path;
  return saved;
}

}  // namespace urchin::print
