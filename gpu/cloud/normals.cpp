#include "gpu/cloud/normals.hpp"

#include <format>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/cloud/orientation/automatic.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/cloud/orientation/guidance.hpp"
#include "gpu/cloud/parts/parted_stages.hpp"
#include "gpu/cloud/parts/seams.hpp"
#include "gpu/cloud/surface/sharpening.hpp"
#include "gpu/cloud/visibility/thresholds.hpp"

namespace urchin::cloud {
namespace {

/// Who does the heavy work of a job whose arrays are on the host.
struct Helpers {
  const gpu::Crew& crew;
  std::size_t room;
};

/// Sorting takes much less room than the job, so a card can often do it for a cloud that it must split.
Buffer<Point> order_with(const Helpers& helpers, const Buffer<Vec3>& positions, const Progress& progress) {
  constexpr std::size_t bytes_per_point = 110;
  Device& host = *positions.device();
  if (helpers.crew.backend() == Backend::cpu || positions.size() * bytes_per_point > helpers.room)
    return order_along_curve<Backend::cpu>(host, positions, progress);
  Device& card = helpers.crew.device(0);
  const Buffer<Point> ordered =
      URCHIN_DISPATCH(card, order_along_curve, card,
                      Buffer<Vec3>::upload(card, {positions.data(), positions.size()}, progress), progress);
  Buffer<Point> points(host, ordered.size());
  ordered.download_to(points.data(), progress);
  return points;
}

template <gpu::Backend B>
class NormalsJob {
 public:
  /// Without `helpers`, all is done on the device that holds `positions`.
  NormalsJob(const gpu::Buffer<Vec3>& positions, const NormalsOptions& options, const Guides& guides,
             Progress& progress, Tables tables, const Helpers* helpers = nullptr)
      : helpers_(helpers),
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

  /// Whether rows in one place may have been seen from different sides.
  [[nodiscard]] bool guides_by_row() const {
    const bool one_sensor_for_all = guides_.eyes.size() == 1 && rows_seen(guides_.eyes) == result_.rows;
    return !guides_.normals.empty() || (!guides_.eyes.empty() && !one_sensor_for_all);
  }

  /// Votes and fields need the noise taken into account, whatever k the normals are to have.
  [[nodiscard]] bool models_surface() const {
    const Orientation mode = options_.orientation;
    return chooses_k() || mode == Orientation::vote || mode == Orientation::winding ||
           (mode == Orientation::automatic && rows_seen(guides_.eyes) < result_.rows);
  }

  void find_graph() {
    SpatialTree tree;
    stage("tree", [&] {
      Buffer<Point> ordered = helpers_ != nullptr ? order_with(*helpers_, positions_, progress_)
                                                  : order_along_curve<B>(device_, positions_, progress_);
      // Repeated points would take the places of true neighbours.
      if (chooses_k() && !guides_by_row()) {
        std::vector<std::uint32_t> pinned;
        pinned.reserve(options_.pins.size());
        for (const Pin& pin : options_.pins) pinned.push_back(static_cast<std::uint32_t>(pin.row));
        result_.twins = remove_duplicates<B>(device_, ordered, std::move(pinned));
      }
      tree = build_tree<B>(device_, std::move(ordered), positions_.size());
    });
    const std::uint32_t k = chooses_k() ? voters : static_cast<std::uint32_t>(options_.k);
    const bool needs_more = k < voters && models_surface();
    if (helpers_ != nullptr) {
      stage("parts", [&] { split(std::move(tree), needs_more ? voters : k); });
      stage("neighbours", [&] {
        result_.neighbours = parted_->find_neighbours(k, tables_);
        if (needs_more) more_voters_ = parted_->find_neighbours(voters, tables_);
      });
      return;
    }
    stage("neighbours", [&] {
      result_.neighbours = find_neighbours<B>(device_, tree, k, Search::tuned, progress_);
      if (needs_more) more_voters_ = find_neighbours<B>(device_, tree, voters, Search::tuned, progress_);
      result_.points = std::exchange(tree, {}).points;
    });
  }

