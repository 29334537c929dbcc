#include <QSpinBox>

#include "gpu/runtime/cpu_device.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"
#include "tests/support/pixels.hpp"
#include "tests/ui/driven_window.hpp"
#include "ui/view/graphics.hpp"

namespace urchin::test {
namespace {

namespace colours = ui::cloud_colours;

std::filesystem::path write_ball(Scratch& scratch, const char* name, std::size_t count) {
  return scratch.write(name, cloud::cloud_from_positions(sphere(count, {5, 5, 5}, 2, 1).positions));
}

int area_of(const QImage& image) { return image.width() * image.height(); }

int count_brighter(const QImage& image, int least_red) {
  int count = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) count += qRed(image.pixel(x, y)) > least_red ? 1 : 0;
  }
  return count;
}

}  // namespace

class WindowTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void the_status_bar_says_why_the_cpu_stands_in_for_a_card() {
    DrivenWindow window;
    const auto [summary, detail] =
        window.view().describe_route(*gpu::open_cpu("H100 cannot be opened: it is in use"), "The cloud");
    VERIFY_CONTAINS(summary, "as no card can be used");
    VERIFY_CONTAINS(detail, "because H100 cannot be opened: it is in use.");
  }

  void one_click_on_a_sample_shows_its_outside() {
    DrivenWindow window({});
    window.click("card");
    const QImage picture = window.picture();
    QCOMPARE_GT(count_hue(picture, colours::front), area_of(picture) / 10);
    QCOMPARE_LT(count_hue(picture, colours::back), area_of(picture) / 2000);
    QCOMPARE(window.text("components"), "1");
    VERIFY_CONTAINS(window.text("device"), QString::fromStdString(open_chosen_device()->info().name));
  }

  void a_file_is_shown_then_computed_then_exported() {
    Scratch scratch;
    DrivenWindow window({});
    window.open_and_settle(write_ball(scratch, "點雲 ä.ply", 5000));
    VERIFY_CONTAINS(window.windowTitle(), "點雲 ä.ply");
    QCOMPARE_GT(count_brighter(window.picture(), 60), 170'000);

    window.child<QSpinBox>("k").setValue(24);
    window.click("compute");
    window.settle();
    QCOMPARE(window.result()->neighbour_count, 24U);
    window.child<QAction>("export").trigger();
    window.choose_file(scratch.path("out"));
    window.settle();
    QCOMPARE(
        percent_agreeing(normals_of(load(scratch.path("out.ply"))), sphere(5000, {5, 5, 5}, 2, 1).normals),
        100.0);
  }

  void unoriented_normals_show_both_sides() {
    Scratch scratch;
    DrivenWindow window;
    window.child<QComboBox>("orient").setCurrentText("None");
    window.open_and_settle(write_ball(scratch, "ball.ply", 5000));
    QCOMPARE_GT(count_hue(window.picture(), colours::front), 95'000);
    QCOMPARE_GT(count_hue(window.picture(), colours::back), 75'000);
    QVERIFY(!window.child<QWidget>("tree").isEnabled());
  }

  void a_viewpoint_and_pins_are_typed_in_and_doubt_is_drawn() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(write_ball(scratch, "ball.ply", 5000));
    VERIFY_CONTAINS(window.text("choices"), "out of the solids");
    const auto enter = [&window](const char* field, const QString& text) {
      window.child<QLineEdit>(field).setText(text);
      QTest::keyClick(&window.child<QLineEdit>(field), Qt::Key_Return);
      return window.picture();
    };
    QVERIFY(!window.child<QLineEdit>("viewpoint").isVisible());
    window.child<QComboBox>("orient").setCurrentText("Face a viewpoint");
    enter("viewpoint", "5, 5");
    VERIFY_CONTAINS(window.text("bannerText"), "is not a viewpoint");
    const QImage inward = enter("viewpoint", "5, 5, 5");
    QCOMPARE_GT(count_hue(inward, colours::back), 20 * count_hue(inward, colours::front));

    window.child<QComboBox>("orient").setCurrentText("Automatic");
    const Positions normals = sphere(5000, {5, 5, 5}, 2, 1).normals;
    const QImage torn =
        enter("pin", QString::asprintf("%td: 1,0,0; %td: 1,0,0",
                                       std::ranges::max_element(normals, {}, &Vec3::x) - normals.begin(),
                                       std::ranges::min_element(normals, {}, &Vec3::x) - normals.begin()));
    QCOMPARE_GT(std::min(count_hue(torn, colours::back), count_hue(torn, colours::front)), 64'000);
    QCOMPARE_NE(window.text("doubts"), "0");
    QCOMPARE(count_hue(torn, colours::doubtful), 0);
    window.click("doubtfulLinks");
    QCOMPARE_GT(count_hue(window.picture(), colours::doubtful), 1500);
    window.click("doubtfulLinks");
    window.press("Ctrl+6");
    QCOMPARE_GT(count_hue(window.picture(), colours::doubtful), 1100);

    window.click("extras");
    window.export_as(scratch.path("out.ply"));
    QCOMPARE(names_of(load(scratch.path("out.ply")).points), "x y z nx ny nz component confidence curvature");
    window.open_and_settle(write_ball(scratch, "other.ply", 100));
    QCOMPARE(window.pins(), 0U);
  }

  void each_layer_draws_when_it_is_switched_on() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(write_ball(scratch, "ball.ply", 5000));
    const QImage plain = window.picture();
    for (const auto& [name, colour] : {std::pair{"links", colours::link}, std::pair{"tree", colours::tree}}) {
      QCOMPARE(count_hue(plain, colour), 0);
      window.click(name);
      QCOMPARE_GT(count_hue(window.picture(), colour), 10'000);
      window.click(name);
    }
    QCOMPARE(window.picture(), plain);
    window.click("points");
    QCOMPARE(count_brighter(window.picture(), 60), 0);
    window.click("normals");
    QCOMPARE_GT(count_brighter(window.picture(), 60), 45'000);
  }

  void components_get_colours_of_their_own() {
    Scratch scratch;
    DrivenWindow window;
    const auto balls = joined(sphere(3000, {-2, -1, 0}, 1, 1), sphere(3000, {2, 1, 0}, 1, 2));
    window.open_and_settle(scratch.write("two.ply", cloud::cloud_from_positions(balls.positions)));
    const auto hue_step = [&window] {
      const QImage picture = window.picture();
      const auto hue_at = [&picture](int percent) {
        return picture.pixelColor(picture.width() * percent / 100, picture.height() / 2).hue();
      };
      return std::abs(hue_at(25) - hue_at(75));
    };
    QCOMPARE_LT(hue_step(), 5);
    window.press("Ctrl+5");
    QCOMPARE_GT(hue_step(), 140);
  }

  void dragging_turns_the_view_and_a_key_restores_it() {
    DrivenWindow window;
    window.click("card");
    const QImage home = window.picture();
    QTest::mousePress(&window.view(), Qt::LeftButton, {}, {300, 300});
    QTest::mouseMove(&window.view(), {380, 330});
    QTest::mouseRelease(&window.view(), Qt::LeftButton, {}, {380, 330});
    QCOMPARE_NE(window.picture(), home);
    window.press("Alt+0");
    QCOMPARE(window.picture(), home);
  }

  void interop_draws_what_the_upload_draws_with_no_trip_through_the_host() {
    if (chosen_backend() != BackendChoice::cuda || !ui::graphics().renderer.contains("NVIDIA")) {
      QSKIP("this needs CUDA, and a window that the NVIDIA card draws");
    }
    std::vector<QImage> pictures;
    for (const bool interop : {true, false}) {
      DrivenWindow window({.interop = interop});
      window.click("card");
      pictures.push_back(window.picture());
      QTRY_VERIFY(window.document().reviewer.has_released());
      const std::size_t for_the_job = window.result()->device().bytes_downloaded();
      window.press("Ctrl+A");
      for (const char* layer : {"Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5", "X"}) {
        window.press(layer);
        pictures.push_back(window.picture());
      }
      const ui::TransferRoute& route = window.view().route();
      const std::size_t downloaded = window.result()->device().bytes_downloaded();
      QCOMPARE(interop ? route.uploaded_bytes : route.direct_bytes, 0U);
      if (interop) {
        // Its sightings, and the project's columns.
        QCOMPARE_LT(for_the_job, 3'500'000 + 24 * window.result()->rows);
        QCOMPARE_LT(downloaded - for_the_job, 100'000U);
      } else {
        QCOMPARE_GE(downloaded, route.uploaded_bytes);
      }
      VERIFY_CONTAINS(window.text("device"), interop ? "CUDA-GL interop" : "uploaded");
    }
    QCOMPARE_GT(count_hue(pictures[0], colours::front), area_of(pictures[0]) / 10);
    for (std::size_t step = 0; step < 6; ++step) {
      QCOMPARE(pictures[step], pictures[6 + step]);
      if (step > 0) QCOMPARE_NE(pictures[step], pictures[step - 1]);
    }
  }

  void a_cloud_too_large_for_one_upload_arrives_whole() {
    Scratch scratch;
    DrivenWindow window({.compute_on_open = true, .interop = false, .drawing_path = ui::DrawingPath::opengl});
    window.child<QSpinBox>("k").setValue(4);
    window.child<QComboBox>("orient").setCurrentText("None");
    constexpr std::size_t count = gpu::transfer_piece_bytes / sizeof(cloud::Point) + 100'000;
    window.open_and_settle(write_ball(scratch, "large.ply", count));
    QCOMPARE(window.view().route().uploaded_bytes, count * 36);
    QCOMPARE_GT(count_hue(window.picture(), colours::front) + count_hue(window.picture(), colours::back),
                120'000);
  }

  void a_failure_is_shown_as_text_and_loses_nothing() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(write_ball(scratch, "ball.ply", 2000));
    const cloud::Model* const result = window.result();
    window.open_and_settle(scratch.write("<b>bad.ply", "ply\n"));
    QVERIFY(window.child<QWidget>("banner").isVisible());
    VERIFY_CONTAINS(window.text("bannerText"), "<b>bad.ply: the file is cut short");
    QCOMPARE(window.child<QLabel>("bannerText").textFormat(), Qt::PlainText);
    window.workspace().exporter().export_to(scratch.path("missing/out.ply"));
    window.settle();
    VERIFY_CONTAINS(window.text("bannerText"), "cannot be written");
    QCOMPARE(window.result(), result);
  }

  void clouds_with_nothing_to_draw_are_no_trouble() {
    Scratch scratch;
    DrivenWindow window;
    for (const char* layer : {"normals", "links", "tree"})
      window.child<QAbstractButton>(layer).setChecked(true);
    for (const char* contents : {"1 2 3\n", "nan nan nan\n"}) {
      window.open_afresh(scratch.write("a.xyz", contents));
      QCOMPARE(window.text("invalid"), "1");
      for (const char* key : {"F", "S", "N", "Ctrl+6", "Ctrl+A", "Shift+F", "X"}) window.press(key);
      QTest::mouseClick(&window.view(), Qt::LeftButton);
      QVERIFY(!window.child<QWidget>("banner").isVisible());
    }
  }

  void cancel_keeps_the_cloud_and_drops_the_result() {
    Scratch scratch;
    DrivenWindow window({});
    window.open_and_settle(write_ball(scratch, "ball.ply", 300'000));
    window.click("compute");
    QVERIFY(window.child<QWidget>("cancel").isVisible());
    window.click("cancel");
    window.settle();
    QCOMPARE(window.text("jobText"), "Cancelled");
    QCOMPARE(window.result(), nullptr);
    QVERIFY(window.child<QWidget>("compute").isEnabled());
  }

  void opening_or_closing_in_mid_job_is_safe() {
    Scratch scratch;
    const auto large = write_ball(scratch, "large.ply", 300'000);
    const auto small = write_ball(scratch, "small.ply", 1000);
    for (const int delay : {0, 3, 10, 40, 200}) {
      DrivenWindow window;
      window.open(large);
      QTest::qWait(delay);
      window.open_and_settle(small);
      QCOMPARE(window.result()->rows, 1000U);
      window.open(large);
      QTest::qWait(delay);
      QVERIFY(window.close());
    }
  }

  void closing_waits_for_an_export_and_stays_open_if_it_fails() {
    Scratch scratch;
    DrivenWindow window;
    window.open_and_settle(write_ball(scratch, "ball.ply", 20'000));
    window.workspace().exporter().export_to(scratch.path("missing/out.ply"));
    window.close();
    window.settle();
    QVERIFY(window.isVisible());
    window.workspace().exporter().export_to(scratch.path("out.ply"));
    window.close();
    QTRY_VERIFY(!window.isVisible());
    QCOMPARE(load(scratch.path("out.ply")).size(), 20'000U);
  }
};

const auto window_suite = Registration::of<WindowTest>("window");

}  // namespace urchin::test

#include "window_test.moc"
