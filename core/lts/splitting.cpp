// After Paige and Tarjan. Blocks are grouped into cells, and the partition is always stable under every cell.
// A waiting block leaves its cell, and blocks are split by whether a label leads into it, and then by whether
// it also leads into the rest of the cell, which a count tells without a look at that rest. The smaller part
// of a split is the one that waits, so a state does so log n times at most.

#include "core/lts/splitting.hpp"

#include <algorithm>
#include <utility>

#include "core/lts/incoming.hpp"

namespace urchin::lts {
namespace {

using std::uint32_t;

constexpr uint32_t nothing = 0xFFFFFFFF;

/// Each block's states lie together, the marked ones first. New blocks get the next numbers.
class Partition {
 public:
  explicit Partition(std::span<const uint32_t> representatives)
      : states_(representatives.size()), entries_(representatives.size()) {
    for (uint32_t state = 0; state < representatives.size(); ++state) {
      if (representatives[state] == state) blocks_.push_back({0, 0, 0});
      const uint32_t block =
          representatives[state] == state ? count() - 1 : entries_[representatives[state]].block;
      entries_[state] = {block, blocks_[block].end++};
    }
    uint32_t first = 0;
    for (Block& block : blocks_) {
      block = {first, first, first + block.end};
      first = block.end;
    }
    for (uint32_t state = 0; state < representatives.size(); ++state) {
      entries_[state].place += blocks_[entries_[state].block].first;
      states_[entries_[state].place] = state;
    }
  }

  [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(blocks_.size()); }
  [[nodiscard]] std::span<const uint32_t> states_of(uint32_t block) const {
    return std::span(states_).subspan(blocks_[block].first, blocks_[block].end - blocks_[block].first);
  }

  /// At most once for a state between splits.
  void mark(uint32_t state) {
    Entry& entry = entries_[state];
    Block& block = blocks_[entry.block];
    if (block.end - block.first == 1) return;
    if (block.unmarked == block.first) touched_.push_back(entry.block);
    const uint32_t other = states_[block.unmarked];
    std::swap(states_[entry.place], states_[block.unmarked++]);
    std::swap(entry.place, entries_[other].place);
  }

  /// Parts the marked from the others.
  void split() {
    for (const uint32_t number : touched_) {
      const auto [first, middle, end] = blocks_[number];
      blocks_[number].unmarked = first;
      if (middle == end) continue;
      Block larger{first, first, middle};
      Block smaller{middle, middle, end};
      if (middle - first < end - middle) std::swap(larger, smaller);
      for (uint32_t place = smaller.first; place < smaller.end; ++place)
        entries_[states_[place]].block = count();
      blocks_[number] = larger;
      blocks_.push_back(smaller);
    }
    touched_.clear();
  }

 private:
  struct Block {
    uint32_t first;
    uint32_t unmarked;
    uint32_t end;
  };
  struct Entry {
    uint32_t block;
    uint32_t place;
  };

  RawVector<uint32_t> states_;
  RawVector<Entry> entries_;
  std::vector<Block> blocks_;
  std::vector<uint32_t> touched_;
};

class PaigeTarjan {
 public:
  /// At first there is one cell, so there is one tally for each slot of the marks.
  PaigeTarjan(const Marks& marks, std::size_t labels, Partition& partition)
      : partition_(partition),
        incoming_(marks.transitions, marks.mark_count.size()),
        counter_of_(marks.transitions.size()),
        counters_(marks.length()),
        first_with_label_(labels, nothing) {
    counters_.reserve(2 * counter_of_.size());  // growing would hold the old ones and the new at once
    for (std::size_t index = 0; index < counter_of_.size(); ++index) {
      const uint32_t slot = counter_of_[index] = marks.slot_of(index);
      if (counters_[slot].count++ > 0) continue;
      counters_[slot].source = marks.transitions[index].source;
      counters_[slot].label = marks.transitions[index].label;
      touch(slot);
    }
    split_by_touched();
  }

  void split_by(uint32_t block) {
    for (const uint32_t state : partition_.states_of(block)) {
      for (const uint32_t index : incoming_.to(state)) {
        const uint32_t old = counter_of_[index];
        if (counters_[old].into_splitter == nothing) {
          const uint32_t into_splitter = counter_like(counters_[old]);
          counters_[old].into_splitter = into_splitter;
          touch(old);
        }
        --counters_[old].count;
        ++counters_[counter_of_[index] = counters_[old].into_splitter].count;
      }
    }
    split_by_touched();
  }

 private:
  /// Counts the transitions of one source and label into one cell.
  struct Counter {
    uint32_t source = 0;
    uint32_t label = 0;
    uint32_t count = 0;
    uint32_t into_splitter = nothing;  ///< Counts those of them that lead into the block that is leaving.
    uint32_t next = nothing;           ///< Among the noted ones of its label.
  };

  uint32_t counter_like(const Counter& other) {
    const Counter fresh{other.source, other.label};
    if (unused_.empty()) {
      counters_.push_back(fresh);
      return static_cast<uint32_t>(counters_.size() - 1);
    }
    const uint32_t number = unused_.back();
    unused_.pop_back();
    counters_[number] = fresh;
    return number;
  }

  void touch(uint32_t counter) {
    uint32_t& first = first_with_label_[counters_[counter].label];
    if (first == nothing) touched_labels_.push_back(counters_[counter].label);
    counters_[counter].next = std::exchange(first, counter);
  }

  void split_by_touched() {
    for (const uint32_t label : touched_labels_) {
      const uint32_t first = std::exchange(first_with_label_[label], nothing);
      for (uint32_t counter = first; counter != nothing; counter = counters_[counter].next)
        partition_.mark(counters_[counter].source);
      partition_.split();
      for (uint32_t counter = first; counter != nothing; counter = counters_[counter].next) {
        counters_[counter].into_splitter = nothing;
        if (counters_[counter].count > 0) continue;
        partition_.mark(counters_[counter].source);
        unused_.push_back(counter);
      }
      partition_.split();
    }
    touched_labels_.clear();
  }

  Partition& partition_;
  Incoming incoming_;
  RawVector<uint32_t> counter_of_;  ///< By transition.
  std::vector<Counter> counters_;
  std::vector<uint32_t> unused_;
  std::vector<uint32_t> first_with_label_;
  std::vector<uint32_t> touched_labels_;
};

}  // namespace

void split_until_stable(const Marks& marks, std::size_t labels, std::span<uint32_t> representatives,
                        const Progress& progress) {
  Partition partition(representatives);
  PaigeTarjan algorithm(marks, labels, partition);
  // Block 0 is what remains of the first cell. Every other waits its turn.
  for (uint32_t block = 1; block < partition.count(); ++block) {
    progress.throw_if_cancelled();
    if (block % 65'536 == 0) progress.advance(block, representatives.size());
    algorithm.split_by(block);
  }
  for (uint32_t block = 0; block < partition.count(); ++block) {
    const uint32_t representative = std::ranges::min(partition.states_of(block));
    for (const uint32_t state : partition.states_of(block)) representatives[state] = representative;
  }
}

}  // namespace urchin::lts
