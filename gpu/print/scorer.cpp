#include "gpu/print/scorer.hpp"

#include <algorithm>
#include <numeric>

#include <tbb/parallel_for.h>

#include "gpu/print/best_fit.hpp"

namespace urchin::print {

Scorer::Scorer(gpu::Device& device, const Font& font, const Progress& progress)
    : runs_(runs_of(font)),
      bank_(device, templates_of(font), progress),
      device_runs_(gpu::Buffer<Run>::upload(device, runs_)) {
  std::vector<std::uint32_t> order(runs_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [this](std::uint32_t run) { return runs_[run].glyph; });
  std::vector<std::uint32_t> starts(font.glyphs.size() + 1);
  for (const Run& run : runs_) ++starts[run.glyph + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  by_glyph_ = gpu::Buffer<std::uint32_t>::upload(device, order);
  glyph_starts_ = gpu::Buffer<std::uint32_t>::upload(device, starts);
}

gpu::Buffer<RunKey> Scorer::best_of_runs(const Strip& strip, const Progress& progress) const {
  return bank_.best_of_runs(DeviceStrip(bank_.device(), strip), progress);
}

gpu::Buffer<Fit> Scorer::best_of_glyphs(const Strip& strip, const gpu::Buffer<RunKey>& keys) const {
  gpu::Device& device = bank_.device();
  const auto background = gpu::Buffer<double>::upload(device, background_sums(strip));
  gpu::Buffer<Fit> fits(device, (glyph_starts_.size() - 1) * strip.size());
  const BestFit work{device_runs_.data(), by_glyph_.data(), glyph_starts_.data(), keys.data(),
                     background.data(),   strip.size(),     fits.data()};
  if (fits.empty()) return fits;
  gpu::dispatch(device, [&]<gpu::Backend B> {
    if constexpr (B == gpu::Backend::cuda) {
      run_on_cuda(device, work, fits.size());
    } else {
      tbb::parallel_for(std::size_t{0}, fits.size(), work);
    }
  });
  return fits;
}

}  // namespace urchin::print
