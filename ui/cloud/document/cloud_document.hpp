#pragma once

#include "ui/cloud/document/cloud_looks.hpp"
#include "ui/cloud/document/concealer.hpp"
#include "ui/cloud/document/distance_gauge.hpp"
#include "ui/cloud/document/mesh_previewer.hpp"
#include "ui/cloud/document/reviewer.hpp"
#include "ui/cloud/document/selector.hpp"

namespace urchin::ui {

/// All that the view and the panels show. Its parts connect to the session before any widget does, so they
/// are up to date when a widget hears of a change.
struct CloudDocument {
  explicit CloudDocument(JobRunner& jobs) : session(jobs) {}

  [[nodiscard]] bool catching_up() const {
    return looks.catching_up() || reviewer.catching_up() || gauge.catching_up() || previewer.catching_up();
  }

  ProjectSession session;
  CloudLooks looks{session};
  Selector selector{session};
  Concealer concealer{session, selector};
  Reviewer reviewer{session, [this] { return looks.style().links; }};
  DistanceGauge gauge{session};
  MeshPreviewer previewer{session};
};

}  // namespace urchin::ui
