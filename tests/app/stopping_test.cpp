#include <csignal>
#include <format>
#include <thread>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include "core/abrupt_end.hpp"
#include "core/io/descriptor.hpp"
#include "tests/app/programs.hpp"

namespace urchin::test {

/// A job that reaches no check for cancellation still ends, and leaves nothing behind.
class StoppingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_job_that_waits_for_a_full_pipe_dies_of_the_signal() {
    constexpr int states = 50'000;
    std::string chain = std::format("des (0, {}, {})\n", states - 1, states);
    for (int state = 1; state < states; ++state) chain += std::format("({}, \"a\", {})\n", state - 1, state);
    Scratch scratch;
    scratch.write("a.aut", chain);
    for (const int signal : {SIGINT, SIGTERM}) {
      std::array<int, 2> ends{};
      QCOMPARE(::pipe(ends.data()), 0);
      const Descriptor unread(ends[0]);
      const Descriptor written(ends[1]);
      QProcess process;
      process.setChildProcessModifier([&] {
        static_cast<void>(std::signal(signal, SIG_DFL));
        ::dup2(written.get(), STDOUT_FILENO);
      });
      start_in(scratch, process, program_path("urchin-cli"),
               {"lts", "marks", "a.aut", "--json", "--backend", "cpu"});
      QVERIFY(process.waitForStarted());
      for (int waiting = 0; waiting == 0; ::ioctl(unread.get(), FIONREAD, &waiting))
        QVERIFY2(!process.waitForFinished(1), "it ended before it wrote");
      ::kill(static_cast<pid_t>(process.processId()), signal);
      VERIFY_CONTAINS(wait_for(process).err, "interrupted");
      QCOMPARE(process.exitStatus(), QProcess::CrashExit);
      QCOMPARE(process.exitCode(), signal);
    }
  }

  void an_abrupt_end_waits_for_a_commit_and_removes_hidden_outputs() {
    Scratch scratch;
    const std::filesystem::path of_another = scratch.write(".urchin-1.tmp", "");
    const std::filesystem::path unfinished = scratch.write(".urchin-2.tmp", "");
    const std::filesystem::path finished = scratch.write(".urchin-3.tmp", "");
    const pid_t child = ::fork();
    if (child == 0) {
      const Descriptor reading(::open(of_another.c_str(), O_RDONLY));
      const Descriptor writing(::open(unfinished.c_str(), O_WRONLY));
      std::unique_lock committing = hold_off_abrupt_end();
      std::thread ending([] {
        prepare_abrupt_end();
        std::_Exit(0);
      });
      std::this_thread::sleep_for(std::chrono::milliseconds(50));  // its chance to end too soon
      std::filesystem::rename(finished, scratch.path("whole"));
      committing.unlock();
      ending.join();
    }
    QCOMPARE(::waitpid(child, nullptr, 0), child);
    QCOMPARE(scratch.names(), (QStringList{".urchin-1.tmp", "whole"}));
  }
};

const auto stopping_suite = Registration::of<StoppingTest>("stopping");

}  // namespace urchin::test

#include "stopping_test.moc"
