#include "gpu/tiles/seams.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "gpu/cloud/orientation/votes.hpp"
#include "gpu/tiles/thresholds.hpp"

namespace urchin::tiles {
namespace {

namespace summary_entry {
enum : std::uint8_t { points, priors, is_owned };
}
namespace seams_entry {
enum : std::uint8_t { votes, links };
}
namespace join_entry {
enum : std::uint8_t { flipped, components, starts, count };
}

/// A patch, or a component.
struct Region {
  std::uint32_t tile;
  std::uint32_t number;

  friend auto operator<=>(const Region&, const Region&) = default;
};

struct Contact {
  Region one;
  Region other;

  friend auto operator<=>(const Contact&, const Contact&) = default;
};

struct SeamVote {
  Contact patches;
  std::int64_t weight;  ///< In the fixed point of `Vote`.
};

/// The patches that are to turn over, in order.
std::vector<Region> settle(std::span<const SeamVote> votes, const Scratch& scratch, gpu::Device& host,
                           const Progress& progress) {
  std::map<Region, std::uint32_t> numbers;
  RawVector<cloud::Border> borders;
  for (const auto& [patches, weight] : votes) {
    const auto number = [&numbers](Region patch) {
      return numbers.try_emplace(patch, static_cast<std::uint32_t>(numbers.size())).first->second;
    };
    const std::uint32_t one = number(patches.one);
    borders.push_back({cloud::Border::between(one, number(patches.other)), weight});
  }
  RawVector<float> priors(numbers.size());
  RawVector<float> of_tile;
  for (std::uint32_t tile = cloud::no_component; const auto& [patch, number] : numbers) {
    if (std::exchange(tile, patch.tile) != patch.tile)
      of_tile = scratch.open(entry_name("summary", tile)).all<float>(summary_entry::priors);
    priors[number] = of_tile.at(patch.number);
  }
  const RawVector<std::int8_t> signs =
      cloud::settle_patches<gpu::Backend::cpu>(gpu::Buffer<cloud::Border>::to_read(host, borders),
                                               gpu::Buffer<float>::to_read(host, priors), progress)
          .download();
  std::vector<Region> flipped;
  for (const auto& [patch, number] : numbers) {
    if (signs[number] < 0) flipped.push_back(patch);
  }
  return flipped;
}

}  // namespace

void Seams::put(std::size_t tile, const TileSummary& summary) {
  scratch_.put(entry_name("summary", tile), summary.points, summary.priors, summary.is_owned);
}

std::vector<Pass> Seams::passes() {
  return {{"seams", [this] { return cutting_.layout().tiles(); },
           [this](std::size_t tile, Progress& /*progress*/) { compare(tile); }},
          {"join", one_task, [this](std::size_t /*task*/, Progress& progress) { join(progress); }}};
}

void Seams::compare(std::size_t tile) {
  const auto here = static_cast<std::uint32_t>(tile);
  const auto points_of = [this](std::uint32_t owner) {
    return scratch_.open(entry_name("summary", owner)).all<SeamPoint>(summary_entry::points);
  };
  RawVector<SeamPoint> seen = points_of(here);
  std::erase_if(seen, [here](const SeamPoint& point) { return point.owner == here; });
  std::ranges::stable_sort(seen, {}, &SeamPoint::owner);
  std::map<Contact, std::int64_t> sums;
  std::set<Contact> links;
  RawVector<SeamPoint> theirs;
  for (std::uint32_t owner = here; const SeamPoint& own : seen) {
    if (std::exchange(owner, own.owner) != own.owner) theirs = points_of(owner);
    const auto other = std::ranges::lower_bound(theirs, own.id, {}, &SeamPoint::id);
    if (other == theirs.end() || other->id != own.id) continue;
    links.insert(Contact{{here, own.component}, {owner, other->component}});
    if (own.patch == cloud::no_component || other->patch == cloud::no_component) continue;
    sums[{{here, own.patch}, {owner, other->patch}}] +=
        static_cast<std::int64_t>(seam_vote * cloud::Vote::full * dot(own.normal, other->normal));
  }
  std::vector<SeamVote> votes;
  votes.reserve(sums.size());
  for (const auto& [patches, weight] : sums) votes.push_back({patches, weight});
  scratch_.put(entry_name("seams", tile), votes, std::vector(links.begin(), links.end()));
}

void Seams::join(const Progress& progress) {
  const std::size_t tiles = cutting_.layout().tiles();
  std::vector<std::uint8_t> is_owned;
  std::vector<std::uint32_t> starts{0};  // of each tile's components
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    std::ranges::copy(scratch_.open(entry_name("summary", tile)).all<std::uint8_t>(summary_entry::is_owned),
                      std::back_inserter(is_owned));
    starts.push_back(static_cast<std::uint32_t>(is_owned.size()));
  }
  Sets sets(is_owned.size());
  std::vector<SeamVote> votes;
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    const Entry entry = scratch_.open(entry_name("seams", tile));
    std::ranges::copy(entry.all<SeamVote>(seams_entry::votes), std::back_inserter(votes));
    for (const auto [one, other] : entry.all<Contact>(seams_entry::links))
      sets.unite(starts[one.tile] + one.number, starts[other.tile] + other.number);
  }
  std::vector<std::uint32_t> numbers(is_owned.size(), cloud::no_component);
  std::uint32_t count = 0;
  for (std::uint32_t component = 0; component < numbers.size(); ++component) {
    std::uint32_t& number = numbers[sets.name_of(component)];
    if (is_owned[component] != 0 && number == cloud::no_component) number = count++;
  }
  for (std::uint32_t component = 0; component < numbers.size(); ++component)
    numbers[component] = numbers[sets.name_of(component)];
  scratch_.put(entry_name("join"), settle(votes, scratch_, workers_.host(), progress), numbers, starts,
               std::array{count});
}

Joined Seams::joined(std::size_t tile) const {
  const Entry entry = scratch_.open(entry_name("join"));
  const auto bounds = entry.part<std::uint32_t>(join_entry::starts, tile, 2);
  Joined result{{}, entry.part<std::uint32_t>(join_entry::components, bounds[0], bounds[1] - bounds[0])};
  for (const Region patch : entry.all<Region>(join_entry::flipped)) {
    if (patch.tile == tile) result.flipped_patches.push_back(patch.number);
  }
  return result;
}

std::size_t Seams::components() const {
  return scratch_.open(entry_name("join")).one<std::uint32_t>(join_entry::count);
}

}  // namespace urchin::tiles
