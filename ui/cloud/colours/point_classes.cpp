#include "ui/cloud/colours/point_classes.hpp"

#include <QObject>
#include <cmath>

#include "core/cloud/classes.hpp"
#include "core/text.hpp"

namespace urchin::ui {
namespace {

struct StandardClass {
  const char* name;
  QRgb colour;
};

/// From the LAS 1.4 specification; 8 and 12 are as the earlier versions have them.
constexpr std::array<StandardClass, 23> standard_classes{{{"Never classified", 0x9AA3B0},
                                                          {"Unclassified", 0xC3C9D2},
                                                          {"Ground", 0xC49A6C},
                                                          {"Low vegetation", 0xB9DD7A},
                                                          {"Medium vegetation", 0x74C365},
                                                          {"High vegetation", 0x3C9B5A},
                                                          {"Building", 0xE8704F},
                                                          {"Low noise", 0xE560C8},
                                                          {"Model key point", 0xF2D16B},
                                                          {"Water", 0x4F9BEA},
                                                          {"Rail", 0x9B7BD4},
                                                          {"Road surface", 0x737C8C},
                                                          {"Overlap", 0xE6DFA8},
                                                          {"Wire guard", 0xF5E663},
                                                          {"Wire conductor", 0xFFC533},
                                                          {"Transmission tower", 0xD9534F},
                                                          {"Wire connector", 0xFF9F80},
                                                          {"Bridge deck", 0x5FC9C4},
                                                          {"High noise", 0xB84DE0},
                                                          {"Overhead structure", 0x8FA8F0},
                                                          {"Ignored ground", 0x8A6F52},
                                                          {"Snow", 0xF2F7FC},
                                                          {"Temporal exclusion", 0xC98B9B}}};

}  // namespace

const project::Column* class_column_of(const project::Item& item) {
  for (const std::string_view name : cloud::class_field_names) {
    const project::Column* const column = item.find(name);
    if (column != nullptr && (!column->is_on_host() || !column->values().list)) return column;
  }
  return nullptr;
}

std::optional<int> class_number_of(double value) {
  return value >= 0 && value <= 255 && value == std::floor(value) ? std::optional(static_cast<int>(value))
                                                                  : std::nullopt;
}

std::vector<PointClass> classes_of(const project::Item& item) {
  const project::Column* const column = class_column_of(item);
  if (column == nullptr) return {};
  const Field& field = column->values();
  const RowBits deleted = item.deleted.bits(item.rows());
  std::array<std::size_t, 256> counts{};
  for (std::size_t row = 0; row < item.rows(); ++row) {
    if (const auto number = class_number_of(field.at(row)); number && !has_row(deleted.data(), row))
      ++counts.at(static_cast<std::size_t>(*number));
  }
  const bool is_standard = lower_case(column->name()).ends_with(cloud::class_field_names.front());
  std::vector<PointClass> classes;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const auto number = static_cast<int>(index);
    if (counts.at(index) == 0) continue;
    if (is_standard && index < standard_classes.size()) {
      const auto [name, colour] = standard_classes.at(index);
      classes.push_back({number, counts.at(index), QObject::tr(name), colour});
    } else {
      // Hues a golden angle apart, so that nearby numbers differ most.
      classes.push_back({number, counts.at(index), QObject::tr("Class %1").arg(number),
                         QColor::fromHsv((35 + 137 * number) % 360, 130, 230)});
    }
  }
  return classes;
}

}  // namespace urchin::ui
