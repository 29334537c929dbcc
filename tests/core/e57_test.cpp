#include <cmath>
#include <map>
#include <numbers>

#include <E57Format.h>

#include "tests/core/helpers.hpp"

namespace urchin::test {
namespace {

using E57Columns = std::map<std::string, Values>;

e57::StructureNode add_e57_scan(const e57::ImageFile& file, E57Columns columns,
                                const std::optional<cloud::Pose>& pose) {
  e57::StructureNode scan(file);
  e57::VectorNode(file.root().get("data3D")).append(scan);
  if (pose) {
    for (const char* path : {"pose", "pose/rotation", "pose/translation"})
      scan.set(path, e57::StructureNode(file));
    for (std::size_t index = 0; index < 4; ++index) {
      scan.set(std::string("pose/rotation/") + "wxyz"[index], e57::FloatNode(file, pose->rotation.at(index)));
      if (index < 3)
        scan.set(std::string("pose/translation/") + "xyz"[index],
                 e57::FloatNode(file, pose->position.at(index)));
    }
  }
  e57::StructureNode prototype(file);
  std::vector<e57::SourceDestBuffer> buffers;
  for (auto& [name, values] : columns) {
    prototype.set(name, name.ends_with("State") ? e57::Node(e57::IntegerNode(file, 0, 0, 2))
                                                : e57::Node(e57::FloatNode(file)));
    buffers.emplace_back(file, name, values.data(), values.size(), true);
  }
  e57::CompressedVectorNode points(file, prototype, e57::VectorNode(file, true));
  scan.set("points", points);
  e57::CompressedVectorWriter writer = points.writer(buffers);
  writer.write(columns.begin()->second.size());
  writer.close();
  return scan;
}

template <class AddScans>
cloud::PointCloud e57_of(const AddScans& add_scans) {
  const Scratch scratch;
  e57::ImageFile file(scratch.path("a.e57").string(), "w");
  file.root().set("data3D", e57::VectorNode(file, true));
  add_scans(file);
  file.close();
  return load(scratch.path("a.e57"));
}

/// A scan turned a quarter about z and moved, with normals; then a spherical one with no pose.
std::string two_scans() {
  const Scratch scratch;
  e57::ImageFile file(scratch.path("a.e57").string(), "w");
  file.extensionsAdd("nor", "urn:normals");
  file.root().set("data3D", e57::VectorNode(file, true));
  const double half = std::numbers::sqrt2 / 2;
  add_e57_scan(file,
               {{"cartesianX", {1, 0}},
                {"cartesianY", {0, 0}},
                {"cartesianZ", {0, 0}},
                {"cartesianInvalidState", {0, 2}},
                {"nor:normalX", {1, 0}},
                {"nor:normalY", {0, 0}},
                {"nor:normalZ", {0, 0}},
                {"intensity", {0.25, 0}}},
               cloud::Pose{{10, 20, 30}, {half, 0, 0, half}});
  add_e57_scan(
      file,
      {{"sphericalRange", {2}}, {"sphericalAzimuth", {0}}, {"sphericalElevation", {std::numbers::pi / 2}}},
      std::nullopt);
  file.close();
  return contents_of(scratch.path("a.e57"));
}

}  // namespace

class E57Test : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_pose_that_only_shifts_the_coordinates_is_no_sensor() {
    const auto has_sensor = [](std::array<double, 3> shift, double x) {
      return !e57_of([&](const e57::ImageFile& file) {
                add_e57_scan(file,
                             {{"cartesianX", {x, x + 20}}, {"cartesianY", {-5, 5}}, {"cartesianZ", {-1, 3}}},
                             cloud::Pose{shift});
              }).scans.empty();
    };
    QVERIFY(!has_sensor({600'000, 4'100'000, 0}, -10));
    QVERIFY(!has_sensor({600'000.25, 4'100'000.5, 0}, 700));
    QVERIFY(has_sensor({600'000.25, 4'100'000.5, 31.5}, -10));
    QVERIFY(has_sensor({0, 0, 22}, 8));
  }

  void scans_with_different_limits_come_to_one_scale() {
    const auto points = e57_of([](const e57::ImageFile& file) {
      for (const double most : {255.0, 4095.0}) {
        e57::StructureNode scan = add_e57_scan(file,
                                               {{"cartesianX", {1}},
                                                {"cartesianY", {2}},
                                                {"cartesianZ", {3}},
                                                {"colorRed", {most}},
                                                {"intensity", {most / 5}}},
                                               std::nullopt);
        scan.set("colorLimits", e57::StructureNode(file));
        scan.set("colorLimits/colorRedMaximum", e57::FloatNode(file, most));
        scan.set("intensityLimits", e57::StructureNode(file));
        scan.set("intensityLimits/intensityMaximum", e57::FloatNode(file, most));
      }
    });
    QCOMPARE(values_of(points.points, "red"), (Values{65535, 65535}));
    QCOMPARE(values_of(points.points, "intensity"), (Values{819, 819}));
  }

  void a_pose_turns_points_and_normals_and_is_kept_as_the_sensor() {
    const auto points = parse("a.e57", two_scans());
    const auto value = [&points](const char* field, std::size_t row) {
      return points.points.find(field)->at(row);
    };
    QCOMPARE(value("x", 0), 10.0);
    QCOMPARE(value("y", 0), 21.0);
    QCOMPARE(value("ny", 0), 1.0);
    QCOMPARE(value("intensity", 0), 0.25);
    QVERIFY(std::isnan(value("x", 1)));
    QCOMPARE(value("z", 2), 2.0);
    QVERIFY(points.scans.at(0).sensor.value_or(cloud::Pose()).position == (std::array{10.0, 20.0, 30.0}));
    QVERIFY(points.scans.at(1) == (cloud::Scan{.first_row = 2, .rows = 1, .sensor = cloud::Pose()}));
  }

  void a_cut_or_damaged_file_is_refused() {
    std::string bytes = two_scans();
    VERIFY_CONTAINS(refusal_of("a.e57", bytes.substr(0, 1024)), "cut short");
    bytes[100] = static_cast<char>(~bytes[100]);
    VERIFY_CONTAINS(refusal_of("a.e57", bytes), "damaged");
  }
};

const auto e57_suite = Registration::of<E57Test>("e57");

}  // namespace urchin::test

#include "e57_test.moc"
