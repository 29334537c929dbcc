#include "ui/cloud/cloud_jobs.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::ui {
namespace {

/// An even sample, without the points that lie well outside the middle 98% along any axis.
std::vector<Vec3> outline_of(std::span<const Vec3> positions) {
  constexpr std::size_t most = 16384;
  std::vector<Vec3> sample;
  for (std::size_t row = 0; row < positions.size();
       row += is_finite(positions[row]) ? positions.size() / most + 1 : 1) {
    if (is_finite(positions[row])) sample.push_back(positions[row]);
  }
  if (sample.empty()) return sample;
  Box middle;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    std::ranges::sort(sample, {}, axis);
    middle.low.*axis = sample[sample.size() / 100].*axis;
    middle.high.*axis = sample[sample.size() - 1 - sample.size() / 100].*axis;
  }
  const float slack = 0.12F * middle.longest_side();
  std::erase_if(sample, [&](Vec3 point) {
    const Vec3 below = middle.low - point;
    const Vec3 above = point - middle.high;
    return std::max({below.x, below.y, below.z, above.x, above.y, above.z}) > slack;
  });
  return sample;
}

cloud::NormalsResult run_job(const CloudDocument& document, const Recipe& recipe,
                             const cloud::NormalsOptions& options, const gpu::Crew& crew,
                             Progress& progress) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  RawVector<Vec3> remaining;
  if (!recipe.left_out.empty()) remaining = document.local.points;
  for (const std::uint32_t row : recipe.left_out) remaining[row] = {nan, nan, nan};
  return cloud::compute_normals(crew, recipe.left_out.empty() ? document.local.points : remaining, options,
                                cloud::Tables::keep, progress,
                                cloud::guides_for(document.cloud, document.local, options));
}

RawVector<Vec3> normals_shown(const CloudState& state, std::span<const std::uint8_t> marks,
                              const Progress& progress) {
  const std::array<Field, 3> fields = cloud::download_normals(state.draft.model->normals, progress);
  RawVector<Vec3> normals(marks.size());
  for (std::size_t row = 0; row < normals.size(); ++row) {
    const auto along = [&](std::size_t axis) { return static_cast<float>(fields.at(axis).at(row)); };
    normals[row] = Vec3{along(0), along(1), along(2)} *
                   (cloud::mark::has(marks[row], cloud::mark::flipped) ? -1.0F : 1.0F);
  }
  return normals;
}

}  // namespace

std::shared_ptr<const CloudDocument> prepare_document(std::unique_ptr<CloudDocument> document,
                                                      Progress& progress) {
  progress.stage("prepare", [&] {
    document->local = cloud::localise(document->cloud, progress);
    document->outline = outline_of(document->local.points);
    document->has_normals = document->cloud.has_normals();
  });
  return freed_aside(std::move(document));
}

std::shared_ptr<const CloudDocument> load_document(const std::filesystem::path& path,
                                                   const cloud::ReadOptions& options, Progress& progress) {
  return about_file(path, [&] {
    auto document = std::make_unique<CloudDocument>();
    document->path = path;
    document->options = options;
    document->title = path.filename().string();
    document->cloud =
        progress.stage("read", [&] { return cloud::read_cloud(path, progress, document->notes, options); });
    return prepare_document(std::move(document), progress);
  });
}

std::shared_ptr<const CloudDocument> generate_document(const cloud::Sample& sample, Progress& progress) {
  auto document = std::make_unique<CloudDocument>();
  document->path = sample.id;
  document->is_sample = true;
  document->title = sample.title;
  document->cloud = progress.stage(
      "generate", [&] { return cloud::cloud_from_positions(sample.generate(sample.points).positions); });
  return prepare_document(std::move(document), progress);
}

std::shared_ptr<const cloud::Model> model_to_look_at(std::span<const Vec3> positions,
                                                     std::span<const Vec3> normals, Placement placement,
                                                     const Progress& progress, Notes& notes) {
  // Only computing can demand a card; looking at a cloud takes the best device that there is.
  if (placement.backend == BackendChoice::cuda) placement.backend = BackendChoice::automatic;
  if (placement.devices.size() > 1) placement.devices.resize(1);
  const gpu::Crew crew(placement);
  const std::size_t needed = cloud::model_memory(positions.size());
  const bool on_card = crew.backend() == gpu::Backend::cuda && needed <= crew.room();
  if (crew.backend() == gpu::Backend::cuda && !on_card) {
    notes.push_back("The CPU holds a cloud that needs " + byte_size(needed) + ", as the card has " +
                    byte_size(crew.room()) + " to give.");
  }
  const auto device = on_card ? crew.device(0).shared_from_this() : gpu::open_device(BackendChoice::cpu);
  auto model = freed_aside(cloud::model_of(*device, positions, normals, progress));
  device->trim();  // the view's buffers need the room
  return model;
}

