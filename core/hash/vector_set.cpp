#include "core/hash/vector_set.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <utility>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include "core/io/binary_rows.hpp"
#include "core/io/extension.hpp"
#include "core/io/npy.hpp"
#include "core/text.hpp"

namespace urchin::hash {
namespace {

/// The narrowest type that holds some values. The first three are in the order of a `Vectors`' alternatives.
enum class ValueType : std::uint8_t { bytes, floats, doubles, none };

/// Squares and their sums then stay finite.
constexpr double largest_value = std::numeric_limits<float>::max();

template <class T>
T value_at(const char* values, std::size_t index) {
  T value;
  std::memcpy(&value, values + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
ValueType narrowest_type(const char* values, std::size_t count) {
  if constexpr (std::is_same_v<T, std::uint8_t>) return ValueType::bytes;
  ValueType narrowest = ValueType::bytes;
  for (std::size_t index = 0; index < count; ++index) {
    const auto value = static_cast<double>(value_at<T>(values, index));
    if (!(std::abs(value) <= largest_value)) return ValueType::none;
    if (narrowest == ValueType::bytes && (value < 0 || value > 255 || value != static_cast<int>(value)))
      narrowest = ValueType::floats;
    if (value != static_cast<float>(value)) narrowest = ValueType::doubles;
  }
  return narrowest;
}

template <class From, class To>
void convert_values(const char* values, std::size_t count, To* target) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse,cert-str34-c): these are numbers.
  for (std::size_t index = 0; index < count; ++index)
    target[index] = static_cast<To>(value_at<From>(values, index));
}

std::shared_ptr<const RawVector<char>> held_copy(std::string_view bytes) {
  auto copy = std::make_shared<RawVector<char>>(bytes.size());
  bytes.copy(copy->data(), bytes.size());
  return copy;
}

std::string vector_name(std::size_t row) { return "vector " + grouped(row) + " (counting from 0)"; }

}  // namespace

VectorSet::VectorSet(std::filesystem::path path, const Progress& progress, Notes& notes,
                     std::size_t most_held)
    : path_(std::move(path)), file_(std::make_shared<const InputFile>(path_)), bytes_(file_->size()) {
  about_file(path_, [&] {
    if (bytes_ <= most_held) {
      held_ = std::make_shared<const RawVector<char>>(read_file(path_, progress));
      bytes_ = held_->size();
      file_.reset();
    }
    find_layout(notes);
  });
}

VectorSet::VectorSet(std::filesystem::path name, std::string_view bytes, Notes& notes)
    : path_(std::move(name)), held_(held_copy(bytes)), bytes_(bytes.size()) {
  about_file(path_, [&] { find_layout(notes); });
}

VectorSet::VectorSet(std::filesystem::path name, const Vectors& vectors)
    : path_(std::move(name)),
      held_(std::visit([](const auto& values) { return held_copy(bytes_of(std::span(values))); },
                       vectors.values)),
      bytes_(held_->size()),
      size_(vectors.size()),
      dimensions_(vectors.dimensions),
      type_(std::array{ScalarType::uint8, ScalarType::float32, ScalarType::float64}.at(
          vectors.values.index())) {}

void VectorSet::find_layout(Notes& notes) {
  constexpr std::size_t longest_header = std::size_t{1} << 17U;
  RawVector<char> scratch;
  const std::size_t length = std::min(bytes_, longest_header);
  const std::string_view head(fetch(0, length, scratch), length);
  const std::string extension = extension_of(path_);
  if (head.empty()) throw Error("the file is empty");
  if (head.starts_with(index_magic)) throw Error("this is a hash index, which holds no vectors");
  if (extension == ".npy" || head.starts_with(npy_magic)) {
    const NpyLayout layout = npy_layout(head, bytes_, most_dimensions, notes);
    start_ = layout.start;
    size_ = layout.rows;
    dimensions_ = layout.columns;
    type_ = layout.type;
    if (!layout.is_native()) encoding_ = std::make_shared<const NpyLayout>(layout);
    if (size_ == 0) throw Error("the array has no rows");
    if (layout.has_one_axis) {
      std::swap(size_, dimensions_);
      if (dimensions_ > most_dimensions)
        throw Error("an array with one axis is one vector, and may have " + grouped(most_dimensions) +
                    " dimensions");
    } else if (layout.by_column) {
      turn_columns_into_rows();
    }
  } else {
    find_counted_layout(extension);
  }
  if (size_ > most_vectors)
    throw Error("it holds " + counted(size_, "vector") + ", and the most is " + grouped(most_vectors));
}

void VectorSet::find_counted_layout(const std::string& extension) {
  if (extension != ".bvecs" && extension != ".fvecs" && extension != ".ivecs")
    throw Error(
        "vectors are read from .bvecs, .fvecs and .npy files, and this name has none of those endings");
  if (extension != ".bvecs") type_ = extension == ".fvecs" ? ScalarType::float32 : ScalarType::int32;
  prefix_ = sizeof(std::int32_t);
  if (bytes_ < prefix_) throw Error("the file is cut short, within the length of its first vector");
  RawVector<char> scratch;
  const auto length = value_at<std::int32_t>(fetch(0, prefix_, scratch), 0);
  if (length < 1 || std::cmp_greater(length, most_dimensions)) {
    throw Error(
        std::format("it is not a {} file, or its vectors are too long: the first claims {} dimensions, and 1 "
                    "to {} can be read",
                    extension, length, grouped(most_dimensions)));
  }
  dimensions_ = static_cast<std::size_t>(length);
  size_ = bytes_ / stride();
  if (bytes_ % stride() != 0) refuse_ragged();
}

void VectorSet::turn_columns_into_rows() {
  require_host_memory(bytes_, 2, "reading an array in Fortran order");
  RawVector<char> scratch;
  const char* const columns = fetch(start_, size_ * stride(), scratch);
  const std::size_t value_bytes = stored_bytes();
  RawVector<char> rows(size_ * stride());
  tbb::parallel_for(std::size_t{0}, size_, [&](std::size_t row) {
    for (std::size_t column = 0; column < dimensions_; ++column)
      std::memcpy(&rows[row * stride() + column * value_bytes],
                  columns + (column * size_ + row) * value_bytes, value_bytes);
  });
  held_ = std::make_shared<const RawVector<char>>(std::move(rows));
  file_.reset();
  start_ = 0;
}

/// What follows a vector of another length is out of step, so only the first fault means anything.
void VectorSet::refuse_ragged() const {
  const std::size_t at_once = (std::size_t{1} << 24U) / stride();
  RawVector<char> scratch;
  const char* piece = nullptr;
  for (std::size_t row = 0; row * stride() + prefix_ <= bytes_; ++row) {
    if (row % at_once == 0)
      piece = fetch(row * stride(), std::min(at_once * stride(), bytes_ - row * stride()), scratch);
    const auto length = value_at<std::int32_t>(piece + row % at_once * stride(), 0);
    if (length < 1 || std::cmp_greater(length, most_dimensions)) {
      throw FileError(path_, std::format("it is damaged, or its ending names the wrong type: {} claims {} "
                                         "dimensions, and those before it have {}",
                                         vector_name(row), length, dimensions_));
    }
    if (std::cmp_not_equal(length, dimensions_)) {
      throw FileError(path_, std::format("the dimensions are mixed: {} has {}, and those before it have {}",
                                         vector_name(row), length, dimensions_));
    }
  }
  throw FileError(path_, std::format("the file is cut short: after {} of {}, the last has {} of its {} bytes",
                                     counted(size_, "whole vector"), counted(dimensions_, "dimension"),
                                     bytes_ % stride(), stride()));
}

void VectorSet::require_in_range(std::size_t row, const char* values) const {
  for (std::size_t index = 0; index < dimensions_; ++index) {
    const double value = load_number(type_, values + index * size_of(type_));
    if (std::abs(value) <= largest_value) continue;
    const std::string what =
        std::isinf(value) ? "an infinity" : std::format("{:g}, which is beyond 3.4e+38,", value);
    throw FileError(path_, std::format("{} has {} in dimension {}", vector_name(row),
                                       std::isnan(value) ? "NaN" : what, index));
  }
}

const char* VectorSet::fetch(std::size_t offset, std::size_t bytes, RawVector<char>& scratch) const {
  if (!file_) return held_->data() + offset;
  scratch.resize(bytes);
  file_->read(offset, scratch);
  return scratch.data();
}

const char* VectorSet::fetch_rows(std::size_t first, std::size_t count, RawVector<char>& scratch) const {
  if (first + count > size_) throw FileError(path_, "it has no " + vector_name(first + count - 1));
  const char* const rows = fetch(start_ + first * stride(), count * stride(), scratch);
  for (std::size_t row = 0; prefix_ > 0 && row < count; ++row) {
    if (std::cmp_not_equal(value_at<std::int32_t>(rows + row * stride(), 0), dimensions_)) refuse_ragged();
  }
  if (!encoding_) return rows + prefix_;
  RawVector<char> decoded(count * fetched_stride());
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t row) {
    encoding_->decode(rows + row * stride(), dimensions_, &decoded[row * fetched_stride()]);
  });
  scratch = std::move(decoded);
  return scratch.data();
}

