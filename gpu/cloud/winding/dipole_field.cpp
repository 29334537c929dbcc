#include "gpu/cloud/winding/dipole_field.hpp"

#include <utility>

#include "gpu/cloud/orientation/division.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

struct DipoleOf {
  const Vec3* strengths;
  constexpr Vec3 operator()(uint32_t point) const { return strengths[point]; }
};

struct ChargeOf {
  const Reading* readings;
  constexpr Vec3 operator()(uint32_t point) const { return {0.5F - readings[point].winding, 0, 0}; }
};

/// By entry, the sum of `strength_of(point)` times the areas.
template <class StrengthOf>
Buffer<Source> load_tree(Device& device, ClusterView tree, StrengthOf strength_of) {
  Buffer<Source> buffer(device, tree.entries());
  Source* sources = buffer.data();
  gpu::for_each_index(device, tree.count, [=] URCHIN_PORTABLE(uint32_t point) {
    sources[tree.entry_of(point)] = {strength_of(point) * tree.masses[tree.entry_of(point)], 0};
  });
  join_upward(device, tree, [=] URCHIN_PORTABLE(uint32_t node) {
    const Children children = tree.children(node);
    Vec3 sum{0, 0, 0};
    for (uint32_t child = children.first; child < children.end; ++child) sum = sum + sources[child].moment;
    sources[node] = {sum, 0};
  });
  return buffer;
}

}  // namespace

DipoleField::DipoleField(ClusterTree sources, Buffer<Ball> targets, Division* division,
                         const Progress& progress)
    : sources_(std::move(sources)), targets_(std::move(targets)) {
  if (division != nullptr) {
    divided_ = division->field_sums(sources_.view(), {targets_.data(), targets_.size()});
  } else {
    lists_ = list_interactions<gpu::this_backend>(sources_.view(), targets_, progress);
  }
}

template <class Result>
Buffer<Result> DipoleField::sum(const Buffer<Source>& sources, float widening,
                                const Progress& progress) const {
  if (!divided_) {
    return sum_field<gpu::this_backend, Result>(
        {sources_.view().balls, sources.data(), &targets_, &lists_, widening}, progress);
  }
  Buffer<Result> results(*targets_.device(), targets_.size());
  divided_->sum(sources, widening, results);
  return results;
}

Buffer<Reading> DipoleField::read(const Buffer<Vec3>& strengths, float widening,
                                  const Progress& progress) const {
  return sum<Reading>(load_tree(*targets_.device(), sources_.view(), DipoleOf{strengths.data()}), widening,
                      progress);
}

Buffer<Vec3> DipoleField::pull(const Buffer<Reading>& readings, float widening,
                               const Progress& progress) const {
  return sum<Vec3>(load_tree(*targets_.device(), sources_.view(), ChargeOf{readings.data()}), widening,
                   progress);
}

}  // namespace urchin::cloud
