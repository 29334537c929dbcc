#include "gpu/cloud/draft.hpp"

#include <utility>

#include "core/error.hpp"
#include "gpu/cloud/editing/kernels.hpp"

namespace urchin::cloud {
namespace {

Draft marked(const std::shared_ptr<const Model>& model, Marks marks) {
  return {model, std::make_shared<const Marks>(std::move(marks))};
}

}  // namespace

Draft fresh_draft(const std::shared_ptr<const Model>& model) {
  return marked(model, URCHIN_DISPATCH(model->device(), blank_marks, *model));
}

Draft inherit_sides(const std::shared_ptr<const Model>& model, std::span<const std::uint8_t> marks) {
  if (marks.size() != model->normals.rows || model->earlier.size() != model->size())
    throw Error("sides can be kept only with the earlier normal and the mark of each row");
  return marked(model, URCHIN_DISPATCH(model->device(), inherited_marks, *model,
                                       Marks::upload(model->device(), marks)));
}

RawVector<std::uint8_t> marks_by_row(const Draft& draft) {
  return URCHIN_DISPATCH(draft.model->device(), row_marks, draft).download();
}

gpu::Buffer<float> confidence_by_row(const Draft& draft) {
  return URCHIN_DISPATCH(draft.model->device(), row_confidence, draft);
}

Tally tally_of(const Draft& draft) { return URCHIN_DISPATCH(draft.model->device(), count_marks, draft); }

Box bounds_of_selection(const Draft& draft) {
  return URCHIN_DISPATCH(draft.model->device(), selection_box, draft);
}

Draft select(const Draft& draft, const Part& part, Selecting how) {
  return marked(draft.model, URCHIN_DISPATCH(draft.model->device(), selected_marks, draft, part, how));
}

Draft edit(const Draft& draft, Edit kind, const Sight& sight) {
  if (kind != Edit::remove && !draft.model->has_normals) throw Error("the cloud has no normals yet");
  return marked(draft.model, URCHIN_DISPATCH(draft.model->device(), edited_marks, draft, kind, sight));
}

Draft answer(const Draft& draft, SeenFrom word) {
  if (!draft.model->has_answers() || word == SeenFrom::unknown)
    throw Error("there is no such answer for this cloud");
  return marked(draft.model, URCHIN_DISPATCH(draft.model->device(), answered_marks, draft, word));
}

Difference difference(const Draft& before, const Draft& after) {
  if (before.model != after.model) throw Error("the two drafts are of different models");
  const RawVector<Run> runs =
      URCHIN_DISPATCH(before.model->device(), runs_between, *before.marks, *after.marks).download();
  return {runs.begin(), runs.end()};
}

Draft toggle(const Draft& draft, const Difference& runs) {
  Device& device = draft.model->device();
  return marked(draft.model,
                URCHIN_DISPATCH(device, toggled_marks, *draft.marks, Buffer<Run>::upload(device, runs)));
}

}  // namespace urchin::cloud
