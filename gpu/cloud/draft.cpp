#include "gpu/cloud/draft.hpp"

#include <utility>

#include "core/error.hpp"
#include "gpu/cloud/editing/kernels.hpp"

namespace urchin::cloud {
namespace {

Draft marked(const std::shared_ptr<const Model>& model, Marks marks) {
  return {model, std::make_shared<const Marks>(std::move(marks))};
}

void require_bit_for_each_row(const Model& model, std::span<const std::uint64_t> bits) {
  if (!bits.empty() && bits.size() != words_for(model.rows)) throw Error("there is not one bit for each row");
}

}  // namespace

Draft fresh_draft(const std::shared_ptr<const Model>& model) {
  return marked(model, URCHIN_DISPATCH(model->device(), blank_marks, *model));
}

Draft with_edits(const Draft& draft, const Edits& edits) {
  const Model& model = *draft.model;
  if (edits.seen_from != SeenFrom::unknown && !model.has_answers())
    throw Error("there is no such answer for this cloud");
  return marked(draft.model, URCHIN_DISPATCH(model.device(), edited_marks, draft, edits));
}

Draft with_hidden(const Draft& draft, std::span<const std::uint64_t> rows) {
  return marked(draft.model, URCHIN_DISPATCH(draft.model->device(), concealed_marks, draft, rows));
}

bool have_same_edits(const Draft& a, const Draft& b) {
  return a.model == b.model &&
         (a.marks == b.marks || URCHIN_DISPATCH(a.model->device(), count_edited, *a.marks, *b.marks) == 0);
}

Tally tally_of(const Draft& draft) { return URCHIN_DISPATCH(draft.model->device(), count_marks, draft); }

Box bounds_of_selection(const Draft& draft) {
  return URCHIN_DISPATCH(draft.model->device(), selection_box, draft);
}

RowBits rows_marked(const Draft& draft, std::uint8_t bit) {
  RowBits bits(words_for(draft.model->rows));
  URCHIN_DISPATCH(draft.model->device(), marked_bits, draft, bit).download_to(bits.data(), Progress());
  return bits;
}

RawVector<Surfel> sample_of(const Draft& draft, Among among, std::size_t most) {
  return URCHIN_DISPATCH(draft.model->device(), sample_surfels, draft, among, most).download();
}

Draft select(const Draft& draft, const Part& part, Selecting how) {
  if (const auto* const rows = std::get_if<part::Rows>(&part))
    require_bit_for_each_row(*draft.model, rows->bits);
  return marked(draft.model, URCHIN_DISPATCH(draft.model->device(), selected_marks, draft, part, how));
}

part::Area all_within(const Sight& sight) {
  Stencil stencil{0, 0, static_cast<int>(sight.width), static_cast<int>(sight.height)};
  stencil.inside.assign(static_cast<std::size_t>(sight.width * sight.height), 1);
  return {sight, std::move(stencil)};
}

Draft facing(const Draft& draft, std::span<const Vec3> viewpoints) {
  return marked(draft.model, URCHIN_DISPATCH(draft.model->device(), turned_towards, draft, viewpoints));
}

}  // namespace urchin::cloud
