#include "ui/hash/hash_state.hpp"

#include <utility>

#include "core/error.hpp"

namespace urchin::ui {
namespace {

std::shared_ptr<const Hashing> hashing_from(const Collection& collection, hash::Index index,
                                            const std::filesystem::path& source, Notes notes = {}) {
  const hash::Balance balance = hash::balance_of(index.codes);
  gpu::Buffer<hash::Code> dot_codes = codes_of(collection.scatter, index);
  return std::make_shared<const Hashing>(std::move(index), source, balance, std::move(dot_codes),
                                         std::move(notes));
}

}  // namespace

std::shared_ptr<const Collection> collection_of(const hash::VectorSet& base, bool is_sample,
                                                const Placement& placement, Notes notes, Progress& progress) {
  constexpr std::size_t most_dots = 2'000'000;
  constexpr std::size_t room_for_a_dot = 128;  // with its codes, old and new, and as much again for searches
  gpu::Crew crew(placement);
  hash::Scatter scatter = scatter_of(
      crew.device(0), base, std::clamp<std::size_t>(crew.room() / room_for_a_dot, 1, most_dots), progress);
  return std::make_shared<const Collection>(base, is_sample, placement, std::move(crew), std::move(scatter),
                                            std::move(notes));
}

std::shared_ptr<const Hashing> hashing_of(const Collection& collection, const hash::PlaneOptions& options,
                                          Progress& progress) {
  Notes about_planes;
  hash::Index blank =
      progress.stage("planes", [&] { return blank_index(collection.base, options, progress, about_planes); });
  return hashing_with(collection, std::move(blank), options.file, progress, std::move(about_planes));
}

std::shared_ptr<const Hashing> hashing_with(const Collection& collection, hash::Index blank,
                                            const std::filesystem::path& source, Progress& progress,
                                            Notes notes) {
  return progress.stage("hash", [&] {
    return hashing_from(collection, fill_index(collection.crew, collection.base, std::move(blank), progress),
                        source, std::move(notes));
  });
}

std::shared_ptr<const Hashing> hashing_in(const Collection& collection, const std::filesystem::path& path,
                                          Progress& progress) {
  return progress.stage("check", [&] {
    hash::Index index = hash::read_index(path, progress);
    about_file(path, [&] { require_base(index, collection.base, progress); });
    return hashing_from(collection, std::move(index), path);
  });
}

std::shared_ptr<const SearchResult> search_from(const HashState& state,
                                                const std::optional<hash::VectorSet>& queries,
                                                std::uint32_t row, hash::SearchOptions options,
                                                const Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  const Collection& collection = *state.collection;
  const auto place_of = [&](const hash::VectorSet& set, std::uint32_t own) {
    std::vector<double> vector(collection.base.dimensions());
    set.read(own, vector);
    return collection.scatter.view.place_of(vector);
  };
  const auto wanted = static_cast<std::size_t>(options.k);
  if (!queries) {  // the vector finds itself too
    ++options.k;
    if (options.rerank > 0) ++options.rerank;
  }
  const hash::VectorSet& source = queries ? *queries : collection.base;
  const hash::VectorSet query(source.path(), source.read(row, 1));
  const RawVector<hash::Code> code =
      whole_codes(fill_index(collection.crew, query, state.hashing->index.blank_for_queries(), progress));
  SearchResult result{row, queries.has_value(), {code.begin(), code.end()}, place_of(source, row), {}, {}, 0};
  for (const hash::Match& match :
       search(collection.crew, state.hashing->index, collection.base, query, options, progress).all) {
    if ((!queries && match.hit.row == row) || result.matches.size() == wanted) continue;
    result.matches.push_back(match);
    result.places.push_back(place_of(collection.base, match.hit.row));
  }
  result.milliseconds = milliseconds_since(start);
  return std::make_shared<const SearchResult>(std::move(result));
}

}  // namespace urchin::ui
