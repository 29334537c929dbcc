#pragma once

#include <QThreadPool>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/cloud/formats.hpp"
#include "core/cloud/samples.hpp"
#include "gpu/cloud/draft.hpp"

// Loading and computing, off the GUI thread, and the immutable things that they produce.

namespace urchin::ui {

/// Giving gigabytes back takes too long for the GUI thread, which often holds the last reference.
template <class T>
std::shared_ptr<const T> freed_aside(std::unique_ptr<T> large) {
  return {large.release(),
          [](const T* unwanted) { QThreadPool::globalInstance()->start([unwanted] { delete unwanted; }); }};
}

struct CloudDocument {
  std::filesystem::path path;  ///< For a sample, only a name.
  bool is_sample = false;
  std::string title;
  cloud::ReadOptions options;
  cloud::PointCloud cloud;
  cloud::LocalPositions local;
  std::vector<Vec3> outline;  ///< A few thousand local positions, without outliers, to fit the view to.
  bool has_normals = false;
  Notes notes;
};

/// All that a result follows from. Jobs give the same bytes each time, so this is as good as a copy.
struct Recipe {
  std::optional<cloud::NormalsOptions> options{};  ///< None for the cloud as it was read.
  Placement placement{};
  std::vector<std::uint32_t> left_out{};  ///< Rows that had been deleted, ascending.
  Notes notes{};                          ///< On the file of viewpoints, which is read only once.
};

struct CloudResult {
  std::shared_ptr<const Recipe> recipe;
  std::shared_ptr<const cloud::Model> model;
  std::vector<StageTime> times{};
  Notes notes{};
};

/// A result, and the edits that have been made to it.
struct CloudState {
  std::shared_ptr<const CloudResult> result;
  cloud::Draft draft;
};

/// Fills in what follows from the cloud.
[[nodiscard]] std::shared_ptr<const CloudDocument> prepare_document(std::unique_ptr<CloudDocument> document,
                                                                    Progress& progress);
[[nodiscard]] std::shared_ptr<const CloudDocument> load_document(const std::filesystem::path& path,
                                                                 const cloud::ReadOptions& options,
                                                                 Progress& progress);
[[nodiscard]] std::shared_ptr<const CloudDocument> generate_document(const cloud::Sample& sample,
                                                                     Progress& progress);

/// On the placement's first device; or on the CPU, with a note, if that has too little room.
[[nodiscard]] std::shared_ptr<const cloud::Model> model_to_look_at(std::span<const Vec3> positions,
                                                                   std::span<const Vec3> normals,
                                                                   Placement placement,
                                                                   const Progress& progress, Notes& notes);

/// `earlier` normals are by row, and kept to compare with.
[[nodiscard]] CloudState follow_recipe(const CloudDocument& document, std::shared_ptr<const Recipe> recipe,
                                       Progress& progress, std::span<const Vec3> earlier = {});

enum class HandSides : std::uint8_t { keep, forget };

/// Computes without the points that are deleted in `before`. A pin that `before` was not computed with
/// outranks a choice of that point's side.
[[nodiscard]] CloudState compute_after(const CloudDocument& document, const CloudState& before,
                                       cloud::NormalsOptions options, const Placement& placement,
                                       HandSides sides, Progress& progress);

/// Follows a recipe once more, to replace `before` and be compared with it.
[[nodiscard]] CloudState recompute_after(const CloudDocument& document, const CloudState& before,
                                         std::shared_ptr<const Recipe> recipe, Progress& progress);

/// By row. Rows that the recipe left out are marked as deleted.
[[nodiscard]] RawVector<std::uint8_t> row_marks_of(const CloudState& state);

}  // namespace urchin::ui
