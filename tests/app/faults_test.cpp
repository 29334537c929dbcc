#include <map>

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "core/io/descriptor.hpp"
#include "core/print/page/sample_page.hpp"
#include "tests/app/programs.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/npy.hpp"

namespace urchin::test {
namespace {

std::map<QString, std::string> files_in(const Scratch& scratch) {
  std::map<QString, std::string> files;
  for (const QString& name : scratch.names()) files[name] = contents_of(scratch.path(name.toStdString()));
  return files;
}

Finished run_hampered(const Scratch& scratch, const QString& arguments, const std::function<void()>& hamper) {
  QProcess process;
  process.setChildProcessModifier(hamper);
  start_in(scratch, process, program_path("urchin-cli"), QProcess::splitCommand(arguments));
  return wait_for(process);
}

}  // namespace

/// Whatever goes wrong with a command's output, it says so, and every file stays as it was.
class FaultsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  std::map<QString, std::string> before_;

  static void add_commands() {
    QTest::addColumn<QString>("command");
    for (const char* command :
         {"normals a.ply -o a.ply", "normals a.ply -o old.laz", "convert a.ply -o old.csv",
          "convert a.ply -o old.urchin", "mesh a.ply -o old.obj", "print book a.png -o old",
          "nearest a.ply a.ply -o old.csv", "hash index a.npy -o old --codes old.npy",
          "hash search a.npy a.npy -o old.csv", "lts reduce a.aut -o old.aut --classes old.csv",
          "print font --from a.ttf --characters ab -o old", "print score a.png -o old.npy --heatmap old.png"})
      QTest::newRow(command) << QString(command);
  }

 private Q_SLOTS:
  void initTestCase() {
    scratch_.write("a.ply", cloud::cloud_from_positions(sphere(500, {0, 0, 0}, 1, 1).positions));
    scratch_.write("a.npy", npy_file<float>("<f4", "(3, 2)", {1, 2, 3, 5, 8, 13}));
    scratch_.write("a.aut", "des (0, 2, 2)\n(0, \"there\", 1)\n(1, \"back\", 0)\n");
    scratch_.write("a.png", encode_png(print::sample_page(Progress()).scan->grey));
    scratch_.write("a.ttf", contents_of(cases_folder() / "../../../resources/typefaces/sans.ttf"));
    for (const char* name :
         {"a.gt.txt", "old", "old.aut", "old.csv", "old.laz", "old.npy", "old.obj", "old.png", "old.urchin"})
      scratch_.write(name, "precious");
    before_ = files_in(scratch_);
  }

  /// A limit on the size of files fails a write just as a full disk does.
  void no_room_to_write_data() { add_commands(); }
  void no_room_to_write() {
    QFETCH(const QString, command);
    const Finished run = run_hampered(scratch_, command, [] {
      const rlimit few_bytes{20, 20};
      ::setrlimit(RLIMIT_FSIZE, &few_bytes);
    });
    QCOMPARE(run.status, 1);
    VERIFY_CONTAINS(run.err, command.contains(".laz") ? "old.laz: " : "cannot be written: File too large");
    QVERIFY(files_in(scratch_) == before_);
  }

  void a_job_in_tiles_that_finds_no_room_loses_nothing() {
    Scratch scratch;
    scratch.write("a.ply", cloud::cloud_from_positions(sphere(5000, {0, 0, 0}, 1, 1).positions));
    scratch.write("old.ply", "precious");
    const auto before = files_in(scratch);
    // The scratch is full at once, or while tiles are solved; or the output is.
    for (const rlim_t bytes : {20U, 40'000U, 122'000U}) {
      const Finished run = run_hampered(
          scratch, "normals a.ply -o old.ply --extra confidence,component --memory-budget 1M --backend cpu",
          [bytes] {
            const rlimit limit{bytes, bytes};
            ::setrlimit(RLIMIT_FSIZE, &limit);
          });
      QCOMPARE(run.status, 1);
      VERIFY_CONTAINS(run.err, "File too large");
      QVERIFY(files_in(scratch) == before);
    }
  }

  void a_read_only_folder_data() { add_commands(); }
  void a_read_only_folder() {
    namespace fs = std::filesystem;
    QFETCH(const QString, command);
    fs::permissions(scratch_.path(""), fs::perms::owner_write, fs::perm_options::remove);
    // So that root is bound by permissions too.
    const Finished run = run_hampered(scratch_, command, [] { ::prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); });
    fs::permissions(scratch_.path(""), fs::perms::owner_write, fs::perm_options::add);
    QCOMPARE(run.status, 1);
    VERIFY_CONTAINS(run.err, "its folder does not allow new files");
    QVERIFY(files_in(scratch_) == before_);
  }

  void an_output_that_would_lose_its_input_is_refused() {
    for (const QString command : {"normals a.ply -o b.ply --tree ./a.ply", "nearest a.ply a.ply -o a.ply",
                                  "hash index a.npy -o b --codes a.npy", "lts reduce a.aut -o ./a.aut",
                                  "print font --from a.ttf -o a.ttf", "print font --from . -o a.png",
                                  "print score a.png -o b.npy --heatmap a.png",
                                  "print read a.png --alto a.png", "print read a.png --alto a.gt.txt"}) {
      const Finished run = run_in(scratch_, "urchin-cli " + command);
      QVERIFY2(run.status > 0 && run.err.contains(command.section(' ', -1)), qPrintable(command + run.err));
      QVERIFY(files_in(scratch_) == before_);
    }
  }

  void a_second_output_that_fails_spares_the_first() {
    const Finished run = run_hampered(scratch_, "normals a.ply -o a.ply --graph old.csv", [] {
      const rlimit enough_for_the_cloud{20'000, 20'000};
      ::setrlimit(RLIMIT_FSIZE, &enough_for_the_cloud);
    });
    VERIFY_CONTAINS(run.err, "old.csv: cannot be written");
    QVERIFY(files_in(scratch_) == before_);
  }

  void a_summary_that_is_lost_is_a_failure() {
    for (const char* command : {"info a.ply", "info a.ply --json", "devices", "lts compare a.aut a.aut"}) {
      QProcess process;
      process.setStandardOutputFile("/dev/full");
      start_in(scratch_, process, program_path("urchin-cli"), QProcess::splitCommand(QString(command)));
      const Finished run = wait_for(process);
      QCOMPARE(run.status, 1);
      VERIFY_CONTAINS(run.err, "standard output cannot be written: No space left");
    }
  }

  void a_kill_in_mid_write_leaves_the_old_file_and_no_other() {
    Scratch scratch;
    if (!Descriptor(::open(scratch.path("").c_str(), O_WRONLY | O_TMPFILE, 0600)).is_open())
      QSKIP("this file system has no nameless files");
    scratch.write("a.ply", cloud::cloud_from_positions(sphere(2'000'000, {0, 0, 0}, 1, 1).positions));
    for (const char* output : {"old.csv", "old.urchin"}) {
      scratch.write(output, "precious");
      const QStringList before = scratch.names();
      QProcess process;
      start_in(scratch, process, program_path("urchin-cli"), {"convert", "a.ply", "-o", output});
      QVERIFY(process.waitForStarted());
      while (open_output(scratch, process).value_or(0) == 0)
        QVERIFY2(!process.waitForFinished(1), "it ended before it was seen writing");
      process.kill();
      process.waitForFinished();
      QCOMPARE(scratch.names(), before);
      QCOMPARE(contents_of(scratch.path(output)), "precious");
    }
  }
};

const auto faults_suite = Registration::of<FaultsTest>("faults");

}  // namespace urchin::test

#include "faults_test.moc"
