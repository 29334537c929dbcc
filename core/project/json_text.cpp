#include "core/project/json_text.hpp"

#include <charconv>
#include <format>
#include <set>
#include <vector>

#include "core/error.hpp"
#include "core/io/text_encoding.hpp"
#include "core/text.hpp"

namespace urchin::project {

Json json_of_bytes(std::string_view bytes) {
  if (is_utf8(bytes)) return bytes;
  std::string hex;
  for (const char byte : bytes) hex += std::format("{:02x}", static_cast<unsigned char>(byte));
  return {{"hex", hex}};
}

std::string bytes_of_json(const Json& value) {
  if (!value.is_object()) return value.get<std::string>();
  const auto& hex = value.at("hex").get_ref<const std::string&>();
  std::string bytes;
  for (std::size_t place = 0; place < hex.size(); place += 2) {
    unsigned char byte = 0;
    const char* const digits = &hex[place];
    if (place + 2 > hex.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2)
      throw Error(excerpt(hex) + " is not hexadecimal");
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string cause_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return printable(message.substr(message.find("] ") + 2, 240));
}

Json parse_json(std::string_view text) {
  constexpr int deepest = 32;  // copying and printing a value recurse
  std::vector<std::set<std::string>> keys;
  const auto check = [&keys](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > deepest) throw Error("the JSON is nested more than " + std::to_string(deepest) + " deep");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second)
      throw Error("the key " + excerpt(parsed.get<std::string>()) + " comes twice in one object");
    return true;
  };
  try {
    return Json::parse(text, check, true, true);
  } catch (const Json::exception& error) {
    throw Error("it is not valid JSON: " + cause_of(error));
  }
}

}  // namespace urchin::project
