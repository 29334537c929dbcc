// The marks of a draft, from and to sets of rows.

#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/cloud/stages/by_row.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

struct LeadingBits {
  const uint64_t* words;
  std::size_t count;

  explicit LeadingBits(const Buffer<uint64_t>& buffer) : words(buffer.data()), count(buffer.size()) {}

  [[nodiscard]] constexpr bool has(uint32_t row) const { return row / 64 < count && has_row(words, row); }
};

struct MarkEdits {
  DraftView view;
  LeadingBits flipped;
  LeadingBits chosen;
  LeadingBits deleted;
  uint8_t answer;

  constexpr uint8_t operator()(uint32_t slot) const {
    const uint32_t row = view.points[slot].row;
    auto marks = static_cast<uint8_t>(answer | (view.marks[slot] & mark::hidden));
    if (deleted.has(row)) {
      marks |= mark::deleted;
    } else if (view.has(slot, mark::selected)) {
      marks |= mark::selected;
    }
    if (view.planes == nullptr || !view.planes[slot].defined()) return marks;
    if (flipped.has(row)) marks |= mark::flipped;
    if (chosen.has(row)) marks |= mark::decided;
    return marks;
  }
};

struct TallyRow {
  const uint8_t* marks;
  const Duplicate* duplicates;
  uint32_t slot_count;

  constexpr Tally operator()(uint32_t index) const {
    const uint8_t own = marks[index < slot_count ? index : duplicates[index - slot_count].slot];
    if (mark::has(own, mark::deleted)) return {.deleted = 1};
    return {mark::has(own, mark::selected) ? 1U : 0U, mark::has(own, mark::flipped) ? 1U : 0U,
            mark::has(own, mark::decided) ? 1U : 0U, 0, mark::has(own, mark::hidden) ? 1U : 0U};
  }
};

struct AddTallies {
  constexpr Tally operator()(const Tally& a, const Tally& b) const {
    return {a.selected + b.selected, a.flipped + b.flipped, a.decided + b.decided, a.deleted + b.deleted,
            a.hidden + b.hidden};
  }
};

}  // namespace

template <>
Marks blank_marks<gpu::this_backend>(const Model& model) {
  return gpu::filled(model.device(), model.size(), uint8_t{0});
}

template <>
Marks edited_marks<gpu::this_backend>(const Draft& draft, const Edits& edits) {
  Device& device = draft.model->device();
  // Until something is flipped back, the two sets are one.
  const bool same =
      edits.chosen.data() == edits.flipped.data() && edits.chosen.size() == edits.flipped.size();
  const auto flipped = Buffer<uint64_t>::to_read(device, edits.flipped);
  const auto chosen = same ? Buffer<uint64_t>() : Buffer<uint64_t>::to_read(device, edits.chosen);
  const auto deleted = Buffer<uint64_t>::to_read(device, edits.deleted);
  constexpr std::array<uint8_t, 3> answers{0, mark::seen_inside, mark::seen_outside};
  return gpu::tabulate<uint8_t>(
      device, draft.model->size(),
      MarkEdits{DraftView(draft), LeadingBits(flipped), LeadingBits(same ? flipped : chosen),
                LeadingBits(deleted), answers.at(static_cast<std::size_t>(edits.seen_from))});
}

template <>
Marks concealed_marks<gpu::this_backend>(const Draft& draft, std::span<const uint64_t> rows) {
  Device& device = draft.model->device();
  const auto row_buffer = Buffer<uint64_t>::to_read(device, rows);
  const LeadingBits hidden(row_buffer);
  const DraftView view(draft);
  return gpu::tabulate<uint8_t>(device, draft.model->size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const uint8_t marks = view.marks[slot];
    return static_cast<uint8_t>(hidden.has(view.points[slot].row) ? (marks | mark::hidden) & ~mark::selected
                                                                  : marks & ~mark::hidden);
  });
}

template <>
std::size_t count_edited<gpu::this_backend>(const Marks& before, const Marks& after) {
  const uint8_t* old_marks = before.data();
  const uint8_t* new_marks = after.data();
  return gpu::count_where(*before.device(), before.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return ((old_marks[slot] ^ new_marks[slot]) & ~(mark::selected | mark::hidden)) != 0;
  });
}

template <>
Tally count_marks<gpu::this_backend>(const Draft& draft) {
  const Model& model = *draft.model;
  const TallyRow term{draft.marks->data(), model.duplicates.data(), static_cast<uint32_t>(model.size())};
  const auto placed_rows = static_cast<uint32_t>(model.size() + model.duplicates.size());
  return thrust::transform_reduce(gpu::on(model.device()), gpu::Counter(0), gpu::Counter(placed_rows), term,
                                  Tally{}, AddTallies());
}

template <>
Buffer<uint64_t> marked_bits<gpu::this_backend>(const Draft& draft, uint8_t wanted) {
  const Model& model = *draft.model;
  const std::size_t words = words_for(model.rows);
  const Marks mark_buffer =
      by_row(model.device(), {&model.points, &model.duplicates, 64 * words}, draft.marks->data(), uint8_t{0});
  const uint8_t* marks = mark_buffer.data();
  return gpu::tabulate<uint64_t>(model.device(), words, [=] URCHIN_PORTABLE(uint32_t word) {
    uint64_t bits = 0;
    for (uint32_t bit = 0; bit < 64; ++bit)
      bits |= uint64_t{mark::has(marks[std::size_t{word} * 64 + bit], wanted)} << bit;
    return bits;
  });
}

}  // namespace urchin::cloud
