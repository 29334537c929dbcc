#include "tests/core/helpers.hpp"
#include "tests/fuzz/subjects.hpp"
#include "tests/support/clouds.hpp"

namespace urchin::test {

/// The fuzzer's starting points and its finds: as they are, cut at every length, and with bytes changed.
class HostileFilesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void parsers_give_a_sound_result_or_an_error_data() {
    QTest::addColumn<QString>("name");
    for (const auto& entry : std::filesystem::directory_iterator(cases_folder())) {
      QTest::newRow(entry.path().filename().c_str()) << entry.path().filename().c_str();
    }
  }
  void parsers_give_a_sound_result_or_an_error() {
    QFETCH(const QString, name);
    const std::string bytes = contents_of(cases_folder() / name.toStdString());
    const auto exercise = subject_of_case(name.toStdString()).exercise;
    const int accepted = exercise(bytes);
    QVERIFY(accepted > 0 || !name.startsWith("valid"));
    QVERIFY(accepted == 0 || !name.startsWith("damaged"));
    Random random(1);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
      std::string changed = bytes;
      changed[length] = static_cast<char>(random.below(256));
      QVERIFY_THROWS_NO_EXCEPTION(exercise(bytes.substr(0, length)); exercise(changed));
    }
  }
};

const auto hostile_files_suite = Registration::of<HostileFilesTest>("hostile_files");

}  // namespace urchin::test

#include "hostile_files_test.moc"
