#include <algorithm>
#include <cmath>
#include <format>

#include "core/cloud/classes.hpp"
#include "core/io/numbers.hpp"
#include "gpu/project/option_values.hpp"
#include "gpu/project/removal.hpp"

namespace urchin::project {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// It holds both its ends.
struct FieldRange {
  std::string field;
  double low;
  double high;
};

/// ASPRS's classes, by their numbers.
constexpr std::array<std::string_view, 19> class_names{
    "never-classified",  "unclassified",    "ground",         "low-vegetation",
    "medium-vegetation", "high-vegetation", "building",       "low-noise",
    "key-point",         "water",           "rail",           "road",
    "overlap",           "wire-guard",      "wire-conductor", "tower",
    "wire-connector",    "bridge",          "high-noise"};

std::vector<FieldRange> parse_box(std::string_view text) {
  const std::vector<double> numbers = finite_numbers_in(text);
  if (numbers.size() != 6)
    throw Error(excerpt(text) + " is not six finite numbers: give two opposite corners, as in 0,0,0,10,10,3");
  std::vector<FieldRange> ranges;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::minmax(numbers[axis], numbers[axis + 3]);
    ranges.push_back({std::string(cloud::position_names[axis]), low, high});
  }
  return ranges;
}

FieldRange parse_range(std::string_view text) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const std::size_t colon = text.rfind(':');
  const auto ends = list_in(colon == std::string_view::npos ? "" : text.substr(colon + 1));
  FieldRange range{std::string(trimmed(text.substr(0, colon))), nan, nan};
  if (ends.size() == 2) {
    range.low = ends[0].empty() ? -unbounded : parse_number(ends[0]).value_or(nan);
    range.high = ends[1].empty() ? unbounded : parse_number(ends[1]).value_or(nan);
  }
  if (!std::islessequal(range.low, range.high))
    throw Error(excerpt(text) +
                " is not a field with its least and greatest values, as in intensity:100,2000 or z:,3");
  return range;
}

double parse_class(std::string_view word) {
  std::string name = lower_case(word);
  std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '_'; }, '-');
  const auto* const match = std::ranges::find(class_names, name);
  if (match != class_names.end()) return static_cast<double>(match - class_names.begin());
  if (const auto number = parse_count(word)) return static_cast<double>(*number);
  throw Error(excerpt(word) +
              " is not a class: give its number, or a name such as ground, building or high-vegetation");
}

const Field& field_called(const Table& points, std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    const Field* const field = points.find(name) != nullptr
                                   ? points.find(name)
                                   : cloud::field_spelt(points, cloud::spelling_of(name));
    if (field != nullptr && !field->list) return *field;
  }
  std::string known;
  for (const auto& field : points.fields)
    known += field->list ? "" : (known.empty() ? "" : ", ") + printable(field->name);
  throw Error("the cloud has no field " + excerpt(names.front()) + " with a number for each point; it has " +
              known);
}

/// What was typed for a float's own digits is that float.
double as_stored(double bound, const Field& field) {
  return field.type == ScalarType::float32 && std::abs(bound) < 1e38 ? static_cast<float>(bound) : bound;
}

enum class Keep : std::uint8_t { inside, outside };

class Crop : public Operation {
  std::vector<Option> options() override {
    return {{.name = "box",
             .label = "Box",
             .help = "Two opposite corners, in the cloud's coordinates",
             .form = box_form,
             .take =
                 [this](std::string_view text) {
                   std::ranges::move(parse_box(text), std::back_inserter(ranges_));
                 }},
            {.name = "range",
             .label = "Field ranges",
             .help = "The least and the greatest value of a field; either may be left out",
             .form = "FIELD:MIN,MAX",
             .take = [this](std::string_view text) { ranges_.push_back(parse_range(text)); },
             .repeats = true},
            {.name = "class",
             .label = "Classes",
             .help = "Numbers or names of classes, as in 2,6 or ground,building",
             .form = "LIST",
             .take =
                 [this](std::string_view text) {
                   std::ranges::transform(list_in(text), std::back_inserter(classes_), parse_class);
                 }},
            option_of(bind_parameter(keep_, "keep", "Keep",
                                     "The points that meet all these conditions, or the others",
                                     Choices{{"inside", "What is inside"}, {"outside", "What is outside"}}))};
  }

