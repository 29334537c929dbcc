#pragma once

#include "core/print/book/book.hpp"

namespace urchin::print {

/// Corrects a page that has been read by NAME.gt.txt or NAME.txt beside its image, or else by the text of the
/// `alto` that gave its lines, if that is someone's transcription. The page's notes say what could not be
/// used.
void take_transcription(BookPage& page, const std::filesystem::path& alto, const Progress& progress);

}  // namespace urchin::print
