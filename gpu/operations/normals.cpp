#include <algorithm>

#include "core/vec3d.hpp"
#include "gpu/cloud/draft.hpp"
#include "gpu/project/command_text.hpp"
#include "gpu/project/inputs.hpp"
#include "gpu/project/normals_fields.hpp"
#include "gpu/project/normals_in_tiles.hpp"
#include "gpu/project/option_values.hpp"
#include "gpu/project/relief_fields.hpp"
#include "gpu/tiles/tiled_normals.hpp"

namespace urchin::project {
namespace {

enum class HandSides : std::uint8_t { keep, forget };

Relevance shown_if(bool shown, bool folded = false) {
  if (shown) return Relevance::shown;
  return folded ? Relevance::folded : Relevance::hidden;
}

std::string moved_place(std::string_view text, const Transform& transform) {
  return text_of(transform.of(cloud::parse_viewpoint(text)));
}

std::string moved_pin(std::string_view text, const Transform& transform) {
  const auto [row, normal] = cloud::parse_pin(text);
  return text_of(cloud::Pin{row, unit_vector(transform.of_normal({normal.x, normal.y, normal.z}))});
}

/// The pins that the item's last normals were not computed with.
std::vector<cloud::Pin> new_pins(const Item& item, std::vector<cloud::Pin> pins) {
  for (const cloud::Pin& old : item.normals ? item.normals->pins : std::vector<cloud::Pin>())
    std::erase(pins, item.normals_transform.is_identity()
                         ? old
                         : cloud::parse_pin(moved_pin(text_of(old), item.normals_transform)));
  return pins;
}

/// Gives each row whose side the user chose `before` that side again. A new pin outranks such a choice.
void keep_chosen_sides(const Item& before, const std::vector<cloud::Pin>& pins, Item& item,
                       const Progress& progress) {
  if (before.chosen.empty() || !before.has_normals()) return;
  const Table earlier = placed_normals(before, Flips::apply, progress).points;
  const Table computed = placed_normals(item, Flips::ignore, progress).points;
  const auto agreement = [&](std::size_t row) {
    double sum = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      sum += earlier.fields[axis]->at(row) * computed.fields[axis]->at(row);
    return sum;
  };
  const std::vector<cloud::Pin> outranking = new_pins(before, pins);
  item.chosen = (before.chosen - before.deleted).those_where([&](std::size_t row) {
    return std::abs(agreement(row)) > 0 && std::ranges::count(outranking, row, &cloud::Pin::row) == 0;
  });
  item.flipped = (item.flipped - item.chosen) |
                 item.chosen.those_where([&](std::size_t row) { return agreement(row) < 0; });
}

/// The rows that the stations see from behind.
RowSet rows_facing_away(const Item& item, const LocalPoints& local, std::span<const Vec3> stations,
                        gpu::Device& device, const Progress& progress) {
  const RawVector<Vec3> normals = cloud::unit_normals(placed_normals(item, Flips::ignore, progress));
  const cloud::Draft draft =
      cloud::fresh_draft(cloud::model_of(device, {*local.for_host(), normals}, progress));
  return RowSet(cloud::rows_marked(cloud::facing(draft, stations), cloud::mark::flipped));
}

class Normals : public Operation {
  std::vector<Option> options() override {
    using enum cloud::Orientation;
    const cloud::Orientation mode = options_.orientation;
    const std::vector<Parameter> method = parameters_of(options_);
    return {
        option_of(method.at(0)),
        option_of(method.at(1)),
        option_of(cloud::seen_from_parameter(options_.seen_from), shown_if(false, mode == automatic)),
        {.name = "viewpoint",
         .label = "Viewpoint",
         .help =
             "A place where the scanner stood, in the cloud's coordinates; with the orientation viewpoint, "
             "every normal faces it",
         .form = "X,Y,Z",
         .take = [this](std::string_view text) { options_.viewpoint = cloud::parse_viewpoint(text); },
         .moved = moved_place,
         .relevance = shown_if(mode == viewpoint, mode == automatic)},
        {.name = "viewpoints",
         .label = "Viewpoints",
         .help = "The scanner's stations or trajectory, in any cloud format",
         .form = "FILE",
         .take = [this](std::string_view path) { options_.viewpoints = {.file = std::string(path)}; },
         .moved = [](std::string_view /*path*/, const Transform& /*by*/) { return std::string(); },
         .is_file = true,
         .relevance = shown_if(false, mode == automatic)},
        {.name = "station",
         .label = "Stations",
         .help = "One place where the scanner stood. It counts as one of the viewpoints, and all that it "
                 "plainly sees faces it",
         .form = "X,Y,Z",
         .take = [this](std::string_view text) { stations_.push_back(cloud::parse_viewpoint(text)); },
         .moved = moved_place,
         .repeats = true,
         .relevance = shown_if(false, mode == automatic)},
        {.name = "up",
         .label = "Up",
         .help = "The vertical, for the orientations auto and up",
         .form = "X,Y,Z",
         .take = [this](std::string_view text) { options_.up = cloud::parse_up(text); },
         .moved = [](std::string_view text,
                     const Transform& by) { return text_of(by.of_direction(cloud::parse_up(text))); },
         .relevance = shown_if(mode == up, mode == automatic)},
        {.name = "pin",
         .label = "Pins",
         .help =
             "Fix the normal of a row, counted from 0, as in 12:0,0,1; all that is connected to it follows",
         .form = "INDEX:X,Y,Z",
         .take = [this](std::string_view text) { options_.pins.push_back(cloud::parse_pin(text)); },
         .moved = moved_pin,
         .repeats = true,
         .names_rows = true,
         .relevance = shown_if(mode != none)},
        {.name = "extra",
         .label = "Extra fields",
         .help =
             "More fields to write: any of component,confidence,curvature,slope,dip,dip_direction,roughness",
         .form = "LIST",
         .take =
             [this](std::string_view text) {
               for (const std::string_view name : list_in(text)) take_extra(name);
             },
         .repeats = true,
         .relevance = Relevance::hidden},
        option_of(bind_parameter(sides_, "sides", "Chosen sides",
                                 "What becomes of a project's sides that were chosen by hand",
                                 Choices{{"keep", "Keep"}, {"forget", "Forget"}}),
                  Relevance::hidden)};
  }

