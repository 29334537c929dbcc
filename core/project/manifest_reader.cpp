#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/cloud/formats/las_header.hpp"
#include "core/error.hpp"
#include "core/project/contents.hpp"
#include "core/project/exportable.hpp"
#include "core/project/json_text.hpp"
#include "core/project/manifest.hpp"
#include "core/text.hpp"

namespace urchin::project {
namespace {

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw Error(otherwise);
}

std::size_t count_at(const Json& object, const char* key, std::size_t most) {
  const Json& value = object.at(key);
  require(value.is_number_unsigned() && value.get<std::size_t>() <= most,
          std::string(key) + " is not a whole number from 0 to " + grouped(most));
  return value.get<std::size_t>();
}

const Json::array_t& list_at(const Json& object, const char* key) {
  return object.at(key).get_ref<const Json::array_t&>();
}

std::vector<std::string> texts_at(const Json& object, const char* key) {
  std::vector<std::string> texts;
  std::ranges::transform(list_at(object, key), std::back_inserter(texts), bytes_of_json);
  return texts;
}

template <class Pair>
std::vector<Pair> pairs_at(const Json& object, const char* key) {
  std::vector<Pair> pairs;
  for (const Json& pair : list_at(object, key))
    pairs.push_back({bytes_of_json(pair.at(0)), bytes_of_json(pair.at(1))});
  return pairs;
}

cloud::ReadOptions reading_of(const Json& source) {
  cloud::ReadOptions reading =
      read_options_in(source.contains("reading") ? pairs_at<Argument>(source, "reading") : Arguments());
  reading.columns = texts_at(source, "columns");
  return reading;
}

Transform transform_at(const Json& object, const char* key) {
  const Transform transform{object.at(key).get<decltype(Transform::matrix)>()};
  require(transform.is_invertible(), "a transform cannot be undone");
  return transform;
}

ScalarType scalar_type_of(const Json& name) {
  for (std::uint8_t code = 0; !is_real(ScalarType{code}); ++code) {
    if (name == name_of(ScalarType{code})) return ScalarType{code};
  }
  throw Error("the lengths of a list have no integer type");
}

std::shared_ptr<const cloud::LasHeader> las_of(const Json& json, std::size_t rows) {
  cloud::LasHeader las{.identity = bytes_of_json(json.at("identity")),
                       .minor_version = static_cast<int>(count_at(json, "minor_version", 4)),
                       .format = static_cast<int>(count_at(json, "format", 10)),
                       .points = rows,
                       .extra_bytes = count_at(json, "extra_bytes", 0xFFFF),
                       .scale = json.at("scale"),
                       .offset = json.at("offset")};
  require(las.identity.size() == cloud::las_identity_bytes, "the LAS header is not whole");
  for (const Json& record : list_at(json, "records")) {
    las.records.push_back({.user = bytes_of_json(record.at("user")),
                           .id = static_cast<std::uint16_t>(count_at(record, "id", 0xFFFF)),
                           .description = bytes_of_json(record.at("description")),
                           .data = bytes_of_json(record.at("data")),
                           .extended = record.at("extended")});
  }
  return std::make_shared<const cloud::LasHeader>(std::move(las));
}

std::vector<cloud::Scan> scans_of(const Json& item, std::size_t rows) {
  std::vector<cloud::Scan> scans;
  std::size_t end = 0;
  for (const Json& json : list_at(item, "scans")) {
    cloud::Scan& scan = scans.emplace_back(count_at(json, "first_row", rows));
    require(scan.first_row >= end, "its scans overlap");
    scan.rows = count_at(json, "rows", rows - scan.first_row);
    scan.grid_width = count_at(json, "grid_width", cloud::most_points);
    require(scan.grid_width == 0 || scan.rows % scan.grid_width == 0, "a scan does not fill its grid");
    if (json.contains("sensor")) scan.sensor = {json["sensor"].at("position"), json["sensor"].at("rotation")};
    end = scan.first_row + scan.rows;
  }
  return scans;
}

class ManifestReader {
 public:
  ManifestReader(const Json& document, const ArrayReader& read_arrays)
      : document_(document),
        last_id_(static_cast<ItemId>(count_at(document, "last_id", 1U << 30U))),
        step_count_(list_at(document, "steps").size()) {
    const std::vector<std::string> names = texts_at(document, "arrays");
    std::vector<Field> fields = read_arrays(names);
    for (std::size_t index = 0; index < names.size(); ++index)
      unclaimed_.emplace(names[index], std::move(fields.at(index)));
  }

