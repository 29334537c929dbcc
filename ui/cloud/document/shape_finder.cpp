#include "ui/cloud/document/shape_finder.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "ui/cloud/document/freed_aside.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

ShapeFinder::ShapeFinder(CloudDocument& document, JobRunner& jobs) : document_(document), jobs_(jobs) {
  connect(&document.session, &ProjectSession::model_changed, this, &ShapeFinder::follow_model);
  connect(&document.session, &ProjectSession::marks_changed, this, &ShapeFinder::follow_edits);
  connect(&jobs, &JobRunner::idle, this, [this] {
    if (std::exchange(waiting_, false) && picked_) find(*picked_);
  });
  connect(&matcher_, &JobRunner::failed, &document.session, &ProjectSession::failed);
}

void ShapeFinder::forget() {
  matcher_.cancel_replaceable();
  picked_.reset();
  shapes_.reset();
}

void ShapeFinder::follow_model() {
  forget();
  const auto& geometry = document_.session.display().geometry;
  if (std::exchange(geometry_, geometry).lock() != geometry) chosen_radius_.reset();
  radii_ = shape_radii(document_.session.model());
  Q_EMIT radius_changed();
}

void ShapeFinder::follow_edits() {
  bool stale = false;
  document_.session.attempt([&] {
    stale = shapes_ ? !shapes_->describe(document_.session.draft())
                    : document_.looks.similarity() && describing_.expired();
  });
  if (stale) close();
}

void ShapeFinder::close() {
  if (!describing_.expired()) jobs_.cancel_replaceable();
  forget();
  document_.looks.show_similarity(nullptr);
  document_.session.attempt([this] { document_.session.model().device().trim(); });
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
              [this, wanted, draft = document_.session.draft()](Progress& progress) {
                auto made = std::make_unique<cloud::Shapes>(describe_shapes(draft, *wanted, progress));
                // A card's memory is freed at once, which is quick, so that it can be handed back or used
                // again.
                const bool on_card = draft.model->device().backend() == gpu::Backend::cuda;
                return [this, shapes = on_card ? std::shared_ptr<const cloud::Shapes>(std::move(made))
                                               : freed_aside(std::move(made))] {
                  if (!picked_ || shapes->draft.model != document_.session.draft().model) return;
                  Q_EMIT document_.session.said(tr("Described %1. Further clicks are answered at once")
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
                         document_.looks.show_similarity(found);
                         document_.selector.inspect(slot);
                       };
                 });
}

}  // namespace urchin::ui
