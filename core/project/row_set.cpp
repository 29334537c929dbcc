#include "core/project/row_set.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <ranges>

#include <tbb/parallel_for.h>

#include "core/cloud/point_cloud.hpp"
#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin::project {
namespace {

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

template <class T>
Column column_of_numbers(ScalarType type, std::span<const T> numbers) {
  Field field = Field::unwritten("rows", type, numbers.size());
  std::memcpy(field.bytes.data(), numbers.data(), numbers.size_bytes());
  return Column(std::move(field));
}

template <class T>
std::vector<T> numbers_in(const Field& field) {
  std::vector<T> numbers(field.value_count());
  if (!numbers.empty()) std::memcpy(numbers.data(), field.bytes.data(), field.bytes.size());
  return numbers;
}

/// The bits of a word at which a run starts or has just ended.
std::uint64_t changes_in(std::span<const std::uint64_t> bits, std::size_t word) {
  const std::uint64_t own = word < bits.size() ? bits[word] : 0;
  return own ^ (own << 1U | (word > 0 ? bits[word - 1] >> 63U : 0));
}

void append_set_bits(std::vector<std::uint32_t>& rows, std::size_t word, std::uint64_t bits) {
  for (; bits != 0; bits &= bits - 1)
    rows.push_back(static_cast<std::uint32_t>(64 * word) +
                   static_cast<std::uint32_t>(std::countr_zero(bits)));
}

std::vector<std::uint32_t> bounds_of_runs(std::span<const std::uint64_t> bits) {
  std::vector<std::uint32_t> bounds;
  for (std::size_t word = 0; word <= bits.size(); ++word)
    append_set_bits(bounds, word, changes_in(bits, word));
  return bounds;
}

RowBits bits_of_runs(std::span<const std::uint32_t> bounds, std::size_t rows) {
  RowBits bits(words_for(rows));
  for (std::size_t run = 0; run < bounds.size(); run += 2) {
    const std::size_t first = bounds[run];
    const std::size_t last = bounds[run + 1] - 1;
    for (std::size_t word = first / 64; word <= last / 64; ++word) {
      const std::uint64_t from_first = word == first / 64 ? all_bits << (first % 64) : all_bits;
      bits[word] |= from_first & (word == last / 64 ? all_bits >> (63 - last % 64) : all_bits);
    }
  }
  return bits;
}

/// With the processor's own instruction where it has one, since an edit waits for this.
[[gnu::target_clones("popcnt", "default")]] std::size_t count_set_bits(std::span<const std::uint64_t> bits) {
  std::size_t count = 0;
  for (const std::uint64_t word : bits) count += static_cast<std::size_t>(__builtin_popcountll(word));
  return count;
}

/// A run takes two bounds, which is as much as one word of bits.
bool runs_are_smaller(std::size_t bounds, std::size_t end) { return bounds / 2 <= words_for(end); }

template <class Combine>
RowSet combined(const RowSet& a, const RowSet& b, Combine combine) {
  const std::size_t rows = std::max(a.end(), b.end());
  RowBits bits = a.bits(rows);
  std::ranges::transform(bits, b.bits(rows), bits.begin(), combine);
  return RowSet(bits);
}

}  // namespace

RowSet::RowSet(std::span<const std::uint64_t> bits) {
  while (!bits.empty() && bits.back() == 0) bits = bits.first(bits.size() - 1);
  if (bits.empty()) return;
  end_ = 64 * bits.size() - static_cast<std::size_t>(std::countl_zero(bits.back()));
  count_ = count_set_bits(bits);
  std::size_t bounds = 0;
  for (std::size_t word = 0; word <= bits.size() && runs_are_smaller(bounds, end_); ++word) {
    if (const std::uint64_t changes = changes_in(bits, word); changes != 0)
      bounds += static_cast<std::size_t>(std::popcount(changes));
  }
  stored_ = runs_are_smaller(bounds, end_)
                ? column_of_numbers<std::uint32_t>(ScalarType::uint32, bounds_of_runs(bits))
                : column_of_numbers(ScalarType::uint64, bits);
}

RowSet RowSet::of_runs(std::span<const std::uint32_t> bounds) {
  if (bounds.empty()) return {};
  if (!runs_are_smaller(bounds.size(), bounds.back())) return RowSet(bits_of_runs(bounds, bounds.back()));
  RowSet set;
  set.stored_ = column_of_numbers(ScalarType::uint32, bounds);
  set.end_ = bounds.back();
  for (std::size_t run = 0; run < bounds.size(); run += 2) set.count_ += bounds[run + 1] - bounds[run];
  return set;
}

bool RowSet::is_all() const { return count_ == cloud::most_points; }

