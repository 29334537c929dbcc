#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;
using std::uint8_t;

template <class Chosen>
Marks marks_where(const Draft& draft, Selecting how, Chosen chosen) {
  const DraftView view(draft);
  return gpu::tabulate<uint8_t>(
      draft.model->device(), draft.model->size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        const bool was = view.has(slot, mark::selected);
        const bool is = view.is_shown(slot) && chosen(slot) ? how != Selecting::subtract
                                                            : was && how != Selecting::replace;
        return static_cast<uint8_t>(is == was ? view.marks[slot] : view.marks[slot] ^ mark::selected);
      });
}

Marks choose(const Draft& draft, const part::All& /*all*/, Selecting how) {
  return marks_where(draft, how, [] URCHIN_PORTABLE(uint32_t /*slot*/) { return true; });
}

Marks choose(const Draft& draft, const part::Unselected& /*rest*/, Selecting how) {
  const DraftView view(draft);
  return marks_where(draft, how,
                     [=] URCHIN_PORTABLE(uint32_t slot) { return !view.has(slot, mark::selected); });
}

struct IsOutlier {
  const Sheet* sheets;  ///< These two may be null.
  const Plane* planes;
  const uint32_t* table;
  TiledLayout layout;
  const float* squared_reach;

  constexpr bool operator()(uint32_t slot) const {
    if (sheets != nullptr) return sheets[slot].area == 0 && planes[slot].defined();
    // Its neighbourhood has three times the radius that most of its neighbours' have.
    uint32_t denser = 0;
    for (uint32_t rank = 0; rank < layout.k; ++rank)
      denser += squared_reach[slot] > 9 * squared_reach[table[layout.at(slot, rank)]] ? 1 : 0;
    return 2 * denser > layout.k;
  }
};

Marks choose(const Draft& draft, const part::Outliers& /*outliers*/, Selecting how) {
  const auto neighbourhood = draft.model->neighbourhood();
  const auto& [neighbours, evidence] = *neighbourhood;
  const bool were_counted = evidence && evidence->surface.sampling.neighbours > 0;
  return marks_where(draft, how,
                     IsOutlier{were_counted ? evidence->surface.sheets.data() : nullptr,
                               were_counted ? evidence->surface.planes.data() : nullptr,
                               neighbours.table.data(), neighbours.layout, neighbours.squared_reach.data()});
}

Marks choose(const Draft& draft, const part::Rows& rows, Selecting how) {
  const auto bit_buffer = Buffer<std::uint64_t>::to_read(draft.model->device(), rows.bits);
  const std::uint64_t* bits = rows.bits.empty() ? nullptr : bit_buffer.data();
  const Point* points = draft.model->points.data();
  return marks_where(draft, how,
                     [=] URCHIN_PORTABLE(uint32_t slot) { return has_row(bits, points[slot].row); });
}

Marks choose(const Draft& draft, const part::Point& point, Selecting how) {
  return marks_where(draft, how, [=] URCHIN_PORTABLE(uint32_t slot) { return slot == point.slot; });
}

Marks choose(const Draft& draft, const part::Branch& branch, Selecting how) {
  draft.model->require_regions();
  const uint32_t* trees = draft.model->forest.components.data();
  const Fork* forks = draft.model->forks.data();
  return marks_where(draft, how, [=] URCHIN_PORTABLE(uint32_t slot) {
    if (trees[slot] == no_component) return slot == branch.slot;
    return trees[slot] == trees[branch.slot] && forks[branch.slot].bears(forks[slot]);
  });
}

Marks choose(const Draft& draft, const part::Regions& regions, Selecting how) {
  draft.model->require_regions();
  const Grouping& grouping = regions.level == Level::patch ? draft.model->patches : draft.model->forest;
  std::vector<uint8_t> flags(grouping.component_count);
  for (const uint32_t number : regions.numbers) flags.at(number) = 1;
  const auto flag_buffer = Buffer<uint8_t>::upload(draft.model->device(), flags);
  const uint8_t* wanted = flag_buffer.data();
  const uint32_t* region_of = grouping.components.data();
  return marks_where(draft, how, [=] URCHIN_PORTABLE(uint32_t slot) {
    return region_of[slot] != no_component && wanted[region_of[slot]] != 0;
  });
}

Marks choose(const Draft& draft, const part::Values& range, Selecting how) {
  const float* values = range.values->data();
  return marks_where(draft, how, [=] URCHIN_PORTABLE(uint32_t slot) {
    return values[slot] >= range.low && values[slot] <= range.high;
  });
}

Marks choose(const Draft& draft, const part::Area& area, Selecting how) {
  const Buffer<bool> flag_buffer = lie_in_area<gpu::this_backend>(draft, area);
  const bool* inside = flag_buffer.data();
  return marks_where(draft, how, [=] URCHIN_PORTABLE(uint32_t slot) { return inside[slot]; });
}

struct SelectedBox {
  DraftView view;
  constexpr Box operator()(uint32_t slot) const {
    return view.has(slot, mark::selected) ? Box::around(view.position(slot)) : Box();
  }
};

}  // namespace

template <>
Marks selected_marks<gpu::this_backend>(const Draft& draft, const Part& part, Selecting how) {
  return std::visit([&](const auto& chosen) { return choose(draft, chosen, how); }, part);
}

template <>
Buffer<uint32_t> slots_around<gpu::this_backend>(const Model& model, uint32_t slot) {
  const Point* points = model.points.data();
  const float* squared_reach = model.squared_reach.data();
  return gpu::indices_where(model.device(), model.size(), [=] URCHIN_PORTABLE(uint32_t other) {
    const float squared = squared_distance(points[slot].position, points[other].position);
    return squared > 0 && squared <= squared_reach[slot];
  });
}

template <>
Buffer<Surfel> sample_surfels<gpu::this_backend>(const Draft& draft, Among among, std::size_t most) {
  Device& device = draft.model->device();
  const DraftView view(draft);
  const Buffer<uint32_t> slot_buffer =
      gpu::indices_where(device, draft.model->size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        return among == Among::shown ? view.is_shown(slot) : view.has(slot, mark::selected);
      });
  const uint32_t* slots = slot_buffer.data();
  const std::size_t stride = stride_for(slot_buffer.size(), most);
  return gpu::tabulate<Surfel>(device, (slot_buffer.size() + stride - 1) / stride,
                               [=] URCHIN_PORTABLE(uint32_t index) {
                                 const uint32_t slot = slots[index * stride];
                                 return Surfel{slot, view.position(slot), view.normal(slot)};
                               });
}

template <>
Box selection_box<gpu::this_backend>(const Draft& draft) {
  return thrust::transform_reduce(gpu::on(draft.model->device()), gpu::Counter(0),
                                  gpu::Counter(static_cast<uint32_t>(draft.model->size())),
                                  SelectedBox{DraftView(draft)}, Box(), cuda::std::bit_or<>());
}

}  // namespace urchin::cloud
