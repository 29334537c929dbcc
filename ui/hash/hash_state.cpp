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
  hash::Planes planes =
      progress.stage("planes", [&] { return planes_for(collection.base, options, progress, about_planes); });
  return hashing_with(collection, std::move(planes), options.file, progress, std::move(about_planes));
}

std::shared_ptr<const Hashing> hashing_with(const Collection& collection, hash::Planes planes,
                                            const std::filesystem::path& source, Progress& progress,
                                            Notes notes) {
  return progress.stage("hash", [&] {
    return hashing_from(collection,
                        build_index(collection.crew, collection.base, std::move(planes), progress), source,
                        std::move(notes));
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

std::shared_ptr<const SearchResult> search_from(const HashState& state, std::uint32_t row,
                                                hash::SearchOptions options, const Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  const Collection& collection = *state.collection;
  const auto place_of = [&](std::uint32_t own) {
    std::vector<double> vector(collection.base.dimensions());
    collection.base.read(own, vector);
    return collection.scatter.view.place_of(vector);
  };
  const auto wanted = static_cast<std::size_t>(options.k);
  // The vector finds itself too.
  ++options.k;
  if (options.rerank > 0) ++options.rerank;
  const hash::VectorSet query(collection.base.path(), collection.base.read(row, 1));
  SearchResult result{row, place_of(row), {}, {}, 0};
  for (const hash::Match& match :
       search(collection.crew, state.hashing->index, collection.base, query, options, progress).all) {
    if (match.hit.row == row || result.matches.size() == wanted) continue;
    result.matches.push_back(match);
    result.places.push_back(place_of(match.hit.row));
  }
  result.milliseconds = milliseconds_since(start);
  return std::make_shared<const SearchResult>(std::move(result));
}

}  // namespace urchin::ui
