#include "ui/hash/hash_document.hpp"

#include <utility>

namespace urchin::ui {

void HashDocument::show(HashState state) {
  const HashState before = std::exchange(state_, std::move(state));
  match_.reset();
  if (state_.hashing == before.hashing || state_.collection != before.collection) plane_.reset();
  if (state_.collection != before.collection) Q_EMIT collection_changed();
  if (state_.hashing != before.hashing) Q_EMIT codes_changed();
  Q_EMIT changed();
}

void HashDocument::show_trial(RecallTrial trial) {
  trial_ = std::move(trial);
  Q_EMIT trial_changed();
}

void HashDocument::choose_plane(std::optional<std::size_t> plane) {
  plane_ = plane;
  Q_EMIT plane_chosen();
}

void HashDocument::choose_match(std::optional<std::size_t> match) {
  match_ = match;
  Q_EMIT match_chosen();
}

}  // namespace urchin::ui
