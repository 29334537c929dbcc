#include "gpu/cloud/orientation/automatic.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gpu/cloud/orientation/guidance.hpp"
#include "gpu/cloud/visibility/depth_maps.hpp"
#include "gpu/cloud/visibility/thresholds.hpp"

namespace urchin::cloud {

AutomaticOrientation::AutomaticOrientation(const Surface& surface, Votes& votes, const Guides& guides,
                                           std::optional<Vec3> up, Progress& progress)
    : surface_(surface), votes_(votes), up_(up), progress_(progress), device_(surface.device()) {
  run_stage(device_, progress_, "visibility", [&] {
    sample_ = URCHIN_DISPATCH(device_, visibility::sample_discs, surface_,
                              visibility::coarse_discs_for(surface_.size()));
    if (sample_.discs.size() < visibility::fewest_discs) return;
    URCHIN_DISPATCH(device_, visibility::refit_discs, surface_, sample_);
    sketch_ = visibility::sketch_of(sample_, guides.stations, guides.viewpoint, room(), progress_);
    // The host has nothing else to do while a card works.
    proposing_ = std::async(device_.backend() == Backend::cuda ? std::launch::async : std::launch::deferred,
                            [this] { return visibility::propose_hypotheses(sketch(), progress_); });
  });
}

/// For depth maps, out of what the later stages need anyway.
std::size_t AutomaticOrientation::room() const {
  return std::min<std::size_t>(80 * surface_.size(), 128U << 20U);
}

// NOLINTNEXTLINE(bugprone-unchecked-optional-access): there is one whenever there are hypotheses
const visibility::Sketch& AutomaticOrientation::sketch() const { return sketch_.value(); }

const Settlement& AutomaticOrientation::local() {
  if (local_.signs.empty()) {
    cast(Walls::two_sided);
    local_ = URCHIN_DISPATCH(device_, settle_signs, surface_, votes_, {}, Priors::summed, progress_);
  }
  return local_;
}

bool AutomaticOrientation::has_many_walls() const {
  return static_cast<float>(surface_.sampling.wall_points) >
         visibility::plain_wall_share * static_cast<float>(surface_.size());
}

/// Most scans are plainly none, and are spared the winding numbers.
bool AutomaticOrientation::may_be_solid(const visibility::Decision& decision) const {
  const visibility::Hypothesis& best = *decision.best;
  const float openness = length(best.mean_normal);
  if (openness < 3 * visibility::unsealed_openness) return true;  // a sample of discs is only so exact
  const bool enclosing = openness < visibility::outdoor_openness;
  const float most_doubt = enclosing ? std::exp(-visibility::watertight_odds) : visibility::plain_doubt;
  return (enclosing && best.cues[visibility::cue::convexity] > 0) || decision.doubt > most_doubt ||
         best.cues[visibility::cue::unseen] > visibility::plain_unseen || has_many_walls();
}

void AutomaticOrientation::wind() {
  if (!solids_.closed.empty()) return;
  StandIns stand_ins;
  Buffer<float> priors;
  run_stage(device_, progress_, "patches", [&] { local(); });
  run_stage(device_, progress_, "field", [&] {
    stand_ins = URCHIN_DISPATCH(device_, stand_ins_for_fields, surface_);
    priors = URCHIN_DISPATCH(device_, lean_with_field, surface_, stand_ins, progress_);
  });
  run_stage(device_, progress_, "solids", [&] {
    cast(Walls::two_sided);
    solids_ = URCHIN_DISPATCH(device_, find_solids, surface_, votes_, stand_ins, std::move(priors), local_,
                              progress_);
    const RawVector<float> sides =
        URCHIN_DISPATCH(device_, visibility::cosines_to, sample_, solids_.oriented.planes, solids_.closed)
            .download();
    solid_sides_ = sketch().sightings.bits_of({sides.begin(), sides.end()});
  });
}

visibility::Decision AutomaticOrientation::decide(SeenFrom seen_from) {
  visibility::Hints hints{seen_from, up_};
  if (may_be_solid(visibility::decide(sketch(), hypotheses_, {.up = up_}))) wind();
  const float unsealed = (solids_.openness - visibility::sealed_openness) /
                         (visibility::unsealed_openness - visibility::sealed_openness);
  const float sealed = mostly_closed() ? std::clamp(1 - unsealed, 0.0F, 1.0F) : 0;
  if ((solids_.watertight || sealed > 0) && seen_from != SeenFrom::inside) {
    hints.solids = &solid_sides_;
    hints.solid_odds = visibility::watertight_odds + sealed * visibility::sealed_odds;
  }
  return visibility::decide(sketch(), hypotheses_, hints);
}

/// In a cloud that is not watertight. Thin walls may then be scans that do not line up, and a piece that
/// closes around inward normals is a room.
bool AutomaticOrientation::keeps_closed_pieces(const visibility::Hypothesis& best) const {
  if (solids_.points == 0 || has_many_walls()) return false;
  return agreement(solid_sides_, best.bits).balance() > visibility::least_piece_agreement ||
         (!mostly_closed() && best.cues[visibility::cue::convexity] > visibility::sheet_convexity);
}

Basis AutomaticOrientation::basis_of(const visibility::Decision& decision) const {
  if (decision.solid) return Basis::solids;
  if (sketch().stations > 0 || sketch().has_viewpoint) return Basis::viewpoints;
  if (decision.best->scanner) return Basis::scanner;
  if (dot(decision.best->mean_normal, up_.value_or(Vec3{0, 0, 1})) > visibility::sheet_openness)
    return Basis::above;
  return Basis::visibility;
}

void AutomaticOrientation::cast(Walls walls) {
  if (votes_.walls == walls) return;
  votes_ = {};
  votes_ = URCHIN_DISPATCH(device_, cast_votes, surface_, walls, progress_);
}

OrientedNormals AutomaticOrientation::by_votes() {
  cast(Walls::two_sided);
  return {URCHIN_DISPATCH(device_, settled_planes, surface_, local(), progress_)};
}

OrientedNormals AutomaticOrientation::by_views(const visibility::Hypothesis& hypothesis) {
  const std::size_t discs =
      std::clamp(surface_.size() / 2, visibility::coarse_discs / 4, visibility::fine_discs);
  const Buffer<float> lit = URCHIN_DISPATCH(
      device_, visibility::light_points, surface_, visibility::sample_discs<B>(surface_, discs).discs,
      visibility::lighting_for(sketch(), hypothesis), room(), progress_);
  visibility::Sides sides = hypothesis.sides;
  for (float& side : sides) side = std::clamp(side, -1.0F, 1.0F);
  const Buffer<float> by_discs =
      URCHIN_DISPATCH(device_, visibility::spread_to_points, surface_, sample_, sides, true);
  cast(Walls::one_sided);
  return URCHIN_DISPATCH(device_, follow_views, surface_, votes_, lit, by_discs, progress_);
}

OrientedNormals AutomaticOrientation::orient(SeenFrom seen_from, Reasoning& reasoning) {
  if (proposing_.valid()) hypotheses_ = progress_.stage("visibility", [this] { return proposing_.get(); });
  if (hypotheses_.empty()) {
    reasoning.basis = Basis::open;
    return by_votes();
  }
  const visibility::Decision decision = decide(seen_from);
  const visibility::Hypothesis& best = *decision.best;
  const bool takes_solids = decision.solid || keeps_closed_pieces(best);
  reasoning.basis = basis_of(decision);
  reasoning.solid_points = takes_solids ? solids_.points : 0;
  reasoning.scanner = reasoning.basis == Basis::scanner ? best.scanner : std::nullopt;
  reasoning.inward = !decision.solid && best.cues[visibility::cue::convexity] < -visibility::sheet_convexity;
  reasoning.doubtful = decision.doubtful();
  reasoning.seen_from_unused = decision.seen_from_unused;
  OrientedNormals oriented;
  run_stage(device_, progress_, "outward", [&] {
    oriented = decision.solid ? by_votes() : by_views(best);
    if (takes_solids) URCHIN_DISPATCH(device_, take_solids, solids_, oriented);
    oriented.certainty =
        URCHIN_DISPATCH(device_, visibility::spread_to_points, surface_, sample_, decision.certainty, false);
  });
  return oriented;
}

}  // namespace urchin::cloud
