#include "ui/view/scene_view.hpp"

#include <array>
#include <exception>
#include <utility>

#include <vtkCamera.h>
#include <vtkCommand.h>
#include <vtkCullerCollection.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkInteractorStyleTrackballCamera.h>
#include <vtkObjectFactory.h>
#include <vtkProp.h>

#include "ui/view/graphics.hpp"

namespace urchin::ui {
namespace {

/// The trackball without VTK's debugging keys, which would quit on "q" and go stereo on "3".
class Trackball : public vtkInteractorStyleTrackballCamera {
 public:
  static Trackball* New() { VTK_STANDARD_NEW_BODY(Trackball); }
  void OnChar() override {}
};

}  // namespace

/// The scene as VTK's renderer sees it.
class SceneView::Prop : public vtkProp {
 public:
  static Prop* New() { VTK_STANDARD_NEW_BODY(Prop); }

  void attach(SceneView& view) { view_ = &view; }

  double* GetBounds() override {
    const Box box = view_->scene_ ? view_->scene_->bounds() : Box{};
    if (box.empty()) return nullptr;
    const float margin = 0.02F * box.longest_side();  // for what is drawn around the points
    bounds_ = {box.low.x - margin,  box.high.x + margin, box.low.y - margin,
               box.high.y + margin, box.low.z - margin,  box.high.z + margin};
    return bounds_.data();
  }
  int RenderOpaqueGeometry(vtkViewport* /*viewport*/) override {
    view_->render_layers();
    return 1;
  }
  void ReleaseGraphicsResources(vtkWindow* /*window*/) override { view_->release_layers(); }

 private:
  SceneView* view_ = nullptr;
  std::array<double, 6> bounds_{};
};

SceneView::SceneView(bool interop_allowed) : route_{.interop_allowed = interop_allowed} {
  prop_->attach(*this);
  renderer_->AddViewProp(prop_);
  renderer_->GradientBackgroundOn();
  renderer_->SetBackground(0.045, 0.052, 0.068);
  renderer_->SetBackground2(0.095, 0.112, 0.148);
  renderer_->SetNearClippingPlaneTolerance(1e-4);
  renderer_->GetCullers()->RemoveAllItems();
  renderWindow()->SetMultiSamples(graphics().software ? 0 : 4);
  renderWindow()->AddRenderer(renderer_);
  interactor()->SetInteractorStyle(vtkNew<Trackball>());
  // Left alone, the interactor draws a frame for every event, and falls behind when frames are slow.
  interactor()->EnableRenderOff();
  interactor()->AddObserver(vtkCommand::RenderEvent, this, &SceneView::redraw);
  setMinimumSize(320, 240);
}

SceneView::~SceneView() {
  makeCurrent();
  renderer_->RemoveAllViewProps();
  scene_.reset();
}

void SceneView::show_scene(std::unique_ptr<Scene> scene) {
  makeCurrent();
  release_layers();
  scene_ = std::move(scene);
  route_ = {.interop_allowed = route_.interop_allowed};
  broken_ = false;
  redraw();
}

void SceneView::reset_camera() {
  vtkCamera& camera = *renderer_->GetActiveCamera();
  camera.SetFocalPoint(0, 0, 0);
  camera.SetPosition(home_direction.x, home_direction.y, home_direction.z);
  camera.SetViewUp(0, 0, 1);
  renderer_->ResetCamera();
  // That fits the sphere around the box, most of which is empty.
  camera.Dolly(1.2);
  camera.OrthogonalizeViewUp();
  renderer_->ResetCameraClippingRange();
  redraw();
}

void SceneView::redraw() {
  stale_ = true;
  complete_ = false;
  update();
}

void SceneView::paintGL() {
  // Unless told, the base class only copies the last frame to the screen.
  if (std::exchange(stale_, false)) renderWindow()->Render();
  QVTKOpenGLNativeWidget::paintGL();
}

void SceneView::render_layers() {
  bool all_drawn = true;
  // No exception may pass through VTK or Qt, and no slot should run in mid-frame.
  try {
    if (scene_ && !broken_) {
      for (const auto& layer : scene_->layers()) {
        if (all_drawn && layer->visible()) all_drawn = layer->render(*renderer_, route_);
      }
    }
  } catch (const std::exception& error) {
    broken_ = true;
    const QString message = tr("This cannot be drawn: %1.").arg(error.what());
    QMetaObject::invokeMethod(this, [this, message] { Q_EMIT failed(message); }, Qt::QueuedConnection);
  }
  if (!all_drawn) {
    QMetaObject::invokeMethod(this, &SceneView::redraw, Qt::QueuedConnection);
  } else if (!complete_) {
    QMetaObject::invokeMethod(
        this,
        [this] {
          if (!stale_ && !std::exchange(complete_, true)) Q_EMIT completed();
        },
        Qt::QueuedConnection);
  }
}

void SceneView::release_layers() {
  if (!scene_) return;
  for (const auto& layer : scene_->layers()) layer->release();
}

}  // namespace urchin::ui
