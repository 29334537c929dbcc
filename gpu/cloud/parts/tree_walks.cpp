#include "gpu/cloud/parts/tree_walks.hpp"

#include <algorithm>
#include <optional>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "gpu/cloud/parts/excerpt.hpp"

namespace urchin::cloud {
namespace {

/// Equal runs of slots. How large an excerpt and its lists will be shows only when they are made, so a
/// worker that runs out of memory has the runs halved.
class Runs {
 public:
  Runs(Site& site, std::size_t slots) : site_(site), slots_(slots), kind_(site.new_kind()) {
    constexpr std::size_t usual_bytes_per_slot = 300;
    const std::size_t workers = site.crew().size();
    count_ = std::min((slots * usual_bytes_per_slot / site.room() / workers + 1) * workers, leaves());
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Shelf::Label label(std::size_t index) const { return {kind_, index}; }

  /// Calls `work(worker, index, run)`, which must give the same result if it is called again. `prepare`
  /// is called before each attempt.
  template <class Prepare, class Work>
  void share(const Prepare& prepare, const Work& work) {
    while (true) {
      try {
        prepare();
        site_.crew().share(count_, site_.progress(), gpu::Report::nothing,
                           [&](const gpu::Worker& worker, std::size_t index) {
                             work(worker, index, even_run(slots_, index, count_));
                           });
        return;
      } catch (const OutOfMemory&) {
        if (count_ == leaves()) throw;
        count_ = std::min(2 * count_, leaves());
        kind_ = site_.new_kind();
      }
    }
  }

 private:
  [[nodiscard]] std::size_t leaves() const { return (slots_ + leaf_size - 1) / leaf_size; }

  Site& site_;
  std::size_t slots_;
  std::size_t kind_;
  std::size_t count_ = 0;
};

/// An excerpt of a tree for plane fits, on a worker's device.
class IndexExcerpt {
 public:
  /// `ball_of(slot)` is where the fit for each slot of `run` is made.
  template <class BallOf>
  IndexExcerpt(Device& device, const BallArrays& whole, Slots run, const BallOf& ball_of)
      : whole_(whole.tree),
        excerpt_(whole_, run, Walk::fit, balls_of(run, ball_of)),
        pages_(excerpt_.page_table(device)),
        balls_(gather(whole_.balls)),
        masses_(gather(whole_.masses)),
        spreads_(excerpt_.gather(device, whole.spreads, whole_.entry_of(0))) {}

  template <class T>
  [[nodiscard]] Buffer<T> gather(const T* by_entry) const {
    return excerpt_.gather(*pages_.device(), by_entry, whole_.entries());
  }

  [[nodiscard]] BallArrays arrays() const {
    return {{{whole_.first_leaf, whole_.count}, balls_.data(), masses_.data(), pages_.data()},
            spreads_.data()};
  }

 private:
  template <class BallOf>
  static RawVector<Ball> balls_of(Slots run, const BallOf& ball_of) {
    RawVector<Ball> balls(run.count);
    tbb::parallel_for(0U, run.count, [&](std::uint32_t index) { balls[index] = ball_of(run.first + index); });
    return balls;
  }

  ClusterArrays whole_;
  Excerpt excerpt_;
  Buffer<std::uint32_t> pages_;
  Buffer<Ball> balls_;
  Buffer<float> masses_;
  Buffer<Spread> spreads_;
};

/// Calls `work(worker, part)` for runs of the cloud, as parts without a halo.
template <class Work>
void fit_by_runs(Site& site, const Work& work) {
  Runs(site, site.points().size())
      .share([] {},
             [&](const gpu::Worker& worker, std::size_t /*index*/, Slots run) {
               site.shelf_of(worker).clear();
               work(worker, Portion(run, {}));
             });
}

class SumsByRuns final : public DividedSums {
 public:
  SumsByRuns(Site& site, const ClusterArrays& tree, std::span<const Ball> targets)
      : site_(site), tree_(tree), targets_(targets), runs_(site, targets.size()) {}

  void sum(const Buffer<Source>& sources, float widening, Buffer<Reading>& readings) override {
    sum_into(sources, widening, readings);
  }
  void sum(const Buffer<Source>& sources, float widening, Buffer<Vec3>& pulls) override {
    sum_into(sources, widening, pulls);
  }

 private:
  /// What a worker keeps from one sum to the next.
  struct Listed {
    Buffer<Ball> balls;
    Buffer<Ball> targets;
    Interactions lists;
  };

