#pragma once

#include <exception>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "core/notes.hpp"

// What a command prints when it is done.

namespace urchin::cli {

/// Where there are several inputs, a note says which it is about.
void add_notes_about(const std::string& path, const Notes& own, Notes& notes);

[[nodiscard]] std::string cause_of(const std::exception& error);

/// Throws if anything written to standard output was lost, as on a full disk.
void require_printed();

/// For the JSON's `outputs`: the files that were written. An empty name stands for none.
[[nodiscard]] std::vector<std::string> outputs_json(std::vector<std::string> paths);

void print_line(std::string_view name, const std::string& value);
void print_notes(const Notes& notes);
void print_json(const nlohmann::ordered_json& document);

}  // namespace urchin::cli
