#include "core/print/font/glyph_model.hpp"

#include <cmath>
#include <numeric>

#include <tbb/parallel_for.h>

#include "core/memory.hpp"

namespace urchin::print {
namespace {

/// z at offset 0.
Image<double> template_logits(const Form& form, int width, int exposure) {
  const auto which = static_cast<std::size_t>(exposure);
  if (form.is_space) return {width, strip_rows, std::log(space_ink.at(which) / (1 - space_ink.at(which)))};
  Image<double> logits(width, strip_rows, 0);
  for (int column = 0; column < width; ++column) {
    const auto& weights = column_weights(width)[static_cast<std::size_t>(column)];
    for (int row = 0; row < strip_rows; ++row) {
      double sum = 0;
      for (std::size_t source = 0; source < weights.size(); ++source)
        sum += weights[source] * form.logits[source * strip_rows + static_cast<std::size_t>(row)];
      logits(column, row) = exposure_gains.at(which) * sum;
    }
  }
  return logits;
}

int source_row(int row, int offset) { return std::clamp(row + offset, 0, strip_rows - 1); }

/// ln p for p = 1 / (1 + exp(-z)), and ln(1 - p) for -z.
float log_probability(double logit) {
  return static_cast<float>(std::min(logit, 0.0) - std::log1p(std::exp(-std::abs(logit))));
}

void write_run(const Image<double>& logits, double sign, float* target) {
  Image<float> logs(logits.width, strip_rows, 0);
  std::ranges::transform(logits.pixels, logs.pixels.begin(),
                         [sign](double logit) { return log_probability(sign * logit); });
  for (int offset = -largest_offset; offset <= largest_offset; ++offset) {
    for (int column = 0; column < logits.width; ++column) {
      for (int row = 0; row < strip_rows; ++row) *target++ = logs(column, source_row(row, offset));
    }
  }
}

}  // namespace

const std::vector<std::array<double, widest_template>>& column_weights(int width) {
  static const auto all = [] {
    std::array<std::vector<std::array<double, widest_template>>, widest_template> tables;
    for (std::size_t columns = 1; columns <= tables.size(); ++columns) {
      const double ratio = widest_template / static_cast<double>(columns);
      for (std::size_t column = 0; column < columns; ++column) {
        auto& weights = tables[columns - 1].emplace_back();
        for (std::size_t source = 0; source < weights.size(); ++source) {
          const double distance =
              static_cast<double>(source) + 0.5 - ratio * (static_cast<double>(column) + 0.5);
          weights[source] = std::exp(-distance * distance / (2 * 1.5 * ratio));
        }
        const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
        for (double& weight : weights) weight /= sum;
      }
    }
    return tables;
  }();
  return all.at(static_cast<std::size_t>(width - 1));
}

std::vector<WidthPrior> widths_of(const Form& form) {
  const double variance = std::max(form.width_variance, least_width_variance);
  std::vector<WidthPrior> widths;
  double sum = 0;
  for (int width = 1; width <= widest_template; ++width) {
    const double squared = form.is_space ? 0 : std::pow(width - form.width_mean, 2) / variance;
    if (squared >= 2.5 * 2.5) continue;
    widths.push_back({width, -squared / 2});
    sum += std::exp(-squared / 2);
  }
  for (WidthPrior& prior : widths) prior.log_probability -= std::log(sum);
  if (widths.empty())
    widths.push_back({std::clamp(static_cast<int>(std::lround(form.width_mean)), 1, widest_template), 0});
  return widths;
}

Image<float> ink_probabilities(const Form& form, int width, int exposure, int offset) {
  const Image<double> logits = template_logits(form, width, exposure);
  Image<float> probabilities(width, strip_rows, 0);
  for (int row = 0; row < strip_rows; ++row) {
    for (int column = 0; column < width; ++column)
      probabilities(column, row) = std::exp(log_probability(logits(column, source_row(row, offset))));
  }
  return probabilities;
}

std::vector<Run> runs_of(const Font& font) {
  std::vector<Run> runs;
  for (std::uint32_t glyph = 0; glyph < font.glyphs.size(); ++glyph) {
    const std::vector<Form>& forms = font.glyphs[glyph].forms;
    for (std::size_t form = 0; form < forms.size(); ++form) {
      const double share = static_cast<double>(forms[form].samples + 1) /
                           static_cast<double>(font.glyphs[glyph].samples() + forms.size());
      for (const WidthPrior& prior : widths_of(forms[form])) {
        for (std::uint8_t exposure = 0; exposure < exposure_count; ++exposure)
          runs.push_back({glyph, static_cast<std::uint8_t>(prior.width), static_cast<std::uint8_t>(form),
                          exposure, static_cast<float>(prior.log_probability + std::log(share))});
      }
    }
  }
  std::ranges::stable_sort(runs, {}, &Run::width);
  return runs;
}

Templates templates_of(const Font& font) {
  const std::vector<Run> runs = runs_of(font);
  std::vector<std::size_t> starts;
  std::array<std::size_t, widest_template + 1> sizes{};
  for (const Run& run : runs) {
    starts.push_back(sizes.at(run.width));
    sizes.at(run.width) += std::size_t{offset_count} * strip_rows * run.width;
  }
  // Two planes here, and two more as they are put on a device.
  require_host_memory(std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}), 4 * sizeof(float),
                      "the font's templates");
  Templates templates;
  for (int width = 1; width <= widest_template; ++width) {
    templates.of(width).white.resize(sizes.at(static_cast<std::size_t>(width)));
    templates.of(width).black.resize(sizes.at(static_cast<std::size_t>(width)));
  }
  tbb::parallel_for(std::size_t{0}, runs.size(), [&](std::size_t index) {
    const Run& run = runs[index];
    const Image<double> logits =
        template_logits(font.glyphs[run.glyph].forms[run.form], run.width, run.exposure);
    write_run(logits, -1, &templates.of(run.width).white[starts[index]]);
    write_run(logits, 1, &templates.of(run.width).black[starts[index]]);
  });
  return templates;
}

}  // namespace urchin::print
