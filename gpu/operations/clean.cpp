#include <algorithm>

#include "core/io/numbers.hpp"
#include "gpu/clean/outliers.hpp"
#include "gpu/project/inputs.hpp"
#include "gpu/project/option_values.hpp"
#include "gpu/project/removal.hpp"

namespace urchin::project {
namespace {

class Clean : public Operation {
  std::vector<Option> options() override {
    return {{.name = "threshold",
             .label = "Threshold",
             .help = "An outlier lies so many times further from the others than its neighbours do; lower "
                     "removes more",
             .form = "RATIO",
             .take = [this](std::string_view text) { take_threshold(text); },
             .slider = Slider{1.2, clean::OutlierOptions().threshold, 10}},
            {.name = "cluster",
             .label = "Largest cluster",
             .help = "Remove detached clusters of up to so many points; auto is 1% of the cloud",
             .form = "auto|N",
             .take = [this](std::string_view text) {
               if (text != "auto") cluster_ = parse_whole(text, 0, "200");
             }}};
  }

  void take_threshold(std::string_view text) {
    const double ratio = parse_number(trimmed(text)).value_or(0);
    if (std::isnan(ratio) || ratio <= 1 || ratio > 1e6)
      throw Error(excerpt(text) + " is not a number above 1, as in 2.5");
    threshold_ = ratio;
  }

  void report_outliers(std::size_t cluster, const std::function<std::size_t(clean::Verdict)>& count,
                       Json& summary, std::vector<Finding>& findings) const {
    const std::size_t outliers = count(clean::Verdict::outlier);
    const std::size_t detached = count(clean::Verdict::detached);
    summary = {
        {"threshold", threshold_}, {"cluster", cluster}, {"outliers", outliers}, {"detached", detached}};
    findings = {{"outliers", grouped(outliers)}, {"detached", grouped(detached)}};
  }

  void apply(Work& work) const override {
    using clean::Verdict;
    Progress& progress = work.context.progress;
    const Item& item = work.item;
    const LocalPoints local = progress.stage("prepare", [&] { return local_points_of(item, work.context); });
    gpu::Device& device = work.context.crew().device(0);
    device.require_memory(clean::outlier_memory(item.rows()));
    const auto positions = progress.stage("upload", [&] { return local.to_read(device, progress); });
    const clean::OutlierOptions options{static_cast<float>(threshold_),
                                        cluster_.value_or(clean::usual_cluster(item.kept_rows()))};
    const RawVector<Verdict> verdicts = progress.stage("clean", [&] {
      return URCHIN_DISPATCH(device, clean::find_outliers, positions, options, progress).download();
    });
    const auto count = [&verdicts](Verdict verdict) {
      return static_cast<std::size_t>(std::ranges::count(verdicts, verdict));
    };
    const RowSet kept = item.deleted.complement(item.rows()).those_where([&](std::size_t row) {
      return verdicts[row] == Verdict::kept;
    });
    if (kept.empty()) throw Error("no point would be left; raise the threshold");
    if (kept.count() < clean::least_points_to_judge)
      work.notes.emplace_back("So few points cannot show which are outliers.");
    if (const std::size_t unplaced = count(Verdict::unplaced) - item.deleted.count(); unplaced > 0)
      work.notes.push_back(note_on_unplaced(unplaced));
    report_outliers(options.cluster, count, work.summary, work.findings);
    keep_only(kept, "Clean", work);
  }

  [[nodiscard]] TileNeeds tile_needs() const override {
    return {.device_bytes = clean::outlier_memory(1) + 1, .scratch_bytes = 1, .removes_rows = true};
  }

  [[nodiscard]] std::unique_ptr<TiledWork> in_tiles(const TileContext& context) const override {
    const auto describe = [this](const tiles::TiledSelection& done, TiledReport& report) {
      report_outliers(
          cluster_.value_or(clean::usual_cluster(done.cutting().survey().rows())),
          [&done](clean::Verdict verdict) { return done.count(verdict); }, report.summary, report.findings);
    };
    return std::make_unique<TiledRemoval>(
        context, tiles::cleaning_by(static_cast<float>(threshold_), cluster_), describe);
  }

  double threshold_ = clean::OutlierOptions().threshold;
  std::optional<std::size_t> cluster_;
};

}  // namespace

Declaration declare_clean() {
  return {.name = "clean",
          .title = "Clean",
          .help = "Remove outliers and small detached clusters",
          .make = make<Clean>,
          .uses_device = true,
          .previews = true,
          .runs_in_tiles = true};
}

}  // namespace urchin::project
