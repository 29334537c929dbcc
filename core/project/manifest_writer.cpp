#include <algorithm>
#include <cctype>
#include <map>

#include "core/cloud/formats/las_header.hpp"
#include "core/project/json_text.hpp"
#include "core/project/manifest.hpp"
#include "core/project/project_file.hpp"

namespace urchin::project {
namespace {

Json json_of_texts(const std::vector<std::string>& texts) {
  Json list = Json::array();
  for (const std::string& text : texts) list.push_back(json_of_bytes(text));
  return list;
}

template <class Pair>
Json json_of_pairs(const std::vector<Pair>& pairs) {
  Json list = Json::array();
  for (const Pair& pair : pairs) list.push_back(json_of_texts({pair.name, pair.text}));
  return list;
}

Json json_of_las(const cloud::LasHeader& las) {
  Json records = Json::array();
  for (const cloud::LasRecord& record : las.records) {
    records.push_back({{"user", json_of_bytes(record.user)},
                       {"id", record.id},
                       {"description", json_of_bytes(record.description)},
                       {"data", json_of_bytes(record.data)},
                       {"extended", record.extended}});
  }
  return {{"identity", json_of_bytes(las.identity)},
          {"minor_version", las.minor_version},
          {"format", las.format},
          {"extra_bytes", las.extra_bytes},
          {"scale", las.scale},
          {"offset", las.offset},
          {"records", records}};
}

Json json_of_scan(const cloud::Scan& scan) {
  Json json{{"first_row", scan.first_row}, {"rows", scan.rows}, {"grid_width", scan.grid_width}};
  if (scan.sensor)
    json["sensor"] = {{"position", scan.sensor->position}, {"rotation", scan.sensor->rotation}};
  return json;
}

class ManifestWriter {
 public:
  ManifestWriter(ArrayNumbers numbers, const Progress& progress) : numbers_(numbers), progress_(progress) {}

  Manifest write(const SavedProject& saved) && {
    Json items = Json::array();
    for (const auto& item : saved.project.items) items.push_back(json_of(*item));
    Json steps = Json::array();
    for (const auto& step : saved.project.steps) steps.push_back(json_of(*step));
    Json names = Json::array();
    for (const NamedArray& array : arrays_) names.push_back(array.name);
    const Json document{{"format", "urchin-project"},
                        {"version", format_version},
                        {"last_id", saved.project.last_id},
                        {"items", items},
                        {"steps", steps},
                        {"view", parse_json(saved.view)},
                        {"arrays", names}};
    return {document.dump(1) + '\n', std::move(arrays_)};
  }

