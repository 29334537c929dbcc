#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/project/column.hpp"
#include "core/row_bits.hpp"

namespace urchin::project {

/// An immutable set of a cloud's rows, counted from 0 in the file's order. It is kept as runs of rows, or as
/// a bit for each row where that is smaller.
class RowSet {
 public:
  RowSet() = default;
  explicit RowSet(std::span<const std::uint64_t> bits);
  /// "0-99,150": rows, and ranges that include both ends; or "all". Throws an Error that says what was
  /// expected.
  [[nodiscard]] static RowSet parse(std::string_view text);
  /// The reverse of `stored`. Throws if the column is no such thing.
  [[nodiscard]] static RowSet restore(const Column& column);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// Whether it is "all", which has every row that any cloud could.
  [[nodiscard]] bool is_all() const;
  /// One more than the last row.
  [[nodiscard]] std::size_t end() const { return end_; }

  /// For a cloud of so many rows, which is at least `end()`.
  [[nodiscard]] RowBits bits(std::size_t rows) const;
  /// The bits as far as the last row, without a copy where they are stored so; else they are made in `room`.
  [[nodiscard]] std::span<const std::uint64_t> leading_bits(RowBits& room) const;
  /// Ascending.
  [[nodiscard]] std::vector<std::uint32_t> rows() const;
  /// The members for which `test` holds. It is called on all cores.
  [[nodiscard]] RowSet those_where(const std::function<bool(std::size_t)>& test) const;
  /// The rows of a cloud of that size that are not in the set.
  [[nodiscard]] RowSet complement(std::size_t rows) const;
  [[nodiscard]] std::string text() const;

  /// Absent for the empty set. Either uint32, the first row and the end of each run, or uint64, the bits.
  [[nodiscard]] const std::optional<Column>& stored() const { return stored_; }

  friend RowSet operator|(const RowSet& a, const RowSet& b);
  friend RowSet operator&(const RowSet& a, const RowSet& b);
  friend RowSet operator^(const RowSet& a, const RowSet& b);
  friend RowSet operator-(const RowSet& a, const RowSet& b);
  friend bool operator==(const RowSet& a, const RowSet& b);

 private:
  [[nodiscard]] static RowSet of_runs(std::span<const std::uint32_t> bounds);
  [[nodiscard]] std::vector<std::uint32_t> run_bounds() const;

  std::optional<Column> stored_;
  std::size_t count_ = 0;
  std::size_t end_ = 0;
};

}  // namespace urchin::project
