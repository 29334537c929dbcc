#include "ui/cloud/view/cloud_scene.hpp"

#include <QDeadlineTimer>
#include <cmath>
#include <numbers>

#include "gpu/cloud/drawing.hpp"
#include "ui/theme.hpp"
#include "ui/view/graphics.hpp"

namespace urchin::ui {
namespace {

Stroke stroke_between(Vec3 from, Vec3 to) { return {from, 0, to, 0}; }

/// So many pixels long, at `place`; `otherwise` behind the camera.
float length_on_screen(const Sight& sight, Vec3 place, float pixels, float otherwise) {
  const float scale = sight.spot_of(place).scale;
  return scale > 0 ? pixels / scale : otherwise;
}

std::vector<Stroke> ring_around(Vec3 centre, Vec3 axis, float radius) {
  constexpr int sides = 48;
  const Vec3 across = normalised(cross(axis, std::abs(axis.x) < 0.7F ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  const auto corner = [&](int index) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(index) / sides;
    return centre + (across * std::cos(angle) + cross(axis, across) * std::sin(angle)) * radius;
  };
  std::vector<Stroke> ring;
  ring.reserve(sides);
  for (int index = 0; index < sides; ++index)
    ring.push_back(stroke_between(corner(index), corner(index + 1)));
  return ring;
}

}  // namespace

bool CloudScene::prepare(const Sight& sight, bool moving) {
  if (!editor_.is_open()) return true;
  const CloudStyle& style = editor_.style();
  // Lines that stay put while the camera turns do not flicker, and cost nothing.
  const Thinning wanted{editor_.draft().marks,
                        editor_.review(),
                        editor_.gauge(),
                        {style.links, style.tree, style.doubtful_links, style.normals, style.nearest_links},
                        moving && thinned_ ? thinned_->sight : sight};
  if (mark_places() || thinned_ != wanted || marked_ != editor_.probe()) mark_probe(sight);
  if (thinned_ != wanted) {
    to_thin_ = {links, tree, doubts, normals, nearest_links};
    mark_pins(sight);
    thinned_ = wanted;
    thinned_->sight = sight;
  }
  for (const QDeadlineTimer patience(15); !to_thin_.empty(); to_thin_.pop_back()) {
    if (patience.hasExpired()) return false;
    lines_.at(to_thin_.back()).set_strokes(thinned(to_thin_.back(), sight));
  }
  return true;
}

Splats CloudScene::own_splats() const {
  const CloudStyle& style = editor_.style();
  const cloud::Model& model = editor_.model();
  const Colouring::Kind kind = editor_.colour_map().colouring.kind;
  return {.draft = editor_.draft(),
          .colouring = kind,
          .ramp = ramp_for(kind),
          .values = editor_.colour_map().values,
          .range = editor_.range(),
          .point_scale = style.point_scale,
          .backdrop = (style.links && model.computed) || (style.tree && model.oriented())};
}

/// As fine dots of one colour, through which the open cloud shows.
Splats CloudScene::reference_splats() const {
  if (!editor_.comparison() || !editor_.style().reference_points) return {};
  Splats dots{.draft = editor_.comparison()->drawn_reference,
              .colouring = Colouring::Kind::height,
              .point_scale = editor_.style().point_scale * (editor_.style().points ? 0.15F : 1)};
  dots.ramp.fill(cloud_colours::reference);
  return dots;
}

bool CloudScene::is_shown(const SplatLayer& layer) const {
  return layer.model() != nullptr && (&layer != splats_.data() || editor_.style().points);
}

std::vector<GlBuffer*> CloudScene::buffers() {
  if (!editor_.is_open()) return {};
  std::vector<GlBuffer*> all = splats_[0].show(own_splats());
  std::ranges::copy(splats_[1].show(reference_splats()), std::back_inserter(all));
  for (StrokeLayer& layer : lines_) all.push_back(layer.buffer());
  return all;
}

gpu::Buffer<Stroke> CloudScene::thinned(Lines graph, const Sight& sight) const {
  const std::size_t most = graphics().software ? 30'000 : 300'000;
  const CloudStyle& style = editor_.style();
  const cloud::Draft& draft = editor_.draft();
  if (graph == links && style.links) return cloud::strokes_of(draft, cloud::Lines::links, sight, 15, most);
  if (graph == tree && style.tree) return cloud::strokes_of(draft, cloud::Lines::tree, sight, 8, most);
  if (graph == normals && style.normals)
    return cloud::strokes_of(draft, cloud::Lines::normals, sight, 10, most);
  if (graph == nearest_links && style.nearest_links && editor_.gauge())
    return cloud::strokes_to(draft, editor_.gauge()->nearest_points, sight, 11, most);
  if (graph == doubts && style.doubtful_links && editor_.review())
    return cloud::strokes_of(draft, editor_.review()->doubtful_links, sight, most / 8);
  return {};
}

void CloudScene::mark_probe(const Sight& sight) {
  marked_ = editor_.probe();
  for (const Lines lines : {path, plane, neighbours, weakest, normal, nearest})
    lines_.at(lines).set_strokes(nullptr);
  if (!marked_ || editor_.shows_similarity()) return;  // the heat should show
  const cloud::Probe& probe = *marked_;
  const Vec3 centre = probe.point.position;
  float reach = length_on_screen(sight, centre, 14, probe.radius);
  std::vector<Stroke> spokes;
  for (const Vec3 other : probe.neighbours) {
    spokes.push_back(stroke_between(centre, other));
    reach = std::max(reach, 1.15F * length(other - centre));
  }
  lines_[neighbours].set_strokes(spokes);
  lines_[plane].set_strokes(
      ring_around(centre, probe.plane.defined() ? probe.plane.normal : sight.forward, reach));
  lines_[normal].set_strokes(std::vector{stroke_between(centre, centre + probe.plane.normal * (2 * reach))});
  if (const auto& comparison = editor_.comparison()) {
    const Vec3 other = comparison->nearest_points[probe.point.row];
    if (is_finite(other)) lines_[nearest].set_strokes(std::vector{stroke_between(centre, other)});
  }
  if (probe.path.links.empty()) return;
  lines_[path].set_strokes(std::shared_ptr<const gpu::Buffer<Stroke>>(marked_, &probe.path.links));
  const Stroke& link = probe.path.weakest_link;
  const Vec3 middle = (link.from + link.to) * 0.5F;
  std::vector<Stroke> ringed = ring_around(
      middle, sight.forward, std::max(length(link.to - link.from), length_on_screen(sight, middle, 9, 0)));
  ringed.push_back(link);
  lines_[weakest].set_strokes(ringed);
}

bool CloudScene::mark_places() {
  const decltype(dotted_) wanted{editor_.shows_similarity() ? editor_.similarity() : nullptr,
                                 editor_.style().least_similarity};
  if (std::exchange(dotted_, wanted) == wanted) return false;
  for (const Lines lines : {places, shape_reach}) lines_.at(lines).set_strokes(nullptr);
  if (!wanted.first) return true;
  const cloud::ShapeSimilarity& similarity = *wanted.first;
  std::vector<Stroke> dots;
  for (const cloud::Place& place : similarity.places) {
    if (place.similarity >= static_cast<float>(wanted.second))
      dots.push_back({place.position, similarity.radius, place.position, similarity.radius});
  }
  lines_[places].set_strokes(dots);
  lines_[shape_reach].set_strokes(
      ring_around(similarity.places.front().position, similarity.places.front().normal, similarity.radius));
  return true;
}

void CloudScene::mark_pins(const Sight& sight) {
  std::vector<Stroke> needles;
  if (const auto& options = editor_.state().result->recipe->options) {
    for (const cloud::Pin& pin : options->pins) {
      const Vec3 root = editor_.document()->local.points[pin.row];
      needles.push_back(stroke_between(root, root + pin.normal * length_on_screen(sight, root, 26, 0)));
    }
  }
  lines_[pins].set_strokes(needles);
}

std::size_t CloudScene::sketch(const Canvas& canvas, std::size_t budget) {
  const std::size_t share = budget / (is_shown(splats_[0]) && is_shown(splats_[1]) ? 2 : 1);
  std::size_t drawn = 0;
  for (SplatLayer& layer : splats_) {
    if (is_shown(layer)) drawn += layer.draw(canvas, choose_detail(*layer.model(), canvas.sight, share));
  }
  return drawn;
}

/// The cursor counts the tiles of one layer after the other.
std::size_t CloudScene::draw_more(const Canvas& canvas, std::size_t& cursor, std::size_t budget) {
  std::size_t first = 0;
  for (SplatLayer& layer : splats_) {
    if (!is_shown(layer)) continue;
    const cloud::Model& model = *layer.model();
    std::vector<TileDetail> tiles;
    for (; cursor < first + model.tiles.size() && tiles.size() * model.tile_size < budget; ++cursor) {
      const auto tile = static_cast<std::uint32_t>(cursor - first);
      if (in_sight(model.tiles[tile], canvas.sight)) tiles.push_back({tile, 0});
    }
    if (!tiles.empty()) return layer.draw(canvas, tiles);
    first += model.tiles.size();
  }
  return 0;
}

void CloudScene::draw_lines(const Canvas& canvas) {
  namespace colours = cloud_colours;
  const auto on_backdrop = [](const QColor& colour) { return shades().dark ? colour : colour.darker(190); };
  // Foliage is all doubt, and bold lines would bury it.
  const bool few_doubts = lines_[doubts].buffer()->bytes() < 1500 * sizeof(Stroke);
  const std::array<Pen, line_count> pens{
      Pen{.colour = on_backdrop(colours::link)},
      Pen{.colour = on_backdrop(colours::tree), .width = 1.2F, .lift = 2},
      Pen{.colour = colours::doubtful,
          .width = few_doubts ? 2.0F : 1,
          .lift = 2.5F,
          .dots = few_doubts ? 3.0F : 0},
      Pen{.colour = shades().dark ? colours::normal : QColor(0x2A3B55), .lift = 0.5F, .tapered = true},
      Pen{.colour = shades().dark ? colours::nearest_link : QColor(0x2A3B55), .lift = 1, .tapered = true},
      Pen{.colour = colours::normal, .lift = 0.4F, .dots = 5},
      Pen{.colour = colours::similar, .width = 1.5F, .in_front = true},
      Pen{.colour = editor_.style().tree ? colours::normal : colours::tree, .width = 1.8F, .in_front = true},
      Pen{.colour = colours::normal, .width = 1.6F, .in_front = true},
      Pen{.colour = colours::link, .dots = 3, .in_front = true},
      Pen{.colour = colours::doubtful, .width = 2.6F, .in_front = true},
      Pen{.colour = colours::normal, .width = 2, .dots = 5, .in_front = true},
      Pen{.colour = colours::reference, .width = 2, .dots = 5, .in_front = true},
      Pen{.colour = QColor(0xC9A2FF), .width = 2, .dots = 7, .in_front = true}};
  for (std::size_t index = 0; index < pens.size(); ++index) lines_.at(index).draw(canvas, pens.at(index));
}

void CloudScene::release() {
  for (SplatLayer& layer : splats_) layer.release();
  for (StrokeLayer& layer : lines_) layer.release();
}

}  // namespace urchin::ui