  SavedProject read() && {
    require(document_.at("view").is_object(), "the view is not an object");
    SavedProject saved{{.last_id = last_id_}, document_.at("view").dump()};
    for (const Json& json : list_at(document_, "items")) {
      auto item = std::make_shared<const Item>(read_item(json));
      require(item->id != no_item && !saved.project.find(item->id) &&
                  saved.project.unused_name(item->name) == item->name,
              "two clouds have one name or one id");
      saved.project.items.push_back(std::move(item));
    }
    for (const Json& json : list_at(document_, "steps"))
      saved.project.steps.push_back(std::make_shared<const Step>(read_step(json)));
    return saved;
  }

 private:
  ItemId id_at(const Json& object, const char* key) const {
    return static_cast<ItemId>(count_at(object, key, last_id_));
  }

  [[nodiscard]] std::size_t step_at(const Json& record) const {
    require(step_count_ > 0, "a result has no step");
    return count_at(record, "step", step_count_ - 1);
  }

  Field claim(const Json& name) {
    auto node = unclaimed_.extract(name.get<std::string>());
    require(!node.empty(), "it does not list the array " + excerpt(name.get<std::string>()));
    return std::move(node.mapped());
  }

  ListLayout read_list(const Json& json, const Field& values) {
    const Field starts = claim(json.at("starts"));
    require(starts.type == ScalarType::uint64 && starts.value_count() > 0, "a list has no starts");
    ListLayout list{scalar_type_of(json.at("length_type")), std::vector<std::size_t>(starts.value_count()),
                    json.at("text")};
    std::memcpy(list.starts.data(), starts.bytes.data(), starts.bytes.size());
    require(list.starts.front() == 0 && list.starts.back() == values.value_count() &&
                std::ranges::is_sorted(list.starts),
            "the starts of a list do not fit its values");
    return list;
  }

  Column read_column(const Json& json) {
    const std::string name = bytes_of_json(json.at("name"));
    require(!name.empty(), "a field has no name");
    auto known = columns_.find(json.at("array"));
    if (known == columns_.end()) {
      Field field = claim(json.at("array"));
      field.name = name;
      if (json.contains("list")) field.list = read_list(json["list"], field);
      known = columns_.emplace(json.at("array"), Column(std::move(field))).first;
    }
    return known->second.renamed(name);
  }

  Column read_column(const Json& json, std::size_t rows, std::optional<ScalarType> type = std::nullopt) {
    Column column = read_column(json);
    const Field& field = column.values();
    const std::size_t found = field.list ? field.list->starts.size() - 1 : field.value_count();
    require(found == rows, "the field " + excerpt(column.name()) + " has " + counted(found, "row") +
                               ", and should have " + grouped(rows));
    require(!type || (field.type == type && !field.list),
            "the field " + excerpt(column.name()) + " is of the wrong type");
    return column;
  }

  std::optional<Column> column_at(const Json& object, const char* key, std::size_t rows, ScalarType type) {
    return object.at(key).is_null() ? std::nullopt : std::optional(read_column(object[key], rows, type));
  }

  RowSet rows_at(const Json& object, const char* key, std::size_t rows) {
    if (object.at(key).is_null()) return {};
    RowSet set = RowSet::restore(read_column(object[key]));
    require(set.end() <= rows, std::string("the rows that are ") + key + " go beyond the cloud");
    return set;
  }

