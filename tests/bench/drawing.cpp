// Times frames of a large survey at 1920x1080, beside VTK's stock mapper: urchin-bench-drawing POINTS [vtk].

#include <QTest>
#include <algorithm>
#include <cmath>
#include <iostream>

#include <nlohmann/json.hpp>
#include <tbb/parallel_for.h>
#include <vtkActor.h>
#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>

#include "core/error.hpp"
#include "gpu/cloud/raster.hpp"
#include "tests/bench/timing.hpp"
#include "ui/application.hpp"
#include "ui/cloud/view/cloud_view.hpp"
#include "ui/view/graphics.hpp"

namespace {

using namespace urchin;
using Json = nlohmann::ordered_json;

/// Hills of several sizes, sampled evenly by multiples of two irrational numbers.
std::vector<Vec3> terrain(std::size_t count) {
  std::vector<Vec3> points(count);
  tbb::parallel_for(std::size_t{0}, count, [&points](std::size_t row) {
    const auto share = [row](std::uint64_t step) { return static_cast<float>(row * step >> 40U) * 0x1p-24F; };
    const float x = 1000 * share(0xC13FA9A902A6328F);
    const float y = 1000 * share(0x91E10DA5C79E7B1C);
    points[row] = {
        x, y, 60 * std::sin(x / 130) * std::cos(y / 90) + 9 * std::sin(x / 11 + y / 17) + std::cos(y / 2)};
  });
  return points;
}

double median_of(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// What a frame keeps the card busy for, and the time until it is on the display.
Json time_turning(ui::CloudView& view) {
  std::vector<double> drawing;
  std::vector<double> whole;
  for (int frame = 0; frame < 30; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    QEventLoop until_shown;
    QObject::connect(&view, &ui::SceneView::presented, &until_shown, &QEventLoop::quit);
    QObject::connect(&view, &ui::SceneView::failed, &until_shown, [&until_shown](const QString& message) {
      std::cerr << message.toStdString() << '\n';
      until_shown.exit(1);
    });
    view.move_camera([](ui::Camera& camera) { camera.turn({6, 0}); });
    if (until_shown.exec() != 0) throw Error("a frame was not drawn");
    whole.push_back(milliseconds_since(start));
    drawing.push_back(view.painter().refining_milliseconds());
  }
  return {{"drawing_ms", median_of(drawing)}, {"frame_ms", median_of(whole)}};
}

double vtk_milliseconds(std::vector<Vec3>& positions) {
  const auto count = static_cast<vtkIdType>(positions.size());
  vtkNew<vtkFloatArray> coordinates;
  coordinates->SetNumberOfComponents(3);
  coordinates->SetArray(&positions.front().x, 3 * count, 1);
  vtkNew<vtkPoints> points;
  points->SetData(coordinates);
  vtkNew<vtkCellArray> vertices;
  vertices->InsertNextCell(static_cast<int>(count));
  for (vtkIdType point = 0; point < count; ++point) vertices->InsertCellPoint(point);
  vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  data->SetVerts(vertices);
  vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(data);
  vtkNew<vtkActor> actor;
  actor->SetMapper(mapper);
  vtkNew<vtkRenderer> renderer;
  renderer->AddActor(actor);
  vtkNew<vtkRenderWindow> window;
  window->SetOffScreenRendering(1);
  window->SetMultiSamples(0);
  window->SetSize(1920, 1080);
  window->AddRenderer(renderer);
  renderer->ResetCamera();
  std::vector<double> times;
  for (int frame = 0; frame < 5; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    renderer->GetActiveCamera()->Elevation(-6);
    window->Render();
    window->WaitForCompletion();
    times.push_back(milliseconds_since(start));
  }
  return median_of(times);
}

Json time_urchin(const std::vector<Vec3>& positions) {
  ui::JobRunner jobs;
  ui::CloudDocument document(jobs);
  document.session.placement = [] { return Placement(); };
  ui::CloudView view(document, true, ui::DrawingPath::rasteriser);
  view.resize(1920, 1080);
  view.show();
  if (!QTest::qWaitForWindowExposed(&view)) throw Error("the window did not appear");
  ui::Target target;
  target.project.open(project::item_of(cloud::cloud_from_positions(positions), {"terrain"}), {});
  document.session.start_with(target);
  view.show_from_best_corner();

  gpu::Device& device = document.session.model().device();
  Json report{
      {"renderer", ui::graphics().renderer.toStdString()},
      {"device", device.info().name},
      {"bytes_a_point", static_cast<double>(device.bytes_in_use()) / static_cast<double>(positions.size())}};
  const auto time_view = [&](const char* name) {
    report[name] = time_turning(view);
    report[name]["kernels_ms"] = test::median_milliseconds(
        device, 9, [&] { return cloud::rasterise(document.session.draft(), {view.camera().sight()}); });
  };
  time_view("whole");
  view.move_camera([](ui::Camera& camera) { camera.zoom(8, {960, 540}); });
  time_view("close");
  view.set_walking(true);
  time_view("on_foot");
  report["interop"] = view.route().uploaded_bytes == 0;
  return report;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const ui::Application application(argc, argv, ui::Application::Memory::none);
    const QStringList arguments = QApplication::arguments();
    std::vector<Vec3> positions = terrain(arguments.value(1).toULongLong());
    if (positions.empty()) throw Error("usage: urchin-bench-drawing POINTS [vtk]");
    std::cout << (arguments.value(2) == "vtk" ? Json{{"drawing_ms", vtk_milliseconds(positions)}}
                                              : time_urchin(positions))
              << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-drawing: " << error.what() << '\n';
    return 1;
  }
}