  void split(SpatialTree tree, std::uint32_t widest_k) {
    Plan plan = plan_parts(helpers_->crew, helpers_->room, tree, widest_k, options_, progress_);
    Split& split = result_.split.emplace(plan.parts.size());
    split.budgets_host = helpers_->crew.backend() == Backend::cpu && helpers_->crew.has_budget();
    for (const Portion& part : plan.parts) split.halo_points += part.halo().size();
    result_.points = std::move(tree.points);
    site_ =
        std::make_unique<Site>(helpers_->crew, helpers_->room, result_.points, std::move(plan), progress_);
    parted_ = std::make_unique<PartedStages>(*site_);
  }

  void fit_surface() {
    if (!chooses_k()) {
      result_.planes = parted_ ? parted_->fit_planes(result_.neighbours.layout.k)
                               : fit_planes<B>(device_, result_.points, result_.neighbours, progress_);
    }
    if (models_surface()) {
      surface_ = model_surface<B>(result_.points, more_voters_ ? *more_voters_ : result_.neighbours,
                                  parted_.get(), progress_);
      result_.sampling = surface_.sampling;
    } else if (options_.orientation != Orientation::none) {
      surface_ = plain_surface<B>(result_.points, result_.neighbours, parted_.get(), result_.planes);
    }
    if (chooses_k() && options_.orientation == Orientation::none) result_.planes = std::move(surface_.planes);
  }

  void orient() {
    Buffer<Plane> aligned = span_forest();
    if (options_.orientation != Orientation::mst) aligned = {};
    stage("votes", [&] { votes_ = cast_votes<B>(surface_, Walls::two_sided, progress_); });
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
      stage("sharpen", [&] { sharpen<B>(surface_, oriented.given, result_.planes, progress_); });
    if (!options_.pins.empty())
      result_.idle_pins = place_pins<B>(surface_, options_.pins, result_.planes, result_.confidence);
    if (helpers_ != nullptr) {
      if (tables_ == Tables::drop) return;
      surface_.division = nullptr;
      stage("evidence", [&] { votes_ = cast_votes<B>(surface_, votes_.walls, progress_); });
    }
    result_.evidence =
        std::make_shared<Evidence>(std::move(surface_), std::move(votes_), std::move(more_voters_));
    result_.evidence->answers = std::move(answers_);
  }

  /// Returns planes that agree along the forest.
  Buffer<Plane> span_forest() {
    Buffer<Plane> aligned;
    stage("forest", [&] {
      aligned = copy_planes<B>(chooses_k() ? surface_.planes : result_.planes);
      forest_ = site_ ? span_across_seams(*site_, result_.neighbours.layout.k, aligned)
                      : span_and_align<B>(result_.points, result_.neighbours, aligned, progress_);
    });
    return aligned;
  }

