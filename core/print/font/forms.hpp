#pragma once

#include <span>
#include <vector>

#include "core/print/font/font.hpp"

// From the printed impressions of one character to its forms.

namespace urchin::print {

struct GlyphSample {
  std::span<const Column> columns;
  int offset;
  std::size_t form;
  double weight;  ///< The cuts of one impression share a weight of 1.
};

/// Where the sightings of a form fall into two clear groups, gives one of them a new form.
void split_forms(std::span<GlyphSample> samples);

/// The commonest first. Each is drawn towards `prior` where it has few sightings. Until they have
/// `narrow_widths`, forms allow more widths than were seen.
[[nodiscard]] std::vector<Form> forms_from(std::span<const GlyphSample> samples, const Glyph& prior,
                                           bool narrow_widths);

}  // namespace urchin::print