CloudState follow_recipe(const CloudDocument& document, std::shared_ptr<const Recipe> recipe,
                         Progress& progress, std::span<const Vec3> earlier) {
  return about_file(document.path, [&] {
    CloudResult result{.recipe = recipe, .model = nullptr};
    if (const auto& options = recipe->options) {
      cloud::NormalsResult normals =
          run_job(document, *recipe, *options, gpu::Crew(recipe->placement), progress);
      result.notes = cloud::notes_on(normals, document.local.rounding, recipe->left_out.size());
      std::ranges::copy(recipe->notes, std::back_inserter(result.notes));
      result.model = freed_aside(
          progress.stage("regions", [&] { return cloud::model_of(std::move(normals), earlier, progress); }));
      if (result.model->has_answers())
        std::erase(result.notes, cloud::doubtful_side_note);  // the window asks
      result.model->device().trim();
      result.times = progress.times();
    } else {
      result.model = progress.stage("arrange", [&] {
        return model_to_look_at(
            document.local.points,
            document.has_normals ? cloud::unit_normals(document.cloud) : RawVector<Vec3>(), recipe->placement,
            progress, result.notes);
      });
    }
    const cloud::Draft draft = cloud::fresh_draft(result.model);
    return CloudState{std::make_shared<const CloudResult>(std::move(result)), draft};
  });
}

RawVector<std::uint8_t> row_marks_of(const CloudState& state) {
  RawVector<std::uint8_t> marks = cloud::marks_by_row(state.draft);
  for (const std::uint32_t row : state.result->recipe->left_out) marks[row] = cloud::mark::deleted;
  return marks;
}

CloudState recompute_after(const CloudDocument& document, const CloudState& before,
                           std::shared_ptr<const Recipe> recipe, Progress& progress) {
  const RawVector<Vec3> earlier = before.draft.model->computed
                                      ? normals_shown(before, row_marks_of(before), progress)
                                      : RawVector<Vec3>();
  return follow_recipe(document, std::move(recipe), progress, earlier);
}

CloudState compute_after(const CloudDocument& document, const CloudState& before,
                         cloud::NormalsOptions options, const Placement& placement, HandSides sides,
                         Progress& progress) {
  const cloud::Tally tally = cloud::tally_of(before.draft);
  const bool had_normals = before.draft.model->computed || tally.decided > 0;
  RawVector<std::uint8_t> marks;
  RawVector<Vec3> earlier;
  Recipe recipe{.placement = placement};
  if (had_normals || tally.deleted > 0) {
    progress.stage("edits", [&] {
      marks = row_marks_of(before);
      if (had_normals) earlier = normals_shown(before, marks, progress);
      for (std::uint32_t row = 0; row < marks.size(); ++row) {
        if (cloud::mark::has(marks[row], cloud::mark::deleted)) recipe.left_out.push_back(row);
      }
    });
  }
  // A pin goes with its point.
  std::erase_if(options.pins,
                [&](const cloud::Pin& pin) { return std::ranges::binary_search(recipe.left_out, pin.row); });
  const std::vector<cloud::Pin> old_pins =
      before.result->recipe->options.value_or(cloud::NormalsOptions()).pins;
  for (const cloud::Pin& pin : options.pins) {
    if (pin.row < marks.size() && std::ranges::count(old_pins, pin) == 0) marks[pin.row] = 0;
  }
  if (options.viewpoints)
    options.viewpoints = cloud::read_viewpoints(options.viewpoints->file, progress, recipe.notes);
  recipe.options = std::move(options);

  CloudState after =
      follow_recipe(document, std::make_shared<const Recipe>(std::move(recipe)), progress, earlier);
  if (sides == HandSides::keep && tally.decided > 0)
    after.draft = cloud::inherit_sides(after.draft.model, marks);
  return after;
}

}  // namespace urchin::ui
