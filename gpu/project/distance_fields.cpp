#include "gpu/project/distance_fields.hpp"

#include <cmath>

#include <tbb/parallel_for.h>

#include "core/project/distances.hpp"
#include "gpu/project/option_values.hpp"

namespace urchin::project {
namespace {

/// Measuring against the same cloud again replaces the distances; those to another cloud stay.
void make_way_for(const DistancesRecord& next, Item& item) {
  if (const auto last = std::exchange(item.distances, nullptr))
    item.earlier_distances.emplace_back(*last).nearest_row.reset();
  for (const DistancesRecord& earlier : std::vector(item.earlier_distances)) {
    const bool is_same = earlier.reference == next.reference &&
                         earlier.reference_file == next.reference_file &&
                         (next.reference != no_item || earlier.reference_name == next.reference_name);
    for (const std::string& name : is_same ? earlier.fields : std::vector<std::string>()) item.drop(name);
  }
}

/// A point's `within_tolerance`, and its colour.
using Verdict = std::array<double, 4>;
constexpr std::array verdict_fields{"within_tolerance", "red", "green", "blue"};
constexpr Verdict within{1, 190, 190, 190};
constexpr Verdict in_front{0, 217, 58, 53};
constexpr Verdict behind{0, 47, 95, 196};
constexpr Verdict unmeasured{};

std::vector<Field> tolerance_fields(const Field& distances, double tolerance, bool with_colours) {
  std::vector<Field> fields;
  for (const char* name : verdict_fields) {
    if (with_colours || fields.empty())
      fields.push_back(Field::unwritten(name, ScalarType::uint8, distances.value_count()));
  }
  tbb::parallel_for(std::size_t{0}, distances.value_count(), [&](std::size_t row) {
    const double distance = distances.at(row);
    Verdict verdict = unmeasured;
    if (std::abs(distance) <= tolerance) verdict = within;
    if (distance > tolerance) verdict = in_front;
    if (distance < -tolerance) verdict = behind;
    for (std::size_t index = 0; index < fields.size(); ++index) fields[index].set(row, verdict[index]);
  });
  return fields;
}

/// Whether its colours are those that an earlier tolerance gave it, as in a file that is measured again.
bool shows_earlier_tolerance(const Item& item) {
  if (!std::ranges::all_of(verdict_fields, [&item](const char* name) { return item.find(name) != nullptr; }))
    return false;
  const Field& red = item.find("red")->values();
  const Field& green = item.find("green")->values();
  const Field& blue = item.find("blue")->values();
  if (red.list || green.list || blue.list) return false;
  const double widening = red.type == ScalarType::uint16 ? 257 : 1;  // LAS widens them
  for (std::size_t row = 0; row < item.rows(); ++row) {
    const auto is_shown = [&](const Verdict& verdict) {
      return red.at(row) == widening * verdict[1] && green.at(row) == widening * verdict[2] &&
             blue.at(row) == widening * verdict[3];
    };
    if (std::ranges::none_of(std::array{within, in_front, behind, unmeasured}, is_shown)) return false;
  }
  return true;
}

bool has_any_colour(const Item& item) {
  return std::ranges::any_of(std::array{"red", "green", "blue", "rgb", "rgba", "diffuse_red"},
                             [&item](const char* name) { return item.find(name) != nullptr; });
}

}  // namespace

Option tolerance_option(std::optional<double>& tolerance) {
  return {.name = "tolerance",
          .label = "Tolerance",
          .help = "Report the share of the points within this distance, and colour the rest",
          .form = "LENGTH",
          .take = [&tolerance](std::string_view text) { tolerance = parse_length_or_zero(text); }};
}

void store_distances(std::vector<Field> fields, DistancesRecord record, Work& work) {
  Item& item = work.item;
  const Item& reference = *work.reference;
  record.step = work.step();
  record.reference = reference.id;
  record.reference_name = reference.name;
  record.reference_file = reference.id == no_item ? reference.source.path : "";
  record.transform = item.transform;
  make_way_for(record, item);
  if (record.tolerance) {
    if (shows_earlier_tolerance(item)) {
      for (const char* name : {"red", "green", "blue"}) item.drop(name);
      work.notes.emplace_back("The colours were those of an earlier tolerance, and now show this one.");
    }
    std::ranges::move(tolerance_fields(fields.front(), *record.tolerance, !has_any_colour(item)),
                      std::back_inserter(fields));
  }
  for (Field& field : fields) record.fields.push_back(item.add(Column(std::move(field)), work.notes));
  item.distances = std::make_shared<const DistancesRecord>(std::move(record));
}

}  // namespace urchin::project
