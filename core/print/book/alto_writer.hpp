#pragma once

#include <string>

#include "core/print/book/book.hpp"

namespace urchin::print {

/// ALTO 4.2, with a box for each word and each glyph. Lines that `work` has corrections for get those,
/// without glyphs.
[[nodiscard]] std::string alto_text(const Page& page, const Font& font, const PageReading& reading,
                                    const BookPage& work = {});
/// The same with a Page for each, and without glyphs.
[[nodiscard]] std::string alto_text(const Book& book);

}  // namespace urchin::print
