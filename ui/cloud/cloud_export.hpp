#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "ui/cloud/comparison.hpp"
#include "ui/dialogs.hpp"

namespace urchin::ui {

enum class Exported : std::uint8_t { cloud, selection, neighbours, tree, matches };

struct ExportRequest {
  Exported what = Exported::cloud;
  std::filesystem::path path{};  ///< Its extension decides the format.
  std::size_t format = 0;        ///< Among `formats_for(what)`, which decides between binary and text.
  bool extras = false;           ///< Adds all the fields that the result has.
  std::shared_ptr<const Comparison> comparison{};  ///< Adds its distances; may be null.
};

[[nodiscard]] std::vector<ExportFormat> formats_for(Exported what);

/// Beside the document, without an extension.
[[nodiscard]] std::filesystem::path suggested_name(const CloudDocument& document, const CloudState& state,
                                                   Exported what);

/// What reading an export of the cloud would give.
[[nodiscard]] std::shared_ptr<const CloudDocument> document_as_shown(
    const std::shared_ptr<const CloudDocument>& document, const CloudState& state, Progress& progress);

/// Writes the cloud as it has been edited: before any job, with the fields that it was read with.
[[nodiscard]] Notes export_state(const CloudDocument& document, const CloudState& state,
                                 const ExportRequest& request, Progress& progress);

}  // namespace urchin::ui
