#include "tests/app/programs.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/pixels.hpp"
#include "ui/cloud/view/cloud_style.hpp"

namespace urchin::test {

class ScreenshotTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void init() {
    if (chosen_backend() == BackendChoice::cpu) qputenv("CUDA_VISIBLE_DEVICES", "-1");
  }

  void the_picture_shows_the_result_only_if_it_was_asked_for() {
    Scratch scratch;
    scratch.write("ball.ply", cloud::cloud_from_positions(sphere(5000, {0, 0, 0}, 1, 1).positions));
    for (const bool compute : {false, true}) {
      QCOMPARE(
          run_in(scratch, QString("urchin ball.ply --screenshot shot.png") + (compute ? " --compute" : ""))
              .status,
          0);
      const QImage picture(QString::fromStdString(scratch.path("shot.png").string()));
      QCOMPARE(count_hue(picture, ui::cloud_colours::front) > picture.width() * picture.height() / 20,
               compute);
    }
  }

  void a_flag_for_another_subject_is_wrong_usage() {
    const Scratch scratch;
    const Finished finished = run_in(scratch, "urchin a.aut --compare b.ply --screenshot shot.png");
    QCOMPARE(finished.status, 2);
    VERIFY_CONTAINS(finished.err, "are for point clouds");
  }

  void a_bad_file_is_an_error_and_no_picture() {
    const Scratch scratch;
    const Finished finished = run_in(scratch, "urchin absent.ply --compute --screenshot shot.png");
    QCOMPARE(finished.status, 1);
    VERIFY_CONTAINS(finished.err, "absent.ply: cannot be opened");
    QVERIFY(scratch.names().isEmpty());
  }
};

const auto screenshot_suite = Registration::of<ScreenshotTest>("screenshot");

}  // namespace urchin::test

#include "screenshot_test.moc"
