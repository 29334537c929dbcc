#include <algorithm>

#include "app/python/native/arrays.hpp"
#include "gpu/nearest/nearest.hpp"

namespace urchin::python {
namespace {

nearest::PointSet set_in(const SourceArray& array, const Job& job, const Progress& progress) {
  std::vector<std::string> names(array.shape(1));
  for (std::size_t axis = 0; axis < names.size(); ++axis) names[axis] = "column" + std::to_string(axis + 1);
  Table table{.name = "vertex", .rows = array.shape(0)};
  for (const project::Column& column : columns_of(array, names, job))
    table.fields.push_back(column.field(progress));
  return nearest::set_of(std::move(table));
}

std::pair<NumPyArray<std::uint32_t>, NumPyArray<double>> find_neighbours(const SourceArray& reference,
                                                                         const SourceArray& query,
                                                                         const std::string& k,
                                                                         const std::string& precision,
                                                                         Job& job) {
  nearest::Options options;
  for (const Parameter& parameter : parameters_of(options))
    parameter.parse(parameter.flag == "k" ? k : precision);
  nearest::Matches matches;
  job.run([&](Progress& progress) {
    matches = find_nearest(job.crew(), set_in(reference, job, progress), set_in(query, job, progress),
                           options, progress, job.notes);
    job.summary.update({{"reference_points", reference.shape(0)},
                        {"query_points", query.shape(0)},
                        {"dimensions", query.shape(1)},
                        {"k", options.k},
                        {"precision", precision},
                        {"parts", matches.parts}});
  });
  return {array_of(std::move(matches.rows)), array_of(std::move(matches.distances))};
}

}  // namespace

void bind_neighbours(nb::module_& module) {
  module.attr("most_dimensions") = nearest::most_dimensions;
  module.def("find_neighbours", &find_neighbours);
}

}  // namespace urchin::python
