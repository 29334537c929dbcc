#include "core/print/font/unseen_glyphs.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/print/characters.hpp"
#include "core/print/lines/text_line.hpp"

namespace urchin::print {
namespace {

double ink_of(const Form& form, double shift) {
  double ink = 0;
  for (const float logit : form.logits) ink += 1 / (1 + std::exp(-logit - shift));
  return ink;
}

/// What must be added to the logits of `start` to give its letters the ink that they were found to have.
double boldening(const Font& font, const Font& start) {
  constexpr std::size_t fewest_samples = 4;
  std::vector<const Form*> before;
  double found = 0;
  for (const Glyph& glyph : font.glyphs) {
    const std::optional<std::size_t> known = start.find(glyph.text);
    if (!known || glyph.samples() < fewest_samples || kind_of(glyph.text) != CharacterKind::small) continue;
    before.push_back(&start.glyphs[*known].forms.front());
    found += ink_of(glyph.forms.front(), 0);
  }
  double shift = 0;
  for (int halving = 0; halving < 7 && !before.empty(); ++halving) {
    double ink = 0;
    for (const Form* const form : before) ink += ink_of(*form, shift);
    shift += std::ldexp(ink < found ? 1 : -1, -halving);
  }
  return shift;
}

/// Of the glyphs whose decomposed code points `are_wanted`, the one with the most samples. Null if none has
/// any.
template <class Test>
const Glyph* best_learned(const Font& font, const Test& are_wanted) {
  const Glyph* best = nullptr;
  for (const Glyph& glyph : font.glyphs) {
    if (glyph.samples() > (best != nullptr ? best->samples() : 0) &&
        are_wanted(code_points(glyph.text, true)))
      best = &glyph;
  }
  return best;
}

void compose_accented(Glyph& glyph, const Font& font) {
  constexpr auto first_body_row = static_cast<std::size_t>(baseline_row - x_height_rows) - 1;
  constexpr char32_t last_accent_above = 0x314;
  const std::u32string codes = code_points(glyph.text, true);
  // An accent stands clear only of letters without an ascender or a dot.
  if (codes.size() != 2 || codes[1] > last_accent_above ||
      std::u32string_view(U"acegmnopqrsuvwxyz").find(codes[0]) == std::u32string_view::npos)
    return;
  const Glyph* const plain =
      best_learned(font, [&codes](const std::u32string& other) { return other == codes.substr(0, 1); });
  if (plain == nullptr) return;
  const Glyph* const marked = best_learned(
      font, [&codes](const std::u32string& other) { return other.substr(1) == codes.substr(1); });
  Form form = plain->forms.front();
  const Logits& accent = (marked != nullptr ? *marked : glyph).forms.front().logits;
  for (std::size_t pixel = 0; pixel < accent.size(); ++pixel) {
    if (pixel % strip_rows < first_body_row) form.logits[pixel] = accent[pixel];
  }
  form.samples = 0;
  glyph.forms = {form};
}

}  // namespace

void adapt_unseen_glyphs(Font& font, const Font& start) {
  const double shift = boldening(font, start);
  for (Glyph& glyph : std::span(font.glyphs).subspan(1)) {
    if (glyph.samples() > 0) continue;
    for (Form& form : glyph.forms) {
      // To a thousandth, which keeps font files short.
      for (float& logit : form.logits)
        logit = std::clamp(static_cast<float>(std::round(1000 * (logit + shift)) / 1000), -largest_logit,
                           largest_logit);
    }
    compose_accented(glyph, font);
  }
}

}  // namespace urchin::print
