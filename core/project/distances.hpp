#pragma once

#include "core/nearest/matches.hpp"
#include "core/project/json_text.hpp"
#include "core/project/project.hpp"

// What is read from a comparison of two clouds.

namespace urchin::project {

/// How the name of the field starts that says where a change is significant.
inline constexpr std::string_view significant_name = "significant";

inline constexpr std::string_view note_on_corners =
    "The reference has faces, but these distances are to its corners alone; --to surface measures to the "
    "faces.";

/// The summary of a search for nearest points.
struct NearestReport {
  std::size_t reference_points;
  std::size_t query_points;
  std::size_t dimensions;
  nearest::Options options;
  std::size_t parts;
  bool is_signed;
  nearest::Statistics statistics;

  [[nodiscard]] Json summary() const;
  [[nodiscard]] std::vector<Finding> findings() const;
  /// Those of the findings that are statistics.
  [[nodiscard]] std::vector<Finding> figures() const;
};

/// "99.73%".
[[nodiscard]] std::string share_within_text(const nearest::Statistics& statistics);

/// The field of an item's nearest distances. Throws if it has not been compared.
[[nodiscard]] const Field& distances_of(const Item& item);

/// The field that says where they are significant; null unless a change was measured.
[[nodiscard]] const Field* significance_of(const Item& item);

/// Of the points that are not deleted.
[[nodiscard]] nearest::Statistics distance_statistics(const Item& item);

/// A line for each point that is not deleted, with the rows of both clouds counted as their exports have
/// them. `reference` may be null if it was not in the project.
[[nodiscard]] nearest::Matches exported_matches(const Item& item, const Item* reference);

}  // namespace urchin::project
