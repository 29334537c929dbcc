// Many poses are proposed, and each round refines the best of them with more care. The score is what
// fits, lowered by what nearly meets the other surface and misses it: two scans of one surface do not cross.

#include "gpu/align/pair.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/align/thresholds.hpp"

namespace urchin::align {
namespace {

/// The `spacing` is that after scaling.
Level level_of(const Scan& scan, double spacing, double scale, const Progress& progress) {
  const gpu::Device& device = *scan.positions.device();
  const Scan thinned = URCHIN_DISPATCH(device, thin_scan, scan, spacing / scale, progress);
  return URCHIN_DISPATCH(device, make_level, thinned, static_cast<float>(scale), progress);
}

Level fine_level_of(const PreparedScan& prepared, double step, const Progress& progress) {
  if (step < 0.7 * prepared.step) return level_of(prepared.sample, fine_spacing * step, 1, progress);
  return URCHIN_DISPATCH(*prepared.fine.positions.device(), make_level, prepared.fine, 1, progress);
}

struct Round {
  std::size_t candidates;
  std::size_t probes;
  std::vector<double> heights;  ///< In steps, one for each iteration.
};

/// The coarse levels of two scans, of which the moving one has been scaled.
class CoarseSearch {
 public:
  CoarseSearch(const Level& fixed, Level moving, double step, bool scales, const Progress& progress)
      : moving_(std::move(moving)),
        levels_{fixed, moving_, scales, progress},
        extent_(extent_of(moving_.sites.download())),
        step_(step) {}

  [[nodiscard]] const Extent& extent() const { return extent_; }

  [[nodiscard]] std::vector<Candidate> from_given(const Pose& given) const {
    std::vector<Candidate> close{{given, given * extent_.mean}};
    std::vector<Candidate> wide = close;
    refine(close, {1, 1000, {1.5, 1, 0.7, 0.5}});
    refine(wide, {1, 1000, {12, 12, 8, 8, 6, 4, 3, 2, 1.5, 1, 0.7, 0.5}});
    close.push_back(wide.front());
    settle(close);
    return close;
  }

  /// `reach` is how far from where it is `given` a point's partner is sought.
  [[nodiscard]] std::vector<Candidate> from_matches(const Buffer<Descriptor>& fixed_descriptors,
                                                    const Pose& given, double reach) const {
    const gpu::Device& device = *moving_.sites.device();
    const Progress& progress = levels_.progress;
    const auto descriptors =
        URCHIN_DISPATCH(device, describe_sites, moving_, in_steps(descriptor_radius), progress);
    const Matching matching{motion_of(given), static_cast<float>(reach), in_steps(length_slack),
                            levels_.scales ? scale_slack : 0, in_steps(3)};
    RawVector<Consensus> all = URCHIN_DISPATCH(device, find_consensus, {levels_.fixed, fixed_descriptors},
                                               {moving_, descriptors}, matching, progress);
    std::ranges::stable_sort(all, std::greater(), &Consensus::votes);
    std::vector<Candidate> candidates;
    for (const Consensus& consensus : all) {
      const Candidate candidate = candidate_of(consensus);
      if (consensus.count > 4 && extent_.between(candidate.pose, given) < reach)
        candidates.push_back(candidate);
    }
    for (const Round& round : {Round{160, 150, {2.5, 1.5, 1}}, Round{24, 500, {1.5, 1, 0.7, 0.7}}}) {
      keep_distinct(candidates, round.candidates);
      refine(candidates, round);
      rank(candidates, round.probes, false);
    }
    keep_distinct(candidates, 8);
    settle(candidates);
    return candidates;
  }

  /// Of those that are alike, the earlier stays.
  void keep_distinct(std::vector<Candidate>& candidates, std::size_t most) const {
    std::vector<Candidate> kept;
    for (const Candidate& candidate : candidates) {
      const auto is_alike = [&](const Candidate& other) {
        return extent_.between(candidate.pose, other.pose) < distinct_poses * step_;
      };
      if (kept.size() < most && std::ranges::none_of(kept, is_alike)) kept.push_back(candidate);
    }
    candidates = std::move(kept);
  }

  [[nodiscard]] double stiffness(const Candidate& candidate) const {
    return levels_.stiffness(candidate, {4000, 2 * step_, step_});
  }

 private:
  [[nodiscard]] float in_steps(float steps) const { return static_cast<float>(steps * step_); }

