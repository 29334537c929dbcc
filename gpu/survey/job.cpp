#include "gpu/survey/job.hpp"

#include <algorithm>

#include "gpu/survey/scratch_folder.hpp"
#include "gpu/survey/tasks.hpp"
#include "gpu/tiles/thresholds.hpp"

namespace urchin::survey {
namespace {

using project::Json;

void require_possible(const Request& request, const project::Call& call) {
  if (!call.declaration->runs_in_tiles)
    throw Error(request.operation + " does not take several files as one");
  if (const std::string obstacle = call.operation->tile_needs().obstacle; !obstacle.empty())
    throw Error(obstacle);
  const auto references = std::ranges::count_if(request.files, &File::is_reference);
  if (references == std::ssize(request.files)) throw Error("there are no inputs");
  if ((references > 0) != call.declaration->takes_reference)
    throw Error(request.operation + (references > 0 ? " takes no reference" : " needs a reference"));
  for (const project::Option& option : call.operation->options()) {
    if (option.names_rows && request.files.size() > 1 &&
        std::ranges::count(call.arguments, option.name, &project::Argument::name) > 0)
      throw Error("a " + std::string(option.name) +
                  " names a row of one file, so it cannot be given for several");
  }
  for (const File& file : request.files) {
    if (file.is_reference()) continue;
    for (const std::filesystem::path& other : call.files()) require_apart(file.output, other);
    static_cast<void>(cloud::CloudWriter(file.output, request.writing));  // it throws now if it would later
  }
}

Outcome run_passes(const ScratchFolder& folder, const Setting& setting, Progress& progress) {
  Tasks tasks(folder.path(), setting.crew, progress);
  tasks.forget_changed_outputs();
  std::size_t resumed = 0;
  for (const tiles::Pass& pass : tasks.passes()) {
    const std::vector<std::size_t> left = tiles::tasks_left(pass, tasks.scratch());
    resumed += pass.tasks() - left.size();
    if (!setting.scheduler) {
      tasks.workers().run(pass, tasks.scratch(), progress);
    } else if (!left.empty()) {
      progress.stage(pass.name, [&] { setting.scheduler(folder.path(), pass.name, left, progress); });
      if (!tiles::tasks_left(pass, tasks.scratch()).empty())
        throw DeviceError("the workers' results have not come to " + folder.path().string() +
                          ", which all machines must share");
    }
    // The plan shows how much the halos add.
    if (pass.name == "open" || pass.name == "plan")
      folder.require_space(tasks.scratch_bytes() + (setting.scratch.empty() ? tasks.output_bytes() : 0));
  }
  Outcome outcome = tasks.outcome();
  outcome.resumed_tasks = resumed;
  if (resumed > 0)
    outcome.notes.push_back("The job went on from " + counted(resumed, "task") +
                            " that an earlier run of it had finished.");
  return outcome;
}

}  // namespace

std::size_t Outcome::failures() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(files, [](const FileOutcome& own) { return !own.failure.empty(); }));
}

Json Outcome::summaries(const Json& figures) const {
  Json all = Json::array();
  for (const FileOutcome& own : files) {
    Json& json = all.emplace_back(Json{{"input", own.file.input.string()}});
    if (!own.failure.empty()) {
      json["error"] = own.failure;
      continue;
    }
    json["output"] = own.rows.written > 0 ? Json(own.file.output.string()) : Json();
    if (const auto [x, y, z] = own.source_columns; x > 0) json["columns"] = {{"x", x}, {"y", y}, {"z", z}};
    json.update({{"input_rows", own.rows.read}, {"output_rows", own.rows.written}});
    json.update(summary);
    json["resumed_tasks"] = resumed_tasks;
    json.update(figures);
    json["notes"] = own.notes;
    for (const Json& note : figures.at("notes")) json["notes"].push_back(note);
  }
  return all;
}

Outcome run(Request request, const Setting& setting, Progress& progress) {
  const project::Call call = project::call_of(request.operation, request.arguments);
  require_possible(request, call);
  const std::size_t point_bytes = call.operation->tile_needs().device_bytes;
  request.tile_capacity = tiles::tile_capacity(std::max<std::size_t>(point_bytes, 1),
                                               point_bytes > 0 ? setting.budget : std::nullopt, setting.crew);
  const ScratchFolder folder(setting.destination, setting.scratch, identity_of(request).dump());
  try {
    Outcome outcome = run_passes(folder, setting, progress);
    folder.clear();
    // Under the names that the caller gave them.
    std::erase_if(request.files, [](const File& file) { return file.is_reference(); });
    for (std::size_t file = 0; file < request.files.size(); ++file)
      outcome.files[file].file = request.files[file];
    return outcome;
  } catch (const DeviceError&) {
    if (!tiles::Scratch(folder.path()).has(tiles::entry_name("open"))) folder.clear();  // nothing is done yet
    throw;
  } catch (const Error&) {
    folder.clear();
    throw;
  }
}

void run_task(const std::filesystem::path& scratch, std::string_view pass, std::size_t task,
              const std::function<const gpu::Crew&()>& crew, Progress& progress) {
  if (!tiles::Scratch(scratch).has("job"))
    throw DeviceError("a worker cannot see " + scratch.string() + ", which all machines must share");
  if (tiles::Scratch(scratch).has(tiles::entry_name(pass, task))) return;
  const auto pass_in = [pass](Tasks& tasks) {
    const std::vector<tiles::Pass> all = tasks.passes();
    const auto found = std::ranges::find(all, pass, &tiles::Pass::name);
    if (found == all.end()) throw Error("the job has no pass " + excerpt(pass));
    return *found;
  };
  std::optional<Tasks> tasks(std::in_place, scratch, nullptr, progress);
  if (pass_in(*tasks).uses_device) tasks.emplace(scratch, &crew(), progress);
  pass_in(*tasks).run(task, progress);
}

bool needs_tiles(const Request& request, std::optional<std::size_t> budget,
                 const std::function<const gpu::Crew&()>& crew) {
  const project::Call call = project::call_of(request.operation, request.arguments);
  const project::TileNeeds needs = call.operation->tile_needs();
  if (!call.declaration->runs_in_tiles || !needs.obstacle.empty()) return false;
  std::size_t rows = 0;
  std::size_t on_host = 0;
  for (const File& file : request.files) {
    const auto reader = cloud::PieceReader::open(file.input, request.reading_of(file));
    if (!reader || !(file.is_reference() || cloud::takes_pieces(file.output, request.writing))) return false;
    constexpr std::size_t results = 48;  // local positions, and what the operation adds
    rows += reader->rows();
    on_host += reader->rows() * (2 * reader->row_bytes() + results);
  }
  const std::size_t on_device = rows * needs.device_bytes;
  const bool fits_host = on_host <= spare_memory();
  // A search for the nearest points divides itself among devices that are too small.
  if (!fits_host || on_device == 0 || call.declaration->takes_reference) return !fits_host;
  // Waiting for a card to start would slow every small job, and one that it cannot hold is still done in
  // memory.
  if (!budget && rows <= 2 * tiles::most_tile_points && on_host + on_device <= spare_memory()) return false;
  const gpu::Device& device = crew().device(0);
  return on_device > device.room() ||
         (device.backend() == gpu::Backend::cpu && on_host + on_device > spare_memory());
}

}  // namespace urchin::survey
