#include "core/cloud/formats/las_records.hpp"

#include <algorithm>
#include <cmath>

namespace urchin::cloud {
namespace {

/// Records that are filled a column at a time, so that types are told apart once and not for every point.
class RecordFiller {
 public:
  RecordFiller(std::span<const std::uint32_t> rows, std::size_t record_bytes)
      : rows_(rows), stride_(record_bytes), bytes_(rows.size() * record_bytes, '\0') {}

  /// Stores `convert(value)` at that place of each record.
  template <class Convert>
  void store(const Field& field, std::size_t place, const Convert& convert) {
    visit_type(field.type, [&](auto value) {
      char* target = &bytes_[place];
      for (const std::uint32_t row : rows_) {
        std::memcpy(&value, &field.bytes[row * sizeof(value)], sizeof(value));
        const auto stored = convert(value, target);
        std::memcpy(target, &stored, sizeof(stored));
        target += stride_;
      }
    });
  }

  /// Sets bits in one byte of each record.
  void set_bits(std::size_t place, unsigned bits) {
    for (; place < bytes_.size(); place += stride_) bytes_[place] = static_cast<char>(byte_at(place) | bits);
  }

  [[nodiscard]] unsigned byte_at(std::size_t place) const { return static_cast<std::uint8_t>(bytes_[place]); }
  [[nodiscard]] std::string take() { return std::move(bytes_); }

 private:
  std::span<const std::uint32_t> rows_;
  std::size_t stride_;
  std::string bytes_;
};

void store_coordinate(RecordFiller& records, const Field& field, std::size_t axis, const LasHeader& header,
                      LasTotals& totals) {
  const double scale = header.scale.at(axis);
  const double offset = header.offset.at(axis);
  double low = totals.low.at(axis);
  double high = totals.high.at(axis);
  records.store(field, 4 * axis, [&](auto value, const char* /*place*/) {
    const auto steps = static_cast<std::int32_t>(std::llround((static_cast<double>(value) - offset) / scale));
    low = std::min(low, steps * scale + offset);
    high = std::max(high, steps * scale + offset);
    return steps;
  });
  totals.low.at(axis) = low;
  totals.high.at(axis) = high;
}

void store_standard(RecordFiller& records, const LasPlan::Standard& standard, int format, LasTotals& totals) {
  const LasDimension& dimension = *standard.dimension;
  const Field& field = *standard.field;
  const auto [place, shift] = dimension.place_in(format);
  const auto store_as = [&]<class Stored>(Stored /*type*/, double factor) {
    records.store(field, place, [factor](auto value, const char* /*place*/) {
      return static_cast<Stored>(std::lround(static_cast<double>(value) * factor));
    });
  };
  if (dimension.name == "scan_angle") {
    format < 6 ? store_as(std::int8_t{}, 1) : store_as(std::int16_t{}, 1 / las_angle_step);
  } else if (dimension.type == ScalarType::uint16) {
    store_as(std::uint16_t{}, standard.factor);
  } else if (dimension.type == ScalarType::uint8) {
    records.store(field, place, [bits = shift](auto value, const char* byte) {
      return static_cast<std::uint8_t>(static_cast<std::uint8_t>(*byte) | static_cast<unsigned>(value)
                                                                              << bits);
    });
  } else {
    records.store(field, place, [&totals](auto value, const char* /*place*/) {
      const auto time = static_cast<double>(value);
      totals.earliest = std::min(totals.earliest, time);
      totals.latest = std::max(totals.latest, time);
      return time;
    });
  }
}

}  // namespace

void LasTotals::add(const LasTotals& other) {
  points += other.points;
  std::ranges::transform(by_return, other.by_return, by_return.begin(), std::plus());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], other.low[axis]);
    high[axis] = std::max(high[axis], other.high[axis]);
  }
  earliest = std::min(earliest, other.earliest);
  latest = std::max(latest, other.latest);
}

std::string las_records_of(const LasPlan& plan, std::span<const std::uint32_t> rows, LasTotals& totals) {
  const LasHeader& header = plan.header;
  RecordFiller records(rows, header.record_bytes());
  for (const LasDimension& dimension : las_dimensions) {
    const auto standard = std::ranges::find(plan.standard, &dimension, &LasPlan::Standard::dimension);
    const auto index = static_cast<std::size_t>(&dimension - las_dimensions.data());
    const auto [place, shift] = dimension.place_in(header.format);
    if (standard == plan.standard.end()) {
      // A point of which nothing is said is the only return of its pulse.
      if (dimension.name == "return_number" || dimension.name == "number_of_returns")
        records.set_bits(place, 1U << shift);
    } else if (index < position_names.size()) {
      store_coordinate(records, *standard->field, index, header, totals);
    } else {
      store_standard(records, *standard, header.format, totals);
    }
  }

  std::size_t place = header.record_bytes() - header.extra_bytes;
  for (const LasPlan::Extra& extra : plan.extras) {
    records.store(*extra.field, place,
                  [no_data = extra.no_data]<class Value>(Value value, const char* /*place*/) {
                    if constexpr (std::is_floating_point_v<Value>) {
                      if (no_data && std::isnan(value)) return static_cast<Value>(*no_data);
                    }
                    return value;
                  });
    place += size_of(extra.field->type);
  }

  constexpr std::size_t returns_byte = 14;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const unsigned number =
        records.byte_at(index * header.record_bytes() + returns_byte) & (header.format < 6 ? 7U : 15U);
    if (number > 0) ++totals.by_return.at(number - 1);
  }
  totals.points += rows.size();
  return records.take();
}

}  // namespace urchin::cloud
