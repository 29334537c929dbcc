#pragma once

#include "core/print/font/font.hpp"

namespace urchin::print {

/// Makes the glyphs that have no samples more like the book's, by those that were learned from `start`. They
/// become as much bolder as those did, and an accented letter is put together from a plain one and another's
/// accent.
void adapt_unseen_glyphs(Font& font, const Font& start);

}  // namespace urchin::print
