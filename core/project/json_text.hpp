#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace urchin::project {

using Json = nlohmann::ordered_json;

/// A JSON string if the bytes are UTF-8, and else {"hex": "..."}, so that no name or comment is altered.
[[nodiscard]] Json json_of_bytes(std::string_view bytes);
[[nodiscard]] std::string bytes_of_json(const Json& value);

/// Throws an Error that gives the line and column of a fault, or names a key that comes twice.
[[nodiscard]] Json parse_json(std::string_view text);

/// The library's message without its error code.
[[nodiscard]] std::string cause_of(const Json::exception& error);

}  // namespace urchin::project