 private:
  Json json_of(const Column& column) {
    const Field& field = column.values(progress_);
    const auto [known, is_new] = stored_.try_emplace(&field);
    Json& stored = known->second;
    if (is_new) {
      std::string stem = column.name().substr(0, 40);
      std::ranges::replace_if(
          stem, [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '_');
      stem =
          std::to_string(numbers_ == ArrayNumbers::by_serial ? column.serial() : arrays_.size()) + '-' + stem;
      stored["array"] = arrays_.emplace_back(stem + ".npy", column).name;
      if (field.list) stored["list"] = json_of(*field.list, stem + "-starts.npy");
    }
    Json json{{"name", json_of_bytes(column.name())}};
    json.update(stored);
    return json;
  }

  Json json_of(const ListLayout& list, const std::string& name) {
    Field starts = Field::unwritten("starts", ScalarType::uint64, list.starts.size());
    std::memcpy(starts.bytes.data(), list.starts.data(), starts.bytes.size());
    arrays_.emplace_back(name, Column(std::move(starts)));
    return {{"starts", name}, {"length_type", name_of(list.length_type)}, {"text", list.is_text}};
  }

  Json json_of(const std::optional<Column>& column) { return column ? json_of(*column) : Json(); }

  Json json_of(const std::vector<Column>& columns) {
    Json list = Json::array();
    for (const Column& column : columns) list.push_back(json_of(column));
    return list;
  }

  Json json_of(const Table& table) {
    const std::vector<Column> columns(table.fields.begin(), table.fields.end());
    return {{"name", json_of_bytes(table.name)}, {"rows", table.rows}, {"fields", json_of(columns)}};
  }

  Json json_of(const NormalsRecord& record) {
    Json pins = Json::array();
    for (const auto& [row, normal] : record.pins)
      pins.push_back({{"row", row}, {"normal", {normal.x, normal.y, normal.z}}});
    const cloud::GraphSettings& graph = record.graph;
    return {{"step", record.step},
            {"graph",
             {{"k", graph.k},
              {"merges_duplicates", graph.merges_duplicates},
              {"models_noise", graph.models_noise},
              {"automatic_k", graph.automatic_k},
              {"one_sided", graph.one_sided}}},
            {"oriented", record.oriented},
            {"pins", pins},
            {"left_out", json_of(record.left_out.stored())},
            {"component", json_of(record.component)},
            {"confidence", json_of(record.confidence)},
            {"curvature", json_of(record.curvature)},
            {"answers", json_of(record.answers)}};
  }

  Json json_of(const DistancesRecord& record) {
    return {{"step", record.step},
            {"reference", record.reference},
            {"reference_name", json_of_bytes(record.reference_name)},
            {"reference_file", json_of_bytes(record.reference_file.string())},
            {"signed", record.is_signed},
            {"tolerance", record.tolerance ? Json(*record.tolerance) : Json()},
            {"transform", record.transform.matrix},
            {"fields", json_of_texts(record.fields)},
            {"nearest_row", json_of(record.nearest_row)}};
  }

  Json json_of(const Item& item) {
    const cloud::PointCloud& header = item.header;
    Json scans = Json::array();
    for (const cloud::Scan& scan : header.scans) scans.push_back(json_of_scan(scan));
    Json elements = Json::array();
    for (const Table& table : header.attachments) elements.push_back(json_of(table));
    Json earlier = Json::array();
    for (const DistancesRecord& record : item.earlier_distances) earlier.push_back(json_of(record));
    Json units = Json::array();
    for (const cloud::Unit& unit : header.units)
      units.push_back(
          {{"name", json_of_bytes(unit.name)}, {"metres", unit.metres}, {"radians", unit.radians}});
    cloud::SeenFrom seen_from = item.seen_from;
    return {{"id", item.id},
            {"kind", "cloud"},
            {"name", json_of_bytes(item.name)},
            {"source",
             {{"path", json_of_bytes(item.source.path.string())},
              {"sample", item.source.is_sample},
              {"columns", json_of_texts(item.source.reading.columns)},
              {"reading",
               json_of_pairs(is_project_file(item.source.path) ? Arguments() : file_options_of(item))}}},
            {"element", json_of_bytes(header.points.name)},
            {"rows", item.rows()},
            {"fields", json_of(item.columns)},
            {"elements", elements},
            {"comments", json_of_texts(header.comments)},
            {"scans", scans},
            {"crs", json_of_bytes(header.crs)},
            {"units", units},
            {"zeros_are_gaps", header.zeros_are_gaps},
            {"las", header.las ? json_of_las(*header.las) : Json()},
            {"transform", item.transform.matrix},
            {"normals_transform", item.normals_transform.matrix},
            {"flipped", json_of(item.flipped.stored())},
            {"chosen", json_of(item.chosen.stored())},
            {"deleted", json_of(item.deleted.stored())},
            {"seen_from", cloud::seen_from_parameter(seen_from).text()},
            {"normals", item.normals ? json_of(*item.normals) : Json()},
            {"distances", item.distances ? json_of(*item.distances) : Json()},
            {"earlier_distances", earlier},
            {"revision", item.revision}};
  }

  Json json_of(const Step& step) {
    return {{"operation", step.operation},
            {"title", json_of_bytes(step.title)},
            {"item", step.item},
            {"item_name", json_of_bytes(step.item_name)},
            {"others", step.others},
            {"reference", step.reference},
            {"added", step.added},
            {"file", json_of_bytes(step.file.string())},
            {"file_options", json_of_pairs(step.file_options)},
            {"arguments", json_of_pairs(step.arguments)},
            {"rows", json_of(step.rows.stored())},
            {"fingerprint", step.fingerprint},
            {"findings", json_of_pairs(step.findings)},
            {"notes", json_of_texts(step.notes)}};
  }

  ArrayNumbers numbers_;
  const Progress& progress_;
  std::map<const Field*, Json> stored_;
  std::vector<NamedArray> arrays_;
};

}  // namespace

Manifest manifest_of(const SavedProject& saved, ArrayNumbers numbers, const Progress& progress) {
  return ManifestWriter(numbers, progress).write(saved);
}

}  // namespace urchin::project
