#include "core/cloud/pieces.hpp"

#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {
namespace {

/// Its last rows have what changes a writer's choices: finer digits, brighter colours, a class beyond a byte.
cloud::PointCloud uneven_cloud(std::size_t rows) {
  Random random(1);
  cloud::PointCloud cloud;
  cloud.points.rows = rows;
  const auto add = [&](const char* name, ScalarType type, const auto& value) {
    Field field = Field::unwritten(name, type, rows);
    for (std::size_t row = 0; row < rows; ++row) field.set(row, value(row + 900 > rows));
    cloud.points.add(std::move(field));
  };
  const auto below = [&random](std::size_t limit) { return static_cast<double>(random.below(limit)); };
  for (const char* axis : {"x", "y", "z"})
    add(axis, ScalarType::float64,
        [&](bool is_late) { return 5e5 + below(100'000) / (is_late ? 1e4 : 1e2); });
  for (const char* channel : {"red", "green", "blue"})
    add(channel, ScalarType::int32, [&](bool is_late) { return below(is_late ? 65536 : 256); });
  add("classification", ScalarType::int32, [&](bool is_late) { return below(is_late ? 1000 : 10); });
  cloud.scans = {{0, rows / 3, cloud::Pose{.position = {1, 2, 3}}},
                 {rows / 3, rows - rows / 3, cloud::Pose()}};
  return cloud;
}

void copy_in_pieces(const std::filesystem::path& from, const std::filesystem::path& to,
                    std::size_t piece_rows, const cloud::WriteOptions& options) {
  const cloud::PieceReader reader =
      cloud::PieceReader::open(from, {}).value();  // NOLINT(bugprone-unchecked-optional-access)
  const Progress progress;
  reader.check(progress);
  const auto read = [&](std::size_t piece, Notes& notes) {
    return reader.read({piece * piece_rows, std::min(piece_rows, reader.rows() - piece * piece_rows)},
                       progress, notes);
  };
  OutputFile file(to);
  Notes notes;
  cloud::write_pieces(file, {(reader.rows() + piece_rows - 1) / piece_rows, read}, options, progress, notes);
  file.commit();
}

}  // namespace

class PiecesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_file_in_pieces_has_the_bytes_of_the_whole() {
    Scratch scratch;
    const cloud::PointCloud cloud = uneven_cloud(120'001);
    for (const std::string from : {"in.ply", "in.las", "in.laz", "in.copc.laz"}) {
      const auto source = scratch.write(from, cloud);
      for (const auto& [to, portable] :
           {std::pair{".ply", false}, {".ply", true}, {".laz", false}, {".las", false}}) {
        const cloud::WriteOptions options{.portable = portable};
        const auto whole = scratch.path(std::string("whole") + to);
        const auto pieced = scratch.path(std::string("pieced") + to);
        Notes notes;
        cloud::CloudWriter(whole, options).write(load(source), Progress(), notes);
        for (const std::size_t piece_rows : {50'000U, 17'003U}) {
          copy_in_pieces(source, pieced, piece_rows, options);
          QVERIFY2(contents_of(pieced) == contents_of(whole), (from + " to " + to).c_str());
        }
      }
    }
  }

  void other_files_are_not_read_in_pieces() {
    Scratch scratch;
    QVERIFY(!cloud::PieceReader::open(scratch.write("a.csv", uneven_cloud(10)), {}));
    QVERIFY(!cloud::PieceReader::open(scratch.write("a.ply.gz", uneven_cloud(10)), {}));
    for (const char* name : {"a.csv", "a.ply.gz", "a.copc.laz", "-"}) QVERIFY(!cloud::takes_pieces(name, {}));
  }

  void a_file_that_is_cut_short_is_refused_at_its_header() {
    Scratch scratch;
    for (const char* name : {"a.ply", "a.las", "a.laz"}) {
      const auto path = scratch.write(name, uneven_cloud(5000));
      std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
      const QString message = error_from([&] { static_cast<void>(cloud::PieceReader::open(path, {})); });
      VERIFY_CONTAINS(message, name);
      VERIFY_CONTAINS(message, "cut short");
    }
  }
};

const auto pieces_suite = Registration::of<PiecesTest>("pieces");

}  // namespace urchin::test

#include "pieces_test.moc"
