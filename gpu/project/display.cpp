#include "gpu/project/display.hpp"

#include <algorithm>

#include "core/cloud/faces.hpp"
#include "core/project/contents.hpp"
#include "core/text.hpp"
#include "gpu/cloud/drawing.hpp"

namespace urchin::project {
namespace {

template <class T>
std::span<const T> numbers_of(const std::optional<Column>& column, const Progress& progress) {
  if (!column) return {};
  const Field& field = column->values(progress);
  return {reinterpret_cast<const T*>(field.bytes.data()), field.value_count()};
}

/// Calls `build` with the item's arrays, which last until it returns.
template <class Build>
std::unique_ptr<cloud::Model> build_from(const Item& item, const std::shared_ptr<const Geometry>& geometry,
                                         const Progress& progress, const Build& build) {
  const NormalsRecord* const record = item.normals.get();
  const auto local =
      local_positions_of(item, geometry, record != nullptr ? record->left_out : RowSet(), progress);
  const cloud::PointCloud fields = placed_normals(item, Flips::ignore, progress);
  RawVector<Vec3> normals;
  if (fields.has_normals()) {
    normals = cloud::unit_normals(fields);
  } else if (record != nullptr) {
    normals.assign(item.rows(), Vec3{0, 0, 0});
  }
  cloud::HostCloud arrays{local->points, normals};
  if (record != nullptr) {
    arrays.computed = true;
    arrays.oriented = record->oriented;
    arrays.curvature = numbers_of<float>(record->curvature, progress);
    arrays.confidence = numbers_of<float>(record->confidence, progress);
    arrays.components = numbers_of<std::uint32_t>(record->component, progress);
    for (std::size_t side = 0; side < record->answers.size(); ++side)
      arrays.answers.at(side) = numbers_of<float>(record->answers[side], progress);
  }
  return build(arrays);
}

/// Null for a cloud, and for faces that name points which do not exist; `notes` then says so.
std::shared_ptr<const gpu::Buffer<mesh::Triangle>> faces_of(const Item& item, const cloud::Model& model,
                                                            Notes& notes) {
  if (cloud::corners_of(item.header) == nullptr) return nullptr;
  std::vector<cloud::Triangle> triangles;
  try {
    triangles = cloud::triangles_of(placed_points(item));
  } catch (const Error& error) {
    notes.push_back(std::string("The faces are not drawn, as ") + error.what() + ".");
    return nullptr;
  }
  std::vector<std::uint32_t> slots(item.rows(), cloud::no_component);
  const RawVector<cloud::Point> points = model.points.download();
  for (std::uint32_t slot = 0; slot < points.size(); ++slot) slots[points[slot].row] = slot;
  for (const cloud::Duplicate duplicate : model.duplicates.download()) slots[duplicate.row] = duplicate.slot;
  RawVector<mesh::Triangle> faces;
  faces.reserve(triangles.size());
  for (const auto [a, b, c] : triangles) {
    if (std::max({slots[a], slots[b], slots[c]}) < points.size())
      faces.push_back({slots[a], slots[b], slots[c]});
  }
  return std::make_shared<const gpu::Buffer<mesh::Triangle>>(
      gpu::Buffer<mesh::Triangle>::upload(model.device(), faces));
}

cloud::Draft with_edits_of(const Item& item, const cloud::Draft& draft) {
  std::array<RowBits, 3> room;
  return cloud::with_edits(draft, {item.flipped.leading_bits(room[0]), item.chosen.leading_bits(room[1]),
                                   item.deleted.leading_bits(room[2]), item.seen_from});
}

cloud::Draft draft_of(const Item& item, const std::shared_ptr<const cloud::Model>& model) {
  cloud::Draft draft = with_edits_of(item, cloud::fresh_draft(model));
  model->device().trim();  // the view's buffers need the room
  return draft;
}

}  // namespace

std::vector<Vec3> outline_of(std::span<const Vec3> positions) {
  constexpr std::size_t most = 16384;
  std::vector<Vec3> sample;
  for (std::size_t row = 0; row < positions.size();
       row += is_finite(positions[row]) ? positions.size() / most + 1 : 1) {
    if (is_finite(positions[row])) sample.push_back(positions[row]);
  }
  if (sample.empty()) return sample;
  Box middle;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    std::ranges::sort(sample, {}, axis);
    middle.low.*axis = sample[sample.size() / 100].*axis;
    middle.high.*axis = sample[sample.size() - 1 - sample.size() / 100].*axis;
  }
  const float slack = 0.12F * middle.longest_side();
  std::erase_if(sample, [&](Vec3 point) {
    const Vec3 below = middle.low - point;
    const Vec3 above = point - middle.high;
    return std::max({below.x, below.y, below.z, above.x, above.y, above.z}) > slack;
  });
  return sample;
}

std::shared_ptr<const cloud::LocalPositions> local_positions_of(const Item& item,
                                                                const std::shared_ptr<const Geometry>& known,
                                                                const RowSet& left_out,
                                                                const Progress& progress) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const bool is_known = known && same_positions(known->item, item);
  if (is_known && left_out.empty()) return {known, &known->local};
  const auto local =
      is_known ? std::make_shared<cloud::LocalPositions>(known->local)
               : std::make_shared<cloud::LocalPositions>(cloud::localise(placed_points(item), progress));
  for (const std::uint32_t row : left_out.rows()) local->points[row] = {nan, nan, nan};
  return local;
}

