#include "core/table.hpp"

#include <utility>

#include "core/text.hpp"

namespace urchin {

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

}  // namespace urchin
