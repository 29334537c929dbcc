#include "app/cli/summary.hpp"

#include <format>
#include <iostream>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/io/descriptor.hpp"
#include "core/text.hpp"

namespace urchin::cli {

void add_notes_about(const std::string& path, const Notes& own, Notes& notes) {
  for (const std::string& note : own) notes.push_back(std::format("{}: {}", printable(path), note));
}

std::string cause_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "the computer ran out of memory"
                                                                : error.what();
}

void require_printed() {
  if (!std::cout.flush()) throw Error("standard output cannot be written: " + system_cause());
}

std::vector<std::string> outputs_json(std::vector<std::string> paths) {
  std::erase(paths, "");
  return paths;
}

void print_line(std::string_view name, const std::string& value) {
  std::cout << std::format("{:<16} {}\n", name, value);
}

void print_notes(const Notes& notes) {
  require_printed();
  for (const std::string& note : notes) std::cerr << "note: " << note << '\n';
}

void print_json(const nlohmann::ordered_json& document) {
  // File names need not be UTF-8, and JSON must be.
  std::cout << document.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) << '\n';
  require_printed();
}

}  // namespace urchin::cli
