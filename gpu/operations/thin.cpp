#include <algorithm>
#include <format>

#include "gpu/clean/thinning.hpp"
#include "gpu/project/inputs.hpp"
#include "gpu/project/option_values.hpp"
#include "gpu/project/removal.hpp"
#include "gpu/runtime/scrambled.hpp"

namespace urchin::project {
namespace {

void report_spacing(double spacing, Json& summary, std::vector<Finding>& findings) {
  summary["spacing"] = spacing;
  findings = {{"spacing", std::format("{:.4g}", spacing)}};
}

class Thin : public Operation {
  std::vector<Option> options() override {
    return {{.name = "spacing",
             .label = "Spacing",
             .help = "Keep no two points that are closer than this, in the cloud's units",
             .form = "LENGTH",
             .take = [this](std::string_view text) { spacing_ = parse_length(text); }},
            {.name = "points",
             .label = "Or points",
             .help = "Keep so many points, evenly spaced",
             .form = "N",
             .take = [this](std::string_view text) { points_ = parse_whole(text, 1, "100000"); }}};
  }

  void validate() const override {
    if (spacing_ > 0 && points_ > 0) throw Error("thin takes a spacing or a number of points, but not both");
    if (spacing_ == 0 && points_ == 0) throw Error("thin needs either a spacing or a number of points");
  }

  void apply(Work& work) const override {
    Progress& progress = work.context.progress;
    if (points_ >= work.item.kept_rows()) {
      work.notes.emplace_back("The cloud has no more points than that, so all are kept.");
      work.summary["spacing"] = nullptr;
      keep_only(RowSet().complement(work.item.rows()), "Thin", work);
      return;
    }
    const FramedPoints<Vec3d> precise =
        progress.stage("prepare", [&] { return precise_points_of(work.item); });
    const cloud::LocalFrame& frame = precise.frame;
    gpu::Device& device = work.context.crew().device(0);
    device.require_memory(clean::thinning_memory(work.item.rows()));
    const auto positions = progress.stage("upload", [&] { return precise.to_read(device, progress); });
    double spacing = spacing_;
    RawVector<std::uint32_t> rows = progress.stage("thin", [&] {
      if (points_ == 0)
        return URCHIN_DISPATCH(device, clean::thin_to_spacing, positions,
                               std::max(spacing / frame.unit, 1e-150), progress)
            .rows.download();
      const clean::Thinned thinned =
          URCHIN_DISPATCH(device, clean::thin_to_count, positions, points_, 0.01, progress);
      spacing = thinned.spacing * frame.unit;
      return thinned.rows.download();
    });
    if (rows.empty()) throw Error("no point has a position");
    if (rows.size() < points_)
      work.notes.push_back("The cloud has only " + counted(rows.size(), "distinct point") + '.');
    if (points_ > 0 && rows.size() > points_) {
      std::ranges::nth_element(rows, rows.begin() + static_cast<std::ptrdiff_t>(points_), {}, gpu::scrambled);
      rows.resize(points_);
    }
    RowBits kept(words_for(work.item.rows()));
    for (const std::uint32_t row : rows) kept[row / 64] |= std::uint64_t{1} << (row % 64);
    report_spacing(spacing, work.summary, work.findings);
    keep_only(RowSet(kept), "Thin", work);
  }

  [[nodiscard]] TileNeeds tile_needs() const override {
    return {.obstacle = points_ > 0 ? "thinning in tiles needs a spacing, and not a number of points" : "",
            .device_bytes = clean::thinning_memory(1),
            .scratch_bytes = 1,
            .removes_rows = true};
  }

  [[nodiscard]] std::unique_ptr<TiledWork> in_tiles(const TileContext& context) const override {
    return std::make_unique<TiledRemoval>(context, tiles::thinning_to(spacing_),
                                          [this](const tiles::TiledSelection& /*done*/, TiledReport& report) {
                                            report_spacing(spacing_, report.summary, report.findings);
                                          });
  }

  double spacing_ = 0;
  std::size_t points_ = 0;
};

}  // namespace

Declaration declare_thin() {
  return {.name = "thin",
          .title = "Thin",
          .help = "Keep an evenly spaced part of a cloud's own points",
          .make = make<Thin>,
          .uses_device = true,
          .previews = true,
          .runs_in_tiles = true};
}

}  // namespace urchin::project
