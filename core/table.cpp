#include "core/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/text.hpp"

namespace urchin {

namespace {

template <class To, class From>
bool holds(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (Limits::is_integer && std::is_integral_v<From>) {
    return std::in_range<To>(value);
  } else if constexpr (Limits::is_integer) {
    const double real = value;
    const double beyond = std::ldexp(1.0, Limits::digits);
    return real >= static_cast<double>(Limits::min()) && real < beyond &&
           static_cast<double>(static_cast<To>(real)) == real;
  } else {
    const auto exact = static_cast<long double>(value);
    return !std::isfinite(exact) || (std::abs(exact) <= Limits::max() && static_cast<To>(exact) == exact);
  }
}

template <class T>
T value_at(const Field& field, std::size_t index) {
  T value{};
  std::memcpy(&value, &field.bytes[index * sizeof(T)], sizeof(T));
  return value;
}

/// Calls `visitor` with a zero of each type.
template <class Visitor>
decltype(auto) visit_types(ScalarType first, ScalarType second, const Visitor& visitor) {
  return visit_type(first, [&](auto a) { return visit_type(second, [&](auto b) { return visitor(a, b); }); });
}

}  // namespace

std::string_view name_of(ScalarType type) {
  constexpr std::array names{"int8",   "uint8", "int16",  "uint16",  "int32",
                             "uint32", "int64", "uint64", "float32", "float64"};
  return names.at(static_cast<std::size_t>(type));
}

std::optional<std::size_t> ListLayout::common_length() const {
  const std::size_t length = starts.size() > 1 ? starts[1] : 0;
  for (std::size_t row = 1; row < starts.size(); ++row) {
    if (starts[row] != row * length) return std::nullopt;
  }
  return length;
}

std::string_view Field::text_at(std::size_t row) const {
  if (!list) return {};
  return {reinterpret_cast<const char*>(bytes.data()) + list->starts[row],
          list->starts[row + 1] - list->starts[row]};
}

bool Field::fits(ScalarType other) const {
  if (other == type) return true;
  return visit_types(type, other, [this]<class From, class To>(From, To) {
    for (std::size_t index = 0; index < bytes.size() / sizeof(From); ++index) {
      if (!holds<To>(value_at<From>(*this, index))) return false;
    }
    return true;
  });
}

Field Field::converted(ScalarType other) const {
  Field result = unwritten(name, other, value_count());
  result.list = list;
  visit_types(type, other, [&]<class From, class To>(From, To) {
    for (std::size_t index = 0; index < bytes.size() / sizeof(From); ++index) {
      const auto value = static_cast<To>(+value_at<From>(*this, index));
      std::memcpy(&result.bytes[index * sizeof(To)], &value, sizeof(To));
    }
  });
  return result;
}

Field Field::unwritten(std::string name, ScalarType type, std::size_t count) {
  return {.name = std::move(name), .type = type, .bytes = RawVector<std::byte>(count * size_of(type))};
}

void Field::push_back(double number) {
  const std::size_t end = bytes.size();
  bytes.resize(end + size_of(type));
  store_number(type, number, &bytes[end]);
}

const Field* Table::find(std::string_view field_name) const {
  const Field* other_case = nullptr;
  for (const auto& field : fields) {
    if (field->name == field_name) return field.get();
    if (other_case == nullptr && lower_case(field->name) == lower_case(field_name)) other_case = field.get();
  }
  return other_case;
}

void Table::add(Field field) { fields.push_back(std::make_shared<const Field>(std::move(field))); }

void Table::remove(const Field* field) {
  std::erase_if(fields, [field](const auto& candidate) { return candidate.get() == field; });
}

void Table::replace(const Field* field, Field replacement) {
  *std::ranges::find(fields, field, &std::shared_ptr<const Field>::get) =
      std::make_shared<const Field>(std::move(replacement));
}

void Table::rename(const Field* field, std::string new_name) {
  if (field->name == new_name) return;
  Field copy = *field;
  copy.name = std::move(new_name);
  replace(field, std::move(copy));
}

std::string Table::unused_name(std::string wanted) const {
  while (std::ranges::find(fields, wanted, &Field::name) != fields.end()) wanted += '_';
  return wanted;
}

}  // namespace urchin
