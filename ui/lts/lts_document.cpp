#include "ui/lts/lts_document.hpp"

#include <utility>

namespace urchin::ui {

LtsDocument::LtsDocument() { connect(&arranger_, &JobRunner::failed, this, &LtsDocument::failed); }

void LtsDocument::show(LtsScene scene) {
  arranger_.cancel_replaceable();
  scene.sought = scene_.sought;
  const LtsScene before = std::exchange(scene_, std::move(scene));
  if (scene_.reduced != before.reduced) last_state_ = 0;
  if (scene_.side == LtsSide::system) last_state_ = scene_.chosen.value_or(0);
  if (scene_.layout != before.layout) Q_EMIT layout_changed();
  Q_EMIT changed();
}

void LtsDocument::arrange(const std::function<LtsScene(const Progress&)>& make) {
  arranger_.start({}, JobRunner::Kind::replaceable, [this, make](const Progress& progress) {
    return [this, scene = make(progress)] { show(scene); };
  });
}

void LtsDocument::swap_systems() {
  arrange([scene = scene_](const Progress& /*progress*/) { return swapped(scene); });
}

void LtsDocument::trace_to(const std::optional<std::string>& label) {
  arrange(
      [scene = scene_, label](const Progress& progress) { return with_trace_to(scene, label, progress); });
}

void LtsDocument::seek(const std::string& text) {
  scene_.sought = text;
  Q_EMIT changed();
}

void LtsDocument::choose(std::optional<std::uint32_t> state) {
  LtsScene next = scene_;
  next.chosen = state;
  scene_.layout->is_whole || !state
      ? show(next)
      : arrange([next](const Progress& /*progress*/) { return laid_out(next); });
}

void LtsDocument::turn_to(LtsSide side) {
  LtsScene next = scene_;
  next.side = side;
  if (next.chosen && side != scene_.side) {
    const ReducedSystem& reduced = *scene_.reduced;
    const std::uint32_t own = scene_.class_of(*next.chosen);
    const std::uint32_t member =
        reduced.classes[last_state_] == own ? last_state_ : reduced.least_members[own];
    next.chosen = side == LtsSide::quotient ? own : member;
  }
  arrange([next](const Progress& /*progress*/) { return laid_out(next); });
}

}  // namespace urchin::ui
