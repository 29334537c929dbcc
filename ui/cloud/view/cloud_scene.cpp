#include "ui/cloud/view/cloud_scene.hpp"

#include <QDeadlineTimer>
#include <cmath>
#include <numbers>

#include "core/project/contents.hpp"
#include "gpu/cloud/drawing.hpp"
#include "ui/cloud/view/frame_change.hpp"
#include "ui/view/graphics.hpp"

namespace urchin::ui {
namespace {

/// In what it costs to draw.
constexpr std::size_t triangles_a_point = 2;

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
  if (!document_.session.is_open()) return true;
  const CloudStyle& style = document_.looks.style();
  // Lines that stay put while the camera turns do not flicker, and cost nothing.
  const Thinning wanted{document_.session.draft().marks,
                        document_.reviewer.review(),
                        document_.gauge.nearest_points(),
                        {style.links, style.tree, style.doubtful_links, style.normals,
                         style.nearest_links && is_distance(document_.looks.colour_map().colouring.kind)},
                        moving && thinned_ ? thinned_->sight : sight};
  if (mark_places() || thinned_ != wanted || marked_ != document_.selector.probe()) mark_probe(sight);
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
  const CloudStyle& style = document_.looks.style();
  const cloud::Model& model = document_.session.model();
  const Colouring::Kind kind = document_.looks.colour_map().colouring.kind;
  return {.draft = document_.looks.foreseen().value_or(document_.session.draft()),
          .colouring = kind,
          .ramp = ramp_for(kind),
          .values = document_.looks.colour_map().values,
          .range = document_.looks.range(),
          .calm = document_.looks.colour_map().calm,
          .point_scale = style.point_scale,
          .backdrop = (style.links && model.analysed()) || (style.tree && model.has_regions()),
          .only_selected = document_.previewer.preview() != nullptr};
}

/// In one colour. The reference of the distances on show is drawn as fine dots, through which those can be
/// seen.
Splats CloudScene::other_splats(const project::Display& display) const {
  const CloudStyle& style = document_.looks.style();
  const bool as_dots = style.points && is_distance(document_.looks.colour_map().colouring.kind) &&
                       display.item == document_.gauge.reference();
  Splats splats{.draft = display.draft,
                .colouring = Colouring::Kind::height,
                .point_scale = style.point_scale * (as_dots ? 0.15F : 1)};
  splats.ramp.fill(cloud_colours::of_item(display.item->id));
  splats.is_current = false;
  return splats;
}

Splats CloudScene::splats_of(const project::Display& display) const {
  return display.item->id == document_.session.visibility().current ? own_splats() : other_splats(display);
}

bool CloudScene::is_rasterised(const project::Display& display) const {
  return path_ == DrawingPath::rasteriser ||
         (path_ == DrawingPath::automatic && display.draft.model->device().backend() == gpu::Backend::cuda);
}

bool CloudScene::draws_all_at_once() const {
  return document_.session.is_open() && splats_.empty() && meshes_.empty();
}

bool CloudScene::is_previewed(project::ItemId id) const {
  return id == document_.session.visibility().current && document_.previewer.preview();
}

std::vector<CloudScene::Shown> CloudScene::shown_layers(const Canvas& canvas) {
  const ProjectSession& session = document_.session;
  std::vector<Shown> layers;
  for (const auto& [id, display] : session.displays()) {
    if (!session.is_shown(id) || (id == session.visibility().current && !document_.looks.style().points))
      continue;
    const FrameChange change(session.local(), display.geometry->local);
    const auto mesh = meshes_.find(id);
    Canvas& own = layers
                      .emplace_back(splats_of(display), is_rasterised(display) ? nullptr : &splats_.at(id),
                                    mesh == meshes_.end() ? nullptr : &mesh->second, is_previewed(id), canvas)
                      .canvas;
    own.sight = change.of(canvas.sight);
    own.pivot_depth = static_cast<float>(canvas.pivot_depth * change.scale);
  }
  return layers;
}

std::vector<GlBuffer*> CloudScene::buffers() {
  const ProjectSession& session = document_.session;
  if (!session.is_open()) return {};
  const auto drop_unless = [](auto& layers, const auto& is_wanted) {
    for (auto& [id, layer] : layers) {
      if (!is_wanted(id)) layer.release();
    }
    std::erase_if(layers, [&](const auto& entry) { return !is_wanted(entry.first); });
  };
  const auto has_display = [&session](project::ItemId id) { return session.displays().contains(id); };
  drop_unless(splats_, [&](project::ItemId id) {
    return has_display(id) && !is_rasterised(session.displays().at(id));
  });
  drop_unless(meshes_, [&](project::ItemId id) {
    return has_display(id) && (session.displays().at(id).faces || is_previewed(id));
  });
  std::vector<GlBuffer*> all;
  const auto add = [&all](const std::vector<GlBuffer*>& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  for (const auto& [id, display] : session.displays()) {
    const Splats splats = splats_of(display);
    if (!is_rasterised(display)) add(splats_[id].show(splats));
    if (is_previewed(id)) {
      add(meshes_[id].show(document_.previewer.preview()));
    } else if (display.faces) {
      add(meshes_[id].show(splats, display.faces));
    }
  }
  for (StrokeLayer& layer : lines_) all.push_back(layer.buffer());
  return all;
}

gpu::Buffer<Stroke> CloudScene::thinned(Lines graph, const Sight& sight) const {
  const std::size_t most = graphics().software ? 30'000 : 300'000;
  const CloudStyle& style = document_.looks.style();
  const cloud::Draft& draft = document_.session.draft();
  if (graph == links && style.links) return cloud::strokes_of(draft, cloud::Lines::links, sight, 15, most);
  if (graph == tree && style.tree) return cloud::strokes_of(draft, cloud::Lines::tree, sight, 8, most);
  if (graph == normals && style.normals)
    return cloud::strokes_of(draft, cloud::Lines::normals, sight, 10, most);
  if (graph == nearest_links && style.nearest_links && document_.gauge.nearest_points() &&
      is_distance(document_.looks.colour_map().colouring.kind))
    return cloud::strokes_to(draft, *document_.gauge.nearest_points(), sight, 11, most);
  if (graph == doubts && style.doubtful_links && document_.reviewer.review())
    return cloud::strokes_of(draft, document_.reviewer.review()->doubtful_links, sight, most / 8);
  return {};
}

void CloudScene::mark_probe(const Sight& sight) {
  marked_ = document_.selector.probe();
  for (const Lines lines : {tree_path, plane, neighbours, weakest, normal, nearest})
    lines_.at(lines).set_strokes(nullptr);
  if (!marked_ || document_.looks.shows_similarity()) return;  // the heat should show
  const cloud::Probe& probe = *marked_;
  const Vec3 centre = probe.point.position;
  float radius = length_on_screen(sight, centre, 14, probe.radius);
  std::vector<Stroke> spokes;
  for (const Vec3 other : probe.neighbours) {
    spokes.push_back(stroke_between(centre, other));
    radius = std::max(radius, 1.15F * length(other - centre));
  }
  lines_[neighbours].set_strokes(spokes);
  lines_[plane].set_strokes(
      ring_around(centre, probe.plane.defined() ? probe.plane.normal : sight.forward, radius));
  lines_[normal].set_strokes(std::vector{stroke_between(centre, centre + probe.plane.normal * (2 * radius))});
  if (const auto& ends = document_.gauge.nearest_points()) {
    const Vec3 other = ends->download_at(probe.slot);
    if (is_finite(other)) lines_[nearest].set_strokes(std::vector{stroke_between(centre, other)});
  }
  if (probe.path.links.empty()) return;
  lines_[tree_path].set_strokes(std::shared_ptr<const gpu::Buffer<Stroke>>(marked_, &probe.path.links));
  const Stroke& link = probe.path.weakest_link;
  const Vec3 middle = (link.from + link.to) * 0.5F;
  std::vector<Stroke> ringed = ring_around(
      middle, sight.forward, std::max(length(link.to - link.from), length_on_screen(sight, middle, 9, 0)));
  ringed.push_back(link);
  lines_[weakest].set_strokes(ringed);
}

bool CloudScene::mark_places() {
  const decltype(dotted_) wanted{document_.looks.shows_similarity() ? document_.looks.similarity() : nullptr,
                                 document_.looks.style().least_similarity};
  if (std::exchange(dotted_, wanted) == wanted) return false;
  for (const Lines lines : {places, shape_radius}) lines_.at(lines).set_strokes(nullptr);
  if (!wanted.first) return true;
  const cloud::ShapeSimilarity& similarity = *wanted.first;
  std::vector<Stroke> dots;
  for (const cloud::Place& place : similarity.places) {
    if (place.similarity >= static_cast<float>(wanted.second))
      dots.push_back({place.position, similarity.radius, place.position, similarity.radius});
  }
  lines_[places].set_strokes(dots);
  lines_[shape_radius].set_strokes(
      ring_around(similarity.places.front().position, similarity.places.front().normal, similarity.radius));
  return true;
}

void CloudScene::mark_pins(const Sight& sight) {
  std::vector<Stroke> needles;
  const project::Item& item = document_.session.item();
  if (item.normals) {
    for (const cloud::Pin& pin : item.normals->pins) {
      const Vec3 direction =
          item.normals_transform.is_identity() ? pin.normal : project::normal_at(item, pin.row);
      const Vec3 root = document_.session.local().points[pin.row];
      needles.push_back(stroke_between(root, root + direction * length_on_screen(sight, root, 26, 0)));
    }
  }
  lines_[pins].set_strokes(needles);
}

/// A mesh with too many triangles is sketched as the splats of its vertices.
std::size_t CloudScene::sketch(const Canvas& canvas, std::size_t budget) {
  const std::vector<Shown> layers = shown_layers(canvas);
  double points = 1;  // that OpenGL would draw
  for (const Shown& layer : layers)
    points += layer.discs != nullptr || layer.mesh != nullptr
                  ? static_cast<double>(layer.splats.draft.model->size())
                  : 0;
  std::size_t drawn = 0;
  for (const auto& [splats, discs, mesh, is_preview, own] : layers) {
    const cloud::Model& model = *splats.draft.model;
    const auto share = static_cast<std::size_t>(
        std::ceil(static_cast<double>(budget) * static_cast<double>(model.size()) / points));
    const bool draws_mesh = mesh != nullptr && (is_preview || mesh->triangles() <= triangles_a_point * share);
    if (draws_mesh) {
      mesh->draw(own, 0, mesh->triangles(), document_.looks.style().wireframe);
      drawn += mesh->triangles() / triangles_a_point;
    }
    if (draws_mesh && (!is_preview || document_.selector.tally().selected == 0)) continue;
    if (discs != nullptr) {
      drawn += discs->draw(own, choose_detail(model, own.sight, share));
    } else {
      raster_.draw(own, splats);
      drawn += draws_all_at_once() ? model.size() : 0;  // else it would spoil the pace of the others
    }
  }
  return drawn;
}

/// The cursor counts the triangles and the tiles of one layer after the other.
std::size_t CloudScene::draw_more(const Canvas& canvas, std::size_t& cursor, std::size_t budget) {
  std::size_t first = 0;
  for (const auto& [splats, discs, mesh, is_preview, own] : shown_layers(canvas)) {
    if (mesh != nullptr && cursor < first + mesh->triangles()) {
      const std::size_t count = std::min(triangles_a_point * budget, first + mesh->triangles() - cursor);
      mesh->draw(own, cursor - first, count, document_.looks.style().wireframe);
      cursor += count;
      return count / triangles_a_point + 1;
    }
    first += mesh == nullptr ? 0 : mesh->triangles();
    if (mesh != nullptr && (!is_preview || document_.selector.tally().selected == 0)) continue;
    const cloud::Model& model = *splats.draft.model;
    if (discs == nullptr && cursor < first + model.tiles.size()) {
      raster_.draw(own, splats);
      cursor = first + model.tiles.size();
      return 1;
    }
    std::vector<TileDetail> tiles;
    for (; cursor < first + model.tiles.size() && tiles.size() * model.tile_size < budget; ++cursor) {
      const auto tile = static_cast<std::uint32_t>(cursor - first);
      if (in_sight(model.tiles[tile], own.sight)) tiles.push_back({tile, 0});
    }
    if (discs != nullptr && !tiles.empty()) return discs->draw(own, tiles);
    first += model.tiles.size();
  }
  return 0;
}

void CloudScene::draw_lines(const Canvas& canvas) {
  namespace colours = cloud_colours;
  const auto on_backdrop = [&canvas](const QColor& colour) {
    return canvas.is_dark() ? colour : colour.darker(190);
  };
  // Foliage is all doubt, and bold lines would bury it.
  const bool few_doubts = lines_[doubts].buffer()->bytes() < 1500 * sizeof(Stroke);
  const std::array<Pen, line_count> pens{
      Pen{.colour = on_backdrop(colours::link)},
      Pen{.colour = on_backdrop(colours::tree), .width = 1.2F, .lift = 2},
      Pen{.colour = colours::doubtful,
          .width = few_doubts ? 2.0F : 1,
          .lift = 2.5F,
          .dots = few_doubts ? 3.0F : 0},
      Pen{.colour = canvas.is_dark() ? colours::normal : QColor(0x2A3B55), .lift = 0.5F, .tapered = true},
      Pen{.colour = canvas.is_dark() ? colours::nearest_link : QColor(0x2A3B55), .lift = 1, .tapered = true},
      Pen{.colour = colours::normal, .lift = 0.4F, .dots = 5},
      Pen{.colour = colours::similar, .width = 1.5F, .in_front = true},
      Pen{.colour = document_.looks.style().tree ? colours::normal : colours::tree,
          .width = 1.8F,
          .in_front = true},
      Pen{.colour = colours::normal, .width = 1.6F, .in_front = true},
      Pen{.colour = colours::link, .dots = 3, .in_front = true},
      Pen{.colour = colours::doubtful, .width = 2.6F, .in_front = true},
      Pen{.colour = colours::normal, .width = 2, .dots = 5, .in_front = true},
      Pen{.colour = colours::reference, .width = 2, .dots = 5, .in_front = true},
      Pen{.colour = QColor(0xC9A2FF), .width = 2, .dots = 7, .in_front = true}};
  for (std::size_t index = 0; index < pens.size(); ++index) lines_.at(index).draw(canvas, pens.at(index));
}

void CloudScene::release() {
  raster_.release();
  for (auto& [id, layer] : splats_) layer.release();
  for (auto& [id, layer] : meshes_) layer.release();
  for (StrokeLayer& layer : lines_) layer.release();
}

}  // namespace urchin::ui
