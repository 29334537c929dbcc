#include "gpu/nearest/nearest.hpp"

#include <cmath>

#include "gpu/nearest/kd_tree.hpp"
#include "tests/gpu/helpers.hpp"

namespace urchin::test {
namespace {

using nearest::Matches;
using nearest::PointSet;
using nearest::Precision;

/// `number(row, axis)` is stored as `type`.
PointSet table_of(std::size_t rows, std::size_t dimensions, ScalarType type,
                  const std::function<double(std::size_t, std::size_t)>& number) {
  Table table{.name = "array", .rows = rows};
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    Field field = Field::unwritten(std::to_string(axis), type, rows);
    for (std::size_t row = 0; row < rows; ++row) field.set(row, number(row, axis));
    table.add(std::move(field));
  }
  return nearest::set_of(std::move(table));
}

PointSet line_of(const std::vector<double>& numbers) {
  return table_of(numbers.size(), 1, ScalarType::float64,
                  [&](std::size_t row, std::size_t) { return numbers[row]; });
}

Matches match(const PointSet& reference, const PointSet& query, nearest::Options options,
              Notes* notes = nullptr, const gpu::Crew& crew = gpu::Crew({chosen_backend()})) {
  Progress progress;
  Notes unread;
  return find_nearest(crew, reference, query, options, progress, notes != nullptr ? *notes : unread);
}

template <class Real>
Matches brute_force(const PointSet& reference, const PointSet& query, std::size_t k) {
  const auto numbers_of = [](const PointSet& set) {
    std::vector<Real> numbers;
    for (std::size_t row = 0; row < set.size(); ++row) {
      for (const auto& axis : set.coordinates.fields) numbers.push_back(static_cast<Real>(axis->at(row)));
    }
    return numbers;
  };
  const std::vector<Real> points = numbers_of(reference);
  const std::vector<Real> queries = numbers_of(query);
  const std::size_t width = query.dimensions();
  Matches matches;
  for (std::size_t asked = 0; asked < query.size(); ++asked) {
    std::vector<std::pair<Real, std::uint32_t>> all(reference.size());
    for (std::uint32_t row = 0; row < all.size(); ++row) {
      all[row].second = row;
      for (std::size_t axis = 0; axis < width; ++axis) {
        const Real step = points[row * width + axis] - queries[asked * width + axis];
        all[row].first += step * step;
      }
    }
    std::ranges::partial_sort(all, all.begin() + static_cast<std::ptrdiff_t>(k));
    for (const auto& [squared, row] : std::span(all).first(k)) {
      matches.rows.push_back(row);
      matches.distances.push_back(std::sqrt(double{squared}));
    }
  }
  return matches;
}

/// Rows of numbers, one after the other, that lie on a sphere of that radius around the origin.
std::vector<double> shell_numbers(std::size_t rows, std::size_t dimensions, double radius, Random& random) {
  std::vector<double> numbers(rows * dimensions);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::span point = std::span(numbers).subspan(row * dimensions, dimensions);
    double squared = 0;
    for (double& number : point) {
      number = random.uniform() - 0.5;
      squared += number * number;
    }
    for (double& number : point) number *= radius / std::sqrt(squared);
  }
  return numbers;
}

bool same_matches(const Matches& a, const Matches& b) {
  return a.rows == b.rows && a.distances == b.distances;
}

}  // namespace

class NearestTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void it_equals_brute_force_data() {
    QTest::addColumn<std::size_t>("dimensions");
    for (const std::size_t dimensions : {1U, 2U, 3U, 5U, 8U, 11U, 16U})
      QTest::addRow("%zu", dimensions) << dimensions;
  }
  void it_equals_brute_force() {
    QFETCH(const std::size_t, dimensions);
    Random random(1);
    // A third lie on a coarse lattice, where many tie, and a third in a tight cluster.
    const auto near = [&random](std::size_t row, std::size_t /*axis*/) -> double {
      const float value = random.uniform();
      return std::array{value, std::floor(value * 3), value * 1e-4F}.at(row % 3);
    };
    const PointSet reference = table_of(3001, dimensions, ScalarType::float32, near);
    const PointSet query =
        table_of(400, dimensions, ScalarType::float32, [&](std::size_t row, std::size_t axis) {
          return row < 200 ? near(row, axis) : (random.uniform() - 0.5) * std::pow(10.0, row % 13);
        });
    for (const int k : {1, 2, 19, 200}) {
      const auto count = static_cast<std::size_t>(k);
      QVERIFY(same_matches(match(reference, query, {k, Precision::full}),
                           brute_force<double>(reference, query, count)));
      QVERIFY(same_matches(match(reference, query, {k, Precision::single}),
                           brute_force<float>(reference, query, count)));
    }
  }

  void awkward_clouds_are_searched_exactly_data() { add_distribution_rows(); }
  void awkward_clouds_are_searched_exactly() {
    const PointSet reference = nearest::set_of(cloud::cloud_from_positions(fetch_distribution(5000, 1)));
    const PointSet query = nearest::set_of(cloud::cloud_from_positions(fetch_distribution(300, 2)));
    QVERIFY(same_matches(match(reference, query, {3}), brute_force<double>(reference, query, 3)));
  }

  void the_middle_of_a_shell_is_searched_exactly_data() {
    QTest::addColumn<std::size_t>("dimensions");
    QTest::addColumn<double>("spread");
    // From ties, through differences that rounding decides in either precision, to clear ones.
    for (const double spread : {0.0, 1e-16, 1e-13, 1e-7, 1e-5, 1e-2})
      QTest::addRow("3 within %g", spread) << std::size_t{3} << spread;
    for (const double spread : {0.0, 1e-5}) QTest::addRow("7 within %g", spread) << std::size_t{7} << spread;
  }
  void the_middle_of_a_shell_is_searched_exactly() {
    QFETCH(const std::size_t, dimensions);
    QFETCH(const double, spread);
    Random random(4);
    const std::size_t rows = dimensions == 3 ? 20'000 : 70'000;
    const std::vector<double> shell = shell_numbers(rows, dimensions, 1, random);
    const std::vector<double> middle = shell_numbers(100, dimensions, spread, random);
    for (const ScalarType type : {ScalarType::float32, ScalarType::float64}) {
      const PointSet reference = table_of(rows, dimensions, type, [&](std::size_t row, std::size_t axis) {
        return row % 1000 == 7 ? INFINITY : shell[row * dimensions + axis];
      });
      // Every tenth query lies on the shell, and needs no second turn.
      const PointSet query = table_of(100, dimensions, type, [&](std::size_t row, std::size_t axis) {
        return (row % 10 == 0 ? shell : middle)[row * dimensions + axis];
      });
      for (const int k : {1, 40}) {
        const bool single = type == ScalarType::float32;
        QVERIFY(same_matches(match(reference, query, {k, single ? Precision::single : Precision::full}),
                             (single ? brute_force<float>
                                     : brute_force<double>)(reference, query, static_cast<std::size_t>(k))));
      }
    }
  }

  void queries_in_the_middle_of_a_shell_do_not_each_scan_it() {
    constexpr std::size_t points = 500'000;
    constexpr std::size_t queries = 2000;
    Random random(5);
    const auto device = open_chosen_device();
    const auto shell = [&](std::size_t rows, double radius) {
      return gpu::Buffer<double>::upload(*device, shell_numbers(rows, 3, radius, random));
    };
    const auto tree = nearest::build_kd_tree(shell(points, 1), 3, Progress());
    for (const double spread : {0.0, 1e-9, 1e-3})
      QCOMPARE_LT(tree->search(shell(queries, spread), 1, Progress()).most_leaves_scanned,
                  queries * points / 16 / 10);
  }

  void references_of_every_small_size_are_searched_whole() {
    Random random(2);
    const auto any = [&random](std::size_t /*row*/, std::size_t /*axis*/) { return random.uniform(); };
    for (std::size_t size = 1; size <= 70; size += size < 35 ? 1 : 5) {
      const PointSet reference = table_of(size, 2, ScalarType::float64, any);
      const PointSet query = table_of(5, 2, ScalarType::float64, any);
      QVERIFY(same_matches(match(reference, query, {static_cast<int>(size)}),
                           brute_force<double>(reference, query, size)));
    }
  }

  void workers_batches_and_parts_change_nothing() {
    Random random(3);
    const auto lattice = [&random](std::size_t /*row*/, std::size_t /*axis*/) {
      return static_cast<double>(random.below(12));
    };
    for (const std::size_t dimensions : {3U, 16U}) {
      const PointSet reference =
          table_of(dimensions == 3 ? 33'000 : 4100, dimensions, ScalarType::uint8, lattice);
      const PointSet query = table_of(3000, dimensions, ScalarType::uint8, lattice);
      constexpr std::size_t budget = 1'200'000;
      const gpu::Crew crew({chosen_backend(), {0, 0}, budget});
      const Matches parted = match(reference, query, {5}, nullptr, crew);
      QCOMPARE_GT(parted.parts, 2U);
      QCOMPARE_LE(crew.peak_bytes(), budget);
      QVERIFY(same_matches(parted, match(reference, query, {5})));
    }
  }

  void one_tree_answers_many_batches() {
    const auto device = open_chosen_device();
    const auto upload = [&](const std::vector<float>& numbers) {
      return gpu::Buffer<float>::upload(*device, numbers);
    };
    const auto tree = nearest::build_kd_tree(upload({0, 10, 20}), 1, Progress());
    QCOMPARE(tree->search(upload({19}), 1, Progress()).rows.download().front(), 2U);
    QCOMPARE(tree->search(upload({7}), 1, Progress()).squared_distances.download().front(), 9.0F);
  }

  void survey_coordinates_keep_their_millimetres() {
    for (const Precision precision : {Precision::single, Precision::full}) {
      const Matches found =
          match(line_of({5400000.001, 5400000.004, 5400001}), line_of({5400000.003}), {1, precision});
      QCOMPARE(found.rows.front(), 1U);
      QCOMPARE_LT(std::abs(found.distances.front() - 0.001), 1e-8);
    }
  }

  void rounding_that_matters_is_noted() {
    const auto notes_of = [](const PointSet& reference, const PointSet& query, Precision precision) {
      Notes notes;
      match(reference, query, {1, precision}, &notes);
      return QString::fromStdString(notes.empty() ? "" : notes.front());
    };
    const PointSet two_sites = line_of({0, 0, 0, 5400000.001, 5400000.004});
    VERIFY_CONTAINS(notes_of(two_sites, line_of({5400000.003}), Precision::single),
                    "changed 1 nearest distance");
    QCOMPARE(notes_of(two_sites, line_of({5400000.003}), Precision::full), "");
    QCOMPARE(notes_of(line_of({0.1, 0.7}), line_of({0.1, 0.3}), Precision::single), "");
    const PointSet times = table_of(1, 1, ScalarType::int64, [](std::size_t, std::size_t) { return 1.7e18; });
    VERIFY_CONTAINS(notes_of(times, times, Precision::full), "beyond 2^53");
  }

  void no_scale_overflows_or_vanishes() {
    for (const double scale : {1e-250, 1e250}) {
      for (const Precision precision : {Precision::single, Precision::full}) {
        const Matches found = match(line_of({0, 4 * scale, 9 * scale}), line_of({7 * scale}), {1, precision});
        QCOMPARE(found.rows.front(), 2U);
        QCOMPARE_LT(std::abs(found.distances.front() / scale - 2), 1e-6);
      }
    }
  }

  void rows_without_a_position_stay_and_are_counted() {
    Notes notes;
    const Matches found = match(line_of({NAN, 1, INFINITY, 5}), line_of({4, NAN}), {2}, &notes);
    QCOMPARE(found.rows, (RawVector<std::uint32_t>{3, 1, nearest::no_match, nearest::no_match}));
    QVERIFY(std::isnan(found.distances.back()));
    QCOMPARE(notes.size(), 2U);
    VERIFY_CONTAINS(QString::fromStdString(notes[0]), "2 reference rows");
    VERIFY_CONTAINS(QString::fromStdString(notes[1]), "1 query row");
  }

  void what_cannot_be_searched_says_why() {
    const PointSet flat = table_of(4, 2, ScalarType::float32,
                                   [](std::size_t row, std::size_t) { return static_cast<double>(row); });
    VERIFY_CONTAINS(error_from([&] { match(flat, line_of({1}), {}); }), "2 dimensions, and the query has 1");
    VERIFY_CONTAINS(error_from([&] { match(line_of({1, NAN}), line_of({1}), {2}); }),
                    "k is 2, and the reference has 1 point");
    VERIFY_CONTAINS(
        error_from([&] { match(flat, flat, {}, nullptr, gpu::Crew({chosen_backend(), {}, 1000})); }),
        "a budget of 1,000 bytes");
  }
};

const auto nearest_suite = Registration::of<NearestTest>("nearest");

}  // namespace urchin::test

#include "nearest_test.moc"
