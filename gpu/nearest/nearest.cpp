#include "gpu/nearest/nearest.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <utility>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/nearest/search_frame.hpp"
#include "core/text.hpp"
#include "gpu/nearest/kd_tree.hpp"

namespace urchin::nearest {
namespace {

constexpr std::size_t divided_up(std::size_t count, std::size_t divisor) {
  return (count + divisor - 1) / divisor;
}

constexpr std::size_t bytes_per_match = sizeof(double) + sizeof(std::uint32_t);

/// What a worker may take. On the CPU it shares the memory with the matches, which are yet to be written,
/// and with the host's copy of all that it is sent and sends back.
std::size_t room_beside(const gpu::Crew& crew, std::size_t matches) {
  if (crew.backend() != gpu::Backend::cpu) return crew.room();
  const std::size_t reserved = matches * bytes_per_match;
  return std::min(crew.room(), (std::max(spare_memory(), reserved) - reserved) / 3 * 2 / crew.size());
}

/// How many rows of each set a worker holds at a time.
struct Helping {
  std::size_t points;
  std::size_t queries;
};

template <class Real>
Helping helping_for(const gpu::Crew& crew, const PointSet& reference, const PointSet& query, std::size_t k) {
  constexpr std::size_t fixed = std::size_t{1} << 16U;
  constexpr std::size_t fewest_rows = 256;
  constexpr std::size_t largest_batch_bytes = std::size_t{1} << 31U;
  const std::size_t per_point = bytes_per_point<Real>(reference.dimensions());
  const std::size_t per_query = bytes_per_query<Real>(reference.dimensions(), k);
  const std::size_t least = fewest_rows * (per_point + per_query) + fixed;
  if (least > crew.room()) crew.refuse("the smallest part of this search", least);

  const std::size_t room = std::max(room_beside(crew, query.size() * k), least) - fixed;
  const std::size_t for_queries =
      std::max(std::min(room / 8, query.size() * per_query), fewest_rows * per_query);
  const std::size_t parts = divided_up(reference.size(), (room - for_queries) / per_point);
  const std::size_t points = divided_up(reference.size(), parts);
  // A card needs long batches. The CPU is better off with short ones, which take little memory.
  const std::size_t batch_bytes = largest_batch_bytes / (crew.backend() == gpu::Backend::cuda ? 1 : 8);
  return {points, std::min(std::min(room - points * per_point, batch_bytes) / per_query,
                           divided_up(query.size(), crew.size()))};
}

/// Until `finish`, the matches hold squared distances in the frame's units.
template <class Real>
class NearestJob {
 public:
  NearestJob(const gpu::Crew& crew, const PointSet& reference, const PointSet& query,
             const SearchFrame& frame, Matches& matches)
      : crew_(crew),
        reference_(reference),
        query_(query),
        frame_(frame),
        matches_(matches),
        trees_(crew.size()) {}

  void run(Progress& progress) {
    const Helping helping = helping_for<Real>(crew_, reference_, query_, matches_.k());
    matches_.parts = divided_up(reference_.size(), helping.points);
    for (std::size_t first = 0; first < reference_.size(); first += helping.points) {
      progress.stage("tree",
                     [&] { build(first, std::min(helping.points, reference_.size() - first), progress); });
      progress.stage("search", [&] {
        crew_.share(divided_up(query_.size(), helping.queries), progress, gpu::Report::progress,
                    [&](const gpu::Worker& worker, std::size_t batch) {
                      const std::size_t start = batch * helping.queries;
                      search(worker, first, start, std::min(helping.queries, query_.size() - start));
                    });
      });
    }
    finish();
  }

 private:
  void build(std::size_t first, std::size_t count, const Progress& progress) {
    const RawVector<Real> rows = frame_.rows_of<Real>(reference_, first, count);
    crew_.share(crew_.size(), progress, gpu::Report::nothing,
                [&](const gpu::Worker& worker, std::size_t /*task*/) {
                  trees_[worker.index].reset();
                  trees_[worker.index] =
                      build_kd_tree(gpu::Buffer<Real>::upload(worker.device, rows, worker.progress),
                                    static_cast<std::uint32_t>(reference_.dimensions()), worker.progress);
                });
  }