  void validate() const override {
    if (ranges_.empty() && classes_.empty()) throw Error("crop needs a box, a range or a class");
  }

  /// What the fields do hold, for a crop that leaves nothing.
  static std::string extents_of(const std::vector<const Field*>& fields, const RowSet& rows) {
    std::string text;
    for (const Field* const field : fields) {
      double low = unbounded;
      double high = -unbounded;
      for (const std::uint32_t row : rows.rows()) {
        low = std::min(low, field->at(row));
        high = std::max(high, field->at(row));
      }
      text += std::format("{}{} runs from {:.10g} to {:.10g}", text.empty() ? "" : ", ",
                          printable(field->name), low, high);
    }
    return text;
  }

  /// Which of `all` those rows are kept. `fields` gains the ones that decide.
  [[nodiscard]] RowSet kept_of(const RowSet& all, const Table& points,
                               std::vector<const Field*>& fields) const {
    std::vector<FieldRange> ranges = ranges_;
    for (FieldRange& range : ranges) {
      const Field& field =
          *fields.emplace_back(&field_called(points, std::array{std::string_view(range.field)}));
      range = {{}, as_stored(range.low, field), as_stored(range.high, field)};
    }
    if (!classes_.empty()) fields.push_back(&field_called(points, cloud::class_field_names));
    return all.those_where([&](std::size_t row) {
      bool is_inside = classes_.empty() || std::ranges::count(classes_, fields.back()->at(row)) > 0;
      for (std::size_t index = 0; index < ranges.size(); ++index)
        is_inside = is_inside && fields[index]->at(row) >= ranges[index].low &&
                    fields[index]->at(row) <= ranges[index].high;
      return is_inside == (keep_ == Keep::inside);
    });
  }

  void apply(Work& work) const override {
    Progress& progress = work.context.progress;
    progress.stage("crop", [&] {
      const Table points = placed_cloud(work.item, progress).points;
      const RowSet all = work.item.deleted.complement(work.item.rows());
      std::vector<const Field*> fields;
      const RowSet kept = kept_of(all, points, fields);
      if (kept.empty()) throw Error("the crop leaves no point: " + extents_of(fields, all));
      keep_only(kept, "Crop", work);
    });
  }

  class InPieces : public TiledWork {
   public:
    explicit InPieces(const Crop& crop) : crop_(crop) {}

    std::vector<tiles::Pass> passes() override { return {}; }

    void apply(Work& work, std::size_t /*piece*/) const override {
      std::vector<const Field*> fields;
      keep_only(crop_.kept_of(RowSet().complement(work.item.rows()),
                              placed_cloud(work.item, work.context.progress).points, fields),
                "Crop", work);
    }

    void report(const RowTotals& totals, TiledReport& report) const override {
      if (totals.written == 0) throw Error("the crop leaves no point");
      report_removal(totals.read, totals.written, report.summary, report.findings);
    }

   private:
    const Crop& crop_;
  };

  [[nodiscard]] TileNeeds tile_needs() const override { return {.removes_rows = true}; }
  [[nodiscard]] std::unique_ptr<TiledWork> in_tiles(const TileContext& /*context*/) const override {
    return std::make_unique<InPieces>(*this);
  }

  std::vector<FieldRange> ranges_;
  std::vector<double> classes_;
  Keep keep_ = Keep::inside;
};

}  // namespace

Declaration declare_crop() {
  return {.name = "crop",
          .title = "Crop",
          .help = "Keep the points in a box, in a field's range or of some classes",
          .make = make<Crop>,
          .previews = true,
          .runs_in_tiles = true};
}

}  // namespace urchin::project
