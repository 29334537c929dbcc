#pragma once

#include <span>
#include <vector>

#include "core/print/font/font.hpp"

// From the printed impressions of one character to its forms.

namespace urchin::print {

struct Sighting {
  std::span<const Column> columns;
  int offset;
  std::size_t form;
  double weight;  ///< The cuts of one impression share a weight of 1.
};

/// Where the sightings of a form fall into two clear groups, gives one of them a new form.
void split_forms(std::span<Sighting> sightings);

/// The commonest first. Each is drawn towards `prior` where it has few sightings. Until they have `settled`,
/// forms allow more widths than were seen.
[[nodiscard]] std::vector<Form> forms_from(std::span<const Sighting> sightings, const Glyph& prior,
                                           bool settled);

}  // namespace urchin::print
