#pragma once

#include "core/print/book/book.hpp"
#include "gpu/print/reader.hpp"

namespace urchin::print {

/// If its image cannot be read, the result has only a `failure`.
[[nodiscard]] BookPage read_book_page(const Reader& reader, const BookPage& page, const Progress& progress);

/// Reads those that are not up to date, and returns how many have failed.
std::size_t read_pages(const Reader& reader, Book& book, const Progress& progress);

/// From all the book's corrected lines. It runs stages of its own.
[[nodiscard]] Font learn_from_corrections(gpu::Device& device, const Book& book, Font start,
                                          Progress& progress, Notes& notes);

}  // namespace urchin::print
