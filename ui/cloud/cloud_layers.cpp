#include "ui/cloud/cloud_layers.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "ui/view/graphics.hpp"

namespace urchin::ui {
namespace {

using cloud::Plane;
using cloud::Point;

/// Thinning lengthens an attribute's stride, and OpenGL promises only 2048 bytes.
constexpr std::size_t longest_stride = 2048 / sizeof(Point);

GLsizei drawn_count(std::size_t count, std::size_t stride) {
  return static_cast<GLsizei>((count + stride - 1) / stride);
}

/// How much further apart points on a surface are once thinned.
float spread_of(std::size_t stride) { return std::sqrt(static_cast<float>(stride)); }

class PreviewLayer : public Layer {
 public:
  PreviewLayer(const CloudDocument& document, GlBuffer& positions, std::size_t stride,
               const CloudStyle& style)
      : Layer({"preview.vert", "preview.frag"}, {{"position", &positions, 3, sizeof(Vec3) * stride}}),
        count_(drawn_count(document.positions.size(), stride)),
        bulk_(document.bulk),
        style_(style) {}

  [[nodiscard]] bool visible() const override { return style_.points; }

 private:
  void draw(vtkShaderProgram& program, QOpenGLExtraFunctions& gl) const override {
    const float size = bulk_.longest_side();
    program.SetUniform3f("low", &bulk_.low.x);
    program.SetUniform3f("high", &bulk_.high.x);
    program.SetUniformf("radius", style_.point_scale * 0.35F * size / std::sqrt(static_cast<float>(count_)));
    gl.glDrawArrays(GL_POINTS, 0, count_);
  }

  GLsizei count_;
  Box bulk_;
  const CloudStyle& style_;
};

/// A result's arrays in OpenGL, shared by its layers.
struct Surface {
  explicit Surface(const CloudResult& shown)
      : result(shown),
        points(shown.normals.points),
        planes(shown.normals.planes),
        reaches(shown.normals.neighbours.squared_reach) {
    if (!shown.normals.forest) return;
    components.emplace(shown.normals.forest->components);
    confidences.emplace(shown.normals.confidence);
  }

  [[nodiscard]] std::size_t count() const { return result.normals.points.size(); }

  const CloudResult& result;
  GlBuffer points;
  GlBuffer planes;
  GlBuffer reaches;
  std::optional<GlBuffer> components;
  std::optional<GlBuffer> confidences;
};

/// A layer whose vertices are a result's points: every `stride`th, which in curve order is an even sample.
class SurfaceLayer : public Layer {
 protected:
  struct Inputs {
    std::size_t stride = 1;
    bool per_instance = false;
    bool components = false;
    bool confidences = false;
  };

  SurfaceLayer(Shaders shaders, Surface& surface, const CloudStyle& style, Inputs inputs,
               GlBuffer* indices = nullptr)
      : Layer(shaders, attributes_of(surface, inputs), indices),
        surface_(surface),
        style_(style),
        inputs_(inputs) {}

  [[nodiscard]] const CloudStyle& style() const { return style_; }
  [[nodiscard]] GLsizei count() const { return drawn_count(surface_.count(), inputs_.stride); }

  /// A disc that holds n points on average leaves e^-n of a randomly sampled surface uncovered.
  void set_surface_uniforms(vtkShaderProgram& program) const {
    constexpr float points_per_disc = 6;
    const auto k = static_cast<float>(std::max(surface_.result.normals.neighbours.layout.k, 1U));
    const float thinning = spread_of(DrawingBudget::current().point_stride(surface_.count()));
    program.SetUniformf("radius_per_reach", style_.point_scale * thinning * std::sqrt(points_per_disc / k));
    program.SetUniformf("typical_reach", surface_.result.typical_reach);
    program.SetUniformi("by_component",
                        style_.component_colours && inputs_.components && surface_.components ? 1 : 0);
    program.SetUniformi("by_confidence",
                        style_.confidence_colours && inputs_.confidences && surface_.confidences ? 1 : 0);
  }

