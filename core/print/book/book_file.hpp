#pragma once

#include <optional>
#include <string_view>

#include "core/print/book/book.hpp"

namespace urchin::print {

inline constexpr int book_version = 1;
inline constexpr std::string_view book_extension = ".urchinbook";

struct SavedBook {
  Book book{};
  std::optional<Font> font{};
  std::filesystem::path path{};  ///< Of its file, which need not exist yet.
};

/// Images are named from `folder`, so that a book can be moved with them.
[[nodiscard]] std::string book_text(const Book& book, const Font* font, const std::filesystem::path& folder);
[[nodiscard]] SavedBook parse_book(std::string_view bytes, const std::filesystem::path& folder);

/// A book's file; or a folder or an image, with the work that was saved beside it as NAME.urchinbook or,
/// within a folder, as book.urchinbook.
[[nodiscard]] SavedBook open_book(const std::filesystem::path& source, const Progress& progress);

}  // namespace urchin::print
