#include "gpu/cloud/visibility/decision.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gpu/cloud/visibility/adjacency.hpp"
#include "gpu/cloud/visibility/fitted_weights.hpp"
#include "gpu/cloud/visibility/thresholds.hpp"

namespace urchin::cloud::visibility {
namespace {

/// From -1 to 1; small unless most of the surface is level.
float upwardness(const Hypothesis& hypothesis, const Hints& hints) {
  const float rise = dot(hypothesis.mean_normal, hints.up.value_or(Vec3{0, 0, 1}));
  return rise * std::abs(rise);
}

/// From -1 to 1: how far the views from `first` up to `end` see fronts and not backs.
float agreement_with_views(const Sketch& sketch, const Hypothesis& hypothesis, std::size_t first,
                           std::size_t end) {
  Agreement sum;
  for (std::size_t view = first; view < end; ++view) {
    const auto [same, opposite] = agreement(sketch.sightings.seen_by(view), hypothesis.bits);
    sum = {sum.same + same, sum.opposite + opposite};
  }
  return sum.balance();
}

bool allows_solids(const Hypothesis& hypothesis, const Hints& hints) {
  return hints.solids != nullptr &&
         agreement(*hints.solids, hypothesis.bits).balance() > least_solid_agreement;
}

/// Whether the fronts of these sides are those of a box from within: nearly all lie in three directions, each
/// the commonest of those left, and next to nothing lies behind any of them.
bool is_bare_box(const Sketch& sketch, const Sides& sides) {
  constexpr std::size_t samples = 512;
  constexpr float parallel = 0.97F;
  const std::vector<std::uint32_t>& flat = sketch.sightings.flat();
  std::vector<Disc> discs;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::uint32_t index = flat[sample * flat.size() / samples];
    discs.push_back(sketch.discs[index]);
    discs.back().normal = discs.back().normal * std::copysign(1.0F, sides[index]);
  }
  const auto stands_out = [&discs](const Disc& disc) {
    const auto lies_behind = [&disc](const Disc& other) {
      const Vec3 step = other.centre - disc.centre;
      return dot(step, disc.normal) < -disc.radius - 0.15F * length(step) &&
             std::abs(dot(disc.normal, other.normal)) > parallel;
    };
    return std::ranges::any_of(discs, lies_behind);
  };
  if (static_cast<float>(std::ranges::count_if(discs, stands_out)) > bare_share * samples) return false;

