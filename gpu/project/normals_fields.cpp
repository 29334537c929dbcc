#include "gpu/project/normals_fields.hpp"

#include <algorithm>
#include <format>

#include "gpu/cloud/neighbourhood.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/project/resident.hpp"

namespace urchin::project {
namespace {

using cloud::Extra;

std::string_view field_name_of(Extra extra) { return cloud::extra_names.at(static_cast<std::size_t>(extra)); }

template <gpu::Backend B>
void record_extras(const cloud::NormalsResult& result, const std::function<bool(Extra)>& wanted,
                   bool with_answers, NormalsRecord& record) {
  gpu::Device& device = *result.device;
  const cloud::Rows rows{&result.points, &result.twins, result.rows};
  const auto real_column = [&](std::string_view name, const gpu::Buffer<float>& by_slot) {
    return resident_column(name, ScalarType::float32, cloud::values_by_row<B>(device, rows, by_slot));
  };
  if (wanted(Extra::curvature)) {
    record.curvature = resident_column(field_name_of(Extra::curvature), ScalarType::float32,
                                       cloud::curvatures_by_row<B>(device, rows, result.planes));
  }
  if (!result.forest) return;
  if (wanted(Extra::component)) {
    record.component = resident_column(field_name_of(Extra::component), ScalarType::int32,
                                       cloud::components_by_row<B>(device, rows, *result.forest));
  }
  if (wanted(Extra::confidence))
    record.confidence = real_column(field_name_of(Extra::confidence), result.confidence);
  if (with_answers && result.evidence && !result.evidence->answers[0].empty()) {
    record.answers = {real_column("if_inside", result.evidence->answers[0]),
                      real_column("if_outside", result.evidence->answers[1])};
  }
}

/// The extra fields that an earlier step made with its normals.
void drop_earlier_extras(Item& item) {
  std::erase_if(item.columns, [&record = item.normals](const Column& column) {
    const auto is = [&](const std::optional<Column>& extra) {
      return extra && extra->serial() == column.serial();
    };
    return record && (is(record->component) || is(record->confidence) || is(record->curvature));
  });
}

/// In the place of the column of that name, since some programs go by the order of fields; else at the end.
void put_column(Column column, Item& item) {
  const auto is_namesake = [&column](const Column& other) {
    return lower_case(other.name()) == column.name();
  };
  const auto place = std::ranges::find_if(item.columns, is_namesake) - item.columns.begin();
  std::erase_if(item.columns, is_namesake);
  item.columns.insert(item.columns.begin() + place, std::move(column));
}

Json json_of_sampling(const cloud::Sampling& sampling, const cloud::LocalFrame& frame) {
  return {{"spacing", sampling.spacing * frame.unit},
          {"noise", sampling.noise * frame.unit},
          {"thin_wall_points", sampling.wall_points},
          {"outliers", sampling.strays},
          {"strays", sampling.strays}};
}

Json json_of_reasoning(const cloud::Reasoning& reasoning, const cloud::LocalFrame& frame) {
  return {{"basis", name_of(reasoning.basis)},
          {"solid_points", reasoning.solid_points},
          {"sensor_points", reasoning.sensor_points},
          {"scanner", reasoning.scanner ? Json(frame.to_world(*reasoning.scanner)) : Json()},
          {"doubtful", reasoning.doubtful}};
}

}  // namespace

void put_normals(std::vector<Column> axes, NormalsRecord record, const std::vector<Extra>& extras,
                 Work& work) {
  Item& item = work.item;
  if (!item.normals && item.has_normals())
    work.notes.emplace_back("The computed normals replace the input's own.");
  drop_earlier_extras(item);
  for (Column& axis : axes) put_column(std::move(axis), item);
  std::array unlisted{record.component, record.confidence, record.curvature};  // in the order of Extra
  for (const Extra extra : extras) {
    if (const auto column = std::exchange(unlisted.at(static_cast<std::size_t>(extra)), {}))
      item.add(*column, work.notes);
  }

  item.normals = std::make_shared<const NormalsRecord>(std::move(record));
  item.normals_transform = {};
  item.flipped = item.chosen = {};
  item.seen_from = cloud::SeenFrom::unknown;
}

void store_normals(const cloud::NormalsResult& result, const std::vector<Extra>& extras, Work& work) {
  gpu::Device& device = *result.device;
  auto axes = URCHIN_DISPATCH(device, cloud::normals_by_row, device,
                              {&result.points, &result.twins, result.rows}, result.planes);
  std::vector<Column> columns;
  columns.reserve(axes.size());
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    columns.push_back(
        resident_column(cloud::normal_names.at(axis), ScalarType::float32, std::move(axes[axis])));

  NormalsRecord record{.step = work.step(),
                       .graph = graph_settings_of(result),
                       .oriented = result.forest.has_value(),
                       .pins = result.options.pins,
                       .left_out = work.item.deleted};
  const bool keeps_all = work.context.keeps_records;
  const auto wanted = [&](Extra extra) { return keeps_all || std::ranges::count(extras, extra) > 0; };
  URCHIN_DISPATCH(device, record_extras, result, wanted, keeps_all, record);
  put_normals(std::move(columns), std::move(record), extras, work);
}

void report_normals(const cloud::NormalsFigures& figures, cloud::NormalsOptions options,
                    const cloud::LocalFrame& frame, std::size_t deleted, Json& summary,
                    std::vector<Finding>& lines) {
  const std::size_t points = figures.rows - deleted;
  const std::size_t invalid = figures.invalid_normals - deleted;
  const std::size_t k = options.k == cloud::automatic_k && figures.sampling
                            ? figures.sampling->neighbours
                            : static_cast<std::size_t>(options.k);
  summary = {{"points", points},
             {"finite_points", figures.placed_rows},
             {"components", figures.components ? Json(*figures.components) : Json()},
             {"invalid_normals", invalid}};
  for (const Parameter& parameter : parameters_of(options)) summary[parameter.flag] = parameter.text();
  summary["k"] = k;
  summary["doubtful_links"] = figures.components ? Json(figures.doubtful_links) : Json();
  summary["sampling"] = figures.sampling ? json_of_sampling(*figures.sampling, frame) : Json();
  summary["signs"] = figures.reasoning ? json_of_reasoning(*figures.reasoning, frame) : Json();
  summary["parts"] = figures.split ? figures.split->parts : 1;
  summary["halo_points"] = figures.split ? figures.split->halo_points : 0;
  summary["peak_host_bytes"] = figures.split ? Json(figures.host_bytes) : Json();

  lines.push_back({"points", grouped(points)});
  if (figures.sampling) lines.push_back({"sampling", describe(*figures.sampling, frame)});
  if (options.k == cloud::automatic_k) lines.push_back({"k", "about " + grouped(k)});
  if (figures.reasoning) lines.push_back({"normals face", describe(*figures.reasoning, frame)});
  if (figures.components) {
    lines.push_back({"components", grouped(*figures.components)});
    lines.push_back({"doubtful links", grouped(figures.doubtful_links)});
  }
  lines.push_back({"invalid normals", grouped(invalid)});
  if (figures.split) {
    lines.push_back({"parts", std::format("{}, with {} in their halos", grouped(figures.split->parts),
                                          counted(figures.split->halo_points, "point"))});
  }
}

}  // namespace urchin::project
