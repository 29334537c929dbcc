#include "gpu/measure/change.hpp"

#include <cmath>
#include <format>

#include "core/project/distances.hpp"
#include "core/project/positions.hpp"
#include "gpu/project/distance_fields.hpp"
#include "gpu/project/inputs.hpp"
#include "gpu/project/option_values.hpp"

namespace urchin::project {
namespace {

struct ChangeFields {
  std::vector<Field> fields;
  std::size_t significant = 0;
  std::size_t untested = 0;  ///< Points with a distance, and too few others for an uncertainty.
};

ChangeFields fields_of(std::span<const measure::Change> changes, double unit) {
  ChangeFields made{{Field::unwritten("distance", ScalarType::float64, changes.size()),
                     Field::unwritten("uncertainty", ScalarType::float64, changes.size()),
                     Field::unwritten(std::string(significant_name), ScalarType::uint8, changes.size())}};
  for (std::size_t row = 0; row < changes.size(); ++row) {
    const auto [distance, uncertainty] = changes[row];
    const bool is_significant = std::abs(distance) > uncertainty;
    made.fields[0].set(row, distance * unit);
    made.fields[1].set(row, uncertainty * unit);
    made.fields[2].set(row, is_significant ? 1 : 0);
    made.significant += is_significant ? 1 : 0;
    made.untested += !std::isnan(distance) && std::isnan(uncertainty) ? 1U : 0U;
  }
  return made;
}

class Change : public Operation {
  std::vector<Option> options() override {
    const auto length_or_auto = [](double& length) {
      return [&length](std::string_view text) { length = text == "auto" ? 0 : parse_length(text, "auto"); };
    };
    return {
        {.name = "radius",
         .label = "Radius",
         .help = "Of the cylinder in which each cloud is averaged; auto holds about 24 points of the sparser",
         .form = "auto|LENGTH",
         .take = length_or_auto(lengths_.radius)},
        {.name = "depth",
         .label = "Depth",
         .help = "How far the cylinder reaches each way; auto follows the distances between the clouds",
         .form = "auto|LENGTH",
         .take = length_or_auto(lengths_.depth)},
        {.name = "normal-radius",
         .label = "Normal radius",
         .help = "Measure along the normal of all the points within this, in place of each point's own",
         .form = "LENGTH",
         .take = [this](std::string_view text) { lengths_.normal_radius = parse_length(text); }},
        {.name = "registration-error",
         .label = "Registration error",
         .help = "How far the clouds may be misaligned; it adds to the uncertainty",
         .form = "LENGTH",
         .take = [this](std::string_view text) { lengths_.registration_error = parse_length_or_zero(text); }},
        tolerance_option(tolerance_)};
  }

  [[nodiscard]] measure::Changes measure(const CommonPositions& both, Work& work) const {
    Progress& progress = work.context.progress;
    gpu::Device& device = work.context.crew().device(0);
    device.require_memory(measure::change_memory(both.reference.size() + both.query.size()));
    return progress.stage("change", [&] {
      const auto local = [&both](double length) {
        return length == 0 ? 0 : std::clamp(length / both.frame.unit, 1e-15, 1e15);
      };
      const measure::ChangeOptions options{local(lengths_.radius), local(lengths_.depth),
                                           local(lengths_.normal_radius), local(lengths_.registration_error)};
      measure::Changes changes = URCHIN_DISPATCH(
          device, measure::measure_change, gpu::Buffer<Vec3d>::to_read(device, both.reference, progress),
          gpu::Buffer<Vec3d>::to_read(device, both.query, progress),
          unit_normals_on(device, work.item, progress), options, progress);
      device.synchronize();
      return changes;
    });
  }

  void apply(Work& work) const override {
    Notes notes;
    const CommonPositions both = work.context.progress.stage(
        "prepare", [&] { return common_positions(*work.reference, work.item, notes); });
    require_oriented_normals(work, {{"up", "0,0,1"}});
    std::ranges::copy(notes, std::back_inserter(work.notes));
    const measure::Changes changes = measure(both, work);
    const double radius = changes.radius * both.frame.unit;
    const double depth = changes.depth * both.frame.unit;
    ChangeFields made = fields_of(changes.by_row.download(), both.frame.unit);
    store_distances(std::move(made.fields), {.is_signed = true, .tolerance = tolerance_}, work);

    const std::size_t points = work.item.kept_rows();
    const NearestReport report{work.reference->kept_rows(),   points, 3, {}, 1, true,
                               distance_statistics(work.item)};
    const std::size_t matched = report.statistics.count;
    if (matched == 0) {
      throw Error(std::format(
          "no point has an earlier one within a radius of {:.3g} and a depth of {:.3g}. {}", radius, depth,
          notes.empty() ? "The clouds do not overlap; align them first, or widen the cylinder"
                        : notes.back()));
    }
    if (matched < points)
      work.notes.push_back("No distance for " + counted(points - matched, "point") +
                           ": the cylinder holds no earlier point, or there is no normal.");
    if (made.untested > 0)
      work.notes.push_back("No uncertainty for " + counted(made.untested, "point") +
                           ": the cylinder holds only one point of a cloud. A wider radius gives more.");
    Json summary = report.summary();
    for (const char* key : {"dimensions", "k", "precision", "parts"}) summary.erase(key);
    work.summary.update(summary);
    work.summary.update({{"radius", radius}, {"depth", depth}, {"significant_points", made.significant}});
    work.findings = {{"cylinder", std::format("radius {:.3g}, depth {:.3g}", radius, depth)},
                     {"measured", counted(matched, "point")},
                     {"significant", std::format("{} ({:.1f}%)", counted(made.significant, "point"),
                                                 100.0 * static_cast<double>(made.significant) /
                                                     static_cast<double>(matched))}};
    std::ranges::move(report.figures(), std::back_inserter(work.findings));
    work.title = "Change from " + work.reference->name + " to " + work.item.name;
  }

  measure::ChangeOptions lengths_;  ///< In the cloud's units.
  std::optional<double> tolerance_;
};

}  // namespace

Declaration declare_change() {
  return {.name = "change",
          .title = "Measure Change",
          .help =
              "Measure how far a surface has moved along its normals since an earlier survey, and where that "
              "is significant (M3C2)",
          .make = make<Change>,
          .takes_reference = true,
          .roles = {"Before", "After"},
          .uses_device = true};
}

}  // namespace urchin::project
