#include <algorithm>

#include "app/python/native/job.hpp"
#include "core/error.hpp"
#include "gpu/hash/hasher.hpp"
#include "gpu/hash/search.hpp"

namespace urchin::python {
namespace {

using Bytes = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Found = std::tuple<NumPyArray<std::int64_t>, NumPyArray<std::uint32_t>, NumPyArray<double>>;

/// The file `name`, or the `contents` of such a file.
hash::VectorSet read_vectors(const std::filesystem::path& name, const std::optional<Bytes>& contents,
                             Job& job) {
  std::vector<hash::VectorSet> read;
  job.run([&](Progress& progress) {
    if (!contents) {
      read.emplace_back(name, progress, job.notes);
      return;
    }
    read.emplace_back(
        name, std::string_view(reinterpret_cast<const char*>(contents->data()), contents->size()), job.notes);
    static_cast<void>(read.back().read(0, read.back().size()));  // which checks the values
  });
  return read.at(0);
}

void describe(const hash::Index& index, Job& job) {
  const hash::Balance balance = hash::balance_of(index.codes);
  std::ranges::copy(balance.notes, std::back_inserter(job.notes));
  const bool is_seeded = index.planes.kind != hash::PlaneKind::own;
  job.summary.update({{"vectors", index.codes.size()},
                      {"dimensions", index.planes.dimensions()},
                      {"planes", name_of(index.planes.kind).word},
                      {"seed", is_seeded ? project::Json(index.planes.seed) : project::Json()},
                      {"metric", name_of(index.metric).word},
                      {"bits", index.words() * hash::plane_count},
                      {"lopsided_bits", lopsided_bits(index)}});
}

hash::Index make_index(const hash::VectorSet& base, const std::filesystem::path& planes, std::uint64_t seed,
                       const std::string& metric, const std::string& bits, Job& job) {
  hash::PlaneOptions options{.seed = seed};
  options.set_source(planes.string());
  parameters_of(options).at(0).parse(metric);
  parameters_of(options).at(1).parse(bits);
  hash::Index index;
  job.run([&](Progress& progress) {
    hash::Index made =
        progress.stage("planes", [&] { return blank_index(base, options, progress, job.notes); });
    index = progress.stage("hash", [&] { return fill_index(job.crew(), base, std::move(made), progress); });
    describe(index, job);
  });
  return index;
}

hash::Index load_index(const std::filesystem::path& path, const hash::VectorSet& base, Job& job) {
  hash::Index index;
  job.run([&](Progress& progress) {
    index = hash::read_index(path, progress);
    about_file(path, [&] { require_base(index, base, progress); });
    describe(index, job);
  });
  return index;
}

void save_index(const hash::Index& index, const std::filesystem::path& path, const hash::VectorSet& base,
                Job& job) {
  job.run([&](Progress& progress) {
    require_apart(path, base.path());
    OutputFile file(path);
    write_index(file, index);
    commit_together({&file}, progress);
  });
}

/// `texts` are k, rerank and shortlist. Rows, Hamming distances and distances come back, query by query.
Found search_index(const hash::Index& index, const hash::VectorSet& base, const hash::VectorSet& queries,
                   const std::vector<std::string>& texts, Job& job) {
  hash::SearchOptions options;
  const std::vector<Parameter> parameters = parameters_of(options);
  for (std::size_t place = 0; place < parameters.size(); ++place) parameters[place].parse(texts.at(place));
  options.check();
  RawVector<std::int64_t> rows;
  RawVector<std::uint32_t> hamming;
  RawVector<double> distances;
  job.run([&](Progress& progress) {
    require_comparable(base, queries);
    const hash::Matches matches =
        progress.stage("search", [&] { return search(job.crew(), index, base, queries, options, progress); });
    for (const hash::Match& match : matches.all) {
      rows.push_back(match.hit.row);
      hamming.push_back(match.hit.hamming);
      distances.push_back(match.distance);
    }
    if (matches.found < matches.k)
      job.notes.emplace_back("The base has fewer than k vectors, so the lists are shorter.");
    const std::size_t shortlist = std::min(options.shortlisted(), base.size());
    job.summary.update({{"queries", queries.size()},
                        {"k", options.k},
                        {"rerank", std::min(static_cast<std::size_t>(options.rerank), shortlist)},
                        {"shortlist", shortlist}});
  });
  return {array_of(std::move(rows)), array_of(std::move(hamming)), array_of(std::move(distances))};
}

}  // namespace

void bind_hashing(nb::module_& module) {
  nb::class_<hash::VectorSet>(module, "Vectors")
      .def_static("read", &read_vectors, nb::arg("name"), nb::arg("contents").none(), nb::arg("job"));
  nb::class_<hash::Index>(module, "Index")
      .def_static("make", &make_index)
      .def_static("load", &load_index)
      .def("save", &save_index)
      .def("search", &search_index)
      .def("codes", [](const hash::Index& index) { return array_of(whole_codes(index)); });
}

}  // namespace urchin::python