  [[nodiscard]] Candidate candidate_of(const Consensus& sums) const {
    const Eigen::Vector3d moving = vector_of(sums.moving) / sums.count;
    const Eigen::Vector3d fixed = vector_of(sums.fixed) / sums.count;
    Eigen::Matrix3d products;
    for (int row = 0; row < 3; ++row)
      products.row(row) = vector_of(sums.products[static_cast<std::size_t>(row)]) / sums.count;
    const Eigen::Vector3d centre = vector_of(sums.fixed_origin) + fixed;
    return {
        pose_between(vector_of(sums.moving_origin) + moving, centre, products - fixed * moving.transpose(),
                     sums.moving_squares / sums.count - moving.squaredNorm(), levels_.scales),
        centre};
  }

  void refine(std::span<Candidate> candidates, const Round& round) const {
    for (const double height : round.heights)
      levels_.improve(candidates, {round.probes, (height + 1) * step_, height * step_});
  }

  void settle(std::vector<Candidate>& candidates) const {
    refine(candidates, {0, 1000, {1, 0.7, 0.7, 0.5, 0.5}});
    rank(candidates, 3000, true);
  }

  /// Both ways, the score is the same share of either scan, so that shrinking gains nothing.
  void rank(std::vector<Candidate>& candidates, std::size_t probes, bool both_ways) const {
    const Gaze gaze{probes, conflict_reach * step_, fit_height * step_};
    levels_.compare(candidates, gaze);
    std::vector<Candidate> reversed;
    for (const Candidate& candidate : both_ways ? candidates : std::vector<Candidate>())
      reversed.push_back({candidate.pose.inverse(), extent_.mean});
    LevelPair{moving_, levels_.fixed, false, levels_.progress}.compare(reversed, gaze);
    for (std::size_t index = 0; index < candidates.size(); ++index) {
      Candidate& candidate = candidates[index];
      if (both_ways) {
        candidate.fit = std::sqrt(candidate.fit * reversed[index].fit);
        candidate.conflict = std::sqrt(candidate.conflict * reversed[index].conflict);
      }
      const double conflicts = candidate.conflict / std::max(candidate.fit, 1e-9);
      candidate.score = candidate.fit / (1 + conflict_cost * conflicts) / (1 + conflict_cost * conflicts);
    }
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  }

