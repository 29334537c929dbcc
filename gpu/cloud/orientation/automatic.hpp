#pragma once

#include <utility>

#include "gpu/cloud/orientation/guidance.hpp"
#include "gpu/cloud/orientation/solids.hpp"

// `Orientation::automatic`: the strongest evidence that the cloud offers decides.

namespace urchin::cloud {

/// Runs `work` as a stage, and waits for the device so that its time is true.
template <class Work>
void run_stage(Device& device, Progress& progress, std::string_view name, const Work& work) {
  progress.stage(name, [&] {
    work();
    device.synchronize();
  });
}

/// For a cloud that is not all solids. `local` is what the votes alone settle on.
template <Backend B>
Verdict orient_open_scene(const Surface& surface, Votes& votes, const Settlement& local, Solids solids,
                          Reasoning& reasoning, const Progress& progress) {
  constexpr float scanner_weight = 0.5F;
  constexpr float up_weight = 0.1F;
  const RawVector<Disc> discs = sample_discs<B>(surface, solids);
  const std::optional<Vec3> scanner = locate_scanner(discs, progress);
  const bool mostly_solid = 2 * solids.points > surface.size();
  if (scanner) {
    reasoning.basis = Basis::scanner;
    reasoning.scanner = scanner;
    votes = cast_votes<B>(surface, Walls::one_sided, progress);
    const Eye eye{0, no_row, *scanner};
    Verdict seen = heed<B>(surface, votes, facing_eyes<B>(surface, {&eye, 1}), scanner_weight, progress);
    if (!mostly_solid) return fill_in_open<B>(std::move(solids), seen);
    reasoning.solid_points = 0;  // it is the room around the scanner
    return seen;
  }

  const bool from_above = is_seen_from_above(discs);
  const Basis open_basis = from_above ? Basis::above : Basis::open;
  reasoning.basis = mostly_solid ? Basis::solids : open_basis;
  if (!from_above) return fill_in_open<B>(std::move(solids), {settled_planes<B>(surface, local, progress)});
  // What stands on the ground may have an underside.
  const Buffer<float> up = facing_up<B>(surface, solids.on_solid);
  const Verdict open =
      heed<B>(surface, cast_votes<B>(surface, Walls::one_sided, progress), up, up_weight, progress);
  return fill_in_open<B>(std::move(solids), open);
}

/// For positions alone.
template <Backend B>
Verdict orient_unaided(const Surface& surface, Votes& votes, Reasoning& reasoning, Progress& progress) {
  Device& device = surface.device();
  Settlement local;
  Buffer<float> leanings;
  Solids solids;
  Verdict verdict;
  run_stage(device, progress, "patches",
            [&] { local = settle_signs<B>(surface, votes, {}, Leanings::summed, progress); });
  run_stage(device, progress, "field", [&] { leanings = lean_with_field<B>(surface, progress); });
  run_stage(device, progress, "solids",
            [&] { solids = find_solids<B>(surface, votes, std::move(leanings), local, progress); });
  run_stage(device, progress, "outward", [&] {
    reasoning.basis = Basis::solids;
    reasoning.solid_points = solids.points;
    // Densities that happen to suit a scanner must not turn a closed object inside out.
    verdict = solids.watertight
                  ? fill_in_open<B>(std::move(solids), {settled_planes<B>(surface, local, progress)})
                  : orient_open_scene<B>(surface, votes, local, std::move(solids), reasoning, progress);
  });
  return verdict;
}

/// The rows that the eyes have seen.
inline std::size_t rows_seen(std::span<const Eye> eyes) {
  std::size_t rows = 0;
  for (const Eye& eye : eyes) rows += eye.rows;
  return rows;
}

template <Backend B>
Verdict orient_automatically(const Surface& surface, Votes& votes, std::span<const Eye> eyes,
                             std::size_t rows, Reasoning& reasoning, Progress& progress) {
  reasoning = {.basis = Basis::sensors, .sensor_points = rows_seen(eyes)};
  const bool all_seen = !eyes.empty() && reasoning.sensor_points == rows;
  Verdict verdict = all_seen ? Verdict() : orient_unaided<B>(surface, votes, reasoning, progress);
  if (eyes.empty()) return verdict;
  run_stage(surface.device(), progress, "sensors", [&] {
    verdict = obey<B>(surface, votes, facing_eyes<B>(surface, eyes), all_seen ? nullptr : &verdict, progress);
  });
  return verdict;
}

}  // namespace urchin::cloud
