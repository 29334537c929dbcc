// An internal step within a block is inert. A state is stale if it has another step into a block that is new
// since its own block was last signed, or reaches such a state by inert steps. Stale states therefore differ
// from the rest of their block, and among themselves by their inductive signatures (Martens and Laveaux,
// 2025): in order from the bottom, a state joins the part of an inert successor that can do all that it can.

#include <deque>
#include <map>

#include "core/lts/incoming.hpp"
#include "core/lts/internal_steps.hpp"
#include "core/lts/splitting.hpp"

namespace urchin::lts {
namespace {

using std::uint32_t;

class BranchingSplitter {
 public:
  BranchingSplitter(const Marks& marks, uint32_t internal, std::span<const uint32_t> representatives,
                    const Progress& progress)
      : outgoing_(marks.transitions, representatives.size()),
        incoming_(marks.transitions, representatives.size()),
        internal_(internal),
        heights_(internal_components(outgoing_, internal, progress)),
        members_(representatives.size()),
        places_(representatives.size()),
        block_of_(representatives.size()),
        part_of_(representatives.size()) {
    std::iota(members_.begin(), members_.end(), 0);
    std::ranges::stable_sort(members_, {}, [&](uint32_t state) { return representatives[state]; });
    for (uint32_t place = 0; place < members_.size(); ++place) {
      const uint32_t state = members_[place];
      if (representatives[state] == state) {
        waiting_.push_back(static_cast<uint32_t>(blocks_.size()));
        blocks_.push_back({place, place, place});
      }
      blocks_.back().fresh = blocks_.back().end = place + 1;
      places_[state] = place;
      block_of_[state] = waiting_.back();
    }
  }

  /// By state: its block.
  const std::vector<uint32_t>& run(const Progress& progress) {
    for (; !waiting_.empty(); waiting_.pop_front()) {
      progress.throw_if_cancelled();
      const uint32_t block = waiting_.front();
      for (uint32_t place = blocks_[block].first; place < blocks_[block].fresh; ++place) {
        for (const uint32_t index : incoming_.to(members_[place])) {
          if (is_inert(outgoing_.all()[index])) make_stale(outgoing_.all()[index].source);
        }
      }
      split(block, sign(block, progress));
    }
    return block_of_;
  }

 private:
  /// A run of `members_`, which is stale up to `fresh`.
  struct Block {
    uint32_t first;
    uint32_t fresh;
    uint32_t end;
  };

  /// Sorted pairs of a label and a block, or of `to_part` and a part of the block that is being signed.
  using Signature = std::vector<std::pair<uint32_t, uint32_t>>;
  static constexpr uint32_t to_part = 0xFFFFFFFF;

  [[nodiscard]] bool is_inert(const Transition& step) const {
    return step.label == internal_ && block_of_[step.source] == block_of_[step.target];
  }
  [[nodiscard]] bool is_stale(uint32_t state) const {
    return places_[state] < blocks_[block_of_[state]].fresh;
  }

  void make_stale(uint32_t state) {
    if (is_stale(state)) return;
    Block& block = blocks_[block_of_[state]];
    if (block.fresh == block.first) waiting_.push_back(block_of_[state]);
    const uint32_t other = members_[block.fresh++];
    std::swap(members_[places_[state]], members_[places_[other]]);
    std::swap(places_[state], places_[other]);
  }

  /// Puts the stale states in the order of their parts, and returns all the parts.
  std::vector<Block> sign(uint32_t number, const Progress& progress) {
    const Block block = blocks_[number];
    const std::span stale(members_.begin() + block.first, members_.begin() + block.fresh);
    std::ranges::sort(stale, {}, [this](uint32_t state) { return heights_[state]; });
    std::map<Signature, uint32_t> known;
    std::vector<const Signature*> signatures;
    Signature own;
    for (const uint32_t state : stale) {
      progress.throw_if_cancelled();
      own.clear();
      for (const Transition& step : outgoing_.from(state)) {
        is_inert(step) && is_stale(step.target) ? own.emplace_back(to_part, part_of_[step.target])
                                                : own.emplace_back(step.label, block_of_[step.target]);
      }
      std::ranges::sort(own);
      own.erase(std::ranges::unique(own).begin(), own.end());
      // Only the latest part can have steps to all the others.
      if (!own.empty() && own.back().first == to_part &&
          std::all_of(own.begin(), own.end() - 1, [&](const auto& pair) {
            return std::ranges::binary_search(*signatures[own.back().second], pair);
          })) {
        part_of_[state] = own.back().second;
        continue;
      }
      const auto [entry, is_new] = known.try_emplace(own, signatures.size());
      if (is_new) signatures.push_back(&entry->first);
      part_of_[state] = entry->second;
    }
    std::ranges::sort(stale, {}, [this](uint32_t state) { return part_of_[state]; });
    std::vector<Block> parts;
    for (uint32_t place = block.first; place < block.fresh; ++place) {
      if (part_of_[members_[place]] == parts.size()) parts.push_back({place, place, place});
      ++parts.back().end;
      places_[members_[place]] = place;
    }
    if (block.fresh < block.end) parts.push_back({block.fresh, block.fresh, block.end});
    return parts;
  }

  /// The largest part keeps the block's number, so no state moves more than log n times.
  void split(uint32_t number, const std::vector<Block>& parts) {
    const Block& largest =
        *std::ranges::max_element(parts, {}, [](const Block& part) { return part.end - part.first; });
    blocks_[number] = largest;
    std::vector<uint32_t> moved;
    for (const Block& part : parts) {
      if (&part == &largest) continue;
      for (uint32_t place = part.first; place < part.end; ++place)
        block_of_[moved.emplace_back(members_[place])] = static_cast<uint32_t>(blocks_.size());
      blocks_.push_back(part);
    }
    for (const uint32_t state : moved) {
      for (const uint32_t index : incoming_.to(state)) {
        if (!is_inert(outgoing_.all()[index])) make_stale(outgoing_.all()[index].source);
      }
    }
  }

  Outgoing outgoing_;
  Incoming incoming_;
  uint32_t internal_;
  std::vector<uint32_t> heights_;  ///< Internal steps lead down.
  std::vector<uint32_t> members_;
  std::vector<uint32_t> places_;  ///< This and the next two are by state.
  std::vector<uint32_t> block_of_;
  std::vector<uint32_t> part_of_;
  std::vector<Block> blocks_;
  std::deque<uint32_t> waiting_;  ///< The blocks that have stale states.
};

}  // namespace

void split_until_branching_stable(const Marks& marks, uint32_t internal, std::span<uint32_t> representatives,
                                  const Progress& progress) {
  BranchingSplitter splitter(marks, internal, representatives, progress);
  std::ranges::copy(least_of_each(splitter.run(progress)), representatives.begin());
}

}  // namespace urchin::lts
