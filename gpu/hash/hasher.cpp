#include "gpu/hash/hasher.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/hash/kernels.hpp"

namespace urchin::hash {
namespace {

std::vector<double> by_dimension(const Planes& planes) {
  std::vector<double> across(planes.normals.size());
  for (std::size_t index = 0; index < across.size(); ++index)
    across[index] = planes.normal(index % plane_count)[index / plane_count];
  return across;
}

}  // namespace

Hasher::Hasher(Device& device, const Planes& planes)
    : arrays_{planes.dimensions(), Buffer<double>::upload(device, planes.normals),
              Buffer<double>::upload(device, by_dimension(planes)),
              Buffer<double>::upload(device, planes.thresholds)} {
  gpu::dispatch(device, [&]<gpu::Backend B> {
    if constexpr (B == gpu::Backend::cuda) {
      arrays_.float_operands = Buffer<std::uint8_t>::upload(device, float_operands(planes));
      if (planes.dimensions() == tuned_dimensions)
        arrays_.operands = Buffer<std::uint32_t>::upload(device, tensor_operands(planes));
    }
  });
}

template <class T>
Buffer<Code> Hasher::codes_of(const Buffer<T>& values) const {
  Buffer<Code> codes(*arrays_.normals.device(), values.size() / arrays_.dimensions);
  if (codes.empty()) return codes;
  gpu::dispatch(*codes.device(), [&]<gpu::Backend B> {
    if constexpr (B == gpu::Backend::cuda) {
      hash_on_cuda(arrays_, values.data(), codes);
    } else {
      hash_on_cpu(arrays_, values.data(), {codes.data(), codes.size()});
    }
  });
  return codes;
}

template Buffer<Code> Hasher::codes_of(const Buffer<std::uint8_t>&) const;
template Buffer<Code> Hasher::codes_of(const Buffer<float>&) const;
template Buffer<Code> Hasher::codes_of(const Buffer<double>&) const;

void Hasher::hash(const Vectors& vectors, std::span<Code> codes) const {
  if (vectors.dimensions != arrays_.dimensions || codes.size() != vectors.size())
    throw Error("the vectors do not suit the planes, or there is not one code for each");
  const auto hash_values = [&]<class T>(const RawVector<T>& values) {
    codes_of(Buffer<T>::upload(*arrays_.normals.device(), values)).download_to(codes.data(), Progress());
  };
  std::visit(hash_values, vectors.values);
}

Index fill_index(const gpu::Crew& crew, const VectorSet& base, Index blank, const Progress& progress) {
  constexpr std::size_t operand_bytes = std::size_t{48} << 10U;
  Index index = std::move(blank);
  const std::size_t words = index.words();
  const std::size_t fixed = words * (index.planes.normals.size() * (2 * sizeof(double) + 2) + operand_bytes);
  const std::size_t each =
      (index.metric == Metric::cosine ? base.dimensions() * sizeof(float) : base.vector_bytes()) +
      sizeof(Code);
  const std::size_t room = crew.room();
  if (room < fixed + each) crew.refuse("hashing", fixed + each);
  const std::size_t batch = std::min(room - fixed, gpu::transfer_piece_bytes) / each;
  require_host_memory(base.size(), words * sizeof(Code) + sizeof(float),
                      "the codes of " + counted(base.size(), "vector"));

  for (std::size_t word = 0; word < words; ++word) index.codes_of(word).resize(base.size());
  index.lengths.resize(index.centre.empty() ? 0 : base.size());
  std::vector<Hasher> hashers;
  hashers.reserve(crew.size() * words);
  for (std::size_t place = 0; place < crew.size() * words; ++place)
    hashers.emplace_back(crew.device(place / words), index.planes_of(place % words));
  std::atomic<std::uint64_t> fingerprint = 0;
  const auto hash_batch = [&](const gpu::Worker& worker, std::size_t task) {
    const std::size_t first = task * batch;
    Vectors vectors = base.read(first, std::min(batch, base.size() - first));
    fingerprint += fingerprint_of(vectors, first);
    if (index.metric == Metric::cosine) vectors = directions_of(vectors);
    if (!index.centre.empty())
      measure_lengths(vectors, index.centre, std::span(index.lengths).subspan(first, vectors.size()));
    const auto hash_values = [&]<class T>(const RawVector<T>& values) {
      const auto resident = Buffer<T>::to_read(worker.device, values);
      for (std::size_t word = 0; word < words; ++word)
        hashers[worker.index * words + word].codes_of(resident).download_to(&index.codes_of(word)[first],
                                                                            worker.progress);
    };
    std::visit(hash_values, vectors.values);
  };
  if (base.dimensions() != index.planes.dimensions()) throw Error("the vectors do not suit the planes");
  crew.share((base.size() + batch - 1) / batch, progress, gpu::Report::progress, hash_batch);
  index.fingerprint = fingerprint;
  return index;
}

Index build_index(const gpu::Crew& crew, const VectorSet& base, Planes planes, const Progress& progress) {
  return fill_index(crew, base, {std::move(planes)}, progress);
}

}  // namespace urchin::hash