RowSet RowSet::parse(std::string_view text) {
  if (trimmed(text) == "all") return of_runs(std::array{0U, std::uint32_t{cloud::most_points}});
  std::vector<std::pair<std::uint32_t, std::uint32_t>> runs;
  for (const auto piece : std::views::split(text, ',')) {
    const std::string_view range(piece.begin(), piece.end());
    const std::size_t dash = range.find('-');
    const auto first = parse_count(trimmed(range.substr(0, dash)));
    const auto last = dash == std::string_view::npos ? first : parse_count(trimmed(range.substr(dash + 1)));
    if (!first || !last || *last < *first || *last >= cloud::most_points)
      throw Error(excerpt(range) + " is not a row or a range of rows: count from 0, as in 0-99,150");
    runs.emplace_back(static_cast<std::uint32_t>(*first), static_cast<std::uint32_t>(*last + 1));
  }
  std::ranges::sort(runs);
  std::vector<std::uint32_t> bounds;
  for (const auto& [first, end] : runs) {
    if (bounds.empty() || first > bounds.back()) bounds.insert(bounds.end(), {first, end});
    bounds.back() = std::max(bounds.back(), end);
  }
  return of_runs(bounds);
}

RowSet RowSet::restore(const Column& column) {
  const Field& field = column.values();
  const bool is_bits =
      field.type == ScalarType::uint64 && field.value_count() <= words_for(cloud::most_points);
  const auto bounds =
      field.type == ScalarType::uint32 ? numbers_in<std::uint32_t>(field) : std::vector<std::uint32_t>(1);
  if (!is_bits &&
      (bounds.size() % 2 != 0 || std::ranges::adjacent_find(bounds, std::greater_equal()) != bounds.end()))
    throw Error("a set of rows is neither ascending runs nor bits");
  RowSet set = is_bits ? RowSet(numbers_in<std::uint64_t>(field)) : of_runs(bounds);
  if (set.stored_ && set.stored_->values() == field) set.stored_ = column;  // so that it stays shared
  return set;
}

std::vector<std::uint32_t> RowSet::run_bounds() const {
  if (!stored_) return {};
  const Field& field = stored_->values();
  return field.type == ScalarType::uint32 ? numbers_in<std::uint32_t>(field)
                                          : bounds_of_runs(numbers_in<std::uint64_t>(field));
}

std::span<const std::uint64_t> RowSet::leading_bits(RowBits& room) const {
  if (!stored_ || stored_->values().type == ScalarType::uint32)
    return room = bits_of_runs(run_bounds(), end_);
  const Field& field = stored_->values();
  return {reinterpret_cast<const std::uint64_t*>(field.bytes.data()), field.value_count()};
}

RowBits RowSet::bits(std::size_t rows) const {
  if (rows < end_) throw Error("there is no row " + std::to_string(end_ - 1) + " among " + grouped(rows));
  RowBits room;
  RowBits words(words_for(rows));
  std::ranges::copy(leading_bits(room), words.begin());
  return words;
}

std::vector<std::uint32_t> RowSet::rows() const {
  const RowBits words = bits(end_);
  std::vector<std::uint32_t> members;
  members.reserve(count_);
  for (std::size_t word = 0; word < words.size(); ++word) append_set_bits(members, word, words[word]);
  return members;
}

RowSet RowSet::those_where(const std::function<bool(std::size_t)>& test) const {
  RowBits words = bits(end_);
  tbb::parallel_for(std::size_t{0}, words.size(), [&](std::size_t word) {
    for (std::uint64_t left = words[word]; left != 0; left &= left - 1) {
      const auto bit = static_cast<std::size_t>(std::countr_zero(left));
      if (!test(64 * word + bit)) words[word] ^= std::uint64_t{1} << bit;
    }
  });
  return RowSet(words);
}

RowSet RowSet::complement(std::size_t rows) const {
  if (rows == 0) return {};
  return of_runs(std::array{0U, static_cast<std::uint32_t>(rows)}) - *this;
}

std::string RowSet::text() const {
  if (is_all()) return "all";
  const std::vector<std::uint32_t> bounds = run_bounds();
  std::string list;
  for (std::size_t run = 0; run < bounds.size(); run += 2) {
    list += (run > 0 ? "," : "") + std::to_string(bounds[run]);
    if (bounds[run + 1] - bounds[run] > 1) list += '-' + std::to_string(bounds[run + 1] - 1);
  }
  return list;
}

RowSet operator|(const RowSet& a, const RowSet& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return combined(a, b, std::bit_or());
}

RowSet operator&(const RowSet& a, const RowSet& b) {
  return a.empty() || b.empty() ? RowSet() : combined(a, b, std::bit_and());
}

RowSet operator^(const RowSet& a, const RowSet& b) {
  return a.empty() || b.empty() ? a | b : combined(a, b, std::bit_xor());
}

RowSet operator-(const RowSet& a, const RowSet& b) {
  if (a.empty() || b.empty()) return a;
  return combined(a, b, [](std::uint64_t kept, std::uint64_t taken) { return kept & ~taken; });
}

bool operator==(const RowSet& a, const RowSet& b) {
  if (a.count_ != b.count_ || a.end_ != b.end_) return false;
  if (!a.stored_ || !b.stored_ || a.stored_ == b.stored_) return true;
  return a.stored_->values() == b.stored_->values();
}

}  // namespace urchin::project
