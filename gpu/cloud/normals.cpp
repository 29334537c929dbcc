#include "gpu/cloud/normals.hpp"

#include <format>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/cloud/normals_job.hpp"
#include "gpu/cloud/orientation/automatic.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/cloud/orientation/guidance.hpp"
#include "gpu/cloud/surface/sharpening.hpp"
#include "gpu/cloud/visibility/thresholds.hpp"

namespace urchin::cloud {
namespace {

template <gpu::Backend B>
class NormalsJob {
 public:
  NormalsJob(const gpu::Buffer<Vec3>& positions, const NormalsOptions& options, const Guides& guides,
             Progress& progress, Tables tables, const OrientedSample* sample)
      : sample_(sample),
        tables_(tables),
        positions_(positions),
        options_(options),
        guides_(guides),
        progress_(progress),
        device_(*positions.device()),
        result_{.device = device_.shared_from_this(), .options = options, .rows = positions.size()} {}

  NormalsResult run() && {
    find_graph();
    stage("normals", [&] { fit_surface(); });
    if (options_.orientation != Orientation::none) orient();
    result_.invalid_normals = result_.rows - count_defined<B>(device_, result_.planes) -
                              count_defined_duplicates<B>(device_, result_.twins, result_.planes);
    if (result_.reasoning) result_.reasoning->pinned = !options_.pins.empty();
    return std::move(result_);
  }

 private:
  template <class Work>
  void stage(std::string_view name, const Work& work) {
    run_stage(device_, progress_, name, work);
  }

  [[nodiscard]] bool chooses_k() const { return options_.k == automatic_k; }

  /// Votes and fields need the noise taken into account, whatever k the normals are to have.
  [[nodiscard]] bool models_surface() const {
    const Orientation mode = options_.orientation;
    return chooses_k() || mode == Orientation::vote || mode == Orientation::winding ||
           (mode == Orientation::automatic && rows_seen(guides_.eyes) < result_.rows);
  }

  void find_graph() {
    SpatialTree tree;
    stage("tree", [&] {
      Buffer<Point> ordered = order_along_curve<B>(device_, positions_, progress_);
      if (merges_duplicates(options_, guides_, result_.rows)) {
        std::vector<std::uint32_t> pinned;
        pinned.reserve(options_.pins.size());
        for (const Pin& pin : options_.pins) pinned.push_back(static_cast<std::uint32_t>(pin.row));
        result_.twins = remove_duplicates<B>(device_, ordered, std::move(pinned));
      }
      tree = build_tree<B>(device_, std::move(ordered), positions_.size());
    });
    const std::uint32_t k = chooses_k() ? voters : static_cast<std::uint32_t>(options_.k);
    const bool needs_more = k < voters && models_surface();
    stage("neighbours", [&] {
      result_.neighbours = find_neighbours<B>(device_, tree, k, Search::tuned, progress_);
      if (needs_more) more_voters_ = find_neighbours<B>(device_, tree, voters, Search::tuned, progress_);
      result_.points = std::exchange(tree, {}).points;
    });
  }

  void fit_surface() {
    if (!chooses_k()) result_.planes = fit_planes<B>(device_, result_.points, result_.neighbours, progress_);
    if (models_surface()) {
      surface_ =
          model_surface<B>(result_.points, more_voters_ ? *more_voters_ : result_.neighbours, progress_);
      result_.sampling = surface_.sampling;
    } else if (options_.orientation != Orientation::none) {
      surface_ = plain_surface<B>(result_.points, result_.neighbours, result_.planes);
    }
    if (chooses_k() && options_.orientation == Orientation::none) result_.planes = std::move(surface_.planes);
  }

  void orient() {
    if (options_.orientation == Orientation::automatic && sample_ == nullptr && !all_seen())
      automatic_ = std::make_unique<AutomaticOrientation>(surface_, votes_, guides_, up(), progress_);
    Buffer<Plane> aligned = span_forest();
    if (options_.orientation != Orientation::mst) aligned = {};
    stage("votes", [&] {
      votes_ = cast_votes<B>(surface_, sample_ != nullptr ? sample_->walls : Walls::two_sided, progress_);
    });
    OrientedNormals oriented = choose_signs(std::move(aligned));
    if (!options_.pins.empty())
      stage("pins", [&] { follow_pins<B>(surface_, votes_, options_.pins, oriented, progress_); });
    if (result_.reasoning) {
      // Sensors and pins may have settled what was in doubt.
      const auto uncertain = static_cast<float>(count_uncertain<B>(oriented));
      result_.reasoning->doubtful &=
          uncertain > visibility::least_doubtful_share * static_cast<float>(surface_.size());
    }
    stage("confidence", [&] {
      const auto objectors = find_objectors<B>(surface_, votes_, signs_of<B>(surface_, oriented.planes));
      result_.confidence = rate_signs<B>(surface_, votes_, oriented, objectors);
      result_.doubtful_links = find_doubtful_links<B>(surface_, objectors, forest_);
      result_.forest = std::move(forest_);
      if (chooses_k()) {
        result_.planes = std::move(oriented.planes);
      } else {
        match_sides<B>(result_.planes, oriented.planes);
      }
    });
    if (chooses_k() && options_.orientation == Orientation::automatic)
      stage("sharpen",
            [&] { sharpen<B>(surface_, oriented.given, result_.planes, Search::tuned, progress_); });
    if (!options_.pins.empty())
      result_.idle_pins = place_pins<B>(surface_, options_.pins, result_.planes, result_.confidence);
    result_.evidence =
        std::make_shared<Evidence>(std::move(surface_), std::move(votes_), std::move(more_voters_));
    result_.evidence->certainty = std::move(oriented.certainty);
    result_.evidence->answers = std::move(answers_);
  }