  /// Sources and targets are in the same order, though there may be fewer sources.
  [[nodiscard]] Excerpt excerpt_for(Slots run) const {
    const auto source_at = [&](std::size_t target) {
      return static_cast<std::uint32_t>(target * tree_.count / targets_.size());
    };
    const Slots near{source_at(run.first), source_at(run.end()) - source_at(run.first)};
    return {tree_, near, Walk::field, targets_.subspan(run.first, run.count)};
  }

  [[nodiscard]] Listed list(const gpu::Worker& worker, const Excerpt& excerpt, Slots run) const {
    Device& device = worker.device;
    Listed listed{excerpt.gather(device, tree_.balls, tree_.entries()),
                  upload_runs(device, targets_.data(), {&run, 1}),
                  {}};
    const Buffer<std::uint32_t> pages = excerpt.page_table(device);
    const ClusterArrays tree{{tree_.first_leaf, tree_.count}, listed.balls.data(), nullptr, pages.data()};
    listed.lists = URCHIN_DISPATCH(device, list_interactions, tree, listed.targets, worker.progress);
    return listed;
  }

  template <class Result>
  void sum_into(const Buffer<Source>& sources, float widening, Buffer<Result>& results) {
    const auto prepare = [&] {
      if (excerpts_.size() != runs_.count()) excerpts_.assign(runs_.count(), std::nullopt);
    };
    runs_.share(prepare, [&](const gpu::Worker& worker, std::size_t index, Slots run) {
      std::optional<Excerpt>& known = excerpts_[index];
      const Excerpt& excerpt = known ? *known : known.emplace(excerpt_for(run));
      const Listed& listed =
          site_.shelf_of(worker).take(runs_.label(index), [&] { return list(worker, excerpt, run); });
      const Buffer<Source> moments = excerpt.gather(worker.device, sources.data(), tree_.entries());
      const FieldTerms terms{listed.balls.data(), moments.data(), &listed.targets, &listed.lists, widening};
      const auto sum = [&]<Backend B> { return sum_field<B, Result>(terms, worker.progress); };
      Portion(run, {}).scatter(gpu::dispatch(worker.device, sum), results);
    });
  }

  Site& site_;
  ClusterArrays tree_;
  std::span<const Ball> targets_;
  Runs runs_;
  std::vector<std::optional<Excerpt>> excerpts_;  ///< By run.
};

}  // namespace

Buffer<Sheet> find_middles_by_runs(Site& site, const Buffer<float>& radii, const BallArrays& index) {
  const Point* points = site.points().data();
  Buffer<Sheet> sheets(site.host(), radii.size());
  fit_by_runs(site, [&](const gpu::Worker& worker, const Portion& part) {
    Device& device = worker.device;
    const IndexExcerpt excerpt(device, index, part.own(), [&](std::uint32_t slot) {
      return Ball{points[slot].position, radii.data()[slot]};
    });
    part.scatter(URCHIN_DISPATCH(device, find_middles, part.gather(device, site.points()),
                                 part.gather(device, radii), excerpt.arrays(), worker.progress),
                 sheets);
  });
  return sheets;
}

NoisyFit refit_noisy_by_runs(Site& site, Buffer<Sheet>& sheets, const BallArrays& index,
                             const Buffer<Vec3>& steps) {
  NoisyFit whole{{site.host(), sheets.size()}, {site.host(), sheets.size()}};
  Buffer<Sheet> refitted(site.host(), sheets.size());  // a second attempt must find the old ones
  fit_by_runs(site, [&](const gpu::Worker& worker, const Portion& part) {
    Device& device = worker.device;
    const IndexExcerpt excerpt(device, index, part.own(), [&](std::uint32_t slot) {
      return Ball{sheets.data()[slot].position, sheets.data()[slot].radius};
    });
    Buffer<Sheet> local = part.gather(device, sheets);
    const NoisyFit fit = URCHIN_DISPATCH(device, refit_noisy, part.gather(device, site.points()), local,
                                         excerpt.arrays(), excerpt.gather(steps.data()), worker.progress);
    part.scatter(local, refitted);
    part.scatter(fit.planes, whole.planes);
    part.scatter(fit.heights, whole.heights);
  });
  sheets = std::move(refitted);
  return whole;
}

std::unique_ptr<DividedSums> field_sums_by_runs(Site& site, const ClusterArrays& tree,
                                                std::span<const Ball> targets) {
  return std::make_unique<SumsByRuns>(site, tree, targets);
}

}  // namespace urchin::cloud
