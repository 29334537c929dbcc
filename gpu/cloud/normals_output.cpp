// What is read from a result: its fields and its notes.

#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "gpu/cloud/normals_report.hpp"
#include "gpu/cloud/stages/stages.hpp"

namespace urchin::cloud {
namespace {

Rows rows_of(const NormalsResult& result) { return {&result.points, &result.twins, result.rows}; }

template <class T>
Field download_field(Extra extra, ScalarType type, const gpu::Buffer<T>& column, const Progress& progress) {
  Field field =
      Field::unwritten(std::string(extra_names.at(static_cast<std::size_t>(extra))), type, column.size());
  column.download_to(field.bytes.data(), progress);
  return field;
}

template <gpu::Backend B>
Field download_extra(const NormalsResult& result, Extra extra, const Progress& progress) {
  gpu::Device& device = *result.device;
  if (extra == Extra::component && result.forest)
    return download_field(extra, ScalarType::int32,
                          components_by_row<B>(device, rows_of(result), *result.forest), progress);
  return download_field(extra, ScalarType::float32,
                        extra == Extra::confidence
                            ? values_by_row<B>(device, rows_of(result), result.confidence)
                            : curvatures_by_row<B>(device, rows_of(result), result.planes),
                        progress);
}

void add_notes_on_side(const Reasoning& reasoning, const NormalsOptions& options, Notes& notes) {
  const bool has_views = options.viewpoint || options.viewpoints;
  if (reasoning.doubtful && options.seen_from == SeenFrom::unknown && !has_views) {
    notes.emplace_back(doubtful_side_note);
  } else if (reasoning.doubtful) {
    notes.emplace_back(
        "The side that much of this cloud was scanned from is still in doubt: pass --viewpoints with every "
        "place "
        "where the scanner stood, or --pin a normal.");
  }
  if (reasoning.seen_from_unused) {
    notes.emplace_back(
        "So open a cloud has no inside or outside, so its normals keep the side that it plainly shows: pass "
        "--viewpoint to choose the other.");
  }
  if (reasoning.sensor_points > 0 && (has_views || options.up || options.seen_from != SeenFrom::unknown)) {
    notes.push_back("The file's own sensor positions, and not the options, chose the side of " +
                    counted(reasoning.sensor_points, "point") + ".");
  }
}

}  // namespace

std::vector<Field> download_extras(const NormalsResult& result, const std::vector<Extra>& extras,
                                   const Progress& progress) {
  validate(result.options, extras);
  std::vector<Field> fields;
  for (auto extra = extras.begin(); extra != extras.end(); ++extra) {
    if (std::find(extras.begin(), extra, *extra) != extra) continue;
    fields.push_back(gpu::dispatch(
        *result.device, [&]<gpu::Backend B> { return download_extra<B>(result, *extra, progress); }));
  }
  return fields;
}

std::array<Field, 3> download_normals(const NormalsResult& result, const Progress& progress) {
  const auto columns = gpu::dispatch(*result.device, [&]<gpu::Backend B> {
    return normals_by_row<B>(*result.device, rows_of(result), result.planes);
  });
  std::array<Field, 3> fields;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    fields[axis] = Field::unwritten(std::string(normal_names[axis]), ScalarType::float32, result.rows);
    columns[axis].download_to(fields[axis].bytes.data(), progress);
    progress.advance(axis + 1, 3);
  }
  return fields;
}

float typical_reach(const NormalsResult& result) {
  return std::sqrt(gpu::dispatch(*result.device, [&]<gpu::Backend B> {
    return geometric_mean<B>(*result.device, result.neighbours.squared_reach);
  }));
}

NormalsFigures figures_of(const NormalsResult& result, double rounding) {
  return {.rows = result.rows,
          .placed_rows = result.placed_rows(),
          .invalid_normals = result.invalid_normals,
          .neighbours = result.neighbours.layout.k,
          .sampling = result.sampling,
          .reasoning = result.reasoning,
          .components = result.forest ? std::optional(result.forest->component_count) : std::nullopt,
          .doubtful_links = result.doubtful_links.size(),
          .unguided = result.unguided,
          .idle_pins = result.idle_pins,
          .split = result.split,
          .host_bytes = result.device->peak_bytes(),
          .is_blurred = rounding > 0 && rounding > 0.01 * typical_reach(result)};
}

std::string note_on_host_tiles(std::size_t tiles) {
  return "The CPU solved " + counted(tiles, "tile") +
         " beyond the workers' memory, since a smaller tile there would have been nearly all halo.";
}

Notes notes_on(const NormalsFigures& figures, const NormalsOptions& options, std::size_t left_out) {
  Notes notes;
  const std::size_t unplaced = figures.rows - figures.placed_rows;
  if (unplaced > left_out) {
    notes.push_back("No normal for " + counted(unplaced - left_out, "row") +
                    " with a NaN, infinite or absurdly large coordinate.");
  }
  if (figures.invalid_normals > unplaced) {
    notes.push_back("No normal for " + counted(figures.invalid_normals - unplaced, "point") +
                    " whose neighbours coincide or lie on a line; more neighbours may help.");
  }
  if (figures.placed_rows > 0 && std::cmp_less(figures.neighbours, options.k)) {
    notes.push_back("The cloud is so small that each point has " + counted(figures.neighbours, "neighbour") +
                    ".");
  }
  if (figures.unguided > 0) {
    const bool from_file = options.orientation == Orientation::existing;
    notes.push_back(std::string("The neighbours chose the sign of ") + counted(figures.unguided, "point") +
                    (from_file ? " whose own normal is zero, NaN or at right angles to the new one."
                               : " whose normal is exactly side-on."));
  }
  if (figures.reasoning) add_notes_on_side(*figures.reasoning, options, notes);
  if (figures.idle_pins > 0) {
    notes.push_back("Nothing follows " + counted(figures.idle_pins, "pin") +
                    " on an outlier, or on a point whose neighbours define no plane.");
  }
  if (figures.split && figures.split->budgets_host) {
    notes.push_back(
        "The budget bounds only the workers: the result and the overview of the whole cloud took another " +
        byte_size(figures.host_bytes) + " of the CPU's memory.");
  }
  if (figures.split && figures.split->host_parts > 0)
    notes.push_back(note_on_host_tiles(figures.split->host_parts));
  if (figures.is_blurred) {
    notes.emplace_back(
        "The cloud is so wide for its detail that single precision blurs the normals; split it into parts. "
        "Its coordinates are kept exactly.");
  }
  return notes;
}

Notes notes_on(const NormalsResult& result, double rounding, std::size_t left_out) {
  return notes_on(figures_of(result, rounding), result.options, left_out);
}

}  // namespace urchin::cloud
