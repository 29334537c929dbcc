#pragma once

#include <QString>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/hash/scatter.hpp"
#include "gpu/hash/search.hpp"

// The descriptor workspace's jobs, and the immutable things that they produce.

namespace urchin::ui {

/// A set of vectors, on its devices.
struct Collection {
  hash::VectorSet base;
  bool is_sample;
  Placement placement;
  gpu::Crew crew;
  hash::Scatter scatter;
  Notes notes;
};

struct Hashing {
  hash::Index index;
  std::filesystem::path source;  ///< The file of the planes or of the index; may be empty.
  hash::Balance balance;
  gpu::Buffer<hash::Code> dot_codes;
  Notes notes;  ///< On reading the planes.
};

/// The matches of one of the user's queries, or of one vector among the others.
struct SearchResult {
  std::uint32_t row;
  bool is_query;
  std::vector<hash::Code> code;
  Vec3 place;
  std::vector<hash::Match> matches;
  std::vector<Vec3> places;  ///< Of the matches.
  double milliseconds;
};

/// Each part belongs to those before it, and may be null.
struct HashState {
  std::shared_ptr<const Collection> collection{};
  std::shared_ptr<const Hashing> hashing{};
  std::shared_ptr<const SearchResult> result{};
};

[[nodiscard]] std::shared_ptr<const Collection> collection_of(const hash::VectorSet& base, bool is_sample,
                                                              const Placement& placement, Notes notes,
                                                              Progress& progress);

[[nodiscard]] std::shared_ptr<const Hashing> hashing_of(const Collection& collection,
                                                        const hash::PlaneOptions& options,
                                                        Progress& progress);
[[nodiscard]] std::shared_ptr<const Hashing> hashing_with(const Collection& collection, hash::Index blank,
                                                          const std::filesystem::path& source,
                                                          Progress& progress, Notes notes = {});
/// From an index file, which must have been made from these vectors.
[[nodiscard]] std::shared_ptr<const Hashing> hashing_in(const Collection& collection,
                                                        const std::filesystem::path& path,
                                                        Progress& progress);

/// `row` is one of the `queries`, or without those, of the base.
[[nodiscard]] std::shared_ptr<const SearchResult> search_from(const HashState& state,
                                                              const std::optional<hash::VectorSet>& queries,
                                                              std::uint32_t row, hash::SearchOptions options,
                                                              const Progress& progress);

}  // namespace urchin::ui