std::size_t VectorSet::stored_bytes() const { return encoding_ ? encoding_->stored_bytes() : size_of(type_); }

std::size_t VectorSet::vector_bytes() const {
  if (type_ == ScalarType::uint8) return dimensions_;
  return dimensions_ *
         (size_of(type_) < sizeof(float) || type_ == ScalarType::float32 ? sizeof(float) : sizeof(double));
}

Vectors VectorSet::read(std::size_t first, std::size_t count) const {
  using Range = tbb::blocked_range<std::size_t>;
  RawVector<char> scratch;
  const char* const rows = fetch_rows(first, count, scratch);
  const std::size_t step = fetched_stride();
  Vectors vectors{dimensions_};
  visit_type(type_, [&]<class From>(From /*zero*/) {
    const ValueType narrowest = tbb::parallel_reduce(
        Range(0, count), ValueType::bytes,
        [&](const Range& range, ValueType so_far) {
          for (std::size_t row = range.begin(); row < range.end(); ++row)
            so_far = std::max(so_far, narrowest_type<From>(rows + row * step, dimensions_));
          return so_far;
        },
        [](ValueType a, ValueType b) { return std::max(a, b); });
    for (std::size_t row = 0; narrowest == ValueType::none && row < count; ++row)
      require_in_range(first + row, rows + row * step);
    if (narrowest == ValueType::floats) vectors.values.emplace<RawVector<float>>();
    if (narrowest == ValueType::doubles) vectors.values.emplace<RawVector<double>>();
    const auto fill = [&](auto& values) {
      values.resize(count * dimensions_);
      tbb::parallel_for(std::size_t{0}, count, [&](std::size_t row) {
        convert_values<From>(rows + row * step, dimensions_, &values[row * dimensions_]);
      });
    };
    std::visit(fill, vectors.values);
  });
  return vectors;
}

void VectorSet::read(std::size_t row, std::span<double> values) const {
  RawVector<char> scratch;
  const char* const stored = fetch_rows(row, 1, scratch);
  visit_type(type_,
             [&]<class From>(From /*zero*/) { convert_values<From>(stored, dimensions_, values.data()); });
  if (is_real(type_) &&
      !std::ranges::all_of(values, [](double value) { return std::abs(value) <= largest_value; }))
    require_in_range(row, stored);
}

void require_comparable(const VectorSet& base, const VectorSet& queries) {
  if (queries.dimensions() == base.dimensions()) return;
  throw FileError(queries.path(), std::format("its vectors have {}, and those of {} have {}",
                                              counted(queries.dimensions(), "dimension"),
                                              printable(base.path().string()), grouped(base.dimensions())));
}

}  // namespace urchin::hash