  void take_extra(std::string_view name) {
    if (std::ranges::count(relief_names, name) > 0) {
      relief_.emplace_back(name);
    } else if (std::ranges::count(cloud::extra_names, name) > 0) {
      extras_.push_back(cloud::parse_extras(name).front());
    } else {
      throw Error(excerpt(name) +
                  " is not one of component, confidence, curvature, slope, dip, dip_direction and roughness");
    }
  }

  [[nodiscard]] std::vector<Vec3> local_stations(const cloud::LocalFrame& frame) const {
    std::vector<Vec3> places;
    for (const Position& station : stations_) {
      const auto [x, y, z] = frame.offset_of(station);
      places.push_back((Vec3d{x, y, z} * (1 / frame.unit)).rounded());
    }
    return places;
  }

  void validate() const override {
    if (!stations_.empty() && options_.orientation != cloud::Orientation::automatic)
      throw Error("only the orientation auto takes stations");
    cloud::validate(options_, extras_);
  }

  void prepare(Progress& progress) override {
    if (options_.viewpoints)
      options_.viewpoints = cloud::read_viewpoints(options_.viewpoints->file, progress, notes_);
  }

  void apply(Work& work) const override {
    const Item before = work.item;
    Context& context = work.context;
    Progress& progress = context.progress;
    if (before.kept_rows() == 0) throw Error("every point has been deleted");
    cloud::NormalsOptions options = options_;
    if (!stations_.empty()) {
      if (!options.viewpoints) options.viewpoints = {.file = "the stations"};
      std::ranges::copy(stations_, std::back_inserter(options.viewpoints->places));
    }
    const RowBits deleted = options.pins.empty() ? RowBits() : before.deleted.bits(before.rows());
    std::erase_if(options.pins, [&](const cloud::Pin& pin) {  // a pin goes with its point
      return pin.row < before.rows() && has_row(deleted.data(), pin.row);
    });

    LocalPoints local;
    cloud::Guides guides;
    std::size_t left_out = 0;
    progress.stage("prepare", [&] {
      local = local_points_of(before, context);
      cloud::PointCloud known = options.orientation == cloud::Orientation::existing
                                    ? placed_normals(before, Flips::apply, progress)
                                    : before.header;
      left_out = before.deleted.count() + count_void_rows(before, progress);
      move_sensors(known.scans, before.transform);
      guides = cloud::guides_for(known, local.frame, options);
    });
    const cloud::Tables tables =
        context.keeps_records ? cloud::Tables::keep : context.keeps_job.value_or(cloud::Tables::drop);
    cloud::NormalsResult result =
        local.on_host
            ? cloud::compute_normals(context.crew(), *local.on_host, options, tables, progress, guides)
            : cloud::compute_resident_normals(context.crew(), local.on_device, options, tables, progress,
                                              guides);

    work.notes = notes_;
    const cloud::NormalsFigures figures = figures_of(result, local.rounding);
    std::ranges::move(notes_on(figures, options, left_out), std::back_inserter(work.notes));
    progress.stage("download", [&] { store_normals(result, extras_, work); });
    if (!stations_.empty() && work.item.has_normals()) {
      progress.stage("stations", [&] {
        work.item.flipped =
            rows_facing_away(work.item, local, local_stations(local.frame), *result.device, progress)
                .those_where([&](std::size_t row) {
                  return std::ranges::count(options.pins, row, &cloud::Pin::row) == 0;
                });
      });
    }
    if (sides_ == HandSides::keep) keep_chosen_sides(before, options.pins, work.item, progress);
    add_relief_fields(relief_, options.up ? unit_vector(*options.up) : Vec3{0, 0, 1}, work);
    report_normals(figures, options, local.frame, before.deleted.count(), work.summary, work.findings);
    work.title = new_pins(before, options.pins).empty() ? "Compute normals" : "Pin and propagate";
    if (context.keeps_job) context.last_job = {work.item.normals, std::move(result)};
  }

