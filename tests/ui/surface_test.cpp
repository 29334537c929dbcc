#include <QSlider>

#include "core/cloud/faces.hpp"
#include "gpu/project/command_text.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"
#include "tests/ui/driven_window.hpp"

namespace urchin::test {
namespace {

constexpr DrivenWindow::Place ball_middle{0, 0, 0};

void open_computed_ball(DrivenWindow& window, Scratch& scratch) {
  window.open_and_settle(
      scratch.write("ball.ply", cloud::cloud_from_positions(sphere(3000, {0, 0, 0}, 1, 1).positions)));
  window.press("F5");
}

bool shows_front(DrivenWindow& window) {
  return window.colour_at(ball_middle).blue() > window.colour_at(ball_middle).red() + 40;
}
bool shows_back(DrivenWindow& window) {
  return window.colour_at(ball_middle).red() > window.colour_at(ball_middle).blue() + 40;
}

}  // namespace

/// Meshes in the window.
class SurfaceTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_mesh_is_an_item_that_is_drawn_clipped_exported_and_undone() {
    Scratch scratch;
    DrivenWindow window(ui::Settings{});
    open_computed_ball(window, scratch);
    window.child<QLineEdit>("mostTriangles").setText("400");
    window.press("F6");
    QCOMPARE(window.session().item().name, "ball mesh");
    QCOMPARE(window.session().displays().size(), 1U);
    QTRY_VERIFY(window.child<QLabel>("meshTriangles").isVisible());
    QCOMPARE(window.text("meshTriangles"), "400");
    QCOMPARE(window.text("choices"), "");  // its normals are no file's
    QCOMPARE(project::input_of_command(window.session().item()), scratch.path("ball mesh.ply"));
    VERIFY_CONTAINS(window.text("meshVolume"), "4.1");
    QVERIFY(shows_front(window));
    const QImage shaded = window.picture();
    window.press("W");
    QCOMPARE_NE(window.picture(), shaded);
    window.press("W");
    window.press("S");
    QVERIFY(shows_back(window));
    QCOMPARE(triangles_of(load(window.export_as(scratch.path("out.stl")))).size(), 400U);
    VERIFY_CONTAINS(QString::fromLatin1(contents_of(window.export_as(scratch.path("out.vtp")))),
                    "NumberOfPolys=\"400\"");
    window.press("Ctrl+Z");
    QCOMPARE(window.session().item().name, "ball.ply");
  }

  void the_preview_follows_flips_and_the_trim_slider() {
    Scratch scratch;
    DrivenWindow window(ui::Settings{});
    open_computed_ball(window, scratch);
    window.press("M");
    const auto& preview = window.document().previewer.preview();
    QCOMPARE_GT(preview->measures.volume.value_or(0), 4.15);
    QVERIFY(shows_front(window));
    for (const char* key : {"Ctrl+A", "X", "Esc"}) window.press(key);
    QVERIFY(shows_back(window));
    window.child<QSlider>("trim").setValue(1);
    window.settle();
    QVERIFY(!preview->measures.volume);
    window.press("M");
    QVERIFY(!preview);
  }

  void a_mesh_file_shows_its_faces_between_its_corners() {
    Scratch scratch;
    DrivenWindow window(ui::Settings{});
    window.open_and_settle(
        scratch.write("square.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"));
    window.press("Alt+6");
    QVERIFY(shows_back(window));
  }
};

const auto surface_suite = Registration::of<SurfaceTest>("surface");

}  // namespace urchin::test

#include "surface_test.moc"
