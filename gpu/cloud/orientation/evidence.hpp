#pragma once

#include <array>
#include <optional>
#include <utility>

#include "gpu/cloud/normals.hpp"
#include "gpu/cloud/orientation/votes.hpp"

namespace urchin::cloud {

constexpr std::size_t answer_index(SeenFrom word) { return word == SeenFrom::inside ? 0 : 1; }

struct Evidence {
  Evidence(Surface judged, Votes cast, std::optional<Neighbours> own_voters)
      : surface(std::move(judged)), votes(std::move(cast)), more_voters(std::move(own_voters)) {
    surface.points = nullptr;
    surface.neighbours = nullptr;
  }

  /// The surface refers to these two. They move with their result, so call this once they are in place.
  void attach(const Buffer<Point>& points, const Neighbours& neighbours) {
    surface.points = &points;
    surface.neighbours = more_voters ? &*more_voters : &neighbours;
  }

  Surface surface;
  Votes votes;
  std::optional<Neighbours> more_voters;
  Buffer<float> certainty;  ///< As `OrientedNormals` has it.
  /// Empty unless the side is doubtful. By `answer_index` and slot: the confidence if the cloud was seen from
  /// there, with its sign bit set where the normal then turns over.
  std::array<Buffer<float>, 2> answers;
};

}  // namespace urchin::cloud
