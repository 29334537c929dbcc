#include "tests/app/programs.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/pixels.hpp"
#include "ui/cloud/colours/cloud_style.hpp"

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

  void names_need_not_be_utf8() {
    Scratch scratch;
    std::filesystem::create_directory(scratch.path("m\xfcller"));
    for (const char* name : {"m\xfcller/caf\xe9.ply", "m\xfcller/\xff.ply"})
      scratch.write(name, cloud::cloud_from_positions(sphere(500, {0, 0, 0}, 1, 1).positions));
    // QProcess cannot pass such names, so a shell does.
    scratch.write("run.sh", "cd m\xfcller && \"$1\" caf\xe9.ply --compare=\xff.ply --screenshot \xe9.png");
    QProcess process;
    start_in(scratch, process, "sh", {"run.sh", program_path("urchin")});
    const Finished finished = wait_for(process);
    QVERIFY2(finished.status == 0, qPrintable(finished.err));
    QVERIFY(std::filesystem::exists(scratch.path("m\xfcller/\xe9.png")));
    std::filesystem::remove_all(scratch.path("m\xfcller"));  // nor can QTemporaryDir remove them
  }

  void qt_takes_its_own_options() {
    Scratch scratch;
    scratch.write("red.qss", "QWidget { background: #ff0000; }");
    const Finished styled = run_in(
        scratch, "urchin -platform xcb -style=windows --reverse -stylesheet red.qss --screenshot shot.png");
    QVERIFY2(styled.status == 0, qPrintable(styled.err));
    const QImage picture(QString::fromStdString(scratch.path("shot.png").string()));
    QCOMPARE_GT(count_hue(picture, Qt::red), picture.width() * picture.height() / 2);
    for (const auto& [options, message] : {std::pair{"-style plaid", "there is no style \"plaid\""},
                                           {"-platform", "Missing value"},
                                           {"-platfrom xcb", "Unknown option 'platfrom'"}}) {
      const Finished refused = run_in(scratch, QString("urchin --screenshot shot.png ") + options);
      QCOMPARE(refused.status, 2);
      VERIFY_CONTAINS(refused.err, message);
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
