#include "core/cloud/coordinate_system.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include <proj.h>

#include "core/cloud/formats/las_header.hpp"
#include "core/io/binary_rows.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

/// The keys of the GeoTIFF standard that matter here.
enum class GeoKey : std::uint16_t {
  model = 1024,
  geographic_system = 2048,
  projected_system = 3072,
  linear_unit = 3076,
  vertical_system = 4096,
  vertical_unit = 4099
};

/// Those that hold a code of the EPSG register.
std::map<GeoKey, std::string> geotiff_codes(const PointCloud& cloud) {
  constexpr std::uint16_t directory_record = 34735;
  constexpr std::uint16_t user_defined = 32767;
  using Entry = std::array<std::uint16_t, 4>;
  std::map<GeoKey, std::string> codes;
  if (!cloud.las) return codes;
  for (const LasRecord& record : cloud.las->records) {
    if (!record.is_coordinate_system() || record.id != directory_record) continue;
    for (std::size_t at = sizeof(Entry); at + sizeof(Entry) <= record.data.size(); at += sizeof(Entry)) {
      const auto [key, place, count, code] = value_in<Entry>(record.data, at);
      if (place == 0 && code > 0 && code < user_defined)
        codes[static_cast<GeoKey>(key)] = std::to_string(code);
    }
  }
  return codes;
}

/// All that the cloud's file says of its system, to tell two apart where PROJ cannot.
std::string description_of(const PointCloud& cloud) {
  std::string text = cloud.crs;
  if (cloud.crs != geotiff_keys || !cloud.las) return text;
  for (const LasRecord& record : cloud.las->records) text += record.is_coordinate_system() ? record.data : "";
  return text;
}

using ProjObject = std::unique_ptr<PJ, decltype(&proj_destroy)>;

ProjObject owned(PJ* object) { return {object, proj_destroy}; }

/// A coordinate system in its two parts, either of which may be null.
struct SystemParts {
  ProjObject horizontal = owned(nullptr);
  ProjObject vertical = owned(nullptr);
};

class Proj {
 public:
  Proj() {
    if (!context_) throw std::bad_alloc();
    proj_log_level(get(), PJ_LOG_NONE);
  }

  [[nodiscard]] PJ_CONTEXT* get() const { return context_.get(); }

  [[nodiscard]] bool is_wkt(const std::string& text) const {
    return proj_context_guess_wkt_dialect(get(), text.c_str()) != PJ_GUESSED_NOT_WKT;
  }

  /// Null if it has none, or none that PROJ knows.
  [[nodiscard]] ProjObject system_of(const PointCloud& cloud) const {
    if (cloud.crs != geotiff_keys) return parse(cloud.crs);
    auto codes = geotiff_codes(cloud);
    const bool is_geographic = codes[GeoKey::model] == "2";
    const std::string code = codes[is_geographic ? GeoKey::geographic_system : GeoKey::projected_system];
    ProjObject both = parse("EPSG:" + code + '+' + codes[GeoKey::vertical_system]);
    return both ? std::move(both) : parse("EPSG:" + code);
  }

  [[nodiscard]] SystemParts parts_of(const PointCloud& cloud) const {
    ProjObject whole = unbound(system_of(cloud));
    if (!whole || proj_get_type(whole.get()) != PJ_TYPE_COMPOUND_CRS) return {std::move(whole)};
    return {unbound(owned(proj_crs_get_sub_crs(get(), whole.get(), 0))),
            unbound(owned(proj_crs_get_sub_crs(get(), whole.get(), 1)))};
  }

  /// Unknown for a null system, or one without that axis.
  [[nodiscard]] Unit unit_of(const ProjObject& system, int axis) const {
    const ProjObject axes = owned(system ? proj_crs_get_coordinate_system(get(), system.get()) : nullptr);
    const char* name = nullptr;
    double size = 0;
    if (!axes || axis >= proj_cs_get_axis_count(get(), axes.get()) ||
        proj_cs_get_axis_info(get(), axes.get(), axis, nullptr, nullptr, nullptr, &size, &name, nullptr,
                              nullptr) == 0 ||
        lower_case(name) == "unknown")
      return {};
    if (axis == 2 || proj_cs_get_type(get(), axes.get()) != PJ_CS_TYPE_ELLIPSOIDAL) return {name, size};
    const ProjObject ellipsoid = owned(proj_get_ellipsoid(get(), system.get()));
    double radius = 0;
    if (ellipsoid) proj_ellipsoid_get_parameters(get(), ellipsoid.get(), &radius, nullptr, nullptr, nullptr);
    return {name, size * radius, size};
  }

  [[nodiscard]] std::optional<Unit> length_of_code(const std::string& code) const {
    const char* name = nullptr;
    const char* category = nullptr;
    double size = 0;
    const bool exists =
        proj_uom_get_info_from_database(get(), "EPSG", code.c_str(), &name, &size, &category) != 0;
    return exists && std::string_view(category) == "linear" ? std::optional(Unit{name, size}) : std::nullopt;
  }

