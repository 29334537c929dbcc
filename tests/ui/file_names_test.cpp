#include "ui/file_names.hpp"

#include <QDropEvent>
#include <QMimeData>
#include <QSignalSpy>

#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"
#include "tests/ui/driven_window.hpp"
#include "ui/cloud/files/recovery.hpp"
#include "ui/recent_files.hpp"

namespace urchin::test {

/// Names that are not UTF-8.
class FileNamesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void any_bytes_come_back_as_they_were() {
    // Latin-1, a cut character, an encoded surrogate, U+FFFD, U+FEFF, and a character whose UTF-16 ends as an
    // escaped byte's does.
    for (const char* name : {"plain", "50% #1?%41", "caf\xe9 50%41 #?", "\xe2\x82", "\xed\xb3\xa9",
                             "\xef\xbf\xbd", "\xef\xbb\xbfx", "\xf0\x9f\x92\xa9\xa9"}) {
      const std::filesystem::path path = std::filesystem::path("/") / name;
      QCOMPARE(ui::to_path(ui::from_path(name)).string(), name);
      QCOMPARE(ui::path_of_stored(QString::fromUtf8(ui::stored_form(path).toUtf8())).string(), path.string());
    }
    QCOMPARE(ui::from_path("/caf\xc3\xa9"), u"/café");
    QCOMPARE(ui::stored_form("/caf\xc3\xa9"), u"/café");
    QCOMPARE(ui::path_of_url(QUrl::fromLocalFile("/café 50%41 #?")).string(), "/caf\xc3\xa9 50%41 #?");
  }

  void a_file_is_dropped_remembered_and_saved() {
    Scratch scratch;
    const auto cloud_file =
        scratch.write("caf\xe9.ply", cloud::cloud_from_positions(sphere(500, {0, 0, 0}, 1, 1).positions));
    const auto project_file = scratch.path("caf\xe9.urchin");
    {
      DrivenWindow window({});
      QMimeData data;
      data.setData("text/uri-list",
                   "file://" + QByteArray(cloud_file.c_str()).toPercentEncoding("/") + "\r\n");
      QDragEnterEvent enter(QPointF(50, 50), Qt::CopyAction, &data, Qt::LeftButton, {});
      QDropEvent drop({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
      for (QEvent* const event : std::initializer_list<QEvent*>{&enter, &drop})
        QCoreApplication::sendEvent(&window, event);
      window.settle();
      QVERIFY(window.session().is_open());
      QCOMPARE(ui::recent_files().at(0).string(), cloud_file.string());
      window.press("Ctrl+S");
      window.choose_file(scratch.path("saved.urchin"));
      window.settle();
    }
    std::filesystem::rename(scratch.path("saved.urchin"), project_file);
    ui::remember_file(project_file);

    DrivenWindow window({}, DrivenWindow::Memory::kept);
    const QSignalSpy failures(&window, &ui::MainWindow::failed);
    window.click("recentFile");
    window.settle();
    QCOMPARE(window.session().project().items.at(0)->source.path.string(), cloud_file.string());
    window.press("F5");
    window.press("Ctrl+S");
    QVERIFY(failures.empty() && !window.workspace().has_unsaved_work());

    const auto saved = ui::ProjectFile::as_it_is(project_file);
    QVERIFY(!saved.has_changed());
    std::filesystem::last_write_time(project_file,
                                     std::filesystem::last_write_time(project_file) + std::chrono::hours(1));
    QVERIFY(saved.has_changed());
    for (const auto& file : {cloud_file, project_file})
      std::filesystem::remove(file);  // QTemporaryDir cannot
  }
};

const auto file_names_suite = Registration::of<FileNamesTest>("file_names");

}  // namespace urchin::test

#include "file_names_test.moc"
