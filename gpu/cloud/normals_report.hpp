#pragma once

#include "gpu/cloud/normals.hpp"

namespace urchin::cloud {

/// The figures of a normals job, without its arrays. Lengths are in local units.
struct NormalsFigures {
  std::size_t rows = 0;
  std::size_t placed_rows = 0;
  std::size_t invalid_normals = 0;
  std::size_t neighbours = 0;  ///< Of each point.
  std::optional<Sampling> sampling{};
  std::optional<Reasoning> reasoning{};
  std::optional<std::size_t> components{};  ///< Absent for `Orientation::none`.
  std::size_t doubtful_links = 0;
  std::size_t unguided = 0;
  std::size_t idle_pins = 0;
  std::optional<Split> split{};
  std::size_t host_bytes = 0;  ///< With a `split`: the most that the host held.
  bool is_blurred = false;     ///< By rounding to single precision.
};

/// `rounding` is that of the local positions.
[[nodiscard]] NormalsFigures figures_of(const NormalsResult& result, double rounding);

/// `left_out` rows were given no position on purpose.
[[nodiscard]] Notes notes_on(const NormalsFigures& figures, const NormalsOptions& options,
                             std::size_t left_out);

/// For a job in so many tiles that did not fit its workers.
[[nodiscard]] std::string note_on_host_tiles(std::size_t tiles);

}  // namespace urchin::cloud