  const auto along = [](Vec3 way) {
    return [way](const Disc& disc) { return std::abs(dot(way, disc.normal)) > parallel; };
  };
  const auto company = [&](const Disc& disc) { return std::ranges::count_if(discs, along(disc.normal)); };
  for (int face = 0; face < 3 && !discs.empty(); ++face)
    std::erase_if(discs, along(std::ranges::max(discs, {}, company).normal));
  return static_cast<float>(discs.size()) < (1 - boxy_share) * samples;
}

/// Only a scanner's densities tell a bare room from a box, or a bare valley from the underside of a hill.
/// Without them, neither side may lead by much. A watertight box is rather a solid.
void level_bare_sides(const Sketch& sketch, std::span<const Hypothesis> hypotheses, const Hints& hints,
                      std::vector<float>& scores) {
  const auto best = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
  const auto unlike_best = [&](const Hypothesis& other) { return difference(other, hypotheses[best]); };
  const auto opposite =
      static_cast<std::size_t>(std::ranges::max_element(hypotheses, {}, unlike_best) - hypotheses.begin());
  if (hypotheses[best].scanner && !hypotheses[opposite].scanner) return;
  const bool best_is_inward = hypotheses[best].cues[cue::convexity] < 0;
  const Hypothesis& inward = hypotheses[best_is_inward ? best : opposite];
  const float openness = length(inward.mean_normal);
  const bool bare = openness < outdoor_openness ? is_bare_box(sketch, inward.sides)
                                                : openness > bare_sheet_openness &&
                                                      Adjacency(sketch).largest_patch() > bare_sheet_share;
  if (!bare) return;
  // A flat, sheer wall has nothing at all to go by, and faces along x or y.
  const bool overtakes = openness > 0.99F ? dot(hypotheses[opposite].mean_normal, {1, 0.6F, 0}) > 0
                                          : allows_solids(hypotheses[opposite], hints) &&
                                                !allows_solids(hypotheses[best], hints);
  scores[opposite] = std::max(scores[opposite], scores[best] + (overtakes ? bare_lead : -bare_lead));
}

std::vector<float> scores_of(const Sketch& sketch, std::span<const Hypothesis> hypotheses,
                             const Hints& hints) {
  std::vector<float> scores;
  for (const Hypothesis& hypothesis : hypotheses) {
    scores.push_back(std::inner_product(hypothesis.cues.begin(), hypothesis.cues.end(), cue_weights.begin(),
                                        allows_solids(hypothesis, hints) ? hints.solid_odds : 0));
  }
  std::ranges::transform(scores, hypotheses, scores.begin(), [](float score, const Hypothesis& hypothesis) {
    return score - tearing_penalty * std::max(hypothesis.cues[cue::torn] - usual_tearing, 0.0F);
  });
  level_bare_sides(sketch, hypotheses, hints, scores);
  const std::size_t given = sketch.stations + (sketch.has_viewpoint ? 1 : 0);
  std::ranges::transform(scores, hypotheses, scores.begin(), [&](float score, const Hypothesis& hypothesis) {
    const float upward = upwardness(hypothesis, hints);
    return score + (hints.up ? decisive : habit_of_z_up) * upward + level_odds * upward * upward +
           decisive * (agreement_with_views(sketch, hypothesis, 0, sketch.stations) +
                       agreement_with_views(sketch, hypothesis, sketch.stations, given));
  });
  return scores;
}

Decision decide_by(std::span<const Hypothesis> hypotheses, std::vector<float> scores, const Hints& hints) {
  const auto top = std::ranges::max_element(scores);
  const Hypothesis& best = hypotheses[static_cast<std::size_t>(top - scores.begin())];
  const float highest = *top;
  float total = 0;
  for (float& score : scores) {
    score = std::exp(score - highest);
    total += score;
  }

  const bool solid = allows_solids(best, hints);
  float doubt = 0;
  std::vector<float> dissent(best.sides.size());
  for (std::size_t index = 0; index < hypotheses.size(); ++index) {
    const Hypothesis& other = hypotheses[index];
    const float probability = scores[index] / total;
    const bool is_rival = solid ? !allows_solids(other, hints) : difference(other, best) > rival_difference;
    if (is_rival) doubt += probability;
    for (std::size_t disc = 0; disc < dissent.size(); ++disc) {
      if (solid ? is_rival : other.sides[disc] * best.sides[disc] < 0) dissent[disc] += probability;
    }
  }
  // The square of the majority, which is under a half from `doubtful_probability` on.
  std::ranges::transform(dissent, dissent.begin(),
                         [](float share) { return std::pow(std::max(1 - 2 * share, 0.0F), 2.0F); });
  return {&best, doubt, std::move(dissent), solid, false};
}

/// A street is outdoors, though its sides face each other, and a flat wall may be in a room or not.
bool may_mean_either_side(SeenFrom word, const Hypothesis& hypothesis) {
  const float openness = length(hypothesis.mean_normal);
  if (word == SeenFrom::outside) return openness > outdoor_openness;
  return openness > sheet_openness && std::abs(hypothesis.cues[cue::convexity]) < sheet_convexity;
}

/// Above zero if the fronts face away from the middle, or up; below if they face each other.
float outwardness(const Hypothesis& hypothesis, const Hints& hints) {
  // The last term only parts the two sides of a flat, sheer wall.
  return hypothesis.cues[cue::convexity] + sheet_convexity * upwardness(hypothesis, hints) +
         1e-3F * dot(hypothesis.mean_normal, {1, 0.6F, 0});
}

}  // namespace

bool Decision::doubtful() const { return doubt > doubtful_probability; }

Decision decide(const Sketch& sketch, std::span<const Hypothesis> hypotheses, const Hints& hints) {
  std::vector<float> scores = scores_of(sketch, hypotheses, hints);
  Decision by_evidence = decide_by(hypotheses, scores, hints);
  if (hints.seen_from == SeenFrom::unknown) return by_evidence;

  const auto fits_word = [&hints](const Hypothesis& hypothesis) {
    return (outwardness(hypothesis, hints) > 0) == (hints.seen_from == SeenFrom::outside);
  };
  if (!by_evidence.doubtful() && !by_evidence.solid && !fits_word(*by_evidence.best) &&
      may_mean_either_side(hints.seen_from, *by_evidence.best)) {
    by_evidence.seen_from_unused = true;
    return by_evidence;
  }
  for (std::size_t index = 0; index < scores.size(); ++index)
    scores[index] += fits_word(hypotheses[index]) ? decisive : -decisive;
  return decide_by(hypotheses, std::move(scores), hints);
}

std::vector<View> lighting_for(const Sketch& sketch, const Hypothesis& hypothesis) {
  const Sightings& sightings = sketch.sightings;
  std::vector<std::size_t> chosen(sketch.stations + (sketch.has_viewpoint ? 1 : 0));
  std::iota(chosen.begin(), chosen.end(), 0);
  std::vector<View> views;
  for (const std::size_t given : chosen) views.emplace_back(sketch.views[given]).weight = station_weight;
  if (hypothesis.cues[cue::unseen] > most_lit_unseen) return views;
  // Each round covers the surface again, from other views.
  const std::size_t most = chosen.size() + lighting_views;
  for (int round = 0; round < lighting_rounds; ++round) {
    for (const Witness& witness :
         sightings.witnesses(hypothesis.bits, std::min(most - chosen.size(), most_views), chosen)) {
      chosen.push_back(witness.view);
      views.emplace_back(sketch.views[witness.view]).weight =
          agreement(sightings.seen_by(witness.view), hypothesis.bits).trust();
    }
  }
  return views;
}

}  // namespace urchin::cloud::visibility
