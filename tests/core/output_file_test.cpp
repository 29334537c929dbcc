#include "core/io/output_file.hpp"

#include <sys/stat.h>

#include "tests/support/files.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {

class OutputFileTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void the_old_file_stands_until_commit() {
    Scratch scratch;
    const auto path = scratch.write("a", "old");
    OutputFile file(path);
    file.write("new");
    QCOMPARE(contents_of(path), "old");
    file.commit();
    QCOMPARE(contents_of(path), "new");
    QCOMPARE(scratch.names(), QStringList{"a"});
  }

  void an_abandoned_file_leaves_nothing() {
    Scratch scratch;
    OutputFile(scratch.write("a", "old")).write("new");
    OutputFile(scratch.path("b")).write("new");
    QCOMPARE(scratch.names(), QStringList{"a"});
    QCOMPARE(contents_of(scratch.path("a")), "old");
  }

  void links_and_permissions_survive() {
    namespace fs = std::filesystem;
    Scratch scratch;
    const auto target = scratch.write("target", "old");
    const auto mode = fs::perms::owner_all | fs::perms::group_write;
    fs::permissions(target, mode);
    fs::create_symlink(target, scratch.path("link"));
    OutputFile file(scratch.path("link"));
    file.write("new");
    file.commit();
    QVERIFY(fs::is_symlink(scratch.path("link")));
    QCOMPARE(contents_of(target), "new");
    QVERIFY(fs::status(target).permissions() == mode);
  }

  void what_cannot_be_a_file_is_refused_at_once() {
    const Scratch scratch;
    const auto refusal = [](const std::filesystem::path& path) {
      return error_from([&] { const OutputFile file(path); });
    };
    VERIFY_CONTAINS(refusal(scratch.path("missing/a.ply")), "missing/a.ply: cannot be written: No such file");
    VERIFY_CONTAINS(refusal(scratch.path(".")), "is a folder");
    QCOMPARE(::mkfifo(scratch.path("pipe").c_str(), 0600), 0);
    VERIFY_CONTAINS(refusal(scratch.path("pipe")), "not a regular file");
  }
};

const auto output_file_suite = Registration::of<OutputFileTest>("output_file");

}  // namespace urchin::test

#include "output_file_test.moc"