  /// Returns planes that agree along the forest.
  Buffer<Plane> span_forest() {
    Buffer<Plane> aligned;
    stage("forest", [&] {
      aligned = copy_planes<B>(chooses_k() ? surface_.planes : result_.planes);
      forest_ = span_and_align<B>(result_.points, result_.neighbours, aligned, progress_);
    });
    return aligned;
  }

  OrientedNormals choose_signs(Buffer<Plane> aligned) {
    const Orientation mode = options_.orientation;
    if (mode == Orientation::automatic) return orient_automatically();
    if (sample_ != nullptr) return orient_as_sample();
    OrientedNormals oriented;
    if (mode == Orientation::mst) {
      stage("outward", [&] {
        turn_outward<B>(device_, result_.points, result_.neighbours.squared_reach, forest_, aligned,
                        progress_);
        oriented.planes = std::move(aligned);
      });
    } else if (mode == Orientation::vote) {
      stage("patches", [&] {
        oriented.planes = settled_planes<B>(
            surface_, settle_signs<B>(surface_, votes_, {}, Priors::summed, progress_), progress_);
      });
    } else if (mode == Orientation::winding) {
      stage("field", [&] { oriented = wind_surface<B>(surface_, progress_); });
    } else {
      stage("guide", [&] {
        Buffer<float> cosines = facing_guide();
        result_.unguided = count_unguided<B>(surface_, cosines);
        oriented = apply_hard_constraint<B>(surface_, votes_, std::move(cosines), nullptr, progress_);
      });
    }
    return oriented;
  }

  [[nodiscard]] std::optional<Vec3> up() const {
    return options_.up ? std::optional(unit_vector(*options_.up)) : std::nullopt;
  }

  [[nodiscard]] bool all_seen() const {
    return !guides_.eyes.empty() && rows_seen(guides_.eyes) == result_.rows;
  }

  OrientedNormals orient_automatically() {
    Reasoning& reasoning = result_.reasoning.emplace(
        Reasoning{.basis = Basis::sensors, .sensor_points = rows_seen(guides_.eyes)});
    OrientedNormals oriented = all_seen() ? OrientedNormals() : orient_without_sensors(reasoning);
    if (guides_.eyes.empty()) return oriented;
    stage("sensors", [&] {
      Buffer<float> certainty = std::move(oriented.certainty);
      oriented = apply_hard_constraint<B>(surface_, votes_, facing_sensors<B>(surface_, guides_.eyes),
                                          all_seen() ? nullptr : &oriented, progress_);
      oriented.certainty = std::move(certainty);
    });
    return oriented;
  }

  /// `other` are the normals if the cloud was seen as `word` says.
  void keep_answer(SeenFrom word, const OrientedNormals& other, const OrientedNormals& oriented) {
    stage("answers", [&] {
      const auto objectors = find_objectors<B>(surface_, votes_, signs_of<B>(surface_, other.planes));
      answers_.at(answer_index(word)) = signed_by_agreement<B>(
          rate_signs<B>(surface_, votes_, other, objectors), other.planes, oriented.planes);
    });
  }

  OrientedNormals orient_as_sample() {
    const auto follow = [&](std::span<const KnownSide> sides) {
      return progress_.stage(
          "outward", [&] { return follow_sample<B>(surface_, votes_, sides, sample_->prior, progress_); });
    };
    OrientedNormals oriented = follow(sample_->sides);
    for (const SeenFrom word : {SeenFrom::inside, SeenFrom::outside}) {
      const std::vector<KnownSide>& sides = sample_->answers.at(answer_index(word));
      if (!sides.empty()) keep_answer(word, follow(sides), oriented);
    }
    return oriented;
  }

  OrientedNormals orient_without_sensors(Reasoning& reasoning) {
    if (sample_ != nullptr) return orient_as_sample();
    const std::unique_ptr<AutomaticOrientation> automatic = std::move(automatic_);
    OrientedNormals oriented = automatic->orient(options_.seen_from, reasoning);
    const bool may_ask = tables_ == Tables::keep && options_.seen_from == SeenFrom::unknown &&
                         options_.pins.empty() && guides_.eyes.empty() && guides_.stations.empty() &&
                         !guides_.viewpoint;
    if (!reasoning.doubtful || !may_ask) return oriented;
    const Walls walls = votes_.walls;
    for (const SeenFrom word : {SeenFrom::inside, SeenFrom::outside}) {
      Reasoning unused;
      keep_answer(word, automatic->orient(word, unused), oriented);
    }
    automatic->cast(walls);
    return oriented;
  }