  /// The worker's tree holds the reference from `first_row` on.
  void search(const gpu::Worker& worker, std::size_t first_row, std::size_t first_query, std::size_t count) {
    const std::size_t k = matches_.k();
    const Found<Real> found = trees_[worker.index]->search(
        gpu::Buffer<Real>::upload(worker.device, frame_.rows_of<Real>(query_, first_query, count),
                                  worker.progress),
        static_cast<std::uint32_t>(k), worker.progress);
    const RawVector<std::uint32_t> rows = found.rows.download();
    const RawVector<Real> squares = found.squared_distances.download();
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t query) {
      merge((first_query + query) * k, first_row, &rows[query * k], &squares[query * k]);
    });
  }

  /// Merges a query's new matches with those from earlier parts, which win ties, as their rows are lower.
  void merge(std::size_t first_match, std::size_t first_row, const std::uint32_t* rows, const Real* squares) {
    std::uint32_t* const best_rows = &matches_.rows[first_match];
    double* const best = &matches_.distances[first_match];
    std::size_t old = 0;
    std::size_t fresh = 0;
    while (old + fresh < matches_.k()) ++(first_row > 0 && best[old] <= squares[fresh] ? old : fresh);
    while (fresh > 0) {
      const std::size_t place = old + fresh - 1;
      if (old > 0 && best[old - 1] > squares[fresh - 1]) {
        best[place] = best[--old];
        best_rows[place] = best_rows[old];
      } else {
        best[place] = squares[--fresh];
        best_rows[place] = static_cast<std::uint32_t>(first_row + rows[fresh]);
      }
    }
  }

  void finish() {
    tbb::parallel_for(std::size_t{0}, matches_.rows.size(), [&](std::size_t match) {
      double& distance = matches_.distances[match];
      if (std::isinf(distance)) matches_.rows[match] = no_match;
      distance = std::isinf(distance) ? std::numeric_limits<double>::quiet_NaN()
                                      : std::sqrt(distance) * frame_.unit();
    });
  }

  const gpu::Crew& crew_;
  const PointSet& reference_;
  const PointSet& query_;
  const SearchFrame& frame_;
  Matches& matches_;
  std::vector<std::unique_ptr<KdTree<Real>>> trees_;  ///< By worker.
};

void require_searchable(const PointSet& reference, const PointSet& query, const Options& options) {
  if (options.k < k_range.minimum || options.k > k_range.maximum)
    throw Error(std::format("k must be from {} to {}", k_range.minimum, k_range.maximum));
  if (reference.dimensions() != query.dimensions()) {
    throw Error("the reference has " + counted(reference.dimensions(), "dimension") + ", and the query has " +
                grouped(query.dimensions()));
  }
  if (reference.dimensions() < 1 || reference.dimensions() > most_dimensions)
    throw Error("points may have 1 to " + counted(most_dimensions, "dimension"));
  if (std::max(reference.size(), query.size()) > cloud::most_points)
    throw Error("a set has more than " + counted(cloud::most_points, "point"));
  require_host_memory(query.size() * static_cast<std::size_t>(options.k), bytes_per_match, "the matches");
}

}  // namespace

Matches find_nearest(const gpu::Crew& crew, const PointSet& reference, const PointSet& query,
                     const Options& options, Progress& progress, Notes& notes) {
  require_searchable(reference, query, options);
  const bool single = options.precision == Precision::single;
  Matches matches{options};
  const SearchFrame frame = progress.stage("prepare", [&] {
    const SearchFrame chosen(reference, query, options.precision);
    const std::size_t unusable = chosen.unusable_rows(reference);
    if (reference.size() - unusable < matches.k()) {
      throw Error("k is " + grouped(matches.k()) + ", and the reference has " +
                  counted(reference.size() - unusable, "point") + " with a usable position");
    }
    const std::string why = std::string(" with a NaN or infinite coordinate, or one too large for ") +
                            (single ? "float." : "double.");
    if (unusable > 0) notes.push_back("Nothing is matched to " + counted(unusable, "reference row") + why);
    if (const std::size_t lost = chosen.unusable_rows(query); lost > 0)
      notes.push_back("No distance for " + counted(lost, "query row") + why);
    return chosen;
  });
  matches.rows.resize(query.size() * matches.k());
  matches.distances.resize(matches.rows.size());
  if (query.size() == 0) return matches;
  if (single) {
    NearestJob<float>(crew, reference, query, frame, matches).run(progress);
  } else {
    NearestJob<double>(crew, reference, query, frame, matches).run(progress);
  }
  std::ranges::move(frame.notes_on_rounding(reference, query, matches), std::back_inserter(notes));
  return matches;
}

}  // namespace urchin::nearest
