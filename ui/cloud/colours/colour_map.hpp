#pragma once

#include <QString>
#include <memory>
#include <vector>

#include "core/nearest/matches.hpp"
#include "gpu/cloud/shape_similarity.hpp"
#include "gpu/project/display.hpp"
#include "ui/cloud/colours/cloud_style.hpp"
#include "ui/cloud/colours/point_classes.hpp"
#include "ui/view/legend.hpp"

namespace urchin::ui {

/// A colouring, worked out for one draft.
struct ColourMap {
  Colouring colouring;
  /// By slot; null where the shader needs none. A colour is packed as 0xRRGGBB.
  std::shared_ptr<const gpu::Buffer<float>> values{};
  double offset = 0;            ///< Taken from each value, so that a float keeps the digits that vary.
  std::vector<float> sample{};  ///< Of the values on a scale, ascending.
  ValueRange range{};           ///< Without the offset.
  std::size_t flipped = 0;      ///< For a change of normals.
  nearest::Statistics distances{};
  Calm calm{};
  std::vector<PointClass> classes{};

  [[nodiscard]] bool has_scale() const;
};

/// What a colouring is worked out from.
struct ColourSource {
  project::Display display;
  // Earlier versions of the cloud, whose normals it can be compared with. Either may be null.
  std::shared_ptr<const project::Item> previous{};
  std::shared_ptr<const project::Item> as_read{};
};

/// Those that this cloud offers in this state; the first is the one to fall back on.
[[nodiscard]] std::vector<Colouring> colourings_for(const ColourSource& source);
[[nodiscard]] Colouring colouring_for(const project::DistancesRecord& record);

[[nodiscard]] QString name_of(const Colouring& colouring);
[[nodiscard]] const Ramp& ramp_for(Colouring::Kind kind);
[[nodiscard]] bool needs_values(Colouring::Kind kind);
[[nodiscard]] bool is_distance(Colouring::Kind kind);
[[nodiscard]] bool changes_with_edits(const Colouring& colouring);

/// Takes long for a large cloud, if the colouring needs values.
[[nodiscard]] ColourMap colour_map_for(const ColourSource& source, const Colouring& colouring);
[[nodiscard]] ColourMap colour_map_of(const std::shared_ptr<const cloud::ShapeSimilarity>& similarity);

/// A value of the colour map, with its offset, to the digits that matter within `range`.
[[nodiscard]] QString value_text(const ColourMap& colour_map, float value, ValueRange range);
[[nodiscard]] QString distance_text(double distance, int digits = 5);
[[nodiscard]] QString signed_text(double distance, int digits = 5);
[[nodiscard]] Legend legend_for(const ColourMap& colour_map, ValueRange range);

}  // namespace urchin::ui