  [[nodiscard]] Buffer<float> facing_guide() const {
    if (options_.orientation == Orientation::viewpoint) return facing_sensors<B>(surface_, guides_.eyes);
    if (options_.orientation == Orientation::up) return facing_up<B>(surface_, up().value_or(Vec3{0, 0, 1}));
    return facing_normals<B>(surface_, guides_.normals, progress_);
  }

  const OrientedSample* sample_;  ///< May be null.
  Tables tables_;
  const gpu::Buffer<Vec3>& positions_;
  const NormalsOptions& options_;
  const Guides& guides_;
  Progress& progress_;
  gpu::Device& device_;
  NormalsResult result_;
  std::optional<Neighbours> more_voters_;  ///< Where k gives too few.
  Surface surface_;
  Votes votes_;
  Forest forest_;
  std::array<Buffer<float>, 2> answers_;
  std::unique_ptr<AutomaticOrientation> automatic_;
};

void require_guides(const NormalsOptions& options, const Guides& guides, std::size_t rows) {
  if (options.orientation == Orientation::viewpoint && rows_seen(guides.eyes) != rows)
    throw Error("the guides have no sensor position for the viewpoint");
  if (options.orientation == Orientation::existing && guides.normals.size() != rows)
    throw Error("the guides do not have a normal for each row");
  const bool automatic = options.orientation == Orientation::automatic;
  if (automatic &&
      ((options.viewpoint && !guides.viewpoint) || (options.viewpoints && guides.stations.empty())))
    throw Error("the guides do not have the options' viewpoints");
}

void require_pinned_rows(const NormalsOptions& options, const gpu::Buffer<Vec3>& positions) {
  for (const Pin& pin : options.pins) {
    if (pin.row >= positions.size()) {
      throw Error(std::format("row {} cannot be pinned: the cloud has {}, counted from 0", pin.row,
                              counted(positions.size(), "row")));
    }
    if (!is_finite(positions.download_at(pin.row)))
      throw Error(std::format("row {} cannot be pinned: it has no finite position", pin.row));
  }
}

}  // namespace

void require_valid(const gpu::Buffer<Vec3>& positions, const NormalsOptions& options, const Guides& guides) {
  validate(options);
  if (positions.device() == nullptr) throw Error("the positions are on no device");
  if (positions.size() > most_points) throw Error("the cloud has more than " + counted(most_points, "point"));
  require_guides(options, guides, positions.size());
  require_pinned_rows(options, positions);
}

/// Repeated points would take the places of true neighbours, but may have been seen from different sides.
bool merges_duplicates(const NormalsOptions& options, const Guides& guides, std::size_t rows) {
  const bool one_sensor_for_all = guides.eyes.size() == 1 && rows_seen(guides.eyes) == rows;
  return options.k == automatic_k && guides.normals.empty() && (guides.eyes.empty() || one_sensor_for_all);
}

NormalsResult compute_whole(const gpu::Buffer<Vec3>& positions, const NormalsOptions& options, Tables tables,
                            Progress& progress, const Guides& guides, const OrientedSample* sample) {
  require_valid(positions, options, guides);
  return gpu::dispatch(*positions.device(), [&]<gpu::Backend B> {
    return NormalsJob<B>(positions, options, guides, progress, tables, sample).run();
  });
}

std::size_t normals_memory(std::size_t points, const NormalsOptions& options) {
  const std::size_t k = options.k == automatic_k ? voters : static_cast<std::size_t>(options.k);
  const std::size_t graph = 4 * k + 4 * ((k + 31) / 32) + (k < voters ? 4 * voters : 0);
  // By orientation. These have been measured; the tests hold them to awkward clouds.
  constexpr std::array<std::size_t, 8> by_orientation{400, 270, 380, 180, 270, 270, 270, 96};
  const bool more_than_mode = options.k == automatic_k || !options.pins.empty();
  const std::size_t other_arrays = std::max<std::size_t>(
      by_orientation.at(static_cast<std::size_t>(options.orientation)), more_than_mode ? 300 : 0);
  constexpr std::size_t fixed = std::size_t{1} << 16U;
  return points * (graph + other_arrays) + fixed;
}

NormalsResult compute_normals(const gpu::Buffer<Vec3>& positions, const NormalsOptions& options,
                              Progress& progress, const Guides& guides) {
  return compute_whole(positions, options, Tables::drop, progress, guides);
}

NormalsResult compute_normals(gpu::Device& device, std::span<const Vec3> positions,
                              const NormalsOptions& options, Progress& progress, const Guides& guides) {
  device.require_memory(normals_memory(positions.size(), options));
  return compute_normals(
      progress.stage("upload", [&] { return Buffer<Vec3>::to_read(device, positions, progress); }), options,
      progress, guides);
}

}  // namespace urchin::cloud