  [[nodiscard]] TileNeeds tile_needs() const override {
    using enum cloud::Orientation;
    const cloud::Orientation mode = options_.orientation;
    TileNeeds needs{.device_bytes = tiles::normals_point_bytes(options_),
                    .scratch_bytes = sizeof(cloud::Plane) + 4 * (1 + extras_.size()) +
                                     (mode == existing ? 2 * sizeof(Vec3) : 0),
                    .reads_normals = mode == existing,
                    .infers_sides = mode == automatic || mode == vote || mode == winding || mode == mst};
    if (!stations_.empty())
      needs.obstacle = "a station needs the whole cloud at once; give it among the viewpoints";
    if (std::ranges::count(relief_, "roughness") > 0)
      needs.obstacle = "roughness is not found in tiles; add it to each file with relief";
    return needs;
  }

  [[nodiscard]] std::unique_ptr<TiledWork> in_tiles(const TileContext& context) const override {
    return normals_in_tiles(context, options_, extras_, relief_, notes_);
  }

  cloud::NormalsOptions options_;
  std::vector<Position> stations_;
  std::vector<cloud::Extra> extras_;
  std::vector<std::string> relief_;
  HandSides sides_ = HandSides::keep;
  Notes notes_;  ///< On the file of viewpoints.
};

}  // namespace

Declaration declare_normals() {
  return {.name = "normals",
          .title = "Compute Normals",
          .help = "Estimate and orient the normals of clouds",
          .make = make<Normals>,
          .uses_device = true,
          .runs_in_tiles = true};
}

}  // namespace urchin::project
