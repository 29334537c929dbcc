#include "tests/core/helpers.hpp"

namespace urchin::test {

/// Other programs' files through Urchin's writers.
class RealFilesTest : public DataSuite {
  Q_OBJECT

 private Q_SLOTS:
  void files_come_back_whole_from_their_own_format() {
    for (const auto& entry : std::filesystem::directory_iterator(data_folder() / "formats")) {
      const std::string extension = entry.path().extension().string();
      if (extension != ".las" && extension != ".laz" && extension != ".pcd" && extension != ".ply") continue;
      const auto original = load(entry.path());
      Notes notes;
      const auto copy = through("copy" + extension, original, notes);
      QVERIFY2(same_fields(copy.points, original.points), entry.path().c_str());
      QVERIFY(copy.scans == original.scans);
      QCOMPARE(copy.crs, original.crs);
      QCOMPARE(joined_notes(notes), "");
    }
  }
};

const auto real_files_suite = Registration::of<RealFilesTest>("real_files");

}  // namespace urchin::test

#include "real_files_test.moc"