  /// The usual distance between the points that this layer draws.
  [[nodiscard]] float spacing() const {
    const auto k = static_cast<float>(std::max(surface_.result.normals.neighbours.layout.k, 1U));
    return surface_.result.typical_reach * std::sqrt(3 / k) * spread_of(inputs_.stride);
  }

 private:
  static std::vector<Attribute> attributes_of(Surface& surface, Inputs inputs) {
    std::vector<Attribute> attributes{{"position", &surface.points, 3, sizeof(Point)},
                                      {"plane", &surface.planes, 4, sizeof(Plane)},
                                      {"squared_reach", &surface.reaches, 1, sizeof(float)}};
    if (inputs.components && surface.components) {
      attributes.push_back({"component", &*surface.components, 1, sizeof(std::uint32_t), VTK_UNSIGNED_INT});
    }
    if (inputs.confidences && surface.confidences)
      attributes.push_back({"confidence", &*surface.confidences, 1, sizeof(float)});
    for (Attribute& attribute : attributes) {
      attribute.stride *= inputs.stride;
      attribute.per_instance = inputs.per_instance;
    }
    return attributes;
  }

  const Surface& surface_;
  const CloudStyle& style_;
  Inputs inputs_;
};

class SplatLayer : public SurfaceLayer {
 public:
  SplatLayer(Surface& surface, const CloudStyle& style)
      : SurfaceLayer({"splat.vert", "splat.frag"}, surface, style,
                     {.stride = DrawingBudget::current().point_stride(surface.count()),
                      .components = true,
                      .confidences = true}) {}

  [[nodiscard]] bool visible() const override { return style().points && count() > 0; }

 private:
  void draw(vtkShaderProgram& program, QOpenGLExtraFunctions& gl) const override {
    set_surface_uniforms(program);
    set_colour(program, "front_colour", cloud_colours::front);
    set_colour(program, "back_colour", cloud_colours::back);
    set_colour(program, "no_normal_colour", cloud_colours::no_normal);
    set_colour(program, "sure_colour", cloud_colours::sure);
    set_colour(program, "unsure_colour", cloud_colours::unsure);
    set_colour(program, "doubtful_colour", cloud_colours::doubtful);
    // Under a graph, the surface is only a backdrop that hides the far side.
    program.SetUniformf("brightness", style().links || style().tree ? 0.33F : 1.0F);
    gl.glDrawArrays(GL_POINTS, 0, count());
  }
};

class NormalLayer : public SurfaceLayer {
 public:
  NormalLayer(Surface& surface, const CloudStyle& style)
      : SurfaceLayer(
            {"normal.vert", "line.frag"}, surface, style,
            {.stride = DrawingBudget::current().normal_stride(surface.count()), .per_instance = true}) {}

  [[nodiscard]] bool visible() const override { return style().normals && count() > 0; }

 private:
  void draw(vtkShaderProgram& program, QOpenGLExtraFunctions& gl) const override {
    set_surface_uniforms(program);
    set_colour(program, "line_colour", cloud_colours::normal);
    program.SetUniformf("line_length", 2 * spacing());
    gl.glDrawArraysInstanced(GL_LINES, 0, 2, count());
  }
};

class EdgeLayer : public SurfaceLayer {
 public:
  /// Each is drawn over those before it.
  enum class Kind : std::uint8_t { links, forest, doubts };

  struct Graph {
    GlBuffer* indices;
    std::size_t edges;
    QColor colour;
    bool CloudStyle::* switch_on;
    Kind kind;
  };

  EdgeLayer(Surface& surface, const CloudStyle& style, const Graph& graph)
      : SurfaceLayer({"edge.vert", "line.frag"}, surface, style, {.components = graph.kind == Kind::forest},
                     graph.indices),
        graph_(graph) {}

  [[nodiscard]] bool visible() const override { return style().*graph_.switch_on && graph_.edges > 0; }

