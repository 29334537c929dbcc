#include "ui/hash/scatter_view.hpp"

#include <cmath>

#include "ui/job_runner.hpp"
#include "ui/view/axes.hpp"
#include "ui/view/gestures.hpp"
#include "ui/view/stroke_layer.hpp"

namespace urchin::ui {
namespace {

/// Unrelated codes differ in half their bits.
constexpr int unrelated = hash::plane_count / 2;

class ScatterScene : public Scene {
 public:
  /// Both are read at every frame.
  ScatterScene(const HashDocument& document, const Dots& dots) : document_(document), dots_(dots) {}

  [[nodiscard]] bool prepare(const Sight& /*sight*/, bool /*moving*/) override {
    const decltype(linked_) wanted{document_.state().result, document_.match()};
    if (std::exchange(linked_, wanted) == wanted) return true;
    std::array<std::vector<Stroke>, 3> strokes;
    if (const auto& [result, match] = wanted; result) {
      for (const Vec3 place : result->places) strokes[0].push_back({result->place, 0, place, 0});
      if (match) strokes[1].push_back(strokes[0].at(*match));
      strokes[2].push_back({result->place, 0, result->place, 0});
    }
    for (std::size_t index = 0; index < lines_.size(); ++index)
      lines_.at(index).set_strokes(strokes.at(index));
    return true;
  }

  [[nodiscard]] std::vector<GlBuffer*> buffers() override {
    std::vector<GlBuffer*> all = layer_.show(dots_);
    for (StrokeLayer& lines : lines_) all.push_back(lines.buffer());
    return all;
  }

  std::size_t sketch(const Canvas& canvas, std::size_t budget) override {
    return layer_.draw(canvas, 0, budget);
  }

  std::size_t draw_more(const Canvas& canvas, std::size_t& cursor, std::size_t budget) override {
    const std::size_t drawn = layer_.draw(canvas, cursor, budget);
    cursor += drawn;
    return drawn;
  }

  void draw_lines(const Canvas& canvas) override {
    lines_[0].draw(canvas, {.colour = hash_colours::link, .width = 1.2F, .dots = 7, .in_front = true});
    lines_[1].draw(canvas, {.colour = hash_colours::chosen, .width = 2.4F, .dots = 9, .in_front = true});
    lines_[2].draw(canvas, {.colour = hash_colours::chosen, .dots = 12, .in_front = true});
  }

  void release() override {
    layer_.release();
    for (StrokeLayer& lines : lines_) lines.release();
  }

 private:
  const HashDocument& document_;
  const Dots& dots_;
  DotLayer layer_;
  std::array<StrokeLayer, 3> lines_;  ///< The links, the one pointed out, and the chosen vector.
  std::pair<std::shared_ptr<const SearchResult>, std::optional<std::size_t>> linked_;
};

/// From the nearest match to what is unrelated, with a histogram of the first dots, which are a fair sample.
Legend::Scale hamming_scale(const HashState& state, hash::Code code, int nearest) {
  const RawVector<std::uint32_t>& rows = state.collection->scatter.rows;
  std::vector<int> counts(static_cast<std::size_t>(unrelated - nearest) + 1);
  for (const std::uint32_t row : std::span(rows).first(std::min<std::size_t>(rows.size(), 100'000)))
    ++counts[static_cast<std::size_t>(
        std::clamp(std::popcount(state.hashing->index.codes[row] ^ code), nearest, unrelated) - nearest)];
  return {hash_colours::nearness, nearest == 0 ? "0" : ScatterView::tr("%1 or less").arg(nearest),
          ScatterView::tr("%1 or more").arg(unrelated), counts};
}

}  // namespace

ScatterView::ScatterView(const HashDocument& document, bool interop_allowed)
    : SceneView(std::make_unique<ScatterScene>(document, dots_), interop_allowed), document_(document) {
  set_eye_dome(false);
  connect(new Gestures(*this), &Gestures::clicked, this, &ScatterView::click);
  connect(&document, &HashDocument::collection_changed, this, &SceneView::start_afresh);
  for (const auto change : {&HashDocument::changed, &HashDocument::plane_chosen})
    connect(&document, change, this, &ScatterView::recolour);
  connect(&document, &HashDocument::match_chosen, this, &SceneView::redraw);
  connect(this, &SceneView::camera_moved, this,
          [this] { set_overlay("axes", axes_overlay(camera().sight(), {"1", "2", "3"})); });
}

void ScatterView::recolour() {
  const HashState& state = document_.state();
  const hash::Scatter& scatter = state.collection->scatter;
  Dots dots{.places = {state.collection, &scatter.dots},
            .radius = std::clamp(27 * std::pow(static_cast<float>(scatter.dots.size()), -0.25F), 0.8F, 6.0F)};
  Legend legend{.title = tr("Click a vector to find its matches"),
                .remark = tr("The axes hold %1%, %2% and %3% of the variance")
                              .arg(qRound(100 * scatter.view.shares()[0]))
                              .arg(qRound(100 * scatter.view.shares()[1]))
                              .arg(qRound(100 * scatter.view.shares()[2]))};
  hash::Code code = 0;
  hash::Code mask = 0;
  dots.ramp.fill(hash_colours::clear_bit);
  if (const auto plane = document_.plane()) {
    mask = hash::bit_of(*plane);
    dots.ramp.back() = hash_colours::set_bit;
    legend.title = tr("Plane %1").arg(*plane);
    legend.swatches = {{hash_colours::set_bit, tr("Above")}, {hash_colours::clear_bit, tr("Below")}};
  } else if (state.result) {
    code = state.result->code.front();
    mask = ~hash::Code{0};
    dots.ramp = hash_colours::nearness;
    int nearest = unrelated - 8;
    for (const hash::Match& match : state.result->matches)
      nearest = std::min(nearest, std::popcount(state.hashing->index.codes[match.hit.row] ^ code));
    dots.lowest = static_cast<float>(nearest);
    dots.highest = unrelated;
    legend.title = (state.result->is_query ? tr("Hamming distance from query %1")
                                           : tr("Hamming distance from vector %1"))
                       .arg(state.result->row);
    legend.scale = hamming_scale(state, code, nearest);
  }
  try {
    dots.values = std::make_shared<const gpu::Buffer<std::uint8_t>>(
        hash::distances_to(state.hashing->dot_codes, code, mask));
  } catch (const std::exception& error) {
    Q_EMIT failed(message_of(error));
  }
  dots_ = std::move(dots);
  set_overlay("legend", legend_overlay(legend));
  redraw();
}

void ScatterView::click(QPointF place) {
  try {
    const auto row = pick(document_.state().collection->scatter, camera().sight(),
                          static_cast<float>(place.x()), static_cast<float>(place.y()), dots_.radius);
    if (row) Q_EMIT vector_picked(*row);
  } catch (const std::exception& error) {
    Q_EMIT failed(message_of(error));
  }
}

void ScatterView::fit() {
  move_camera([this](Camera& camera) {
    camera.look_from(home_direction);
    camera.fit(document_.state().collection->scatter.outline, 0.86F);
  });
}

void ScatterView::frame_matches() {
  const SearchResult& result = *document_.state().result;
  // With their mirror images, so that the view turns about the chosen vector.
  std::vector<Vec3> places{result.place + Vec3{0.01F, 0.01F, 0.01F},
                           result.place - Vec3{0.01F, 0.01F, 0.01F}};
  for (const Vec3 place : result.places) places.insert(places.end(), {place, result.place * 2 - place});
  move_camera([&places](Camera& camera) { camera.fit(places, 0.6F); });
}

}  // namespace urchin::ui