  Table read_table(const Json& json) {
    Table table{bytes_of_json(json.at("name")), count_at(json, "rows", 0xFFFFFFFF)};
    for (const Json& field : list_at(json, "fields"))
      table.fields.push_back(read_column(field, table.rows).field());
    return table;
  }

  std::shared_ptr<const NormalsRecord> read_normals(const Json& json, std::size_t rows) {
    const Json& graph = json.at("graph");
    NormalsRecord record{.step = step_at(json),
                         .graph = {static_cast<std::uint32_t>(count_at(graph, "k", cloud::k_range.maximum)),
                                   graph.at("merges_duplicates"), graph.at("models_noise"),
                                   graph.at("automatic_k"), graph.at("one_sided")},
                         .oriented = json.at("oriented"),
                         .left_out = rows_at(json, "left_out", rows),
                         .component = column_at(json, "component", rows, ScalarType::int32),
                         .confidence = column_at(json, "confidence", rows, ScalarType::float32),
                         .curvature = column_at(json, "curvature", rows, ScalarType::float32)};
    require(record.graph.k >= cloud::k_range.minimum, "the graph has too few neighbours");
    for (const Json& pin : list_at(json, "pins")) {
      const std::array<float, 3> normal = pin.at("normal");
      record.pins.push_back({count_at(pin, "row", rows - 1), {normal[0], normal[1], normal[2]}});
    }
    for (const Json& answer : list_at(json, "answers"))
      record.answers.push_back(read_column(answer, rows, ScalarType::float32));
    require(record.answers.empty() || (record.answers.size() == 2 && record.confidence),
            "a doubtful side does not have its two answers");
    return std::make_shared<const NormalsRecord>(std::move(record));
  }

  std::shared_ptr<const DistancesRecord> read_distances(const Json& json, const Item& item) {
    DistancesRecord record{.step = step_at(json),
                           .reference = id_at(json, "reference"),
                           .reference_name = bytes_of_json(json.at("reference_name")),
                           .reference_file = bytes_of_json(json.at("reference_file")),
                           .is_signed = json.at("signed"),
                           .tolerance = json.value("tolerance", Json()).is_null()
                                            ? std::nullopt
                                            : std::optional<double>(json["tolerance"]),
                           .transform = transform_at(json, "transform"),
                           .fields = texts_at(json, "fields"),
                           .nearest_row = column_at(json, "nearest_row", item.rows(), ScalarType::uint32)};
    const Column* const nearest = record.fields.empty() ? nullptr : item.find(record.fields.front());
    require(nearest != nullptr && !nearest->values().list, "a comparison has no distances");
    return std::make_shared<const DistancesRecord>(std::move(record));
  }

  cloud::PointCloud read_header(const Json& json) {
    const std::size_t rows = count_at(json, "rows", cloud::most_points);
    require(rows > 0, "a cloud has no points");
    cloud::PointCloud header{.points = {bytes_of_json(json.at("element")), rows},
                             .comments = texts_at(json, "comments"),
                             .scans = scans_of(json, rows),
                             .crs = bytes_of_json(json.at("crs")),
                             .las = json.at("las").is_null() ? nullptr : las_of(json["las"], rows)};
    for (std::size_t axis = 0; json.contains("units") && axis < header.units.size(); ++axis) {
      const Json& unit = json["units"].at(axis);
      header.units.at(axis) = {bytes_of_json(unit.at("name")), unit.at("metres"), unit.at("radians")};
    }
    require(are_possible(header.units), "a cloud has impossible units");
    header.zeros_are_gaps = json.value("zeros_are_gaps", false);
    for (const Json& table : list_at(json, "elements")) header.attachments.push_back(read_table(table));
    return header;
  }