 private:
  void draw(vtkShaderProgram& program, QOpenGLExtraFunctions& gl) const override {
    set_surface_uniforms(program);
    set_colour(program, "line_colour", graph_.colour);
    program.SetUniformf("lift", 1.5F + static_cast<float>(graph_.kind));
    const auto ends = static_cast<GLsizei>(2 * graph_.edges);
    gl.glDrawElements(GL_LINES, ends, GL_UNSIGNED_INT, nullptr);
    // One short line is easily missed.
    if (graph_.kind == Kind::doubts) gl.glDrawElements(GL_POINTS, ends, GL_UNSIGNED_INT, nullptr);
  }

  Graph graph_;
};

class PreviewScene : public Scene {
 public:
  PreviewScene(std::shared_ptr<const CloudDocument> document, const CloudStyle& style)
      : Scene(document->bulk), document_(std::move(document)), positions_(document_->positions) {
    const std::size_t stride = DrawingBudget::current().point_stride(document_->positions.size());
    add_layer(std::make_unique<PreviewLayer>(*document_, positions_, stride, style));
  }

 private:
  std::shared_ptr<const CloudDocument> document_;
  GlBuffer positions_;
};

class ResultScene : public Scene {
 public:
  ResultScene(std::shared_ptr<const CloudResult> result, const Box& bounds, const CloudStyle& style)
      : Scene(bounds),
        result_(std::move(result)),
        surface_(*result_),
        links_(result_->links.edges, vtkOpenGLBufferObject::ElementArrayBuffer),
        forest_(result_->forest.edges, vtkOpenGLBufferObject::ElementArrayBuffer),
        doubts_(result_->doubts.edges, vtkOpenGLBufferObject::ElementArrayBuffer) {
    const EdgeLayer::Graph links{&links_, result_->links.edges.size(), cloud_colours::link,
                                 &CloudStyle::links, EdgeLayer::Kind::links};
    const EdgeLayer::Graph forest{&forest_, result_->forest.edges.size(), cloud_colours::tree,
                                  &CloudStyle::tree, EdgeLayer::Kind::forest};
    const EdgeLayer::Graph doubts{&doubts_, result_->doubts.edges.size(), cloud_colours::doubtful,
                                  &CloudStyle::doubtful_links, EdgeLayer::Kind::doubts};
    add_layer(std::make_unique<SplatLayer>(surface_, style));
    add_layer(std::make_unique<EdgeLayer>(surface_, style, links));
    add_layer(std::make_unique<EdgeLayer>(surface_, style, forest));
    add_layer(std::make_unique<EdgeLayer>(surface_, style, doubts));
    add_layer(std::make_unique<NormalLayer>(surface_, style));
  }

 private:
  std::shared_ptr<const CloudResult> result_;
  Surface surface_;
  GlBuffer links_;
  GlBuffer forest_;
  GlBuffer doubts_;
};

}  // namespace

DrawingBudget DrawingBudget::current() {
  constexpr std::size_t readable_normals = 20'000;
  return graphics().software ? DrawingBudget{400'000, readable_normals, 400'000}
                             : DrawingBudget{30'000'000, readable_normals, 16'000'000};
}

std::size_t DrawingBudget::point_stride(std::size_t count) const {
  return std::min(cloud::stride_for(count, points), longest_stride);
}

std::size_t DrawingBudget::normal_stride(std::size_t count) const {
  return std::min(cloud::stride_for(count, normals), longest_stride);
}

std::unique_ptr<Scene> preview_scene(std::shared_ptr<const CloudDocument> document, const CloudStyle& style) {
  return std::make_unique<PreviewScene>(std::move(document), style);
}

std::unique_ptr<Scene> result_scene(std::shared_ptr<const CloudResult> result, const Box& bounds,
                                    const CloudStyle& style) {
  return std::make_unique<ResultScene>(std::move(result), bounds, style);
}

}  // namespace urchin::ui
