#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/project/json_text.hpp"
#include "gpu/project/operation.hpp"

namespace urchin::survey {

struct File {
  std::filesystem::path input;
  std::filesystem::path output;  ///< Empty for a file of the reference.

  [[nodiscard]] bool is_reference() const { return output.empty(); }
};

/// One operation on files that are taken as one cloud.
struct Request {
  std::string operation{};
  project::Arguments arguments{};
  std::vector<File> files{};  ///< Those of the reference come first.
  cloud::ReadOptions reading{};
  cloud::ReadOptions reference_reading{};
  cloud::WriteOptions writing{};
  std::size_t tile_capacity = 0;  ///< In points. The job works this out.

  /// A file, or a folder of them. Call it before adding any other.
  void add_reference(const std::filesystem::path& path);
  /// Each gets an output of its own name there: in the format of `writing`, or else in its own, or if that
  /// cannot be written, as PLY. Throws if one would replace an input or another output.
  void add_inputs(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& folder);

  [[nodiscard]] const cloud::ReadOptions& reading_of(const File& file) const {
    return file.is_reference() ? reference_reading : reading;
  }
};

/// Changes whenever the file does; empty if there is none.
[[nodiscard]] std::string stamp_of(const std::filesystem::path& path);

/// All that a job's results depend on, the stamps of the files that it reads included. Its paths are
/// absolute.
[[nodiscard]] project::Json identity_of(const Request& request);

/// Throws for one that another version has written.
[[nodiscard]] Request request_of(const project::Json& identity);

/// Throws if that input is no longer as it was.
void require_unchanged(const project::Json& identity, std::size_t file);

}  // namespace urchin::survey