  OrientedNormals choose_signs(Buffer<Plane> aligned) {
    const Orientation mode = options_.orientation;
    if (mode == Orientation::automatic) return orient_automatically();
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

  OrientedNormals orient_automatically() {
    Reasoning& reasoning = result_.reasoning.emplace(
        Reasoning{.basis = Basis::sensors, .sensor_points = rows_seen(guides_.eyes)});
    const bool all_seen = !guides_.eyes.empty() && reasoning.sensor_points == result_.rows;
    OrientedNormals oriented = all_seen ? OrientedNormals() : orient_without_sensors(reasoning);
    if (guides_.eyes.empty()) return oriented;
    stage("sensors", [&] {
      Buffer<float> certainty = std::move(oriented.certainty);
      oriented = apply_hard_constraint<B>(surface_, votes_, facing_sensors<B>(surface_, guides_.eyes),
                                          all_seen ? nullptr : &oriented, progress_);
      oriented.certainty = std::move(certainty);
    });
    return oriented;
  }

  OrientedNormals orient_without_sensors(Reasoning& reasoning) {
    AutomaticOrientation automatic(surface_, votes_, guides_, up(), progress_);
    OrientedNormals oriented = automatic.orient(options_.seen_from, reasoning);
    const bool may_ask = tables_ == Tables::keep && options_.seen_from == SeenFrom::unknown &&
                         options_.pins.empty() && guides_.eyes.empty() && guides_.stations.empty() &&
                         !guides_.viewpoint;
    if (!reasoning.doubtful || !may_ask) return oriented;
    const Walls walls = votes_.walls;
    for (const SeenFrom word : {SeenFrom::inside, SeenFrom::outside}) {
      Reasoning unused;
      const OrientedNormals other = automatic.orient(word, unused);
      stage("answers", [&] {
        const auto objectors = find_objectors<B>(surface_, votes_, signs_of<B>(surface_, other.planes));
        answers_.at(answer_index(word)) = signed_by_agreement<B>(
            rate_signs<B>(surface_, votes_, other, objectors), other.planes, oriented.planes);
      });
    }
    automatic.cast(walls);
    return oriented;
  }

  [[nodiscard]] Buffer<float> facing_guide() const {
    if (options_.orientation == Orientation::viewpoint) return facing_sensors<B>(surface_, guides_.eyes);
    if (options_.orientation == Orientation::up) return facing_up<B>(surface_, up().value_or(Vec3{0, 0, 1}));
    return facing_normals<B>(surface_, guides_.normals, progress_);
  }

  const Helpers* helpers_;
  Tables tables_;
  const gpu::Buffer<Vec3>& positions_;
  const NormalsOptions& options_;
  const Guides& guides_;
  Progress& progress_;
  gpu::Device& device_;
  NormalsResult result_;
  std::unique_ptr<Site> site_;  ///< This and the next are null without helpers.
  std::unique_ptr<PartedStages> parted_;
  std::optional<Neighbours> more_voters_;  ///< Where k gives too few.
  Surface surface_;
  Votes votes_;
  Forest forest_;
  std::array<Buffer<float>, 2> answers_;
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

void require_valid(const gpu::Buffer<Vec3>& positions, const NormalsOptions& options, const Guides& guides) {
  validate(options);
  if (positions.device() == nullptr) throw Error("the positions are on no device");
  if (positions.size() > most_points) throw Error("the cloud has more than " + counted(most_points, "point"));
  require_guides(options, guides, positions.size());
  require_pinned_rows(options, positions);
}

NormalsResult compute_whole(const gpu::Buffer<Vec3>& positions, const NormalsOptions& options, Tables tables,
                            Progress& progress, const Guides& guides) {
  require_valid(positions, options, guides);
  return gpu::dispatch(*positions.device(), [&]<gpu::Backend B> {
    return NormalsJob<B>(positions, options, guides, progress, tables).run();
  });
}

bool fits_whole(const gpu::Crew& crew, std::size_t points, const NormalsOptions& options, Tables tables) {
  const std::size_t afterwards = tables == Tables::keep ? 80 * points : 0;  // to make a model
  return crew.size() == 1 && normals_memory(points, options) + afterwards <= crew.room();
}

Buffer<Vec3> upload_for_job(Device& device, std::span<const Vec3> positions, const NormalsOptions& options,
                            Progress& progress) {
  device.require_memory(normals_memory(positions.size(), options));
  return progress.stage("upload", [&] { return Buffer<Vec3>::to_read(device, positions, progress); });
}

}  // namespace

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
  return compute_normals(upload_for_job(device, positions, options, progress), options, progress, guides);
}

NormalsResult compute_normals(const gpu::Crew& crew, std::span<const Vec3> positions,
                              const NormalsOptions& options, Tables tables, Progress& progress,
                              const Guides& guides) {
  if (fits_whole(crew, positions.size(), options, tables))
    return compute_whole(upload_for_job(crew.device(0), positions, options, progress), options, tables,
                         progress, guides);
  const Helpers helpers{crew, room_for_parts(crew, positions.size(), options, tables)};
  const auto on_host = progress.stage("upload", [&] {
    for (std::size_t worker = 0; worker < crew.size(); ++worker) crew.device(worker).expect_long_copies();
    return gpu::Buffer<Vec3>::to_read(*gpu::open_device(BackendChoice::cpu), positions, progress);
  });
  require_valid(on_host, options, guides);
  return NormalsJob<Backend::cpu>(on_host, options, guides, progress, tables, &helpers).run();
}

NormalsResult compute_resident_normals(const gpu::Crew& crew, const gpu::Buffer<Vec3>& positions,
                                       const NormalsOptions& options, Tables tables, Progress& progress,
                                       const Guides& guides) {
  Device& device = crew.device(0);
  if (!positions.is_within_reach_of(device) || !fits_whole(crew, positions.size(), options, tables))
    return compute_normals(crew, positions.download(), options, tables, progress, guides);
  return compute_whole(positions.lent_to(device), options, tables, progress, guides);
}

}  // namespace urchin::cloud