  /// Files put east before north whatever their system says, so that order does not count.
  [[nodiscard]] bool are_same(const ProjObject& a, const ProjObject& b) const {
    const auto east_first = [this](const ProjObject& system) {
      ProjObject turned = owned(proj_normalize_for_visualization(get(), system.get()));
      return turned ? std::move(turned) : owned(proj_clone(get(), system.get()));
    };
    return proj_is_equivalent_to_with_ctx(get(), east_first(a).get(), east_first(b).get(),
                                          PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS) != 0;
  }

 private:
  /// Takes WKT, or a code such as EPSG:25832. PROJ would match other text loosely with the names that it
  /// knows.
  [[nodiscard]] ProjObject parse(const std::string& text) const {
    std::string code(trimmed(text));
    if (lower_case(code).starts_with("epsg ")) code[4] = ':';
    const bool is_code =
        code.find(':') != std::string::npos && code.find_first_of("=/{") == std::string::npos;
    ProjObject object = owned(is_wkt(text) || is_code ? proj_create(get(), code.c_str()) : nullptr);
    return object && proj_is_crs(object.get()) != 0 ? std::move(object) : owned(nullptr);
  }

  /// Without a shift to WGS 84 that may come with it.
  [[nodiscard]] ProjObject unbound(ProjObject system) const {
    const bool is_bound = system && proj_get_type(system.get()) == PJ_TYPE_BOUND_CRS;
    return is_bound ? owned(proj_get_source_crs(get(), system.get())) : std::move(system);
  }

  std::unique_ptr<PJ_CONTEXT, decltype(&proj_context_destroy)> context_{proj_context_create(),
                                                                        proj_context_destroy};
};

}  // namespace

Units units_of_system(const PointCloud& cloud, Notes& notes) {
  if (cloud.crs.empty()) return {};
  const Proj proj;
  const SystemParts parts = proj.parts_of(cloud);
  const bool is_only_height =
      parts.horizontal && proj_get_type(parts.horizontal.get()) == PJ_TYPE_VERTICAL_CRS;
  if (is_only_height) return {Unit(), Unit(), proj.unit_of(parts.horizontal, 0)};
  Units units{proj.unit_of(parts.horizontal, 0), proj.unit_of(parts.horizontal, 1),
              parts.vertical ? proj.unit_of(parts.vertical, 0) : proj.unit_of(parts.horizontal, 2)};
  if (cloud.crs == geotiff_keys) {
    auto codes = geotiff_codes(cloud);
    if (codes[GeoKey::model] == "2" && !parts.horizontal)
      units[0] = units[1] = unit_called("degree").value_or(Unit());
    if (!units[0].is_angle())
      units[0] = units[1] = proj.length_of_code(codes[GeoKey::linear_unit]).value_or(units[0]);
    units[2] = proj.length_of_code(codes[GeoKey::vertical_unit]).value_or(units[2]);
  }
  if (are_possible(units) && (units[0].is_known() || parts.horizontal)) return units;
  notes.push_back("The coordinate system " + excerpt(cloud.crs) +
                  " does not say what its units are, so x, y and z are taken to have the same.");
  return {};
}

void drop_system(PointCloud& cloud) {
  cloud.crs.clear();
  if (!cloud.las) return;
  LasHeader header = *cloud.las;
  std::erase_if(header.records, [](const LasRecord& record) { return record.is_coordinate_system(); });
  cloud.las = std::make_shared<const LasHeader>(std::move(header));
}

std::string wkt_of(const PointCloud& cloud) {
  if (cloud.crs.empty()) return {};
  const Proj proj;
  if (proj.is_wkt(cloud.crs)) return cloud.crs;
  const ProjObject system = proj.system_of(cloud);
  const std::array<const char*, 3> options{"MULTILINE=NO", "ALLOW_ELLIPSOIDAL_HEIGHT_AS_VERTICAL_CRS=YES",
                                           nullptr};
  const char* const wkt =
      system ? proj_as_wkt(proj.get(), system.get(), PJ_WKT1_GDAL, options.data()) : nullptr;
  return wkt == nullptr ? "" : wkt;
}

bool may_share_system(const PointCloud& a, const PointCloud& b) {
  if (a.crs.empty() || b.crs.empty() || description_of(a) == description_of(b)) return true;
  const Proj proj;
  const SystemParts first = proj.parts_of(a);
  const SystemParts second = proj.parts_of(b);
  return first.horizontal && second.horizontal && proj.are_same(first.horizontal, second.horizontal) &&
         (!first.vertical || !second.vertical || proj.are_same(first.vertical, second.vertical));
}

std::string crs_name(const PointCloud& cloud) {
  std::string_view name = cloud.crs;
  if (cloud.crs == geotiff_keys) {
    auto codes = geotiff_codes(cloud);
    const std::string code =
        codes[codes[GeoKey::model] == "2" ? GeoKey::geographic_system : GeoKey::projected_system];
    if (!code.empty()) return "EPSG:" + code;
  }
  if (const std::size_t quote = name.find('"'); quote != std::string_view::npos)
    name.remove_prefix(quote + 1);
  return printable(name.substr(0, std::min<std::size_t>(name.find('"'), 80)));
}

}  // namespace urchin::cloud
