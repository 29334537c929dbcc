#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "ui/cloud/document/cloud_document.hpp"
#include "ui/cloud/view/mesh_layer.hpp"
#include "ui/cloud/view/raster_layer.hpp"
#include "ui/cloud/view/splat_layer.hpp"
#include "ui/drawing_path.hpp"
#include "ui/view/scene.hpp"
#include "ui/view/stroke_layer.hpp"

namespace urchin::ui {

/// Draws the clouds on show as splats and the meshes as triangles, and over the current one its graphs and
/// the point under inspection.
class CloudScene : public Scene {
 public:
  /// `document` is read at every frame.
  CloudScene(const CloudDocument& document, DrawingPath path) : document_(document), path_(path) {}

  [[nodiscard]] bool prepare(const Sight& sight, bool moving) override;
  [[nodiscard]] std::vector<GlBuffer*> buffers() override;
  [[nodiscard]] bool draws_all_at_once() const override;
  std::size_t sketch(const Canvas& canvas, std::size_t budget) override;
  std::size_t draw_more(const Canvas& canvas, std::size_t& cursor, std::size_t budget) override;
  void draw_lines(const Canvas& canvas) override;
  void release() override;

 private:
  /// In the order of drawing.
  enum Lines : std::uint8_t {
    links,
    tree,
    doubts,
    normals,
    nearest_links,
    places,
    shape_radius,
    tree_path,
    plane,
    neighbours,
    weakest,
    normal,
    nearest,
    pins,
    line_count
  };

  /// What the graphs were last thinned for.
  struct Thinning {
    std::shared_ptr<const cloud::Marks> marks;
    std::shared_ptr<const cloud::Review> review;
    std::shared_ptr<const gpu::Buffer<Vec3>> nearest_points;
    std::array<bool, 5> shown;
    Sight sight;

    friend bool operator==(const Thinning&, const Thinning&) = default;
  };

  /// An item's layers, with the canvas in its frame.
  struct Shown {
    Splats splats;
    SplatLayer* discs;  ///< Null if its points are rasterised.
    MeshLayer* mesh;    ///< Its faces, or the preview of its mesh; else null.
    bool is_preview;
    Canvas canvas;
  };

  [[nodiscard]] Splats own_splats() const;
  [[nodiscard]] Splats other_splats(const project::Display& display) const;
  [[nodiscard]] std::vector<Shown> shown_layers(const Canvas& canvas);
  [[nodiscard]] Splats splats_of(const project::Display& display) const;
  [[nodiscard]] bool is_rasterised(const project::Display& display) const;
  [[nodiscard]] bool is_previewed(project::ItemId id) const;
  [[nodiscard]] gpu::Buffer<Stroke> thinned(Lines graph, const Sight& sight) const;
  void mark_probe(const Sight& sight);
  /// Says whether they have changed.
  bool mark_places();
  void mark_pins(const Sight& sight);

  const CloudDocument& document_;
  DrawingPath path_;
  RasterLayer raster_;
  std::map<project::ItemId, SplatLayer> splats_;
  std::map<project::ItemId, MeshLayer> meshes_;
  std::array<StrokeLayer, line_count> lines_;
  std::optional<Thinning> thinned_;
  std::vector<Lines> to_thin_;
  std::shared_ptr<const cloud::Probe> marked_;
  std::pair<std::shared_ptr<const cloud::ShapeSimilarity>, int> dotted_;  ///< And from what similarity.
};

}  // namespace urchin::ui
