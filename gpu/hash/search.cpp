// The n nearest codes lie in the n groups whose own nearest are nearest. So one pass over all codes keeps
// only each group's least distance, and a second looks into n groups. Neither depends on the order of the
// data.

#include "gpu/hash/search.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "core/hash/ranking.hpp"
#include "core/text.hpp"
#include "gpu/hash/kernels.hpp"

namespace urchin::hash {
namespace {

/// Some codes on the host, word by word.
struct CodeSpans {
  std::vector<std::span<const Code>> words;

  [[nodiscard]] static CodeSpans of(const Index& index) {
    CodeSpans all;
    for (std::size_t word = 0; word < index.words(); ++word) all.words.emplace_back(index.codes_of(word));
    return all;
  }

  [[nodiscard]] std::size_t size() const { return words.front().size(); }

  /// Up to `most`.
  [[nodiscard]] CodeSpans from(std::size_t first, std::size_t most) const {
    CodeSpans part;
    for (const auto word : words) part.words.push_back(word.subspan(first, std::min(most, size() - first)));
    return part;
  }

  [[nodiscard]] Buffer<Code> on(Device& device, const Progress& progress) const {
    if (words.size() == 1) return Buffer<Code>::upload(device, words.front(), progress);
    Buffer<Code> buffer(device, words.size() * size());
    for (std::size_t word = 0; word < words.size(); ++word) {
      progress.throw_if_cancelled();
      device.upload(buffer.data() + word * size(), words[word].data(), words[word].size_bytes());
    }
    return buffer;
  }
};

void require_enough(std::size_t codes, std::size_t count) {
  if (count < 1 || count > codes || codes > most_vectors)
    throw Error(std::format("the {} nearest of {} cannot be found", grouped(count), counted(codes, "code")));
}

/// Groups of about √(codes / count) give the two selections equal work.
Groups groups_for(const Code* codes, std::size_t code_count, std::size_t count, std::size_t words) {
  const auto shift = static_cast<std::uint32_t>(std::bit_width(code_count / count) - 1) / 2;
  return {codes, static_cast<std::uint32_t>(code_count), std::max(shift, least_group_shift),
          static_cast<std::uint32_t>(words)};
}

std::size_t bytes_for_a_query(const Groups& groups, std::size_t count) {
  const std::size_t longest =
      std::max<std::size_t>(groups.count(), std::min<std::size_t>(groups.count(), count) << groups.shift);
  return longest + selection_bytes(longest, groups.words) + 2 * count * sizeof(Hit);
}

Buffer<Hit> best_groups(const Groups& groups, const Buffer<Code>& queries, std::uint32_t count) {
  Device& device = *queries.device();
  const std::uint32_t row_words = (groups.count() + 7) / 8;
  Distances minima{Buffer<std::uint64_t>(device, queries.size() / groups.words * row_words), row_words,
                   groups.none()};
  gpu::dispatch(device, [&]<gpu::Backend B> {
    if constexpr (B == gpu::Backend::cuda) {
      find_minima_on_cuda(groups, queries, minima);
    } else {
      find_minima_on_cpu(groups, queries, minima);
    }
  });
  return URCHIN_DISPATCH(device, select_least, minima, count);
}

/// Makes each query's `kept` the best `count` of itself and `more`, whose rows count from `first_row`.
RawVector<Hit> merged(const RawVector<Hit>& kept, RawVector<Hit> more, std::size_t first_row,
                      std::size_t queries, std::size_t count) {
  if (kept.empty()) return more;
  for (Hit& hit : more) hit.row += static_cast<std::uint32_t>(first_row);
  const std::size_t old_each = kept.size() / queries;
  const std::size_t new_each = more.size() / queries;
  const std::size_t each = std::min(old_each + new_each, count);
  RawVector<Hit> best(queries * each);
  tbb::parallel_for(std::size_t{0}, queries, [&](std::size_t query) {
    std::vector<Hit> both(old_each + new_each);
    std::ranges::merge(std::span(kept).subspan(query * old_each, old_each),
                       std::span(more).subspan(query * new_each, new_each), both.begin());
    std::copy_n(both.begin(), each, &best[query * each]);
  });
  return best;
}

std::size_t room_in(const Device& device, std::size_t share) {
  return std::min(device.room(), share - std::min(share, device.bytes_in_use()));
}

RawVector<Hit> nearest_resident(const Buffer<Code>& codes, const CodeSpans& queries, std::size_t count,
                                const Progress& progress, std::size_t share) {
  const std::size_t words = queries.words.size();
  require_enough(codes.size() / words, count);
  Device& device = *codes.device();
  const Groups groups = groups_for(codes.data(), codes.size() / words, count, words);
  const std::size_t each = bytes_for_a_query(groups, count);
  // The CPU does best within its cache.
  const std::size_t worth_using = std::size_t{1} << (device.backend() == Backend::cuda ? 28U : 22U);
  const std::size_t batch =
      std::max<std::size_t>(std::min(std::max(worth_using, 32 * each), room_in(device, share)) / each, 1);
  const auto wanted = static_cast<std::uint32_t>(count);

  RawVector<Hit> hits(queries.size() * count);
  for (std::size_t first = 0; first < queries.size(); first += batch) {
    const Buffer<Code> own = queries.from(first, batch).on(device, progress);
    const Buffer<Hit> chosen = count < groups.count() ? best_groups(groups, own, wanted) : Buffer<Hit>();
    URCHIN_DISPATCH(device, select_members, groups, own, chosen, wanted)
        .download_to(&hits[first * count], progress);
  }
  tbb::parallel_for(std::size_t{0}, queries.size(), [&](std::size_t query) {
    std::ranges::sort(std::span(hits).subspan(query * count, count));
  });
  return hits;
}

RawVector<Hit> nearest_in_batches(Device& device, const CodeSpans& codes, const CodeSpans& queries,
                                  std::size_t count, const Progress& progress, std::size_t share) {
  const auto needs = [count, words = codes.words.size()](std::size_t size) {
    return size * words * sizeof(Code) +
           bytes_for_a_query(groups_for(nullptr, size, std::min(count, size), words), std::min(count, size));
  };
  require_enough(codes.size(), count);
  std::size_t batch = std::min(codes.size(), std::size_t{1} << 26U);
  for (const std::size_t room = room_in(device, share); batch > 1024 && needs(batch) > room / 4 * 3;)
    batch = (batch + 1) / 2;
  device.require_memory(needs(batch));

  RawVector<Hit> hits;
  for (std::size_t first = 0; first < codes.size() && queries.size() > 0; first += batch) {
    const CodeSpans own = codes.from(first, batch);
    hits = merged(
        hits,
        nearest_resident(own.on(device, progress), queries, std::min(count, own.size()), progress, share),
        first, queries.size(), count);
  }
  return hits;
}

}  // namespace

RawVector<Hit> nearest_codes(const Buffer<Code>& codes, std::span<const Code> queries, std::size_t count,
                             const Progress& progress, std::size_t share) {
  return nearest_resident(codes, {{queries}}, count, progress, share);
}

RawVector<Hit> nearest_codes(Device& device, std::span<const Code> codes, std::span<const Code> queries,
                             std::size_t count, const Progress& progress, std::size_t share) {
  return nearest_in_batches(device, {{codes}}, {{queries}}, count, progress, share);
}

Matches search(const gpu::Crew& crew, const Index& index, const VectorSet& base, const VectorSet& queries,
               const SearchOptions& options, const Progress& progress) {
  options.check();
  require_comparable(base, queries);
  if (index.codes.size() != base.size()) throw Error("the index was made from another base");
  Matches matches{static_cast<std::size_t>(options.k),
                  std::min(static_cast<std::size_t>(options.k), base.size())};
  require_host_memory(queries.size() * matches.found, sizeof(Match), "holding the matches");
  matches.all.resize(queries.size() * matches.found);
  const Index hashed = fill_index(crew, queries, index.blank_for_queries(), progress);
  const RawVector<Code> query_codes = whole_codes(hashed);
  const Ranker ranker(index, base, options);
  const std::size_t words = index.words();

  const std::size_t listed = std::min(options.shortlisted(), base.size());
  constexpr std::size_t most_hits = std::size_t{1} << 21U;
  const std::size_t batch = std::clamp<std::size_t>(
      most_hits / listed, 1, std::min<std::size_t>((queries.size() + crew.size() - 1) / crew.size(), 2048));
  // Codes that fit stay from one batch to the next.
  std::vector<Buffer<Code>> resident(crew.size());
  const std::size_t share = crew.room() + crew.device(0).bytes_in_use();
  const bool stay =
      crew.room() / 4 > base.size() * words * sizeof(Code) +
                            bytes_for_a_query(groups_for(nullptr, base.size(), listed, words), listed);
  crew.share((queries.size() + batch - 1) / batch, progress, gpu::Report::progress,
             [&](const gpu::Worker& worker, std::size_t task) {
               const std::size_t first = task * batch;
               const CodeSpans own = CodeSpans::of(hashed).from(first, batch);
               Buffer<Code>& codes = resident[worker.index];
               if (stay && codes.empty()) codes = CodeSpans::of(index).on(worker.device, worker.progress);
               const RawVector<Hit> shortlists =
                   stay ? nearest_resident(codes, own, listed, worker.progress, share)
                        : nearest_in_batches(worker.device, CodeSpans::of(index), own, listed,
                                             worker.progress, share);
               tbb::parallel_for(std::size_t{0}, own.size(), [&](std::size_t query) {
                 std::vector<double> vector(base.dimensions());
                 queries.read(first + query, vector);
                 ranker.rank(vector, std::span(query_codes).subspan((first + query) * words, words),
                             std::span(shortlists).subspan(query * listed, listed),
                             std::span(matches.all).subspan((first + query) * matches.found, matches.found));
               });
             });
  return matches;
}

}  // namespace urchin::hash
