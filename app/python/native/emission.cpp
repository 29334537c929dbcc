#include <algorithm>

#include "app/python/native/job.hpp"
#include "gpu/print/bank.hpp"

namespace urchin::python {
namespace {

using Words = nb::ndarray<const std::uint32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Logarithms = nb::ndarray<const float, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// The line has a word for each column in each plane. The templates are the white and the black plane of each
/// width in turn. The scores lie as `Bank::scores` has them.
NumPyArray<float> emission_scores(const Words& white, const Words& black,
                                  const std::vector<std::pair<Logarithms, Logarithms>>& widths, Job& job) {
  RawVector<float> scores;
  job.run([&](Progress& progress) {
    print::require_strip_length(white.size());
    print::Strip strip(std::min(white.size(), black.size()));
    for (std::size_t column = 0; column < strip.size(); ++column)
      strip[column] = {white(column), black(column)};
    print::Templates templates;
    for (std::size_t index = 0; index < widths.size(); ++index) {
      const auto& [paper, ink] = widths[index];
      templates.groups.at(index) = {{paper.data(), paper.data() + paper.size()},
                                    {ink.data(), ink.data() + ink.size()}};
    }
    gpu::Device& device = job.crew().device(0);
    scores = progress.stage("scores", [&] {
      return print::Bank(device, templates, progress)
          .scores(print::DeviceStrip(device, strip), progress)
          .download();
    });
  });
  return array_of(std::move(scores));
}

}  // namespace

void bind_emission(nb::module_& module) {
  module.attr("strip_rows") = print::strip_rows;
  module.attr("widest_template") = print::widest_template;
  module.def("emission_scores", &emission_scores);
}

}  // namespace urchin::python
