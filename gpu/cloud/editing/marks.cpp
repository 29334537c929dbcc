// Edits, and the differences that undo them.

#include <cmath>

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/cloud/stages/by_row.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;
using std::uint8_t;

constexpr uint8_t without(uint8_t marks, uint8_t bits) { return marks ^ (marks & bits); }

struct EditMark {
  DraftView view;
  Edit kind;
  Sight sight;

  constexpr uint8_t operator()(uint32_t slot) const {
    const uint8_t marks = view.marks[slot];
    if (!mark::has(marks, mark::selected)) return marks;
    if (kind == Edit::remove) return without(marks, mark::selected) | mark::deleted;
    if (!view.planes[slot].defined()) return marks;
    const bool turns =
        kind == Edit::flip || dot(view.normal(slot), sight.towards_eye(view.position(slot))) < 0;
    const uint8_t decided = marks | mark::decided;
    return turns ? decided ^ mark::flipped : decided;
  }
};

struct TallyRow {
  const uint8_t* marks;
  const Duplicate* duplicates;
  uint32_t slot_count;

  constexpr Tally operator()(uint32_t index) const {
    const uint8_t own = marks[index < slot_count ? index : duplicates[index - slot_count].slot];
    const SeenFrom unless_inside = mark::has(own, mark::seen_outside) ? SeenFrom::outside : SeenFrom::unknown;
    const SeenFrom word = mark::has(own, mark::seen_inside) ? SeenFrom::inside : unless_inside;
    if (mark::has(own, mark::deleted)) return {.deleted = 1, .seen_from = word};
    return {mark::has(own, mark::selected) ? 1U : 0U, mark::has(own, mark::flipped) ? 1U : 0U,
            mark::has(own, mark::decided) ? 1U : 0U, 0, word};
  }
};

struct AddTallies {
  constexpr Tally operator()(const Tally& a, const Tally& b) const {
    return {a.selected + b.selected, a.flipped + b.flipped, a.decided + b.decided, a.deleted + b.deleted,
            std::max(a.seen_from, b.seen_from)};
  }
};

struct ChangedBits {
  const uint8_t* before;
  const uint8_t* after;

  constexpr uint32_t operator()(uint32_t slot) const {
    return without(before[slot] ^ after[slot], mark::selected);
  }
};

/// One search for a stretch of slots, which then walks along the runs.
struct ToggleStretch {
  static constexpr uint32_t length = 16;

  const uint8_t* marks;
  uint32_t count;
  const Run* runs;
  uint32_t run_count;
  uint8_t* toggled;

  URCHIN_PORTABLE void operator()(uint32_t stretch) const {
    const uint32_t first = stretch * length;
    const Run* next = thrust::upper_bound(thrust::seq, runs, runs + run_count, Run{first, 0},
                                          [](const Run& a, const Run& b) { return a.first < b.first; });
    for (uint32_t slot = first; slot < std::min(first + length, count); ++slot) {
      if (next != runs + run_count && next->first == slot) ++next;
      const auto own = static_cast<uint8_t>(marks[slot] ^ (next == runs ? 0 : next[-1].bits));
      toggled[slot] = mark::has(own, mark::deleted) ? without(own, mark::selected) : own;
    }
  }
};

}  // namespace

template <>
Marks blank_marks<gpu::this_backend>(const Model& model) {
  return gpu::filled(model.device(), model.size(), uint8_t{0});
}

template <>
Marks inherited_marks<gpu::this_backend>(const Model& model, const Marks& by_row) {
  const Point* points = model.normals.points.data();
  const Plane* planes = model.normals.planes.data();
  const Vec3* earlier = model.earlier.data();
  const uint8_t* old = by_row.data();
  return gpu::tabulate<uint8_t>(model.device(), model.size(), [=] URCHIN_PORTABLE(uint32_t slot) -> uint8_t {
    if (!mark::has(old[points[slot].row], mark::decided) || !planes[slot].defined()) return 0;
    return dot(planes[slot].normal, earlier[slot]) < 0 ? mark::decided | mark::flipped : +mark::decided;
  });
}

template <>
Marks row_marks<gpu::this_backend>(const Draft& draft) {
  const NormalsResult& result = draft.model->normals;
  return by_row(*result.device, {&result.points, &result.twins, result.rows}, draft.marks->data(),
                uint8_t{0});
}

template <>
Tally count_marks<gpu::this_backend>(const Draft& draft) {
  const NormalsResult& result = draft.model->normals;
  const TallyRow term{draft.marks->data(), result.twins.data(), static_cast<uint32_t>(result.points.size())};
  return thrust::transform_reduce(gpu::on(*result.device), gpu::Counter(0),
                                  gpu::Counter(static_cast<uint32_t>(result.placed_rows())), term, Tally{},
                                  AddTallies());
}

template <>
Marks edited_marks<gpu::this_backend>(const Draft& draft, Edit kind, const Sight& sight) {
  return gpu::tabulate<uint8_t>(draft.model->device(), draft.model->size(),
                                EditMark{DraftView(draft), kind, sight});
}

template <>
Marks answered_marks<gpu::this_backend>(const Draft& draft, SeenFrom word) {
  const uint8_t bit = word == SeenFrom::inside ? mark::seen_inside : mark::seen_outside;
  const float* answers = ConfidenceView(*draft.model).array_for(bit);
  const uint8_t* marks = draft.marks->data();
  return gpu::tabulate<uint8_t>(
      draft.model->device(), draft.model->size(), [=] URCHIN_PORTABLE(uint32_t slot) -> uint8_t {
        const uint8_t answered = without(marks[slot], mark::seen_inside | mark::seen_outside) | bit;
        if (mark::has(answered, mark::decided)) return answered;
        return std::signbit(answers[slot]) ? answered | mark::flipped : without(answered, mark::flipped);
      });
}

template <>
Buffer<Run> runs_between<gpu::this_backend>(const Marks& before, const Marks& after) {
  Device& device = *before.device();
  const ChangedBits changed{before.data(), after.data()};
  const Buffer<uint32_t> start_buffer = gpu::indices_where(
      device, before.size(),
      [=] URCHIN_PORTABLE(uint32_t slot) { return changed(slot) != (slot == 0 ? 0 : changed(slot - 1)); });
  const uint32_t* starts = start_buffer.data();
  return gpu::tabulate<Run>(device, start_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    return Run{starts[index], changed(starts[index])};
  });
}

template <>
Marks toggled_marks<gpu::this_backend>(const Marks& marks, const Buffer<Run>& runs) {
  Marks toggled(*marks.device(), marks.size());
  gpu::for_each_index(*marks.device(), (marks.size() + ToggleStretch::length - 1) / ToggleStretch::length,
                      ToggleStretch{marks.data(), static_cast<uint32_t>(marks.size()), runs.data(),
                                    static_cast<uint32_t>(runs.size()), toggled.data()});
  return toggled;
}

}  // namespace urchin::cloud
