#include "tests/support/files.hpp"

#include <QTableWidget>

#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include "tests/support/clouds.hpp"
#include "tests/support/pixels.hpp"
#include "tests/ui/driven_window.hpp"
#include "ui/cloud/files/column_chooser.hpp"
#include "ui/cloud/files/vtp_writer.hpp"

namespace urchin::test {
namespace {

vtkSmartPointer<vtkPolyData> read_vtp(const std::filesystem::path& path) {
  const vtkNew<vtkXMLPolyDataReader> reader;
  reader->SetFileName(path.c_str());
  reader->Update();
  return reader->GetOutput();
}

}  // namespace

/// What only the window does with files.
class FilesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_doubtful_text_file_is_previewed_and_opens_as_chosen() {
    Scratch scratch;
    DrivenWindow window({});
    window.open_and_settle(scratch.write("a.csv", "a,b,c,d\n1,2,3,4\n5,6,7,8\n"));
    QCOMPARE(window.child<QTableWidget>("preview").item(2, 1)->text(), "6");
    QVERIFY(!window.child<QWidget>("accept").isEnabled());
    for (const auto& [column, name] :
         {std::pair{"column1", "(leave out)"}, {"column2", "y"}, {"column3", "x"}, {"column4", "x"}}) {
      window.child<QComboBox>(column).setCurrentText(name);
    }
    QCOMPARE(window.text("fault"), "Choose a column for z.");
    window.child<QComboBox>("column4").setCurrentText("z");
    window.click("accept");
    window.settle();
    window.workspace().exporter().export_to(scratch.path("out.xyz"));
    window.settle();
    QCOMPARE(contents_of(scratch.path("out.xyz")), "3 2 4\n7 6 8\n");

    QTRY_COMPARE(window.findChild<ui::ColumnChooser*>(), nullptr);
    window.click("columns");
    window.settle();
    QCOMPARE(window.child<QComboBox>("column3").currentText(), "x");
  }

  void the_export_dialog_writes_vtp_with_normals() {
    Scratch scratch;
    DrivenWindow window;
    const SampledSurface ball = sphere(500, {0, 0, 0}, 1, 1);
    window.open_and_settle(scratch.write("ball.pcd", cloud::cloud_from_positions(ball.positions)));
    window.child<QAction>("export").trigger();
    window.choose_file(scratch.path("out.vtp"));
    window.settle();
    const auto data = read_vtp(scratch.path("out.vtp"));
    QCOMPARE(data->GetNumberOfVerts(), 500);
    QCOMPARE(data->GetPoint(7)[1], double{ball.positions[7].y});
    QCOMPARE_LT(std::abs(data->GetPointData()->GetNormals()->GetComponent(7, 1) - ball.normals[7].y), 0.15);
  }

  void the_selection_the_graphs_and_a_picture_are_exported() {
    Scratch scratch;
    DrivenWindow window;
    const SampledSurface balls = joined(sphere(400, {-2, 0, 0}, 1, 1), sphere(500, {2, 0, 0}, 1, 2));
    window.open_and_settle(scratch.write("balls.ply", cloud::cloud_from_positions(balls.positions)));
    const auto exported = [&](const char* action, const char* name) {
      window.child<QAction>(action).trigger();
      window.choose_file(scratch.path(name));
      window.settle();
      return scratch.path(name);
    };
    window.press("3");
    window.click_at({-2, 0, 0});
    QCOMPARE(load(exported("exportSelection", "left.las")).size(), 400U);
    window.press("Del");
    const auto tree = read_vtp(exported("exportTree", "tree.vtp"));
    QCOMPARE(tree->GetNumberOfPoints(), 500);
    QCOMPARE(tree->GetNumberOfLines(), 499);
    QCOMPARE(tree->GetPoint(7)[1], double{balls.positions[407].y});
    QCOMPARE_GT(tree->GetCellData()->GetArray("cosine")->GetRange()[0], 0.9);
    const Table links = load(exported("exportNeighbours", "links.ply")).attachments.at(0);
    QCOMPARE(links.rows, 500U * 16);
    QCOMPARE(std::ranges::max(values_of(links, "vertex2")), 499.0);
    exported("exportTree", "tree.las");
    VERIFY_CONTAINS(window.text("bannerText"), "a graph is written as");
    window.workspace().exporter().export_to(scratch.path("balls.ply"), ui::Exported::tree);
    window.settle();
    VERIFY_CONTAINS(window.text("bannerText"), "would replace an input");
    QCOMPARE(load(scratch.path("balls.ply")).size(), 900U);
    QVERIFY(window.workspace().has_unsaved_work());

    const QImage picture(QString::fromStdString(exported("exportPicture", "view.png").string()));
    QCOMPARE_GT(count_hue(picture, ui::cloud_colours::front), 22'000);
    QCOMPARE_GT(count_hue(picture.copy(0, picture.height() - 80, 250, 80), ui::cloud_colours::back),
                57);  // the legend
  }

  void vtp_keeps_faces_types_and_awkward_names() {
    const Scratch scratch;
    for (unsigned seed = 0; seed < 8; ++seed) {
      Random random(seed);
      cloud::PointCloud mesh = load(cases_folder() / "valid-text.ply");
      Field field{.name = R"(a<b> & "c")", .type = static_cast<ScalarType>(seed)};
      for (int row = 0; row < 2; ++row) field.push_back(static_cast<double>(random.below(128)));
      mesh.points.add(field);
      Notes notes;
      ui::write_vtp(scratch.path("a.vtp"), mesh, Progress(), notes);
      const auto data = read_vtp(scratch.path("a.vtp"));
      QCOMPARE(data->GetNumberOfPolys(), 1);
      vtkDataArray* const array = data->GetPointData()->GetArray(field.name.c_str());
      QVERIFY(array != nullptr);
      QCOMPARE(array->GetComponent(1, 0), field.at(1));
      QCOMPARE(static_cast<std::size_t>(array->GetDataTypeSize()), size_of(field.type));
    }
  }
};

const auto files_suite = Registration::of<FilesTest>("files");

}  // namespace urchin::test

#include "files_test.moc"
