#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "gpu/tiles/layout.hpp"
#include "gpu/tiles/workers.hpp"

// From pieces, which are runs of rows, to tiles, which are parts of space; and back.

namespace urchin::tiles {

/// Counts the rows of all a survey's pieces in turn.
using PointId = std::uint64_t;

inline constexpr std::size_t most_piece_rows = std::size_t{1} << 30U;

/// Rows of a piece or of a tile.
struct Points {
  RawVector<Vec3d> positions{};  ///< NaN in a piece's rows that are no points.
  RawVector<Vec3> normals{};     ///< Empty unless the job reads the input's own.
};

/// The points that a job works on.
struct Survey {
  std::vector<PointId> starts{0};  ///< Of each piece, and then the end.
  std::function<Points(std::size_t piece)> read{};
  std::function<void(std::size_t piece)> release{};  ///< Called once it will not be read again; may be empty.
  std::size_t tile_points = 0;                       ///< The most that a tile and its halo are to have.
  std::vector<cloud::Scan> scans{};                  ///< Those with a sensor, in order, by `PointId`.
  std::optional<cloud::LocalFrame> frame{};          ///< If the positions have one already.

  [[nodiscard]] std::size_t pieces() const { return starts.size() - 1; }
  [[nodiscard]] std::size_t rows() const { return starts.back(); }
  [[nodiscard]] std::size_t rows_of(std::size_t piece) const { return starts.at(piece + 1) - starts[piece]; }
};

struct CuttingOptions {
  std::optional<double> halo{};     ///< One width for all; else it follows the spacing and the noise.
  std::size_t neighbours = 16;      ///< That it must then hold.
  std::vector<PointId> required{};  ///< These are in the sample.
};

/// What a point is to a tile. A halo's outer half is its rim, whose points lack some of their neighbours.
enum class Role : std::uint8_t { own, shared, halo, rim };

[[nodiscard]] constexpr bool is_own(Role role) { return role <= Role::shared; }

/// An even sample of a survey, or a tile with its halo. The ids ascend.
struct Selection : Points {
  RawVector<PointId> ids{};
  RawVector<Role> roles{};  ///< Empty for a sample.

  /// Where it has that point, if it does.
  [[nodiscard]] std::optional<std::uint32_t> row_of(PointId id) const;
};

/// The points of one piece in one tile.
struct Slice {
  std::uint32_t piece;
  std::uint32_t tile;
  std::uint64_t first;  ///< In the piece's entry.
  std::uint64_t count;
  std::uint64_t own;        ///< Those that are not in the halo.
  std::uint64_t first_own;  ///< Among the tile's own.
};

/// The passes that cut a survey into tiles, and what later passes read of them.
class Cutting {
 public:
  /// `survey` is first called once the passes before these are done. All must outlive this.
  Cutting(std::function<const Survey&()> survey, CuttingOptions options, Scratch& scratch, Workers& workers)
      : survey_(std::move(survey)), options_(std::move(options)), scratch_(scratch), workers_(workers) {}

  [[nodiscard]] std::vector<Pass> passes();

  [[nodiscard]] const Survey& survey() const { return survey_(); }
  /// The share of the points that is in the sample.
  [[nodiscard]] double sampled_share() const;
  [[nodiscard]] Selection sample() const;
  [[nodiscard]] const Layout& layout() const;
  [[nodiscard]] cloud::LocalFrame frame_of_tile(std::size_t tile) const;
  [[nodiscard]] Selection tile(std::size_t tile) const;
  /// In all tiles together.
  [[nodiscard]] std::size_t halo_points() const;

  /// Calls `take(slice, rows)` for each tile that owns some of the piece's rows, which ascend.
  void gather(std::size_t piece,
              const std::function<void(const Slice&, std::span<const std::uint32_t>)>& take) const;

 private:
  void draw_sample(std::size_t piece);
  void plan(Progress& progress);
  void cut(std::size_t piece);
  void index();
  [[nodiscard]] RawVector<double> halo_widths(const Selection& sample, const cloud::LocalFrame& frame,
                                              const Progress& progress);
  [[nodiscard]] const RawVector<Slice>& slices() const;

  std::function<const Survey&()> survey_;
  CuttingOptions options_;
  Scratch& scratch_;
  Workers& workers_;
  Loaded<Layout> layout_;
  Loaded<RawVector<Slice>> slices_;
};

/// As `Layout::overlap`; before there is a plan, a usual one.
[[nodiscard]] double planned_overlap(const Scratch& scratch);

/// Those of a tile's `values`, by row, that are its own points'.
template <class T>
[[nodiscard]] RawVector<T> own_values(const RawVector<T>& values, const Selection& tile) {
  RawVector<T> own;
  own.reserve(values.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (is_own(tile.roles[row])) own.push_back(values[row]);
  }
  return own;
}

}  // namespace urchin::tiles