  Level moving_;
  LevelPair levels_;
  Extent extent_;
  double step_;
};

double common_step(double first, double second) {
  return std::max(std::min(first, second), std::max(first, second) / most_step_ratio);
}

/// The best poses at one scale, best first. They are of the scan as it is, and so include the scale.
struct Findings {
  std::vector<Candidate> candidates{};
  Extent extent{};
  double stiffness = 0;
  double step = 0;
};

Findings search_at(const PreparedScan& fixed, const PreparedScan& moving, double scale, const Pose& given,
                   const Options& options, const Progress& progress) {
  const double step = common_step(fixed.step, moving.step * scale);
  const Level fixed_level = level_of(fixed.fine, step, 1, progress);
  Level moving_level = level_of(moving.fine, step, scale, progress);
  if (std::min(fixed_level.sites.size(), moving_level.sites.size()) < least_points) return {};
  const CoarseSearch search(fixed_level, std::move(moving_level), step, options.scales, progress);
  const Pose start = given * Eigen::Scaling(1 / scale);
  const bool is_given = options.start == Start::given;
  std::vector<Candidate> candidates = search.from_given(start);
  const Candidate nearest = candidates.front();
  if (!is_given || nearest.conflict > sure_conflicts * nearest.fit || nearest.fit < sure_fit) {
    const auto descriptors = URCHIN_DISPATCH(*fixed_level.sites.device(), describe_sites, fixed_level,
                                             static_cast<float>(descriptor_radius * step), progress);
    std::ranges::move(
        search.from_matches(descriptors, start, is_given ? given_reach * search.extent().radius() : HUGE_VAL),
        std::back_inserter(candidates));
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
    // Among poses that are as good as each other, the one where the scan already lies is the least surprise.
    if (nearest.score > 0.93 * candidates.front().score) candidates.insert(candidates.begin(), nearest);
  }
  search.keep_distinct(candidates, candidates.size());
  Findings findings{candidates, search.extent(), search.stiffness(candidates.front()), step};
  for (Candidate& candidate : findings.candidates) candidate.pose = candidate.pose * Eigen::Scaling(scale);
  findings.extent = {findings.extent.mean / scale, findings.extent.covariance / (scale * scale)};
  return findings;
}

Findings search_scales(const PreparedScan& fixed, const PreparedScan& moving, const Pose& given,
                       const Options& options, const Progress& progress) {
  if (!options.scales || options.start == Start::given)
    return search_at(fixed, moving, options.scales ? scale_of(given) : 1, given, options, progress);
  const auto radius_of = [&progress](const PreparedScan& own) {
    return extent_of(level_of(own.fine, 0.7 * own.step, 1, progress).sites.download()).radius();
  };
  const double likeliest = radius_of(fixed) / radius_of(moving);
  Findings best;
  std::vector<Candidate> all;
  for (int trial = -scale_trials; trial <= scale_trials; ++trial) {
    const double scale = likeliest * std::pow(scale_ratio, trial);
    Findings own =
        search_at(fixed, moving, scale, given * Eigen::Scaling(scale / scale_of(given)), options, progress);
    std::ranges::copy(own.candidates, std::back_inserter(all));
    if (best.candidates.empty() ||
        (!own.candidates.empty() && own.candidates[0].score > best.candidates[0].score))
      best = std::move(own);
  }
  std::ranges::copy(all, std::back_inserter(best.candidates));
  return best;
}

Doubt doubt_of(const Findings& findings) {
  const Candidate& best = findings.candidates.front();
  double rival = 0;
  for (const Candidate& other : findings.candidates) {
    if (findings.extent.between(best.pose, other.pose) >= distinct_poses * findings.step)
      rival = std::max(rival, other.score);
  }
  if (best.fit == 0) return Doubt::no_overlap;
  if (best.score < least_lead || best.conflict > most_conflicts * best.fit) return Doubt::poor_fit;
  if (findings.stiffness < least_stiffness) return Doubt::free_motion;
  return best.score - rival < std::max<double>(least_lead, least_lead_share * best.score) ? Doubt::rival
                                                                                          : Doubt::none;
}

/// On the fine levels, with the height at which pairs stop counting falling to a few times the noise.
Candidate polished(const PreparedScan& fixed, const PreparedScan& moving, Candidate candidate, double step,
                   bool scales, const Progress& progress) {
  constexpr int most_iterations = 16;
  const Level fixed_level = fine_level_of(fixed, step, progress);
  const Level moving_level = fine_level_of(moving, step / scale_of(candidate.pose), progress);
  const LevelPair levels{fixed_level, moving_level, scales, progress};
  const Candidate coarse = candidate;
  double height = step;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const double moved =
        levels.improve({&candidate, 1}, {iteration < 2 ? 4000U : 12'000U, step + height, height});
    const double lowest = std::clamp(noise_widths * candidate.noise, step / 50, step);
    if (height < 1.2 * lowest && moved < std::max(candidate.noise / 50, step * 1e-5)) break;
    height = std::max(height / 2, lowest);
  }
  Candidate close = candidate;
  levels.compare({&close, 1}, {12'000, 3 * step, height});
  levels.compare({&candidate, 1}, {12'000, 3 * step, step});
  candidate.rms = close.rms;
  candidate.score = coarse.score;
  return candidate;
}

}  // namespace

PreparedScan prepare_scan(const Scan& scan, const Progress& progress) {
  gpu::Device& device = *scan.positions.device();
  const Scan few = URCHIN_DISPATCH(device, sample_scan, scan, step_sample);
  const auto thin = [&](std::size_t count) {
    return URCHIN_DISPATCH(device, spacing_for, few, std::max(count, least_points), progress);
  };
  const std::size_t wanted = std::min(static_cast<std::size_t>(coarse_points), few.positions.size() / 3);
  clean::Thinned thinned = thin(wanted);
  if (thinned.rows.size() < least_points)
    throw Error("aligning needs at least " + counted(least_points, "distinct point") + " in each cloud");
  if (thinned.rows.size() < wanted) thinned = thin(thinned.rows.size() / 3);
  PreparedScan prepared{URCHIN_DISPATCH(device, sample_scan, scan, most_scan_points), {}, thinned.spacing};
  prepared.fine = URCHIN_DISPATCH(device, thin_scan, prepared.sample, fine_spacing * prepared.step, progress);
  return prepared;
}

PairAlignment align_pair(const PreparedScan& fixed, const PreparedScan& moving, const Pose& given,
                         const Options& options, const Progress& progress) {
  const Findings findings = search_scales(fixed, moving, given, options, progress);
  const Doubt doubt = findings.candidates.empty() ? Doubt::no_overlap : doubt_of(findings);
  if (doubt == Doubt::no_overlap) return {{given, Eigen::Vector3d::Zero()}, doubt, 0};
  return {polished(fixed, moving, findings.candidates.front(), findings.step, options.scales, progress),
          doubt, findings.step};
}

}  // namespace urchin::align
