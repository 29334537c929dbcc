#include "gpu/cloud/visibility/hypotheses.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <tbb/parallel_for.h>

#include "gpu/cloud/visibility/adjacency.hpp"
#include "gpu/cloud/visibility/relief.hpp"
#include "gpu/cloud/visibility/scanner_fit.hpp"
#include "gpu/cloud/visibility/thresholds.hpp"

namespace urchin::cloud::visibility {
namespace {

void measure_shape(const Sketch& sketch, Hypothesis& hypothesis) {
  const std::vector<std::uint32_t>& flat = sketch.sightings.flat();
  const float share = 1 / static_cast<float>(flat.size());
  Vec3 middle{0, 0, 0};
  for (const std::uint32_t index : flat) middle = middle + sketch.discs[index].centre * share;
  float flux = 0;
  float size = 0;
  for (const std::uint32_t index : flat) {
    const Disc& disc = sketch.discs[index];
    const float sign = sign_of(hypothesis.sides[index]);
    hypothesis.mean_normal = hypothesis.mean_normal + disc.normal * (sign * share);
    hypothesis.cues[cue::relief] += sketch.relief[index] * sign * share * relief_stride;
    flux += sign * dot(disc.normal, disc.centre - middle);
    size += length(disc.centre - middle);
  }
  hypothesis.cues[cue::convexity] = flux / size;
}

float clutter_seen(const Sketch& sketch, std::span<const Witness> witnesses) {
  std::vector<bool> rough(sketch.discs.size(), true);
  for (const std::uint32_t index : sketch.sightings.flat()) rough[index] = false;
  float all = 0.05F * static_cast<float>(rough.size());  // so that a few rough discs say little
  float seen = 0;
  for (std::size_t index = 0; index < rough.size(); ++index) {
    if (!rough[index]) continue;
    all += 1;
    const auto sees = [&](const Witness& witness) {
      return sketch.sightings.cosines(witness.view)[index] != 0;
    };
    if (std::ranges::any_of(witnesses, sees)) seen += 1;
  }
  return seen / all;
}

void measure_views(const Sketch& sketch, Hypothesis& hypothesis) {
  const std::vector<Witness> witnesses = sketch.sightings.witnesses(hypothesis.bits, most_views);
  const float share = 1 / static_cast<float>(sketch.sightings.flat().size());
  float fronts = 0;
  float backs = 0;
  for (std::size_t step = 0; step < most_views; ++step) {
    if (step < witnesses.size()) {
      fronts += static_cast<float>(witnesses[step].fronts) * share;
      backs += static_cast<float>(witnesses[step].backs) * share;
    }
    hypothesis.cues[cue::unseen] += std::log(1.02F - fronts) / most_views;
  }
  hypothesis.cues[cue::backs] = std::log(0.01F + (witnesses.empty() ? 1 : backs / fronts));
  hypothesis.cues[cue::clutter] = clutter_seen(sketch, witnesses);
  if (witnesses.empty() || static_cast<float>(witnesses.front().fronts) * share < least_single_view) return;
  if (const auto fit = fit_scanner(sketch, hypothesis.sides, sketch.views[witnesses.front().view].position)) {
    hypothesis.scanner = fit->position;
    hypothesis.cues[cue::scanner] = fit->explained - least_explained;
  }
}

void examine(const Sketch& sketch, const Adjacency& adjacency, Hypothesis& hypothesis) {
  measure_shape(sketch, hypothesis);
  measure_views(sketch, hypothesis);
  hypothesis.cues[cue::broken_creases] = adjacency.broken_creases(hypothesis.sides);
  hypothesis.cues[cue::torn] = adjacency.torn(hypothesis.sides);
}

/// What the user's stations see, or else the user's viewpoint.
Sides seen_from_given(const Sketch& sketch) {
  Sides sides(sketch.discs.size());
  for (std::size_t view = 0; view < std::max<std::size_t>(sketch.stations, 1); ++view)
    sketch.sightings.add_view(sides, view, 1);
  return sides;
}

/// Each starts from the view that most contradicts all those before it.
void grow_from_seeds(const Sightings& sightings, std::size_t discs, std::vector<Sides>& grown) {
  std::vector<int> novelty(sightings.views());
  for (std::size_t view = 0; view < novelty.size(); ++view) novelty[view] = sightings.count_seen_by(view);
  for (std::size_t round = 0; round < seeds; ++round) {
    const auto seed = static_cast<std::size_t>(std::ranges::max_element(novelty) - novelty.begin());
    if (std::cmp_less_equal(100 * novelty[seed], sightings.flat().size())) return;
    Sides sides(discs);
    sightings.add_view(sides, seed, 1);
    const SideBits bits = sightings.bits_of(grown.emplace_back(sightings.grown(std::move(sides))));
    for (std::size_t view = 0; view < novelty.size(); ++view)
      novelty[view] = std::min(novelty[view], agreement(sightings.seen_by(view), bits).opposite);
    novelty[seed] = 0;
  }
}

}  // namespace

float difference(const Hypothesis& a, const Hypothesis& b) {
  return (1 - agreement(a.bits, b.bits).balance()) / 2;
}

std::vector<Hypothesis> propose_hypotheses(const Sketch& sketch, const Progress& progress) {
  const Sightings& sightings = sketch.sightings;
  std::vector<Sides> starts;
  if (sketch.stations > 0 || sketch.has_viewpoint) starts.push_back(sightings.grown(seen_from_given(sketch)));
  const Adjacency adjacency(sketch);
  starts.push_back(sightings.polished(adjacency.pooled(sketch.relief)));
  grow_from_seeds(sightings, sketch.discs.size(), starts);
  progress.throw_if_cancelled();

  std::vector<Hypothesis> all(2 * starts.size());
  tbb::parallel_for(std::size_t{0}, starts.size(), [&](std::size_t index) {
    Sides sides = starts[index];
    for (const std::size_t place : {index, starts.size() + index}) {
      sides = sightings.polished(sightings.polished(sides));
      all[place] = {sides, sightings.bits_of(sides)};
      for (float& side : sides) side = -side;
    }
  });
  // Shells within each other have sides, though no views could have seen them so.
  Sides by_shape = adjacency.bulges(sketch.discs);
  std::ranges::transform(by_shape, sketch.relief, by_shape.begin(), std::plus());
  by_shape = adjacency.pooled(by_shape);
  all.push_back({by_shape, sightings.bits_of(by_shape)});
  std::vector<Hypothesis> distinct;
  for (Hypothesis& next : all) {
    const int size = agreement(next.bits, next.bits).same;
    const auto covers_it = [&](const Hypothesis& kept) {
      return static_cast<float>(agreement(kept.bits, next.bits).same) >=
             (1 - least_difference) * static_cast<float>(size);
    };
    if (size > 0 && std::ranges::none_of(distinct, covers_it)) distinct.push_back(std::move(next));
  }
  progress.throw_if_cancelled();
  tbb::parallel_for(std::size_t{0}, distinct.size(),
                    [&](std::size_t index) { examine(sketch, adjacency, distinct[index]); });
  return distinct;
}

}  // namespace urchin::cloud::visibility
