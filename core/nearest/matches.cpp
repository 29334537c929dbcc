#include "core/nearest/matches.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/cloud/guides.hpp"
#include "core/io/table_writer.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"

namespace urchin::nearest {
namespace {

ScalarType type_of_distances(const Matches& matches) {
  return matches.options.precision == Precision::single ? ScalarType::float32 : ScalarType::float64;
}

/// The lines for so many matches from the `first`.
Table lines_of(const Matches& matches, std::size_t first, std::size_t count) {
  std::array fields{Field::unwritten("query", ScalarType::uint32, count),
                    Field::unwritten("rank", ScalarType::uint32, count),
                    Field::unwritten("index", ScalarType::int32, count),
                    Field::unwritten("distance", type_of_distances(matches), count)};
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t line) {
    const std::size_t match = first + line;
    const std::size_t query = match / matches.k();
    fields[0].set(line, static_cast<double>(query));
    fields[1].set(line, static_cast<double>(match % matches.k()));
    fields[2].set(line, matches.rows[match] == no_match ? -1.0 : matches.rows[match]);
    fields[3].set(line, matches.distances[match]);
  });
  Table lines{.name = "matches", .rows = count};
  for (Field& field : fields) lines.add(std::move(field));
  return lines;
}

}  // namespace

std::vector<Parameter> parameters_of(Options& options) {
  return {
      bind_parameter(options.k, "k", "Neighbours", "How many of the nearest to find for each query", k_range),
      bind_parameter(options.precision, "precision", "Precision",
                     "What to compute in; float takes half the memory, and resolves 7 digits",
                     Choices{{"float", "Float"}, {"double", "Double"}})};
}

std::vector<Field> fields_by_rank(const Matches& matches) {
  require_host_memory(matches.distances.size(), size_of(type_of_distances(matches)), "the distances");
  const std::size_t queries = matches.distances.size() / matches.k();
  std::vector<Field> fields;
  for (std::size_t rank = 0; rank < matches.k(); ++rank) {
    Field& field = fields.emplace_back(Field::unwritten(
        rank == 0 ? "distance" : "distance_" + std::to_string(rank), type_of_distances(matches), queries));
    tbb::parallel_for(std::size_t{0}, queries,
                      [&](std::size_t row) { field.set(row, matches.distances[row * matches.k() + rank]); });
  }
  return fields;
}

std::vector<Field> distance_fields(const Matches& matches, const cloud::PointCloud& reference,
                                   const cloud::PointCloud& query, Notes& notes) {
  const RawVector<Vec3> normals =
      reference.has_normals() ? cloud::unit_normals(reference) : RawVector<Vec3>();
  const auto from = reference.coordinates();
  const auto to = query.coordinates();
  std::atomic<std::size_t> sideless = 0;
  const auto is_behind = [&](std::size_t row, std::uint32_t match) {
    if (match == no_match) return false;
    const Vec3 normal = normals[match];
    if (normal == Vec3{0, 0, 0}) ++sideless;
    const auto step = [&](std::size_t axis) { return to.at(axis)->at(row) - from.at(axis)->at(match); };
    return step(0) * normal.x + step(1) * normal.y + step(2) * normal.z < 0;
  };
  std::vector<Field> fields = fields_by_rank(matches);
  tbb::parallel_for(std::size_t{0}, normals.empty() ? 0 : matches.rows.size(), [&](std::size_t match) {
    const std::size_t row = match / matches.k();
    if (is_behind(row, matches.rows[match])) fields[match % matches.k()].set(row, -matches.distances[match]);
  });
  if (sideless > 0)
    notes.push_back("No sign for " + counted(sideless, "distance") + " to a point that has no normal.");
  return fields;
}

Statistics statistics_of(std::size_t count, const std::function<double(std::size_t)>& distance,
                         std::optional<double> tolerance) {
  // Long doubles hold the square of any double.
  long double sum = 0;
  long double sizes = 0;
  long double squares = 0;
  Statistics found{.tolerance = tolerance};
  for (std::size_t index = 0; index < count; ++index) {
    const double value = distance(index);
    if (std::isnan(value)) continue;
    found.lowest = found.count == 0 ? value : std::min(found.lowest, value);
    found.highest = found.count == 0 ? value : std::max(found.highest, value);
    found.within_tolerance += std::abs(value) <= tolerance.value_or(-1) ? 1U : 0U;
    ++found.count;
    sum += value;
    sizes += std::abs(value);
    squares += static_cast<long double>(value) * value;
    found.maximum = std::max(found.maximum, std::abs(value));
  }
  const auto terms = static_cast<long double>(std::max<std::size_t>(found.count, 1));
  found.mean = static_cast<double>(sizes / terms);
  found.rms = static_cast<double>(std::sqrt(squares / terms));
  found.signed_mean = static_cast<double>(sum / terms);
  found.deviation = static_cast<double>(std::sqrt(std::max((squares - sum * sum / terms) / terms, 0.0L)));
  return found;
}

void write_matches(OutputFile& file, const Matches& matches, const Progress& progress) {
  constexpr std::size_t piece = std::size_t{1} << 20U;
  file.write("query,rank,index,distance\n");
  for (std::size_t first = 0; first < matches.rows.size(); first += piece) {
    progress.advance(first, matches.rows.size());
    write_rows(file, lines_of(matches, first, std::min(piece, matches.rows.size() - first)),
               {.encoding = Encoding::text, .separator = ','}, Progress());
  }
}

}  // namespace urchin::nearest