Display Display::showing(std::shared_ptr<const Item> other) const {
  Display next = *this;
  if (other->id != item->id) next.draft = cloud::fresh_draft(draft.model);
  if (other->id != item->id || other->flipped != item->flipped || other->chosen != item->chosen ||
      other->deleted != item->deleted || other->seen_from != item->seen_from)
    next.draft = with_edits_of(*other, next.draft);
  next.item = std::move(other);
  return next;
}

Displayer::Displayer(Placement placement, std::vector<Display> known, Disposer dispose)
    : placement_(std::move(placement)), known_(std::move(known)), dispose_(std::move(dispose)) {
  // Only computing can demand a card; looking at a cloud takes the best device that there is.
  if (placement_.backend == BackendChoice::cuda) placement_.backend = BackendChoice::automatic;
  if (placement_.devices.size() > 1) placement_.devices.resize(1);
}

template <class T>
std::shared_ptr<const T> Displayer::shared(std::unique_ptr<T> large) const {
  if (!dispose_) return large;
  return {large.release(),
          [dispose = dispose_](const T* unwanted) { dispose([unwanted] { delete unwanted; }); }};
}

std::shared_ptr<const Geometry> Displayer::geometry_of(const Item& item, Progress& progress) const {
  for (const Display& other : known_) {
    if (same_positions(other.geometry->item, item)) return other.geometry;
  }
  return progress.stage("prepare", [&] {
    auto geometry = std::make_unique<Geometry>();
    for (const std::string_view name : placing_names) {
      if (const Column* const column = item.find(name)) geometry->item.columns.push_back(*column);
    }
    geometry->item.header.units = item.header.units;
    geometry->item.header.zeros_are_gaps = item.header.zeros_are_gaps;
    geometry->item.transform = item.transform;
    geometry->local = cloud::localise(placed_points(item), progress);
    geometry->outline = outline_of(geometry->local.points);
    return shared(std::move(geometry));
  });
}

std::shared_ptr<gpu::Device> Displayer::device_for(std::size_t bytes, Notes& notes) const {
  const gpu::Crew crew(placement_);
  if (crew.backend() == gpu::Backend::cuda) {
    if (bytes <= crew.room()) return crew.device(0).shared_from_this();
    notes.push_back("The CPU holds a cloud that needs " + byte_size(bytes) + ", as the card has " +
                    byte_size(crew.room()) + " to give.");
  }
  return gpu::open_device(BackendChoice::cpu);
}

Display Displayer::display_of(const std::shared_ptr<const Item>& item, NormalsJob* job, Progress& progress) {
  // The same cloud's first, for its selection.
  std::ranges::stable_partition(known_, [&](const Display& other) { return other.item->id == item->id; });
  for (const Display& other : known_) {
    if (other.fits(*item)) return other.showing(item);
  }
  Display display{item, geometry_of(*item, progress), {}, {}};
  const bool is_fresh =
      job != nullptr && job->record && job->record == item->normals && item->normals_transform.is_identity();
  display.draft = progress.stage(is_fresh ? "regions" : "arrange", [&] {
    if (is_fresh) {
      job->record.reset();
      return draft_of(*item, shared(cloud::model_of(std::move(job->result), progress)));
    }
    const auto device = device_for(cloud::model_memory(item->rows()), display.notes);
    return draft_of(*item,
                    shared(build_from(*item, display.geometry, progress, [&](const cloud::HostCloud& arrays) {
                      return cloud::model_of(*device, arrays, progress);
                    })));
  });
  display.faces = faces_of(*item, *display.draft.model, display.notes);
  known_.push_back(display);
  return display;
}

Display Displayer::analysed(const Display& display, Progress& progress) const {
  const Item& item = *display.item;
  const cloud::GraphSettings settings = item.normals ? item.normals->graph : cloud::GraphSettings();
  std::vector<std::uint32_t> pinned_rows;
  for (const cloud::Pin& pin : item.normals ? item.normals->pins : std::vector<cloud::Pin>())
    pinned_rows.push_back(static_cast<std::uint32_t>(pin.row));

  Display next{display.item, display.geometry, {}, {}};
  const auto device = device_for(cloud::analysis_memory(item.rows(), settings), next.notes);
  progress.stage("regions", [&] {
    next.draft = draft_of(
        item, shared(build_from(item, display.geometry, progress, [&](const cloud::HostCloud& arrays) {
          return cloud::analyse(*device, arrays, settings, pinned_rows, progress);
        })));
    next.draft = cloud::select(next.draft, cloud::part::Rows{cloud::selected_rows(display.draft)});
    next.faces = faces_of(item, *next.draft.model, next.notes);
  });
  return next;
}

void release_cache(const Display& display) {
  const cloud::Model& model = *display.draft.model;
  if (model.device().backend() == gpu::Backend::cpu) return;  // where it would take seconds to make again
  model.cache(nullptr);
  model.device().trim();
}

gpu::Buffer<Vec3> nearest_points_by_slot(const Display& display, const Item& reference,
                                         const Progress& progress) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const RawVector<Vec3> positions =
      cloud::localise(placed_points(reference), display.geometry->local, progress).points;
  RawVector<Vec3> nearest(display.item->rows(), Vec3{nan, nan, nan});
  const auto matches = numbers_of<std::uint32_t>(display.item->distances->nearest_row, progress);
  for (std::size_t row = 0; row < matches.size(); ++row) {
    if (matches[row] < positions.size()) nearest[row] = positions[matches[row]];
  }
  return cloud::vectors_by_slot(*display.draft.model, nearest);
}

}  // namespace urchin::project
