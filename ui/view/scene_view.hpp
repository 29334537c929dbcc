#pragma once

#include <memory>
#include <vector>

#include <QVTKOpenGLNativeWidget.h>
#include <vtkNew.h>
#include <vtkRenderer.h>

#include "core/geometry.hpp"
#include "ui/view/layer.hpp"

namespace urchin::ui {

/// From the scene towards the camera, when a scene is first shown.
inline constexpr Vec3 home_direction{0.45F, -1, 0.55F};

/// Layers, and in a subclass the buffers and data that they draw.
class Scene {
 public:
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  virtual ~Scene() = default;

  [[nodiscard]] const std::vector<std::unique_ptr<Layer>>& layers() const { return layers_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }

 protected:
  /// VTK cannot see into device memory, so a scene says where it lies.
  explicit Scene(const Box& bounds) : bounds_(bounds) {}

  void add_layer(std::unique_ptr<Layer> layer) { layers_.push_back(std::move(layer)); }

 private:
  Box bounds_;
  std::vector<std::unique_ptr<Layer>> layers_;
};

/// A VTK view of one scene, z up, with a trackball camera.
class SceneView : public QVTKOpenGLNativeWidget {
  Q_OBJECT

 public:
  explicit SceneView(bool interop_allowed);
  ~SceneView() override;

  /// The camera stays where it is.
  void show_scene(std::unique_ptr<Scene> scene);
  void reset_camera();
  void redraw();

  /// Whether the last frame showed all of the current scene.
  [[nodiscard]] bool complete() const { return complete_; }
  /// For the current scene.
  [[nodiscard]] const TransferRoute& route() const { return route_; }

 Q_SIGNALS:
  /// A scene or a change to it has been drawn in full.
  void completed();
  void failed(const QString& message);

 protected:
  void paintGL() override;

 private:
  class Prop;

  void render_layers();
  void release_layers();

  vtkNew<vtkRenderer> renderer_;
  vtkNew<Prop> prop_;
  std::unique_ptr<Scene> scene_;
  TransferRoute route_;
  bool stale_ = false;
  bool complete_ = true;
  bool broken_ = false;
};

}  // namespace urchin::ui
