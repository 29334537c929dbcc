#include "ui/cloud/shape_finder.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

ShapeFinder::ShapeFinder(CloudEditor& editor, JobRunner& jobs) : editor_(editor), jobs_(jobs) {
  connect(&editor, &CloudEditor::model_changed, this, &ShapeFinder::follow_model);
  connect(&editor, &CloudEditor::marks_changed, this, &ShapeFinder::follow_edits);
  connect(&jobs, &JobRunner::idle, this, [this] {
    if (std::exchange(waiting_, false) && picked_) find(*picked_);
  });
  connect(&matcher_, &JobRunner::failed, &editor, &CloudEditor::failed);
}

void ShapeFinder::forget() {
  matcher_.cancel_replaceable();
  picked_.reset();
  shapes_.reset();
}

void ShapeFinder::follow_model() {
  forget();
  if (document_.lock() != editor_.document()) chosen_radius_.reset();
  document_ = editor_.document();
  radii_ = shape_radii(editor_.model());
  Q_EMIT radius_changed();
}

void ShapeFinder::follow_edits() {
  bool stale = false;
  editor_.attempt([&] {
    stale = shapes_ ? !shapes_->describe(editor_.draft()) : editor_.similarity() && describing_.expired();
  });
  if (stale) close();
}

void ShapeFinder::close() {
  if (!describing_.expired()) jobs_.cancel_replaceable();
  forget();
  editor_.show_similarity(nullptr);
  editor_.attempt([this] { editor_.model().device().trim(); });
}

void ShapeFinder::set_radius(float radius) {
  chosen_radius_ = std::clamp(radius, radii_.least, radii_.most);
  Q_EMIT radius_changed();
  if (picked_) find(*picked_);
}

void ShapeFinder::find(std::uint32_t slot) {
  picked_ = slot;
  const std::shared_ptr<const float> under_way = describing_.lock();
  if (shapes_ && shapes_->radius == radius()) {
    match();
  } else if (!under_way && jobs_.busy()) {
    waiting_ = true;
  } else if (!under_way || *under_way != radius()) {
    describe();
  }
}

void ShapeFinder::describe() {
  matcher_.cancel_replaceable();
  shapes_.reset();  // the new ones need the room
  const auto wanted = std::make_shared<const float>(radius());
  describing_ = wanted;
  jobs_.start(tr("Describing shapes"), JobRunner::Kind::replaceable,
              [this, wanted, draft = editor_.draft()](Progress& progress) {
                auto made = std::make_unique<cloud::Shapes>(describe_shapes(draft, *wanted, progress));
                // A card's memory is freed at once, which is quick, so that it can be handed back or used
                // again.
                const bool on_card = draft.model->device().backend() == gpu::Backend::cuda;
                return [this, shapes = on_card ? std::shared_ptr<const cloud::Shapes>(std::move(made))
                                               : freed_aside(std::move(made))] {
                  if (!picked_ || shapes->draft.model != editor_.draft().model) return;
                  Q_EMIT editor_.said(tr("Described %1. Further clicks are answered at once")
                                          .arg(to_qt(counted(shapes->codes.size(), "point"))));
                  shapes_ = shapes;
                  match();
                };
              });
}

void ShapeFinder::match() {
  matcher_.start({}, JobRunner::Kind::replaceable,
                 [this, shapes = shapes_, slot = picked_.value_or(0)](const Progress& /*progress*/) {
                   return
                       [this, slot,
                        found = std::make_shared<const cloud::ShapeSimilarity>(find_similar(*shapes, slot))] {
                         editor_.show_similarity(found);
                         editor_.inspect(slot);
                       };
                 });
}

}  // namespace urchin::ui
