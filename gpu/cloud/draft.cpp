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

bool have_same_edits(const Draft& a, const Draft& b) {
  return a.model == b.model &&
         (a.marks == b.marks || URCHIN_DISPATCH(a.model->device(), count_edited, *a.marks, *b.marks) == 0);
}

Tally tally_of(const Draft& draft) { return URCHIN_DISPATCH(draft.model->device(), count_marks, draft); }

Box bounds_of_selection(const Draft& draft) {
  return URCHIN_DISPATCH(draft.model->device(), selection_box, draft);
}

RowBits selected_rows(const Draft& draft) {
  RowBits bits(words_for(draft.model->rows));
  URCHIN_DISPATCH(draft.model->device(), selection_bits, draft).download_to(bits.data(), Progress());
  return bits;
}

Draft select(const Draft& draft, const Part& part, Selecting how) {
  if (const auto* const rows = std::get_if<part::Rows>(&part))
    require_bit_for_each_row(*draft.model, rows->bits);
  return marked(draft.model, URCHIN_DISPATCH(draft.model->device(), selected_marks, draft, part, how));
}

}  // namespace urchin::cloud
