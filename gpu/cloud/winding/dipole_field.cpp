#include "gpu/cloud/winding/dipole_field.hpp"

#include <utility>

namespace urchin::cloud {
namespace {

using std::uint32_t;

struct DipoleOf {
  const Vec3* strengths;
  constexpr Vec3 operator()(uint32_t point) const { return strengths[point]; }
};

struct UnitDipoleOf {
  const Plane* planes;
  const std::int8_t* signs;
  constexpr Vec3 operator()(uint32_t point) const { return planes[point].normal * signs[point]; }
};

struct ChargeOf {
  const Reading* readings;
  constexpr Vec3 operator()(uint32_t point) const { return {0.5F - readings[point].winding, 0, 0}; }
};

/// By entry, the sum of `strength_of(point)` times the areas.
template <class StrengthOf>
Buffer<Source> load_tree(Device& device, ClusterArrays tree, StrengthOf strength_of) {
  Buffer<Source> buffer(device, tree.entries());
  Source* sources = buffer.data();
  gpu::for_each_index(device, tree.count, [=] URCHIN_PORTABLE(uint32_t point) {
    sources[tree.entry_of(point)] = {strength_of(point) * tree.masses[tree.entry_of(point)], 0};
  });
  sum_upward(device, tree, sources,
             [=] URCHIN_PORTABLE(uint32_t /*node*/, uint32_t child) { return sources[child]; });
  return buffer;
}

}  // namespace

DipoleField::DipoleField(Clusters sources, Buffer<Ball> targets)
    : sources_(std::move(sources)), targets_(std::move(targets)) {}

void DipoleField::prepare_for_many_sums(const Progress& progress) {
  lists_ = list_interactions<gpu::this_backend>(sources_.arrays(), targets_, progress);
}

template <class Result>
Buffer<Result> DipoleField::sum(const Buffer<Source>& sources, float widening,
                                const Progress& progress) const {
  return sum_field<gpu::this_backend, Result>(
      {sources_.arrays(), sources.data(), &targets_, &lists_, widening}, progress);
}

Buffer<Reading> DipoleField::read(const Buffer<Vec3>& strengths, float widening,
                                  const Progress& progress) const {
  return sum<Reading>(load_tree(*targets_.device(), sources_.arrays(), DipoleOf{strengths.data()}), widening,
                      progress);
}

Buffer<Reading> DipoleField::read(const Buffer<Plane>& planes, const Buffer<std::int8_t>& signs,
                                  const Progress& progress) const {
  return sum<Reading>(
      load_tree(*targets_.device(), sources_.arrays(), UnitDipoleOf{planes.data(), signs.data()}), 1,
      progress);
}

Buffer<Vec3> DipoleField::pull(const Buffer<Reading>& readings, float widening,
                               const Progress& progress) const {
  return sum<Vec3>(load_tree(*targets_.device(), sources_.arrays(), ChargeOf{readings.data()}), widening,
                   progress);
}

}  // namespace urchin::cloud