  Item read_item(const Json& json) {
    require(json.at("kind") == "cloud", "an item is not a cloud");
    const Json& source = json.at("source");
    Item item{.id = id_at(json, "id"),
              .name = bytes_of_json(json.at("name")),
              .source = {bytes_of_json(source.at("path")), source.at("sample"), reading_of(source)},
              .header = read_header(json),
              .transform = transform_at(json, "transform"),
              .normals_transform = transform_at(json, "normals_transform"),
              .revision = count_at(json, "revision", step_count_)};
    const std::size_t rows = item.rows();
    for (const Json& field : list_at(json, "fields")) item.columns.push_back(read_column(field, rows));
    static_cast<void>(fields_named(item, cloud::position_names).coordinates());
    item.flipped = rows_at(json, "flipped", rows);
    item.chosen = rows_at(json, "chosen", rows);
    item.deleted = rows_at(json, "deleted", rows);
    cloud::seen_from_parameter(item.seen_from).parse(json.at("seen_from").get<std::string>());
    if (!json.at("normals").is_null()) item.normals = read_normals(json["normals"], rows);
    if (!json.at("distances").is_null()) item.distances = read_distances(json["distances"], item);
    for (const Json& earlier : list_at(json, "earlier_distances"))
      item.earlier_distances.push_back(*read_distances(earlier, item));
    for (const std::string_view name : cloud::normal_names) {
      const Column* const axis = item.find(name);
      require(!item.normals || (axis != nullptr && !axis->values().list), "the computed normals are missing");
    }
    require(item.seen_from == cloud::SeenFrom::unknown || (item.normals && !item.normals->answers.empty()),
            "a side was chosen that was never in doubt");
    require_exportable(item);
    return item;
  }

  Step read_step(const Json& json) {
    std::vector<ItemId> others;
    for (const Json& id : json.value("others", Json::array()))
      others.push_back(id_at({{"others", id}}, "others"));
    return {.operation = json.at("operation"),
            .title = bytes_of_json(json.at("title")),
            .item = id_at(json, "item"),
            .item_name = bytes_of_json(json.at("item_name")),
            .others = std::move(others),
            .reference = id_at(json, "reference"),
            .added = id_at(json, "added"),
            .file = bytes_of_json(json.at("file")),
            .file_options = pairs_at<Argument>(json, "file_options"),
            .arguments = pairs_at<Argument>(json, "arguments"),
            .rows = rows_at(json, "rows", cloud::most_points),
            .fingerprint = json.at("fingerprint"),
            .findings = pairs_at<Finding>(json, "findings"),
            .notes = texts_at(json, "notes")};
  }

  const Json& document_;
  ItemId last_id_;
  std::size_t step_count_;
  std::map<std::string, Field> unclaimed_;
  std::map<std::string, Column> columns_;
};

/// Runs `work`, and reports any fault that it finds as damage.
template <class Work>
auto checking(const Work& work) {
  try {
    return work();
  } catch (const OutOfMemory&) {
    throw;
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    throw Error(damage(error.what()));
  } catch (const Json::exception& error) {
    throw Error(damage("in " + std::string(manifest_name) + ", " + cause_of(error)));
  }
}

}  // namespace

std::string damage(const std::string& cause) { return "the project is damaged: " + cause; }

SavedProject restore_project(std::string_view json, const ArrayReader& read_arrays) {
  const Json document = checking([&] { return parse_json(json); });
  if (!document.is_object() || document.value("format", Json()) != "urchin-project")
    throw Error("this is not an Urchin project: its " + std::string(manifest_name) + " is of something else");
  const std::size_t version = checking([&] { return count_at(document, "version", SIZE_MAX); });
  if (version > format_version) {
    throw Error("the project is of format version " + grouped(version) +
                ", from a later Urchin; this one opens versions up to " + grouped(format_version));
  }
  return checking([&] {
    require(version > 0, "there is no version 0");
    return ManifestReader(document, read_arrays).read();
  });
}

}  // namespace urchin::project
